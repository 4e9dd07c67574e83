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
	// Lag counts the landed commits that the index lacks. It is nil if the count is not known.
	Lag *int
	// Check is the host's latest check of the register, if a host follows it. The dashboard rebuilds a page whenever
	// the JSON of its Origin changes. Check changes in every round, so it is left out of the JSON.
	Check store.Check `json:"-"`
	// IsMemberView marks an answer from a member's view, for which the other registers were read too.
	IsMemberView bool
	// Notes are printed after the line that says where the answer came from. They say, for example, which registers are
	// superseded, or why the commit that --at chose may be the wrong one.
	Notes []string
	// Inventories holds the indexed inventories from which an answer about worktrees came.
	Inventories []store.Provenance
	// Registers holds the origin of each register that answered in the team's view. LeftOut holds the registers that
	// could not answer or are out of touch.
	Registers []Origin
	LeftOut   []reads.LeftOut
	// Fallback is the reason why the index was asked and did not answer. It is nil if the read did not fall back.
	Fallback error
	// AsOf is the time of the commit that --at chose.
	AsOf time.Time
}

// Lines returns the text that tells a person where the answer came from. That is at most one line, and with perRegister
// one more line for each register of the team's view.
func (o Origin) Lines(perRegister bool) (lines []string) {
	if line := o.summaryLine(); line != "" {
		lines = []string{line}
	}
	for i := 0; perRegister && i < len(o.Registers); i++ {
		each := o.Registers[i]
		lines = append(lines, fmt.Sprintf("%s; %s indexed %s", each.summaryLine(), each.Source, each.IndexedUTC))
	}
	return lines
}

// FreshUTC returns the latest time at which the index is known to have been up to date with the register.
func (o Origin) FreshUTC() string { return max(o.IndexedUTC, o.Check.CheckedUTC) }

// Unfollowed counts the registers whose lag is unknown, because no host follows them and they have no checkout here.
func (o Origin) Unfollowed() int {
	return len(lists.Where(o.Registers, func(each Origin) bool { return each.Lag == nil && each.Check.Source == "" }))
}

// teamLine returns the line that says where an answer in the team's view came from: how many registers answered, and
// how fresh they are known to be.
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

// LeftOutNote returns a note that names the first few registers that are left out or out of touch, gives the reasons,
// and counts the rest. It returns "" if there is no such register.
func (o Origin) LeftOutNote() string {
	const mostNamed = 3
	parts := lists.Map(lists.First(o.LeftOut, mostNamed), reads.LeftOut.String)
	if len(o.LeftOut) > mostNamed {
		parts = append(parts, fmt.Sprintf("The same goes for %d more; see `lanes-index status`", len(o.LeftOut)-mostNamed))
	}
	return strings.Join(parts, ". ")
}

// summaryLine returns the line that says where the answer came from, or "" for a plain read of the sources.
func (o Origin) summaryLine() string {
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
