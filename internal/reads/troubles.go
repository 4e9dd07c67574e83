package reads

import (
	"context"
	"slices"

	"lanes-index/internal/finding"
	"lanes-index/internal/lists"
	"lanes-index/internal/record"
	"lanes-index/internal/rules"
)

// The troubles of an object, which its verdict does not tell since that is the toolkit's.
const (
	InConflict   = "conflict"
	InFreeze     = "in a freeze"
	Leftover     = "leftover"
	Withdrawn    = "withdrawn"
	holderEnded  = "holder ended"
	holderSilent = "holder silent"
	isStale      = "stale"
)

// Troubles is what is amiss with an object, the worst first.
type Troubles []string

// Has reports whether it is among them.
func (t Troubles) Has(trouble string) bool { return slices.Contains(t, trouble) }

// troublesOf takes an object's lines, whose leftovers have been marked. A leftover is no other trouble.
func (v *View) troublesOf(ctx context.Context, object rules.Object, lines []Hold) (Troubles, error) {
	counting := lists.Map(lists.Where(lines, func(h Hold) bool { return h.Holds && !h.IsRemnant() }), func(h Hold) *finding.Hold { return h.Hold })
	facts := finding.Facts{Clock: v.Clock(), Holds: counting}
	open, err := v.Unsettled(ctx)
	if err == nil && len(counting) > 0 {
		facts.States, err = v.States(ctx)
	}
	landings := lists.Where(open.Landings, func(l *finding.Landing) bool { return record.Value(l.Row.ObjectKey) == object.Key })
	wanted := lists.Where(landings, func(l *finding.Landing) bool { return l.Row.Withdrawn == 0 })
	troubles := Troubles{}
	add := func(trouble string, applies bool) {
		if applies {
			troubles = append(troubles, trouble)
		}
	}
	add(InConflict, len(lists.Distinct(counting, (*finding.Hold).Holder)) > 1 && !counting[0].OnMereWord())
	add(InFreeze, slices.ContainsFunc(wanted, func(l *finding.Landing) bool { return open.FrozenAgainst(l.PresentLane, l.Mains).Total > 0 }))
	add(holderEnded, len(facts.EndedHolders()) > 0)
	add(isStale, len(facts.StaleClaims()) > 0 || slices.ContainsFunc(wanted, func(l *finding.Landing) bool { return l.Age != finding.Young }))
	add(holderSilent, slices.ContainsFunc(facts.SilentHolders(), func(silence finding.Silence) bool { return !silence.Excused }))
	add(Leftover, slices.ContainsFunc(lines, Hold.IsRemnant))
	add(Withdrawn, len(landings) > 0 && len(wanted) == 0)
	return troubles, err
}
