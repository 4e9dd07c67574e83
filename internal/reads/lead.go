package reads

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"lanes-index/internal/fault"
	"lanes-index/internal/finding"
	"lanes-index/internal/ident"
	"lanes-index/internal/incident"
	"lanes-index/internal/lists"
	"lanes-index/internal/loader"
	"lanes-index/internal/record"
	"lanes-index/internal/register"
	"lanes-index/internal/rules"
)

// LeadBrief is what happened in a period, and what is wrong now.
type LeadBrief struct {
	Register  *ident.Register `json:"source,omitzero"`
	Since     string          `json:"since"`
	Repos     []RepoLandings  `json:"repos"`
	Takeovers []TimelineItem  `json:"takeovers"`
	Rulings   []TimelineItem  `json:"rulings"`
	// Lanes has the lines with which a lane started or ended.
	Lanes     []TimelineItem `json:"lanes"`
	Freezes   []PastFreeze   `json:"freezes"`
	Incidents []Marked       `json:"incidents"`
	// ToTidy counts the incidents of that level, which are not listed.
	ToTidy int `json:"to_tidy"`
	// Unread says what could not be read, and so may be missing.
	Unread []string `json:"unread"`
}

// RepoLandings is what landed in a repository in the period, and in the equal one before. Name is empty for landings that name none.
type RepoLandings struct {
	Name         string `json:"name"`
	Landed       int    `json:"landed"`
	LandedBefore int    `json:"landed_before"`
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

// Marked is an incident, and whether it began in the period.
type Marked struct {
	incident.Incident
	New bool `json:"new"`
}

// Lead asks for a lead's brief.
type Lead struct {
	Repo, Since string
	Trees       *Trees
}

func (q Lead) since(v *View) (time.Time, error) {
	if q.Since == "" {
		return v.Now.Add(-usualPeriod), nil
	}
	return v.pastTime(q.Since)
}

// pastTime reads the --since of a brief, where one that has not come would read as nothing having happened.
func (v *View) pastTime(typed string) (time.Time, error) {
	since, err := v.When(v.Now, "since", typed)
	if err == nil && since.After(v.Now) {
		err = fault.BadInput.Errorf("--since %s has not come yet; give a time in the past", typed)
	}
	return since, err
}

// Ask is a Question with one item.
func (q Lead) Ask(ctx context.Context, v *View) (Answer[LeadBrief], error) {
	answer := Answer[LeadBrief]{}
	since, err := q.since(v)
	if err == nil {
		err = v.checkRepo(ctx, q.Repo)
	}
	if err != nil {
		return answer, err
	}
	repo, _ := v.RepoName(q.Repo) // checkRepo has read it
	answer.elsewhere = Incidents{Repo: q.Repo}.countElsewhere
	if repo != "" {
		answer.elsewhere = both(lookFor(nil, repo), answer.elsewhere)
	}
	brief := LeadBrief{Register: v.whole(), Since: register.Stamp(since), Incidents: []Marked{}}
	// The events come first, since from the sources they leave the logs loaded for the rest.
	period := rules.Window{Since: since.Unix(), Until: v.Now.Add(rules.ClockSlack).Unix()}
	if err := brief.addEvents(ctx, v, repo, period); err != nil {
		return answer, err
	}
	// The breaches are those of the period, and those that are incidents now.
	facts, err := v.Facts(ctx, nil, slices.MinFunc([]time.Time{since, v.Now.Add(-breachesLast)}, time.Time.Compare), q.Trees)
	if err != nil {
		return answer, err
	}
	brief.Unread = append(append([]string{}, q.Trees.failure()...), lists.Map(v.doubtTrees(q.Trees, facts), Note.String)...)
	brief.addIncidents(filter{repo: repo}.incidents(facts), since)
	err = cmp.Or(brief.addFreezes(ctx, v, repo, period), brief.addLandings(ctx, v, repo, rules.Window{Since: period.Since, Until: v.Now.Unix() + 1}))
	brief.Unread = append(brief.Unread, v.unreadRegisters()...)
	answer.Items = []LeadBrief{brief}
	return answer, err
}

func (b *LeadBrief) addIncidents(all []incident.Incident, since time.Time) {
	for _, i := range all {
		if i.Level == incident.Tidy {
			b.ToTidy++
		} else {
			b.Incidents = append(b.Incidents, Marked{i, !i.Began.Before(since)})
		}
	}
}

func (b *LeadBrief) addLandings(ctx context.Context, v *View, repo string, period rules.Window) error {
	before := rules.Window{Since: 2*period.Since - v.Now.Unix(), Until: period.Since}
	rows, err := v.Landed(ctx, rules.Window{Since: before.Since, Until: period.Until})
	if err != nil {
		return err
	}
	b.Repos = countLandings(rows.Landings, repo, period, before)
	strays := lists.Where(rows.StrayLandings, func(row record.StrayLanding) bool {
		return row.Epoch != nil && period.Holds(*row.Epoch) && matches(repo, record.Value(row.Repo))
	})
	unmatched, err := v.unmatched(ctx, strays)
	if len(unmatched) > 0 {
		b.Unread = append(b.Unread, fmt.Sprintf("%d LANDED line(s) have no LANDING, and are not counted", len(unmatched)))
	}
	return err
}

// countLandings gives each repository one row, the busiest first.
func countLandings(rows []record.Landing, repo string, period, before rules.Window) []RepoLandings {
	byName := map[string]RepoLandings{}
	for i := range rows {
		name, closed := record.Value(rows[i].Repo), rows[i].ClosedEpoch
		if closed == nil || !matches(repo, name) {
			continue
		}
		switch sum := byName[name]; {
		case period.Holds(*closed):
			byName[name] = RepoLandings{Name: name, Landed: sum.Landed + 1, LandedBefore: sum.LandedBefore}
		case before.Holds(*closed):
			byName[name] = RepoLandings{Name: name, Landed: sum.Landed, LandedBefore: sum.LandedBefore + 1}
		}
	}
	sums := slices.AppendSeq([]RepoLandings{}, maps.Values(byName))
	slices.SortFunc(sums, func(a, b RepoLandings) int {
		return cmp.Or(cmp.Compare(b.Landed, a.Landed), cmp.Compare(b.LandedBefore, a.LandedBefore), cmp.Compare(a.Name, b.Name))
	})
	return sums
}

func (b *LeadBrief) addEvents(ctx context.Context, v *View, repo string, period rules.Window) error {
	verbs := []string{register.Takeover, register.Ruled, register.Started, register.Ended, register.Retired}
	events, _, err := v.eventsWithLinks(ctx, loader.EventFilter{Repo: repo, Verbs: verbs, Window: period}, true, false)
	items := v.timelineItems(events)
	b.Takeovers = lists.Where(items, func(e TimelineItem) bool { return e.Verb == register.Takeover })
	b.Rulings = lists.Where(items, func(e TimelineItem) bool { return e.Verb == register.Ruled })
	b.Lanes = lists.Where(items, func(e TimelineItem) bool { return register.IsStateVerb(e.Verb) && !register.IsFork(e.Text) })
	return err
}

// addFreezes has them in the order in which they began.
func (b *LeadBrief) addFreezes(ctx context.Context, v *View, repo string, period rules.Window) error {
	rows, err := v.Rows.Freezes(ctx, period.Since)
	isInside := func(epoch *int64) bool { return epoch != nil && period.Holds(*epoch) }
	b.Freezes = make([]PastFreeze, 0, len(rows))
	for _, f := range finding.NewFreezes(v.Registers, rows) {
		if (isInside(f.Row.OpenedEpoch) || isInside(f.Row.ClosedEpoch)) && (repo == "" || f.Mains.Has(repo)) {
			b.Freezes = append(b.Freezes, PastFreeze{
				Register: f.Line.Register, Repo: record.NullIfEmpty(f.Spelling), Lane: f.PresentLane, Reason: record.Value(f.Row.Reason),
				State: f.Row.State, OpenedUTC: f.Row.OpenedUTC, ClosedUTC: f.Row.ClosedUTC, Line: f.Line, Mains: f.Mains,
			})
		}
	}
	return err
}
