// Package when reads a time as a person types it, or as we print it. It refuses what it does not understand whole,
// where the libraries for natural dates guess, and a wrong guess would pass for an answer.
package when

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"
	_ "time/tzdata" // a zone must be known on a host that has no zone files

	"lanes-index/internal/lists"
)

// Forms lists what Parse takes, for a message.
const Forms = "a stamp (2026-10-02T08:00Z), a day with or without a time (2026-10-02, Oct 2 08:00, yesterday 18:00, Monday), now, or a duration (36h, 90 min, 2 days ago)"

// patterns are for text in lower case, with single blanks and no commas.
var patterns = sync.OnceValue(func() (p struct{ term, age, clock *regexp.Regexp }) {
	p.term = regexp.MustCompile(`^<?(\d{1,9}(?:\.\d+)? ?|an? )([a-z]+) ?`)
	p.age = regexp.MustCompile(`(:\d\d(?: utc)?) (?:in (?:<?\d+[dhm] ?)+|(?:<?\d+[dhm] )+ago)$`)
	p.clock = regexp.MustCompile(`(?:^| )(?:at )?(\d\d?:\d\d(?::\d\d)?(?: ?[ap]m)?|\d\d? ?[ap]m)$`)
	return p
})

// Parse reads text in a zone, unless that names its own. A nil zone is UTC. A duration runs back from now.
func Parse(text string, now time.Time, zone *time.Location) (time.Time, bool) {
	text, zone, ok := cutZone(strings.TrimSpace(text), cmp.Or(zone, time.UTC))
	text = strings.Join(strings.Fields(strings.NewReplacer(",", " ", "·", " ").Replace(strings.ToLower(text))), " ")
	if !ok || text == "" {
		return time.Time{}, false
	}
	if t, isStamp := parseAny(strings.ToUpper(strings.Replace(text, " ", "t", 1)), zone, stamps...); isStamp {
		return t, true
	}
	if t, isRelative := relative(text, now); isRelative {
		return t, true
	}
	// A page prints each time with its age.
	text = patterns().age.ReplaceAllString(text, "$1")
	if rest, inUTC := strings.CutSuffix(text, " utc"); inUTC {
		text, zone = rest, time.UTC
	}
	return onADay(text, now.In(zone))
}

var stamps = []string{
	time.RFC3339, "2006-01-02T15:04Z07:00", "2006-01-02T15:04:05", "2006-01-02T15:04", "2006-01-02T15:04:05Z0700", "2006-01-02T15:04:05 Z0700", time.DateOnly,
}

func parseAny(text string, zone *time.Location, layouts ...string) (time.Time, bool) {
	for _, layout := range layouts {
		if t, err := time.ParseInLocation(layout, text, zone); err == nil {
			return t, true
		}
	}
	return time.Time{}, false
}

// cutZone takes off a last word such as Asia/Tokyo, in brackets or not.
func cutZone(text string, usual *time.Location) (string, *time.Location, bool) {
	at := strings.LastIndexByte(text, ' ')
	if at < 0 || !strings.ContainsAny(text[at:], "(/") {
		return text, usual, true
	}
	zone, err := time.LoadLocation(strings.Trim(text[at:], " ()"))
	return text[:at], zone, err == nil
}

const day = 24 * time.Hour

var units = map[string]time.Duration{
	"s": time.Second, "sec": time.Second, "second": time.Second, "m": time.Minute, "min": time.Minute, "minute": time.Minute,
	"h": time.Hour, "hr": time.Hour, "hour": time.Hour, "d": day, "day": day, "w": 7 * day, "wk": 7 * day, "week": 7 * day,
}

func relative(text string, now time.Time) (time.Time, bool) {
	const longest = 65535 * day // beyond it a number with a d is likelier a commit
	if text == "now" || text == "0" {
		return now, true
	}
	text, ahead := strings.CutPrefix(text, "in ")
	if !ahead {
		text = strings.TrimSuffix(text, " ago")
	}
	var sum float64
	for last := longest; text != ""; {
		term := patterns().term.FindStringSubmatch(text)
		if term == nil {
			return now, false
		}
		count, err := strconv.ParseFloat(strings.TrimSpace(term[1]), 64)
		if err != nil { // "an hour"
			count = 1
		}
		unit := units[term[2]]
		if len(term[2]) > len("ms") {
			unit = units[strings.TrimSuffix(term[2], "s")]
		}
		if sum += count * float64(unit); unit == 0 || unit >= last || sum > float64(longest) {
			return now, false
		}
		text, last = text[len(term[0]):], unit
	}
	if !ahead {
		sum = -sum
	}
	return now.Add(time.Duration(sum)), true
}

// onADay reads a day, a time of day, or both. Now is in the zone that is meant.
func onADay(text string, now time.Time) (time.Time, bool) {
	var clock time.Time
	if found := patterns().clock.FindStringSubmatch(text); found != nil {
		var ok bool
		if clock, ok = parseAny(strings.ReplaceAll(found[1], " ", ""), time.UTC, "15:04", "15:04:05", "3:04pm", "3:04:05pm", "3pm"); !ok {
			return now, false
		}
		text = strings.TrimSuffix(text, found[0])
	}
	on := func(date time.Time, daysBack int) time.Time {
		return time.Date(date.Year(), date.Month(), date.Day()-daysBack, clock.Hour(), clock.Minute(), clock.Second(), 0, now.Location())
	}
	latest := func(daysBack, period int) time.Time {
		if on(now, daysBack).After(now) {
			daysBack += period
		}
		return on(now, daysBack)
	}
	first, rest, _ := strings.Cut(strings.TrimPrefix(text, "week of "), " ")
	weekday := weekdayOf(first)
	switch {
	case text == "":
		return latest(0, 1), true
	case text == "today":
		return on(now, 0), true
	case text == "yesterday":
		return on(now, 1), true
	case weekday >= 0 && rest == "":
		return latest((int(now.Weekday())-weekday+7)%7, 7), true
	case weekday < 0:
		rest = strings.TrimSpace(first + " " + rest)
	}
	date, ok := dateOf(rest, now)
	return on(date, 0), ok && (weekday < 0 || weekday == int(date.Weekday()))
}

// weekdayOf is -1 for any other word.
func weekdayOf(word string) int {
	return slices.IndexFunc([]string{"sunday", "monday", "tuesday", "wednesday", "thursday", "friday", "saturday"}, func(name string) bool {
		return len(word) >= len("mon") && strings.HasPrefix(name, word)
	})
}

// dateOf takes a date with no year for one of this year, unless that is over a month ahead.
func dateOf(text string, now time.Time) (time.Time, bool) {
	layouts := lists.Map([]string{"Jan 2", "January 2", "2 Jan", "2 January"}, func(layout string) string { return layout + " 2006" })
	if date, ok := parseAny(text, time.UTC, append(layouts, time.DateOnly, "2006-01")...); ok {
		return date, true
	}
	if date, ok := parseAny(text+" "+strconv.Itoa(now.Year()), time.UTC, layouts...); ok && date.Before(now.AddDate(0, 1, 0)) {
		return date, true
	}
	return parseAny(text+" "+strconv.Itoa(now.Year()-1), time.UTC, layouts...)
}
