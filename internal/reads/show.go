package reads

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"lanes-index/internal/fault"
	"lanes-index/internal/finding"
	"lanes-index/internal/ident"
	"lanes-index/internal/lists"
	"lanes-index/internal/loader"
	"lanes-index/internal/record"
	"lanes-index/internal/register"
	"lanes-index/internal/rules"
)

// Card is everything that matters now about one lane, repository or object, as `show` prints it.
type Card struct {
	Subject
	// State depends on the subject. It is a state such as PAUSED for a lane, "frozen" or the like for a repository, a
	// verdict such as HELD for an object, and a count such as "fits 2 lanes" for the start of a session's id.
	State   string           `json:"state"`
	Verdict *finding.Verdict `json:"verdict,omitempty"`
	// Troubles lists what is wrong with an object, such as a conflict. It is empty for other subjects.
	Troubles finding.Troubles `json:"troubles"`
	// Lanes depends on the subject. A lane's card has that lane, a repository's card has the lanes whose home is that
	// repository, and a session's card has the lanes with a session id that starts with the typed text.
	Lanes    []Lane    `json:"lanes"`
	Holds    []Hold    `json:"holds"`
	Landings []Landing `json:"landings"`
	// Queued lists the places in a repository's freeze queue, or a lane's places in every such queue.
	Queued    []Landing         `json:"queued"`
	Attention []finding.Finding `json:"attention"`
	Events    []TimelineItem    `json:"events"`
	// Rulings lists the rulings on an object and on the objects linked to it, oldest first.
	Rulings []TimelineItem `json:"rulings"`
	Linked  []Linked       `json:"linked"`
	// Phases is nil unless the subject is a pull request.
	Phases *finding.Phases `json:"phases"`
	// Outcome is nil unless the subject is a pull request that has landed or is closed.
	Outcome *finding.PullOutcome `json:"outcome"`
	// HandoffPath is the path of the handoff file in a lane's row, or is nil if there is none.
	HandoffPath *string `json:"handoff_path"`
}

// These are the values of Card.State for a repository.
const (
	Frozen    = "frozen"
	NotFrozen = "not frozen"
	// NotKnownFrozen replaces NotFrozen when a register could not answer, or a LANES.md cannot be read.
	NotKnownFrozen = "not known to be frozen"
)

// Show asks for the Card of the lane, repository, object or session that What names.
type Show struct {
	What string
	// Type is the subject type of What, such as LaneSubject, if the caller knows it. If Type is empty, Ask works it
	// out.
	Type string
	// Events is how many of the latest events to include. Zero means 10, and a negative number means all.
	Events int
	// Linked also includes the events that name the subject only in their payloads.
	Linked bool
}

// Ask returns the subject's card as the answer's only item.
func (q Show) Ask(ctx context.Context, v *View) (answer Answer[Card], _ error) {
	q.What = v.objectInPastedText(ctx, q.What)
	subject, err := q.findSubject(ctx, v)
	if err != nil {
		return answer, err
	}
	card := Card{
		Subject: subject, Troubles: finding.Troubles{}, Lanes: []Lane{}, Holds: []Hold{}, Landings: []Landing{}, Queued: []Landing{},
		Attention: []finding.Finding{}, Events: []TimelineItem{}, Rulings: []TimelineItem{}, Linked: []Linked{},
	}
	eventFilter := loader.EventFilter{Window: rules.AllTime, Limit: max(cmp.Or(q.Events, 10), 0)}
	switch subject.Type {
	case SessionSubject:
		card.State = fmt.Sprintf("fits %d lanes", len(subject.Lanes))
		all, err := v.describeLanes(ctx, nil)
		card.Lanes = lists.Where(all, func(lane Lane) bool { return slices.Contains(subject.Lanes, lane.Lane) })
		answer.Items = []Card{card}
		return answer, err
	case LaneSubject:
		eventFilter.Lanes = subject.Lanes
	case RepoSubject:
		eventFilter.Repo = subject.Name
	default:
		object, _ := v.parseTypedObject(q.What) // Who.Ask reports this error, when fillObject calls it.
		eventFilter.ObjectKey = object.Key
	}
	// Load the events first. When the view reads the register's files and not the index, the later steps can then reuse
	// the parsed LANES.md.
	events, _, err := v.eventsWithLinks(ctx, eventFilter, q.Linked, false)
	if err != nil {
		return answer, err
	}
	card.Events = v.timelineItems(events)
	switch subject.Type {
	case LaneSubject:
		err = card.fillLane(ctx, v)
	case RepoSubject:
		err = card.fillRepo(ctx, v, &answer)
	default:
		err = card.fillObject(ctx, v, q.What, &answer)
	}
	answer.Items = []Card{card}
	return answer, err
}

