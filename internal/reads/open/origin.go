package open

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"lanes-index/internal/fault"
	"lanes-index/internal/lists"
	"lanes-index/internal/reads"
	"lanes-index/internal/record"
	"lanes-index/internal/register"
	"lanes-index/internal/store"
)

// Origin says where an answer came from.
type Origin struct {
	// Engine is sqlite or postgres if the index answered, and empty if the sources did.
	Engine         string
	Source, Commit string
	IndexedUTC     string
	Lag            *int // nil if that is not known
	// Check is that of the register, if a host follows it. It is no part of what a page depends on, since it changes with every round.
	Check store.Check `json:"-"`
	// IsMembers marks a member's view, which saw the other registers too.
	IsMembers bool
	// Notes follow the line: which registers are superseded, or why the commit may be the wrong one.
	Notes []string
	// Inventories are the sources of an answer about worktrees.
	Inventories []store.Provenance
	// Registers are those of an answer for all of them, and LeftOut those that could not answer.
	Registers []Origin
	LeftOut   []reads.LeftOut
	// Fallback is why the index did not answer, though it was asked.
	Fallback error
	// AsOf is the time of the commit that --at chose.
	AsOf time.Time
}

// Lines tell a person. There is at most one, unless the reader wants one more for each register of several.
func (o Origin) Lines(ofEach bool) (lines []string) {
	if line := o.line(); line != "" {
		lines = []string{line}
	}
	for i := 0; ofEach && i < len(o.Registers); i++ {
		each := o.Registers[i]
		lines = append(lines, fmt.Sprintf("%s; %s indexed %s", each.line(), each.Source, each.IndexedUTC))
	}
	return lines
}

// FreshUTC is the latest time at which its register is known to have had no more than the index has.
func (o Origin) FreshUTC() string { return max(o.IndexedUTC, o.Check.CheckedUTC) }

// Unfollowed counts the registers whose lag nothing tells: no host follows them, and there is no checkout of them here.
func (o Origin) Unfollowed() int {
	return len(lists.Where(o.Registers, func(each Origin) bool { return each.Lag == nil && each.Check.Source == "" }))
}

// teamLine counts the registers that answered, and says how fresh they are known to be.
func (o Origin) teamLine() string {
	parts := []string{fmt.Sprintf("read: index (%s) of %d register(s), all indexed or checked since %s", o.Engine, len(o.Registers), slices.Min(lists.Map(o.Registers, Origin.FreshUTC)))}
	for _, each := range lists.Where(o.Registers, func(each Origin) bool { return each.Lag != nil }) {
		parts = append(parts, fmt.Sprintf("this workspace's is %d commits behind", *each.Lag))
	}
	if unknown := o.Unfollowed(); unknown > 0 {
		parts = append(parts, fmt.Sprintf("no host follows %d, whose lag is not known", unknown))
	}
	return strings.Join(parts, "; ")
}

// LeftOutNote names the first few registers that are left out or out of touch, with why, and counts the rest. It is empty if none is.
func (o Origin) LeftOutNote() string {
	const most = 3
	parts := lists.Map(lists.First(o.LeftOut, most), reads.LeftOut.String)
	if len(o.LeftOut) > most {
		parts = append(parts, fmt.Sprintf("The same goes for %d more; see `lanes-index status`", len(o.LeftOut)-most))
	}
	return strings.Join(parts, ". ")
}

// line is the one line that tells a person, or is empty for a plain read of the sources.
func (o Origin) line() string {
	commit := "register@" + record.ShortSHA(o.Commit)
	switch {
	case o.Fallback != nil:
		return fmt.Sprintf("read: sources (index %v)", fault.WithKindPrefix(o.Fallback))
	case len(o.Inventories) > 0:
		synced := make([]string, len(o.Inventories))
		for i, inventory := range o.Inventories {
			synced[i] = inventory.Source + " synced " + inventory.IndexedUTC
		}
		return fmt.Sprintf("read: index (%s) at %s", o.Engine, strings.Join(synced, "; "))
	case len(o.Registers) > 0:
		return o.teamLine()
	case o.Engine != "":
		behind := "unknown"
		if o.Lag != nil {
			behind = strconv.Itoa(*o.Lag)
		}
		return fmt.Sprintf("read: index (%s) at %s; %s commits behind", o.Engine, commit, behind)
	case !o.AsOf.IsZero():
		return fmt.Sprintf("read: sources at %s (%s)", commit, register.Stamp(o.AsOf))
	}
	return ""
}
