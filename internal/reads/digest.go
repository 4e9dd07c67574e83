package reads

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"lanes-index/internal/fault"
	"lanes-index/internal/figures"
	"lanes-index/internal/finding"
	"lanes-index/internal/ident"
	"lanes-index/internal/incident"
	"lanes-index/internal/lists"
	"lanes-index/internal/loader"
	"lanes-index/internal/record"
	"lanes-index/internal/register"
	"lanes-index/internal/rules"
)

// DigestBrief is what happened in a period, and what is wrong now.
type DigestBrief struct {
	Register  *ident.Register  `json:"source,omitzero"`
	Since     string           `json:"since"`
	Repos     []figures.Change `json:"repos"`
	Takeovers []TimelineItem   `json:"takeovers"`
	Rulings   []TimelineItem   `json:"rulings"`
	// Lanes has the lines with which a lane started or ended.
	Lanes   []TimelineItem `json:"lanes"`
	Freezes []PastFreeze   `json:"freezes"`
	// Collisions are those that ended in the period.
	Collisions []finding.PastCollision `json:"collisions"`
	Incidents  []DigestIncident        `json:"incidents"`
	// ToTidy counts the incidents of that level, which are not listed.
	ToTidy int `json:"to_tidy"`
	// Unread says what could not be read, and so may be missing.
	Unread []string `json:"unread"`

	// member is the register to which it keeps, or is nil.
	member *ident.Register
}

// PastFreeze is one that began or ended in the period. ClosedUTC is nil while it is open.
type PastFreeze struct {
	Register  *ident.Register `json:"source,omitzero"`
	Repo      *string         `json:"repo"`
	Lane      ident.Lane      `json:"lane"`
	Reason    string          `json:"reason"`
	State     string          `json:"state"`
	OpenedUTC *string         `json:"opened_utc"`
	ClosedUTC *string         `json:"closed_utc"`

	Line  ident.Line  `json:"-"`
	Mains rules.Mains `json:"-"`
}

// DigestIncident is an incident, and whether it began in the period.
type DigestIncident struct {
	incident.Incident
	New bool `json:"new"`
}

// Digest asks for a lead's brief.
type Digest struct {
	Repo, Since string
	Trees       *Trees
}

func (q Digest) since(v *View) (time.Time, error) {
	if q.Since == "" {
		return v.Now.Add(-usualPeriod), nil
	}
	return v.pastTime(q.Since)
}

// pastTime reads the --since of a brief, where one that has not come would read as nothing having happened.
func (v *View) pastTime(typed string) (time.Time, error) {
	since, err := v.When(v.Now, time.Time{}, "since", typed)
	if err == nil && since.After(v.Now) {
		err = fault.BadInput.Errorf("--since %s has not come yet; give a time in the past", typed)
	}
	return since, err
}

// Ask is a Question with one item.
func (q Digest) Ask(ctx context.Context, v *View) (Answer[DigestBrief], error) {
	answer := Answer[DigestBrief]{}
	since, err := q.since(v)
	if err == nil {
		err = v.checkRepo(ctx, q.Repo)
	}
	if err != nil {
		return answer, err
	}
	repo, _ := v.RepoName(q.Repo) // checkRepo has read it
	member := v.Member
	if repo != "" { // A repository belongs to nobody.
		member = nil
	}
	brief := DigestBrief{Register: cmp.Or(member, v.whole()), member: member, Since: register.Stamp(since), Incidents: []DigestIncident{}}
	// The events come first, since from the sources they leave the logs loaded for the rest.
	period := rules.Window{Since: since.Unix(), Until: v.Now.Add(rules.ClockSlack).Unix()}
	if err := brief.addEvents(ctx, v, repo, period); err != nil {
		return answer, err
	}
	past, err := v.collisionsAround(ctx, period)
	if err != nil {
		return answer, err
	}
	brief.Collisions = lists.Where(past.all, func(c finding.PastCollision) bool {
		return c.EndedIn(period) && matches(repo, c.Repo) && c.Concerns(member)
	})
	// The breaches are those of the period, and those that are incidents now.
	facts, err := v.Facts(ctx, nil, slices.MinFunc([]time.Time{since, v.Now.Add(-breachesLast)}, time.Time.Compare), q.Trees)
	if err != nil {
		return answer, err
	}
	brief.Unread = append(append([]string{}, q.Trees.failure()...), lists.Map(v.doubtTrees(q.Trees, facts), Note.String)...)
	answer.Notes = counting(OthersHaveIncidents, brief.addIncidents(filter{repo: repo}.among(incident.Group(facts)), since))
	err = cmp.Or(brief.addFreezes(ctx, v, repo, period), brief.addLandings(ctx, v, repo, rules.Window{Since: period.Since, Until: v.Now.Unix() + 1}))
	brief.Unread = append(brief.Unread, v.unreadRegisters()...)
	answer.Items = []DigestBrief{brief}
	return answer, err
}

