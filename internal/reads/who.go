package reads

import (
	"context"
	"errors"

	"lanes-index/internal/finding"
	"lanes-index/internal/lists"
	"lanes-index/internal/rules"
)

// Who asks who has an object, under any of the object's spellings.
type Who struct{ Object string }

// Ask returns each lane's last line on the object and any open landing of it, with a verdict such as HELD or FREE.
func (q Who) Ask(ctx context.Context, v *View) (answer Answer[Hold], _ error) {
	q.Object = v.objectInPastedText(ctx, q.Object)
	object, err := v.parseTypedObject(q.Object)
	if err != nil {
		return answer, err
	}
	answer.EmptyMessage = "no lane has written a line on " + object.Name
	positions, err := v.Rows.OnObject(ctx, object.Key)
	lines, err := v.holdsFromPositions(ctx, positions, err)
	if err != nil {
		return answer, err
	}
	lines, answer.Notes, err = v.withLandings(ctx, object, lines)
	if err != nil {
		return answer, err
	}
	if len(lines) == 0 && !object.CanBeHeld() {
		return answer, v.notAnObjectError(ctx, q.Object)
	}
	answer.Verdict = finding.VerdictOn(object, lines, v.seesAllLinesOn(object.Repo))
	answer.Items = lists.Map(lines, func(h *finding.Hold) Hold { return Hold{Hold: h, Verdict: answer.Verdict.Word} })
	if len(answer.Verdict.Lanes) > 0 {
		return answer, nil
	}
	takenNotes, err := v.mayBeHeldNotes(ctx, object, len(lines) > 0)
	answer.Notes = append(answer.Notes, takenNotes...)
	return answer, err
}

// mayBeHeldNotes returns notes on why some lane may be working on an object although nobody holds it, such as an
// unreadable line that mentions the object. If the object has no lines, it also notes a repository name that no
// register has seen.
func (v *View) mayBeHeldNotes(ctx context.Context, object rules.Object, hasLines bool) ([]Note, error) {
	notes, err := v.possibleHoldNotes(ctx, object)
	if err == nil && !hasLines {
		err = v.checkRepoIsKnown(ctx, object.Repo)
	}
	if unknown, isUnknown := errors.AsType[*UnknownNameError](err); isUnknown {
		notes, err = append(notes, Note{Kind: UnknownName, About: unknown.Error()}), nil
	}
	return notes, err
}

// withLandings returns lines with the object's open landings added. It also returns a note for each open landing that
// has the object's number, but whose repository is missing or only presumed.
func (v *View) withLandings(ctx context.Context, object rules.Object, lines []*finding.Hold) ([]*finding.Hold, []Note, error) {
	if object.Number == "" {
		return lines, nil, nil
	}
	open, err := v.OpenOnMains(ctx)
	lines, possibleLandings := open.WithLandings(object, lines)
	return lines, lists.Map(possibleLandings, func(l *finding.Landing) Note {
		if l.Mains.Has(object.Repo) {
			return Note{Kind: RepoIsOnlyPresumed, Lane: l.PresentLane, About: object.Name, Line: l.Line}
		}
		return Note{Kind: LandingNamesNoRepo, Lane: l.Line.Register.Lane(l.Row.WrittenLane), About: l.Row.PR, Line: l.Line}
	}), err
}
