package team

import (
	"context"
	"slices"

	"lanes-index/internal/lists"
	"lanes-index/internal/loader"
	"lanes-index/internal/record"
	"lanes-index/internal/rules"
)

func (j *joined) Events(ctx context.Context, filter loader.EventFilter) ([]record.Event, error) {
	spell := func(m *member) (own []loader.EventFilter) {
		for _, repo := range m.ownRepos(filter.Repo) {
			for _, key := range m.ownKeys(filter.ObjectKey) {
				spelled := filter
				spelled.Repo, spelled.ObjectKey = repo, key
				own = append(own, spelled)
			}
		}
		return own
	}
	events, err := rowsBySpelling(ctx, j, spell, func(m *member, own loader.EventFilter) ([]record.Event, error) {
		return m.events(m.Rows.Events(ctx, own))
	})
	return filter.Latest(events), err
}

func (j *joined) EventsOn(ctx context.Context, keys []string, since int64, verbs []string) ([]record.Event, error) {
	return rows(ctx, j, func(m *member) ([]record.Event, error) {
		return m.events(m.Rows.EventsOn(ctx, m.ownKeys(keys...), since, verbs))
	})
}

func (j *joined) EventsLinkingTo(ctx context.Context, keys []string) ([]record.Event, error) {
	return rows(ctx, j, func(m *member) ([]record.Event, error) {
		return m.events(m.Rows.EventsLinkingTo(ctx, m.ownKeys(keys...)))
	})
}

// EventsLinkingInto drops what its own register took for elsewhere, and what it found under two spellings.
func (j *joined) EventsLinkingInto(ctx context.Context, repo string) ([]record.Event, error) {
	events, err := rowsBySpelling(ctx, j, func(m *member) []string { return m.ownRepos(repo) },
		func(m *member, own string) ([]record.Event, error) {
			return m.events(m.Rows.EventsLinkingInto(ctx, own))
		})
	elsewhere := lists.Where(events, func(event record.Event) bool { return record.Value(event.Repo) != repo })
	return lists.Unique(elsewhere, func(event record.Event) [2]string { return [2]string{event.Source, event.RecordID} }), err
}

func (j *joined) JoiningLinks(ctx context.Context, keys []string) ([]record.Link, error) {
	return rows(ctx, j, func(m *member) ([]record.Link, error) { return m.links(m.Rows.JoiningLinks(ctx, m.ownKeys(keys...))) })
}

func (j *joined) OpeningLinks(ctx context.Context, keys []string) ([]loader.OpeningLink, error) {
	return rows(ctx, j, func(m *member) ([]loader.OpeningLink, error) {
		links, err := m.Rows.OpeningLinks(ctx, m.ownKeys(keys...))
		for i := range links {
			links[i].SubjectKey, links[i].ObjectKey = m.key(links[i].SubjectKey), m.key(links[i].ObjectKey)
		}
		return links, err
	})
}

func (j *joined) Starts(ctx context.Context, keys []string) ([]loader.Start, error) {
	return rows(ctx, j, func(m *member) ([]loader.Start, error) {
		starts, err := m.Rows.Starts(ctx, m.ownKeys(keys...))
		for i := range starts {
			starts[i].ObjectKey = m.key(starts[i].ObjectKey)
		}
		return starts, err
	})
}

func (j *joined) CountClaims(ctx context.Context, window rules.Window) ([]loader.ClaimCount, error) {
	return rows(ctx, j, func(m *member) ([]loader.ClaimCount, error) {
		counts, err := m.Rows.CountClaims(ctx, window)
		for i := range counts {
			counts[i].Repo = nullable(counts[i].Repo, m.repo)
		}
		return counts, err
	})
}

func (j *joined) KnownRepos(ctx context.Context) ([]string, error) {
	return names(ctx, j, func(m *member) ([]string, error) {
		repos, err := m.Rows.KnownRepos(ctx)
		return lists.Map(repos, m.repo), err
	})
}

func (j *joined) KnownVerbs(ctx context.Context) ([]string, error) {
	return names(ctx, j, func(m *member) ([]string, error) { return m.Rows.KnownVerbs(ctx) })
}

func (j *joined) HasEventIn(ctx context.Context, repo string) (bool, error) {
	answers, err := rowsBySpelling(ctx, j, func(m *member) []string { return m.ownRepos(repo) }, func(m *member, own string) ([]bool, error) {
		has, err := m.Rows.HasEventIn(ctx, own)
		return []bool{has}, err
	})
	return slices.Contains(answers, true), err
}
