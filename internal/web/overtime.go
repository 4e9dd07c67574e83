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

// timeField is a form field for a time. Stamp is the time that the Typed text was read as, and Error says why the text
// could not be read.
type timeField struct {
	Name, Label, Hint, Typed string
	Stamp, Error             string
	// Zoned means that the typed text depends on the reader's time zone, as "2026-01-02 18:00" does and "36h" does not.
	Zoned bool
}

// parseTimeFields fills in a form's time fields from the URL. If a time cannot be read, it sets that field's Error and
// the status 400, and ok is false. The page then keeps its form, and shows the error beside the field.
func (v *visit) parseTimeFields(fields ...timeField) (_ []timeField, ok bool) {
	now := time.Now()
	// The field Since comes first, and Until is read relative to it.
	var start time.Time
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
			inOtherZone, _ := when.ParseEnd(field.Typed, start, now, time.FixedZone("", 1))
			field.Stamp, field.Zoned, start = register.Stamp(t), !inOtherZone.Equal(t), t
		}
	}
	return fields, v.status == http.StatusOK
}

// filterForm is the state of the form that the timeline, digest and report pages share.
type filterForm struct {
	Times []timeField
	// Trouble describes a fault in a filter other than the times. The filters stay on the page so that they can be
	// corrected.
	Trouble string
}

// absorbFilterError stores an error about the filters in f.Trouble, and returns nil so that the page is still shown. It
// returns any other error unchanged.
func (f *filterForm) absorbFilterError(v *visit, err error) error {
	if !reads.IsQuestionError(err) {
		return err
	}
	if f.Trouble = messageWithoutFlags(err); fault.KindOf(err) == fault.BadInput {
		v.status = http.StatusBadRequest
	}
	return nil
}

// Refused reports whether the filters could not be used, in which case the page has no list to show.
func (f filterForm) Refused() bool {
	return f.Trouble != "" || slices.ContainsFunc(f.Times, func(field timeField) bool { return field.Error != "" })
}

type timelinePage struct {
	filterForm
	reads.Timeline
	Verb string
	Only registerFilter
	// Earlier is the URL of the same timeline with a higher limit. It is empty unless the limit cut some events.
	Earlier string
	Events  paged[eventRow]
}

func loadTimeline(ctx context.Context, v *visit) (p timelinePage, _ error) {
	params := queryParameters{Values: v.request.URL.Query()}
	var flags command.Timeline
	params.fillFlags(&flags)
	p.Timeline = flags.Question()
	p.Verb, p.Linked = strings.Join(p.Verbs, ", "), true
	var timesOK bool
	p.Times, timesOK = v.parseTimeFields(timeField{Name: "since", Label: "Since", Hint: "36h"}, timeField{Name: "until", Label: "Until", Hint: "now"})
	if !timesOK || params.err != nil {
		return p, p.absorbFilterError(v, params.err)
	}
	view, only, err := v.viewLimitedToRegister(p.Lane)
	if err != nil {
		return p, err
	}
	p.Only = v.newRegisterFilter(only)
	answer, err := askView(ctx, v, view, p.Ask)
	if err != nil {
		return p, p.absorbFilterError(v, err)
	}
	if answer.Cut {
		p.Earlier = v.urlWithParameter("limit", fmt.Sprint(10*len(answer.Items)))
	}
	rows, err := v.timelineRows(ctx, answer.Items)
	p.Events = paginate(v, latestFirst(rows))
	return p, err
}

// digestIncident is an incident on the digest page. New means that it began within the digest's period.
type digestIncident struct {
	Card incidentCard
	New  bool
}

type digestPage struct {
	filterForm
	reads.DigestBrief
	Notes                     []notice
	InDoubt                   bool
	Incidents                 firstFew[digestIncident]
	Repos                     firstFew[figures.LandedCountChange]
	Freezes                   firstFew[reads.DigestFreeze]
	Collisions                firstFew[finding.PastCollision]
	Takeovers, Rulings, Lanes firstFew[eventRow]
}

func loadDigest(ctx context.Context, v *visit) (p digestPage, _ error) {
	const maxItems = 20
	var timesOK bool
	p.Times, timesOK = v.parseTimeFields(timeField{Name: "since", Label: "Since", Hint: "24h"})
	if !timesOK {
		return p, nil
	}
	answer, err := ask(ctx, v, reads.Digest{Since: v.parameter("since")}.Ask)
	if err != nil {
		return p, p.absorbFilterError(v, err)
	}
	digest := answer.Items[0]
	events := func(id string, items []reads.TimelineItem) firstFew[eventRow] {
		return takeFirstFew(v, id, latestFirst(eventRows(id, items, nil)), maxItems)
	}
	toDigestIncident := func(i reads.DigestIncident) digestIncident { return digestIncident{v.incidentCard(i.Incident), i.New} }
	p.Notes, p.InDoubt = v.notices(answer.Notes), v.inDoubt
	p.DigestBrief, p.Incidents, p.Repos = digest, takeFirstFew(v, "incidents", lists.Map(digest.Incidents, toDigestIncident), maxItems), takeFirstFew(v, "repos", digest.Repos, maxItems)
	p.Freezes, p.Collisions = takeFirstFew(v, "freezes", latestFirst(digest.Freezes), maxItems), takeFirstFew(v, "collisions", digest.Collisions, maxItems)
	p.Takeovers, p.Rulings, p.Lanes = events("takeovers", digest.Takeovers), events("rulings", digest.Rulings), events("lanes", digest.Lanes)
	return p, nil
}
