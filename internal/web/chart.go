package web

import (
	"time"

	"lanes-index/internal/store"
)

const chartDays = 60

// chart is the log lines of each day, in a box that is ten units wide a day and 100 high.
type chart struct {
	Bars        []bar
	Width       int
	From, To    string
	Most, Total int64
}

type bar struct {
	Day        string
	Lines      int64
	X, Y, High int64
}

// newChart ends at the last day with any lines, so that a quiet register still has a picture.
// A stamp from the future, or outside the calendar, does not move it.
func newChart(counts []store.Count, now time.Time) chart {
	var last time.Time
	lines := map[string]int64{}
	for _, count := range counts {
		if day, err := time.Parse(time.DateOnly, count.Label); err == nil && day.Before(now) {
			if lines[count.Label] = count.Count; day.After(last) {
				last = day
			}
		}
	}
	if last.IsZero() {
		return chart{}
	}
	c := chart{Width: 10 * chartDays}
	for i := range chartDays {
		day := last.AddDate(0, 0, i+1-chartDays).Format(time.DateOnly)
		c.Bars = append(c.Bars, bar{Day: day, Lines: lines[day], X: int64(10*i + 1)})
		c.Most, c.Total = max(c.Most, lines[day]), c.Total+lines[day]
	}
	for i := range c.Bars {
		b := &c.Bars[i]
		b.High = (100*b.Lines + c.Most - 1) / c.Most // rounded up, so that one line shows
		b.Y = 100 - b.High
	}
	c.From, c.To = c.Bars[0].Day, c.Bars[chartDays-1].Day
	return c
}
