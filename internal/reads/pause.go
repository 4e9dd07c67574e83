package reads

import (
	"context"
	"time"

	"lanes-index/internal/finding"
	"lanes-index/internal/incident"
	"lanes-index/internal/lists"
	"lanes-index/internal/loader"
	"lanes-index/internal/record"
	"lanes-index/internal/register"
	"lanes-index/internal/rules"
)

// findSince settles how far back a lane's brief looks, and whether its last pause was forced.
func (b *briefing) findSince(ctx context.Context, typed string) (err error) {
	defer func() { b.brief.Since = register.Stamp(b.since) }()
	pause, err := b.lastPause(ctx)
	if err != nil {
		return err
	}
	if forcing := register.ParseForcing(pause.Text); forcing.By != "" {
		b.brief.ForcedPause = &ForcedPause{*pause.UTC, forcing.By, forcing.Why}
	}
	switch {
	case typed != "":
		b.since, err = b.pastTime(typed)
	case pause.Epoch == nil:
		b.since = b.Now.Add(-usualPeriod)
	case b.brief.ForcedPause == nil:
		b.since, b.brief.SinceWhat = time.Unix(*pause.Epoch, 0), "it paused"
	default:
		err = b.lookBackPast(ctx, pause)
	}
	if b.since.After(b.Now) { // the lane's clock is fast, by no more than this
		b.since, b.brief.SinceWhat = b.since.Add(-rules.ClockSlack), ""
	}
	return err
}

// lastLine is the lane's last with a verb that passes, or is zero.
func (b *briefing) lastLine(ctx context.Context, verb string, pass func(record.Event) bool) (record.Event, error) {
	const enough = 50 // to find the last in the file, though a clock has stepped back
	lines, err := b.Rows.Events(ctx, loader.EventFilter{Lanes: b.wanted.lanes, Verbs: []string{verb}, Window: rules.AllTime, Limit: enough})
	if lines = lists.Where(lines, pass); len(lines) == 0 {
		return record.Event{}, err
	}
	finding.InFileOrder(lines)
	return lines[len(lines)-1], err
}

// lastPause is zero if the lane has none whose stamp can be believed.
func (b *briefing) lastPause(ctx context.Context) (record.Event, error) {
	return b.lastLine(ctx, register.Paused, func(event record.Event) bool {
		return event.Epoch != nil && *event.Epoch <= b.Now.Add(rules.ClockSlack).Unix() && !register.IsFork(event.Text)
	})
}

// addLastNote passes over a remedy's, which would hide what the lane itself meant to do next.
func (b *briefing) addLastNote(ctx context.Context) error {
	note, err := b.lastLine(ctx, register.Noted, func(event record.Event) bool { return event.Text != incident.StillAtWork })
	if note.Verb != "" {
		b.brief.LastNote = &b.timelineItems([]record.Event{note})[0]
	}
	return err
}

// lookBackPast goes to the last line that the lane itself wrote before a forced pause, since it may have been dead from then on.
func (b *briefing) lookBackPast(ctx context.Context, pause record.Event) error {
	events, err := b.Rows.Events(ctx, loader.EventFilter{Lanes: b.wanted.lanes, Window: rules.AllTime})
	own := lists.Where(events, func(event record.Event) bool {
		isEarlier := event.Epoch != nil && *event.Epoch <= *pause.Epoch && (event.File != pause.File || event.Ordinal < pause.Ordinal)
		return isEarlier && !register.IsByAnother(event.Verb, event.Text, event.Text)
	})
	b.since = time.Unix(min(*pause.Epoch, b.Now.Add(-usualPeriod).Unix()), 0)
	if len(own) > 0 {
		b.since, b.brief.SinceWhat = time.Unix(*own[len(own)-1].Epoch, 0), "its own last line"
	}
	return err
}
