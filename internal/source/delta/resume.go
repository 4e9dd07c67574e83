package delta

import (
	"encoding/json"
	"maps"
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

// A stored resume state is two lines of JSON. The aliases have the first, so that a sync with nothing new decodes only them.
func encodeState(aliases repoAliases, m resumeState) string {
	head, _ := json.Marshal(aliases) // strings and numbers cannot fail
	body, _ := json.Marshal(m)
	return string(head) + "\n" + string(body)
}

func decodeAliases(text string) (aliases repoAliases, ok bool) {
	head, _, found := strings.Cut(text, "\n")
	err := json.Unmarshal([]byte(head), &aliases)
	return aliases, found && err == nil
}

func decodeState(text string) (m resumeState, ok bool) {
	_, body, _ := strings.Cut(text, "\n")
	err := json.Unmarshal([]byte(body), &m)
	return m, err == nil && m.Files != nil
}

// AliasesChanged reports whether the toolkit's aliases are other than those that a resume state was written with.
// They are no part of the commit, so they can change while it stays. Nil is no file, which changes nothing.
func AliasesChanged(storedState string, toolkit register.Repos) bool {
	stored, ok := decodeAliases(storedState)
	return !ok || toolkit != nil && !stored.equal(newRepoAliases(stored.Register, toolkit))
}
