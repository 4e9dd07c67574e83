package sync

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"lanes-index/internal/git"
	"lanes-index/internal/record"
	"lanes-index/internal/source"
	"lanes-index/internal/store"
)

var errRefMoved = errors.New("the landed branch moved")

func (j *job) register(ctx context.Context) error {
	// Git starts up while the store opens.
	objects, err := j.Workspace.Repo().Objects(ctx)
	if err != nil {
		return err
	}
	defer objects.Close()
	state, err := j.openStore(ctx)
	if err != nil {
		return err
	}
	j.Progress.Step("reading the register")
	tip, err := objects.Tip(j.Workspace.Branch)
	if err != nil {
		return err
	}
	j.outcome.Commit = tip.ID
	if j.outcome.Declined, err = j.checkForward(ctx, tip, state); err != nil || j.outcome.Declined != "" {
		return err
	}
	var c change
	switch askOwners := state.UnknownOwners > 0 && j.Helper != ""; {
	case j.Verify:
		c, err = j.readAll(ctx, objects, tip)
	case state.Current && state.Commit == tip.ID && !askOwners:
		return nil
	default:
		c, err = j.readChanges(ctx, objects, tip, state, askOwners)
	}
	if err != nil {
		return err
	}
	c.from, c.next.Commit = state, tip.ID
	return j.apply(ctx, c)
}

// checkForward keeps the provenance from moving back. Being behind is normal on a
// shared store, so it is an outcome; a history that will never catch up is an error.
func (j *job) checkForward(ctx context.Context, tip git.Commit, state store.Checkpoint) (declined string, err error) {
	if state.Commit == "" || j.Reset || state.Commit == tip.ID || slices.Contains(tip.Parents, state.Commit) {
		return "", nil
	}
	ancestry, err := j.Workspace.Repo().Relate(ctx, tip.ID, state.Commit)
	if err != nil {
		return "", err
	}
	ours, indexed := "origin/"+j.Workspace.Branch, "the indexed register@"+record.ShortSHA(state.Commit)
	switch ancestry {
	case git.Behind:
		declined = fmt.Sprintf("%s does not descend from %s: this checkout is BEHIND; nothing written (run `git fetch`)", ours, indexed)
	case git.Absent:
		declined = fmt.Sprintf("%s is not in this clone, so another workstation is ahead; nothing written "+
			"(run `git fetch`, or `lanes-index reconcile --reset` if history was rewritten)", indexed)
	case git.Diverged:
		err = fmt.Errorf("%s has diverged: %s does not descend from %s; nothing written. "+
			"If the rewritten history is right, run `lanes-index reconcile --reset`", j.Source, ours, indexed)
	case git.Unprovable:
		err = fmt.Errorf("the shallow clone %s cannot prove that %s descends from %s; nothing written. "+
			"Run `git fetch --unshallow` there", j.Workspace.Root, ours, indexed)
	case git.Descends:
	}
	return declined, err
}

// readAll is a reconcile's read. The store and the sources are independent, so they are read together.
func (j *job) readAll(ctx context.Context, objects *git.Objects, tip git.Commit) (c change, err error) {
	var stored errgroup.Group
	stored.Go(func() (err error) {
		c.stored, err = j.store.VerifiedDigests(ctx, j.Source)
		return err
	})
	image, err := source.Read(objects, tip, nil)
	if err == nil {
		c.derived, c.memo = image.Sets(), image.Memo()
		err = j.setOwners(ctx, image.Lanes, nil)
	}
	storeErr := stored.Wait()
	return c, cmp.Or(err, storeErr)
}

// readChanges is a sync's read: only the files whose blobs changed, and only their rows' digests.
func (j *job) readChanges(ctx context.Context, objects *git.Objects, tip git.Commit, state store.Checkpoint, askOwners bool) (change, error) {
	files, err := j.store.Rows(ctx, j.Source, record.SourceFiles)
	if err != nil {
		return change{}, err
	}
	loadLanes := sync.OnceValues(func() (record.Set, error) {
		return j.store.Rows(ctx, j.Source, record.Lanes, record.LaneAliases)
	})
	var base *source.Baseline
	if state.Current {
		base = &source.Baseline{Memo: state.Memo, Files: files.SourceFiles, AskOwners: askOwners, Lanes: loadLanes}
	}
	image, err := source.Read(objects, tip, base)
	if err != nil {
		return change{}, err
	}
	c := change{derived: image.Sets(), memo: image.Memo(), stored: record.Digests{}}
	c.stored.AddRows(files)
	if image.Scope.Lanes {
		lanes, err := loadLanes()
		if err != nil {
			return c, err
		}
		c.stored.AddRows(lanes)
		if err := j.setOwners(ctx, image.Lanes, lanes.Lanes); err != nil {
			return c, err
		}
	}
	if state.Indexed && !state.Current {
		// After an upgrade or a repair, a matching digest does not prove that a row is ours.
		c.stored, err = j.store.VerifiedDigests(ctx, j.Source)
		return c, err
	}
	return c, j.store.AddDigests(ctx, j.Source, image.Scope, c.stored)
}
