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
	filterForm
	reads.Report
	From, To string
	Choice   dropDown
	Charts   []chart
	Figures  paged[figures.Row]
	Pulls    pullRequestTimeChart
	// Collisions lists the collisions that began in the report's window, longest first.
	Collisions firstFew[finding.PastCollision]
	Notes      []notice
}

func loadReport(ctx context.Context, v *visit) (p reportPage, _ error) {
	params := queryParameters{Values: v.request.URL.Query()}
	var flags command.Report
	params.fillFlags(&flags)
	p.Report, p.Choice = reads.Report(flags), v.newDropDown("by", "A row for each", "By repository", []string{"lane", reads.ByWeek, reads.ByPull, reads.ByCollision})
	p.Choice.Captions = map[string]string{"lane": "By lane", reads.ByWeek: "By week", reads.ByPull: "By pull request", reads.ByCollision: "By collision"}
	p.Repo = cmp.Or(reads.ExtractPastedName(p.Repo), p.Repo)
	var timesOK bool
	p.Times, timesOK = v.parseTimeFields(timeField{Name: "since", Label: "Since", Hint: "7d"}, timeField{Name: "until", Label: "Until", Hint: "now"})
	if !timesOK {
		return p, nil
	}
	window, err := p.Window(v.view.View)
	var trend chart
	// The chart of collisions is loaded before the table. The chart covers the table's whole window, so the table can
	// reuse the collisions that were loaded for it.
	if err == nil {
		trend, err = p.loadCollisions(ctx, v, window)
	}
	if err == nil {
		err = p.loadTable(ctx, v)
	}
	if err != nil {
		return p, p.absorbFilterError(v, err)
	}
	p.From, p.To = stampOfEpoch(window.Since), stampOfEpoch(window.Until)
	by := periodUnitFor(window, v.view.Now)
	periods, err := loadLandingFiguresByPeriod(ctx, v, p.Report, window, by)
	p.Charts = slices.Insert(landingCharts(periods, by, v.zone), 1, trend)
	return p, err
}

// loadCollisions sets p.Collisions, and returns a chart of collisions by week. The chart goes back at least
// reads.DefaultReportWeeks weeks, even for a short window, since one week shows no trend.
func (p *reportPage) loadCollisions(ctx context.Context, v *visit, window rules.Window) (chart, error) {
	const maxListed, maxWeeks = 10, 104
	end := min(window.Until, v.view.Now.Unix()+1)
	// The range starts a week early and its first week is dropped, so that the first week in the chart is complete.
	weeks := figures.WeeksOf(rules.Window{Since: max(min(window.Since, end-reads.DefaultReportWeeks*7*secondsPerDay), end-maxWeeks*7*secondsPerDay) - 7*secondsPerDay, Until: end}, v.zone)[1:]
	drawn := rules.Window{Since: weeks[0].Since, Until: end}
	all, _, err := v.view.CollisionsIn(ctx, rules.Window{Since: min(window.Since, drawn.Since), Until: window.Until}, p.Repo)
	beganIn := func(w rules.Window) []finding.PastCollision {
		return lists.Where(all, func(c finding.PastCollision) bool { return w.Holds(c.Began) })
	}
	if p.Collisions = takeFirstFew(v, "collisions", beganIn(window), maxListed); p.By == reads.ByCollision {
		p.Collisions = takeFirstFew(v, "collisions", beganIn(window), pageSize)
	}
	bars := lists.Map(weeks, func(week figures.Week) bar {
		count := int64(len(beganIn(week.Window)))
		return bar{Day: "week of " + week.Name, Reading: fmt.Sprint(count, " collision(s)"), value: count}
	})
	return newChart("collided", "Collisions a week", fmt.Sprintf("%d began in %d weeks, in %s", len(beganIn(drawn)), len(weeks), v.zone), v.zone, bars, formatCount), err
}

