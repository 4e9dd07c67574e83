package reads

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"lanes-index/internal/fault"
	"lanes-index/internal/finding"
	"lanes-index/internal/ident"
	"lanes-index/internal/incident"
	"lanes-index/internal/lists"
	"lanes-index/internal/record"
	"lanes-index/internal/register"
	"lanes-index/internal/rules"
)

// LaneBrief is what a lane must know to go on.
type LaneBrief struct {
	Register    *ident.Register `json:"source,omitzero"`
	Lane        ident.Lane      `json:"lane"`
	State       string          `json:"state"`
	Since       string          `json:"since"`
	HandoffPath *string         `json:"handoff_path"`
	// ForcedPause is nil unless the lane's last pause was forced on it.
	ForcedPause *ForcedPause `json:"forced_pause"`
	// LastNote is nil if it has written none.
	LastNote *TimelineItem `json:"last_note"`
	// Own has its open landings and freezes, and its places in queues.
	Own []Landing `json:"own"`
	// Holds has what it was displaced from, too.
	Holds []Hold `json:"holds"`
	// Events are other lanes' lines about its concerns since then, or just before. Rulings are of any age, and are not among them.
	Events    []TimelineItem      `json:"events"`
	Rulings   []TimelineItem      `json:"rulings"`
	Landings  []Landing           `json:"landings"`
	Incidents []incident.Incident `json:"incidents"`
	// Worktrees is nil unless they were asked for and could be read.
	Worktrees []Worktree `json:"worktrees"`
	// Unread says what could not be read, and so may be missing.
	Unread []string `json:"unread"`

	// SinceWhat says in a few words what happened at Since, if that was not typed.
	SinceWhat string `json:"-"`
	// Obstructions finds the freezes and landings that block it, and those with which it blocks others.
	Obstructions func() []incident.Obstruction `json:"-"`
}

// ForcedPause is a PAUSED line that another session wrote, in order to have the lane handed off.
type ForcedPause struct {
	UTC string `json:"utc"`
	By  string `json:"by"`
	Why string `json:"why"`
}

// Brief asks for one lane's, by any of its names or by a session.
type Brief struct {
	Lane, Repo, Since string
	Trees             *Trees
}

const usualPeriod = 24 * time.Hour

// Ask is a Question with one item.
func (q Brief) Ask(ctx context.Context, v *View) (answer Answer[LaneBrief], _ error) {
	lane, err := v.laneOrSession(ctx, q.Lane)
	if err != nil {
		return answer, err
	}
	b := briefing{View: v, brief: LaneBrief{Register: lane.Register, Lane: lane, Unread: []string{}}, wanted: filter{lanes: ident.Choice{lane}}}
	b.wanted.repo, err = v.RepoName(q.Repo)
	if err != nil {
		return answer, err
	}
	for _, step := range []func() error{
		func() error { return v.checkRepo(ctx, q.Repo) },
		func() error { return b.findSince(ctx, q.Since) },
		func() error { return b.addPresent(ctx, q.Trees) },
		func() error { return b.addMains(ctx) },
		func() error { return b.addLastNote(ctx) },
		func() error { return b.addTrees(ctx, q.Trees) },
		func() error { return b.addPast(ctx) },
	} {
		if err := step(); err != nil {
			return answer, err
		}
	}
	b.brief.Unread = append(b.brief.Unread, v.unreadRegisters()...)
	answer.Notes = b.notes
	answer.Items = []LaneBrief{b.brief}
	return answer, nil
}

func (v *View) laneOrSession(ctx context.Context, typed string) (ident.Lane, error) {
	typed = strings.TrimPrefix(strings.TrimSpace(typed), register.LanePrefix)
	lane, notFound := v.OneLane(ctx, cmp.Or(typed, " "))
	if fault.KindOf(notFound) != fault.NotFound {
		return lane, notFound
	}
	lanes, err := v.lanesOfSession(ctx, register.Fold(typed))
	if err == nil && len(lanes) > 1 {
		lanes, err = v.preferRows(ctx, lanes, register.Fold(typed))
	}
	switch {
	case err != nil:
		return lane, err
	case len(lanes) > 1:
		return lane, fault.BadInput.Errorf("the session %s fits %s; name one of them", typed, ident.Join(lanes))
	case len(lanes) == 1:
		return lanes[0], nil
	}
	return lane, notFound
}

