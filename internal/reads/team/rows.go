package team

import (
	"context"
	"maps"
	"slices"

	"lanes-index/internal/ident"
	"lanes-index/internal/lists"
	"lanes-index/internal/loader"
	"lanes-index/internal/record"
	"lanes-index/internal/rules"
)

func (j *joined) LogLines(ctx context.Context, filter loader.LineFilter) ([]record.LogLine, error) {
	return rows(ctx, j, func(m *member) ([]record.LogLine, error) { return m.Rows.LogLines(ctx, filter) })
}

func (j *joined) UnreadableLines(ctx context.Context) ([]record.LogLine, error) {
	return rows(ctx, j, func(m *member) ([]record.LogLine, error) { return m.Rows.UnreadableLines(ctx) })
}

func (j *joined) HandoffRequests(ctx context.Context) ([]record.LogLine, error) {
	return rows(ctx, j, func(m *member) ([]record.LogLine, error) { return m.Rows.HandoffRequests(ctx) })
}

func (j *joined) Problems(ctx context.Context) ([]record.RegisterProblem, error) {
	return rows(ctx, j, func(m *member) ([]record.RegisterProblem, error) { return m.Rows.Problems(ctx) })
}

func (j *joined) RegisterProblems(ctx context.Context) ([]record.RegisterProblem, error) {
	return rows(ctx, j, func(m *member) ([]record.RegisterProblem, error) { return m.Rows.RegisterProblems(ctx) })
}

func (j *joined) LostLines(ctx context.Context) ([]record.LostLine, error) {
	return rows(ctx, j, func(m *member) ([]record.LostLine, error) {
		lines, err := m.Rows.LostLines(ctx)
		for i := range lines {
			lines[i].Subject = m.SharedSubject(lines[i].Subject)
		}
		return lines, err
	})
}

func (j *joined) Search(ctx context.Context, words []string) ([]loader.TextLine, error) {
	return rows(ctx, j, func(m *member) ([]loader.TextLine, error) { return m.Rows.Search(ctx, words) })
}

func (j *joined) Directories(ctx context.Context) (ident.Directories, error) {
	parts, err := Each(ctx, j.together, j.members, func(m *member) (ident.Directories, error) { return m.Rows.Directories(ctx) })
	all := ident.Directories{}
	for _, part := range parts {
		maps.Copy(all, part)
	}
	return all, err
}

func (j *joined) Roster(ctx context.Context) (record.Set, error) {
	return sets(ctx, j, func(m *member) (record.Set, error) { return m.Rows.Roster(ctx) })
}

func (j *joined) RowsOf(ctx context.Context, lane ident.Lane) ([]record.Lane, error) {
	return j.of(lane.Register.Source).Rows.RowsOf(ctx, lane)
}

func (j *joined) LaneStates(ctx context.Context) ([]record.LaneState, error) {
	return rows(ctx, j, func(m *member) ([]record.LaneState, error) {
		states, err := m.Rows.LaneStates(ctx)
		for i := range states {
			states[i].Home = nullable(states[i].Home, m.repo)
		}
		return states, err
	})
}

func (j *joined) EndedLanes(ctx context.Context) ([]loader.LaneName, error) {
	return rows(ctx, j, func(m *member) ([]loader.LaneName, error) { return m.Rows.EndedLanes(ctx) })
}

func (j *joined) Sessions(ctx context.Context, prefix string) ([]record.LaneSession, error) {
	return rows(ctx, j, func(m *member) ([]record.LaneSession, error) { return m.Rows.Sessions(ctx, prefix) })
}

// Held takes two steps for some lanes, since only their own registers know on what to ask the others.
func (j *joined) Held(ctx context.Context, lanes ident.Choice) ([]rules.Position, error) {
	own, err := rows(ctx, j, func(m *member) ([]rules.Position, error) { return m.Rows.Held(ctx, lanes) })
	if err != nil || lanes == nil || len(own) == 0 {
		return own, err
	}
	return j.HeldAmong(ctx, lists.Distinct(own, func(p rules.Position) string { return j.of(p.Source).Object(p.Object).Key }), nil)
}

