package reads

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"lanes-index/internal/fault"
	"lanes-index/internal/lists"
	"lanes-index/internal/record"
	"lanes-index/internal/register"
	"lanes-index/internal/rules"
	"lanes-index/internal/term"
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
	// Lanes hold it, contest it or are landing it.
	Lanes    []string `json:"lanes"`
	Conflict bool     `json:"conflict"`
	// Spellings are those that lines were written with, if any is not Object.
	Spellings []string `json:"spellings"`
}

// Detail is what follows the word.
func (v Verdict) Detail() string {
	lanes := strings.Join(v.Lanes, ", ")
	switch {
	case v.Word == Free:
		return v.Object
	case v.Word == NotKnown:
		return v.Object + ", since not every register could answer"
	case v.Word == Contested:
		return v.Object + " between " + lanes + ", whose takeovers form a cycle, so the shell shows no holder"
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
func (q Who) Ask(ctx context.Context, v *View) (Answer[Hold], error) {
	object := v.typedObject(q.Object)
	answer := Answer[Hold]{Nothing: "no lane has written a line on " + object.Name, merge: mergeWho, elsewhere: v.lookFor([]rules.Object{object}, object.Repo)}
	holdings, err := v.rows.OnObject(ctx, object.Key)
	if err != nil {
		return answer, err
	}
	answer.Items, err = v.judge(ctx, holdings)
	if err != nil {
		return answer, err
	}
	if err := v.addLandings(ctx, object, &answer); err != nil {
		return answer, err
	}
	if len(answer.Items) == 0 && !object.WellFormed() {
		return answer, v.noObject(ctx, q.Object)
	}
	answer.Verdict = verdictOn(object, answer.Items)
	for i := range answer.Items {
		answer.Items[i].Verdict = answer.Verdict.Word
	}
	if answer.Verdict.Word != Free {
		return answer, nil
	}
	if err := v.doubtFreedom(ctx, object, &answer); err != nil {
		return answer, err
	}
	if len(answer.Items) == 0 {
		err = v.checkRepo(ctx, object.Repo)
	}
	if unknown, isUnknown := errors.AsType[*Unknown](err); isUnknown {
		answer.Notes, err = append(answer.Notes, unknown.Error()), nil
		answer.unlessKnownElsewhere = []string{unknown.Error()}
	}
	if doubt := v.doubtFetch(ctx); doubt != "" {
		answer.Notes = append(answer.Notes, doubt)
	}
	return answer, err
}

// doubtFetch says how long the checkout has not heard of other workstations' claims, if that is long.
func (v *View) doubtFetch(ctx context.Context) string {
	const long, advice = time.Hour, ", so it may have been claimed since; run `git fetch`"
	if v.checkout == nil {
		return ""
	}
	repo := v.checkout.Repo()
	fetched := repo.LastFetch(ctx)
	switch {
	case fetched.IsZero() && v.Now.Sub(repo.TipTime(ctx, v.checkout.Branch)) > long:
		return "this checkout has no successful fetch on record" + advice
	case !fetched.IsZero() && v.Now.Sub(fetched) > long:
		return "this checkout last fetched " + term.Age(v.Now.Sub(fetched)) + " ago" + advice
	}
	return ""
}

// addLandings adds the open landings of the lanes whose logs do not show that they hold the object.
func (v *View) addLandings(ctx context.Context, object rules.Object, answer *Answer[Hold]) error {
	if object.Number == "" {
		return nil
	}
	open, err := v.openLandings(ctx)
	for _, landing := range open {
		if landing.Kind != register.Landing || strings.TrimLeft(*landing.PR, "0") != strings.TrimLeft(object.Number, "0") {
			continue
		}
		if landing.Repo == nil {
			answer.Notes = append(answer.Notes, fmt.Sprintf("%s is landing PR #%s and names no repository, so it may be this one (%s:%d)",
				landing.Lane, *landing.PR, register.RegisterPath, landing.Ordinal))
			continue
		}
		holdsIt := func(h Hold) bool { return h.Holds && h.PresentLane == landing.PresentLane }
		if v.parseObject(landing.Object()).Key != object.Key || slices.ContainsFunc(answer.Items, holdsIt) {
			continue
		}
		event := rules.Act{
			UTC: record.Value(landing.UTC), Lane: landing.Lane, Verb: register.Landing, Object: landing.Object(), File: register.RegisterPath, Ordinal: landing.Ordinal,
		}
		answer.Items = append(answer.Items, Hold{
			Position: rules.Position{Act: event, State: "landing", DisplacedBy: []string{}}, Stale: landing.Stale, PresentLane: landing.PresentLane, object: object,
		})
	}
	return err
}

func verdictOn(object rules.Object, positions []Hold) *Verdict {
	verdict := &Verdict{Word: Free, Object: object.Name, Lanes: []string{}, Spellings: []string{}}
	for _, rank := range []struct {
		word    string
		applies func(Hold) bool
	}{
		{Held, func(h Hold) bool { return h.Holds }},
		{Contested, func(h Hold) bool { return h.InCycle }},
		{InLanding, func(h Hold) bool { return h.File == register.RegisterPath }},
	} {
		if found := lists.Where(positions, rank.applies); len(found) > 0 {
			verdict.Word, verdict.Conflict = rank.word, found[0].Conflict
			verdict.Lanes = lists.Distinct(found, func(h Hold) string { return h.Lane })
			break
		}
	}
	if spellings := lists.Distinct(positions, func(h Hold) string { return h.Object }); !slices.Equal(spellings, []string{object.Name}) {
		verdict.Spellings = spellings
	}
	return verdict
}

// doubtFreedom notes the lines that mention the object and that nothing can read. Each may have been meant to claim it.
func (v *View) doubtFreedom(ctx context.Context, object rules.Object, answer *Answer[Hold]) error {
	lost, err := v.lostLines(ctx, true)
	for _, line := range lost {
		text := register.Fold(line.Line)
		for _, name := range []string{register.Fold(object.Name), "pr #" + object.Number} {
			_, after, found := strings.Cut(text, name)
			if found && !strings.HasSuffix(name, "#") && (after == "" || !register.IsDigits(after[:1])) {
				answer.Notes = append(answer.Notes, fmt.Sprintf("%s:%d may be about it, and cannot be read; see `lanes-index check`", line.File, line.Ordinal))
				break
			}
		}
	}
	return err
}

// noObject says what typed is instead of an object, and which objects may have been meant.
func (v *View) noObject(ctx context.Context, typed string) error {
	typed = strings.TrimSpace(typed)
	what, candidates, err := v.candidatesFor(ctx, typed)
	if err != nil {
		return err
	}
	message := fmt.Sprintf("%s is not an object%s; type owner/repo#12, owner/repo:openspec/changes/<name> or a GitHub URL", typed, what)
	if len(candidates) > 0 {
		slices.Sort(candidates)
		message += ". Candidates: " + FirstFew(slices.Compact(candidates), 10)
	}
	return fault.NotFound.Errorf("%s", message)
}

func (v *View) candidatesFor(ctx context.Context, typed string) (what string, objects []string, _ error) {
	number := typed[strings.LastIndex(typed, "#")+1:]
	if register.IsDigits(number) {
		objects, err := v.rows.ObjectsNumbered(ctx, rules.ParseObject("any#"+number, rules.NoAliases).Number)
		if err != nil || len(objects) > 0 || strings.Contains(typed, "#") {
			return "", objects, err
		}
	}
	subject, err := v.Identify(ctx, strings.TrimPrefix(typed, register.LanePrefix))
	if fault.KindOf(err) == fault.NotFound {
		return "", nil, nil
	} else if err != nil {
		return "", nil, err
	}
	positions, err := v.openPositions(ctx, "")
	held := lists.Where(positions, func(h Hold) bool {
		return h.Holds && (slices.Contains(subject.Lanes, h.PresentLane) || subject.Type == RepoSubject && h.Repo() == subject.Name)
	})
	switch {
	case subject.Type == RepoSubject:
		what = " but a repository"
	case subject.Session != "":
		what = " but a session of " + strings.Join(subject.Lanes, ", ")
	case subject.Type == LaneSubject:
		what = " but a lane"
	default:
		return "", nil, err
	}
	return what + " (see `lanes-index show`)", lists.Distinct(held, func(h Hold) string { return h.Object }), err
}

// FirstFew joins the start of a list, and counts the rest.
func FirstFew(items []string, few int) string {
	if len(items) > few {
		return fmt.Sprintf("%s +%d more", strings.Join(items[:few], " "), len(items)-few)
	}
	return strings.Join(items, " ")
}
