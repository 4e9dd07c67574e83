package delta

import (
	"context"
	"maps"
	"slices"
	"strings"

	"lanes-index/internal/git"
	"lanes-index/internal/record"
	"lanes-index/internal/register"
	"lanes-index/internal/rules"
	"lanes-index/internal/source"
	"lanes-index/internal/source/derive"
)

// readChanges reads the files that differ from the stored ones. Of a file that only grew, only the new lines are derived.
func (d *Delta) readChanges(ctx context.Context, stored Stored) error {
	var err error
	tables := []record.Table{record.SourceFiles, record.Lanes, record.LaneAliases, record.LaneStates}
	if d.newAliases {
		tables = append(tables, record.RepoAliases)
	}
	d.Loaded, err = stored.Tables(ctx, tables...)
	if err != nil {
		return err
	}
	oldRoster := derive.StoredRoster(d.Loaded)
	if oldRoster.Hash() != d.state.Roster || len(d.Loaded.SourceFiles) != len(d.state.Files) {
		return errDoubtfulBaseline
	}
	edited, err := d.loadChangedFiles()
	if err != nil {
		return err
	}
	if err := d.redoLogs(edited, true); err != nil {
		return err
	}
	for _, log := range d.tree.Logs {
		if log.Loaded {
			log.NoteStanding()
		}
	}
	renamed := map[string]bool{}
	for _, log := range d.nameLanes(oldRoster) {
		renamed[register.Fold(log.Lane)] = !edited[register.Fold(log.Lane)]
	}
	if err := d.redoLogs(renamed, false); err != nil {
		return err
	}
	if err := d.placeRegister(); err != nil {
		return err
	}
	return d.loadOpenRows(ctx, stored)
}

// loadChangedFiles returns the folded lanes whose logs changed otherwise than by growing.
func (d *Delta) loadChangedFiles() (edited map[string]bool, _ error) {
	before := make(map[string]*record.SourceFile, len(d.Loaded.SourceFiles))
	for i, row := range d.Loaded.SourceFiles {
		before[row.RecordID] = &d.Loaded.SourceFiles[i]
	}
	edited = map[string]bool{}
	for _, f := range d.tree.Files() {
		old := before[record.ID(f.Path)]
		delete(before, record.ID(f.Path))
		f.State = d.state.Files[f.Path]
		if old != nil {
			f.LineCount, f.UnreadableCount = record.Value(old.LineCount), record.Value(old.UnreadableCount)
			if record.Value(old.BlobSHA) == f.Blob {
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
		case record.RegisterFile:
			d.Scope.Cells = true
		default:
			f.StartOver()
			d.Scope.Cells, d.Scope.Files = true, append(d.Scope.Files, f.Path)
		}
	}
	for _, gone := range before {
		d.Scope.Files = append(d.Scope.Files, gone.Path())
		if gone.Lane == nil {
			d.Scope.Cells = true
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
func (d *Delta) placeRegister() error {
	f, redo := d.tree.Register, d.state.Register.Mirror != d.tree.HasMirrorMark
	for written, author := range d.state.Register.Authors {
		redo = redo || author == nil || author.Lane != d.names.Lanes.Present(written)
	}
	if f.Loaded {
		earlier, grew := d.state.Outline, false
		d.state.Outline, f.Skipped, grew = outlineOf(f.Text, earlier)
		f.SkippedLines, redo = earlier.Lines, redo || !grew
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
		if log.UnreadableCount > 0 {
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
