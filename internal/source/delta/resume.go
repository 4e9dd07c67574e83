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

// resumeState holds what the next sync needs in order to derive only new lines, beyond what it can read from the stored
// rows. It is written in the same transaction as those rows.
type resumeState struct {
	Register  rules.RegisterProgress `json:"register"`
	ReposBlob string                 `json:"repos_blob"`
	Outline   lanesFileHash          `json:"outline"`
	// Roster is a hash of the rows of the table in LANES.md, the archived rows and the lines of aliases.tsv.
	Roster string `json:"roster"`

	files map[string]storedFile // The keys are paths, quoted by strconv.Quote.
	// reposNamed lists the repositories that the register's lines name, as they were looked up among the aliases.
	reposNamed []string
}

// storedFile is one file's entry in the resume state. The file's state stays encoded as JSON, so that a sync decodes
// only the states that it needs.
type storedFile struct{ blob, state string }

// blobOf returns the id of a file's blob at the last sync, or the empty string if the file is new.
func (s *resumeState) blobOf(path string) string { return s.files[strconv.Quote(path)].blob }

// fileState decodes a file's stored state. The state of a new file is zero.
func (s *resumeState) fileState(path string) (state source.FileState, err error) {
	if stored, known := s.files[strconv.Quote(path)]; known && json.Unmarshal([]byte(stored.state), &state) != nil {
		err = errResumeStateMismatch
	}
	return state, err
}

func (s *resumeState) setFile(f *source.File) {
	encoded, _ := json.Marshal(f.State) // Marshalling strings and numbers cannot fail.
	s.files[strconv.Quote(f.Path)] = storedFile{f.Blob, string(encoded)}
	s.reposNamed = slices.AppendSeq(s.reposNamed, maps.Keys(f.State.Repos))
}

// repoAliases holds the repository aliases of the register's repos.tsv and of the toolkit's own file. The register's
// aliases take precedence.
type repoAliases struct {
	Register register.Repos `json:"register,omitempty"`
	Toolkit  register.Repos `json:"toolkit,omitempty"`
	// FromStore means that the register was last derived from the lines that the index keeps, without reading any file.
	FromStore bool `json:"from_store,omitempty"`
}

// newRepoAliases combines the two sets of aliases. Like the repo_aliases table, it leaves out each toolkit alias that
// the register overrides.
func newRepoAliases(fromRegister, toolkit register.Repos) repoAliases {
	toolkit = maps.Clone(toolkit)
	maps.DeleteFunc(toolkit, func(alias, _ string) bool { return fromRegister[alias] != "" })
	return repoAliases{Register: fromRegister, Toolkit: toolkit}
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

// records returns the rows of repo_aliases.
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

// resumeHeaderLineCount is how many lines of JSON start a stored resume state. One line for each file follows them.
const resumeHeaderLineCount = 3

// encodeState returns a resume state as it is stored. It starts with three lines of JSON: the repository aliases, the
// repositories that the register's lines name, and the rest of the state. A line for each file follows. This order lets
// a sync with nothing new decode only the first line, and a question at most the first two.
func encodeState(aliases repoAliases, state resumeState) string {
	aliasesJSON, _ := json.Marshal(aliases) // Marshalling strings and numbers cannot fail.
	reposJSON, _ := json.Marshal(slices.Compact(slices.Sorted(slices.Values(state.reposNamed))))
	stateJSON, _ := json.Marshal(state)
	lines := []string{string(aliasesJSON), string(reposJSON), string(stateJSON)}
	for _, path := range slices.Sorted(maps.Keys(state.files)) {
		lines = append(lines, path+"\t"+state.files[path].blob+"\t"+state.files[path].state)
	}
	return strings.Join(lines, "\n")
}

// decodeHeaderLine decodes one header line of a stored resume state, counting from 0. It returns false if the state is
// missing or damaged.
func decodeHeaderLine[T any](text string, number int) (value T, ok bool) {
	lines := strings.SplitN(text, "\n", resumeHeaderLineCount+1)
	if len(lines) <= resumeHeaderLineCount {
		return value, false
	}
	err := json.Unmarshal([]byte(lines[number]), &value)
	return value, err == nil
}

// ChangedAliasesInUse compares the given aliases with those of the sync that stored a resume state. It returns each
// alias that differs and that some line uses. If there is none, both sets of aliases give the same rows. readable is
// false if the state cannot be decoded.
func ChangedAliasesInUse(storedState string, aliases register.Repos) (differing []string, readable bool) {
	stored, hasAliases := decodeAliases(storedState)
	named, hasNames := decodeHeaderLine[[]string](storedState, 1)
	before := stored.merged()
	for _, name := range named {
		if alias := before.FirstDifference(aliases, name); alias != "" {
			differing = append(differing, alias)
		}
	}
	return lists.WithoutRepeats(differing), hasAliases && hasNames
}
func decodeAliases(text string) (repoAliases, bool) { return decodeHeaderLine[repoAliases](text, 0) }

func decodeState(text string) (resumeState, bool) {
	state, ok := decodeHeaderLine[resumeState](text, 2)
	if !ok {
		return state, false
	}
	state.files = map[string]storedFile{}
	for _, line := range strings.Split(text, "\n")[resumeHeaderLineCount:] {
		path, rest, _ := strings.Cut(line, "\t")
		blob, encoded, _ := strings.Cut(rest, "\t")
		state.files[path] = storedFile{blob, encoded}
	}
	state.reposNamed, ok = decodeHeaderLine[[]string](text, 1)
	return state, ok
}

// NeedsRereading reports whether a sync must read a commit again, although the index is already at that commit. That is
// so in any of these cases:
//   - The stored resume state cannot be decoded.
//   - The rows were derived from the lines that the index keeps, and not from the files.
//   - The toolkit's repository aliases, which are not in the commit, have changed. A nil toolkit is not a change: it
//     means that this workstation lacks their file.
func NeedsRereading(storedState string, toolkit register.Repos) bool {
	stored, ok := decodeAliases(storedState)
	return !ok || stored.FromStore || toolkit != nil && !stored.equal(newRepoAliases(stored.Register, toolkit))
}
