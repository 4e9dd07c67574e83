package reads

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"lanes-index/internal/fault"
	"lanes-index/internal/lists"
	"lanes-index/internal/record"
	"lanes-index/internal/register"
	"lanes-index/internal/rules"
)

// The types of subject.
const (
	LaneSubject    = "lane"
	RepoSubject    = "repo"
	ObjectSubject  = "object"
	SessionSubject = "session" // only for a prefix that fits several lanes
)

// Subject is what a typed word stands for.
type Subject struct {
	From
	Type string `json:"type"`
	Name string `json:"name"`
	// Session is the id or prefix by which a lane was found.
	Session string `json:"session,omitempty"`
	// Lanes has the lane, or every lane that a session's prefix fits.
	Lanes []string `json:"-"`
}

const shortestSessionPrefix = 8

// Identify finds the lane, object, repository or session that a word means, in that order.
func (v *View) Identify(ctx context.Context, typed string) (Subject, error) {
	typed = register.Sanitize(strings.TrimSpace(typed))
	directory, err := v.Directory(ctx)
	if err != nil {
		return Subject{}, err
	}
	if lane, found := directory.Find(v.bare(strings.TrimPrefix(typed, register.LanePrefix))); found {
		return Subject{Type: LaneSubject, Name: lane.Name, Lanes: []string{lane.Name}}, nil
	}
	if object := v.typedObject(typed); object.WellFormed() {
		return Subject{Type: ObjectSubject, Name: object.Name}, nil
	}
	if strings.Contains(typed, "/") || v.repos.Has(typed) || v.shared.Has(typed) {
		return Subject{Type: RepoSubject, Name: v.repoName(typed)}, v.checkRepo(ctx, typed)
	}
	lanes, err := v.lanesOfSession(ctx, register.Fold(typed))
	switch {
	case err != nil:
		return Subject{}, err
	case len(lanes) == 1:
		return Subject{Type: LaneSubject, Name: lanes[0], Session: typed, Lanes: lanes}, nil
	case len(lanes) > 1:
		return Subject{Type: SessionSubject, Name: typed, Session: typed, Lanes: lanes}, nil
	}
	return Subject{}, unknown("lane, repository or session", typed, directory.All(),
		"give a lane, owner/repo, owner/repo#12, or 8 or more characters of a session's id")
}

func (v *View) lanesOfSession(ctx context.Context, prefix string) ([]string, error) {
	prefix, _, _ = strings.Cut(prefix, "@") // as a line has it, with the workstation
	if len(prefix) < shortestSessionPrefix || !register.IsLaneName(prefix) {
		return nil, nil
	}
	sessions, err := v.rows.Sessions(ctx, prefix)
	if err != nil {
		return nil, err
	}
	lanes := lists.Distinct(sessions, func(session record.LaneSession) string { return session.Lane })
	roster, err := v.rows.Roster(ctx)
	for _, row := range roster.Lanes {
		var ids []string
		_ = json.Unmarshal([]byte(record.Value(row.SessionIDs)), &ids) // a damaged list names none
		if slices.ContainsFunc(ids, func(id string) bool { return strings.HasPrefix(id, prefix) }) {
			lanes = append(lanes, v.directory.Present(record.Value(row.Lane)))
		}
	}
	slices.Sort(lanes)
	return slices.Compact(lanes), err
}

// Card is all that matters now of a lane, a repository or an object.
type Card struct {
	Subject
	// State is the lane's, frozen or not frozen, or the word of the verdict.
	State   string   `json:"state"`
	Verdict *Verdict `json:"verdict,omitempty"`
	// Lanes has the lane itself, those whose home the repository is, or those that a session's prefix fits.
	Lanes     []Lane         `json:"lanes"`
	Holds     []Hold         `json:"holds"`
	Landings  []Landing      `json:"landings"`
	Attention []Finding      `json:"attention"`
	Events    []TimelineItem `json:"events"`
	// Rulings are those on an object and on what is linked to it, oldest first.
	Rulings []TimelineItem `json:"rulings"`
	Linked  []Linked       `json:"linked"`
	// HandoffPath is that in a lane's row.
	HandoffPath *string `json:"handoff_path"`
}

