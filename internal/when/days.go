package when

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"lanes-index/internal/lists"
)

// parseDayAndTime parses a day, a time of day, or both in either order. It reads them in the zone of now. If start is
// not zero, a bare weekday or time of day means the first one after start.
func parseDayAndTime(text string, start, now time.Time) (time.Time, bool) {
	text, clock, ok := cutTimeOfDay(text)
	if !ok {
		return now, false
	}
	daysAfter := func(date time.Time, days int) time.Time {
		return WallTimeIn(time.Date(date.Year(), date.Month(), date.Day()+days, clock.Hour(), clock.Minute(), clock.Second(), 0, time.UTC), now.Location())
	}
	// nearest returns the parsed time of day on the closest day whose weekday fits. If start is set, that is the first
	// such moment after start. Otherwise it is the latest one that is not after now.
	nearest := func(fits func(time.Weekday) bool) time.Time {
		from, step := now, -1
		if !start.IsZero() {
			from, step = start.In(now.Location()), 1
		}
		for days := 0; ; days += step {
			if t := daysAfter(from, days); fits(t.Weekday()) && t.After(from) == (step > 0) {
				return t
			}
		}
	}
	first, rest, _ := strings.Cut(strings.TrimPrefix(text, "week of "), " ")
	weekday := weekdayOf(first)
	switch {
	case text == "":
		return nearest(func(time.Weekday) bool { return true }), true
	case text == "today":
		return daysAfter(now, 0), true
	case text == "tomorrow":
		return daysAfter(now, 1), true
	case text == "this week":
		return daysAfter(now, -(int(now.Weekday())+6)%7), true
	case text == "yesterday":
		return daysAfter(now, -1), true
	case first == "last" && weekdayOf(rest) >= 0: // "Last Monday" never means today.
		return daysAfter(now, -((int(now.Weekday())-weekdayOf(rest)+6)%7 + 1)), true
	case weekday >= 0 && rest == "":
		return nearest(func(day time.Weekday) bool { return int(day) == weekday }), true
	case weekday < 0:
		rest = strings.TrimSpace(first + " " + rest)
	}
	rest = patterns().ordinal.ReplaceAllString(rest, "$1")
	date, ok := parseDate(rest, now)
	// A period such as "from Dec 28 until Jan 3" ends in the next year.
	if next, lacksYear := parseDate(rest+" "+strconv.Itoa(date.Year()+1), now); lacksYear && daysAfter(date, 0).Before(start) && next.Before(now.AddDate(0, 1, 0)) {
		date = next
	}
	return daysAfter(date, 0), ok && (weekday < 0 || weekday == int(date.Weekday()))
}

// cutTimeOfDay removes a time of day from text, and returns it as clock. If text has none, clock is midnight.
func cutTimeOfDay(text string) (rest string, clock time.Time, ok bool) {
	found := patterns().clock.FindStringSubmatch(text)
	if found == nil {
		return text, clock, true
	}
	typed := strings.NewReplacer(" ", "", "noon", "12:00", "midnight", "00:00").Replace(found[1])
	clock, ok = parseAny(typed, "15:04", "15:04:05", "3:04pm", "3:04:05pm", "3pm")
	return strings.TrimSpace(strings.Replace(text, found[0], " ", 1)), clock, ok
}

// weekdayOf returns the number of the weekday that word names or abbreviates, with Sunday as 0. It returns -1 for any
// other word.
func weekdayOf(word string) int {
	return slices.IndexFunc([]string{"sunday", "monday", "tuesday", "wednesday", "thursday", "friday", "saturday"}, func(name string) bool {
		return len(word) >= len("mon") && strings.HasPrefix(name, word)
	})
}

// parseDate parses a date. A date with no year is in this year, or in last year if it would be over a month ahead.
func parseDate(text string, now time.Time) (time.Time, bool) {
	layouts := lists.Map([]string{"Jan 2", "January 2", "2 Jan", "2 January"}, func(layout string) string { return layout + " 2006" })
	if date, ok := parseAny(text, append(layouts, time.DateOnly, "2006-01")...); ok {
		return date, true
	}
	if date, ok := parseAny(text+" "+strconv.Itoa(now.Year()), layouts...); ok && date.Before(now.AddDate(0, 1, 0)) {
		return date, true
	}
	return parseAny(text+" "+strconv.Itoa(now.Year()-1), layouts...)
}
