package web

import (
	"cmp"
	"slices"
	"time"

	"lanes-index/internal/record"
	"lanes-index/internal/term"
)

// chart is a bar for each day, in a box that is 100 high.
type chart struct {
	ID, Title, Summary string
	Bars               []bar
}

type bar struct {
	Day, Reading string
	value        int64
	Y, High      int64
}

func newChart(id, title, summary string, bars []bar) chart {
	most := int64(1)
	for _, b := range bars {
		most = max(most, b.value)
	}
	for i := range bars {
		bars[i].High = (100*bars[i].value + most - 1) / most // rounded up, so that the least shows
		bars[i].Y = 100 - bars[i].High
	}
	return chart{id, title, summary, bars}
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
	minute := func(epoch int64) string { return time.Unix(epoch, 0).UTC().Format("2006-01-02 15:04") }
	picture := spanPicture{From: minute(from), To: minute(to), Omitted: len(spans) - len(dated)}
	for _, span := range dated {
		lasted := end(span) - *span.OpenedEpoch
		wide := max(axis*lasted/(to-from), thinnest)
		picture.Rows = append(picture.Rows, spanRow{span, min(axis*(*span.OpenedEpoch-from)/(to-from), axis-wide), wide, term.Span(lasted)})
	}
	return picture
}
