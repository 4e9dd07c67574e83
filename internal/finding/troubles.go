package finding

import (
	"slices"

	"lanes-index/internal/lists"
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

// TroublesOf returns those of an object. The facts have that object's lines alone, with their leftovers marked, and the outcome of its landings.
// A leftover is no other trouble.
func (f Facts) TroublesOf(object rules.Object) Troubles {
	hasRemnant := slices.ContainsFunc(f.Holds, (*Hold).IsRemnant)
	f.Holds = lists.Where(f.Holds, func(h *Hold) bool { return h.Holds && !h.IsRemnant() })
	landings := f.LandingsOf(object)
	wanted := lists.Where(landings, func(l *Landing) bool { return !l.IsWithdrawn() })
	troubles := Troubles{}
	add := func(trouble string, applies bool) {
		if applies {
			troubles = append(troubles, trouble)
		}
	}
	add(InConflict, len(lists.Distinct(f.Holds, (*Hold).Holder)) > 1 && !f.Holds[0].OnMereWord())
	add(InFreeze, slices.ContainsFunc(wanted, func(l *Landing) bool { return l.IsUnderWay() && f.FrozenAgainst(l.PresentLane, l.Mains).Lanes > 0 }))
	add(holderEnded, len(f.EndedHolders()) > 0)
	add(isStale, len(f.StaleClaims()) > 0 || slices.ContainsFunc(wanted, func(l *Landing) bool { return l.Age != Young }))
	add(holderSilent, slices.ContainsFunc(f.SilentHolders(), func(silence Silence) bool { return !silence.Excused }))
	if len(wanted) > 0 && wanted[0].Outcome != nil {
		troubles = append(troubles, "already "+wanted[0].Outcome.Word)
	}
	add(Leftover, hasRemnant)
	add(Withdrawn, len(landings) > 0 && len(wanted) == 0)
	return troubles
}

// LandingsOf returns the open landings that are on an object, or are presumed to be.
func (u *Unsettled) LandingsOf(object rules.Object) []*Landing {
	return lists.Where(u.Landings, func(l *Landing) bool {
		isNumbered := object.Number != "" && rules.CanonicalNumber(l.Row.PR) == rules.CanonicalNumber(object.Number)
		return isNumbered && (l.Key() == object.Key || l.Mains.Has(object.Repo))
	})
}
