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

// setSince decides how far back the lane's brief looks, and records whether the lane's last pause was forced. The
// argument is the typed --since, which may be empty.
func (b *briefBuilder) setSince(ctx context.Context, typed string) (err error) {
	defer func() { b.brief.Since = register.Stamp(b.since) }()
	pause, err := b.lastPause(ctx)
	if err != nil {
		return err
	}
	if forcing := register.ParseForcedPause(pause.Text); forcing.By != "" {
		b.brief.ForcedPause = &ForcedPause{*pause.UTC, forcing.By, forcing.Why}
	}
	switch {
	case typed != "":
		b.since, err = b.parsePastTime(typed)
	case pause.Epoch == nil:
		b.since = b.Now.Add(-defaultLookBack)
	case b.brief.ForcedPause == nil:
		b.since, b.brief.SinceWhat = time.Unix(*pause.Epoch, 0), "it paused"
	default:
		err = b.setSinceBeforeForcedPause(ctx, pause)
	}
	if b.since.After(b.Now) {
		// The start is in the future, so the lane's clock is fast. Going back by ClockSlack is enough, since lastPause
		// ignores a stamp that is further ahead than that.
		b.since, b.brief.SinceWhat = b.since.Add(-rules.ClockSlack), ""
	}
	return err
}

// lastLine returns the lane's last line that has the verb and for which pass is true. It returns the zero Event if
// there is no such line among the latest lines with that verb.
func (b *briefBuilder) lastLine(ctx context.Context, verb string, pass func(record.Event) bool) (record.Event, error) {
	// Load several lines, since the last line in the file may not have the latest stamp if a clock stepped back.
	const linesToLoad = 50
	lines, err := b.Rows.Events(ctx, loader.EventFilter{Lanes: b.wanted.lanes, Verbs: []string{verb}, Window: rules.AllTime, Limit: linesToLoad})
	if lines = lists.Where(lines, pass); len(lines) == 0 {
		return record.Event{}, err
	}
	finding.RestoreFileOrder(lines)
	return lines[len(lines)-1], err
}

// lastPause returns the lane's last PAUSED line, or the zero Event if there is none. It skips a line whose stamp is
// unusable or more than ClockSlack in the future, and a line about a fork, which is a side process of the lane.
func (b *briefBuilder) lastPause(ctx context.Context) (record.Event, error) {
	return b.lastLine(ctx, register.Paused, func(event record.Event) bool {
		return event.Epoch != nil && *event.Epoch <= b.Now.Add(rules.ClockSlack).Unix() && !register.IsFork(event.Text)
	})
}

// addLastNote adds the lane's last NOTED line to the brief. It skips the "still at work" note that a remedy writes,
// which would hide what the lane itself meant to do next.
func (b *briefBuilder) addLastNote(ctx context.Context) error {
	note, err := b.lastLine(ctx, register.Noted, func(event record.Event) bool { return event.Text != incident.StillAtWork })
	if note.Verb != "" {
		b.brief.LastNote = &b.timelineItems([]record.Event{note})[0]
	}
	return err
}

// setSinceBeforeForcedPause starts the brief at the last line that the lane itself wrote before a forced pause, since
// the lane may have been dead from then on. Without such a line, the brief starts at the pause or a day ago, whichever
// is earlier.
func (b *briefBuilder) setSinceBeforeForcedPause(ctx context.Context, pause record.Event) error {
	events, err := b.Rows.Events(ctx, loader.EventFilter{Lanes: b.wanted.lanes, Window: rules.AllTime})
	writtenByLane := lists.Where(events, func(event record.Event) bool {
		isEarlier := event.Epoch != nil && *event.Epoch <= *pause.Epoch && (event.File != pause.File || event.Ordinal < pause.Ordinal)
		return isEarlier && !register.IsWrittenByAnother(event.Verb, event.Text, event.Text)
	})
	b.since = time.Unix(min(*pause.Epoch, b.Now.Add(-defaultLookBack).Unix()), 0)
	if len(writtenByLane) > 0 {
		b.since, b.brief.SinceWhat = time.Unix(*writtenByLane[len(writtenByLane)-1].Epoch, 0), "its own last line"
	}
	return err
}
