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
func (im *Image) readChanges(ctx context.Context, stored Stored) error {
	var err error
	im.Loaded, err = stored.Tables(ctx, record.SourceFiles, record.Lanes, record.LaneAliases, record.LaneStates)
	if err != nil {
		return err
	}
	oldRoster := derive.StoredRoster(im.Loaded)
	if oldRoster.Hash() != im.memo.Roster || len(im.Loaded.SourceFiles) != len(im.memo.Files) {
		return errDoubtfulBaseline
	}
	edited, err := im.loadChangedFiles()
	if err != nil {
		return err
	}
	if err := im.redoLogs(edited, true); err != nil {
		return err
	}
	for _, log := range im.tree.Logs {
		if log.Loaded {
			log.NoteStanding()
		}
	}
	renamed := map[string]bool{}
	for _, log := range im.nameLanes(oldRoster) {
		renamed[register.Fold(log.Lane)] = !edited[register.Fold(log.Lane)]
	}
	if err := im.redoLogs(renamed, false); err != nil {
		return err
	}
	if err := im.placeRegister(); err != nil {
		return err
	}
	return im.loadOpenRows(ctx, stored)
}

// loadChangedFiles returns the folded lanes whose logs changed otherwise than by growing.
func (im *Image) loadChangedFiles() (edited map[string]bool, _ error) {
	before := make(map[string]*record.SourceFile, len(im.Loaded.SourceFiles))
	for i, row := range im.Loaded.SourceFiles {
		before[row.RecordID] = &im.Loaded.SourceFiles[i]
	}
	edited = map[string]bool{}
	for _, f := range im.tree.Files() {
		old := before[record.ID(f.Path)]
		delete(before, record.ID(f.Path))
		f.Memo = im.memo.Files[f.Path]
		if old != nil {
			f.LineCount, f.UnreadableCount = record.Value(old.LineCount), record.Value(old.UnreadableCount)
			if record.Value(old.BlobSHA) == f.Blob {
				continue
			}
		}
		if err := im.tree.Load(f); err != nil {
			return nil, err
		}
		switch f.Kind {
		case record.LogFile:
			if old != nil && !skipStoredLines(f, old) {
				edited[register.Fold(f.Lane)] = true
			}
		case record.RegisterFile:
			im.Scope.Cells = true
		default:
			f.StartOver()
			im.Scope.Cells, im.Scope.Files = true, append(im.Scope.Files, f.Path)
		}
	}
	for _, gone := range before {
		im.Scope.Files = append(im.Scope.Files, gone.Path())
		if gone.Lane == nil {
			im.Scope.Cells = true
			continue
		}
		edited[register.Fold(*gone.Lane)] = true
		im.Scope.LogLanes = append(im.Scope.LogLanes, *gone.Lane)
	}
	for _, group := range source.ByLane(im.tree.Logs) {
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
func (im *Image) redoLogs(lanes map[string]bool, forgetStanding bool) error {
	for _, log := range im.tree.Logs {
		if !lanes[register.Fold(log.Lane)] {
			continue
		}
		log.StartOver()
		if forgetStanding {
			log.Memo.Standing = rules.Standing{}
		}
		if err := im.tree.Load(log); err != nil {
			return err
		}
		im.Scope.LogLanes, im.Scope.Files = append(im.Scope.LogLanes, log.Lane), append(im.Scope.Files, log.Path)
	}
	return nil
}

// placeRegister decides from which line LANES.md is derived, if from any.
func (im *Image) placeRegister() error {
	f, redo := im.tree.Register, false
	for written, author := range im.memo.Register.Authors {
		redo = redo || author == nil || author.Lane != im.names.Lanes.Present(written)
	}
	if f.Loaded {
		earlier, grew := im.memo.Outline, false
		im.memo.Outline, f.Skipped, grew = outlineOf(f.Text, earlier)
		f.SkippedLines, redo = earlier.Lines, redo || !grew
	}
	if !redo {
		return nil
	}
	f.StartOver()
	im.memo.Register = rules.RegisterProgress{}
	im.Scope.Register, im.Scope.Files = true, append(im.Scope.Files, f.Path)
	return im.tree.Load(f)
}

// loadOpenRows loads what the appended lines may continue or close.
func (im *Image) loadOpenRows(ctx context.Context, stored Stored) error {
	if im.tree.Register.Loaded && !im.Scope.Register {
		var err error
		im.open, err = stored.Unsettled(ctx)
		if err != nil {
			return err
		}
		im.open.Landings = slices.DeleteFunc(im.open.Landings, func(row record.Landing) bool { return row.State != record.Open })
	}
	keys, grown := map[string]bool{}, map[string]bool{}
	for _, log := range im.tree.Logs {
		if log.Skipped == 0 {
			continue
		}
		grown[log.Path] = true
		for line := range log.NewLines() {
			event, _ := line.Event(log.Lane)
			for _, object := range slices.AppendSeq([]string{event.Object}, rules.Mentions(event)) {
				keys[rules.ParseObject(object, im.names.Repos).Key] = true
			}
		}
	}
	if len(keys) > 0 {
		spans, err := stored.SpansOnObjects(ctx, slices.Sorted(maps.Keys(keys)))
		if err != nil {
			return err
		}
		im.open.HoldSpans = slices.DeleteFunc(spans, func(span record.HoldSpan) bool { return span.Closed != 0 || !grown[span.LastFile] })
	}
	im.Loaded.Append(im.open)
	return nil
}
