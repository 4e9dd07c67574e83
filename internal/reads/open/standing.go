package open

import (
	"cmp"
	"context"
	"fmt"

	"lanes-index/internal/config"
	"lanes-index/internal/fault"
	"lanes-index/internal/git"
	"lanes-index/internal/lists"
	"lanes-index/internal/quote"
	"lanes-index/internal/reads"
	"lanes-index/internal/record"
	"lanes-index/internal/register"
	"lanes-index/internal/statedir"
	"lanes-index/internal/store"
	"lanes-index/internal/workspace"
)

// This file decides which of a snapshot's registers count, and which of those can answer.

// landedTip has git start while the store opens. It gives nothing without a checkout that can be read.
func (ix Index) landedTip(ctx context.Context) <-chan git.Commit {
	found := make(chan git.Commit, 1)
	go func() {
		defer close(found)
		if ix.Checkout == nil {
			return
		}
		if tip, err := ix.Checkout.Repo().Landed(ctx, ix.Checkout.Branch); err == nil {
			found <- tip
		}
	}()
	return found
}

func (s *Snapshot) survey(ctx context.Context, landed <-chan git.Commit) (err error) {
	s.Journal = statedir.Dir(config.StateDir()).Journal()
	s.Successors, err = s.Snapshot.Successors(ctx)
	if err == nil {
		err = s.findMeant()
	}
	tip, hasTip := <-landed
	if own, absent := s.Find(s.SourceName()); hasTip && absent == nil {
		written, _ := register.StampTime(own.IndexedUTC)
		s.distance = s.index.Checkout.Repo().DistanceFrom(ctx, tip, own.Commit, written)
	}
	return err
}

// checkoutOf is nil unless the workspace is one of that source.
func (s *Snapshot) checkoutOf(provenance store.Provenance) *workspace.Workspace {
	if provenance.Source != s.SourceName() {
		return nil
	}
	return s.index.Checkout
}

// Lag counts the landed commits that a source lacks. It is nil without a checkout of it that can tell.
func (s *Snapshot) Lag(provenance store.Provenance) *int {
	if s.checkoutOf(provenance) == nil {
		return nil
	}
	return s.distance.Lag
}

// CheckHistory fails for a register that no sync here can move, as Wiped if it has diverged. Where no checkout can tell, its host or this workstation's last sync may have.
func (s *Snapshot) CheckHistory(p store.Provenance) error {
	if s.checkoutOf(p) != nil && s.distance.TooShallow {
		return fault.Unread.Errorf("the shallow clone %s does not reach back to the indexed register@%s, so no sync moves the index; "+
			"run `git fetch --unshallow` there", s.index.Checkout.Root, record.ShortSHA(p.Commit))
	}
	if check := s.Checks.Of(p.Source); check.HasPartedFrom(p.Commit) {
		return fault.Wiped.Errorf("%s has diverged, since %s", p.Source, check.Error)
	}
	diverged := p.Commit != "" && s.Journal[p.Source].DivergedFrom == p.Commit
	if s.checkoutOf(p) != nil {
		diverged = s.distance.Diverged || diverged && s.distance.Lag == nil
	}
	if !diverged {
		return nil
	}
	return fault.Wiped.Errorf("%s has diverged from the indexed register@%s, so no sync moves the index; "+
		"run `git fetch` in its checkout, and then `lanes-index reconcile --reset` if history was rewritten", p.Source, record.ShortSHA(p.Commit))
}

// Check fails unless a source can answer.
func (s *Snapshot) Check(p store.Provenance) error {
	return cmp.Or(s.CheckHistory(p), p.CheckAnswers())
}

// Registers has each register once, however many names the store has for it. One that was asked for by a superseded name goes by that.
func (s *Snapshot) Registers() []store.Provenance {
	return lists.Where(s.Sources, func(p store.Provenance) bool { return p.IsRegister() && s.standingFor(p.Source) == p.Source })
}

// standingFor is the name under which Registers has a register.
func (s *Snapshot) standingFor(source string) string {
	if meant := s.SourceName(); !s.index.All && s.Successors.Of(source) == s.Successors.Of(meant) {
		return meant
	}
	return s.Successors.Of(source)
}

// Supersession says what stands for a superseded register, and what to do about that.
func (s *Snapshot) Supersession(source string) string {
	return fmt.Sprintf("superseded by %s, which has its history and its lanes; if it was moved or renamed, run `lanes-index forget %s`",
		s.Successors[source], quote.Shell(source))
}

// LeftOut lists the store's registers that cannot answer, and then those that are only out of touch.
func (s *Snapshot) LeftOut() (left []reads.LeftOut) {
	isListed := map[string]bool{}
	for _, provenance := range s.Registers() {
		if err := s.Check(provenance); err != nil {
			left, isListed[provenance.Source] = append(left, reads.LeftOut{Source: provenance.Source, Cause: err.Error()}), true
		}
	}
	for _, check := range s.Checks {
		if s.IsOutOfTouch(check.Source) && !isListed[check.Source] {
			left = append(left, reads.LeftOut{Source: check.Source, Cause: WhyOutOfTouch(check), OutOfTouch: true})
		}
	}
	return left
}

func (s *Snapshot) answering() []store.Provenance {
	return lists.Where(s.Registers(), func(p store.Provenance) bool { return s.Check(p) == nil })
}
