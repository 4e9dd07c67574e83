package web

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"lanes-index/internal/command"
	"lanes-index/internal/figures"
	"lanes-index/internal/finding"
	"lanes-index/internal/lists"
	"lanes-index/internal/reads"
	"lanes-index/internal/record"
	"lanes-index/internal/rules"
	"lanes-index/internal/term"
)

type reportPage struct {
	form
	reads.Report
	From, To string
	Choice   choice
	Charts   []chart
	Figures  paged[figures.Row]
	Pulls    phasePicture
	// Collisions are the longest of the window.
	Collisions firstFew[finding.PastCollision]
	Notes      []notice
}

func loadReport(ctx context.Context, v *visit) (p reportPage, _ error) {
	given := parameters{Values: v.request.URL.Query()}
	var flags command.Report
	given.fill(&flags)
	p.Report, p.Choice = reads.Report(flags), v.choice("by", "A row for each", "By repository", []string{"lane", reads.ByWeek, reads.ByPull, reads.ByCollision})
	p.Choice.Captions = map[string]string{"lane": "By lane", reads.ByWeek: "By week", reads.ByPull: "By pull request", reads.ByCollision: "By collision"}
	p.Repo = cmp.Or(reads.Unwrap(p.Repo), p.Repo)
	var readable bool
	p.Times, readable = v.whenFields(whenField{Name: "since", Label: "Since", Hint: "7d"}, whenField{Name: "until", Label: "Until", Hint: "now"})
	if !readable {
		return p, nil
	}
	window, err := p.Window(v.view.View)
	var trend chart
	if err == nil { // The trend comes first, since its collisions include the window's.
		trend, err = p.loadCollisions(ctx, v, window)
	}
	if err == nil {
		err = p.loadRows(ctx, v)
	}
	if err != nil {
		return p, p.keep(v, err)
	}
	p.From, p.To = stampOf(window.Since), stampOf(window.Until)
	by := unitFor(window, v.view.Now)
	periods, err := loadPeriods(ctx, v, p.Report, window, by)
	p.Charts = slices.Insert(landingCharts(periods, by, v.zone), 1, trend)
	return p, err
}

// loadCollisions lists the window's, and returns a chart of them by week. That reaches back at least the usual weeks, since one week is no trend.
func (p *reportPage) loadCollisions(ctx context.Context, v *visit, window rules.Window) (chart, error) {
	const longest, mostWeeks = 10, 104
	end := min(window.Until, v.view.Now.Unix()+1)
	// The weeks start one early, and that one is dropped, so that the first to be drawn is whole.
	weeks := figures.WeeksOf(rules.Window{Since: max(min(window.Since, end-reads.UsualWeeks*7*day), end-mostWeeks*7*day) - 7*day, Until: end}, v.zone)[1:]
	drawn := rules.Window{Since: weeks[0].Since, Until: end}
	all, _, err := v.view.CollisionsIn(ctx, rules.Window{Since: min(window.Since, drawn.Since), Until: window.Until}, p.Repo)
	beganIn := func(w rules.Window) []finding.PastCollision {
		return lists.Where(all, func(c finding.PastCollision) bool { return w.Holds(c.Began) })
	}
	if p.Collisions = few(v, "collisions", beganIn(window), longest); p.By == reads.ByCollision {
		p.Collisions = few(v, "collisions", beganIn(window), pageSize)
	}
	bars := lists.Map(weeks, func(week figures.Week) bar {
		count := int64(len(beganIn(week.Window)))
		return bar{Day: "week of " + week.Name, Reading: fmt.Sprint(count, " collision(s)"), value: count}
	})
	return newChart("collided", "Collisions a week", fmt.Sprintf("%d began in %d weeks, in %s", len(beganIn(drawn)), len(weeks), v.zone), v.zone, bars, plainNumber), err
}

