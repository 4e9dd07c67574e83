package source

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"lanes-index/internal/record"
	"lanes-index/internal/register"
)

// laneInputs are the lines that the lanes table is built from, each list in file order.
// An unchanged file's come from the index, which keeps them byte for byte.
type laneInputs struct {
	rows, archived, aliases []register.Line
}

func storedLaneInputs(stored record.Set) laneInputs {
	var in laneInputs
	for _, lane := range stored.Lanes {
		line := register.Line{Ordinal: record.Value(lane.RowOrdinal), Raw: record.Value(lane.RowText)}
		switch record.Value(lane.RowFile) {
		case register.RegisterPath:
			in.rows = append(in.rows, line)
		case register.ArchivePath:
			in.archived = append(in.archived, line)
		}
	}
	for _, alias := range stored.LaneAliases {
		in.aliases = append(in.aliases, register.Line{Ordinal: record.Value(alias.Ordinal), Raw: record.Value(alias.Raw)})
	}
	for _, lines := range [][]register.Line{in.rows, in.archived, in.aliases} {
		slices.SortFunc(lines, func(a, b register.Line) int { return cmp.Compare(a.Ordinal, b.Ordinal) })
	}
	return in
}

// updated replaces the lines of each file that was read, and drops those of a vanished one.
func (in laneInputs) updated(files []*file) laneInputs {
	pick := func(kind string, stored []register.Line, scan func(text string) []register.Line) []register.Line {
		at := slices.IndexFunc(files, func(f *file) bool { return f.kind == kind })
		switch {
		case at < 0:
			return nil
		case files[at].loaded:
			return scan(files[at].text)
		}
		return stored
	}
	return laneInputs{
		rows:     pick(record.RegisterFile, in.rows, rowLines),
		archived: pick(record.ArchiveFile, in.archived, rowLines),
		aliases: pick(record.AliasesFile, in.aliases, func(text string) []register.Line {
			return slices.DeleteFunc(slices.Collect(register.Lines(text, 1)), register.Line.Blank)
		}),
	}
}

// rowLines sanitizes only the rows, which are a hundredth of the file.
func rowLines(text string) []register.Line {
	var rows []register.Line
	var line register.Line
	for line.Raw = range strings.SplitSeq(text, "\n") {
		if line.Ordinal++; register.RowLane(line.Clean()) != "" {
			rows = append(rows, register.Line{Ordinal: line.Ordinal, Raw: register.Sanitize(line.Raw)})
		}
	}
	return rows
}

func (in laneInputs) hash() string {
	var content []byte
	for i, lines := range [][]register.Line{in.rows, in.archived, in.aliases} {
		for _, line := range lines {
			content = fmt.Appendf(content, "%d %d %s\n", i, line.Ordinal, line.Raw)
		}
	}
	return shortHash(content)
}

// buildLanes makes a record of every row, every archived row, and every log with no row.
func (im *Image) buildLanes(in laneInputs) {
	im.memo.Rows, im.aliases = in.hash(), in.aliases
	named := map[string]bool{} // by folded lane
	ids := map[string]bool{}
	add := func(lane record.Lane, name, repeatSuffix string, sessions []string) {
		key, id := register.Fold(name), name
		// A row may be named like another's repeat, hence the loop.
		for taken := named[key] || ids[id]; taken; taken = ids[id] {
			id += repeatSuffix
		}
		named[key], ids[id] = true, true
		facts := im.memo.Logs[key]
		lane.RecordID, lane.Lane, lane.SessionIDs = record.ID(id), &name, listJSON(sessions)
		lane.Home, lane.LastSession = record.NullIfEmpty(facts.Home), record.NullIfEmpty(facts.Session)
		for i := range sessions {
			lane.LastSession = &sessions[i]
			im.cells = append(im.cells, record.TranscriptPointer{
				RecordID: record.ID(id + ":cell:" + strconv.Itoa(i+1)), Lane: &name,
				Kind: new(record.CellPointer), TranscriptID: &sessions[i], Position: new(int64(i + 1)),
			})
		}
		im.Lanes = append(im.Lanes, lane)
	}
	addRows := func(lines []register.Line, path, kind string, archived int64) {
		for _, line := range lines {
			row := register.ParseRow(line.Clean())
			add(record.Lane{
				Workstation: row.Workstation, StartedUTC: row.Started, HandoffPath: row.HandoffPath,
				StatePhrase: row.State, ObjectsCell: row.Objects, Archived: &archived,
				RowFile: &path, RowOrdinal: &line.Ordinal, RowText: &line.Raw,
			}, row.Lane, "~"+kind+":"+strconv.FormatInt(line.Ordinal, 10), row.SessionIDs)
		}
	}
	addRows(in.rows, register.RegisterPath, record.RegisterFile, 0)
	addRows(in.archived, register.ArchivePath, record.ArchiveFile, 1)

	oldNames := oldNamesByLane(in.aliases, func(name string) bool { return named[register.Fold(name)] })
	for _, f := range im.files {
		if f.kind == record.LogFile && !named[register.Fold(f.lane)] {
			add(record.Lane{Archived: new(int64(0))}, f.lane, "~log", nil)
		}
	}
	for i := range im.Lanes {
		im.Lanes[i].Aliases = listJSON(oldNames[register.Fold(*im.Lanes[i].Lane)])
	}
}

// oldNamesByLane lists, by folded lane, the old names whose chains end there,
// placed and spelled as on their last lines.
func oldNamesByLane(lines []register.Line, hasRow func(string) bool) map[string][]string {
	renames := register.Renames{}
	lastLine := map[string]int{}
	parsed := make([]register.Alias, len(lines))
	for i, line := range lines {
		if parsed[i] = register.ParseAlias(line.Clean()); renames.Add(parsed[i]) {
			lastLine[register.Fold(parsed[i].Old)] = i
		}
	}
	byLane := map[string][]string{}
	for i, alias := range parsed {
		old := register.Fold(alias.Old)
		if last, ok := lastLine[old]; ok && last == i {
			if end := register.Fold(renames.End(alias.Old, hasRow)); end != old {
				byLane[end] = append(byLane[end], alias.Old)
			}
		}
	}
	return byLane
}

func deriveAliases(lines []register.Line) []record.LaneAlias {
	var rows []record.LaneAlias
	for _, line := range lines {
		alias := register.ParseAlias(line.Clean())
		rows = append(rows, record.LaneAlias{
			RecordID: strconv.FormatInt(line.Ordinal, 10), Ordinal: &line.Ordinal, Raw: &line.Raw,
			OldName: record.NullIfEmpty(alias.Old), NewName: record.NullIfEmpty(alias.New), UTC: record.NullIfEmpty(alias.UTC),
		})
	}
	return rows
}
