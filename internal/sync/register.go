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

// errRefMoved means that the register's branch moved while the toolkit was asked about owners. The toolkit's new
// answers cannot be used until the lanes' rows have been read again.
var errRefMoved = errors.New("the landed branch moved")

// syncRegister reads the register and writes its rows. If the toolkit is slow to name the owners of some lanes, it
// reads and writes again until every answer is stored.
func (j *job) syncRegister(ctx context.Context, outcome *Outcome) error {
	lookups := newOwnerLookups(ctx, j.Helper, j.Workspace)
	defer lookups.close()
	for {
		select {
		case <-j.nudged:
			lookups.forgetFailures()
		default:
		}
		err := j.runWithRetries(outcome, func() error {
			err := j.registerPass(ctx, lookups, true)
			if errors.Is(err, errRefMoved) {
				err = j.registerPass(ctx, lookups, false)
			}
			return err
		})
		if err != nil {
			return err
		}
		if j.passOutcome.Declined != "" || !lookups.hasUnfinishedQuestions() {
			outcome.OwnerTrouble = lookups.firstFailure()
			outcome.Warnings = append(outcome.Warnings, lookups.warnings()...)
			return nil
		}
		j.Verify, j.Reset = false, false // The rows are verified, so later passes only add owners.
		j.startStep("waiting for the toolkit")
		if err := lookups.waitForNextPass(ctx, j.nudged); err != nil {
			return err
		}
	}
}

// registerPass reads the register at the tip of its branch, and writes what has changed. It returns errRefMoved only if
// mayStartAgain is set.
func (j *job) registerPass(ctx context.Context, lookups *ownerLookups, mayStartAgain bool) error {
	// Git is started first, so that it starts up while the store opens.
	objects, err := j.Workspace.Repo().Objects(ctx)
	if err != nil {
		return err
	}
	defer objects.Close()
	return j.withStore(ctx, func(from store.Checkpoint) error {
		j.startStep("reading the register")
		lookups.confirmAnswers()
		tip, err := objects.Tip(j.Workspace.Branch)
		if err != nil {
			return err
		}
		j.passOutcome.Commit = tip.ID
		j.passOutcome.AmongOthers = j.storeHasOtherRegister(from.Commit, from.Ancestors)
		if err := j.checkMovesForward(ctx, tip, from); err != nil || j.passOutcome.Declined != "" {
			return err
		}
		j.ancestors, err = j.findAncestorsAmongRegisters(ctx, objects, tip, from)
		if err != nil {
			return err
		}
		j.passOutcome.AmongOthers = j.storeHasOtherRegister(tip.ID, j.ancestors)
		base := delta.Baseline{Stored: j.store.Records(j.Source), Toolkit: workspace.ReadAliases(j.ToolkitAliases)}
		if from.Current && !j.Verify {
			base.ResumeState = from.ResumeState
			ownersDue := lookups.hasUnfinishedQuestions() || from.UnknownOwners > 0 && j.Helper != ""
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

// writeDelta asks the toolkit for the lanes' owners, waits briefly for the answers, and writes the rows that differ.
func (j *job) writeDelta(ctx context.Context, from store.Checkpoint, changed *delta.Delta, lookups *ownerLookups, mayStartAgain bool) error {
	storedLanes, err := j.storedLanes(ctx, changed)
	if err != nil {
		return err
	}
	awaitWorkstation := j.askWorkstation(ctx, changed.Scope.Everything)
	owners := lookups.startOwnerCalls(changed.Lanes, storedLanes, j.Verify)
	j.startStep("reading the index")
	stored, err := j.storedDigests(ctx, changed)
	if err != nil {
		return err
	}
	j.startStep("asking the toolkit")
	if err := lookups.waitBriefly(ctx, j.DryRun); err != nil {
		return err
	}
	// The toolkit reads the tip of the branch, so its new answers can be used only if that tip is still the commit
	// being indexed.
	if newAnswers := lookups.unconfirmed(); len(newAnswers) > 0 {
		tip, err := j.Workspace.Repo().Tip(ctx, j.Workspace.Branch)
		switch {
		case err != nil:
			return err
		case tip == j.passOutcome.Commit:
			markAnswersConfirmed(newAnswers)
		case mayStartAgain:
			return errRefMoved
		}
	}
	finishedQuestions := owners.setOwners(changed.Lanes)
	j.warnOfSecondName(from)
	next := store.NextProvenance{
		WriteStamp: record.WriteStamp{Commit: j.passOutcome.Commit}, Mirror: changed.IsMirror(), Ancestors: j.ancestors,
		Writer: store.Writer{Workstation: awaitWorkstation(), Version: j.Version},
	}
	// The URL of origin is looked up only when every file was read, because asking git would double the cost of a small
	// sync.
	if changed.Scope.Everything {
		next.Origin = j.Workspace.Origin(ctx)
	}
	err = j.apply(ctx, pendingWrite{from: from, next: next, derived: changed.RowBatches(), resumeState: changed.ResumeState, storedDigests: stored})
	if err == nil {
		markQuestionsSettled(finishedQuestions)
	}
	return err
}

// storedLanes returns the lane records that the store has, so that their owners can be kept.
func (j *job) storedLanes(ctx context.Context, changed *delta.Delta) ([]record.Lane, error) {
	if !changed.Scope.Everything {
		return changed.Loaded.Lanes, nil
	}
	rows, err := j.store.Rows(ctx, j.Source, record.Lanes)
	if errors.Is(err, driver.ErrBadValue) {
		return nil, nil // The damaged rows are about to be rewritten.
	}
	return rows.Lanes, err
}

// storedDigests returns the hashes of the stored rows that this sync replaces. When every file is read, as in a
// reconcile or after an upgrade or a repair, a stored hash does not prove that its row is intact. The hashes are then
// computed afresh from the columns.
func (j *job) storedDigests(ctx context.Context, changed *delta.Delta) (record.Digests, error) {
	if changed.Scope.Everything {
		return j.store.RecomputeDigests(ctx, j.Source, record.Digests.AddRows)
	}
	digests := record.Digests{}
	digests.AddRows(changed.Loaded)
	return digests, j.store.AddDigests(ctx, j.Source, changed.Scope, digests)
}
