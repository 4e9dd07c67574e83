package delta

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"lanes-index/internal/record"
	"lanes-index/internal/register"
	"lanes-index/internal/rules"
	"lanes-index/internal/source"
)

// resumeState is what the next sync needs and no table holds. It is stored with the provenance.
type resumeState struct {
	Files     map[string]source.FileState `json:"files"` // by path
	Register  rules.RegisterProgress      `json:"register"`
	ReposBlob string                      `json:"repos_blob"`
	Outline   outline                     `json:"outline"`
	Roster    string                      `json:"roster"` // a hash of the rows and alias lines
}

// repoAliases are the two files' aliases, of which the register's come first.
type repoAliases struct {
	Register register.Repos `json:"register,omitempty"`
	Toolkit  register.Repos `json:"toolkit,omitempty"`
}

// newRepoAliases leaves out the toolkit's that the register's hide, as the table does.
func newRepoAliases(landed, toolkit register.Repos) repoAliases {
	toolkit = maps.Clone(toolkit)
	maps.DeleteFunc(toolkit, func(alias, _ string) bool { return landed[alias] != "" })
	return repoAliases{landed, toolkit}
}

func (a repoAliases) equal(b repoAliases) bool {
	return maps.Equal(a.Register, b.Register) && maps.Equal(a.Toolkit, b.Toolkit)
}

func (a repoAliases) merged() register.Repos {
	all := register.Repos{}
	maps.Copy(all, a.Toolkit)
	maps.Copy(all, a.Register)
	return all
}

func (a repoAliases) records() []record.RepoAlias {
	var rows []record.RepoAlias
	for alias, repo := range a.merged() {
		origin := record.FromToolkit
		if a.Register[alias] != "" {
			origin = record.FromRegister
		}
		rows = append(rows, record.RepoAlias{RecordID: record.ID(alias), Alias: alias, Repo: register.Fold(repo), Origin: origin, RepoSpelling: repo})
	}
	return rows
}

// A stored resume state is three lines of JSON: the aliases, the repositories that the lines name, and the rest.
// A sync with nothing new decodes only the first, and a read at most the first two.
func encodeState(aliases repoAliases, state resumeState) string {
	named := map[string]bool{}
	for _, file := range state.Files {
		maps.Copy(named, file.Repos)
	}
	first, _ := json.Marshal(aliases) // strings and numbers cannot fail
	second, _ := json.Marshal(slices.Sorted(maps.Keys(named)))
	third, _ := json.Marshal(state)
	return string(first) + "\n" + string(second) + "\n" + string(third)
}

func decodeLine[T any](text string, number int) (value T, ok bool) {
	lines := strings.SplitN(text, "\n", 3)
	if len(lines) < 3 {
		return value, false
	}
	err := json.Unmarshal([]byte(lines[number]), &value)
	return value, err == nil
}

// AliasInUse returns an alias that a line uses, and that is another in these aliases than it was
// for the sync that stored a resume state. If there is none, both give the same rows.
func AliasInUse(storedState string, aliases register.Repos) (alias string, readable bool) {
	stored, hasAliases := decodeAliases(storedState)
	named, hasNames := decodeLine[[]string](storedState, 1)
	before := stored.merged()
	for _, name := range named {
		if differing := before.FirstDifference(aliases, name); differing != "" {
			return differing, true
		}
	}
	return "", hasAliases && hasNames
}

func decodeAliases(text string) (repoAliases, bool) { return decodeLine[repoAliases](text, 0) }

func decodeState(text string) (resumeState, bool) {
	state, ok := decodeLine[resumeState](text, 2)
	return state, ok && state.Files != nil
}

// AliasesChanged reports whether the toolkit's aliases are other than those that a resume state was written with.
// They are no part of the commit, so they can change while it stays. Nil is no file, which changes nothing.
func AliasesChanged(storedState string, toolkit register.Repos) bool {
	stored, ok := decodeAliases(storedState)
	return !ok || toolkit != nil && !stored.equal(newRepoAliases(stored.Register, toolkit))
}
