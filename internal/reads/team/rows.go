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

func (j *joinedLoader) LogLines(ctx context.Context, filter loader.LineFilter) ([]record.LogLine, error) {
	return joinRows(ctx, j, func(m *member) ([]record.LogLine, error) { return m.Rows.LogLines(ctx, filter) })
}

func (j *joinedLoader) UnreadableLines(ctx context.Context) ([]record.LogLine, error) {
	return joinRows(ctx, j, func(m *member) ([]record.LogLine, error) { return m.Rows.UnreadableLines(ctx) })
}

func (j *joinedLoader) HandoffRequests(ctx context.Context) ([]record.LogLine, error) {
	return joinRows(ctx, j, func(m *member) ([]record.LogLine, error) { return m.Rows.HandoffRequests(ctx) })
}

func (j *joinedLoader) Problems(ctx context.Context) ([]record.RegisterProblem, error) {
	return joinRows(ctx, j, func(m *member) ([]record.RegisterProblem, error) { return m.Rows.Problems(ctx) })
}

func (j *joinedLoader) RegisterProblems(ctx context.Context) ([]record.RegisterProblem, error) {
	return joinRows(ctx, j, func(m *member) ([]record.RegisterProblem, error) { return m.Rows.RegisterProblems(ctx) })
}

func (j *joinedLoader) LostLines(ctx context.Context) ([]record.LostLine, error) {
	return joinRows(ctx, j, func(m *member) ([]record.LostLine, error) {
		lines, err := m.Rows.LostLines(ctx)
		for i := range lines {
			lines[i].Subject = m.SharedSubject(lines[i].Subject)
		}
		return lines, err
	})
}

func (j *joinedLoader) Search(ctx context.Context, words []string) ([]loader.TextLine, error) {
	return joinRows(ctx, j, func(m *member) ([]loader.TextLine, error) { return m.Rows.Search(ctx, words) })
}

func (j *joinedLoader) Directories(ctx context.Context) (ident.Directories, error) {
	parts, err := Each(ctx, j.together, j.members, func(m *member) (ident.Directories, error) { return m.Rows.Directories(ctx) })
	all := ident.Directories{}
	for _, part := range parts {
		maps.Copy(all, part)
	}
	return all, err
}

func (j *joinedLoader) Roster(ctx context.Context) (record.Set, error) {
	return joinSets(ctx, j, func(m *member) (record.Set, error) { return m.Rows.Roster(ctx) })
}

func (j *joinedLoader) RowsOf(ctx context.Context, lane ident.Lane) ([]record.Lane, error) {
	return j.memberOf(lane.Register.Source).Rows.RowsOf(ctx, lane)
}

func (j *joinedLoader) LaneStates(ctx context.Context) ([]record.LaneState, error) {
	return joinRows(ctx, j, func(m *member) ([]record.LaneState, error) {
		states, err := m.Rows.LaneStates(ctx)
		for i := range states {
			states[i].Home = translateNullable(states[i].Home, m.sharedRepo)
		}
		return states, err
	})
}

func (j *joinedLoader) EndedLanes(ctx context.Context) ([]loader.LaneName, error) {
	return joinRows(ctx, j, func(m *member) ([]loader.LaneName, error) { return m.Rows.EndedLanes(ctx) })
}

func (j *joinedLoader) Sessions(ctx context.Context, prefix string) ([]record.LaneSession, error) {
	return joinRows(ctx, j, func(m *member) ([]record.LaneSession, error) { return m.Rows.Sessions(ctx, prefix) })
}

// Held takes two steps when lanes are chosen. It first asks the lanes' own registers which objects the lanes have open,
// and then asks every register for its open lines on those objects.
func (j *joinedLoader) Held(ctx context.Context, lanes ident.ChosenLanes) ([]rules.Position, error) {
	positions, err := joinRows(ctx, j, func(m *member) ([]rules.Position, error) { return m.Rows.Held(ctx, lanes) })
	if err != nil || lanes == nil || len(positions) == 0 {
		return positions, err
	}
	return j.HeldAmong(ctx, lists.Distinct(positions, func(p rules.Position) string { return j.memberOf(p.Source).Object(p.Object).Key }), nil)
}

