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

// This file says whether a lane holds an object, or has lost it to another lane. MarkLeftovers must already have marked
// the object's lines.

// IsOpen reports whether the line holds the object, or would if no takeover displaced it.
func (h *Hold) IsOpen() bool { return h.Holds || h.State == rules.Displaced }

// IsTaken reports whether another lane has taken the object. It is meant only for an open line.
func (h *Hold) IsTaken() bool { return !h.Holds || h.IsLeftover() }

// IsRemnant reports whether the toolkit counts the line as a hold although its lane no longer has the object. Such a
// line is a leftover, or is marked LetGo. MarkLeftovers and MarkLetGo must have run first.
func (h *Hold) IsRemnant() bool { return h.Holds && (h.IsLeftover() || h.LetGo) }

// Describe returns the hold's state for people to read, with what is wrong with it or which lanes displaced it.
func (h *Hold) Describe() string {
	switch marks := h.Marks(); {
	case marks != "":
		return h.State + " (" + marks + ")"
	case h.State == rules.Displaced:
		first := lists.Map(lists.First(h.DisplacedBy, lists.MaxNamesListed), h.Register.Lane)
		return rules.Displaced + " by " + lists.JoinFirst(ident.Names(first), h.DisplacedByCount)
	}
	return h.State
}

// Marks returns what is wrong with a hold as a comma-separated list, such as "conflict, stale", or "" if nothing is.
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
	return rules.JoinNonEmpty(", ", mark(h.Conflict, InConflict), mark(h.EndedHolder, troubleHolderEnded), mark(h.Stale, troubleStale))
}

// holdingRank ranks a line by how strongly it shows that its lane has the object. A real hold ranks highest, then a
// hold that only the toolkit still counts, then a landing that is under way.
func (h *Hold) holdingRank() int {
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

// LinePerLane keeps one line for each lane, since a lane may have written under several names or spellings. It keeps
// the line that most strongly shows that the lane has the object, and the latest line if there is a tie.
func LinePerLane(lines []*Hold) []*Hold {
	byLane := lists.GroupBy(lines, (*Hold).Holder)
	return lists.Map(lists.Distinct(lines, (*Hold).Holder), func(lane ident.Lane) *Hold {
		return slices.MaxFunc(byLane[lane], func(a, b *Hold) int {
			return cmp.Or(cmp.Compare(a.holdingRank(), b.holdingRank()), cmp.Compare(register.PadStamp(a.UTC), register.PadStamp(b.UTC)))
		})
	})
}

// Holders returns the verdict's lanes under their present names. lines are the lines on the object. It leaves out a
// lane that only the toolkit still counts as a holder, such as one whose hold was taken over.
func (v Verdict) Holders(lines []*Hold) []ident.Lane {
	inVerdict := lists.Set(v.Lanes)
	return lists.Distinct(lists.Where(lines, func(h *Hold) bool {
		return inVerdict[h.Writer()] && !h.IsRemnant() && (h.holdingRank() > 0 || h.Landing != nil)
	}), (*Hold).Holder)
}

// EndSpansAtTakeovers closes, in place, each of a lane's spans whose object another lane took over. Such a span is
// stored as open, since the lane wrote no closing line for it.
func EndSpansAtTakeovers(reg *ident.Register, spans []record.HoldSpan, holds []*Hold) {
	ends := map[ident.Line]*int64{}
	for _, hold := range lists.Where(holds, (*Hold).IsTaken) {
		ends[hold.Line()] = register.Epoch(hold.UTC) // A line that was displaced from the start never held.
		if hold.IsLeftover() {
			ends[hold.Line()] = register.Epoch(hold.TakenOver.UTC)
		}
	}
	for i, span := range spans {
		if end, taken := ends[reg.Line(span.LastFile, span.LastOrdinal)]; taken && span.Closed == 0 {
			spans[i].Closed, spans[i].ClosedEpoch, spans[i].ClosedUTC = 1, end, new(register.Stamp(time.Unix(record.Value(end), 0)))
		}
	}
}