// addIncidents returns how many it would have listed, had they concerned the member.
func (b *DigestBrief) addIncidents(all []incident.Incident, since time.Time) (ofOthers int) {
	for _, i := range all {
		switch {
		case !concerns(b.member, i):
			ofOthers += int(record.Flag(i.Level != incident.Tidy))
		case i.Level == incident.Tidy:
			b.ToTidy++
		default:
			b.Incidents = append(b.Incidents, DigestIncident{i, !i.Began.Before(since)})
		}
	}
	return ofOthers
}
func (b *DigestBrief) addLandings(ctx context.Context, v *View, repo string, period rules.Window) error {
	withPeriodBefore := rules.Window{Since: 2*period.Since - v.Now.Unix(), Until: period.Until}
	report, err := v.landedReport(ctx, b.member, repo, withPeriodBefore)
	changes, unmatched := report.Changes(period.Since)
	b.Repos = changes
	if unmatched > 0 {
		b.Unread = append(b.Unread, fmt.Sprintf("%d pull request(s) with a LANDED have no LANDING, and are not counted", unmatched))
	}
	return err
}

func (b *DigestBrief) addEvents(ctx context.Context, v *View, repo string, period rules.Window) error {
	events, _, err := v.eventsWithLinks(ctx, loader.EventFilter{Repo: repo, Verbs: register.MilestoneVerbs, Window: period}, true, false)
	items := lists.Where(v.timelineItems(events), func(e TimelineItem) bool { return isOf(b.member, e.Register) })
	b.Takeovers = lists.Where(items, func(e TimelineItem) bool { return e.Verb == register.Takeover })
	b.Rulings = lists.Where(items, func(e TimelineItem) bool { return e.Verb == register.Ruled })
	b.Lanes = lists.Where(items, func(e TimelineItem) bool { return register.IsStateVerb(e.Verb) && !register.IsFork(e.Text) })
	return err
}

// addFreezes has them in the order in which they began.
func (b *DigestBrief) addFreezes(ctx context.Context, v *View, repo string, period rules.Window) error {
	account, err := v.Freezes(ctx, repo, period)
	isInside := func(epoch *int64) bool { return epoch != nil && period.Holds(*epoch) }
	b.Freezes = make([]PastFreeze, 0, len(account.Freezes))
	for _, f := range account.On(repo) {
		if isOf(b.member, f.Line.Register) && (isInside(f.Row.OpenedEpoch) || isInside(f.Row.ClosedEpoch)) {
			b.Freezes = append(b.Freezes, PastFreeze{
				Register: f.Line.Register, Repo: record.NullIfEmpty(f.Spelling), Lane: f.PresentLane, Reason: record.Value(f.Row.Reason),
				State: f.Row.State, OpenedUTC: f.Row.OpenedUTC, ClosedUTC: f.Row.ClosedUTC, Line: f.Line, Mains: f.Mains,
			})
		}
	}
	return err
}
