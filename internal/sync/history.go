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

// This file relates a checkout's history to the commits that the store has: its own register's, and the others'.

// divergence is the error of a history that will never lead to the indexed commit.
type divergence struct {
	indexed string
	error
}

// IsDivergence reports whether a sync failed because its history will never lead to the indexed commit.
func IsDivergence(err error) bool {
	_, is := errors.AsType[divergence](err)
	return is
}

// checkForward keeps the provenance from moving back. Being behind is normal on a
// shared store, so it is an outcome; a history that will never catch up is an error.
func (j *job) checkForward(ctx context.Context, tip git.Commit, from store.Checkpoint) error {
	if from.Commit == "" || j.Reset || from.Commit == tip.ID || slices.Contains(tip.Parents, from.Commit) {
		return nil
	}
	ancestry, err := j.Workspace.Repo().AncestryOf(ctx, tip.ID, from.Commit)
	if err != nil {
		return err
	}
	ours, indexed := "origin/"+j.Workspace.Branch, "the indexed register@"+record.ShortSHA(from.Commit)
	written, _ := register.StampTime(from.IndexedUTC)
	switch {
	case ancestry == git.Behind:
		j.pass.Declined = fmt.Sprintf("%s does not descend from %s: this checkout is BEHIND; nothing written (run `git fetch`)", ours, indexed)
	case ancestry == git.Absent && tip.CommittedWellAfter(written):
		return divergence{from.Commit, fmt.Errorf("%s has diverged: this clone lacks %s, though its %s was committed after that was indexed; nothing written. "+
			"Run `git fetch` first; if that changes nothing and the rewritten history is right, run `lanes-index reconcile --reset`", j.Source, indexed, ours)}
	case ancestry == git.Absent:
		j.pass.Uncompared = true
		j.pass.Declined = fmt.Sprintf("%s is not in this clone, so another checkout or another workstation is ahead; nothing written "+
			"(run `git fetch`, or `lanes-index reconcile --reset` if history was rewritten)", indexed)
		if j.isUnrelatedToOwnStore(ctx, tip.ID, from.Commit) {
			j.pass.Declined = fmt.Sprintf("%s is not in this clone, and no other workstation writes this store; nothing written "+
				"(check the workspace, or run `lanes-index reconcile --reset` if its history is the right one)", indexed)
		}
	case ancestry == git.Diverged:
		return divergence{from.Commit, fmt.Errorf("%s has diverged: %s does not descend from %s; nothing written. "+
			"If the rewritten history is right, run `lanes-index reconcile --reset`", j.Source, ours, indexed)}
	case ancestry == git.Unprovable:
		return fmt.Errorf("the shallow clone %s cannot prove that %s descends from %s; nothing written. "+
			"Run `git fetch --unshallow` there", j.Workspace.Root, ours, indexed)
	}
	return nil
}

// isUnrelatedToOwnStore reports whether this workstation wrote the indexed commit into a store of its own,
// from a checkout that is not merely ahead of this one.
func (j *job) isUnrelatedToOwnStore(ctx context.Context, tip, indexed string) bool {
	last := stateDir().Journal()[j.Source]
	if j.cfg.Store != config.SQLite || last.Commit != indexed {
		return false
	}
	ancestry, err := git.Repo(last.Checkout).AncestryOf(ctx, indexed, tip)
	return err != nil || ancestry != git.Descends
}

// otherRegisters lists the store's, by name.
func (j *job) otherRegisters() []string {
	return lists.Where(slices.Sorted(maps.Keys(j.commits)), func(source string) bool {
		return strings.HasPrefix(source, record.RegisterSource) && source != j.Source
	})
}

// findAncestors is for the readers, who have no git with which to tell that a register has moved. It starts no
// process for another person's register, whose commit the clone lacks, nor for a commit that an earlier sync has found.
func (j *job) findAncestors(ctx context.Context, objects *git.Objects, tip git.Commit, from store.Checkpoint) (store.Commits, error) {
	var found []string
	for _, other := range j.otherRegisters() {
		commit := j.commits[other]
		isKnown := !j.Verify && (from.Ancestors.Has(commit) || commit == from.Commit)
		switch {
		case commit == tip.ID || commit == "": // a reader sees that for itself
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
	return store.CommitsOf(found), nil
}

// warnOfTwins speaks up once, when a register may be getting a second name.
func (j *job) warnOfTwins(from store.Checkpoint) {
	twins := lists.Where(j.otherRegisters(), func(other string) bool { return j.commits[other] == j.pass.Commit || j.ancestors.Has(j.commits[other]) })
	if !from.Indexed && len(twins) > 0 {
		j.pass.Warnings = append(j.pass.Warnings, fmt.Sprintf("warning: %s is new to the store, and has the history of %s; "+
			"if they are one register under two names, remove the wrong one with `lanes-index forget`", j.Source, twins[0]))
	}
}

// isAmongOthers reports whether the store has a register that is not this one under an earlier name, given where this one stands.
func (j *job) isAmongOthers(commit string, ancestors store.Commits) bool {
	return slices.ContainsFunc(j.otherRegisters(), func(other string) bool { return j.commits[other] != commit && !ancestors.Has(j.commits[other]) })
}
