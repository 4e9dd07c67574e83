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

// This file decides which of a snapshot's registers are superseded, and which have rows that a read can use.

// startReadingTip reads the tip of the landed branch in the background, so that git starts while the store opens. The
// channel closes without a value if there is no checkout, or if git cannot read it.
func (ix Index) startReadingTip(ctx context.Context) <-chan git.Commit {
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

// inspectRegisters fills in a new snapshot's journal, successors and chosen register, and measures how far the index is
// behind the checkout.
func (s *Snapshot) inspectRegisters(ctx context.Context, landedTip <-chan git.Commit) (err error) {
	s.Journal = statedir.Dir(config.StateDir()).Journal()
	s.Successors, err = s.Snapshot.Successors(ctx)
	if err == nil {
		err = s.resolveChosenSource()
	}
	tip, hasTip := <-landedTip
	if chosen, findErr := s.Find(s.ChosenSource()); hasTip && findErr == nil {
		indexedAt, _ := register.StampTime(chosen.IndexedUTC)
		s.checkoutDistance = s.index.Checkout.Repo().DistanceFrom(ctx, tip, chosen.Commit, indexedAt)
	}
	return err
}

// checkoutOf returns the workspace if it is a checkout of the provenance's source, and otherwise nil.
func (s *Snapshot) checkoutOf(provenance store.Provenance) *workspace.Workspace {
	if provenance.Source != s.ChosenSource() {
		return nil
	}
	return s.index.Checkout
}

// Lag returns the number of landed commits that the index lacks for a source. It returns nil if there is no checkout of
// that source, or if the checkout cannot tell.
func (s *Snapshot) Lag(provenance store.Provenance) *int {
	if s.checkoutOf(provenance) == nil {
		return nil
	}
	return s.checkoutDistance.Lag
}

// CheckHistory returns an error if no sync on this machine can update a register, because the clone is too shallow or
// the register's history was rewritten. A rewrite gives an error of kind fault.Wiped. A rewrite may be known from the
// checkout, from the host's check, or from this workstation's last sync.
func (s *Snapshot) CheckHistory(p store.Provenance) error {
	if s.checkoutOf(p) != nil && s.checkoutDistance.TooShallow {
		return fault.Unread.Errorf("the shallow clone %s does not reach back to the indexed register@%s, so no sync moves the index; "+
			"run `git fetch --unshallow` there", s.index.Checkout.Root, record.ShortSHA(p.Commit))
	}
	if check := s.Checks.Of(p.Source); check.RemoteHasDropped(p.Commit) {
		return fault.Wiped.Errorf("%s has diverged, since %s", p.Source, check.Error)
	}
	diverged := p.Commit != "" && s.Journal[p.Source].DivergedFrom == p.Commit
	if s.checkoutOf(p) != nil {
		diverged = s.checkoutDistance.Diverged || diverged && s.checkoutDistance.Lag == nil
	}
	if !diverged {
		return nil
	}
	return fault.Wiped.Errorf("%s has diverged from the indexed register@%s, so no sync moves the index; "+
		"run `git fetch` in its checkout, and then `lanes-index reconcile --reset` if history was rewritten", p.Source, record.ShortSHA(p.Commit))
}

// Check returns the reason why a source's stored rows cannot be used for an answer, or nil if they can.
func (s *Snapshot) Check(p store.Provenance) error {
	return cmp.Or(s.CheckHistory(p), p.CheckReliable())
}

// Registers returns one provenance for each register. A register that has moved may be stored under both its old and
// its new name. It is listed under the new name, unless the reader chose it by the old one.
func (s *Snapshot) Registers() []store.Provenance {
	return lists.Where(s.Sources, func(p store.Provenance) bool { return p.IsRegister() && s.listedName(p.Source) == p.Source })
}

// listedName returns the name under which Registers lists the register with this source.
func (s *Snapshot) listedName(source string) string {
	if chosen := s.ChosenSource(); !s.index.All && s.Successors.Of(source) == s.Successors.Of(chosen) {
		return chosen
	}
	return s.Successors.Of(source)
}

// SupersededAdvice returns a phrase that names the successor of a superseded register, and says how to remove the old
// one.
func (s *Snapshot) SupersededAdvice(source string) string {
	return fmt.Sprintf("superseded by %s, which has its history and its lanes; if it was moved or renamed, run `lanes-index forget %s`",
		s.Successors[source], quote.Shell(source))
}

// LeftOut returns the store's registers that cannot answer, followed by the registers that are only out of touch.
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

// usableProvenances returns the provenance of each register whose rows are usable.
func (s *Snapshot) usableProvenances() []store.Provenance {
	return lists.Where(s.Registers(), func(p store.Provenance) bool { return s.Check(p) == nil })
}
