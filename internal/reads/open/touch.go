package open

import (
	"cmp"

	"lanes-index/internal/lists"
	"lanes-index/internal/store"
)

// This file reads what a host has recorded of the registers that it follows.

// IsOutOfTouch reports whether a host follows a register, and has gone too long without finding it level with its
// remote. It is false for a superseded register, and for the workspace's register, whose checkout says how fresh it is.
func (s *Snapshot) IsOutOfTouch(source string) bool {
	hasCheckout := s.index.Checkout != nil && source == s.chosenSource
	return s.Checks.Of(source).Overdue && s.Successors[source] == "" && !hasCheckout
}

// WhyOutOfTouch says since when and why a register is out of touch.
func WhyOutOfTouch(check store.Check) string {
	if check.CheckedUTC == "" {
		return "it has never been found level with its remote (" + cmp.Or(check.Error, "its host has yet to finish a try") + ")"
	}
	return "it was last level with its remote at " + check.CheckedUTC + " (" + cmp.Or(check.Error, "its host has stopped, is held up, or no longer lists it") + ")"
}

// RegisterCount counts the store's registers, including the registers that a host follows and has never indexed.
func (s *Snapshot) RegisterCount() int { return len(s.Registers()) + len(s.UnindexedChecks()) }

// UnindexedChecks returns the host's checks of the registers that have not been indexed yet.
func (s *Snapshot) UnindexedChecks() []store.Check {
	return lists.Where(s.Checks, func(check store.Check) bool {
		_, findErr := s.Find(check.Source)
		return findErr != nil
	})
}
