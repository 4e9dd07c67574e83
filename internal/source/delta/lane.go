package delta

import (
	"context"
	"errors"
	"slices"

	"lanes-index/internal/record"
	"lanes-index/internal/rules"
	"lanes-index/internal/source"
)

// errNotOneLane means that readOneLane's shortcut does not apply, so readChanges must be used.
var errNotOneLane = errors.New("the commit may concern several lanes")

// readOneLane is a shortcut for the commonest commit, which only appends lines to a lane's only log. No other lane can
// have changed then, so the other lanes' stored rows are not read. It returns errNotOneLane for any other commit, and
// also if a new line changes the lane's state, as PAUSED does.
func (d *Delta) readOneLane(ctx context.Context, stored StoredRows) error {
	log := d.onlyChangedLog()
	if log == nil {
		return errNotOneLane
	}
	directory, err := stored.Directory(ctx)
	if err != nil {
		return err
	}
	lane := directory.Present(log.Lane)
	if slices.ContainsFunc(d.tree.Logs, func(other *source.File) bool { return other != log && directory.Present(other.Lane) == lane }) {
		return errNotOneLane
	}
	rows, err := stored.Lane(ctx, lane, log.Path)
	if err != nil {
		return err
	}
	log.State, err = d.state.fileState(log.Path)
	if err != nil || log.State.Lane != lane || len(rows.LaneStates) != 1 || len(rows.SourceFiles) != 1 {
		return errNotOneLane
	}
	if err := d.tree.Load(log); err != nil {
		return err
	}
	standingBefore, onlyGrew := log.State.Standing, skipStoredLines(log, &rows.SourceFiles[0])
	log.ReadStateLines()
	if !onlyGrew || log.State.Standing != standingBefore {
		return errNotOneLane
	}
	log.UnreadableCount = record.Value(rows.SourceFiles[0].UnreadableCount)
	d.tree = &source.Tree{Register: d.tree.Register, ReposBlob: d.tree.ReposBlob, Logs: []*source.File{log}}
	d.onlyLane, d.names = lane, rules.Names{Lanes: directory, Repos: d.aliases.merged()}
	d.Loaded, d.Lanes = rows, slices.Clone(rows.Lanes)
	return d.loadOpenRows(ctx, stored)
}

// onlyChangedLog returns the one log that changed since the last sync. It returns nil if no log changed, if the log is
// new, or if anything else changed too.
func (d *Delta) onlyChangedLog() (changed *source.File) {
	files := d.tree.Files()
	if len(files) != len(d.state.files) || d.aliasesChanged || d.state.ReposBlob != d.tree.ReposBlob || d.state.Register.Mirror != d.tree.HasMirrorMark {
		return nil
	}
	for _, f := range files {
		blob := d.state.blobOf(f.Path)
		if blob == f.Blob {
			continue
		}
		if blob == "" || f.Kind != record.LogFile || changed != nil {
			return nil
		}
		changed = f
	}
	return changed
}
