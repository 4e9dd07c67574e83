package reads

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"lanes-index/internal/finding"
	"lanes-index/internal/ident"
	"lanes-index/internal/lists"
	"lanes-index/internal/loader"
	"lanes-index/internal/record"
	"lanes-index/internal/register"
	"lanes-index/internal/rules"
	"lanes-index/internal/term"
)

// Phases says where one pull request's time went. What the lines do not tell is nil, and so is a phase that has not ended.
// The SQL view pull_requests has the same times.
type Phases struct {
	Register *ident.Register `json:"source,omitzero"`
	// Name starts with its # if the landing names no repository.
	Name       string     `json:"name"`
	Lane       ident.Lane `json:"lane"`
	Attempts   int64      `json:"attempts"`
	ClaimedUTC *string    `json:"claimed_utc"`
	OpenedUTC  *string    `json:"opened_utc"`
	LandingUTC *string    `json:"landing_utc"`
	LandedUTC  *string    `json:"landed_utc"`
	Work       *int64     `json:"work_seconds"`
	Review     *int64     `json:"review_seconds"`
	Landing    *int64     `json:"landing_seconds"`
	// Frozen is how much of Review and Landing lay inside other lanes' freezes.
	Frozen *int64 `json:"frozen_seconds"`

	// Landed is true of one that was recorded late too, which has no LandedUTC.
	Landed bool `json:"-"`
	// InFreezes is what Frozen adds up, in order, and Start is when the first phase that is known began.
	InFreezes []rules.Window `json:"-"`
	Start     int64          `json:"-"`
}

// Total adds up the phases that are known.
func (p Phases) Total() int64 {
	return record.Value(p.Work) + record.Value(p.Review) + record.Value(p.Landing)
}

// String names the phases that are known.
func (p Phases) String() string {
	part := func(name string, seconds *int64) string {
		if seconds == nil {
			return ""
		}
		return name + " " + term.Span(*seconds)
	}
	return rules.JoinPresent(", ", part("working", p.Work), part("in review", p.Review), part("landing", p.Landing), part("under others' freezes", p.Frozen))
}

// DescribePhases adds to the phases of a pull request that is still held how long the phase that has not ended has lasted.
func (c Card) DescribePhases(now time.Time) string {
	p := c.Phases
	if p == nil {
		return ""
	}
	phase, since := "in review", p.OpenedUTC
	if p.LandingUTC != nil {
		phase, since = "landing", p.LandingUTC
	}
	began, known := register.StampTime(record.Value(since))
	if p.Landed || !known || c.Verdict.Word == finding.Free {
		return p.String()
	}
	return rules.JoinPresent("; ", p.String(), phase+" for "+term.Age(now.Sub(began))+" so far")
}

// Medians has that of each phase, among the pull requests for which it is known.
func Medians(pulls []Phases) Phases {
	median := func(phase func(Phases) *int64) *int64 {
		var known []int64
		for _, pull := range pulls {
			if seconds := phase(pull); seconds != nil {
				known = append(known, *seconds)
			}
		}
		slices.Sort(known)
		return nearestRank(known, 50)
	}
	return Phases{
		Work: median(func(p Phases) *int64 { return p.Work }), Review: median(func(p Phases) *int64 { return p.Review }),
		Landing: median(func(p Phases) *int64 { return p.Landing }), Frozen: median(func(p Phases) *int64 { return p.Frozen }),
	}
}

