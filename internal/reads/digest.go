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

// DigestBrief is a lead's summary: what happened in a period, and what is wrong now.
type DigestBrief struct {
	Register  *ident.Register             `json:"source,omitzero"`
	Since     string                      `json:"since"`
	Repos     []figures.LandedCountChange `json:"repos"`
	Takeovers []TimelineItem              `json:"takeovers"`
	Rulings   []TimelineItem              `json:"rulings"`
	// Lanes lists the lines with which a lane started, ended or retired in the period.
	Lanes   []TimelineItem `json:"lanes"`
	Freezes []DigestFreeze `json:"freezes"`
	// Collisions lists the collisions that ended in the period.
	Collisions []finding.PastCollision `json:"collisions"`
	Incidents  []DigestIncident        `json:"incidents"`
	// ToTidy counts the incidents of level tidy, which Incidents leaves out.
	ToTidy int `json:"to_tidy"`
	// Unread lists what could not be read, and so may be missing from the digest.
	Unread []string `json:"unread"`

	// member is the one register that the digest covers, or is nil if it covers them all.
	member *ident.Register
}

// DigestFreeze is a freeze that began or ended in a digest's period. ClosedUTC is nil while the freeze is open.
type DigestFreeze struct {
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

// DigestIncident is an open incident in a digest. New means that the incident began in the digest's period.
type DigestIncident struct {
	incident.Incident
	New bool `json:"new"`
}

// Digest asks for a DigestBrief, which is a lead's summary of the period from Since until now.
type Digest struct {
	Repo, Since string
	Trees       *Trees
}

// periodStart returns the time given in Since or, if that is empty, the time a day ago.
func (q Digest) periodStart(v *View) (time.Time, error) {
	if q.Since == "" {
		return v.Now.Add(-defaultLookBack), nil
	}
	return v.parsePastTime(q.Since)
}

// parsePastTime parses the --since of a brief or a digest. It refuses a time in the future, since the empty answer
// would suggest that nothing had happened.
func (v *View) parsePastTime(typed string) (time.Time, error) {
	since, err := v.When(v.Now, time.Time{}, "since", typed)
	if err == nil && since.After(v.Now) {
		err = fault.BadInput.Errorf("--since %s has not come yet; give a time in the past", typed)
	}
	return since, err
}

// Ask returns the digest as the answer's only item.
func (q Digest) Ask(ctx context.Context, v *View) (Answer[DigestBrief], error) {
	answer := Answer[DigestBrief]{}
	since, err := q.periodStart(v)
	if err == nil {
		err = v.checkRepoIsKnown(ctx, q.Repo)
	}
	if err != nil {
		return answer, err
	}
	repo, _ := v.RepoName(q.Repo) // checkRepoIsKnown has already reported any error in the name.
	member := v.Member
	if repo != "" {
		// A repository belongs to no one register, so its digest covers the whole team.
		member = nil
	}
	brief := DigestBrief{Register: cmp.Or(member, v.soleRegisterOrAll()), member: member, Since: register.Stamp(since), Incidents: []DigestIncident{}}
	// Load the events first. When the view reads the register's files and not the index, the later steps can then reuse
	// the parsed logs.
	period := rules.Window{Since: since.Unix(), Until: v.Now.Add(rules.ClockSlack).Unix()}
	if err := brief.addEvents(ctx, v, repo, period); err != nil {
		return answer, err
	}
	past, err := v.collisionsAround(ctx, period)
	if err != nil {
		return answer, err
	}
	brief.Collisions = lists.Where(past.all, func(c finding.PastCollision) bool {
		return c.EndedIn(period) && matchesFilter(repo, c.Repo) && c.Concerns(member)
	})
	// Load the breaches, which are the merges inside another lane's freeze, from the start of the period or from
	// breachLifetime ago, whichever is earlier.
	facts, err := v.Facts(ctx, nil, slices.MinFunc([]time.Time{since, v.Now.Add(-breachLifetime)}, time.Time.Compare), q.Trees)
	if err != nil {
		return answer, err
	}
	brief.Unread = append(append([]string{}, q.Trees.readFailure()...), lists.Map(v.uncheckedWorktreeNotes(q.Trees, facts), Note.String)...)
	answer.Notes = countNote(OthersHaveIncidents, brief.addIncidents(listFilter{repo: repo}.keepIncidents(incident.Group(facts)), since))
	err = cmp.Or(brief.addFreezes(ctx, v, repo, period), brief.addLandings(ctx, v, repo, rules.Window{Since: period.Since, Until: v.Now.Unix() + 1}))
	brief.Unread = append(brief.Unread, v.unreadRegisters()...)
	answer.Items = []DigestBrief{brief}
	return answer, err
}

// addIncidents adds the incidents that concern the digest's register to b.Incidents, except that those of level tidy
// are only counted, in b.ToTidy. It returns how many incidents above level tidy concern only other registers.
func (b *DigestBrief) addIncidents(all []incident.Incident, since time.Time) (ofOthers int) {
	for _, i := range all {
		switch {
		case !concernsMember(b.member, i):
			ofOthers += int(record.Flag(i.Level != incident.Tidy))
		case i.Level == incident.Tidy:
			b.ToTidy++
		default:
			b.Incidents = append(b.Incidents, DigestIncident{i, !i.Began.Before(since)})
		}
	}
	return ofOthers
}

// addLandings adds each repository's landing figures for the period, beside those for an equally long period before it.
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

// addEvents adds the period's takeovers and rulings, and the lines with which lanes started or ended.
func (b *DigestBrief) addEvents(ctx context.Context, v *View, repo string, period rules.Window) error {
	events, _, err := v.eventsWithLinks(ctx, loader.EventFilter{Repo: repo, Verbs: register.MilestoneVerbs, Window: period}, true, false)
	items := lists.Where(v.timelineItems(events), func(e TimelineItem) bool { return belongsToMember(b.member, e.Register) })
	b.Takeovers = lists.Where(items, func(e TimelineItem) bool { return e.Verb == register.Takeover })
	b.Rulings = lists.Where(items, func(e TimelineItem) bool { return e.Verb == register.Ruled })
	b.Lanes = lists.Where(items, func(e TimelineItem) bool { return register.IsStateVerb(e.Verb) && !register.IsFork(e.Text) })
	return err
}

// addFreezes adds the freezes that began or ended in the period, in the order of their HOLD lines.
func (b *DigestBrief) addFreezes(ctx context.Context, v *View, repo string, period rules.Window) error {
	account, err := v.Freezes(ctx, repo, period)
	isInside := func(epoch *int64) bool { return epoch != nil && period.Holds(*epoch) }
	b.Freezes = make([]DigestFreeze, 0, len(account.Freezes))
	for _, f := range account.On(repo) {
		if belongsToMember(b.member, f.Line.Register) && (isInside(f.Row.OpenedEpoch) || isInside(f.Row.ClosedEpoch)) {
			b.Freezes = append(b.Freezes, DigestFreeze{
				Register: f.Line.Register, Repo: record.NullIfEmpty(f.Spelling), Lane: f.PresentLane, Reason: record.Value(f.Row.Reason),
				State: f.Row.State, OpenedUTC: f.Row.OpenedUTC, ClosedUTC: f.Row.ClosedUTC, Line: f.Line, Mains: f.Mains,
			})
		}
	}
	return err
}