// loadRows draws the slowest few pull requests beside a table of another kind, unless finding them would hold that up.
func (p *reportPage) loadRows(ctx context.Context, v *visit) error {
	const slowest, mostToRank = 10, 600
	if p.By == reads.ByPull {
		pulls, err := ask(ctx, v, p.Report.Pulls)
		if err == nil {
			p.Pulls, err = loadPhasePicture(ctx, v, pulls.Items, paginate(v, pulls.Items))
		}
		p.Notes = v.notices(pulls.Notes)
		return err
	}
	question := p.Ask
	switch p.By {
	case reads.ByCollision:
		collisions, err := ask(ctx, v, p.Report.Collisions)
		p.Notes = v.notices(collisions.Notes)
		return err
	case reads.ByWeek:
		question = p.Weeks(v.zone)
	}
	rows, err := ask(ctx, v, question)
	p.Figures, p.Notes = paginate(v, rows.Items), v.notices(rows.Notes)
	for _, row := range rows.Items {
		p.Pulls.Page.Total += row.Landed
	}
	if err == nil && p.Pulls.Page.Total <= mostToRank {
		var pulls reads.Answer[finding.Phases]
		pulls, err = ask(ctx, v, p.Report.Pulls)
		if err == nil {
			p.Pulls, err = loadPhasePicture(ctx, v, pulls.Items, paged[finding.Phases]{Items: lists.First(pulls.Items, slowest), Total: len(pulls.Items)})
		}
	}
	if p.Pulls.Page.Total > slowest {
		p.Pulls.ToAll = v.with("by", reads.ByPull)
	}
	return err
}

// phasePicture has a bar for each pull request of one page, on an axis that is 1000 wide and as long as the slowest of them.
type phasePicture struct {
	Page    paged[finding.Phases]
	Medians finding.Phases
	Bars    []phaseBar
	// ToAll leads to the others, if not all are drawn.
	ToAll string
}

type phaseBar struct {
	finding.Phases
	Parts []barPart
}

type barPart struct {
	Class   string
	X, Wide int64
}

func loadPhasePicture(ctx context.Context, v *visit, all []finding.Phases, page paged[finding.Phases]) (phasePicture, error) {
	picture := phasePicture{Page: page, Medians: figures.Medians(all)}
	for _, pull := range page.Items {
		var frozen []rules.Window
		if record.Value(pull.Frozen) > 0 {
			account, err := v.view.Freezes(ctx, pull.Repo, *pull.Wait)
			if err != nil {
				return picture, err
			}
			frozen = account.TimesAgainst(pull.Lane, pull.Repo, *pull.Wait)
		}
		picture.Bars = append(picture.Bars, newPhaseBar(pull, frozen, max(page.Items[0].Total(), 1)))
	}
	return picture, nil
}

func newPhaseBar(pull finding.Phases, frozen []rules.Window, longest int64) phaseBar {
	const axis, thinnest = 1000, 3
	bar := phaseBar{Phases: pull}
	add := func(class string, from, seconds int64) {
		wide := max(axis*seconds/longest, thinnest)
		part, last := barPart{class, min(axis*from/longest, axis-wide), wide}, len(bar.Parts)-1
		switch {
		case seconds == 0:
		case last >= 0 && bar.Parts[last].Class == class && part.X <= bar.Parts[last].X+bar.Parts[last].Wide: // Freezes that touch are drawn as one.
			bar.Parts[last].Wide = max(bar.Parts[last].Wide, part.X+part.Wide-bar.Parts[last].X)
		default:
			bar.Parts = append(bar.Parts, part)
		}
	}
	work, review := record.Value(pull.Work), record.Value(pull.Review)
	add("work", 0, work)
	add("review", work, review)
	add("land", work+review, record.Value(pull.Landing))
	for _, freeze := range frozen {
		add("freeze", work+freeze.Since-pull.Wait.Since, freeze.Until-freeze.Since)
	}
	return bar
}

func landingCharts(periods []figures.Row, by unit, zone *time.Location) []chart {
	var counts, times []bar
	total := 0
	for _, period := range periods {
		total += period.Landed
		counts = append(counts, bar{Day: period.Name, Reading: fmt.Sprint(period.Landed, " landed"), value: int64(period.Landed)})
		reading := "no timed landing"
		if period.LandingMedian != nil {
			reading = fmt.Sprintf("median %s, p90 %s", term.Span(*period.LandingMedian), term.Span(*period.LandingP90))
		}
		times = append(times, bar{Day: period.Name, Reading: reading, value: record.Value(period.LandingMedian)})
	}
	return []chart{
		newChart("landed", "Landings a "+string(by), fmt.Sprintf("%d landed; %ss are %s", total, by, zone), zone, counts, plainNumber),
		newChart("times", "Landing time", fmt.Sprintf("Each %s's median, from the first attempt", by), zone, times, term.Span),
	}
}
