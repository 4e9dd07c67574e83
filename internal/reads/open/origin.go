package open

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"lanes-index/internal/fault"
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
	// Notes follow the line: which register was taken of several, which are superseded, or why the commit may be the wrong one.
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

// Lines tell a person: one for each register of several, or else at most one.
func (o Origin) Lines() (lines []string) {
	for _, each := range o.Registers {
		lines = append(lines, fmt.Sprintf("%s; %s indexed %s", each.line(), each.Source, each.IndexedUTC))
	}
	if line := o.line(); line != "" && len(o.Registers)+len(o.LeftOut) == 0 {
		return []string{line}
	}
	return lines
}

// line is the one line that tells a person, or is empty for a plain read of the sources.
func (o Origin) line() string {
	commit := "register@" + record.ShortSHA(o.Commit)
	switch {
	case o.Fallback != nil:
		return fmt.Sprintf("read: sources (index %v)", fault.Labelled(o.Fallback))
	case len(o.Inventories) > 0:
		synced := make([]string, len(o.Inventories))
		for i, inventory := range o.Inventories {
			synced[i] = inventory.Source + " synced " + inventory.IndexedUTC
		}
		return fmt.Sprintf("read: index (%s) at %s", o.Engine, strings.Join(synced, "; "))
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
