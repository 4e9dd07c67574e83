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

// readChanges reads the files that differ from the stored ones. Of a file that only grew, only the new lines are derived.
func (d *Delta) readChanges(ctx context.Context, stored Stored) error {
	files, err := stored.Tables(ctx, record.SourceFiles)
	if err != nil {
		return err
	}
	if len(files.SourceFiles) != len(d.state.files) {
		return errDoubtfulBaseline
	}
	// Git unpacks the files while the store is read.
	var edited map[string]bool
	var loadErr error
	var loading fault.Group
	loading.Go(func() { edited, loadErr = d.loadChangedFiles(files.SourceFiles) })
	tables := []record.Table{record.Lanes, record.LaneAliases, record.LaneStates}
	if d.newAliases {
		tables = append(tables, record.RepoAliases)
	}
	d.Loaded, err = stored.Tables(ctx, tables...)
	d.Loaded.Append(files)
	oldRoster := derive.StoredRoster(d.Loaded)
	if err == nil && oldRoster.Hash() != d.state.Roster {
		err = errDoubtfulBaseline
	}
	loading.Wait()
	if err := cmp.Or(loadErr, err); err != nil {
		return err
	}
	// A large LANES.md is outlined while the lanes are named.
	grew := true
	var outlining fault.Group
	defer outlining.Wait()
	if f, earlier := d.tree.Register, d.state.Outline; f.Loaded {
		f.SkippedLines = earlier.Lines
		outlining.Go(func() { d.state.Outline, f.Skipped, grew = outlineOf(f.Text, earlier) })
	}
	if err := d.redoLogs(edited, true); err != nil {
		return err
	}
	for _, log := range d.tree.Logs {
		if log.Loaded {
			log.ReadStateLines()
		}
	}
	renamed, rosterBefore := map[string]bool{}, d.state.Roster
	for _, log := range d.nameLanes(oldRoster) {
		renamed[register.Fold(log.Lane)] = !edited[register.Fold(log.Lane)]
	}
	d.Scope.Cells = d.state.Roster != rosterBefore
	if err := d.redoLogs(renamed, false); err != nil {
		return err
	}
	outlining.Wait()
	if err := d.placeRegister(grew); err != nil {
		return err
	}
	return d.loadOpenRows(ctx, stored)
}

// loadChangedFiles returns the folded lanes whose logs changed otherwise than by growing.
func (d *Delta) loadChangedFiles(stored []record.SourceFile) (edited map[string]bool, err error) {
	before := make(map[string]*record.SourceFile, len(stored))
	for i, row := range stored {
		before[row.RecordID] = &stored[i]
	}
	edited = map[string]bool{}
	for _, f := range d.tree.Files() {
		old := before[record.ID(f.Path)]
		delete(before, record.ID(f.Path))
		f.State, err = d.state.file(f.Path)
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
		case record.RegisterFile: // placeRegister decides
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
		// Where a lane has two logs, a line added to one can take an id or a hold from the other.
		if len(group) > 1 && slices.ContainsFunc(group, func(log *source.File) bool { return log.Loaded }) {
			edited[register.Fold(group[0].Lane)] = true
		}
	}
	return edited, nil
}

// skipStoredLines reports whether the file starts with the whole of its stored blob, and if so passes over that.
func skipStoredLines(f *source.File, old *record.SourceFile) bool {
	lines, rest := record.Value(old.LineCount)-1, f.Text
	for n := int64(0); n < lines && rest != ""; n++ {
		_, rest, _ = strings.Cut(rest, "\n")
	}
	start := f.Text[:len(f.Text)-len(rest)]
	if !git.IsBlob(record.Value(old.BlobSHA), start) {
		return false
	}
	f.Skipped, f.SkippedLines = len(start), lines
	return true
}

// redoLogs has the logs of some folded lanes derived from their first lines, and puts their stored rows in scope.
func (d *Delta) redoLogs(lanes map[string]bool, forgetStanding bool) error {
	for _, log := range d.tree.Logs {
		if !lanes[register.Fold(log.Lane)] {
			continue
		}
		log.StartOver()
		if forgetStanding {
			log.State.Standing = rules.Standing{}
		}
		if err := d.tree.Load(log); err != nil {
			return err
		}
		d.Scope.LogLanes, d.Scope.Files = append(d.Scope.LogLanes, log.Lane), append(d.Scope.Files, log.Path)
	}
	return nil
}

// placeRegister decides from which line LANES.md is derived, if from any.
func (d *Delta) placeRegister(grew bool) error {
	f, redo := d.tree.Register, !grew || d.state.Register.Mirror != d.tree.HasMirrorMark
	redo = redo || f.Loaded && !d.state.Register.PastPreamble
	for written, author := range d.state.Register.Authors {
		redo = redo || author == nil || author.Lane != d.names.Lanes.Present(written)
	}
	if !redo {
		return nil
	}
	f.StartOver()
	d.state.Register = rules.RegisterProgress{Mirror: d.tree.HasMirrorMark}
	d.Scope.Register, d.Scope.Files = true, append(d.Scope.Files, f.Path)
	return d.tree.Load(f)
}

// loadOpenRows loads what the appended lines may continue or close.
func (d *Delta) loadOpenRows(ctx context.Context, stored Stored) error {
	var mayHaveLost []string
	if d.tree.Register.Loaded && !d.Scope.Register {
		mayHaveLost = append(mayHaveLost, register.RegisterPath)
		var err error
		d.open, err = stored.Unsettled(ctx)
		if err != nil {
			return err
		}
		d.open.Landings = slices.DeleteFunc(d.open.Landings, func(row record.Landing) bool { return row.State != record.Open })
	}
	keys, grown := map[string]bool{}, map[string]bool{}
	for _, log := range d.tree.Logs {
		if log.Skipped == 0 {
			continue
		}
		grown[log.Path] = true
		if log.UnreadableCount > 0 || log.State.Progress.HeldAWord {
			mayHaveLost = append(mayHaveLost, log.Path)
		}
		for line := range log.NewLines() {
			event, _ := line.Parse(log.Lane)
			for _, object := range slices.AppendSeq([]string{event.Object}, rules.Mentions(event)) {
				keys[rules.ParseObject(object, d.names.Repos).Key] = true
			}
		}
	}
	if len(keys) > 0 {
		spans, err := stored.OpenSpansOn(ctx, slices.Sorted(maps.Keys(keys)))
		if err != nil {
			return err
		}
		d.open.HoldSpans = slices.DeleteFunc(spans, func(span record.HoldSpan) bool { return span.Closed != 0 || !grown[span.LastFile] })
	}
	if len(mayHaveLost) > 0 {
		var err error
		d.open.LostLines, err = stored.LostLinesIn(ctx, mayHaveLost)
		if err != nil {
			return err
		}
	}
	d.Loaded.Append(d.open)
	return nil
}
