package team

import (
	"context"
	"slices"

	"lanes-index/internal/lists"
	"lanes-index/internal/loader"
	"lanes-index/internal/record"
	"lanes-index/internal/rules"
)

func (j *joinedLoader) Events(ctx context.Context, filter loader.EventFilter) ([]record.Event, error) {
	filtersFor := func(m *member) (filters []loader.EventFilter) {
		for _, repo := range m.repoSpellings(filter.Repo) {
			for _, key := range m.keySpellings(filter.ObjectKey) {
				spelled := filter
				spelled.Repo, spelled.ObjectKey = repo, key
				filters = append(filters, spelled)
			}
		}
		return filters
	}
	events, err := joinRowsBySpelling(ctx, j, filtersFor, func(m *member, spelled loader.EventFilter) ([]record.Event, error) {
		return m.translateEvents(m.Rows.Events(ctx, spelled))
	})
	return filter.Latest(events), err
}

func (j *joinedLoader) EventsOn(ctx context.Context, keys []string, since int64, verbs []string) ([]record.Event, error) {
	return joinRows(ctx, j, func(m *member) ([]record.Event, error) {
		return m.translateEvents(m.Rows.EventsOn(ctx, m.keySpellings(keys...), since, verbs))
	})
}

func (j *joinedLoader) EventsLinkingTo(ctx context.Context, keys []string) ([]record.Event, error) {
	return joinRows(ctx, j, func(m *member) ([]record.Event, error) {
		return m.translateEvents(m.Rows.EventsLinkingTo(ctx, m.keySpellings(keys...)))
	})
}

// EventsLinkingInto returns the events outside repo whose payloads name an object in it, each once. An event may seem
// to be outside repo only because its own register lacks an alias, and such an event is dropped.
func (j *joinedLoader) EventsLinkingInto(ctx context.Context, repo string) ([]record.Event, error) {
	events, err := joinRowsBySpelling(ctx, j, func(m *member) []string { return m.repoSpellings(repo) },
		func(m *member, spelling string) ([]record.Event, error) {
			return m.translateEvents(m.Rows.EventsLinkingInto(ctx, spelling))
		})
	elsewhere := lists.Where(events, func(event record.Event) bool { return record.Value(event.Repo) != repo })
	return lists.UniqueBy(elsewhere, func(event record.Event) [2]string { return [2]string{event.Source, event.RecordID} }), err
}

func (j *joinedLoader) JoiningLinks(ctx context.Context, keys []string) ([]record.Link, error) {
	return joinRows(ctx, j, func(m *member) ([]record.Link, error) {
		return m.translateLinks(m.Rows.JoiningLinks(ctx, m.keySpellings(keys...)))
	})
}

func (j *joinedLoader) OpeningLinks(ctx context.Context, keys []string) ([]loader.OpeningLink, error) {
	return joinRows(ctx, j, func(m *member) ([]loader.OpeningLink, error) {
		links, err := m.Rows.OpeningLinks(ctx, m.keySpellings(keys...))
		for i := range links {
			links[i].SubjectKey, links[i].ObjectKey = m.sharedKey(links[i].SubjectKey), m.sharedKey(links[i].ObjectKey)
		}
		return links, err
	})
}

func (j *joinedLoader) Starts(ctx context.Context, keys []string) ([]loader.StartLine, error) {
	return joinRows(ctx, j, func(m *member) ([]loader.StartLine, error) {
		starts, err := m.Rows.Starts(ctx, m.keySpellings(keys...))
		for i := range starts {
			starts[i].ObjectKey = m.sharedKey(starts[i].ObjectKey)
		}
		return starts, err
	})
}

func (j *joinedLoader) CountClaims(ctx context.Context, window rules.Window) ([]loader.ClaimCount, error) {
	return joinRows(ctx, j, func(m *member) ([]loader.ClaimCount, error) {
		counts, err := m.Rows.CountClaims(ctx, window)
		for i := range counts {
			counts[i].Repo = translateNullable(counts[i].Repo, m.sharedRepo)
		}
		return counts, err
	})
}

func (j *joinedLoader) KnownRepos(ctx context.Context) ([]string, error) {
	return joinNames(ctx, j, func(m *member) ([]string, error) {
		repos, err := m.Rows.KnownRepos(ctx)
		return lists.Map(repos, m.sharedRepo), err
	})
}

func (j *joinedLoader) KnownVerbs(ctx context.Context) ([]string, error) {
	return joinNames(ctx, j, func(m *member) ([]string, error) { return m.Rows.KnownVerbs(ctx) })
}

func (j *joinedLoader) HasEventIn(ctx context.Context, repo string) (bool, error) {
	answers, err := joinRowsBySpelling(ctx, j, func(m *member) []string { return m.repoSpellings(repo) }, func(m *member, spelling string) ([]bool, error) {
		has, err := m.Rows.HasEventIn(ctx, spelling)
		return []bool{has}, err
	})
	return slices.Contains(answers, true), err
}