func (j *joinedLoader) HeldAmong(ctx context.Context, keys, repos []string) ([]rules.Position, error) {
	return joinRows(ctx, j, func(m *member) ([]rules.Position, error) {
		return m.Rows.HeldAmong(ctx, m.keySpellings(keys...), m.repoSpellings(repos...))
	})
}

func (j *joinedLoader) OnObject(ctx context.Context, key string) ([]rules.Position, error) {
	return joinRowsBySpelling(ctx, j, func(m *member) []string { return m.keySpellings(key) },
		func(m *member, spelling string) ([]rules.Position, error) { return m.Rows.OnObject(ctx, spelling) })
}

func (j *joinedLoader) SpansOf(ctx context.Context, source string, lane rules.LaneLogs) ([]record.HoldSpan, error) {
	m := j.memberOf(source)
	spans, err := m.Rows.SpansOf(ctx, source, lane)
	for i := range spans {
		spans[i].Repo, spans[i].ObjectKey = translateNullable(spans[i].Repo, m.sharedRepo), m.sharedKey(spans[i].ObjectKey)
	}
	return spans, err
}

// HeldIn asks each register for every object held in the window, since another register's lane may have held the same
// object. A lane counts as two if it held an object under two spellings that only another register's alias makes equal.
// That is harmless: the caller then replays the object's events, and finds no collision.
func (j *joinedLoader) HeldIn(ctx context.Context, window rules.Window, fewestLanes int64) ([]loader.HeldObject, error) {
	held, err := joinRows(ctx, j, func(m *member) ([]loader.HeldObject, error) {
		objects, err := m.Rows.HeldIn(ctx, window, 1)
		for i := range objects {
			objects[i].Key = m.sharedKey(objects[i].Key)
		}
		return objects, err
	})
	byKey := make(map[string]loader.HeldObject, len(held))
	for _, object := range held {
		soFar := byKey[object.Key]
		byKey[object.Key] = loader.HeldObject{Key: object.Key, Lanes: min(object.Lanes+soFar.Lanes, 2), Latest: max(object.Latest, soFar.Latest)}
	}
	return lists.Where(slices.Collect(maps.Values(byKey)), func(object loader.HeldObject) bool { return object.Lanes >= fewestLanes }), err
}

func (j *joinedLoader) Takeovers(ctx context.Context, objects []string) ([]record.LogLine, error) {
	return joinRows(ctx, j, func(m *member) ([]record.LogLine, error) { return m.Rows.Takeovers(ctx, objects) })
}

func (j *joinedLoader) OpenOnMains(ctx context.Context) (record.Set, error) {
	return joinSets(ctx, j, func(m *member) (record.Set, error) { return m.translateLanesFileRows(m.Rows.OpenOnMains(ctx)) })
}

func (j *joinedLoader) Landed(ctx context.Context, window rules.Window) (record.Set, error) {
	return joinSets(ctx, j, func(m *member) (record.Set, error) { return m.translateLanesFileRows(m.Rows.Landed(ctx, window)) })
}

func (j *joinedLoader) ClosedNumbered(ctx context.Context, numbers []string, except rules.Window) (record.Set, error) {
	return joinSets(ctx, j, func(m *member) (record.Set, error) {
		return m.translateLanesFileRows(m.Rows.ClosedNumbered(ctx, numbers, except))
	})
}

func (j *joinedLoader) Freezes(ctx context.Context, window rules.Window, repos []string) ([]record.Freeze, error) {
	return joinRows(ctx, j, func(m *member) ([]record.Freeze, error) {
		return m.translateFreezes(m.Rows.Freezes(ctx, window, m.repoSpellings(repos...)))
	})
}

func (j *joinedLoader) Breaches(ctx context.Context, since int64) ([]record.FreezeBreach, error) {
	return joinRows(ctx, j, func(m *member) ([]record.FreezeBreach, error) {
		breaches, err := m.Rows.Breaches(ctx, since)
		for i := range breaches {
			breaches[i].Repo = m.sharedRepo(breaches[i].Repo)
		}
		return breaches, err
	})
}
