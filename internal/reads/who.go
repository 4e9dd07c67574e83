package reads

import (
	"context"
	"errors"
	"slices"
	"strings"

	"lanes-index/internal/finding"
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

// Who asks for each lane's last line on an object, under every spelling.
type Who struct{ Object string }

// Ask is a Question.
func (q Who) Ask(ctx context.Context, v *View) (answer Answer[Hold], _ error) {
	object, err := v.typedObject(q.Object)
	if err != nil {
		return answer, err
	}
	answer.Nothing, answer.elsewhere = "no lane has written a line on "+object.Name, lookFor([]rules.Object{object}, object.Repo)
	positions, err := v.Rows.OnObject(ctx, object.Key)
	lines, err := v.judged(ctx, positions, err)
	if err != nil {
		return answer, err
	}
	lines, answer.Notes, err = v.withLandings(ctx, object, lines)
	if err != nil {
		return answer, err
	}
	if len(lines) == 0 && !object.CanBeHeld() {
		return answer, v.noObject(ctx, q.Object)
	}
	answer.Verdict = v.verdictOn(object, lines)
	answer.Items = lists.Map(lines, func(h *finding.Hold) Hold { return Hold{Hold: h, Verdict: answer.Verdict.Word} })
	if len(answer.Verdict.Lanes) > 0 {
		return answer, nil
	}
	doubts, err := v.doubtFreedom(ctx, object, len(lines) > 0)
	answer.Notes = append(answer.Notes, doubts...)
	return answer, err
}

// doubtFreedom says why an object that nobody holds may be taken all the same.
func (v *View) doubtFreedom(ctx context.Context, object rules.Object, hasLines bool) ([]Note, error) {
	notes, err := v.mayBeOn(ctx, object)
	if err == nil && !hasLines {
		err = v.checkRepo(ctx, object.Repo)
	}
	if unknown, isUnknown := errors.AsType[*Unknown](err); isUnknown {
		notes, err = append(notes, Note{Kind: UnknownName, About: unknown.Error()}), nil
	}
	return notes, err
}

// withLandings adds the open landings of the lanes whose logs do not show that they hold the object.
func (v *View) withLandings(ctx context.Context, object rules.Object, lines []*finding.Hold) (_ []*finding.Hold, notes []Note, _ error) {
	if object.Number == "" {
		return lines, nil, nil
	}
	open, err := v.Unsettled(ctx)
	holding := lists.Set(lists.Map(lists.Where(lines, func(h *finding.Hold) bool { return h.Holds }), (*finding.Hold).Holder))
	for _, l := range open.Landings {
		if rules.Number(l.Row.PR) != rules.Number(object.Number) {
			continue
		}
		own, pull := l.Line.Register, l.Spelling+"#"+l.Row.PR
		switch isOnIt := l.Repo != "" && own.Object(pull).Key == object.Key; {
		case !isOnIt && l.Mains.Has(object.Repo):
			notes = append(notes, Note{Kind: PresumedOnIt, Lane: l.PresentLane, About: object.Name, Line: l.Line})
		case l.Repo == "" && len(l.Mains.Presumed()) == 0:
			notes = append(notes, Note{Kind: LandingNamesNoRepo, Lane: own.Lane(l.Row.WrittenLane), About: l.Row.PR, Line: l.Line})
		case isOnIt && !holding[l.PresentLane]:
			line := rules.Act{UTC: l.UTC, Lane: l.Row.WrittenLane, Verb: register.Landing, Object: pull, File: l.Line.File, Ordinal: l.Line.Ordinal, Source: own.Source}
			lines = append(lines, &finding.Hold{
				Register: own, Position: rules.Position{Act: line, State: "landing", DisplacedBy: []string{}},
				Stale: l.Age == finding.Old, PresentLane: l.PresentLane, Parsed: object,
			})
		}
	}
	return lines, notes, err
}

// verdictOn says FREE only if every register could answer.
func (v *View) verdictOn(object rules.Object, lines []*finding.Hold) *Verdict {
	verdict := &Verdict{Word: Free, Object: object.Name, Spellings: []string{}}
	if len(v.LeftOut) > 0 {
		verdict.Word = NotKnown
	}
	for _, rank := range []struct {
		word    string
		applies func(*finding.Hold) bool
	}{
		{Held, func(h *finding.Hold) bool { return h.Holds }},
		{Contested, func(h *finding.Hold) bool { return h.InCycle }},
		{InLanding, func(h *finding.Hold) bool { return h.File == register.RegisterPath }},
	} {
		if found := lists.Where(lines, rank.applies); len(found) > 0 {
			verdict.Word, verdict.Conflict, verdict.Lanes = rank.word, found[0].Conflict, lists.Distinct(found, (*finding.Hold).Writer)
			break
		}
	}
	verdict.Names = ident.Names(verdict.Lanes)
	if spellings := lists.Distinct(lines, func(h *finding.Hold) string { return h.Object }); !slices.Equal(spellings, []string{object.Name}) {
		verdict.Spellings = spellings
	}
	return verdict
}
