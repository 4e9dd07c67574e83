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

// moment is the commit that a read of the sources is about, and the time that ages run until.
type moment struct {
	commit git.Commit
	now    time.Time
	// tip is set if the commit was chosen by its time.
	tip string
}

// moment is the tip and the present, unless --at says otherwise.
func (p *place) moment(ctx context.Context, objects *git.Objects) (moment, error) {
	checkout := p.index.Checkout
	tip, err := objects.Tip(checkout.Branch)
	if err != nil || p.At == "" {
		return moment{commit: tip, now: time.Now()}, err
	}
	asOf, isTime := when.Parse(p.At, time.Now(), nil)
	var id string
	if isTime {
		id, err = commitAsOf(ctx, checkout.Repo(), tip, asOf)
	} else {
		id, err = p.landedCommit(ctx, tip)
	}
	if err != nil {
		return moment{}, err
	}
	commit, err := objects.Commit(id)
	if !isTime {
		return moment{commit: commit, now: commit.Time}, err
	}
	return moment{commit, asOf, tip.ID}, err
}

// doubts warns of the signs that a commit chosen by its time is not what had landed then.
func (p *place) doubts(ctx context.Context, v *reads.View, at moment) (warnings []string, _ error) {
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
	merge, err := p.index.Checkout.Repo().FirstMerge(ctx, at.commit.ID, at.tip)
	if merge != "" {
		warnings = append(warnings, fmt.Sprintf("warning: the merge %s came later, and lines on its other side may have landed by then%s", record.ShortSHA(merge), advice))
	}
	return warnings, err
}

// beyondShallow is the error of a shallow clone that lacks what was asked for, and nil in any other.
func beyondShallow(ctx context.Context, repo git.Repo, what string) error {
	shallow, err := repo.IsShallow(ctx)
	if shallow {
		return fault.Unread.Errorf("the shallow clone %s does not reach back to %s; run `git fetch --unshallow` there", string(repo), what)
	}
	return err
}

// resolveCommit is empty for a name that is no commit here. A shallow clone cannot say that of an id or an ancestor.
func resolveCommit(ctx context.Context, repo git.Repo, name string) (string, error) {
	id, err := repo.Resolve(ctx, name)
	mayBeOlder := strings.ContainsAny(name, "~^") || len(name) >= 4 && strings.Trim(register.Fold(name), "0123456789abcdef") == ""
	if id == "" && err == nil && mayBeOlder {
		err = beyondShallow(ctx, repo, name)
	}
	return id, err
}

func commitAsOf(ctx context.Context, repo git.Repo, tip git.Commit, asOf time.Time) (string, error) {
	id, err := repo.AsOf(ctx, tip.ID, asOf)
	if id != "" || err != nil {
		return id, err
	}
	if err := beyondShallow(ctx, repo, register.Stamp(asOf)); err != nil {
		return "", err
	}
	return "", fault.NotFound.Errorf("%s is before the register's first commit", register.Stamp(asOf))
}

func (p *place) landedCommit(ctx context.Context, tip git.Commit) (string, error) {
	checkout := p.index.Checkout
	id, err := resolveCommit(ctx, checkout.Repo(), p.At)
	if err != nil {
		return "", err
	}
	if id == "" {
		return "", fault.BadInput.Errorf("--at %s is no commit that this clone has, and %s", p.At, when.Complaint(p.At))
	}
	ancestry, err := checkout.Repo().AncestryOf(ctx, tip.ID, id)
	if ancestry == git.Unprovable {
		return id, beyondShallow(ctx, checkout.Repo(), p.At)
	}
	if err == nil && ancestry != git.Descends {
		err = fault.BadInput.Errorf("--at %s is a commit that has not landed on origin/%s; give one that has, or %s", p.At, checkout.Branch, when.Forms)
	}
	return id, err
}
