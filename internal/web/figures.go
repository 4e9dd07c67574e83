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

// This file loads the numbers that the charts are drawn from. Most of them can come only from the index.

const secondsPerDay = int64(24 * time.Hour / time.Second)

// dayCount is the number of events on one day, in the visit's time zone.
type dayCount struct {
	date   string
	events int64
}

// loadEventsPerDay counts the events on each of the given number of days, oldest first. The range ends on the last day
// that has an event, so that a quiet register still has a chart. Stamps in the future are ignored in choosing that day.
func loadEventsPerDay(ctx context.Context, v *visit, days int) ([]dayCount, error) {
	// The error is ignored: only the parameter "in" can cause one, and the overview does not use that parameter.
	view, _, _ := v.viewLimitedToRegister("")
	latest, err := view.Rows.Events(ctx, loader.EventFilter{Window: rules.Window{Since: 1, Until: v.view.Now.Unix() + 1}, Limit: 1})
	if err != nil || len(latest) == 0 {
		return nil, err
	}
	dayWindows := daysUpTo(time.Unix(latest[0].SortEpoch, 0).In(v.zone), days)
	events := map[int64]int64{}
	// EventsPerDay takes one length for all its days, so a day on which the clocks change needs its own query.
	for seconds, sameLength := range lists.GroupBy(dayWindows, func(w rules.Window) int64 { return w.Until - w.Since }) {
		starts := lists.Map(sameLength, func(w rules.Window) int64 { return w.Since })
		registers, err := loadFromEachRegister(ctx, v, view, func(records store.Records) (map[int64]int64, error) {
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
	return lists.Map(dayWindows, func(w rules.Window) dayCount {
		return dayCount{time.Unix(w.Since, 0).In(v.zone).Format(time.DateOnly), events[w.Since]}
	}), nil
}

// daysUpTo returns count consecutive days in t's time zone, oldest first. The last is the day that contains t.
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

// periodUnit is the length of each period of a chart: "day", "week", "month" or "year".
type periodUnit string

// periodUnitFor returns the shortest unit with which the whole window fits in one chart.
func periodUnitFor(window rules.Window, now time.Time) periodUnit {
	const maxBars = 92
	switch days := (min(window.Until, now.Unix()) - window.Since) / secondsPerDay; {
	case days <= maxBars:
		return "day"
	case days <= 7*maxBars:
		return "week"
	case days <= 30*maxBars:
		return "month"
	}
	return "year"
}

// periodAt returns the name of the period that contains t, and the start of the next period.
func (u periodUnit) periodAt(t time.Time) (name string, next time.Time) {
	year, month, date := t.Date()
	startOf := func(year int, month time.Month, date int) time.Time {
		return when.StartOfDay(year, month, date, t.Location())
	}
	switch u {
	case "week":
		monday := date - (int(t.Weekday())+6)%7
		return "week of " + startOf(year, month, monday).Format(time.DateOnly), startOf(year, month, monday+7)
	case "month":
		return t.Format("2006-01"), startOf(year, month+1, 1)
	case "year":
		return t.Format("2006"), startOf(year+1, 1, 1)
	}
	return t.Format(time.DateOnly), startOf(year, month, date+1)
}

// loadLandingFiguresByPeriod returns a report's landing figures for each period of the window, oldest first. The
// periods follow the visit's time zone.
func loadLandingFiguresByPeriod(ctx context.Context, v *visit, report reads.Report, window rules.Window, by periodUnit) ([]figures.Row, error) {
	period := func(epoch int64) (string, time.Time) {
		return by.periodAt(time.Unix(epoch, 0).In(v.zone))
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
