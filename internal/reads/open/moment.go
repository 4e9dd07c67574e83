package open

import (
	"context"
	"fmt"
	"strings"
	"time"

	"lanes-index/internal/fault"
	"lanes-index/internal/git"
	"lanes-index/internal/loader"
	"lanes-index/internal/reads"
	"lanes-index/internal/record"
	"lanes-index/internal/register"
	"lanes-index/internal/rules"
	"lanes-index/internal/when"
)

// commitAndTime is the commit at which the sources are read, and the time that counts as now when ages are worked out.
type commitAndTime struct {
	commit git.Commit
	now    time.Time
	// tip is the id of the landed branch's tip if --at chose the commit by a time. Otherwise it is empty.
	tip string
}

// chooseCommitAndTime returns the commit and time that --at names, or else the landed branch's tip and the present
// time.
func (rs *resolvedSession) chooseCommitAndTime(ctx context.Context, objects *git.Objects) (commitAndTime, error) {
	checkout := rs.index.Checkout
	tip, err := objects.Tip(checkout.Branch)
	if err != nil || rs.At == "" {
		return commitAndTime{commit: tip, now: time.Now()}, err
	}
	asOf, isTime := when.Parse(rs.At, time.Now(), nil)
	var id string
	if isTime {
		id, err = commitAsOf(ctx, checkout.Repo(), tip, asOf)
	} else {
		id, err = rs.landedCommit(ctx, tip)
	}
	if err != nil {
		return commitAndTime{}, err
	}
	commit, err := objects.Commit(id)
	if !isTime {
		return commitAndTime{commit: commit, now: commit.Time}, err
	}
	return commitAndTime{commit, asOf, tip.ID}, err
}

// wrongCommitWarnings warns if --at was given a time, and the commit chosen for that time may not be what had landed by
// then. It warns if the commit has a line stamped over an hour after that time, and if a merge follows the commit.
func (rs *resolvedSession) wrongCommitWarnings(ctx context.Context, v *reads.View, at commitAndTime) (warnings []string, _ error) {
	if at.tip == "" {
		return nil, nil
	}
	const advice = "; give --at a commit to be exact"
	later := rules.Window{Since: at.now.Add(rules.ClockSlack).Unix() + 1, Until: rules.AllTime.Until}
	events, err := v.Rows.Events(ctx, loader.EventFilter{Window: later, Limit: 1})
	if err != nil {
		return nil, err
	}
	for _, event := range events {
		warnings = append(warnings, fmt.Sprintf("warning: %s:%d is stamped %s, over an hour after the time asked for, so a clock was wrong and this may be a later state%s",
			event.File, event.Ordinal, register.Stamp(time.Unix(event.SortEpoch, 0)), advice))
	}
	merge, err := rs.index.Checkout.Repo().NewestMergeBetween(ctx, at.commit.ID, at.tip)
	if merge != "" {
		warnings = append(warnings, fmt.Sprintf("warning: the merge %s came later, and lines on its other side may have landed by then%s", record.ShortSHA(merge), advice))
	}
	return warnings, err
}

// errIfShallow returns an error that says a shallow clone does not reach back to the wanted commit or time. It returns
// nil if the clone is not shallow.
func errIfShallow(ctx context.Context, repo git.Repo, wanted string) error {
	shallow, err := repo.IsShallow(ctx)
	if shallow {
		return fault.Unread.Errorf("the shallow clone %s does not reach back to %s; run `git fetch --unshallow` there", string(repo), wanted)
	}
	return err
}

// resolveCommit returns the id of the named commit, or "" if the clone has no such commit. In a shallow clone, an
// unknown name such as 3fa9c2 or main~40 is an error instead, since that commit may exist beyond the clone's depth.
func resolveCommit(ctx context.Context, repo git.Repo, name string) (string, error) {
	id, err := repo.Resolve(ctx, name)
	mayBeOlder := strings.ContainsAny(name, "~^") || len(name) >= 4 && strings.Trim(register.Fold(name), "0123456789abcdef") == ""
	if id == "" && err == nil && mayBeOlder {
		err = errIfShallow(ctx, repo, name)
	}
	return id, err
}

// commitAsOf returns the id of the latest commit, from tip back along first parents, that is not later than asOf.
func commitAsOf(ctx context.Context, repo git.Repo, tip git.Commit, asOf time.Time) (string, error) {
	id, err := repo.CommitAsOf(ctx, tip.ID, asOf)
	if id != "" || err != nil {
		return id, err
	}
	if err := errIfShallow(ctx, repo, register.Stamp(asOf)); err != nil {
		return "", err
	}
	return "", fault.NotFound.Errorf("%s is before the register's first commit", register.Stamp(asOf))
}

// landedCommit returns the id of the commit that --at names. It fails unless that commit is tip or an ancestor of tip.
func (rs *resolvedSession) landedCommit(ctx context.Context, tip git.Commit) (string, error) {
	checkout := rs.index.Checkout
	id, err := resolveCommit(ctx, checkout.Repo(), rs.At)
	if err != nil {
		return "", err
	}
	if id == "" {
		return "", fault.BadInput.Errorf("--at %s is no commit that this clone has, and %s", rs.At, when.WhyRefused(rs.At))
	}
	ancestry, err := checkout.Repo().AncestryOf(ctx, tip.ID, id)
	if ancestry == git.Unprovable {
		return id, errIfShallow(ctx, checkout.Repo(), rs.At)
	}
	if err == nil && ancestry != git.Descends {
		err = fault.BadInput.Errorf("--at %s is a commit that has not landed on origin/%s; give one that has, or %s", rs.At, checkout.Branch, when.Forms)
	}
	return id, err
}
