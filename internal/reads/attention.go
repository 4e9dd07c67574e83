package reads

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"lanes-index/internal/fault"
	"lanes-index/internal/lists"
	"lanes-index/internal/record"
	"lanes-index/internal/register"
	"lanes-index/internal/rules"
)

// Kind is a kind of thing that needs attention.
type Kind string

// The kinds.
const (
	Collision       Kind = "collision"
	LandingInFreeze Kind = "landing-in-freeze"
	StaleLanding    Kind = "stale-landing"
	StaleClaim      Kind = "stale-claim"
	EndedHolder     Kind = "ended-holder"
	SilentHolder    Kind = "silent-holder"
	Freeze          Kind = "freeze"
	QueuedFreeze    Kind = "queued-freeze"
	Unreadable      Kind = "unreadable"
)

// Kinds lists them, most urgent first.
var Kinds = []Kind{Collision, LandingInFreeze, StaleLanding, StaleClaim, EndedHolder, SilentHolder, Freeze, QueuedFreeze, Unreadable}

// KindNames spells them.
func KindNames() []string {
	return lists.Distinct(Kinds, func(kind Kind) string { return string(kind) })
}

// Urgency is how soon somebody should act.
type Urgency string

// The urgencies.
const (
	Now    Urgency = "alarm"
	Soon   Urgency = "waiting"
	ToKnow Urgency = "to-know"
)

// Urgency is for colouring.
func (k Kind) Urgency() Urgency {
	switch k {
	case Collision, LandingInFreeze, StaleLanding:
		return Now
	case Freeze, QueuedFreeze:
		return ToKnow
	}
	return Soon
}

// Finding is one thing that a lead should look at.
type Finding struct {
	From
	Kind   Kind    `json:"kind"`
	Lane   *string `json:"lane"`
	Object *string `json:"object"`
	Repo   *string `json:"repo"`
	UTC    *string `json:"utc"`
	Detail string  `json:"detail"`
	// File and Ordinal are those of the line behind it. Line is its text, if it cannot be read.
	File    string `json:"file"`
	Ordinal int64  `json:"ordinal"`
	Line    string `json:"line,omitempty"`
}

// Attention asks what a lead should look at, most urgent kind first, and within a kind the oldest first.
type Attention struct{ Lane, Repo, Kind string }

// Ask is a Question.
func (q Attention) Ask(ctx context.Context, v *View) (Answer[Finding], error) {
	answer := Answer[Finding]{Nothing: "nothing needs attention", merge: mergeConcerns}
	if q != (Attention{}) {
		answer.Nothing = "nothing that needs attention matches"
	}
	if q.Kind != "" && !slices.Contains(Kinds, Kind(q.Kind)) {
		return answer, fault.BadInput.Errorf("%w", unknown("kind", q.Kind, KindNames(), "the kinds are "+strings.Join(KindNames(), ", ")))
	}
	lane, err := v.laneName(ctx, q.Lane)
	if err != nil {
		return answer, err
	}
	repo := v.repoName(q.Repo)
	all, err := v.concerns(ctx, lane, repo)
	answer.Items = lists.Where(all, func(c Finding) bool {
		return matches(lane, record.Value(c.Lane)) && matches(repo, record.Value(c.Repo)) && matches(q.Kind, string(c.Kind))
	})
	if err == nil && len(answer.Items) == 0 {
		err = v.checkRepo(ctx, q.Repo)
	}
	return answer, err
}

// concerns covers at least those of a lane and a repository, either of which may be any.
func (v *View) concerns(ctx context.Context, lane, repo string) ([]Finding, error) {
	positions, err := v.openPositions(ctx, lane)
	if err != nil {
		return nil, err
	}
	return v.concernsAbout(ctx, positions, repo)
}

// concernsAbout covers these holds, and every landing, freeze and lost line.
func (v *View) concernsAbout(ctx context.Context, positions []Hold, repo string) ([]Finding, error) {
	all := slices.Concat(collisions(positions), v.holdConcerns(positions))
	for _, find := range []func() ([]Finding, error){
		func() ([]Finding, error) { return v.silentHolders(ctx, positions, repo) },
		func() ([]Finding, error) { return v.landingConcerns(ctx) },
		func() ([]Finding, error) { return v.lostLineConcerns(ctx) },
	} {
		found, err := find()
		if err != nil {
			return nil, err
		}
		all = append(all, found...)
	}
	slices.SortFunc(all, byUrgency)
	return all, nil
}

func byUrgency(a, b Finding) int {
	if a.Kind != b.Kind {
		return cmp.Compare(slices.Index(Kinds, a.Kind), slices.Index(Kinds, b.Kind))
	}
	return cmp.Or(cmp.Compare(register.PadStamp(record.Value(a.UTC)), register.PadStamp(record.Value(b.UTC))),
		cmp.Compare(a.File, b.File), cmp.Compare(a.Ordinal, b.Ordinal))
}

func (h Hold) concern(kind Kind, format string, args ...any) Finding {
	null := record.NullIfEmpty
	return Finding{
		Kind: kind, Lane: null(h.PresentLane), Object: null(h.Object), Repo: null(h.Repo()), UTC: null(h.UTC),
		Detail: fmt.Sprintf(format, args...), File: h.File, Ordinal: h.Ordinal,
	}
}

func (l Landing) concern(kind Kind, format string, args ...any) Finding {
	null := record.NullIfEmpty
	return Finding{
		Kind: kind, Lane: null(l.PresentLane), Object: null(register.Fold(l.Object())), Repo: null(l.RepoName()), UTC: l.UTC,
		Detail: fmt.Sprintf(format, args...), File: register.RegisterPath, Ordinal: l.Ordinal,
	}
}

