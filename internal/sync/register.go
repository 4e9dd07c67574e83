package sync

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"lanes-index/internal/config"
	"lanes-index/internal/git"
	"lanes-index/internal/quote"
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
		j.pass.Declined, err = j.checkForward(ctx, tip, from)
		if err != nil || j.pass.Declined != "" {
			return err
		}
		base := delta.Baseline{Stored: j.store.Records(j.Source), Toolkit: workspace.ReadAliases(j.ToolkitAliases)}
		if from.Current && !j.Verify {
			base.ResumeState = from.ResumeState
			ownersDue := lookups.outstanding() || from.UnknownOwners > 0 && j.Helper != ""
			base.EveryLane = ownersDue
			if from.Commit == tip.ID && !ownersDue && !delta.IsDue(from.ResumeState, base.Toolkit) {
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
	if err := j.warnOfTwin(ctx, from); err != nil {
		return err
	}
	next := store.Advance{Stamp: record.Stamp{Commit: j.pass.Commit}, Mirror: changed.IsMirror(), Writer: store.Writer{Workstation: workstation(), Version: j.Version}}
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

// warnOfTwin notices a register that is about to be indexed under a second name, which would double every count.
func (j *job) warnOfTwin(ctx context.Context, from store.Checkpoint) error {
	if from.Indexed {
		return nil
	}
	commits, err := j.store.Commits(ctx)
	for _, other := range slices.Sorted(maps.Keys(commits)) {
		if strings.HasPrefix(other, record.RegisterSource) && commits[other] == j.pass.Commit && other != j.Source {
			j.pass.Warnings = append(j.pass.Warnings, fmt.Sprintf("warning: %s is new to the store, and %s is at the same commit, so this is "+
				"probably one register under two names; remove the wrong one with `lanes-index forget %s`", j.Source, other, quote.Shell(j.Source)))
		}
	}
	return err
}

// checkForward keeps the provenance from moving back. Being behind is normal on a
// shared store, so it is an outcome; a history that will never catch up is an error.
func (j *job) checkForward(ctx context.Context, tip git.Commit, from store.Checkpoint) (declined string, err error) {
	if from.Commit == "" || j.Reset || from.Commit == tip.ID || slices.Contains(tip.Parents, from.Commit) {
		return "", nil
	}
	ancestry, err := j.Workspace.Repo().Relate(ctx, tip.ID, from.Commit)
	if err != nil {
		return "", err
	}
	ours, indexed := "origin/"+j.Workspace.Branch, "the indexed register@"+record.ShortSHA(from.Commit)
	switch ancestry {
	case git.Behind:
		declined = fmt.Sprintf("%s does not descend from %s: this checkout is BEHIND; nothing written (run `git fetch`)", ours, indexed)
	case git.Absent:
		declined = fmt.Sprintf("%s is not in this clone, so another checkout or another workstation is ahead; nothing written "+
			"(run `git fetch`, or `lanes-index reconcile --reset` if history was rewritten)", indexed)
		if j.isUnrelatedToOwnStore(ctx, tip.ID, from.Commit) {
			declined = fmt.Sprintf("%s is not in this clone, and no other workstation writes this store; nothing written "+
				"(check the workspace, or run `lanes-index reconcile --reset` if its history is the right one)", indexed)
		}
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

// isUnrelatedToOwnStore reports whether this workstation wrote the indexed commit into a store of its own,
// from a checkout that is not merely ahead of this one.
func (j *job) isUnrelatedToOwnStore(ctx context.Context, tip, indexed string) bool {
	last := stateDir().Journal()[j.Source]
	if j.cfg.Store != config.SQLite || last.Commit != indexed {
		return false
	}
	ancestry, err := git.Repo(last.Checkout).Relate(ctx, indexed, tip)
	return err != nil || ancestry != git.Descends
}
