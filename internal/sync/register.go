package sync

import (
	"context"
	"errors"

	"lanes-index/internal/record"
	"lanes-index/internal/source"
	"lanes-index/internal/source/delta"
	"lanes-index/internal/store"
	"lanes-index/internal/store/driver"
	"lanes-index/internal/workspace"
)

// errRefMoved means that the toolkit's new answers cannot be used until the rows that they are about have been read again.
var errRefMoved = errors.New("the landed branch moved")

// register makes passes until the rows are in, and every owner that the toolkit gives. A quick one needs one pass.
func (j *job) register(ctx context.Context, outcome *Outcome) error {
	lookups := newOwnerLookups(ctx, j.Helper, j.Workspace)
	defer lookups.close()
	for {
		select {
		case <-j.nudged:
			lookups.forgetFailures()
		default:
		}
		err := j.retrying(outcome, func() error {
			err := j.registerPass(ctx, lookups, true)
			if errors.Is(err, errRefMoved) {
				err = j.registerPass(ctx, lookups, false)
			}
			return err
		})
		if err != nil {
			return err
		}
		if j.pass.Declined != "" || !lookups.outstanding() {
			outcome.OwnerTrouble = lookups.trouble()
			outcome.Warnings = append(outcome.Warnings, lookups.warnings()...)
			return nil
		}
		j.Verify, j.Reset = false, false // the rows are verified, and only owners are to follow
		j.step("waiting for the toolkit")
		if err := lookups.waitForNews(ctx, j.nudged); err != nil {
			return err
		}
	}
}

func (j *job) registerPass(ctx context.Context, lookups *ownerLookups, mayStartAgain bool) error {
	// Git starts up while the store opens.
	objects, err := j.Workspace.Repo().Objects(ctx)
	if err != nil {
		return err
	}
	defer objects.Close()
	return j.withStore(ctx, func(from store.Checkpoint) error {
		j.step("reading the register")
		lookups.confirmAnswers()
		tip, err := objects.Tip(j.Workspace.Branch)
		if err != nil {
			return err
		}
		j.pass.Commit = tip.ID
		j.pass.AmongOthers = j.isAmongOthers(from.Commit, from.Ancestors)
		if err := j.checkForward(ctx, tip, from); err != nil || j.pass.Declined != "" {
			return err
		}
		j.ancestors, err = j.findAncestors(ctx, objects, tip, from)
		if err != nil {
			return err
		}
		j.pass.AmongOthers = j.isAmongOthers(tip.ID, j.ancestors)
		base := delta.Baseline{Stored: j.store.Records(j.Source), Toolkit: workspace.ReadAliases(j.ToolkitAliases)}
		if from.Current && !j.Verify {
			base.ResumeState = from.ResumeState
			ownersDue := lookups.outstanding() || from.UnknownOwners > 0 && j.Helper != ""
			base.EveryLane = ownersDue
			if from.Commit == tip.ID && from.Ancestors == j.ancestors && !ownersDue && !delta.NeedsRereading(from.ResumeState, base.Toolkit) {
				return nil
			}
		}
		tree, err := source.ReadTree(objects, tip)
		if err != nil {
			return err
		}
		changed, err := delta.Read(ctx, tree, base)
		if err != nil {
			return err
		}
		return j.writeDelta(ctx, from, changed, lookups, mayStartAgain)
	})
}

func (j *job) writeDelta(ctx context.Context, from store.Checkpoint, changed *delta.Delta, lookups *ownerLookups, mayStartAgain bool) error {
	storedLanes, err := j.storedLanes(ctx, changed)
	if err != nil {
		return err
	}
	workstation := j.askWorkstation(ctx, changed.Scope.Everything)
	owners := lookups.ask(changed.Lanes, storedLanes, j.Verify)
	j.step("reading the index")
	stored, err := j.storedDigests(ctx, changed)
	if err != nil {
		return err
	}
	j.step("asking the toolkit")
	if err := lookups.waitBriefly(ctx, j.DryRun); err != nil {
		return err
	}
	// The toolkit reads the ref, not our commit, so its new answers hold only if the ref stayed.
	if fresh := lookups.unconfirmed(); len(fresh) > 0 {
		tip, err := j.Workspace.Repo().Tip(ctx, j.Workspace.Branch)
		switch {
		case err != nil:
			return err
		case tip == j.pass.Commit:
			confirm(fresh)
		case mayStartAgain:
			return errRefMoved
		}
	}
	used := owners.fill(changed.Lanes)
	j.warnOfTwins(from)
	next := store.Advance{
		Stamp: record.Stamp{Commit: j.pass.Commit}, Mirror: changed.IsMirror(), Ancestors: j.ancestors,
		Writer: store.Writer{Workstation: workstation(), Version: j.Version},
	}
	if changed.Scope.Everything { // asking git would double the cost of a small sync
		next.Origin = j.Workspace.Origin(ctx)
	}
	err = j.apply(ctx, change{from: from, next: next, derived: changed.Sets(), resumeState: changed.ResumeState, stored: stored})
	if err == nil {
		settle(used)
	}
	return err
}

func (j *job) storedLanes(ctx context.Context, changed *delta.Delta) ([]record.Lane, error) {
	if !changed.Scope.Everything {
		return changed.Loaded.Lanes, nil
	}
	rows, err := j.store.Rows(ctx, j.Source, record.Lanes)
	if errors.Is(err, driver.ErrBadValue) {
		return nil, nil // they are about to be rewritten
	}
	return rows.Lanes, err
}

// storedDigests covers what the delta replaces. A full read trusts no stored digest: after
// an upgrade or a repair, or in a reconcile, a matching one does not prove that a row is ours.
func (j *job) storedDigests(ctx context.Context, changed *delta.Delta) (record.Digests, error) {
	if changed.Scope.Everything {
		return j.store.VerifiedDigests(ctx, j.Source, record.Digests.AddRows)
	}
	digests := record.Digests{}
	digests.AddRows(changed.Loaded)
	return digests, j.store.AddDigests(ctx, j.Source, changed.Scope, digests)
}
