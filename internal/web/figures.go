package web

import (
	"context"
	"time"

	"lanes-index/internal/figures"
	"lanes-index/internal/lists"
	"lanes-index/internal/loader"
	"lanes-index/internal/reads"
	"lanes-index/internal/rules"
	"lanes-index/internal/store"
	"lanes-index/internal/when"
)

// This file loads what the pictures are drawn from. Only the index can answer for most of it.

const day = int64(24 * time.Hour / time.Second)

// dayCount is the events of one day in the zone of the visit.
type dayCount struct {
	date   string
	events int64
}

// loadActivity counts the events of some days, oldest first. They end at the last day that has any, so that
// a quiet register still has a picture. A stamp from the future does not move that.
func loadActivity(ctx context.Context, v *visit, days int) ([]dayCount, error) {
	own, _, _ := v.ownLines("") // The overview has no parameter that could fail.
	latest, err := own.Rows.Events(ctx, loader.EventFilter{Window: rules.Window{Since: 1, Until: v.view.Now.Unix() + 1}, Limit: 1})
	if err != nil || len(latest) == 0 {
		return nil, err
	}
	all := daysUpTo(time.Unix(latest[0].SortEpoch, 0).In(v.zone), days)
	events := map[int64]int64{}
	for seconds, alike := range lists.GroupBy(all, func(w rules.Window) int64 { return w.Until - w.Since }) { // they differ when the clocks change
		starts := lists.Map(alike, func(w rules.Window) int64 { return w.Since })
		registers, err := eachRegister(ctx, v, own, func(records store.Records) (map[int64]int64, error) {
			return records.EventsPerDay(ctx, starts, seconds)
		})
		if err != nil {
			return nil, err
		}
		for _, byDay := range registers {
			for start, count := range byDay {
				events[start] += count
			}
		}
	}
	return lists.Map(all, func(w rules.Window) dayCount {
		return dayCount{time.Unix(w.Since, 0).In(v.zone).Format(time.DateOnly), events[w.Since]}
	}), nil
}

// daysUpTo has so many days in the zone of a time, of which the last is its own.
func daysUpTo(t time.Time, count int) []rules.Window {
	days := make([]rules.Window, count)
	start := func(i int) int64 {
		return when.StartOfDay(t.Year(), t.Month(), t.Day()-(count-1)+i, t.Location()).Unix()
	}
	for i := range days {
		days[i] = rules.Window{Since: start(i), Until: start(i + 1)}
	}
	return days
}

// unit is how long each period of a chart is.
type unit string

// unitFor is the shortest with which a whole window still fits in a chart.
func unitFor(window rules.Window, now time.Time) unit {
	const mostBars = 92
	switch days := (min(window.Until, now.Unix()) - window.Since) / day; {
	case days <= mostBars:
		return "day"
	case days <= 7*mostBars:
		return "week"
	case days <= 30*mostBars:
		return "month"
	}
	return "year"
}

// period names the one that a time is in, and says when the next starts.
func (u unit) period(t time.Time) (name string, next time.Time) {
	year, month, date := t.Date()
	at := func(year int, month time.Month, date int) time.Time {
		return when.StartOfDay(year, month, date, t.Location())
	}
	switch u {
	case "week":
		monday := date - (int(t.Weekday())+6)%7
		return "week of " + at(year, month, monday).Format(time.DateOnly), at(year, month, monday+7)
	case "month":
		return t.Format("2006-01"), at(year, month+1, 1)
	case "year":
		return t.Format("2006"), at(year+1, 1, 1)
	}
	return t.Format(time.DateOnly), at(year, month, date+1)
}

// loadPeriods has a report's landing figures over time, oldest first, in the reader's zone.
func loadPeriods(ctx context.Context, v *visit, report reads.Report, window rules.Window, by unit) ([]figures.Row, error) {
	period := func(epoch int64) (string, time.Time) {
		return by.period(time.Unix(epoch, 0).In(v.zone))
	}
	var names []string
	for epoch := max(window.Since, 0); epoch < min(window.Until, v.view.Now.Unix()+1); {
		name, next := period(epoch)
		names, epoch = append(names, name), next.Unix()
	}
	return report.ByPeriod(ctx, v.view.View, names, func(epoch int64) string {
		name, _ := period(epoch)
		return name
	})
}
