package finding

import (
	"slices"

	"lanes-index/internal/lists"
	"lanes-index/internal/rules"
)

// These are the troubles that an object can have. A Verdict does not include them, since it only repeats what the
// toolkit would say.
const (
	InConflict          = "conflict"
	InFreeze            = "in a freeze"
	Leftover            = "leftover"
	Withdrawn           = "withdrawn"
	troubleHolderEnded  = "holder ended"
	troubleHolderSilent = "holder silent"
	troubleStale        = "stale"
)

// Troubles lists what is wrong with an object, worst first.
type Troubles []string

// Has reports whether the list contains a trouble.
func (t Troubles) Has(trouble string) bool { return slices.Contains(t, trouble) }

// TroublesOf returns the troubles of an object. f.Holds must have only that object's lines, with their leftovers
// marked, and the object's landings must have their outcomes set. A leftover is reported only as a leftover, and causes
// no other trouble.
func (f Facts) TroublesOf(object rules.Object) Troubles {
	hasRemnant := slices.ContainsFunc(f.Holds, (*Hold).IsRemnant)
	f.Holds = lists.Where(f.Holds, func(h *Hold) bool { return h.Holds && !h.IsRemnant() })
	landings := f.LandingsOf(object)
	notWithdrawn := lists.Where(landings, func(l *Landing) bool { return !l.IsWithdrawn() })
	troubles := Troubles{}
	add := func(trouble string, applies bool) {
		if applies {
			troubles = append(troubles, trouble)
		}
	}
	add(InConflict, len(lists.Distinct(f.Holds, (*Hold).Holder)) > 1 && !f.Holds[0].OnMereWord())
	add(InFreeze, slices.ContainsFunc(notWithdrawn, func(l *Landing) bool { return l.IsUnderWay() && f.FrozenAgainst(l.PresentLane, l.Mains).Lanes > 0 }))
	add(troubleHolderEnded, len(f.EndedHolders()) > 0)
	add(troubleStale, len(f.StaleClaims()) > 0 || slices.ContainsFunc(notWithdrawn, func(l *Landing) bool { return l.Age != Young }))
	add(troubleHolderSilent, slices.ContainsFunc(f.SilentHolders(), func(silence Silence) bool { return !silence.Excused }))
	if len(notWithdrawn) > 0 && notWithdrawn[0].Outcome != nil {
		troubles = append(troubles, "already "+notWithdrawn[0].Outcome.Word)
	}
	add(Leftover, hasRemnant)
	add(Withdrawn, len(landings) > 0 && len(notWithdrawn) == 0)
	return troubles
}

// LandingsOf returns the open landings that are on an object, or are presumed to be.
func (u *OpenOnMains) LandingsOf(object rules.Object) []*Landing {
	return lists.Where(u.Landings, func(l *Landing) bool {
		isNumbered := object.Number != "" && rules.CanonicalNumber(l.Row.PR) == rules.CanonicalNumber(object.Number)
		return isNumbered && (l.Key() == object.Key || l.Mains.Has(object.Repo))
	})
}