// Pulls is the Question of a report by pull request. The slowest come first.
func (q Report) Pulls(ctx context.Context, v *View) (Answer[Phases], error) {
	answer := Answer[Phases]{Nothing: "no pull request landed in that time; --since reaches further back"}
	t, err := q.newTally(v)
	if err != nil {
		return answer, err
	}
	landed, err := t.loadLanded(ctx, v)
	if err != nil {
		return answer, err
	}
	dated := lists.Where(landed.Landings, func(row record.Landing) bool { return row.ClosedEpoch != nil })
	t.undated += int64(len(landed.Landings) - len(dated))
	for _, row := range landed.StrayLandings {
		t.addUnmatched(row, heading{})
	}
	answer.Items, err = v.phasesOf(ctx, dated)
	slices.SortFunc(answer.Items, func(a, b Phases) int {
		if a.Total() != b.Total() {
			return cmp.Compare(b.Total(), a.Total())
		}
		return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(record.Value(a.LandedUTC), record.Value(b.LandedUTC)), cmp.Compare(a.Lane.Name, b.Lane.Name), a.Lane.Compare(b.Lane))
	})
	answer.Notes = t.notes()
	if err == nil && len(answer.Items) == 0 {
		err = v.checkRepo(ctx, q.Repo)
	}
	return answer, err
}

// stake is one lane's part in one object or repository.
type stake struct{ source, lane, key string }

func stakeOf(row *record.Landing) stake {
	return stake{row.Source, row.Lane, record.Value(row.ObjectKey)}
}

// firstTimes has the earliest usable stamp of some lines.
type firstTimes map[stake]*int64

func (f firstTimes) note(of stake, epoch *int64) {
	if epoch != nil && (f[of] == nil || *epoch < *f[of]) {
		f[of] = epoch
	}
}

// beginnings has each lane's first OPENED of some objects, and under no lane the first of all. It also has each lane's
// first claim of each or of what its OPENED lines link that to.
func (v *View) beginnings(ctx context.Context, keys []string) (opened, claimed firstTimes, _ error) {
	links, err := v.Rows.OpeningLinks(ctx, keys)
	if err != nil {
		return nil, nil, err
	}
	starts, err := v.Rows.Starts(ctx, lists.WithoutRepeats(append(keys, lists.Map(links, func(link loader.OpeningLink) string { return link.ObjectKey })...)))
	opened, claimed = firstTimes{}, firstTimes{}
	for i, start := range starts {
		if of := (stake{start.Source, start.Lane, start.ObjectKey}); start.Verb == register.Opened {
			opened.note(of, &starts[i].Epoch)
			opened.note(stake{key: of.key}, &starts[i].Epoch)
		} else {
			claimed.note(of, &starts[i].Epoch)
		}
	}
	own := maps.Clone(claimed) // a link reaches one hop
	for _, link := range links {
		claimed.note(stake{link.Source, link.Lane, link.SubjectKey}, own[stake{link.Source, link.Lane, link.ObjectKey}])
	}
	return opened, claimed, err
}

// phasesOf has those of each landing, in the same order.
func (v *View) phasesOf(ctx context.Context, landings []record.Landing) ([]Phases, error) {
	if len(landings) == 0 {
		return nil, nil
	}
	opened, claimed, err := v.beginnings(ctx, lists.Distinct(landings, func(row record.Landing) string { return record.Value(row.ObjectKey) }))
	if err != nil {
		return nil, err
	}
	pulls, waits := make([]Phases, len(landings)), make([]rules.Window, len(landings))
	allWaits := rules.Window{Since: rules.AllTime.Until, Until: rules.AllTime.Since}
	for i := range landings {
		row := &landings[i]
		own := stakeOf(row)
		// One that was taken over has been in review since another lane opened it.
		pulls[i], waits[i] = v.newPhases(row, claimed[own], cmp.Or(opened[own], opened[stake{key: own.key}]))
		if pulls[i].Frozen != nil {
			allWaits = rules.Window{Since: min(allWaits.Since, waits[i].Since), Until: max(allWaits.Until, waits[i].Until)}
		}
	}
	freezes, err := v.Rows.FrozenTimes(ctx, lists.Distinct(landings, func(row record.Landing) string { return record.Value(row.Repo) }), allWaits)
	frozen := newFrozenTime(freezes, v.Now.Unix())
	for i := range pulls {
		if pull := &pulls[i]; pull.Frozen != nil {
			pull.InFreezes = frozen.against(&landings[i], waits[i])
			*pull.Frozen = covered(pull.InFreezes)
		}
	}
	return pulls, err
}