// preferRows keeps the lanes whose rows end in a session, if any does. In the others it may only have signed a line.
func (v *View) preferRows(ctx context.Context, lanes []ident.Lane, session string) ([]ident.Lane, error) {
	states, err := v.States(ctx)
	if bound := lists.Where(lanes, func(lane ident.Lane) bool {
		return strings.HasPrefix(record.Value(states.Of(lane).RowSession), session)
	}); len(bound) > 0 {
		return bound, err
	}
	return lanes, err
}

// briefing is a brief in the making.
type briefing struct {
	*View
	brief  LaneBrief
	wanted filter
	since  time.Time
	facts  finding.Facts
	notes  []Note
}

// addPresent adds where the lane stands now.
func (b *briefing) addPresent(ctx context.Context, trees *Trees) (err error) {
	brief, lane := &b.brief, b.brief.Lane
	b.facts, err = b.Facts(ctx, b.wanted.lanes, b.Now.Add(-breachesLast), trees)
	if err != nil {
		return err
	}
	brief.Incidents = b.wanted.among(incident.Group(b.facts))
	brief.Obstructions = func() []incident.Obstruction {
		return lists.Where(incident.Obstructions(b.facts), func(o incident.Obstruction) bool { return o.Involves(lane) })
	}
	brief.Holds = holdsWhere(b.facts.Holds, func(h *finding.Hold) bool { return b.wanted.passes(h.PresentLane, h.Repo()) })
	slices.SortStableFunc(brief.Holds, func(a, b Hold) int { return cmp.Compare(a.Object, b.Object) })
	brief.State = cmp.Or(b.facts.States.Of(lane).State, rules.NoLog)
	brief.HandoffPath, err = b.handoffPath(ctx, lane)
	return err
}

func (b *briefing) addTrees(ctx context.Context, trees *Trees) error {
	if failure := trees.failure(); trees == nil || failure != nil {
		b.brief.Unread = append(b.brief.Unread, failure...)
		return nil
	}
	own, err := b.TreesOf(ctx, b.brief.Lane, trees.Items)
	b.brief.Worktrees = lists.Where(own, Worktree.IsUnsaved)
	for _, tree := range lists.Where(own, Worktree.IsUnknown) {
		b.brief.Unread = append(b.brief.Unread, fmt.Sprintf("its worktrees on %s: %s", tree.Workstation, cmp.Or(record.Value(tree.Unread), "no counts for "+tree.Path)))
	}
	if workstation := trees.UnlistedWorkstation(b.facts.States.Of(b.brief.Lane).Workstation); workstation != "" {
		b.brief.Unread = append(b.brief.Unread, "its worktrees on "+workstation+": that workstation's were not listed")
	}
	return err
}

// concerns are the keys of what the lane has open, of what it had open at the time, and of what is linked to either.
func (b *briefing) concerns(ctx context.Context) ([]string, error) {
	lane := b.brief.Lane
	logs, _ := b.facts.Directories.Of(lane.Register).Find(lane.Name)
	spans, err := b.Rows.SpansOf(ctx, lane.Register.Source, logs)
	if err != nil {
		return nil, err
	}
	then := b.since.Unix()
	keys := lists.Distinct(lists.Where(spans, func(span record.HoldSpan) bool {
		heldThen := record.Value(span.OpenedEpoch) <= then && record.Value(span.ClosedEpoch) > then
		return (span.Closed == 0 || heldThen) && matches(b.wanted.repo, record.Value(span.Repo))
	}), func(span record.HoldSpan) string { return span.ObjectKey })
	if len(keys) == 0 {
		return nil, nil
	}
	linked, err := b.linkedTo(ctx, keys)
	return append(keys, lists.Map(linked, Linked.key)...), err
}

// landingDelay is how long after its stamp a line may reach the register, and so be news to a lane that paused in between.
const landingDelay = 15 * time.Minute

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
	events, err := b.eventsAbout(ctx, keys, b.since.Add(-landingDelay).Unix())
	byOthers := lists.Where(b.timelineItems(events), func(e TimelineItem) bool { return record.Value(e.Lane) != b.brief.Lane && e.Verb != register.Ruled })
	b.brief.Rulings, b.brief.Events = b.timelineItems(rulings), append([]TimelineItem{}, EachLandingOnce(byOthers)...)
	b.brief.Unread = append(b.brief.Unread, b.facts.UnreadAbout(b.brief.Lane, keys)...)
	return err
}
