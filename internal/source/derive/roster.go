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

// Roster has the lines that say which lanes there are, each list in file order.
// An unchanged file's may come from the index, which keeps them byte for byte.
type Roster struct {
	Rows, Archived, Aliases []register.Line
}

// StoredRoster takes the lines from the rows of lanes and lane_aliases.
func StoredRoster(stored record.Set) Roster {
	var r Roster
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

// Updated replaces the lines of each file that is loaded, and drops those of a vanished one.
func (r Roster) Updated(t *source.Tree) Roster {
	pick := func(f *source.File, stored []register.Line, scan func(text string) []register.Line) []register.Line {
		switch {
		case f == nil:
			return nil
		case f.Loaded:
			return scan(f.Text)
		}
		return stored
	}
	return Roster{pick(t.Register, r.Rows, rowLines), pick(t.Archive, r.Archived, rowLines), pick(t.Aliases, r.Aliases, nonBlankLines)}
}

func nonBlankLines(text string) []register.Line {
	return slices.DeleteFunc(slices.Collect(register.Lines(text, 1)), register.Line.Blank)
}

// rowLines sanitizes only the rows, which are a hundredth of the file, and copies them so as not to keep the rest alive.
func rowLines(text string) []register.Line {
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

// Hash identifies the lines.
func (r Roster) Hash() string {
	hash := sha256.New()
	for i, lines := range [][]register.Line{r.Rows, r.Archived, r.Aliases} {
		for _, line := range lines {
			_, _ = fmt.Fprintf(hash, "%d %d %s\n", i, line.Ordinal, line.Raw) // a hash cannot fail
		}
	}
	return hex.EncodeToString(hash.Sum(nil)[:16])
}

func (r Roster) renames() register.Renames {
	renames := register.Renames{}
	for _, line := range r.Aliases {
		renames.Add(register.ParseAlias(line.Clean()))
	}
	return renames
}

// Directory names the lanes of the rows and of these logs.
func (r Roster) Directory(logs []*source.File) rules.Directory {
	var rowNames, logNames []string
	for _, line := range slices.Concat(r.Rows, r.Archived) {
		rowNames = append(rowNames, register.RowLane(line.Clean()))
	}
	for _, log := range logs {
		logNames = append(logNames, log.Lane)
	}
	return rules.NewDirectory(rowNames, logNames, r.renames())
}

// AliasRecords makes the rows of lane_aliases.
func (r Roster) AliasRecords() []record.LaneAlias {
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
