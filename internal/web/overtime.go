package web

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"lanes-index/internal/command"
	"lanes-index/internal/fault"
	"lanes-index/internal/reads"
	"lanes-index/internal/record"
	"lanes-index/internal/register"
	"lanes-index/internal/term"
)

// whenField is a time that was typed into a form, and how it was read or why it could not be.
type whenField struct {
	Name, Label, Hint, Typed string
	Stamp, Error             string
}

// whenFields reads a form's times. If one is wrong, the page keeps its form and says so beside the field.
func (v *visit) whenFields(fields ...whenField) (_ []whenField, ok bool) {
	for i := range fields {
		field := &fields[i]
		field.Typed = v.parameter(field.Name)
		if field.Typed == "" {
			continue
		}
		t, err := v.settings.When(time.Now(), field.Name, field.Typed)
		if err != nil {
			field.Error, v.status = strings.TrimPrefix(err.Error(), "--"+field.Name+" "), http.StatusBadRequest
		} else {
			field.Stamp = register.Stamp(t)
		}
	}
	return fields, v.status == http.StatusOK
}

// form is what the pages with filters share.
type form struct {
	Times []whenField
	// Trouble is what else is wrong with the filters, which stay on the page to be corrected.
	Trouble string
}

// keep turns an error about the filters into the form's trouble.
func (f *form) keep(v *visit, err error) error {
	if !reads.IsAnswer(err) {
		return err
	}
	if f.Trouble = err.Error(); fault.KindOf(err) == fault.BadInput {
		v.status = http.StatusBadRequest
	}
	return nil
}

// Refused reports whether the filters could not be used, in which case the page has no list to show.
func (f form) Refused() bool {
	return f.Trouble != "" || slices.ContainsFunc(f.Times, func(field whenField) bool { return field.Error != "" })
}

type timelinePage struct {
	form
	reads.Timeline
	Verb string
	// Earlier leads to more, if the limit cut some.
	Earlier string
	Events  paged[eventRow]
}

func loadTimeline(ctx context.Context, v *visit) (p timelinePage, _ error) {
	given := parameters{Values: v.request.URL.Query()}
	var flags command.Timeline
	given.fill(&flags)
	p.Timeline = flags.Question()
	p.Verb, p.Linked = strings.Join(p.Verbs, ", "), true
	var readable bool
	p.Times, readable = v.whenFields(whenField{Name: "since", Label: "Since", Hint: "36h, yesterday, a date"}, whenField{Name: "until", Label: "Until", Hint: "exclusive"})
	if !readable || given.err != nil {
		return p, p.keep(v, given.err)
	}
	answer, err := ask(ctx, v, p.Ask)
	if err != nil {
		return p, p.keep(v, err)
	}
	if answer.Cut {
		p.Earlier = v.with("limit", fmt.Sprint(10*len(answer.Items)))
	}
	rows, err := v.timeline(ctx, answer.Items)
	p.Events = paginate(v, latestFirst(rows))
	return p, err
}

type reportPage struct {
	form
	reads.Report
	From, To string
	Choice   choice
	Charts   []chart
	Figures  paged[reads.Figures]
	Notes    []reads.Note
}

func loadReport(ctx context.Context, v *visit) (p reportPage, _ error) {
	given := parameters{Values: v.request.URL.Query()}
	var flags command.Report
	given.fill(&flags)
	p.Report, p.Choice = reads.Report(flags), v.choice("by", "A row for each", "By repository", []string{"lane"})
	var readable bool
	p.Times, readable = v.whenFields(whenField{Name: "since", Label: "Since", Hint: "7d"}, whenField{Name: "until", Label: "Until", Hint: "now"})
	if !readable {
		return p, nil
	}
	answer, err := ask(ctx, v, p.Ask)
	if err != nil {
		return p, p.keep(v, err)
	}
	window, _ := p.Window(v.view.View) // it has just been read
	p.From, p.To = stampOf(window.Since), stampOf(window.Until)
	p.Figures, p.Notes = paginate(v, answer.Items), answer.Notes
	by := unitFor(window, answer.Now)
	periods, err := loadPeriods(ctx, v.view.View, p.Report, window, by)
	p.Charts = landingCharts(periods, by, v.settings.Zone)
	return p, err
}

func landingCharts(periods []reads.Figures, by unit, zone *time.Location) []chart {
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
		newChart("landed", "Landings a "+string(by), fmt.Sprintf("%d landed; %ss are %s", total, by, zone), counts),
		newChart("times", "Landing time", fmt.Sprintf("Each %s's median, from the first attempt", by), times),
	}
}

type leadPage struct {
	form
	reads.LeadBrief
	Notes                     []reads.Note
	InDoubt                   bool
	Incidents                 firstFew[reads.Marked]
	Repos                     firstFew[reads.RepoLandings]
	Takeovers, Rulings, Lanes firstFew[eventRow]
}

func loadLead(ctx context.Context, v *visit) (p leadPage, _ error) {
	const most = 20
	var readable bool
	p.Times, readable = v.whenFields(whenField{Name: "since", Label: "Since", Hint: "24h"})
	if !readable {
		return p, nil
	}
	answer, err := ask(ctx, v, reads.Lead{Since: v.parameter("since")}.Ask)
	if err != nil {
		return p, p.keep(v, err)
	}
	b := answer.Items[0]
	events := func(id string, items []reads.TimelineItem) firstFew[eventRow] {
		return few(v, id, latestFirst(eventRows(id, items, nil)), most)
	}
	p.Notes, p.InDoubt = answer.Notes, v.inDoubt
	p.LeadBrief, p.Incidents, p.Repos = b, few(v, "incidents", b.Incidents, most), few(v, "repos", b.Repos, most)
	p.Takeovers, p.Rulings, p.Lanes = events("takeovers", b.Takeovers), events("rulings", b.Rulings), events("lanes", b.Lanes)
	return p, nil
}
