package delta

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"strings"

	"lanes-index/internal/lists"
	"lanes-index/internal/record"
	"lanes-index/internal/register"
	"lanes-index/internal/rules"
	"lanes-index/internal/source"
)

// ErrIncomplete means that a register's files cannot be rebuilt from the index, so only a sync can derive the register.
var ErrIncomplete = errors.New("the store lacks some of its lines")

// FromStore prepares to derive a register again from the lines that the index keeps of it. resumeState is the
// register's last resume state, which any release may have written. The index does not keep the logs' comments or
// repos.tsv. So the repository aliases, lane owners and whole-file flaws are carried over as they are stored, and the
// next sync reads every file.
func FromStore(ctx context.Context, stored StoredRows, resumeState string) (*Delta, error) {
	rows, err := stored.Tables(ctx, record.SourceFiles, record.Lanes, record.LaneAliases, record.LogLines,
		record.RegisterLines, record.RegisterNotes, record.RepoAliases, record.RegisterProblems)
	if err != nil {
		return nil, err
	}
	files := storedLines(rows)
	tree := filesFromStoredLines(rows.SourceFiles, files)
	if tree.Register == nil {
		return nil, ErrIncomplete
	}
	previous, _ := decodeHeaderLine[stableResumeState](resumeState, 2)
	tree.HasMirrorMark = previous.Register.Mirror
	d := &Delta{tree: tree, aliases: storedAliases(rows.RepoAliases), aliasesChanged: true, Scope: record.Scope{Everything: true, Cells: true}}
	d.aliases.FromStore = true
	if err := d.readAll(); err != nil {
		return nil, err
	}
	d.carryOverStoredProblems(rows.RegisterProblems, files)
	owners := map[string]*string{}
	for _, lane := range rows.Lanes {
		owners[lane.RecordID] = lane.Owner
	}
	for i := range d.Lanes {
		d.Lanes[i].Owner = cmp.Or(owners[d.Lanes[i].RecordID], new(record.UnknownOwner))
	}
	return d, nil
}

// carryOverStoredProblems carries over the stored problems that cannot be found again from the stored lines, such as
// CRLF line endings or a problem on a line that was not stored. It also stops the derivation from looking for most
// kinds of whole-file flaw.
func (d *Delta) carryOverStoredProblems(problems []record.RegisterProblem, files map[string]map[int64]string) {
	kindsByFile := map[string][]string{}
	for _, problem := range problems {
		description, isFlaw := rules.FileFlaws[problem.Kind]
		if _, hasLine := files[problem.File][problem.Ordinal]; isFlaw || !hasLine && problem.Kind != rules.NoTable {
			problem.Problem = cmp.Or(description, problem.Problem)
			d.otherProblems, kindsByFile[problem.File] = append(d.otherProblems, problem), append(kindsByFile[problem.File], problem.Kind)
		}
	}
	// Two kinds of flaw are still looked for. One is CR line endings, which an older release may have stored as a stray
	// CR. The other is UTF-16, because listing it as already reported would stop the search for every other flaw.
	notLookedFor := lists.Where(slices.Collect(maps.Keys(rules.FileFlaws)), func(kind string) bool { return kind != rules.CREndings && kind != rules.UTF16 })
	for _, f := range d.tree.Files() {
		f.State.Flaws = slices.Concat(notLookedFor, kindsByFile[f.Path])
	}
}

// stableResumeState is the part of a resume state that every release since schema 4 writes in the same way.
type stableResumeState struct {
	Register struct {
		Mirror bool `json:"mirror"`
	} `json:"register"`
}

// storedLines returns the text of each stored line, by path and then by line number.
func storedLines(rows record.Set) map[string]map[int64]string {
	files := map[string]map[int64]string{}
	put := func(path string, ordinal *int64, raw *string) {
		if files[path] == nil {
			files[path] = map[int64]string{}
		}
		files[path][record.Value(ordinal)] = record.Value(raw)
	}
	for _, row := range rows.LogLines {
		put(record.Value(row.File), row.Ordinal, row.Raw)
	}
	for _, row := range rows.Lanes {
		put(record.Value(row.RowFile), row.RowOrdinal, row.RowText)
	}
	for _, row := range rows.RegisterLines {
		put(register.RegisterPath, row.Ordinal, row.Raw)
	}
	for _, row := range rows.RegisterNotes {
		put(register.RegisterPath, row.Ordinal, row.Raw)
	}
	for _, row := range rows.LaneAliases {
		put(register.AliasesPath, row.Ordinal, row.Raw)
	}
	return files
}

// filesFromStoredLines rebuilds a register's files from their stored lines. Each line keeps its line number, and a line
// that was not stored is blank.
func filesFromStoredLines(rows []record.SourceFile, files map[string]map[int64]string) *source.Tree {
	tree, lengths := &source.Tree{}, map[string]int64{}
	for _, row := range rows {
		f := &source.File{Path: row.Path(), Kind: record.Value(row.Kind), Blob: record.Value(row.BlobSHA), Lane: record.Value(row.Lane), Order: record.Value(row.LsOrder)}
		lengths[f.Path] = record.Value(row.LineCount)
		switch f.Kind {
		case record.RegisterFile:
			tree.Register = f
		case record.ArchiveFile:
			tree.Archive = f
		case record.AliasesFile:
			tree.Aliases = f
		default:
			tree.Logs = append(tree.Logs, f)
		}
	}
	slices.SortFunc(tree.Logs, func(a, b *source.File) int { return cmp.Compare(a.Order, b.Order) })
	tree.Read = func(f *source.File) (string, error) {
		lines := make([]string, max(lengths[f.Path], 0))
		for ordinal, raw := range files[f.Path] {
			if ordinal < 1 || ordinal > int64(len(lines)) {
				return "", ErrIncomplete
			}
			lines[ordinal-1] = raw
		}
		return strings.Join(lines, "\n"), nil
	}
	return tree
}

// storedAliases rebuilds the repository aliases from the rows of repo_aliases.
func storedAliases(rows []record.RepoAlias) repoAliases {
	withOrigin := func(origin string) register.Repos {
		aliases := register.Repos{}
		for _, row := range lists.Where(rows, func(row record.RepoAlias) bool { return row.Origin == origin }) {
			aliases[row.Alias] = row.RepoSpelling
		}
		return aliases
	}
	return newRepoAliases(withOrigin(record.FromRegister), withOrigin(record.FromToolkit))
}
