package reads

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"lanes-index/internal/fault"
	"lanes-index/internal/incident"
	"lanes-index/internal/lists"
	"lanes-index/internal/record"
	"lanes-index/internal/register"
	"lanes-index/internal/rules"
)

// LaneBrief is what a lane must know to go on.
type LaneBrief struct {
	From
	Lane        string  `json:"lane"`
	State       string  `json:"state"`
	Since       string  `json:"since"`
	HandoffPath *string `json:"handoff_path"`
	// Holds has what it was displaced from, too.
	Holds []Hold `json:"holds"`
	// Events are other lanes' lines about its concerns since then. Rulings are of any age, and are not among them.
	Events    []TimelineItem      `json:"events"`
	Rulings   []TimelineItem      `json:"rulings"`
	Landings  []Landing           `json:"landings"`
	Incidents []incident.Incident `json:"incidents"`
	// Worktrees is nil unless they were asked for and could be read.
	Worktrees []Worktree `json:"worktrees"`
	// Unread says what could not be read, and so may be missing.
	Unread []string `json:"unread"`

	// SincePause means that Since is the lane's last PAUSED line.
	SincePause bool `json:"-"`
	// repos has its home, and where it holds something.
	repos []string
}

// IsTaken reports whether a hold in a brief is another lane's now.
func (h Hold) IsTaken() bool { return !h.Holds || h.TakenBy != "" }

// Brief asks for one lane's, by any of its names or by a session.
type Brief struct {
	Lane, Repo, Since string
	Trees             *Trees
}

const usualPeriod = 24 * time.Hour

// Ask is a Question with one item.
func (q Brief) Ask(ctx context.Context, v *View) (Answer[LaneBrief], error) {
	answer := Answer[LaneBrief]{merge: q.merge}
	lane, err := v.laneOrSession(ctx, q.Lane)
	if err != nil {
		return answer, err
	}
	b := briefing{View: v, brief: LaneBrief{Lane: lane, Unread: []string{}}, repo: v.repoName(q.Repo)}
	for _, step := range []func() error{
		func() error { return v.checkRepo(ctx, q.Repo) },
		func() error { return b.findSince(ctx, q.Since) },
		func() error { return b.addPresent(ctx, q.Trees) },
		func() error { return b.addPast(ctx) },
	} {
		if err := step(); err != nil {
			return answer, err
		}
	}
	answer.Items, answer.elsewhere = []LaneBrief{b.brief}, v.lookFor(objectsOf(b.brief.Holds), b.brief.repos...)
	return answer, nil
}

func (v *View) laneOrSession(ctx context.Context, typed string) (string, error) {
	typed = strings.TrimPrefix(strings.TrimSpace(typed), register.LanePrefix)
	lane, notFound := v.laneName(ctx, cmp.Or(typed, " "))
	if fault.KindOf(notFound) != fault.NotFound {
		return lane, notFound
	}
	lanes, err := v.lanesOfSession(ctx, register.Fold(typed))
	switch {
	case err != nil:
		return "", err
	case len(lanes) > 1:
		return "", fault.BadInput.Errorf("the session %s fits %s; name one of them", typed, list(lanes))
	case len(lanes) == 1:
		return lanes[0], nil
	}
	return "", notFound
}

// briefing is a brief in the making.
type briefing struct {
	*View
	brief LaneBrief
	repo  string // empty for any
	since time.Time
	lost  []record.LostLine
}

func (b *briefing) findSince(ctx context.Context, typed string) (err error) {
	defer func() { b.brief.Since = register.Stamp(b.since) }()
	if typed != "" {
		b.since, err = b.When("since", typed)
		return err
	}
	const enough = 50 // to find the last in the file, though a clock has stepped back
	pauses, err := b.rows.Events(ctx, rules.EventFilter{Lane: b.brief.Lane, Verbs: []string{register.Paused}, Window: rules.AllTime, Limit: enough})
	pauses = lists.Where(pauses, func(event record.Event) bool {
		return event.Epoch != nil && *event.Epoch <= b.Now.Add(rules.ClockSlack).Unix() && !register.IsFork(event.Text)
	})
	rules.InFileOrder(pauses)
	b.since = b.Now.Add(-usualPeriod)
	if len(pauses) > 0 {
		b.since, b.brief.SincePause = time.Unix(*pauses[len(pauses)-1].Epoch, 0), true
	}
	return err
}

