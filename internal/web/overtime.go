package web

import (
	"context"
	"fmt"
	"strings"

	"lanes-index/internal/fault"
	"lanes-index/internal/reads"
	"lanes-index/internal/record"
	"lanes-index/internal/term"
)

type timelinePage struct {
	reads.Timeline
	Verb string
	// Trouble is what is wrong with the filters, which stay on the page to be corrected.
	Trouble string
	// Earlier leads to more, if the limit cut some.
	Earlier string
	Events  paged[reads.TimelineItem]
}

func loadTimeline(ctx context.Context, v *visit) (p timelinePage, _ error) {
	given := parameters{Values: v.request.URL.Query()}
	p.Timeline = given.timeline()
	p.Verb = strings.Join(p.Verbs, ", ")
	if given.err != nil {
		return p, given.err
	}
	answer, err := ask(ctx, v, p.Ask)
	if fault.KindOf(err) == fault.NotFound {
		p.Trouble, err = err.Error(), nil
	}
	if answer.Cut {
		p.Earlier = v.with("limit", fmt.Sprint(10*len(answer.Items)))
	}
	p.Events = paginate(v, latestFirst(reads.Once(answer.Items)))
	return p, err
}

type reportPage struct {
	reads.Report
	Choice  choice
	Charts  []chart
	Figures paged[reads.Figures]
	Notes   []string
}

func loadReport(ctx context.Context, v *visit) (p reportPage, _ error) {
	const mostDays = 92
	given := parameters{Values: v.request.URL.Query()}
	p.Report, p.Choice = given.report(), v.choice("by", "A row for each", "By repository", []string{"lane"})
	answer, err := ask(ctx, v, p.Ask)
	if err != nil {
		return p, err
	}
	p.Figures, p.Notes = paginate(v, answer.Items), answer.Notes
	days, err := p.Days(ctx, v.register.View, mostDays)
	var counts, times []bar
	total := 0
	for _, day := range days {
		total += day.Landed
		counts = append(counts, bar{Day: day.Name, Reading: fmt.Sprint(day.Landed, " landed"), value: int64(day.Landed)})
		reading := "no timed landing"
		if day.LandingMedian != nil {
			reading = fmt.Sprintf("median %s, p90 %s", term.Span(*day.LandingMedian), term.Span(*day.LandingP90))
		}
		times = append(times, bar{Day: day.Name, Reading: reading, value: record.Value(day.LandingMedian)})
	}
	p.Charts = []chart{
		newChart("landed", "Landings a day", fmt.Sprint(total, " landed"), counts),
		newChart("times", "Landing time", "Each day's median, from the first attempt", times),
	}
	return p, err
}