// The states of a repository.
const (
	Frozen    = "frozen"
	NotFrozen = "not frozen"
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
func (q Show) Ask(ctx context.Context, v *View) (Answer[Card], error) {
	answer := Answer[Card]{merge: q.merge}
	subject, err := q.subject(ctx, v)
	if err != nil {
		return answer, err
	}
	card := Card{Subject: subject, Lanes: []Lane{}, Holds: []Hold{}, Landings: []Landing{}, Attention: []Finding{}, Events: []TimelineItem{}, Rulings: []TimelineItem{}, Linked: []Linked{}}
	filter := rules.EventFilter{Window: rules.AllTime, Limit: max(cmp.Or(q.Events, 10), 0)}
	switch subject.Type {
	case SessionSubject:
		all, err := v.lanes(ctx, "")
		card.State = fmt.Sprintf("fits %d lanes", len(subject.Lanes))
		card.Lanes = lists.Where(all, func(lane Lane) bool { return slices.Contains(subject.Lanes, lane.Lane) })
		answer.Items = []Card{card}
		return answer, err
	case LaneSubject:
		filter.Lane = subject.Name
		err = card.fill(ctx, v, subject.Name, "")
		answer.elsewhere = v.lookAround(card.Holds, card.Lanes)
		if err == nil {
			card.HandoffPath, err = v.handoffPath(ctx, subject.Name)
		}
	case RepoSubject:
		filter.Repo = subject.Name
		err = card.fill(ctx, v, "", subject.Name)
		answer.elsewhere = v.lookFor(nil, subject.Name)
		if err == nil {
			answer.Notes, err = v.doubtThaw(ctx, subject.Name)
		}
	default:
		filter.ObjectKey = v.typedObject(q.What).Key
		var who Answer[Hold]
		who, err = card.fillObject(ctx, v, q.What)
		answer.Notes, answer.unlessKnownElsewhere, answer.elsewhere = who.Notes, who.unlessKnownElsewhere, who.elsewhere
	}
	if err != nil {
		return answer, err
	}
	events, _, err := v.eventsWithLinks(ctx, filter, q.Linked, false)
	card.Events = timelineItems(events)
	answer.Items = []Card{card}
	return answer, err
}

func (q Show) subject(ctx context.Context, v *View) (Subject, error) {
	switch q.Type {
	case LaneSubject:
		name, err := v.laneName(ctx, cmp.Or(q.What, " "))
		return Subject{Type: LaneSubject, Name: name}, err
	case RepoSubject:
		return Subject{Type: RepoSubject, Name: v.repoName(q.What)}, v.checkRepo(ctx, cmp.Or(q.What, " "))
	case ObjectSubject:
		return Subject{Type: ObjectSubject, Name: v.typedObject(q.What).Name}, nil
	}
	subject, err := v.Identify(ctx, q.What)
	isNumber := register.IsDigits(q.What) && len(q.What) < shortestSessionPrefix
	if fault.KindOf(err) == fault.NotFound && (isNumber || strings.ContainsAny(q.What, "#:")) {
		// A line may have been written on it all the same. If none was, who says what to type.
		return Subject{Type: ObjectSubject, Name: q.What}, nil
	}
	return subject, err
}

// doubtThaw notes the freeze lines on a repository that do not count, so that a typo does not read as not frozen.
func (v *View) doubtThaw(ctx context.Context, repo string) (notes []string, _ error) {
	lost, err := v.rows.LostLines(ctx)
	for _, line := range lists.Where(lost, func(line record.LostLine) bool { return line.Subject == rules.FrozenMain(repo) }) {
		notes = append(notes, fmt.Sprintf("%s:%d was meant as a freeze line on it, and does not count; see `lanes-index incidents`", line.File, line.Ordinal))
	}
	slices.Sort(notes)
	return notes, err
}

// handoffPath is nil if the lane has no row, or its cell is empty or a dash.
func (v *View) handoffPath(ctx context.Context, lane string) (*string, error) {
	rows, err := v.rows.RowsOf(ctx, lane)
	if err != nil || len(rows) == 0 || strings.Trim(record.Value(rows[0].HandoffPath), "-–—") == "" {
		return nil, err
	}
	return rows[0].HandoffPath, nil
}

// fill covers a lane or a repository.
func (c *Card) fill(ctx context.Context, v *View, lane, repo string) error {
	lanes, err := v.lanes(ctx, lane)
	if err != nil {
		return err
	}
	positions, err := v.openPositions(ctx, lane)
	if err != nil {
		return err
	}
	landings, err := v.openLandings(ctx)
	if err != nil {
		return err
	}
	concerns, err := v.concerns(ctx, lane, repo)
	c.Lanes = lists.Where(lanes, func(l Lane) bool { return matches(repo, register.Fold(record.Value(l.Home))) })
	c.Holds = lists.Where(positions, func(h Hold) bool { return h.Holds && matches(lane, h.PresentLane) && matches(repo, h.Repo()) })
	c.Landings = lists.Where(landings, func(l Landing) bool { return matches(lane, l.PresentLane) && matches(repo, l.RepoName()) })
	c.Attention = lists.Where(concerns, func(c Finding) bool {
		return matches(lane, record.Value(c.Lane)) && matches(repo, record.Value(c.Repo))
	})
	switch {
	case lane == "" && slices.ContainsFunc(c.Landings, func(l Landing) bool { return l.Kind == register.Hold }):
		c.State = Frozen
	case lane == "":
		c.State = NotFrozen
	case len(c.Lanes) == 0: // it has written in LANES.md, and has neither row nor log
		c.State = rules.NoLog
	default:
		c.State = c.Lanes[0].State
	}
	return err
}

func (c *Card) fillObject(ctx context.Context, v *View, typed string) (Answer[Hold], error) {
	who, err := Who{typed}.Ask(ctx, v)
	if err != nil {
		return who, err
	}
	c.State, c.Verdict, c.Holds = who.Verdict.Word, who.Verdict, append(c.Holds, who.Items...)
	object := v.typedObject(typed)
	landings, err := v.openLandings(ctx)
	if err != nil {
		return who, err
	}
	c.Landings = lists.Where(landings, func(l Landing) bool {
		return v.parseObject(l.Object()).Key == object.Key || l.Kind == register.Hold && l.Repo != nil && l.RepoName() == object.Repo
	})
	inLogs := lists.Where(who.Items, func(h Hold) bool { return h.File != register.RegisterPath })
	concerns, err := v.concernsAbout(ctx, inLogs, "")
	c.Attention = lists.Where(concerns, func(c Finding) bool { return c.Object != nil && v.parseObject(*c.Object).Key == object.Key })
	if err != nil {
		return who, err
	}
	return who, c.fillLinks(ctx, v, object)
}
