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
	"lanes-index/internal/lists"
	"lanes-index/internal/record"
	"lanes-index/internal/register"
	"lanes-index/internal/store"
)

// This file compares a checkout's history with the commits that the store has indexed, both for the checkout's register
// and for other registers.

// divergenceError means that the checkout's history will never lead to the indexed commit, as after a force push.
type divergenceError struct {
	indexedCommit string
	error
}

// IsDivergence reports whether a sync failed because its history will never lead to the indexed commit.
func IsDivergence(err error) bool {
	_, is := errors.AsType[divergenceError](err)
	return is
}

// checkMovesForward keeps the index from moving back to an older commit. A checkout that is behind the index is normal
// on a shared store, so that only sets Declined in the outcome. It is an error if the checkout's history will never
// lead to the indexed commit.
func (j *job) checkMovesForward(ctx context.Context, tip git.Commit, from store.Checkpoint) error {
	if from.Commit == "" || j.Reset || from.Commit == tip.ID || slices.Contains(tip.Parents, from.Commit) {
		return nil
	}
	ancestry, err := j.Workspace.Repo().AncestryOf(ctx, tip.ID, from.Commit)
	if err != nil {
		return err
	}
	branch, indexed := "origin/"+j.Workspace.Branch, "the indexed register@"+record.ShortSHA(from.Commit)
	indexedAt, _ := register.StampTime(from.IndexedUTC)
	switch {
	case ancestry == git.Behind:
		j.passOutcome.Declined = fmt.Sprintf("%s does not descend from %s: this checkout is BEHIND; nothing written (run `git fetch`)", branch, indexed)
	case ancestry == git.Absent && tip.CommittedWellAfter(indexedAt):
		return divergenceError{from.Commit, fmt.Errorf("%s has diverged: this clone lacks %s, though its %s was committed after that was indexed; nothing written. "+
			"Run `git fetch` first; if that changes nothing and the rewritten history is right, run `lanes-index reconcile --reset`", j.Source, indexed, branch)}
	case ancestry == git.Absent:
		j.passOutcome.Uncompared = true
		j.passOutcome.Declined = fmt.Sprintf("%s is not in this clone, so another checkout or another workstation is ahead; nothing written "+
			"(run `git fetch`, or `lanes-index reconcile --reset` if history was rewritten)", indexed)
		if j.weIndexedAnotherHistory(ctx, tip.ID, from.Commit) {
			j.passOutcome.Declined = fmt.Sprintf("%s is not in this clone, and no other workstation writes this store; nothing written "+
				"(check the workspace, or run `lanes-index reconcile --reset` if its history is the right one)", indexed)
		}
	case ancestry == git.Diverged:
		return divergenceError{from.Commit, fmt.Errorf("%s has diverged: %s does not descend from %s; nothing written. "+
			"If the rewritten history is right, run `lanes-index reconcile --reset`", j.Source, branch, indexed)}
	case ancestry == git.Unprovable:
		return fmt.Errorf("the shallow clone %s cannot prove that %s descends from %s; nothing written. "+
			"Run `git fetch --unshallow` there", j.Workspace.Root, branch, indexed)
	}
	return nil
}

// weIndexedAnotherHistory reports whether the clone's lack of the indexed commit cannot be put down to another checkout
// being ahead. That is so if the store is SQLite, this workstation itself indexed that commit, and the checkout that it
// was read from does not show it to descend from tip.
func (j *job) weIndexedAnotherHistory(ctx context.Context, tip, indexed string) bool {
	last := stateDir().Journal()[j.Source]
	if j.cfg.Store != config.SQLite || last.Commit != indexed {
		return false
	}
	ancestry, err := git.Repo(last.Checkout).AncestryOf(ctx, indexed, tip)
	return err != nil || ancestry != git.Descends
}

// otherRegisters returns the other registers in the store, sorted by name.
func (j *job) otherRegisters() []string {
	return lists.Where(slices.Sorted(maps.Keys(j.indexedCommits)), func(source string) bool {
		return strings.HasPrefix(source, record.RegisterSource) && source != j.Source
	})
}

// findAncestorsAmongRegisters returns the other registers' indexed commits that tip descends from. They are stored so
// that a reader of the index, who has no clone, can tell that a register has moved. No git process is started for a
// commit that the clone lacks, such as another person's, or that an earlier sync already found.
func (j *job) findAncestorsAmongRegisters(ctx context.Context, objects *git.Objects, tip git.Commit, from store.Checkpoint) (store.CommitSet, error) {
	var found []string
	for _, other := range j.otherRegisters() {
		commit := j.indexedCommits[other]
		isKnown := !j.Verify && (from.Ancestors.Has(commit) || commit == from.Commit)
		switch {
		case commit == tip.ID || commit == "": // A reader can see an equal or empty commit without help.
		case isKnown:
			found = append(found, commit)
		case objects.Has(commit):
			ancestry, err := j.Workspace.Repo().AncestryOf(ctx, tip.ID, commit)
			if err != nil {
				return "", err
			}
			if ancestry == git.Descends {
				found = append(found, commit)
			}
		}
	}
	return store.NewCommitSet(found), nil
}

// warnOfSecondName warns if a register that is new to the store has the history of a stored register, since they may be
// one register under two names.
func (j *job) warnOfSecondName(from store.Checkpoint) {
	sameHistory := lists.Where(j.otherRegisters(), func(other string) bool {
		return j.indexedCommits[other] == j.passOutcome.Commit || j.ancestors.Has(j.indexedCommits[other])
	})
	if !from.Indexed && len(sameHistory) > 0 {
		j.passOutcome.Warnings = append(j.passOutcome.Warnings, fmt.Sprintf("warning: %s is new to the store, and has the history of %s; "+
			"if they are one register under two names, remove the wrong one with `lanes-index forget`", j.Source, sameHistory[0]))
	}
}

// storeHasOtherRegister reports whether the store has another register. A register that is indexed at commit, or at one
// of ancestors, does not count, because it is this same register under an earlier name.
func (j *job) storeHasOtherRegister(commit string, ancestors store.CommitSet) bool {
	return slices.ContainsFunc(j.otherRegisters(), func(other string) bool {
		return j.indexedCommits[other] != commit && !ancestors.Has(j.indexedCommits[other])
	})
}
