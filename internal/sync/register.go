package sync

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"lanes-index/internal/git"
	"lanes-index/internal/record"
	"lanes-index/internal/source"
	"lanes-index/internal/store"
	"lanes-index/internal/workspace"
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
	toolkit := workspace.ReadAliases(j.ToolkitAliases)
	askOwners := state.UnknownOwners > 0 && j.Helper != ""
	if !j.Verify && state.Current && state.Commit == tip.ID && !askOwners && !source.AliasesChanged(state.Memo, toolkit) {
		return nil
	}
	base := source.Baseline{Stored: j.store.Records(j.Source), Toolkit: toolkit}
	if state.Current && !j.Verify {
		base.Memo = state.Memo
	}
	image, err := source.Read(ctx, objects, tip, base)
	if err != nil {
		return err
	}
	c := change{derived: image.Sets(), memo: image.Memo, stored: record.Digests{}}
	if image.Scope.Everything {
		c.stored, err = j.store.VerifiedDigests(ctx, j.Source)
	} else {
		c.stored.AddRows(image.Loaded)
		err = j.store.AddDigests(ctx, j.Source, image.Scope, c.stored)
	}
	if err != nil {
		return err
	}
	if err := j.setOwners(ctx, image.Lanes, image.Loaded.Lanes); err != nil {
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
