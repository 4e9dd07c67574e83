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

// Card is all that matters now of a lane, a repository or an object.
type Card struct {
	Subject
	// State is the lane's, frozen or not frozen, or the word of the verdict.
	State   string           `json:"state"`
	Verdict *finding.Verdict `json:"verdict,omitempty"`
	// Troubles are those of an object.
	Troubles finding.Troubles `json:"troubles"`
	// Lanes has the lane itself, those whose home the repository is, or those that a session's prefix fits.
	Lanes    []Lane    `json:"lanes"`
	Holds    []Hold    `json:"holds"`
	Landings []Landing `json:"landings"`
	// Queued has the places in a repository's queue, or a lane's in any.
	Queued    []Landing         `json:"queued"`
	Attention []finding.Finding `json:"attention"`
	Events    []TimelineItem    `json:"events"`
	// Rulings are those on an object and on what is linked to it, oldest first.
	Rulings []TimelineItem `json:"rulings"`
	Linked  []Linked       `json:"linked"`
	// Phases is nil unless it is a pull request.
	Phases *finding.Phases `json:"phases"`
	// Outcome is nil unless it is a pull request that has landed or is closed.
	Outcome *finding.Outcome `json:"outcome"`
	// HandoffPath is that in a lane's row.
	HandoffPath *string `json:"handoff_path"`
}

// The states of a repository.
const (
	Frozen    = "frozen"
	NotFrozen = "not frozen"
	// NotKnownFrozen stands for NotFrozen when a register could not answer, or its LANES.md cannot be read.
	NotKnownFrozen = "not known to be frozen"
)

// Show asks for one card.
type Show struct {
	What string
	// Type, if set, is what What is known to be.
	Type string
	// Events is how many of the latest to include: 10 if it is 0, and all if it is negative.
	Events int
	// Linked adds to them the lines that have the subject in their payloads.
	Linked bool
}