func (j *joined) HeldAmong(ctx context.Context, keys, repos []string) ([]rules.Position, error) {
	return rows(ctx, j, func(m *member) ([]rules.Position, error) {
		return m.Rows.HeldAmong(ctx, m.ownKeys(keys...), m.ownRepos(repos...))
	})
}

func (j *joined) OnObject(ctx context.Context, key string) ([]rules.Position, error) {
	return rowsBySpelling(ctx, j, func(m *member) []string { return m.ownKeys(key) },
		func(m *member, own string) ([]rules.Position, error) { return m.Rows.OnObject(ctx, own) })
}

func (j *joined) SpansOf(ctx context.Context, source string, lane rules.LaneLogs) ([]record.HoldSpan, error) {
	m := j.of(source)
	spans, err := m.Rows.SpansOf(ctx, source, lane)
	for i := range spans {
		spans[i].Repo, spans[i].ObjectKey = nullable(spans[i].Repo, m.repo), m.key(spans[i].ObjectKey)
	}
	return spans, err
}

// HeldIn asks each member for all that it held, since any of that may have been held in another too.
// A lane that held two spellings which only the team's aliases join counts twice, which costs a replay and changes no answer.
func (j *joined) HeldIn(ctx context.Context, window rules.Window, fewestLanes int64) ([]loader.HeldObject, error) {
	held, err := rows(ctx, j, func(m *member) ([]loader.HeldObject, error) {
		own, err := m.Rows.HeldIn(ctx, window, 1)
		for i := range own {
			own[i].Key = m.key(own[i].Key)
		}
		return own, err
	})
	byKey := make(map[string]loader.HeldObject, len(held))
	for _, object := range held {
		others := byKey[object.Key]
		byKey[object.Key] = loader.HeldObject{Key: object.Key, Lanes: min(object.Lanes+others.Lanes, 2), Latest: max(object.Latest, others.Latest)}
	}
	return lists.Where(slices.Collect(maps.Values(byKey)), func(object loader.HeldObject) bool { return object.Lanes >= fewestLanes }), err
}

func (j *joined) Takeovers(ctx context.Context, objects []string) ([]record.LogLine, error) {
	return rows(ctx, j, func(m *member) ([]record.LogLine, error) { return m.Rows.Takeovers(ctx, objects) })
}

func (j *joined) Unsettled(ctx context.Context) (record.Set, error) {
	return sets(ctx, j, func(m *member) (record.Set, error) { return m.mains(m.Rows.Unsettled(ctx)) })
}

func (j *joined) Landed(ctx context.Context, window rules.Window) (record.Set, error) {
	return sets(ctx, j, func(m *member) (record.Set, error) { return m.mains(m.Rows.Landed(ctx, window)) })
}

func (j *joined) ClosedNumbered(ctx context.Context, numbers []string, except rules.Window) (record.Set, error) {
	return sets(ctx, j, func(m *member) (record.Set, error) { return m.mains(m.Rows.ClosedNumbered(ctx, numbers, except)) })
}

func (j *joined) Freezes(ctx context.Context, window rules.Window, repos []string) ([]record.Freeze, error) {
	return rows(ctx, j, func(m *member) ([]record.Freeze, error) {
		return m.freezes(m.Rows.Freezes(ctx, window, m.ownRepos(repos...)))
	})
}

func (j *joined) Breaches(ctx context.Context, since int64) ([]record.FreezeBreach, error) {
	return rows(ctx, j, func(m *member) ([]record.FreezeBreach, error) {
		breaches, err := m.Rows.Breaches(ctx, since)
		for i := range breaches {
			breaches[i].Repo = m.repo(breaches[i].Repo)
		}
		return breaches, err
	})
}
