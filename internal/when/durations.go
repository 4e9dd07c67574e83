package when

import (
	"math"
	"strconv"
	"strings"
	"time"
)

const (
	day = 24 * time.Hour
	// These lengths of month and year are nominal. parseRelative counts those units in calendar months.
	month = 30 * day
	year  = 12 * month
)

var durationUnits = map[string]time.Duration{
	"s": time.Second, "sec": time.Second, "second": time.Second, "m": time.Minute, "min": time.Minute, "minute": time.Minute,
	"h": time.Hour, "hr": time.Hour, "hour": time.Hour, "d": day, "day": day, "w": 7 * day, "wk": 7 * day, "week": 7 * day,
	"mo": month, "month": month, "y": year, "yr": year, "year": year,
}

// parseRelative returns the time that a duration such as "1h 30m ago", "last week" or "in 2 days" is from now. The
// units must come in order from the longest to the shortest.
func parseRelative(text string, now time.Time) (time.Time, bool) {
	const longest = 65535 * day // Beyond this limit, a number that ends in d is more likely a commit id.
	if text == "now" || text == "0" {
		return now, true
	}
	text, direction := cutDirection(text)
	var total, months, fixed float64
	for previous := longest; text != ""; {
		term := patterns().term.FindStringSubmatch(text)
		if term == nil {
			return now, false
		}
		count, err := strconv.ParseFloat(strings.TrimSpace(term[1]), 64)
		if err != nil { // The count is "a" or "an".
			count = 1
		}
		unit := durationUnits[term[2]]
		if len(term[2]) > len("ms") {
			unit = durationUnits[strings.TrimSuffix(term[2], "s")]
		}
		total += count * float64(unit)
		if unit >= month {
			months += count * float64(unit/month)
		} else {
			fixed += count * float64(unit)
		}
		if unit == 0 || unit >= previous || total > float64(longest) || months != math.Trunc(months) {
			return now, false
		}
		text, previous = text[len(term[0]):], unit
	}
	return addMonths(now, direction*int(months)).Add(time.Duration(direction) * time.Duration(fixed)), true
}

// cutDirection removes the words around a duration, such as "in" or "ago". The direction is 1 for the future, and -1
// for the past.
func cutDirection(text string) (duration string, direction int) {
	if rest, isAhead := strings.CutPrefix(text, "in "); isAhead {
		return rest, 1
	}
	first, rest, _ := strings.Cut(strings.TrimPrefix(text, "the "), " ")
	switch {
	case first != "last" && first != "past" || rest == "":
		return strings.TrimSuffix(text, " ago"), -1
	case durationUnits[rest] != 0: // A unit with no number, as in "last week", counts once.
		return "1" + rest, -1
	}
	return rest, -1
}

// addMonths adds calendar months to t. It stops at the last day of a shorter month, where time.AddDate would run on
// into the next month.
func addMonths(t time.Time, months int) time.Time {
	if months == 0 {
		return t
	}
	moved := t.AddDate(0, months, 0)
	if moved.Day() != t.Day() {
		return moved.AddDate(0, 0, -moved.Day())
	}
	return moved
}
