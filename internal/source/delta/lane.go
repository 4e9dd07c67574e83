package delta

import (
	"context"
	"slices"

	"lanes-index/internal/record"
	"lanes-index/internal/rules"
	"lanes-index/internal/source"
)

// readOneLane handles the commonest commit, in which one log gained lines that are no state lines. Nothing
// of any other lane can have changed then, so it reads none of their rows or states. For any other commit it is not done.
func (d *Delta) readOneLane(ctx context.Context, stored Stored, files []record.SourceFile) (done bool, _ error) {
	grown := d.onlyChangedLog(files)
	if grown == nil {
		return false, nil
	}
	directory, err := stored.Directory(ctx)
	if err != nil {
		return false, err
	}
	narrow, tree := *d, *d.tree
	narrow.tree, narrow.oneLane = &tree, directory.Present(grown.Lane)
	narrow.names = rules.Names{Lanes: directory, Repos: d.aliases.merged()}
	tree.Logs = slices.DeleteFunc(slices.Clone(tree.Logs), func(log *source.File) bool { return directory.Present(log.Lane) != narrow.oneLane })
	ids := map[string]bool{}
	for _, f := range tree.Files() {
		ids[record.ID(f.Path)] = true
	}
	files = slices.DeleteFunc(slices.Clone(files), func(row record.SourceFile) bool { return !ids[row.RecordID] })
	edited, err := narrow.loadChangedFiles(files)
	if err != nil || len(edited) > 0 {
		return false, err
	}
	before := grown.State.Standing
	grown.NoteStanding()
	if grown.State.Standing != before || grown.State.Lane != narrow.oneLane {
		return false, nil
	}
	narrow.Loaded, err = stored.Lane(ctx, narrow.oneLane)
	if err != nil || len(narrow.Loaded.LaneStates) == 0 {
		return false, err
	}
	narrow.Loaded.SourceFiles, narrow.Lanes = files, slices.Clone(narrow.Loaded.Lanes)
	*d = narrow
	return true, d.loadOpenRows(ctx, stored)
}

// onlyChangedLog is nil unless one stored log is all that differs.
func (d *Delta) onlyChangedLog(stored []record.SourceFile) (changed *source.File) {
	files := d.tree.Files()
	if len(files) != len(stored) || d.newAliases || d.state.ReposBlob != d.tree.ReposBlob || d.state.Register.Mirror != d.tree.HasMirrorMark {
		return nil
	}
	blobs := make(map[string]string, len(stored))
	for _, row := range stored {
		blobs[row.RecordID] = record.Value(row.BlobSHA)
	}
	for _, f := range files {
		blob, known := blobs[record.ID(f.Path)]
		if blob == f.Blob {
			continue
		}
		if !known || f.Kind != record.LogFile || changed != nil {
			return nil
		}
		changed = f
	}
	return changed
}
