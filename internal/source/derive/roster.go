package derive

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"lanes-index/internal/record"
	"lanes-index/internal/register"
	"lanes-index/internal/rules"
	"lanes-index/internal/source"
)

// LaneRowsAndAliases holds the lines that say which lanes exist: the rows of the table in LANES.md, the archived rows
// and the lines of aliases.tsv, each in file order. The lines of an unchanged file may come from the index, which keeps
// them byte for byte.
type LaneRowsAndAliases struct {
	Rows, Archived, Aliases []register.Line
}

// StoredRowsAndAliases recovers the lanes' rows and the lines of aliases.tsv from the SQL tables lanes and
// lane_aliases.
func StoredRowsAndAliases(stored record.Set) LaneRowsAndAliases {
	var r LaneRowsAndAliases
	for _, lane := range stored.Lanes {
		line := register.Line{Ordinal: record.Value(lane.RowOrdinal), Raw: record.Value(lane.RowText)}
		switch record.Value(lane.RowFile) {
		case register.RegisterPath:
			r.Rows = append(r.Rows, line)
		case register.ArchivePath:
			r.Archived = append(r.Archived, line)
		}
	}
	for _, alias := range stored.LaneAliases {
		r.Aliases = append(r.Aliases, register.Line{Ordinal: record.Value(alias.Ordinal), Raw: record.Value(alias.Raw)})
	}
	for _, lines := range [][]register.Line{r.Rows, r.Archived, r.Aliases} {
		slices.SortFunc(lines, func(a, b register.Line) int { return cmp.Compare(a.Ordinal, b.Ordinal) })
	}
	return r
}

// Updated returns a copy of r with fresh lines for each file that is loaded in t, and with no lines for a file that t
// lacks. The lines of a file that is not loaded stay as they are.
func (r LaneRowsAndAliases) Updated(t *source.Tree) LaneRowsAndAliases {
	linesOf := func(f *source.File, stored []register.Line, scan func(text string) []register.Line) []register.Line {
		switch {
		case f == nil:
			return nil
		case f.Loaded:
			return scan(f.Text)
		}
		return stored
	}
	return LaneRowsAndAliases{linesOf(t.Register, r.Rows, lanesTableRows), linesOf(t.Archive, r.Archived, lanesTableRows), linesOf(t.Aliases, r.Aliases, nonBlankLines)}
}

func nonBlankLines(text string) []register.Line {
	return slices.DeleteFunc(slices.Collect(register.Lines(text, 1)), register.Line.Blank)
}

// lanesTableRows returns the rows of the table of lanes in the text of LANES.md or the archive. It sanitizes only those
// rows, which are about a hundredth of the file, and copies them so that the rest of the text can be freed.
func lanesTableRows(text string) []register.Line {
	var rows []register.Line
	var line register.Line
	for line.Raw = range strings.SplitSeq(text, "\n") {
		line.Ordinal++
		if register.RowLane(line.Clean()) != "" {
			rows = append(rows, register.Line{Ordinal: line.Ordinal, Raw: strings.Clone(register.Sanitize(line.Raw))})
		}
	}
	return rows
}

// Hash returns a hash of all the lines in r, with their line numbers.
func (r LaneRowsAndAliases) Hash() string {
	hash := sha256.New()
	for i, lines := range [][]register.Line{r.Rows, r.Archived, r.Aliases} {
		for _, line := range lines {
			_, _ = fmt.Fprintf(hash, "%d %d %s\n", i, line.Ordinal, line.Raw) // Writing to a hash cannot fail.
		}
	}
	return hex.EncodeToString(hash.Sum(nil)[:16])
}

func (r LaneRowsAndAliases) renames() register.Renames {
	renames := register.Renames{}
	for _, line := range r.Aliases {
		renames.Add(register.ParseAlias(line.Clean()))
	}
	return renames
}

// Directory returns a lookup, by present or old name, of the lanes that have a row in r or one of the given logs.
func (r LaneRowsAndAliases) Directory(logs []*source.File) rules.Directory {
	var rowNames, logNames []string
	for _, line := range slices.Concat(r.Rows, r.Archived) {
		rowNames = append(rowNames, register.RowLane(line.Clean()))
	}
	for _, log := range logs {
		logNames = append(logNames, log.Lane)
	}
	return rules.NewDirectory(rowNames, logNames, r.renames())
}

// AliasRecords returns the rows of lane_aliases, one for each non-blank line of aliases.tsv.
func (r LaneRowsAndAliases) AliasRecords() []record.LaneAlias {
	var rows []record.LaneAlias
	for _, line := range r.Aliases {
		alias := register.ParseAlias(line.Clean())
		rows = append(rows, record.LaneAlias{
			RecordID: strconv.FormatInt(line.Ordinal, 10), Ordinal: &line.Ordinal, Raw: &line.Raw,
			OldName: record.NullIfEmpty(alias.Old), NewName: record.NullIfEmpty(alias.New), UTC: record.NullIfEmpty(alias.UTC),
		})
	}
	return rows
}