func list(names []string) string { return listFirst(names, len(names)) }

const fewNames = 4

// listFirst is list for a caller that has only the first few names.
func listFirst(names []string, total int) string {
	if total > fewNames {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:fewNames], ", "), total-fewNames)
	}
	return strings.Join(names, ", ")
}

func collisions(positions []Hold) (concerns []Finding) {
	involved := lists.Where(positions, func(h Hold) bool { return h.Conflict || h.InCycle })
	for _, holds := range lists.GroupBy(involved, func(h Hold) string { return h.object.Key }) {
		lanes := list(lists.Distinct(holds, func(h Hold) string { return h.PresentLane }))
		told := map[string]bool{}
		for _, hold := range holds {
			switch {
			case told[hold.PresentLane]:
			case hold.InCycle:
				concerns = append(concerns, hold.concern(Collision, "%s took it from each other in a cycle, so the shell shows no holder", lanes))
			default:
				concerns = append(concerns, hold.concern(Collision, "it is held at once by %s", lanes))
			}
			told[hold.PresentLane] = true
		}
	}
	return concerns
}

func (v *View) holdConcerns(positions []Hold) (concerns []Finding) {
	for _, hold := range positions {
		if hold.Stale {
			concerns = append(concerns, hold.concern(StaleClaim, "it was claimed over %g h ago, and has no pull request", v.StaleClaim.Hours()))
		}
		if hold.EndedHolder {
			concerns = append(concerns, hold.concern(EndedHolder, "its holder has ended, and ending a lane releases nothing"))
		}
	}
	return concerns
}

func (v *View) silentHolders(ctx context.Context, positions []Hold, repo string) (concerns []Finding, _ error) {
	held := lists.GroupBy(lists.Where(positions, func(h Hold) bool { return h.Holds && !h.EndedHolder && matches(repo, h.Repo()) }),
		func(h Hold) string { return h.PresentLane })
	if len(held) == 0 {
		return nil, nil
	}
	states, err := v.laneStates(ctx)
	for _, state := range states {
		holds := held[state.Lane]
		if len(holds) == 0 || !v.olderThan(record.Value(state.LastUTC), v.Silence) {
			continue
		}
		concern := holds[0].concern(SilentHolder, "it has written no line for over %g h, and holds %s",
			v.Silence.Hours(), list(lists.Distinct(holds, func(h Hold) string { return h.Object })))
		concern.UTC = state.LastUTC
		if len(holds) > 1 {
			concern.Object = nil
		}
		if len(lists.Distinct(holds, Hold.Repo)) > 1 {
			concern.Repo = nil
		}
		concerns = append(concerns, concern)
	}
	return concerns, err
}

func (v *View) landingConcerns(ctx context.Context) (concerns []Finding, _ error) {
	open, err := v.openLandings(ctx)
	if err != nil {
		return nil, err
	}
	freezers := map[string][]string{} // by repository
	type laneOnRepo struct{ lane, repo string }
	freezesOf := map[laneOnRepo]int{}
	for _, freeze := range lists.Where(open, func(l Landing) bool { return l.Kind == register.Hold }) {
		concerns = append(concerns, freeze.concern(Freeze, "it has frozen the main of %s", cmp.Or(freeze.RepoName(), "a repository that it does not name")))
		if freeze.Repo != nil {
			freezers[freeze.RepoName()] = append(freezers[freeze.RepoName()], freeze.PresentLane)
			freezesOf[laneOnRepo{freeze.PresentLane, freeze.RepoName()}]++
		}
	}
	for _, landing := range lists.Where(open, func(l Landing) bool { return l.Kind == register.Landing }) {
		all, own := freezers[landing.RepoName()], freezesOf[laneOnRepo{landing.PresentLane, landing.RepoName()}]
		others := lists.Where(all[:min(len(all), fewNames+own)], func(lane string) bool { return lane != landing.PresentLane })
		if len(others) > 0 {
			concerns = append(concerns, landing.concern(LandingInFreeze, "it is landing PR #%s into a main that %s has frozen", *landing.PR, listFirst(others, len(all)-own)))
		}
		if landing.Stale {
			concerns = append(concerns, landing.concern(StaleLanding, "%s", rules.JoinPresent("; ",
				fmt.Sprintf("PR #%s has been landing for over %g min, which holds up other merges", *landing.PR, v.StaleLanding.Minutes()), landing.Note)))
		}
	}
	for _, queued := range v.unsettled.QueuedFreezes {
		if ahead := freezers[queued.Repo]; len(ahead) > 0 {
			line := Landing{PresentLane: queued.Lane, Repo: &queued.Repo, UTC: queued.UTC, Ordinal: queued.Ordinal}
			concerns = append(concerns, line.concern(QueuedFreeze, "it is queued behind the freeze of %s", list(ahead)))
		}
	}
	return concerns, nil
}

func (v *View) lostLineConcerns(ctx context.Context) (concerns []Finding, _ error) {
	lines, err := v.lostLines(ctx, false)
	if err != nil || len(lines) == 0 {
		return nil, err
	}
	directory, err := v.Directory(ctx)
	for _, line := range lines {
		concern := Finding{Kind: Unreadable, Detail: line.Cause, File: line.File, Ordinal: line.Ordinal, Line: line.Line}
		if lane := laneOfLine(line.File, line.Line); lane != "" {
			concern.Lane = new(directory.Present(lane))
		}
		concerns = append(concerns, concern)
	}
	return concerns, err
}
