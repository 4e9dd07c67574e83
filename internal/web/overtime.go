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
	"lanes-index/internal/figures"
	"lanes-index/internal/finding"
	"lanes-index/internal/lists"
	"lanes-index/internal/reads"
	"lanes-index/internal/register"
	"lanes-index/internal/when"
)

// whenField is a time that was typed into a form, and how it was read or why it could not be.
type whenField struct {
	Name, Label, Hint, Typed string
	Stamp, Error             string
	// Zoned means that the same text would be another time in another zone.
	Zoned bool
}

// whenFields reads a form's times. If one is wrong, the page keeps its form and says so beside the field.
func (v *visit) whenFields(fields ...whenField) (_ []whenField, ok bool) {
	now := time.Now()
	var start time.Time // The fields are Since and then Until.
	for i := range fields {
		field := &fields[i]
		field.Typed = v.parameter(field.Name)
		if field.Typed == "" {
			continue
		}
		t, err := v.settings.When(now, start, field.Name, field.Typed)
		if err != nil {
			field.Error, v.status = strings.TrimPrefix(err.Error(), "--"+field.Name+" "), http.StatusBadRequest
		} else {
			elsewhere, _ := when.ParseEnd(field.Typed, start, now, time.FixedZone("", 1))
			field.Stamp, field.Zoned, start = register.Stamp(t), !elsewhere.Equal(t), t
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
	if f.Trouble = withoutFlags(err); fault.KindOf(err) == fault.BadInput {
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
	Only narrowing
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
	p.Times, readable = v.whenFields(whenField{Name: "since", Label: "Since", Hint: "36h"}, whenField{Name: "until", Label: "Until", Hint: "now"})
	if !readable || given.err != nil {
		return p, p.keep(v, given.err)
	}
	lines, only, err := v.ownLines(p.Lane)
	if err != nil {
		return p, err
	}
	p.Only = v.narrowing(only)
	answer, err := askOf(ctx, v, lines, p.Ask)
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

type markedCard struct {
	Card incidentCard
	New  bool
}

type digestPage struct {
	form
	reads.DigestBrief
	Notes                     []notice
	InDoubt                   bool
	Incidents                 firstFew[markedCard]
	Repos                     firstFew[figures.Change]
	Freezes                   firstFew[reads.PastFreeze]
	Collisions                firstFew[finding.PastCollision]
	Takeovers, Rulings, Lanes firstFew[eventRow]
}

func loadDigest(ctx context.Context, v *visit) (p digestPage, _ error) {
	const most = 20
	var readable bool
	p.Times, readable = v.whenFields(whenField{Name: "since", Label: "Since", Hint: "24h"})
	if !readable {
		return p, nil
	}
	answer, err := ask(ctx, v, reads.Digest{Since: v.parameter("since")}.Ask)
	if err != nil {
		return p, p.keep(v, err)
	}
	b := answer.Items[0]
	events := func(id string, items []reads.TimelineItem) firstFew[eventRow] {
		return few(v, id, latestFirst(eventRows(id, items, nil)), most)
	}
	marked := func(i reads.DigestIncident) markedCard { return markedCard{v.incidentCard(i.Incident), i.New} }
	p.Notes, p.InDoubt = v.notices(answer.Notes), v.inDoubt
	p.DigestBrief, p.Incidents, p.Repos = b, few(v, "incidents", lists.Map(b.Incidents, marked), most), few(v, "repos", b.Repos, most)
	p.Freezes, p.Collisions = few(v, "freezes", latestFirst(b.Freezes), most), few(v, "collisions", b.Collisions, most)
	p.Takeovers, p.Rulings, p.Lanes = events("takeovers", b.Takeovers), events("rulings", b.Rulings), events("lanes", b.Lanes)
	return p, nil
}
