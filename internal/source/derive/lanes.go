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

// combineStateLines combines what the state lines, such as STARTED and PAUSED, say in each of one lane's logs. What a
// later log says overrides an earlier log.
func combineStateLines(logs []*source.File) rules.LogStanding {
	var standing rules.LogStanding
	for _, log := range logs {
		standing = standing.MergeNextLog(log.Path, log.State.Standing)
	}
	return standing
}

// LaneRecords returns a row of the SQL table lanes for each row of the table in LANES.md, each archived row, and each
// lane that has only a log. It also returns a row of transcript_pointers for each session that a lane's row lists.
func (r LaneRowsAndAliases) LaneRecords(logs []*source.File) (lanes []record.Lane, pointers []record.TranscriptPointer) {
	standings := map[string]rules.LogStanding{}
	for _, group := range source.ByLane(logs) {
		standings[register.Fold(group[0].Lane)] = combineStateLines(group)
	}
	lanes = make([]record.Lane, 0, len(r.Rows)+len(r.Archived))
	hasRecord := map[string]bool{} // The keys are folded lane names.
	usedIDs := map[string]bool{}
	add := func(lane record.Lane, name, repeatSuffix string, sessions []string) {
		key, id := register.Fold(name), name
		// If a lane has several rows, the later ids get a suffix, as in kiln-1~register:7. Another lane may have that
		// very name, so loop until the id is free.
		for taken := hasRecord[key] || usedIDs[id]; taken; taken = usedIDs[id] {
			id += repeatSuffix
		}
		hasRecord[key], usedIDs[id] = true, true
		lane.RecordID, lane.Lane, lane.SessionIDs = record.ID(id), &name, listJSON(sessions)
		lane.Home, lane.LastSession = record.NullIfEmpty(standings[key].Home), record.NullIfEmpty(standings[key].Session)
		for i := range sessions {
			lane.LastSession = &sessions[i]
			pointers = append(pointers, record.TranscriptPointer{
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

	oldNames := r.oldNamesByLane(hasRecord)
	for _, log := range logs {
		if !hasRecord[register.Fold(log.Lane)] {
			add(record.Lane{Archived: new(int64(0))}, log.Lane, "~log", nil)
		}
	}
	for i := range lanes {
		lanes[i].Aliases = listJSON(oldNames[register.Fold(*lanes[i].Lane)])
	}
	return lanes, pointers
}

// oldNamesByLane maps each folded lane name to the lane's old names. If a was renamed to b and b to c, then c has a and
// b. The old names are spelled and ordered as in their last lines in aliases.tsv. If renames form a cycle, an old name
// goes to the first lane along the cycle that is in hasRow.
func (r LaneRowsAndAliases) oldNamesByLane(hasRow map[string]bool) map[string][]string {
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

// ByPresentLane groups logs by the lane that they belong to now, after any renames. In each group, the logs under the
// lane's old names come before those under its present name.
func ByPresentLane(logs []*source.File, directory rules.Directory) [][]*source.File {
	groups := source.GroupLogs(logs, func(log *source.File) string { return directory.Present(log.Lane) })
	for _, group := range groups {
		hasPresentName := func(log *source.File) int64 {
			return record.Flag(rules.SameName(log.Lane, directory.Present(log.Lane)))
		}
		slices.SortStableFunc(group, func(a, b *source.File) int { return cmp.Compare(hasPresentName(a), hasPresentName(b)) })
	}
	return groups
}

// LaneStates returns the row of lane_states for each named lane. The logs and LANES.md must already have been derived,
// since a state includes what deriving them finds, such as the lane's latest stamp.
func LaneStates(laneNames []string, names rules.Names, lanes []record.Lane, logs []*source.File, progress rules.RegisterProgress) []record.LaneState {
	rows := make(map[string]*record.Lane, len(lanes))
	for i, lane := range slices.Backward(lanes) {
		rows[register.Fold(*lane.Lane)] = &lanes[i]
	}
	standings, progressByLane := map[string]rules.LogStanding{}, map[string][]rules.FileProgress{}
	for _, group := range ByPresentLane(logs, names.Lanes) {
		lane := names.Lanes.Present(group[0].Lane)
		standings[lane] = combineStateLines(group)
		for _, log := range group {
			progressByLane[lane] = append(progressByLane[lane], log.State.Progress)
		}
	}
	// LANES.md may write one lane's name in several ways, whose latest stamps may be the same instant written
	// differently. The names are sorted so that the same stamp is always chosen.
	for _, spelling := range slices.Sorted(maps.Keys(progress.Authors)) {
		author := progress.Authors[spelling]
		progressByLane[author.Lane] = append(progressByLane[author.Lane], author.FileProgress)
	}
	var states []record.LaneState
	for _, lane := range laneNames {
		states = append(states, rules.LaneState(names, lane, rows[register.Fold(lane)], standings[lane], progressByLane[lane]))
	}
	return states
}

// SetLaneAndHome records a lane's present name and home repository in the State of each of its logs. It returns the
// logs whose State had a different name or home before.
func SetLaneAndHome(group []*source.File, directory rules.Directory) (moved []*source.File) {
	lane, home := directory.Present(group[0].Lane), combineStateLines(group).Home
	for _, log := range group {
		if log.State.Lane != "" && (log.State.Lane != lane || log.State.LaneHome != home) {
			moved = append(moved, log)
		}
		log.State.Lane, log.State.LaneHome = lane, home
	}
	return moved
}
