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

// LaneBrief is what a lane must know to resume its work.
type LaneBrief struct {
	Register    *ident.Register `json:"source,omitzero"`
	Lane        ident.Lane      `json:"lane"`
	State       string          `json:"state"`
	Since       string          `json:"since"`
	HandoffPath *string         `json:"handoff_path"`
	// ForcedPause is nil unless the lane's last pause was forced on it.
	ForcedPause *ForcedPause `json:"forced_pause"`
	// LastNote is the lane's last NOTED line, or is nil if the lane has written none.
	LastNote *TimelineItem `json:"last_note"`
	// Own lists the lane's own open landings and freezes, and its places in the queues of lanes that wait to freeze a
	// repository.
	Own []Landing `json:"own"`
	// Holds lists the lane's holds, including the holds that a takeover displaced.
	Holds []Hold `json:"holds"`
	// Events lists what other lanes wrote about the objects that this brief covers, from shortly before Since onwards.
	// It leaves out RULED lines, which Rulings lists whatever their age.
	Events    []TimelineItem      `json:"events"`
	Rulings   []TimelineItem      `json:"rulings"`
	Landings  []Landing           `json:"landings"`
	Incidents []incident.Incident `json:"incidents"`
	// Worktrees lists the lane's worktrees that have unsaved work. It is nil unless the worktrees were asked for and
	// could be read.
	Worktrees []Worktree `json:"worktrees"`
	// Unread lists what could not be read, and so may be missing from the brief.
	Unread []string `json:"unread"`

	// SinceWhat says in a few words what happened at Since, such as "it paused". It is empty if Since was typed, or is
	// not the time of one of the lane's lines.
	SinceWhat string `json:"-"`
	// Obstructions returns the freezes and landings that block the lane, and the ones with which the lane blocks
	// others.
	Obstructions func() []incident.Obstruction `json:"-"`
}

// ForcedPause is a PAUSED line that another session wrote, in order to have the lane handed off.
type ForcedPause struct {
	UTC string `json:"utc"`
	By  string `json:"by"`
	Why string `json:"why"`
}

// Brief asks for one lane's LaneBrief. Lane may be any of the lane's names, or the id of one of its sessions.
type Brief struct {
	Lane, Repo, Since string
	Trees             *Trees
}

// defaultLookBack is how far back a brief or a digest looks when nothing else sets its start.
const defaultLookBack = 24 * time.Hour