// addPresent adds where the lane stands now, and what is in its way.
func (b *briefing) addPresent(ctx context.Context, trees *Trees) error {
	brief, lane := &b.brief, b.brief.Lane
	facts, err := b.facts(ctx, lane, b.Now.Add(-breachesLast), trees)
	if err != nil {
		return err
	}
	b.lost = facts.Rows.LostLines
	brief.Incidents, _ = Incidents{All: true}.among(incident.Find(facts), lane, b.repo)
	positions, err := b.openPositions(ctx, lane)
	if err != nil {
		return err
	}
	brief.Holds = lists.Where(positions, func(h Hold) bool { return h.PresentLane == lane && matches(b.repo, h.Repo()) })
	takers := map[incident.Line]string{}
	for _, leftover := range lists.Where(brief.Incidents, func(i incident.Incident) bool { return i.Kind == incident.Leftover }) {
		takers[leftover.Lines[0]] = leftover.TakenBy
	}
	atWork := map[string]bool{} // by repository
	for i, hold := range brief.Holds {
		brief.Holds[i].TakenBy = takers[incident.Line{File: hold.File, Ordinal: hold.Ordinal}]
		atWork[hold.Repo()] = atWork[hold.Repo()] || hold.Holds
	}
	brief.State = rules.NoLog
	for _, state := range lists.Where(facts.Rows.LaneStates, func(state record.LaneState) bool { return state.Lane == lane }) {
		brief.State, atWork[record.Value(state.Home)] = state.State, true
	}
	brief.repos = lists.Where(slices.Sorted(maps.Keys(atWork)), func(repo string) bool { return atWork[repo] && repo != "" && matches(b.repo, repo) })
	landings, err := b.openLandings(ctx)
	if err != nil {
		return err
	}
	brief.Landings = lists.Where(landings, func(l Landing) bool {
		return l.Kind != register.Landed && l.PresentLane != lane && slices.Contains(brief.repos, l.RepoName())
	})
	b.addTrees(b.OwnTrees(trees), facts.Directory)
	brief.HandoffPath, err = b.handoffPath(ctx, lane)
	return err
}

func (b *briefing) addTrees(trees *Trees, directory rules.Directory) {
	b.brief.Unread = append(b.brief.Unread, trees.failure()...)
	if trees == nil || trees.Err != nil {
		return
	}
	own := lists.Where(trees.Items, func(tree Worktree) bool { return directory.Present(tree.Lane) == b.brief.Lane })
	b.brief.Worktrees = lists.Where(own, Worktree.IsUnsaved)
	for _, tree := range lists.Where(own, Worktree.IsUnknown) {
		b.brief.Unread = append(b.brief.Unread, fmt.Sprintf("its worktrees on %s: %s", tree.Workstation, cmp.Or(record.Value(tree.Unread), "no counts for "+tree.Path)))
	}
}

// concerns are the keys of what the lane has open, of what it had open at the time, and of what is linked to either.
func (b *briefing) concerns(ctx context.Context) ([]string, error) {
	identity, _ := b.directory.Find(b.brief.Lane)
	spans, err := b.rows.SpansOf(ctx, identity)
	if err != nil {
		return nil, err
	}
	then := b.since.Unix()
	keys := lists.Distinct(lists.Where(spans, func(span record.HoldSpan) bool {
		heldThen := record.Value(span.OpenedEpoch) <= then && record.Value(span.ClosedEpoch) > then
		return (span.Closed == 0 || heldThen) && matches(b.repo, record.Value(span.Repo))
	}), func(span record.HoldSpan) string { return span.ObjectKey })
	if len(keys) == 0 {
		return nil, nil
	}
	linked, err := b.linkedTo(ctx, keys)
	return append(keys, keysOf(linked)...), err
}

// addPast adds what others have written about the lane's concerns.
func (b *briefing) addPast(ctx context.Context) error {
	keys, err := b.concerns(ctx)
	if err != nil {
		return err
	}
	rulings, err := b.eventsAbout(ctx, keys, rules.AllTime.Since, register.Ruled)
	if err != nil {
		return err
	}
	events, err := b.eventsAbout(ctx, keys, b.since.Unix())
	events = lists.Where(events, func(event record.Event) bool {
		return record.Value(event.Lane) != b.brief.Lane && event.Verb != register.Ruled
	})
	b.brief.Rulings, b.brief.Events = timelineItems(rulings), append([]TimelineItem{}, Once(timelineItems(events))...)
	slices.SortFunc(b.lost, func(a, b record.LostLine) int { return cmp.Compare(a.RecordID, b.RecordID) })
	for _, line := range b.lost {
		if line.Lane != b.brief.Lane && slices.Contains(keys, line.Subject) {
			b.brief.Unread = append(b.brief.Unread, fmt.Sprintf("%s:%d, which is about %s", line.File, line.Ordinal, line.Subject))
		}
	}
	return err
}

// failure is empty unless the trees were asked for, and could not be read.
func (t *Trees) failure() []string {
	if t == nil || t.Err == nil {
		return nil
	}
	return []string{"the worktrees: " + t.Err.Error()}
}

// IsOf reports whether a name in one of its incidents is the lane's own.
func (b LaneBrief) IsOf(lane string) bool { return lane == b.Lane }
