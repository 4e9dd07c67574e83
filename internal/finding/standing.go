package finding

import (
	"cmp"
	"slices"
	"time"

	"lanes-index/internal/ident"
	"lanes-index/internal/lists"
	"lanes-index/internal/record"
	"lanes-index/internal/register"
	"lanes-index/internal/rules"
)

// This file says how a lane stands to an object, once the leftovers among its lines have been marked.

// IsOpen reports whether the line holds the object, or would if no takeover displaced it.
func (h *Hold) IsOpen() bool { return h.Holds || h.State == rules.Displaced }

// IsTaken reports whether the object of an open line is another lane's now.
func (h *Hold) IsTaken() bool { return !h.Holds || h.IsLeftover() }

// IsRemnant reports whether only the toolkit takes it for a hold: it is a leftover, or was let go. It needs them marked.
func (h *Hold) IsRemnant() bool { return h.Holds && (h.IsLeftover() || h.LetGo) }

// Describe puts the state into words.
func (h *Hold) Describe() string {
	switch marks := h.Marks(); {
	case marks != "":
		return h.State + " (" + marks + ")"
	case h.State == rules.Displaced:
		first := lists.Map(lists.First(h.DisplacedBy, lists.Few), h.Register.Lane)
		return rules.Displaced + " by " + lists.JoinFirst(ident.Names(first), h.DisplacedByCount)
	}
	return h.State
}

// Marks lists what is amiss with a hold.
func (h *Hold) Marks() string {
	if h.IsRemnant() {
		return Leftover
	}
	mark := func(set bool, word string) string {
		if set {
			return word
		}
		return ""
	}
	return rules.JoinPresent(", ", mark(h.Conflict, InConflict), mark(h.EndedHolder, holderEnded), mark(h.Stale, isStale))
}

// bearing ranks a lane's lines by how much they say of who has the object.
func (h *Hold) bearing() int {
	switch {
	case h.Holds && !h.IsRemnant() || h.InCycle:
		return 3
	case h.Holds:
		return 2
	case h.Landing != nil && h.Landing.IsUnderWay():
		return 1
	}
	return 0
}

// LinePerLane keeps one line for a lane that has written under several names or spellings.
// That is the one that says most of who has the object, and of equals the latest.
func LinePerLane(lines []*Hold) []*Hold {
	byLane := lists.GroupBy(lines, (*Hold).Holder)
	return lists.Map(lists.Distinct(lines, (*Hold).Holder), func(lane ident.Lane) *Hold {
		return slices.MaxFunc(byLane[lane], func(a, b *Hold) int {
			return cmp.Or(cmp.Compare(a.bearing(), b.bearing()), cmp.Compare(register.PadStamp(a.UTC), register.PadStamp(b.UTC)))
		})
	})
}

// Holders returns the lanes of the verdict by their present names, less those that have only a remnant among the object's lines.
func (v Verdict) Holders(lines []*Hold) []ident.Lane {
	inVerdict := lists.Set(v.Lanes)
	return lists.Distinct(lists.Where(lines, func(h *Hold) bool {
		return inVerdict[h.Writer()] && !h.IsRemnant() && (h.bearing() > 0 || h.Landing != nil)
	}), (*Hold).Holder)
}

// EndAtTakeovers closes those of a lane's spans that another lane took over. The lane itself never did, so their rows are still open.
func EndAtTakeovers(own *ident.Register, spans []record.HoldSpan, holds []*Hold) {
	ends := map[ident.Line]*int64{}
	for _, hold := range lists.Where(holds, (*Hold).IsTaken) {
		ends[hold.Line()] = register.Epoch(hold.UTC) // A line that was displaced from the start never held.
		if hold.IsLeftover() {
			ends[hold.Line()] = register.Epoch(hold.TakenOver.UTC)
		}
	}
	for i, span := range spans {
		if end, taken := ends[own.Line(span.LastFile, span.LastOrdinal)]; taken && span.Closed == 0 {
			spans[i].Closed, spans[i].ClosedEpoch, spans[i].ClosedUTC = 1, end, new(register.Stamp(time.Unix(record.Value(end), 0)))
		}
	}
}
