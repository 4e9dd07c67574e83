package source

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
)

// roster has the lines that say which lanes there are, each list in file order.
// An unchanged file's may come from the index, which keeps them byte for byte.
type roster struct {
	rows, archived, aliases []register.Line
}

func storedRoster(stored record.Set) roster {
	var r roster
	for _, lane := range stored.Lanes {
		line := register.Line{Ordinal: record.Value(lane.RowOrdinal), Raw: record.Value(lane.RowText)}
		switch record.Value(lane.RowFile) {
		case register.RegisterPath:
			r.rows = append(r.rows, line)
		case register.ArchivePath:
			r.archived = append(r.archived, line)
		}
	}
	for _, alias := range stored.LaneAliases {
		r.aliases = append(r.aliases, register.Line{Ordinal: record.Value(alias.Ordinal), Raw: record.Value(alias.Raw)})
	}
	for _, lines := range [][]register.Line{r.rows, r.archived, r.aliases} {
		slices.SortFunc(lines, func(a, b register.Line) int { return cmp.Compare(a.Ordinal, b.Ordinal) })
	}
	return r
}

// updated replaces the lines of each file that is loaded, and drops those of a vanished one.
func (r roster) updated(t *tree) roster {
	pick := func(f *file, stored []register.Line, scan func(text string) []register.Line) []register.Line {
		switch {
		case f == nil:
			return nil
		case f.loaded:
			return scan(f.text)
		}
		return stored
	}
	return roster{pick(t.register, r.rows, rowLines), pick(t.archive, r.archived, rowLines), pick(t.aliases, r.aliases, nonBlankLines)}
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

func (r roster) hash() string {
	hash := sha256.New()
	for i, lines := range [][]register.Line{r.rows, r.archived, r.aliases} {
		for _, line := range lines {
			_, _ = fmt.Fprintf(hash, "%d %d %s\n", i, line.Ordinal, line.Raw) // a hash cannot fail
		}
	}
	return hex.EncodeToString(hash.Sum(nil)[:16])
}

func (r roster) renames() register.Renames {
	renames := register.Renames{}
	for _, line := range r.aliases {
		renames.Add(register.ParseAlias(line.Clean()))
	}
	return renames
}

func (r roster) directory(logs []*file) rules.Directory {
	var rowNames, logNames []string
	for _, line := range slices.Concat(r.rows, r.archived) {
		rowNames = append(rowNames, register.RowLane(line.Clean()))
	}
	for _, log := range logs {
		logNames = append(logNames, log.lane)
	}
	return rules.NewDirectory(rowNames, logNames, r.renames())
}

func (r roster) aliasRecords() []record.LaneAlias {
	var rows []record.LaneAlias
	for _, line := range r.aliases {
		alias := register.ParseAlias(line.Clean())
		rows = append(rows, record.LaneAlias{
			RecordID: strconv.FormatInt(line.Ordinal, 10), Ordinal: &line.Ordinal, Raw: &line.Raw,
			OldName: record.NullIfEmpty(alias.Old), NewName: record.NullIfEmpty(alias.New), UTC: record.NullIfEmpty(alias.UTC),
		})
	}
	return rows
}
