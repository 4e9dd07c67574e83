package team

import (
	"slices"

	"lanes-index/internal/record"
	"lanes-index/internal/register"
	"lanes-index/internal/rules"
)

// member translates between the names in a register's rows and those that the team shares.
// They differ where another register has an alias that this one lacks.
type member struct {
	Member
	// These have, by shared name, the other names that its rows may have in their columns repo and object_key.
	otherRepos, otherRoots map[string][]string
}

func newMember(of Member) *member {
	m := &member{of, map[string][]string{}, map[string][]string{}}
	for alias := range m.Uneven {
		if shared := m.Uneven.Key(alias); shared != alias {
			m.otherRepos[shared] = append(m.otherRepos[shared], alias)
		}
	}
	for alias := range m.Shared {
		own := m.Own.Root(alias)
		if shared := m.Shared.Root(own); shared != own && !slices.Contains(m.otherRoots[shared], own) {
			m.otherRoots[shared] = append(m.otherRoots[shared], own)
		}
	}
	return m
}

// ownRepos spells some repositories as its rows may have them.
func (m *member) ownRepos(shared ...string) (own []string) {
	for _, repo := range shared {
		own = append(append(own, repo), m.otherRepos[repo]...)
	}
	return own
}

// ownKeys does the same for objects.
func (m *member) ownKeys(shared ...string) (own []string) {
	for _, key := range shared {
		own = append(own, key)
		if repo := rules.ParseObject(key, rules.NoAliases).Repo; repo != "" {
			for _, root := range m.otherRoots[repo] {
				own = append(own, root+key[len(repo):])
			}
		}
	}
	return own
}

// The methods below go the other way. They replace a column's pointer and never write through it, since rows may share those.

func (m *member) repo(own string) string { return m.Uneven.Key(own) }

func (m *member) key(own string) string {
	if len(m.otherRoots) == 0 {
		return own
	}
	return m.Object(own).Key
}

// name is for an object that has been through its own aliases, and is no key.
func (m *member) name(own string) string {
	repo := rules.ParseObject(own, rules.NoAliases).Repo
	if !m.Uneven.Has(repo) {
		return own
	}
	return m.repo(repo) + own[len(repo):]
}

func nullable(column *string, translate func(string) string) *string {
	if column == nil {
		return nil
	}
	if shared := translate(*column); shared != *column {
		return &shared
	}
	return column
}

func (m *member) events(rows []record.Event, err error) ([]record.Event, error) {
	for i := range rows {
		row := &rows[i]
		row.Repo, row.ObjectKey = nullable(row.Repo, m.repo), nullable(row.ObjectKey, m.key)
		if row.File == register.RegisterPath { // a log's is as it was written
			row.Object = nullable(row.Object, m.name)
		}
	}
	return rows, err
}

func (m *member) links(rows []record.Link, err error) ([]record.Link, error) {
	for i := range rows {
		row := &rows[i]
		row.Object, row.Repo, row.SubjectKey, row.ObjectKey = m.name(row.Object), m.repo(row.Repo), m.key(row.SubjectKey), m.key(row.ObjectKey)
	}
	return rows, err
}

func (m *member) landings(rows []record.Landing, err error) ([]record.Landing, error) {
	for i := range rows {
		rows[i].Repo, rows[i].ObjectKey = nullable(rows[i].Repo, m.repo), nullable(rows[i].ObjectKey, m.key)
	}
	return rows, err
}

func (m *member) freezes(rows []record.Freeze, err error) ([]record.Freeze, error) {
	for i := range rows {
		rows[i].Repo = nullable(rows[i].Repo, m.repo)
	}
	return rows, err
}

// mains is for the tables that LANES.md fills.
func (m *member) mains(rows record.Set, err error) (record.Set, error) {
	rows.Landings, _ = m.landings(rows.Landings, nil)
	rows.Freezes, _ = m.freezes(rows.Freezes, nil)
	for i := range rows.QueuedFreezes {
		rows.QueuedFreezes[i].Repo = m.repo(rows.QueuedFreezes[i].Repo)
	}
	for i := range rows.StrayLandings {
		rows.StrayLandings[i].Repo = nullable(rows.StrayLandings[i].Repo, m.repo)
	}
	return rows, err
}