// Ask is a Question with one item.
func (q Show) Ask(ctx context.Context, v *View) (answer Answer[Card], _ error) {
	q.What = v.objectWithin(ctx, q.What)
	subject, err := q.subject(ctx, v)
	if err != nil {
		return answer, err
	}
	card := Card{
		Subject: subject, Troubles: finding.Troubles{}, Lanes: []Lane{}, Holds: []Hold{}, Landings: []Landing{}, Queued: []Landing{},
		Attention: []finding.Finding{}, Events: []TimelineItem{}, Rulings: []TimelineItem{}, Linked: []Linked{},
	}
	about := loader.EventFilter{Window: rules.AllTime, Limit: max(cmp.Or(q.Events, 10), 0)}
	switch subject.Type {
	case SessionSubject:
		card.State = fmt.Sprintf("fits %d lanes", len(subject.Lanes))
		all, err := v.lanes(ctx, nil)
		card.Lanes = lists.Where(all, func(lane Lane) bool { return slices.Contains(subject.Lanes, lane.Lane) })
		answer.Items = []Card{card}
		return answer, err
	case LaneSubject:
		about.Lanes = subject.Lanes
	case RepoSubject:
		about.Repo = subject.Name
	default:
		object, _ := v.typedObject(q.What) // who reports it
		about.ObjectKey = object.Key
	}
	// The events come first, since from the sources their pass over LANES.md serves the rest.
	events, _, err := v.eventsWithLinks(ctx, about, q.Linked, false)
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

func (q Show) subject(ctx context.Context, v *View) (Subject, error) {
	switch q.Type {
	case LaneSubject:
		lane, err := v.OneLane(ctx, cmp.Or(q.What, " "))
		return laneSubject(lane), err
	case RepoSubject:
		return v.repoSubject(ctx, cmp.Or(q.What, " "))
	case ObjectSubject:
		object, err := v.typedObject(q.What)
		return Subject{Register: v.whole(), Type: ObjectSubject, Name: object.Name}, err
	}
	subject, err := v.Identify(ctx, q.What)
	if err == nil && subject.Type == LaneSubject {
		lane, err := v.onlyLane(q.What, subject.Lanes)
		if err != nil {
			return subject, err
		}
		subject.Register, subject.Name, subject.Lanes = lane.Register, lane.InJSON(lane.Register), []ident.Lane{lane}
	}
	isNumber := register.IsDigits(q.What) && len(q.What) < shortestSessionPrefix
	if fault.KindOf(err) == fault.NotFound && (isNumber || strings.ContainsAny(q.What, "#:")) {
		// A line may have been written on it all the same. If none was, who says what to type.
		return Subject{Register: v.whole(), Type: ObjectSubject, Name: q.What}, nil
	}
	return subject, err
}

// fill has the lists that a lane's card and a repository's share.
func (c *Card) fill(ctx context.Context, v *View, wanted filter) error {
	lanes, err := v.lanes(ctx, wanted.lanes)
	if err != nil {
		return err
	}
	holds, err := v.openHolds(ctx, wanted.lanes)
	if err != nil {
		return err
	}
	if err := v.markOutcomesOn(ctx, wanted); err != nil {
		return err
	}
	landings, err := v.openLandings(ctx)
	if err != nil {
		return err
	}
	c.Lanes = lists.Where(lanes, func(l Lane) bool { return matches(wanted.repo, l.homeName()) })
	c.Holds = holdsWhere(holds, func(h *finding.Hold) bool { return h.Holds && wanted.passes(h.PresentLane, h.Repo()) })
	c.Landings = lists.Where(landings, func(l Landing) bool { return wanted.passesOn(l.PresentLane, l.Mains) })
	c.Attention, err = v.findings(ctx, wanted)
	if err == nil {
		c.Queued, err = v.queued(ctx, wanted)
	}
	if err != nil {
		return err
	}
	return v.mark(ctx, LinesOf(c.Holds))
}

func (c *Card) fillLane(ctx context.Context, v *View) (err error) {
	if err := c.fill(ctx, v, filter{lanes: c.Subject.Lanes}); err != nil {
		return err
	}
	c.State = rules.NoLog // unless it has a row or a log, it has written only in LANES.md
	for _, lane := range c.Lanes {
		c.State = lane.State
	}
	c.HandoffPath, err = v.handoffPath(ctx, c.Subject.Lanes[0])
	return err
}

// handoffPath is nil if the lane has no row, or its cell is empty or a dash.
func (v *View) handoffPath(ctx context.Context, lane ident.Lane) (*string, error) {
	rows, err := v.Rows.RowsOf(ctx, lane)
	if err != nil || len(rows) == 0 || strings.Trim(record.Value(rows[0].HandoffPath), "-–—") == "" {
		return nil, err
	}
	return rows[0].HandoffPath, nil
}

func (c *Card) fillRepo(ctx context.Context, v *View, answer *Answer[Card]) (err error) {
	if err := c.fill(ctx, v, filter{repo: c.Name}); err != nil {
		return err
	}
	switch {
	case slices.ContainsFunc(c.Landings, func(l Landing) bool { return l.Kind == register.Hold }):
		c.State = Frozen
	case !v.seesAllOf(c.Name):
		c.State = NotKnownFrozen
	default:
		c.State = NotFrozen
	}
	answer.Notes, err = v.doubtThaw(ctx, c.Name)
	answer.Notes = append(presumedOn(c.Landings, c.Name), answer.Notes...)
	if err != nil || c.State == Frozen {
		return err
	}
	open, err := v.openLandings(ctx)
	if err != nil {
		return err
	}
	problems, err := v.Rows.RegisterProblems(ctx)
	illegible := v.doubtFiles(problems)
	if len(illegible) > 0 {
		c.State = NotKnownFrozen
	}
	answer.Notes = slices.Concat(answer.Notes, unplacedFreezes(open), illegible)
	return err
}

// doubtThaw notes the freeze lines on a repository that do not count, so that a typo does not read as not frozen.
func (v *View) doubtThaw(ctx context.Context, repo string) (notes []Note, _ error) {
	lost, err := v.lostLines(ctx)
	for _, row := range lost {
		if row.Subject == rules.FrozenMain(repo) {
			notes = append(notes, Note{Kind: FreezeLineDoesNotCount, Line: v.lineOf(row)})
		}
	}
	slices.SortFunc(notes, func(a, b Note) int { return cmp.Compare(a.String(), b.String()) })
	return notes, err
}

func (c *Card) fillObject(ctx context.Context, v *View, typed string, answer *Answer[Card]) error {
	who, err := Who{typed}.Ask(ctx, v)
	if err != nil {
		return err
	}
	answer.Notes, answer.Verdict = who.Notes, who.Verdict
	c.State, c.Verdict, c.Holds = who.Verdict.Word, who.Verdict, who.Items
	object, _ := v.typedObject(typed) // who has read it
	lines := LinesOf(who.Items)
	findings, err := v.findingsAbout(ctx, lists.Where(lines, func(h *finding.Hold) bool { return h.Landing == nil }), "")
	if err != nil {
		return err
	}
	open, err := v.Unsettled(ctx)
	if err != nil {
		return err
	}
	isLanding := lists.Set(lists.Map(open.LandingsOf(object), func(l *finding.Landing) ident.Line { return l.Line }))
	c.Attention = lists.Where(findings, func(f finding.Finding) bool {
		return isLanding[f.Line()] || f.Object != nil && f.Register.Object(*f.Object).Key == object.Key
	})
	if err := v.mark(ctx, LinesOf(c.Holds)); err != nil {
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
		return l.key() == object.Key || l.Mains.Has(object.Repo) && (l.Kind == register.Hold || rules.CanonicalNumber(*l.PR) == rules.CanonicalNumber(object.Number))
	})
	if err := c.fillStory(ctx, v, object); err != nil {
		return err
	}
	return c.fillLinks(ctx, v, object)
}
