package finding

import (
	"slices"
	"strings"

	"lanes-index/internal/ident"
	"lanes-index/internal/lists"
	"lanes-index/internal/register"
	"lanes-index/internal/rules"
)

// The words of a Verdict.
const (
	Held      = "HELD"
	Contested = "CONTESTED"
	InLanding = "LANDING"
	Free      = "FREE"
	// NotKnown stands for Free when a register could not answer.
	NotKnown = "UNKNOWN"
)

// Verdict is who has an object.
type Verdict struct {
	Word   string `json:"word"`
	Object string `json:"object"`
	// Names spells Lanes, with their labels.
	Names    []string `json:"lanes"`
	Conflict bool     `json:"conflict"`
	// Spellings are those that lines were written with, if any is not Object.
	Spellings []string `json:"spellings"`

	// Lanes hold it, contest it or are landing it.
	Lanes []ident.Lane `json:"-"`
}

// Detail is what follows the word.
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

// VerdictOn is the toolkit's verdict on an object's lines. It is FREE only if every register could answer.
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

// WithLandings adds to an object's lines the open landings of the lanes whose logs do not show that they hold it.
// It also returns the landings that only may be of the object, since they are presumed to be on its repository or name none.
func (u *Unsettled) WithLandings(object rules.Object, lines []*Hold) (_ []*Hold, doubtful []*Landing) {
	holding := lists.Set(lists.Map(lists.Where(lines, func(h *Hold) bool { return h.Holds }), (*Hold).Holder))
	for _, l := range u.Landings {
		if rules.CanonicalNumber(l.Row.PR) != rules.CanonicalNumber(object.Number) {
			continue
		}
		own, pull := l.Line.Register, l.Spelling+"#"+l.Row.PR
		switch isOnIt := l.Repo != "" && own.Object(pull).Key == object.Key; {
		case !isOnIt && l.Mains.Has(object.Repo), l.Repo == "" && len(l.Mains.Presumed()) == 0:
			doubtful = append(doubtful, l)
		case isOnIt && !holding[l.PresentLane]:
			line := rules.Act{UTC: l.UTC, Lane: l.Row.WrittenLane, Verb: register.Landing, Object: pull, File: l.Line.File, Ordinal: l.Line.Ordinal, Source: own.Source}
			lines = append(lines, &Hold{
				Register: own, Position: rules.Position{Act: line, State: "landing", DisplacedBy: []string{}},
				Stale: l.Age == Old, PresentLane: l.PresentLane, Parsed: object, Landing: l,
			})
		}
	}
	return lines, doubtful
}
