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

// chart is a bar for each period, in a box that is 100 high.
type chart struct {
	ID, Title, Summary string
	// Scale is the value at its top. Its foot is 0.
	Scale string
	Zone  *time.Location
	Bars  []bar
}

type bar struct {
	Day, Reading string
	value        int64
	Y, High      int64
}

func plainNumber(value int64) string { return strconv.FormatInt(value, 10) }

// newChart takes the function that spells a bar's value.
func newChart(id, title, summary string, zone *time.Location, bars []bar, spell func(int64) string) chart {
	var most int64
	for _, b := range bars {
		most = max(most, b.value)
	}
	for i := range bars {
		bars[i].High = (100*bars[i].value + max(most-1, 0)) / max(most, 1) // rounded up, so that the least shows
		bars[i].Y = 100 - bars[i].High
	}
	return chart{id, title, summary, spell(most), zone, bars}
}

// First is the oldest day.
func (c chart) First() bar { return c.Bars[0] }

// Last is the latest day.
func (c chart) Last() bar { return c.Bars[len(c.Bars)-1] }

// spanPicture has a lane's holds on one axis of time, which is 1000 wide.
type spanPicture struct {
	From, To string
	Rows     []spanRow
	Omitted  int
}

type spanRow struct {
	record.HoldSpan
	X, Wide int64
	Lasted  string
}

// newSpanPicture takes the latest first. It shows the open ones before any other, and leaves out those that cannot be dated.
func newSpanPicture(spans []record.HoldSpan, now time.Time) spanPicture {
	const most, axis, thinnest = 16, 1000, 4
	dated := slices.DeleteFunc(slices.Clone(spans), func(span record.HoldSpan) bool {
		return span.OpenedEpoch == nil || span.Closed != 0 && span.ClosedEpoch == nil
	})
	slices.SortStableFunc(dated, func(a, b record.HoldSpan) int { return cmp.Compare(a.Closed, b.Closed) })
	dated = dated[:min(len(dated), most)]
	if len(dated) == 0 {
		return spanPicture{}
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
	picture := spanPicture{From: stampOf(from), To: stampOf(to), Omitted: len(spans) - len(dated)}
	for _, span := range dated {
		lasted := end(span) - *span.OpenedEpoch
		wide := max(axis*lasted/(to-from), thinnest)
		picture.Rows = append(picture.Rows, spanRow{span, min(axis*(*span.OpenedEpoch-from)/(to-from), axis-wide), wide, term.Span(lasted)})
	}
	return picture
}

func stampOf(epoch int64) string { return register.Stamp(time.Unix(epoch, 0)) }

// strip has a repository's freezes and landings, with a row for each day. A row is 1000 wide.
type strip struct {
	Zone *time.Location
	Days []stripDay
	// Notable has the freezes and the landings in one, latest first, since a finger cannot point at a mark to learn what it is.
	Notable firstFew[finding.Stint]
	Empty   bool
}

type stripDay struct {
	Name  string
	Marks []stripMark
}

type stripMark struct {
	finding.Stint
	X, Wide int64
}

func newStrip(v *visit, stints []finding.Stint, days []rules.Window) strip {
	const axis, thinnest = 1000, 8
	notable := lists.Where(stints, func(each finding.Stint) bool { return each.PR == "" || each.InFreeze })
	slices.SortStableFunc(notable, func(a, b finding.Stint) int { return cmp.Compare(b.From, a.From) })
	s := strip{Zone: v.zone, Notable: few(v, "strip", notable, 5), Empty: len(stints) == 0}
	for _, day := range days {
		row, length := stripDay{Name: time.Unix(day.Since, 0).In(v.zone).Format("Mon Jan 2")}, day.Until-day.Since
		for _, each := range stints {
			if each.From < day.Until && each.To >= day.Since {
				inside := day.Within(rules.Window{Since: each.From, Until: each.To})
				wide := max(axis*(inside.Until-inside.Since)/length, thinnest)
				row.Marks = append(row.Marks, stripMark{each, min(axis*(inside.Since-day.Since)/length, axis-wide), wide})
			}
		}
		s.Days = append(s.Days, row)
	}
	return s
}