// Ask returns the lane's brief as the answer's only item.
func (q Brief) Ask(ctx context.Context, v *View) (answer Answer[LaneBrief], _ error) {
	lane, err := v.laneOrSession(ctx, q.Lane)
	if err != nil {
		return answer, err
	}
	b := briefBuilder{View: v, brief: LaneBrief{Register: lane.Register, Lane: lane, Unread: []string{}}, wanted: listFilter{lanes: ident.ChosenLanes{lane}}}
	b.wanted.repo, err = v.RepoName(q.Repo)
	if err != nil {
		return answer, err
	}
	for _, step := range []func() error{
		func() error { return v.checkRepoIsKnown(ctx, q.Repo) },
		func() error { return b.setSince(ctx, q.Since) },
		func() error { return b.addCurrentState(ctx, q.Trees) },
		func() error { return b.addLandingsAndFreezes(ctx) },
		func() error { return b.addLastNote(ctx) },
		func() error { return b.addWorktrees(ctx, q.Trees) },
		func() error { return b.addEventsAndRulings(ctx) },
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

// laneOrSession returns the lane that a typed name means. If no lane has that name, it tries the name as the start of a
// session's id.
func (v *View) laneOrSession(ctx context.Context, typed string) (ident.Lane, error) {
	typed = strings.TrimPrefix(strings.TrimSpace(typed), register.LanePrefix)
	lane, notFound := v.OneLane(ctx, cmp.Or(typed, " "))
	if fault.KindOf(notFound) != fault.NotFound {
		return lane, notFound
	}
	lanes, err := v.lanesOfSession(ctx, register.Fold(typed))
	if err == nil && len(lanes) > 1 {
		lanes, err = v.preferLanesWithRowSession(ctx, lanes, register.Fold(typed))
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

// preferLanesWithRowSession narrows the lanes that a session's id fits to those whose row in LANES.md has it as the
// latest session. In the other lanes, that session may only have written a single line. If no row has the session as
// its latest, all the lanes are returned.
func (v *View) preferLanesWithRowSession(ctx context.Context, lanes []ident.Lane, session string) ([]ident.Lane, error) {
	states, err := v.States(ctx)
	if withRowSession := lists.Where(lanes, func(lane ident.Lane) bool {
		return strings.HasPrefix(record.Value(states.Of(lane).RowSession), session)
	}); len(withRowSession) > 0 {
		return withRowSession, err
	}
	return lanes, err
}

// briefBuilder holds a LaneBrief that is being built, and the state that the building steps share.
type briefBuilder struct {
	*View
	brief  LaneBrief
	wanted listFilter
	since  time.Time
	facts  finding.Facts
	notes  []Note
}

// addCurrentState loads b.facts, and adds the lane's incidents, obstructions, holds, state and handoff path to the
// brief.
func (b *briefBuilder) addCurrentState(ctx context.Context, trees *Trees) (err error) {
	brief, lane := &b.brief, b.brief.Lane
	b.facts, err = b.Facts(ctx, b.wanted.lanes, b.Now.Add(-breachLifetime), trees)
	if err != nil {
		return err
	}
	brief.Incidents = b.wanted.keepIncidents(incident.Group(b.facts))
	brief.Obstructions = func() []incident.Obstruction {
		return lists.Where(incident.Obstructions(b.facts), func(o incident.Obstruction) bool { return o.Involves(lane) })
	}
	brief.Holds = holdsWhere(b.facts.Holds, func(h *finding.Hold) bool { return b.wanted.passes(h.PresentLane, h.Repo()) })
	slices.SortStableFunc(brief.Holds, func(a, b Hold) int { return cmp.Compare(a.Object, b.Object) })
	brief.State = cmp.Or(b.facts.States.Of(lane).State, rules.StateNotKnown)
	brief.HandoffPath, err = b.handoffPath(ctx, lane)
	return err
}

// addWorktrees adds the lane's worktrees that have unsaved work, and records in Unread any worktrees that could not be
// checked.
func (b *briefBuilder) addWorktrees(ctx context.Context, trees *Trees) error {
	if failure := trees.readFailure(); trees == nil || failure != nil {
		b.brief.Unread = append(b.brief.Unread, failure...)
		return nil
	}
	laneTrees, err := b.WorktreesOfLane(ctx, b.brief.Lane, trees.Items)
	b.brief.Worktrees = lists.Where(laneTrees, Worktree.IsUnsaved)
	for _, tree := range lists.Where(laneTrees, Worktree.LacksChangeCounts) {
		b.brief.Unread = append(b.brief.Unread, fmt.Sprintf("its worktrees on %s: %s", tree.Workstation, cmp.Or(record.Value(tree.Unread), "no counts for "+tree.Path)))
	}
	if workstation := trees.UnlistedWorkstation(b.facts.States.Of(b.brief.Lane).Workstation); workstation != "" {
		b.brief.Unread = append(b.brief.Unread, "its worktrees on "+workstation+": that workstation's were not listed")
	}
	return err
}

// concernKeys returns the keys of the objects that the brief is about: the objects that the lane has open now or had
// open at b.since, and the objects linked to any of those.
func (b *briefBuilder) concernKeys(ctx context.Context) ([]string, error) {
	lane := b.brief.Lane
	logs, _ := b.facts.Directories.Of(lane.Register).Find(lane.Name)
	spans, err := b.Rows.SpansOf(ctx, lane.Register.Source, logs)
	if err != nil {
		return nil, err
	}
	sinceEpoch := b.since.Unix()
	keys := lists.Distinct(lists.Where(spans, func(span record.HoldSpan) bool {
		heldAtSince := record.Value(span.OpenedEpoch) <= sinceEpoch && record.Value(span.ClosedEpoch) > sinceEpoch
		return (span.Closed == 0 || heldAtSince) && matchesFilter(b.wanted.repo, record.Value(span.Repo))
	}), func(span record.HoldSpan) string { return span.ObjectKey })
	if len(keys) == 0 {
		return nil, nil
	}
	linked, err := b.linkedObjects(ctx, keys)
	return append(keys, lists.Map(linked, Linked.objectKey)...), err
}

// maxArrivalDelay is the longest time that we expect between a line's time stamp and its arrival in the register. A
// brief starts its events this much early, since a lane that paused at 10:00 may not have seen a line stamped 09:50.
const maxArrivalDelay = 15 * time.Minute

// addEventsAndRulings adds the rulings on the lane's concerns, and what other lanes have written about those concerns
// since the brief's start.
func (b *briefBuilder) addEventsAndRulings(ctx context.Context) error {
	keys, err := b.concernKeys(ctx)
	if err != nil {
		return err
	}
	rulings, err := b.eventsAbout(ctx, keys, rules.AllTime.Since, register.Ruled)
	if err != nil {
		return err
	}
	events, err := b.eventsAbout(ctx, keys, b.since.Add(-maxArrivalDelay).Unix())
	byOthers := lists.Where(b.timelineItems(events), func(e TimelineItem) bool { return record.Value(e.Lane) != b.brief.Lane && e.Verb != register.Ruled })
	b.brief.Rulings, b.brief.Events = b.timelineItems(rulings), append([]TimelineItem{}, EachLandingOnce(byOthers)...)
	b.brief.Unread = append(b.brief.Unread, b.facts.DescribeUnreadableAbout(b.brief.Lane, keys)...)
	return err
}
