package finding

import (
	"slices"
	"strings"

	"lanes-index/internal/ident"
	"lanes-index/internal/lists"
	"lanes-index/internal/register"
	"lanes-index/internal/rules"
)

// These are the values of Verdict.Word.
const (
	Held      = "HELD"
	Contested = "CONTESTED"
	InLanding = "LANDING"
	Free      = "FREE"
	// NotKnown replaces Free when a register could not answer, since that register may hold the object.
	NotKnown = "UNKNOWN"
)

// Verdict says who has an object, as the toolkit would report it.
type Verdict struct {
	Word   string `json:"word"`
	Object string `json:"object"`
	// Names holds the printed names of Lanes, with their registers' labels.
	Names    []string `json:"lanes"`
	Conflict bool     `json:"conflict"`
	// Spellings lists the ways in which the lines spell the object. It is empty if they all spell it as Object does.
	Spellings []string `json:"spellings"`

	// Lanes lists the lanes that hold the object, contest it or are landing it.
	Lanes []ident.Lane `json:"-"`
}

// Detail returns the text that is printed after the verdict's Word, such as "acme/kiln#20 by kiln-1".
func (v Verdict) Detail() string {
	lanes := strings.Join(v.Names, ", ")
	switch {
	case v.Word == Free:
		return v.Object
	case v.Word == NotKnown:
		return v.Object + ", since not every register could answer"
	case v.Word == Contested:
		return v.Object + " between " + lanes + ", whose takeovers form a cycle, so the toolkit shows no holder"
	case v.Word == InLanding:
		return v.Object + " by " + lanes + ", in " + register.RegisterPath
	case v.Conflict:
		return v.Object + " by " + lanes + " (conflict)"
	}
	return v.Object + " by " + lanes
}

// VerdictOn returns the toolkit's verdict on an object's lines. The verdict is FREE only if every register could
// answer.
func VerdictOn(object rules.Object, lines []*Hold, allAnswered bool) *Verdict {
	verdict := &Verdict{Word: Free, Object: object.Name, Spellings: []string{}}
	if !allAnswered {
		verdict.Word = NotKnown
	}
	for _, rank := range []struct {
		word    string
		applies func(*Hold) bool
	}{
		{Held, func(h *Hold) bool { return h.Holds }},
		{Contested, func(h *Hold) bool { return h.InCycle }},
		{InLanding, func(h *Hold) bool { return h.Landing != nil }},
	} {
		if found := lists.Where(lines, rank.applies); len(found) > 0 {
			verdict.Word, verdict.Conflict, verdict.Lanes = rank.word, found[0].Conflict, lists.Distinct(found, (*Hold).Writer)
			break
		}
	}
	verdict.Names = ident.Names(verdict.Lanes)
	if spellings := lists.Distinct(lines, func(h *Hold) string { return h.Object }); !slices.Equal(spellings, []string{object.Name}) {
		verdict.Spellings = spellings
	}
	return verdict
}

// WithLandings returns an object's lines, with a Hold added for each open landing of the object. It adds none for a
// lane whose log already holds the object. doubtful lists the landings that have the object's number, but name no
// repository or are only presumed to be on the object's repository.
func (u *OpenOnMains) WithLandings(object rules.Object, lines []*Hold) (_ []*Hold, doubtful []*Landing) {
	holding := lists.Set(lists.Map(lists.Where(lines, func(h *Hold) bool { return h.Holds }), (*Hold).Holder))
	for _, l := range u.Landings {
		if rules.CanonicalNumber(l.Row.PR) != rules.CanonicalNumber(object.Number) {
			continue
		}
		reg, pull := l.Line.Register, l.Spelling+"#"+l.Row.PR
		switch isOnObject := l.Repo != "" && reg.Object(pull).Key == object.Key; {
		case !isOnObject && l.Mains.Has(object.Repo), l.Repo == "" && len(l.Mains.Presumed()) == 0:
			doubtful = append(doubtful, l)
		case isOnObject && !holding[l.PresentLane]:
			line := rules.LogEvent{UTC: l.UTC, Lane: l.Row.WrittenLane, Verb: register.Landing, Object: pull, File: l.Line.File, Ordinal: l.Line.Ordinal, Source: reg.Source}
			lines = append(lines, &Hold{
				Register: reg, Position: rules.Position{LogEvent: line, State: "landing", DisplacedBy: []string{}},
				Stale: l.Age == Old, PresentLane: l.PresentLane, Parsed: object, Landing: l,
			})
		}
	}
	return lines, doubtful
}
