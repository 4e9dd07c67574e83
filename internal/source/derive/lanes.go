package derive

import (
	"cmp"
	"maps"
	"slices"
	"strconv"

	"lanes-index/internal/record"
	"lanes-index/internal/register"
	"lanes-index/internal/rules"
	"lanes-index/internal/source"
)

// standingOf combines the standings of logs, of which the later count for more.
func standingOf(logs []*source.File) rules.Standing {
	var standing rules.Standing
	for _, log := range logs {
		standing = standing.Then(log.Path, log.State.Standing)
	}
	return standing
}

// LaneRecords makes a record of every row, every archived row and every log with no row, and a pointer of each session in a row.
func (r Roster) LaneRecords(logs []*source.File) (lanes []record.Lane, cells []record.TranscriptPointer) {
	standings := map[string]rules.Standing{}
	for _, group := range source.ByLane(logs) {
		standings[register.Fold(group[0].Lane)] = standingOf(group)
	}
	lanes = make([]record.Lane, 0, len(r.Rows)+len(r.Archived))
	named := map[string]bool{} // by folded lane
	ids := map[string]bool{}
	add := func(lane record.Lane, name, repeatSuffix string, sessions []string) {
		key, id := register.Fold(name), name
		// A row may be named like another's repeat, hence the loop.
		for taken := named[key] || ids[id]; taken; taken = ids[id] {
			id += repeatSuffix
		}
		named[key], ids[id] = true, true
		lane.RecordID, lane.Lane, lane.SessionIDs = record.ID(id), &name, listJSON(sessions)
		lane.Home, lane.LastSession = record.NullIfEmpty(standings[key].Home), record.NullIfEmpty(standings[key].Session)
		for i := range sessions {
			lane.LastSession = &sessions[i]
			cells = append(cells, record.TranscriptPointer{
				RecordID: record.ID(id + ":cell:" + strconv.Itoa(i+1)), Lane: &name,
				Kind: new(record.CellPointer), TranscriptID: &sessions[i], Position: new(int64(i + 1)),
			})
		}
		lanes = append(lanes, lane)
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
	addRows(r.Rows, register.RegisterPath, record.RegisterFile, 0)
	addRows(r.Archived, register.ArchivePath, record.ArchiveFile, 1)

	oldNames := r.oldNamesByLane(named)
	for _, log := range logs {
		if !named[register.Fold(log.Lane)] {
			add(record.Lane{Archived: new(int64(0))}, log.Lane, "~log", nil)
		}
	}
	for i := range lanes {
		lanes[i].Aliases = listJSON(oldNames[register.Fold(*lanes[i].Lane)])
	}
	return lanes, cells
}

// oldNamesByLane lists, by folded lane, the old names whose chains end there, placed and spelled
// as on their last lines. A cycle has no end, so there the first name with a row decides.
func (r Roster) oldNamesByLane(hasRow map[string]bool) map[string][]string {
	renames := register.Renames{}
	lastLine := map[string]int{}
	parsed := make([]register.Alias, len(r.Aliases))
	for i, line := range r.Aliases {
		parsed[i] = register.ParseAlias(line.Clean())
		if renames.Add(parsed[i]) {
			lastLine[register.Fold(parsed[i].Old)] = i
		}
	}
	toEnd := renames.Follow(func(string) bool { return false })
	toRow := renames.Follow(func(name string) bool { return hasRow[name] })
	byLane := map[string][]string{}
	for i, alias := range parsed {
		old := register.Fold(alias.Old)
		if last, ok := lastLine[old]; !ok || last != i {
			continue
		}
		end := toEnd[old].End
		if toEnd[old].Cycle != "" {
			end = toRow[old].End
		}
		if end != old {
			byLane[end] = append(byLane[end], alias.Old)
		}
	}
	return byLane
}

// ByPresentLane groups logs by the lane that they belong to now. Those left under its old names come before its own.
func ByPresentLane(logs []*source.File, directory rules.Directory) [][]*source.File {
	groups := source.GroupLogs(logs, func(log *source.File) string { return directory.Present(log.Lane) })
	for _, group := range groups {
		isOwn := func(log *source.File) int64 {
			return record.Flag(rules.SameName(log.Lane, directory.Present(log.Lane)))
		}
		slices.SortStableFunc(group, func(a, b *source.File) int { return cmp.Compare(isOwn(a), isOwn(b)) })
	}
	return groups
}

// LaneStates describes some lanes, from their records and from the states of files that have been derived.
func LaneStates(described []string, names rules.Names, lanes []record.Lane, logs []*source.File, progress rules.RegisterProgress) []record.LaneState {
	rows := make(map[string]*record.Lane, len(lanes))
	for i, lane := range slices.Backward(lanes) {
		rows[register.Fold(*lane.Lane)] = &lanes[i]
	}
	standings, files := map[string]rules.Standing{}, map[string][]rules.Progress{}
	for _, group := range ByPresentLane(logs, names.Lanes) {
		lane := names.Lanes.Present(group[0].Lane)
		standings[lane] = standingOf(group)
		for _, log := range group {
			files[lane] = append(files[lane], log.State.Progress)
		}
	}
	// Sorted, since two spellings may have stamps that are equal and are written differently.
	for _, written := range slices.Sorted(maps.Keys(progress.Authors)) {
		author := progress.Authors[written]
		files[author.Lane] = append(files[author.Lane], author.Progress)
	}
	var states []record.LaneState
	for _, lane := range described {
		states = append(states, rules.LaneState(names, lane, rows[register.Fold(lane)], standings[lane], files[lane]))
	}
	return states
}

// NameLogs notes the lane and its home in each of its logs' states, and returns the logs that had others.
func NameLogs(group []*source.File, directory rules.Directory) (moved []*source.File) {
	lane, home := directory.Present(group[0].Lane), standingOf(group).Home
	for _, log := range group {
		if log.State.Lane != "" && (log.State.Lane != lane || log.State.LaneHome != home) {
			moved = append(moved, log)
		}
		log.State.Lane, log.State.LaneHome = lane, home
	}
	return moved
}
