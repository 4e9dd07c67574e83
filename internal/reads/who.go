package reads

import (
	"context"
	"errors"

	"lanes-index/internal/finding"
	"lanes-index/internal/lists"
	"lanes-index/internal/rules"
)

// Who asks for each lane's last line on an object, under every spelling.
type Who struct{ Object string }

// Ask is a Question.
func (q Who) Ask(ctx context.Context, v *View) (answer Answer[Hold], _ error) {
	q.Object = v.objectWithin(ctx, q.Object)
	object, err := v.typedObject(q.Object)
	if err != nil {
		return answer, err
	}
	answer.Nothing = "no lane has written a line on " + object.Name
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
	answer.Verdict = finding.VerdictOn(object, lines, v.seesAllOf(object.Repo))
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

// withLandings adds an object's open landings to its lines, and notes those that only may be of it.
func (v *View) withLandings(ctx context.Context, object rules.Object, lines []*finding.Hold) ([]*finding.Hold, []Note, error) {
	if object.Number == "" {
		return lines, nil, nil
	}
	open, err := v.Unsettled(ctx)
	lines, doubtful := open.WithLandings(object, lines)
	return lines, lists.Map(doubtful, func(l *finding.Landing) Note {
		if l.Mains.Has(object.Repo) {
			return Note{Kind: PresumedOnIt, Lane: l.PresentLane, About: object.Name, Line: l.Line}
		}
		return Note{Kind: LandingNamesNoRepo, Lane: l.Line.Register.Lane(l.Row.WrittenLane), About: l.Row.PR, Line: l.Line}
	}), err
}