// findSubject works out which lane, repository, object or session q.What names.
func (q Show) findSubject(ctx context.Context, v *View) (Subject, error) {
	switch q.Type {
	case LaneSubject:
		lane, err := v.OneLane(ctx, cmp.Or(q.What, " "))
		return laneSubject(lane), err
	case RepoSubject:
		return v.repoSubject(ctx, cmp.Or(q.What, " "))
	case ObjectSubject:
		object, err := v.parseTypedObject(q.What)
		return Subject{Register: v.soleRegisterOrAll(), Type: ObjectSubject, Name: object.Name}, err
	}
	subject, err := v.IdentifySubject(ctx, q.What)
	if err == nil && subject.Type == LaneSubject {
		lane, err := v.chooseLane(q.What, subject.Lanes)
		if err != nil {
			return subject, err
		}
		subject.Register, subject.Name, subject.Lanes = lane.Register, lane.InJSON(lane.Register), []ident.Lane{lane}
	}
	isNumber := register.IsDigits(q.What) && len(q.What) < shortestSessionPrefix
	if fault.KindOf(err) == fault.NotFound && (isNumber || strings.ContainsAny(q.What, "#:")) {
		// The text looks like a malformed object, such as #41, but some log line may have it as its object all the
		// same. If none does, Who.Ask tells the user what to type.
		return Subject{Register: v.soleRegisterOrAll(), Type: ObjectSubject, Name: q.What}, nil
	}
	return subject, err
}

// fillListsForLaneOrRepo fills the lists that both a lane's card and a repository's card have.
func (c *Card) fillListsForLaneOrRepo(ctx context.Context, v *View, wanted listFilter) error {
	lanes, err := v.describeLanes(ctx, wanted.lanes)
	if err != nil {
		return err
	}
	holds, err := v.openHolds(ctx, wanted.lanes)
	if err != nil {
		return err
	}
	if err := v.markOutcomesOfMatchingLandings(ctx, wanted); err != nil {
		return err
	}
	landings, err := v.openLandings(ctx)
	if err != nil {
		return err
	}
	c.Lanes = lists.Where(lanes, func(l Lane) bool { return matchesFilter(wanted.repo, l.homeRepo()) })
	c.Holds = holdsWhere(holds, func(h *finding.Hold) bool { return h.Holds && wanted.passes(h.PresentLane, h.Repo()) })
	c.Landings = lists.Where(landings, func(l Landing) bool { return wanted.passesLandingOrFreeze(l.PresentLane, l.Mains) })
	c.Attention, err = v.findings(ctx, wanted)
	if err == nil {
		c.Queued, err = v.queuePlaces(ctx, wanted)
	}
	if err != nil {
		return err
	}
	return v.markLeftovers(ctx, UnwrapHolds(c.Holds))
}

func (c *Card) fillLane(ctx context.Context, v *View) (err error) {
	if err := c.fillListsForLaneOrRepo(ctx, v, listFilter{lanes: c.Subject.Lanes}); err != nil {
		return err
	}
	// The loop replaces this default, unless the lane has no row and no log, and is known only from its landing or
	// freeze lines.
	c.State = rules.StateNotKnown
	for _, lane := range c.Lanes {
		c.State = lane.State
	}
	c.HandoffPath, err = v.handoffPath(ctx, c.Subject.Lanes[0])
	return err
}

