package delta

import (
	"encoding/json"
	"maps"
	"slices"
	"strconv"
	"strings"

	"lanes-index/internal/lists"
	"lanes-index/internal/record"
	"lanes-index/internal/register"
	"lanes-index/internal/rules"
	"lanes-index/internal/source"
)

// resumeState is what the next sync needs and no table holds. It is stored with the provenance.
type resumeState struct {
	Register  rules.RegisterProgress `json:"register"`
	ReposBlob string                 `json:"repos_blob"`
	Outline   outline                `json:"outline"`
	Roster    string                 `json:"roster"` // a hash of the rows and alias lines

	files map[string]storedFile // by quoted path
	// named has the repositories that the lines name, as they were looked up among the aliases.
	named []string
}

// storedFile keeps a file's state as JSON, so that a sync decodes only those that it needs.
type storedFile struct{ blob, state string }

func (s *resumeState) blobOf(path string) string { return s.files[strconv.Quote(path)].blob }

func (s *resumeState) file(path string) (state source.FileState, err error) {
	if stored, known := s.files[strconv.Quote(path)]; known && json.Unmarshal([]byte(stored.state), &state) != nil {
		err = errDoubtfulBaseline
	}
	return state, err
}

func (s *resumeState) setFile(f *source.File) {
	encoded, _ := json.Marshal(f.State) // strings and numbers cannot fail
	s.files[strconv.Quote(f.Path)] = storedFile{f.Blob, string(encoded)}
	s.named = slices.AppendSeq(s.named, maps.Keys(f.State.Repos))
}

// repoAliases are the two files' aliases, of which the register's come first.
type repoAliases struct {
	Register register.Repos `json:"register,omitempty"`
	Toolkit  register.Repos `json:"toolkit,omitempty"`
	// FromStore means that neither file was read, nor any other.
	FromStore bool `json:"from_store,omitempty"`
}

// newRepoAliases leaves out the toolkit's that the register's hide, as the table does.
func newRepoAliases(landed, toolkit register.Repos) repoAliases {
	toolkit = maps.Clone(toolkit)
	maps.DeleteFunc(toolkit, func(alias, _ string) bool { return landed[alias] != "" })
	return repoAliases{Register: landed, Toolkit: toolkit}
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

const sharedLines = 3

// A stored resume state is lines of JSON: the aliases, the repositories that the lines name, and the rest. A line for each file follows.
// A sync with nothing new decodes only the first, and a read at most the first two.
func encodeState(aliases repoAliases, state resumeState) string {
	first, _ := json.Marshal(aliases) // strings and numbers cannot fail
	second, _ := json.Marshal(slices.Compact(slices.Sorted(slices.Values(state.named))))
	third, _ := json.Marshal(state)
	lines := []string{string(first), string(second), string(third)}
	for _, path := range slices.Sorted(maps.Keys(state.files)) {
		lines = append(lines, path+"\t"+state.files[path].blob+"\t"+state.files[path].state)
	}
	return strings.Join(lines, "\n")
}

func decodeLine[T any](text string, number int) (value T, ok bool) {
	lines := strings.SplitN(text, "\n", sharedLines+1)
	if len(lines) <= sharedLines {
		return value, false
	}
	err := json.Unmarshal([]byte(lines[number]), &value)
	return value, err == nil
}

// AliasesInUse returns the aliases that some line uses, and that are others in these aliases than they were
// for the sync that stored a resume state. If there are none, both give the same rows.
func AliasesInUse(storedState string, aliases register.Repos) (differing []string, readable bool) {
	stored, hasAliases := decodeAliases(storedState)
	named, hasNames := decodeLine[[]string](storedState, 1)
	before := stored.merged()
	for _, name := range named {
		if alias := before.FirstDifference(aliases, name); alias != "" {
			differing = append(differing, alias)
		}
	}
	return lists.WithoutRepeats(differing), hasAliases && hasNames
}
func decodeAliases(text string) (repoAliases, bool) { return decodeLine[repoAliases](text, 0) }

func decodeState(text string) (resumeState, bool) {
	state, ok := decodeLine[resumeState](text, 2)
	if !ok {
		return state, false
	}
	state.files = map[string]storedFile{}
	for _, line := range strings.Split(text, "\n")[sharedLines:] {
		path, rest, _ := strings.Cut(line, "\t")
		blob, encoded, _ := strings.Cut(rest, "\t")
		state.files[path] = storedFile{blob, encoded}
	}
	state.named, ok = decodeLine[[]string](text, 1)
	return state, ok
}

// NeedsRereading reports whether a commit must be read although it is the one that a resume state was written at: the rows came from the
// store's own lines, or the toolkit's aliases are others now. Those are no part of the commit. Nil is no file, which changes nothing.
func NeedsRereading(storedState string, toolkit register.Repos) bool {
	stored, ok := decodeAliases(storedState)
	return !ok || stored.FromStore || toolkit != nil && !stored.equal(newRepoAliases(stored.Register, toolkit))
}