// newPhases also returns the time that it spent in review and landing. Its Frozen is 0 if that can be worked out.
func (v *View) newPhases(row *record.Landing, claimed, opened *int64) (_ Phases, wait rules.Window) {
	own, attempt, landed := v.Registers.Of(row.Source), row.TimedEpoch, row.ClosedEpoch
	if row.RecordedLate != 0 {
		landed = nil
	}
	if row.State == record.Open && row.Withdrawn != 0 { // it is back in review
		attempt = nil
	}
	if claimed != nil && opened != nil && *claimed > *opened {
		claimed = nil
	}
	p := Phases{
		Register: own, Name: record.Value(row.Repo) + "#" + row.PR, Lane: own.Lane(row.Lane), Attempts: row.Attempts, Landed: row.State == record.Landed,
		ClaimedUTC: stampOf(claimed), OpenedUTC: stampOf(opened), LandingUTC: stampOf(attempt), LandedUTC: stampOf(landed),
		Work: between(claimed, opened), Review: between(opened, attempt), Landing: between(attempt, landed),
	}
	if row.Repo != nil && cmp.Or(p.Review, p.Landing) != nil {
		p.Frozen, wait = new(int64), rules.Window{Since: *attempt - record.Value(p.Review), Until: *attempt + record.Value(p.Landing)}
	}
	p.Start = wait.Since - record.Value(p.Work)
	return p, wait
}

func stampOf(epoch *int64) *string {
	if epoch == nil {
		return nil
	}
	return new(register.Stamp(time.Unix(*epoch, 0)))
}

// between is never below 0, since two clocks can disagree.
func between(from, to *int64) *int64 {
	if from == nil || to == nil {
		return nil
	}
	return new(max(*to-*from, 0))
}

// fillPhases adds those of a pull request's latest landing or, before it has any, of the lane that opened it.
func (c *Card) fillPhases(ctx context.Context, v *View, object rules.Object) error {
	if object.Number == "" {
		return nil
	}
	latest, err := v.latestLanding(ctx, object)
	if err != nil || latest == nil {
		return err
	}
	pulls, err := v.phasesOf(ctx, []record.Landing{*latest})
	if err == nil {
		c.Phases = &pulls[0]
	}
	return err
}

// latestLanding prefers one that is under way, and then one that has landed. For a pull request that is only opened it makes up a row with no state.
func (v *View) latestLanding(ctx context.Context, object rules.Object) (*record.Landing, error) {
	open, err := v.Unsettled(ctx)
	if err != nil {
		return nil, err
	}
	var withdrawn *record.Landing
	for _, l := range slices.Backward(open.Landings) {
		switch {
		case record.Value(l.Row.ObjectKey) != object.Key:
		case l.Row.Withdrawn == 0:
			return &l.Row, nil
		default:
			withdrawn = cmp.Or(withdrawn, &l.Row)
		}
	}
	events, err := v.Rows.Events(ctx, loader.EventFilter{ObjectKey: object.Key, Verbs: []string{register.Opened, register.Landed}, Window: rules.AllTime})
	if err != nil {
		return nil, err
	}
	var onlyOpened *record.Landing
	for _, event := range slices.Backward(events) {
		if event.Verb == register.Opened {
			onlyOpened = cmp.Or(onlyOpened, &record.Landing{Source: event.Source, Lane: *event.Lane, Repo: event.Repo, PR: object.Number, ObjectKey: event.ObjectKey})
		}
		if event.File != register.RegisterPath {
			continue
		}
		then, err := v.Rows.Landed(ctx, rules.Window{Since: event.SortEpoch, Until: event.SortEpoch + 1})
		if err != nil {
			return nil, err
		}
		closed := func(row record.Landing) bool {
			return stakeOf(&row) == stake{event.Source, record.Value(event.Lane), object.Key}
		}
		if at := slices.IndexFunc(then.Landings, closed); at >= 0 {
			return &then.Landings[at], nil
		}
	}
	return cmp.Or(withdrawn, onlyOpened), nil
}
