package team

import (
	"slices"

	"lanes-index/internal/record"
	"lanes-index/internal/register"
	"lanes-index/internal/rules"
)

// member translates between the repository names in one register's rows and the names that the team shares. The names
// differ where another register has an alias that this register lacks.
type member struct {
	Member
	// otherRepoNames maps a repository's shared name to the other names that it may have in the repo column of this
	// register's rows. otherRootNames does the same for the object_key column.
	otherRepoNames, otherRootNames map[string][]string
}

func newMember(base Member) *member {
	m := &member{base, map[string][]string{}, map[string][]string{}}
	for alias := range m.UnevenAliases {
		if shared := m.UnevenAliases.Key(alias); shared != alias {
			m.otherRepoNames[shared] = append(m.otherRepoNames[shared], alias)
		}
	}
	for alias := range m.SharedAliases {
		registerRoot := m.OwnAliases.AliasChainEnd(alias)
		if shared := m.SharedAliases.AliasChainEnd(registerRoot); shared != registerRoot && !slices.Contains(m.otherRootNames[shared], registerRoot) {
			m.otherRootNames[shared] = append(m.otherRootNames[shared], registerRoot)
		}
	}
	return m
}

// repoSpellings returns every name that this register's rows may have for the repositories with these shared names.
func (m *member) repoSpellings(shared ...string) (spellings []string) {
	for _, repo := range shared {
		spellings = append(append(spellings, repo), m.otherRepoNames[repo]...)
	}
	return spellings
}

// keySpellings returns every key that this register's rows may have for the objects with these shared keys.
func (m *member) keySpellings(shared ...string) (spellings []string) {
	for _, key := range shared {
		spellings = append(spellings, key)
		if repo := rules.ParseObject(key, rules.NoAliases).Repo; repo != "" {
			for _, root := range m.otherRootNames[repo] {
				spellings = append(spellings, root+key[len(repo):])
			}
		}
	}
	return spellings
}

// The functions below translate the names in this register's rows to the shared names. They replace a column's pointer
// and never write through it, since several rows may share one pointer.

// sharedRepo converts a repository's name, as this register's rows store it, to the name that the whole team uses.
func (m *member) sharedRepo(stored string) string { return m.UnevenAliases.Key(stored) }

// sharedKey converts an object's key, as this register's rows store it, to the key that the whole team uses.
func (m *member) sharedKey(stored string) string {
	if len(m.otherRootNames) == 0 {
		return stored
	}
	return m.Object(stored).Key
}

// sharedObject replaces the repository in a stored object with the team's name for it, so that kiln#07 may become
// acme/kiln#07. Unlike sharedKey, it leaves the rest as it is. This register's own aliases must already have been
// applied.
func (m *member) sharedObject(stored string) string {
	repo := rules.ParseObject(stored, rules.NoAliases).Repo
	if !m.UnevenAliases.Has(repo) {
		return stored
	}
	return m.sharedRepo(repo) + stored[len(repo):]
}

// translateNullable returns the translated value of a nullable column, or nil if the column is NULL.
func translateNullable(column *string, translate func(string) string) *string {
	if column == nil {
		return nil
	}
	if shared := translate(*column); shared != *column {
		return &shared
	}
	return column
}

func (m *member) translateEvents(rows []record.Event, err error) ([]record.Event, error) {
	for i := range rows {
		row := &rows[i]
		row.Repo, row.ObjectKey = translateNullable(row.Repo, m.sharedRepo), translateNullable(row.ObjectKey, m.sharedKey)
		// Only an object in LANES.md is translated. An object in a log stays as it was written.
		if row.File == register.RegisterPath {
			row.Object = translateNullable(row.Object, m.sharedObject)
		}
	}
	return rows, err
}

func (m *member) translateLinks(rows []record.Link, err error) ([]record.Link, error) {
	for i := range rows {
		row := &rows[i]
		row.Object, row.Repo, row.SubjectKey, row.ObjectKey = m.sharedObject(row.Object), m.sharedRepo(row.Repo), m.sharedKey(row.SubjectKey), m.sharedKey(row.ObjectKey)
	}
	return rows, err
}

func (m *member) translateLandings(rows []record.Landing, err error) ([]record.Landing, error) {
	for i := range rows {
		rows[i].Repo, rows[i].ObjectKey = translateNullable(rows[i].Repo, m.sharedRepo), translateNullable(rows[i].ObjectKey, m.sharedKey)
	}
	return rows, err
}

func (m *member) translateFreezes(rows []record.Freeze, err error) ([]record.Freeze, error) {
	for i := range rows {
		rows[i].Repo = translateNullable(rows[i].Repo, m.sharedRepo)
	}
	return rows, err
}

// translateLanesFileRows replaces this register's repository names with the team's, in the rows that come from
// LANES.md: landings, freezes, queued freezes and stray landings.
func (m *member) translateLanesFileRows(rows record.Set, err error) (record.Set, error) {
	rows.Landings, _ = m.translateLandings(rows.Landings, nil)
	rows.Freezes, _ = m.translateFreezes(rows.Freezes, nil)
	for i := range rows.QueuedFreezes {
		rows.QueuedFreezes[i].Repo = m.sharedRepo(rows.QueuedFreezes[i].Repo)
	}
	for i := range rows.StrayLandings {
		rows.StrayLandings[i].Repo = translateNullable(rows.StrayLandings[i].Repo, m.sharedRepo)
	}
	return rows, err
}
