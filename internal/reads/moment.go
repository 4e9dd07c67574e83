package reads

import (
	"context"
	"time"

	"lanes-index/internal/fault"
	"lanes-index/internal/git"
	"lanes-index/internal/register"
)

// moment is the commit that a read of the sources is about, and the time that ages run until.
type moment struct {
	commit git.Commit
	now    time.Time
}

// moment is the tip and the present, unless --at says otherwise.
func (p *place) moment(ctx context.Context, objects *git.Objects) (moment, error) {
	checkout := p.index.Checkout
	tip, err := objects.Tip(checkout.Branch)
	if err != nil || p.At == "" {
		return moment{tip, time.Now()}, err
	}
	when, isTime := parseWhen(p.At, time.Now())
	var id string
	if isTime {
		id, err = commitAsOf(ctx, checkout.Repo(), tip, when)
	} else {
		id, err = p.landedCommit(ctx, tip)
	}
	if err != nil {
		return moment{}, err
	}
	commit, err := objects.Commit(id)
	if !isTime {
		when = commit.Time
	}
	return moment{commit, when}, err
}

func commitAsOf(ctx context.Context, repo git.Repo, tip git.Commit, when time.Time) (string, error) {
	id, err := repo.AsOf(ctx, tip.ID, when)
	if id != "" || err != nil {
		return id, err
	}
	shallow, err := repo.IsShallow(ctx)
	switch {
	case err != nil:
		return "", err
	case shallow:
		return "", fault.Unread.Errorf("the shallow clone %s does not reach back to %s; run `git fetch --unshallow` there", string(repo), register.Stamp(when))
	}
	return "", fault.NotFound.Errorf("%s is before the register's first commit", register.Stamp(when))
}

func (p *place) landedCommit(ctx context.Context, tip git.Commit) (string, error) {
	checkout := p.index.Checkout
	id, err := checkout.Repo().Resolve(ctx, p.At)
	if err != nil {
		return "", err
	}
	if id == "" {
		return "", fault.BadInput.Errorf("--at %s is not %s, nor a commit that this clone has", p.At, whenForms)
	}
	ancestry, err := checkout.Repo().Relate(ctx, tip.ID, id)
	if err == nil && ancestry != git.Descends {
		err = fault.BadInput.Errorf("--at %s is a commit that has not landed on origin/%s; give one that has, or %s", p.At, checkout.Branch, whenForms)
	}
	return id, err
}