// loadTable loads the report's table. For a report by repository, lane or week, it also charts the slowest pull
// requests, unless so many landed that ranking them would delay the page.
func (p *reportPage) loadTable(ctx context.Context, v *visit) error {
	const maxDrawn, maxToRank = 10, 600
	if p.By == reads.ByPull {
		pulls, err := ask(ctx, v, p.Report.Pulls)
		if err == nil {
			p.Pulls, err = loadPullRequestTimeChart(ctx, v, pulls.Items, paginate(v, pulls.Items))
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
	if err == nil && p.Pulls.Page.Total <= maxToRank {
		var pulls reads.Answer[finding.Phases]
		pulls, err = ask(ctx, v, p.Report.Pulls)
		if err == nil {
			p.Pulls, err = loadPullRequestTimeChart(ctx, v, pulls.Items, paged[finding.Phases]{Items: lists.First(pulls.Items, maxDrawn), Total: len(pulls.Items)})
		}
	}
	if p.Pulls.Page.Total > maxDrawn {
		p.Pulls.ToAll = v.urlWithParameter("by", reads.ByPull)
	}
	return err
}

// pullRequestTimeChart is the report's chart "Where the time went". Each pull request has a bar, split into work,
// review and landing. The slowest pull request on the page fills the axis, which is 1000 units wide.
type pullRequestTimeChart struct {
	Page    paged[finding.Phases]
	Medians finding.Phases
	Bars    []pullRequestBar
	// ToAll is the URL of the report that draws every pull request. It is empty if no pull request is left out here.
	ToAll string
}

// pullRequestBar is the bar of one pull request in the report's chart "Where the time went".
type pullRequestBar struct {
	finding.Phases
	Parts []pullRequestBarPart
}

// pullRequestBarPart is one rectangle of a pull request's bar. Class is its CSS class: "work", "review", "land" or
// "freeze".
type pullRequestBarPart struct {
	Class    string
	X, Width int64
}

func loadPullRequestTimeChart(ctx context.Context, v *visit, all []finding.Phases, page paged[finding.Phases]) (pullRequestTimeChart, error) {
	picture := pullRequestTimeChart{Page: page, Medians: figures.Medians(all)}
	for _, pull := range page.Items {
		var frozen []rules.Window
		if record.Value(pull.Frozen) > 0 {
			account, err := v.view.Freezes(ctx, pull.Repo, *pull.Wait)
			if err != nil {
				return picture, err
			}
			frozen = account.PeriodsFrozenByOthers(pull.Lane, pull.Repo, *pull.Wait)
		}
		picture.Bars = append(picture.Bars, newPullRequestBar(pull, frozen, max(page.Items[0].Total(), 1)))
	}
	return picture, nil
}

// newPullRequestBar lays out a pull request's phases, and the freezes that it waited through. axisSeconds is the time
// that the whole axis stands for.
func newPullRequestBar(pull finding.Phases, frozen []rules.Window, axisSeconds int64) pullRequestBar {
	const axisWidth, minWidth = 1000, 3
	bar := pullRequestBar{Phases: pull}
	add := func(class string, from, seconds int64) {
		width := max(axisWidth*seconds/axisSeconds, minWidth)
		part, last := pullRequestBarPart{class, min(axisWidth*from/axisSeconds, axisWidth-width), width}, len(bar.Parts)-1
		switch {
		case seconds == 0:
		// Freezes that touch are drawn as one rectangle.
		case last >= 0 && bar.Parts[last].Class == class && part.X <= bar.Parts[last].X+bar.Parts[last].Width:
			bar.Parts[last].Width = max(bar.Parts[last].Width, part.X+part.Width-bar.Parts[last].X)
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

// landingCharts returns two charts: the number of landings in each period, and each period's median landing time.
func landingCharts(periods []figures.Row, by periodUnit, zone *time.Location) []chart {
	var counts, times []bar
	total := 0
	for _, period := range periods {
		total += period.Landed
		counts = append(counts, bar{Day: period.Name, Reading: fmt.Sprint(period.Landed, " landed"), value: int64(period.Landed)})
		reading := "no timed landing"
		if period.LandingMedian != nil {
			reading = fmt.Sprintf("median %s, p90 %s", term.FormatSeconds(*period.LandingMedian), term.FormatSeconds(*period.LandingP90))
		}
		times = append(times, bar{Day: period.Name, Reading: reading, value: record.Value(period.LandingMedian)})
	}
	return []chart{
		newChart("landed", "Landings a "+string(by), fmt.Sprintf("%d landed; %ss are %s", total, by, zone), zone, counts, formatCount),
		newChart("times", "Landing time", fmt.Sprintf("Each %s's median, from the first attempt", by), zone, times, term.FormatSeconds),
	}
}
