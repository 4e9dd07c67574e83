package delta

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"lanes-index/internal/fault"
	"lanes-index/internal/git"
	"lanes-index/internal/record"
	"lanes-index/internal/register"
	"lanes-index/internal/rules"
	"lanes-index/internal/source"
	"lanes-index/internal/source/derive"
)

// readChanges loads the files that differ from the stored ones. If a file only grew, only its new lines will be
// derived.
func (d *Delta) readChanges(ctx context.Context, stored StoredRows) error {
	files, err := stored.Tables(ctx, record.SourceFiles)
	if err != nil {
		return err
	}
	if len(files.SourceFiles) != len(d.state.files) {
		return errResumeStateMismatch
	}
	// Git loads the changed files in the background while the store is read.
	var editedLanes map[string]bool
	var loadErr error
	var loading fault.Group
	loading.Go(func() { editedLanes, loadErr = d.loadChangedFiles(files.SourceFiles) })
	tables := []record.Table{record.Lanes, record.LaneAliases, record.LaneStates}
	if d.aliasesChanged {
		tables = append(tables, record.RepoAliases)
	}
	d.Loaded, err = stored.Tables(ctx, tables...)
	d.Loaded.Append(files)
	oldRoster := derive.StoredRowsAndAliases(d.Loaded)
	if err == nil && oldRoster.Hash() != d.state.Roster {
		err = errResumeStateMismatch
	}
	loading.Wait()
	if err := cmp.Or(loadErr, err); err != nil {
		return err
	}
	// LANES.md can be large, so it is hashed in the background while the lanes' present names are worked out.
	registerOnlyGrew := true
	var outlining fault.Group
	defer outlining.Wait()
	if f, earlier := d.tree.Register, d.state.Outline; f.Loaded {
		f.SkippedLines = earlier.Lines
		outlining.Go(func() { d.state.Outline, f.Skipped, registerOnlyGrew = hashLanesFile(f.Text, earlier) })
	}
	if err := d.restartLogs(editedLanes, true); err != nil {
		return err
	}
	for _, log := range d.tree.Logs {
		if log.Loaded {
			log.ReadStateLines()
		}
	}
	renamedLanes, rosterBefore := map[string]bool{}, d.state.Roster
	for _, log := range d.resolveLaneNames(oldRoster) {
		renamedLanes[register.Fold(log.Lane)] = !editedLanes[register.Fold(log.Lane)]
	}
	d.Scope.Cells = d.state.Roster != rosterBefore
	if err := d.restartLogs(renamedLanes, false); err != nil {
		return err
	}
	outlining.Wait()
	if err := d.restartRegisterIfNeeded(registerOnlyGrew); err != nil {
		return err
	}
	return d.loadOpenRows(ctx, stored)
}

// loadChangedFiles loads each file whose blob differs from the stored one. It returns the folded names of the lanes
// whose logs must be derived from the start, as when a log was edited or removed.
func (d *Delta) loadChangedFiles(stored []record.SourceFile) (edited map[string]bool, err error) {
	before := make(map[string]*record.SourceFile, len(stored))
	for i, row := range stored {
		before[row.RecordID] = &stored[i]
	}
	edited = map[string]bool{}
	for _, f := range d.tree.Files() {
		old := before[record.ID(f.Path)]
		delete(before, record.ID(f.Path))
		f.State, err = d.state.fileState(f.Path)
		if err != nil {
			return nil, err
		}
		if old != nil {
			f.UnreadableCount = record.Value(old.UnreadableCount)
			if record.Value(old.BlobSHA) == f.Blob {
				f.LineCount = record.Value(old.LineCount)
				continue
			}
		}
		if err := d.tree.Load(f); err != nil {
			return nil, err
		}
		switch f.Kind {
		case record.LogFile:
			if old != nil && !skipStoredLines(f, old) {
				edited[register.Fold(f.Lane)] = true
			}
		case record.RegisterFile: // restartRegisterIfNeeded deals with LANES.md.
		default:
			f.StartOver()
			d.Scope.Files = append(d.Scope.Files, f.Path)
		}
	}
	for _, gone := range before {
		d.Scope.Files = append(d.Scope.Files, gone.Path())
		if gone.Lane == nil {
			continue
		}
		edited[register.Fold(*gone.Lane)] = true
		d.Scope.LogLanes = append(d.Scope.LogLanes, *gone.Lane)
	}
	for _, group := range source.ByLane(d.tree.Logs) {
		// If a lane has two logs, a line added to one log can take a record id or a hold from the other log, so both
		// are derived again.
		if len(group) > 1 && slices.ContainsFunc(group, func(log *source.File) bool { return log.Loaded }) {
			edited[register.Fold(group[0].Lane)] = true
		}
	}
	return edited, nil
}

