package open

import (
	"cmp"

	"lanes-index/internal/lists"
	"lanes-index/internal/store"
)

// This file reads what a host has recorded of the registers that it follows.

// IsOutOfTouch reports whether a host follows a register, and has not found it level with its remote for too long.
// A superseded register never is, and nor is the workspace's own, whose checkout says how fresh it is.
func (s *Snapshot) IsOutOfTouch(source string) bool {
	isOwn := s.index.Checkout != nil && source == s.meant
	return s.Checks.Of(source).Overdue && s.Successors[source] == "" && !isOwn
}

// WhyOutOfTouch says since when and why a register is out of touch.
func WhyOutOfTouch(check store.Check) string {
	if check.CheckedUTC == "" {
		return "it has never been found level with its remote (" + cmp.Or(check.Error, "its host has yet to finish a try") + ")"
	}
	return "it was last level with its remote at " + check.CheckedUTC + " (" + cmp.Or(check.Error, "its host has stopped, is held up, or no longer lists it") + ")"
}

// Size counts the store's registers, with those that a host follows and has never indexed.
func (s *Snapshot) Size() int { return len(s.Registers()) + len(s.Unindexed()) }

// Unindexed has the checks of the registers that have no rows yet.
func (s *Snapshot) Unindexed() []store.Check {
	return lists.Where(s.Checks, func(check store.Check) bool {
		_, absent := s.Find(check.Source)
		return absent != nil
	})
}
