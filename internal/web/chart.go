package web

import (
	"cmp"
	"slices"
	"strconv"
	"time"

	"lanes-index/internal/finding"
	"lanes-index/internal/lists"
	"lanes-index/internal/record"
	"lanes-index/internal/register"
	"lanes-index/internal/rules"
	"lanes-index/internal/term"
)

// chart is a bar chart with one bar for each period. It is drawn in a box that is 100 units high.
type chart struct {
	ID, Title, Summary string
	// Scale labels the value at the top of the chart. The bottom of the chart is always 0.
	Scale string
	Zone  *time.Location
	Bars  []bar
}

// bar is one period of a chart. Day names the period, Reading gives its value in words, and Y and Height place its
// rectangle.
type bar struct {
	Day, Reading string
	value        int64
	Y, Height    int64
}

func formatCount(value int64) string { return strconv.FormatInt(value, 10) }

// newChart scales the bars so that the tallest fills the chart. formatValue formats the tallest bar's value for the
// scale.
func newChart(id, title, summary string, zone *time.Location, bars []bar, formatValue func(int64) string) chart {
	var tallest int64
	for _, b := range bars {
		tallest = max(tallest, b.value)
	}
	for i := range bars {
		// The height is rounded up, so that even the smallest value above zero shows.
		bars[i].Height = (100*bars[i].value + max(tallest-1, 0)) / max(tallest, 1)
		bars[i].Y = 100 - bars[i].Height
	}
	return chart{id, title, summary, formatValue(tallest), zone, bars}
}

// First returns the bar of the oldest period.
func (c chart) First() bar { return c.Bars[0] }

// Last returns the bar of the latest period.
func (c chart) Last() bar { return c.Bars[len(c.Bars)-1] }

// holdsChart is the chart "Holds over time" on a lane's page. Each hold is a bar on one time axis, which is 1000 units
// wide.
type holdsChart struct {
	From, To string
	Rows     []holdBar
	Omitted  int
}

// holdBar is the bar of one hold in a lane's chart "Holds over time". X and Width are in thousandths of the time axis.
type holdBar struct {
	record.HoldSpan
	X, Width int64
	Lasted   string
}

// newHoldsChart lays out a lane's spans, which must be given latest first. If there are too many, it prefers the open
// spans. It leaves out any span that cannot be dated.
func newHoldsChart(spans []record.HoldSpan, now time.Time) holdsChart {
	const maxRows, axisWidth, minWidth = 16, 1000, 4
	dated := slices.DeleteFunc(slices.Clone(spans), func(span record.HoldSpan) bool {
		return span.OpenedEpoch == nil || span.Closed != 0 && span.ClosedEpoch == nil
	})
	slices.SortStableFunc(dated, func(a, b record.HoldSpan) int { return cmp.Compare(a.Closed, b.Closed) })
	dated = dated[:min(len(dated), maxRows)]
	if len(dated) == 0 {
		return holdsChart{}
	}
	slices.SortStableFunc(dated, func(a, b record.HoldSpan) int { return cmp.Compare(*b.OpenedEpoch, *a.OpenedEpoch) })
	end := func(span record.HoldSpan) int64 {
		return max(*cmp.Or(span.ClosedEpoch, new(now.Unix())), *span.OpenedEpoch)
	}
	from := *dated[len(dated)-1].OpenedEpoch
	to := from + 1
	for _, span := range dated {
		to = max(to, end(span))
	}
	picture := holdsChart{From: stampOfEpoch(from), To: stampOfEpoch(to), Omitted: len(spans) - len(dated)}
	for _, span := range dated {
		lasted := end(span) - *span.OpenedEpoch
		width := max(axisWidth*lasted/(to-from), minWidth)
		picture.Rows = append(picture.Rows, holdBar{span, min(axisWidth*(*span.OpenedEpoch-from)/(to-from), axisWidth-width), width, term.FormatSeconds(lasted)})
	}
	return picture
}

func stampOfEpoch(epoch int64) string { return register.Stamp(time.Unix(epoch, 0)) }

// repoWeekChart is the chart of a repository's freezes and landings over the last week, with a row for each day. A row
// is 1000 units wide.
type repoWeekChart struct {
	Zone *time.Location
	Days []weekChartDay
	// Notable lists the freezes, and the landings during a freeze, latest first. The page lists these as text too,
	// because a touch screen cannot hover over their rectangles.
	Notable firstFew[finding.Stint]
	Empty   bool
}

// weekChartDay is one day's row in a repository's chart of the week's freezes and landings.
type weekChartDay struct {
	Name  string
	Marks []weekChartRectangle
	// Height is the row's height in pixels. It grows to fit the thin lines that stand for landings of over an hour.
	Height int64
}

// weekChartRectangle is the rectangle that stands for one freeze or landing in a day's row.
type weekChartRectangle struct {
	finding.Stint
	X, Y, Width, Height int64
}

// These constants lay out one day of a repository's week chart, with heights in pixels. A landing that lasts over an
// hour would cover the other rectangles, so it is drawn under them as a thin line. A track is one row of such lines.
const (
	dayRowHeight, trackHeight, maxTracks = 20, 5, 6
	longLandingSeconds                   = 3600
)

func newRepoWeekChart(v *visit, stints []finding.Stint, days []rules.Window) repoWeekChart {
	notable := lists.Where(stints, func(each finding.Stint) bool { return each.PR == "" || each.InFreeze })
	slices.SortStableFunc(notable, func(a, b finding.Stint) int { return cmp.Compare(b.From, a.From) })
	rows := lists.Map(days, func(day rules.Window) weekChartDay { return newWeekChartDay(stints, day, v.zone) })
	return repoWeekChart{Zone: v.zone, Days: rows, Notable: takeFirstFew(v, "strip", notable, 5), Empty: len(stints) == 0}
}

func newWeekChartDay(stints []finding.Stint, day rules.Window, zone *time.Location) weekChartDay {
	const axisWidth, minWidth = 1000, 8
	row, daySeconds := weekChartDay{Name: time.Unix(day.Since, 0).In(zone).Format("Mon Jan 2")}, day.Until-day.Since
	var tracks [][]weekChartRectangle
	for _, stint := range stints {
		if stint.From >= day.Until || stint.To < day.Since {
			continue
		}
		inside := day.Intersect(rules.Window{Since: stint.From, Until: stint.To})
		width := max(axisWidth*(inside.Until-inside.Since)/daySeconds, minWidth)
		mark := weekChartRectangle{Stint: stint, X: min(axisWidth*(inside.Since-day.Since)/daySeconds, axisWidth-width), Width: width, Height: dayRowHeight}
		switch {
		case stint.PR != "" && stint.Seconds() > longLandingSeconds:
			overlaps := func(other weekChartRectangle) bool {
				return other.X < mark.X+mark.Width && mark.X < other.X+other.Width
			}
			track := slices.IndexFunc(tracks, func(marks []weekChartRectangle) bool { return !slices.ContainsFunc(marks, overlaps) })
			if track < 0 && len(tracks) < maxTracks {
				tracks = append(tracks, nil)
			}
			if track < 0 {
				track = len(tracks) - 1
			}
			mark.Y, mark.Height = dayRowHeight+int64(track)*trackHeight+1, trackHeight-1
			tracks[track] = append(tracks[track], mark)
		case stint.PR != "" && !stint.InFreeze:
			mark.Y, mark.Height = 4, dayRowHeight-8
		}
		row.Marks = append(row.Marks, mark)
	}
	row.Height = dayRowHeight + int64(len(tracks))*trackHeight
	return row
}