// skipStoredLines reports whether the file starts with the whole of its stored blob. If so, it marks that part as
// skipped, so that only the appended lines are derived.
func skipStoredLines(f *source.File, old *record.SourceFile) bool {
	lines, rest := record.Value(old.LineCount)-1, f.Text
	for n := int64(0); n < lines && rest != ""; n++ {
		_, rest, _ = strings.Cut(rest, "\n")
	}
	start := f.Text[:len(f.Text)-len(rest)]
	if !git.MatchesBlobID(record.Value(old.BlobSHA), start) {
		return false
	}
	f.Skipped, f.SkippedLines = len(start), lines
	return true
}

// restartLogs loads the logs of the given lanes, whose names are in lower case, to be derived from their first lines.
// It adds those logs to d.Scope. With forgetStanding, it also clears what their state lines, such as STARTED, said.
func (d *Delta) restartLogs(lanes map[string]bool, forgetStanding bool) error {
	for _, log := range d.tree.Logs {
		if !lanes[register.Fold(log.Lane)] {
			continue
		}
		log.StartOver()
		if forgetStanding {
			log.State.Standing = rules.LogStanding{}
		}
		if err := d.tree.Load(log); err != nil {
			return err
		}
		d.Scope.LogLanes, d.Scope.Files = append(d.Scope.LogLanes, log.Lane), append(d.Scope.Files, log.Path)
	}
	return nil
}

// restartRegisterIfNeeded loads LANES.md to be derived from its first line, if deriving only its new lines would be
// wrong. That is so in any of these cases:
//   - The file changed other than by growing.
//   - The file changed, and the last sync had not yet found the table of lanes in it.
//   - lanes/STORE was added or removed.
//   - A lane that wrote in the file was renamed.
func (d *Delta) restartRegisterIfNeeded(onlyGrew bool) error {
	f, restart := d.tree.Register, !onlyGrew || d.state.Register.Mirror != d.tree.HasMirrorMark
	restart = restart || f.Loaded && !d.state.Register.PastPreamble
	for spelling, author := range d.state.Register.Authors {
		restart = restart || author == nil || author.Lane != d.names.Lanes.Present(spelling)
	}
	if !restart {
		return nil
	}
	f.StartOver()
	d.state.Register = rules.RegisterProgress{Mirror: d.tree.HasMirrorMark}
	d.Scope.Register, d.Scope.Files = true, append(d.Scope.Files, f.Path)
	return d.tree.Load(f)
}

// loadOpenRows loads the stored spans, landings, freezes and lost lines that the appended lines may continue or close.
func (d *Delta) loadOpenRows(ctx context.Context, stored StoredRows) error {
	var filesWithLostLines []string
	if d.tree.Register.Loaded && !d.Scope.Register {
		filesWithLostLines = append(filesWithLostLines, register.RegisterPath)
		var err error
		d.openRows, err = stored.OpenOnMains(ctx)
		if err != nil {
			return err
		}
		d.openRows.Landings = slices.DeleteFunc(d.openRows.Landings, func(row record.Landing) bool { return row.State != record.Open })
	}
	objectKeys, grownLogs := map[string]bool{}, map[string]bool{}
	for _, log := range d.tree.Logs {
		if log.Skipped == 0 {
			continue
		}
		grownLogs[log.Path] = true
		if log.UnreadableCount > 0 || log.State.Progress.HeldAWord {
			filesWithLostLines = append(filesWithLostLines, log.Path)
		}
		for line := range log.NewLines() {
			event, _ := line.Parse(log.Lane)
			for _, object := range slices.AppendSeq([]string{event.Object}, rules.OpenedPayloadWords(event)) {
				objectKeys[rules.ParseObject(object, d.names.Repos).Key] = true
			}
		}
	}
	if len(objectKeys) > 0 {
		spans, err := stored.OpenSpansOn(ctx, slices.Sorted(maps.Keys(objectKeys)))
		if err != nil {
			return err
		}
		d.openRows.HoldSpans = slices.DeleteFunc(spans, func(span record.HoldSpan) bool { return span.Closed != 0 || !grownLogs[span.LastFile] })
	}
	if len(filesWithLostLines) > 0 {
		var err error
		d.openRows.LostLines, err = stored.LostLinesIn(ctx, filesWithLostLines)
		if err != nil {
			return err
		}
	}
	d.Loaded.Append(d.openRows)
	return nil
}
