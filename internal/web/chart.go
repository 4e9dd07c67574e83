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
	// High is the row's height in pixels, which grows with its tracks.
	High int64
}

type stripMark struct {
	finding.Stint
	X, Y, Wide, High int64
}

// The measures of a row, in pixels. A landing that lasts over an hour would cover the others, so it is a thin line in a track under them.
const (
	stripHigh, trackHigh, mostTracks = 20, 5, 6
	longLanding                      = 3600
)

func newStrip(v *visit, stints []finding.Stint, days []rules.Window) strip {
	notable := lists.Where(stints, func(each finding.Stint) bool { return each.PR == "" || each.InFreeze })
	slices.SortStableFunc(notable, func(a, b finding.Stint) int { return cmp.Compare(b.From, a.From) })
	rows := lists.Map(days, func(day rules.Window) stripDay { return newStripDay(stints, day, v.zone) })
	return strip{Zone: v.zone, Days: rows, Notable: few(v, "strip", notable, 5), Empty: len(stints) == 0}
}

func newStripDay(stints []finding.Stint, day rules.Window, zone *time.Location) stripDay {
	const axis, thinnest = 1000, 8
	row, length := stripDay{Name: time.Unix(day.Since, 0).In(zone).Format("Mon Jan 2")}, day.Until-day.Since
	var tracks [][]stripMark
	for _, each := range stints {
		if each.From >= day.Until || each.To < day.Since {
			continue
		}
		inside := day.Within(rules.Window{Since: each.From, Until: each.To})
		wide := max(axis*(inside.Until-inside.Since)/length, thinnest)
		mark := stripMark{Stint: each, X: min(axis*(inside.Since-day.Since)/length, axis-wide), Wide: wide, High: stripHigh}
		switch {
		case each.PR != "" && each.Seconds() > longLanding:
			overlaps := func(other stripMark) bool { return other.X < mark.X+mark.Wide && mark.X < other.X+other.Wide }
			track := slices.IndexFunc(tracks, func(marks []stripMark) bool { return !slices.ContainsFunc(marks, overlaps) })
			if track < 0 && len(tracks) < mostTracks {
				tracks = append(tracks, nil)
			}
			if track < 0 {
				track = len(tracks) - 1
			}
			mark.Y, mark.High = stripHigh+int64(track)*trackHigh+1, trackHigh-1
			tracks[track] = append(tracks[track], mark)
		case each.PR != "" && !each.InFreeze:
			mark.Y, mark.High = 4, stripHigh-8
		}
		row.Marks = append(row.Marks, mark)
	}
	row.High = stripHigh + int64(len(tracks))*trackHigh
	return row
}