// handoffPath returns the path of a lane's handoff file, from its row in the lanes table. It returns nil if the lane
// has no row, or if the cell is empty or a dash.
func (v *View) handoffPath(ctx context.Context, lane ident.Lane) (*string, error) {
	rows, err := v.Rows.RowsOf(ctx, lane)
	if err != nil || len(rows) == 0 || strings.Trim(record.Value(rows[0].HandoffPath), "-–—") == "" {
		return nil, err
	}
	return rows[0].HandoffPath, nil
}

func (c *Card) fillRepo(ctx context.Context, v *View, answer *Answer[Card]) (err error) {
	if err := c.fillListsForLaneOrRepo(ctx, v, listFilter{repo: c.Name}); err != nil {
		return err
	}
	switch {
	case slices.ContainsFunc(c.Landings, func(l Landing) bool { return l.Kind == register.Hold }):
		c.State = Frozen
	case !v.seesAllLinesOn(c.Name):
		c.State = NotKnownFrozen
	default:
		c.State = NotFrozen
	}
	answer.Notes, err = v.lostFreezeLineNotes(ctx, c.Name)
	answer.Notes = append(presumedRepoNotes(c.Landings, c.Name), answer.Notes...)
	if err != nil || c.State == Frozen {
		return err
	}
	open, err := v.openLandings(ctx)
	if err != nil {
		return err
	}
	problems, err := v.Rows.RegisterProblems(ctx)
	illegible := v.firstIllegibleFileNotes(problems)
	if len(illegible) > 0 {
		c.State = NotKnownFrozen
	}
	answer.Notes = slices.Concat(answer.Notes, freezeWithoutRepoNotes(open), illegible)
	return err
}

// lostFreezeLineNotes returns a note for each freeze line on a repository that does not count, so that a typo in such a
// line does not read as "not frozen".
func (v *View) lostFreezeLineNotes(ctx context.Context, repo string) (notes []Note, _ error) {
	lost, err := v.lostLines(ctx)
	for _, row := range lost {
		if row.Subject == rules.FreezeSubject(repo) {
			notes = append(notes, Note{Kind: FreezeLineDoesNotCount, Line: v.locateLostLine(row)})
		}
	}
	slices.SortFunc(notes, func(a, b Note) int { return cmp.Compare(a.String(), b.String()) })
	return notes, err
}

func (c *Card) fillObject(ctx context.Context, v *View, typed string, answer *Answer[Card]) error {
	whoAnswer, err := Who{typed}.Ask(ctx, v)
	if err != nil {
		return err
	}
	answer.Notes, answer.Verdict = whoAnswer.Notes, whoAnswer.Verdict
	c.State, c.Verdict, c.Holds = whoAnswer.Verdict.Word, whoAnswer.Verdict, whoAnswer.Items
	object, _ := v.parseTypedObject(typed) // Who.Ask has already reported any error in the name.
	lines := UnwrapHolds(whoAnswer.Items)
	findings, err := v.findingsAbout(ctx, lists.Where(lines, func(h *finding.Hold) bool { return h.Landing == nil }), "")
	if err != nil {
		return err
	}
	open, err := v.OpenOnMains(ctx)
	if err != nil {
		return err
	}
	isLanding := lists.Set(lists.Map(open.LandingsOf(object), func(l *finding.Landing) ident.Line { return l.Line }))
	c.Attention = lists.Where(findings, func(f finding.Finding) bool {
		return isLanding[f.Line()] || f.Object != nil && f.Register.Object(*f.Object).Key == object.Key
	})
	if err := v.markLeftovers(ctx, UnwrapHolds(c.Holds)); err != nil {
		return err
	}
	if c.Troubles, err = v.troublesOf(ctx, object, lines); err != nil {
		return err
	}
	landings, err := v.openLandings(ctx)
	if err != nil {
		return err
	}
	c.Landings = lists.Where(landings, func(l Landing) bool {
		return l.objectKey() == object.Key || l.Mains.Has(object.Repo) && (l.Kind == register.Hold || rules.CanonicalNumber(*l.PR) == rules.CanonicalNumber(object.Number))
	})
	if err := c.fillPhasesAndOutcome(ctx, v, object); err != nil {
		return err
	}
	return c.fillLinks(ctx, v, object)
}
