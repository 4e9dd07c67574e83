// Package when parses a time as a person types it, or as lanes-index prints it. It refuses any text that it does not
// fully understand. Libraries for natural dates guess instead, and a wrong guess would pass for an answer.
package when

import (
	"cmp"
	"regexp"
	"strings"
	"sync"
	"time"
	_ "time/tzdata" // Named zones must work on a host that has no zone files.
)

// Forms describes the forms of time that Parse accepts, for use in a message.
const Forms = "a stamp (2026-10-02T08:00Z), a day with or without a time (2026-10-02, Oct 2 08:00, yesterday 18:00, Monday; a zone is like Europe/Berlin or +01:00), now, or a duration (36h, 90 min, 2 days ago, 6 months)"

// patterns returns the regular expressions, compiled on first use. They expect text in lower case, with single blanks
// and no commas, except for capitalM, which is for the text as it was typed.
var patterns = sync.OnceValue(func() (p struct{ term, age, clock, ordinal, offset, capitalM *regexp.Regexp }) {
	p.term = regexp.MustCompile(`^<?(\d{1,9}(?:\.\d+)? ?|an? )([a-z]+) ?`)
	p.age = regexp.MustCompile(`(:\d\d(?: utc)?) (?:in (?:<?\d+[dhm] ?)+|(?:<?\d+[dhm] )+ago)$`)
	p.clock = regexp.MustCompile(`(?:^| )(?:at )?(\d\d?:\d\d(?::\d\d)?(?: ?[ap]m)?|\d\d? ?[ap]m|noon|midnight)(?: on | |$)`)
	p.ordinal = regexp.MustCompile(`\b(?:the )?(\d\d?)(?:st|nd|rd|th)\b(?: of)?`)
	p.offset = regexp.MustCompile(`(:\d\d|[ap]m|noon|midnight) ?(?:utc|gmt)?([+-]\d\d?)(?::?(\d\d))?$`)
	p.capitalM = regexp.MustCompile(`^\s*(?i:(?:in|last|past)\s+)?(\d+)\s*M\b`)
	return p
})

// Parse returns the time that text describes, and whether text was understood. It reads text in zone, unless text names
// a zone. A nil zone is UTC. A duration counts back from now, unless it starts with "in". A weekday, or a time with no
// day, means the latest one that is not in the future.
func Parse(text string, now time.Time, zone *time.Location) (time.Time, bool) {
	return ParseEnd(text, time.Time{}, now, zone)
}

// ParseEnd is like Parse, for the end of a period. If start is not zero, a weekday or a time with no day means the
// first one after start.
func ParseEnd(text string, start, now time.Time, zone *time.Location) (time.Time, bool) {
	if patterns().capitalM.MatchString(text) {
		return time.Time{}, false
	}
	text, zone, ok := cutZone(strings.TrimSpace(text), cmp.Or(zone, time.UTC))
	text = strings.Join(strings.Fields(strings.NewReplacer(",", " ", "·", " ", "a.m.", "am", "p.m.", "pm").Replace(strings.ToLower(text))), " ")
	if !ok || text == "" {
		return time.Time{}, false
	}
	if t, isStamp := parseStamp(strings.ToUpper(strings.Replace(text, " ", "t", 1)), zone); isStamp {
		return t, true
	}
	if t, isRelative := parseRelative(text, now.In(zone)); isRelative {
		return t, true
	}
	// The web pages print each time with its age, so a pasted time may end in one.
	text, zone = cutOffset(patterns().age.ReplaceAllString(text, "$1"), zone)
	return parseDayAndTime(text, start, now.In(zone))
}

// WhyRefused returns why Parse refused text, in words that follow the quoted text in a message, such as "could be
// minutes or months; write 6min or 6mo".
func WhyRefused(text string) string {
	if found := patterns().capitalM.FindStringSubmatch(text); found != nil {
		return "could be minutes or months; write " + found[1] + "min or " + found[1] + "mo"
	}
	return "is not " + Forms
}

// WallTimeIn takes the date and time of day of wall, which must be in UTC, and returns the moment at which the clocks
// of zone show them. If daylight saving skips that time, the result is after the jump. A skipped midnight thus never
// falls on the day before.
func WallTimeIn(wall time.Time, zone *time.Location) time.Time {
	t := time.Date(wall.Year(), wall.Month(), wall.Day(), wall.Hour(), wall.Minute(), wall.Second(), wall.Nanosecond(), zone)
	_, offset := t.Zone()
	return t.Add(max(wall.Sub(t.Add(time.Duration(offset)*time.Second)), 0))
}

// StartOfDay returns the first moment of a date in a zone. As in time.Date, the month and the day may be out of range.
func StartOfDay(year int, month time.Month, day int, zone *time.Location) time.Time {
	return WallTimeIn(time.Date(year, month, day, 0, 0, 0, 0, time.UTC), zone)
}

func parseStamp(text string, zone *time.Location) (time.Time, bool) {
	if t, hasOffset := parseAny(text, time.RFC3339, "2006-01-02T15:04Z07:00", "2006-01-02T15:04:05Z0700", "2006-01-02T15:04:05 Z0700"); hasOffset {
		return t, true
	}
	wall, ok := parseAny(text, "2006-01-02T15:04:05", "2006-01-02T15:04", time.DateOnly)
	return WallTimeIn(wall, zone), ok
}

// parseAny parses text with the first layout that fits. If text has no offset, the result is in UTC.
func parseAny(text string, layouts ...string) (time.Time, bool) {
	for _, layout := range layouts {
		if t, err := time.Parse(layout, text); err == nil {
			return t, true
		}
	}
	return time.Time{}, false
}

// cutZone removes a final zone name such as Asia/Tokyo, in brackets or not, and returns that zone, or fallback if there
// is no name. It returns false for an unknown zone.
func cutZone(text string, fallback *time.Location) (string, *time.Location, bool) {
	at := strings.LastIndexByte(text, ' ')
	if at < 0 || !strings.ContainsAny(text[at:], "(/") {
		return text, fallback, true
	}
	zone, err := time.LoadLocation(strings.Trim(text[at:], " ()"))
	return text[:at], zone, err == nil
}

// cutOffset removes a final UTC, or an offset such as +01:00 after a time of day. It returns that zone, or fallback if
// text has neither.
func cutOffset(text string, fallback *time.Location) (string, *time.Location) {
	if rest, inUTC := strings.CutSuffix(text, " utc"); inUTC {
		return rest, time.UTC
	}
	found := patterns().offset.FindStringSubmatch(text)
	if found == nil {
		return text, fallback
	}
	offset, err := time.ParseDuration(found[2] + "h" + cmp.Or(found[3], "0") + "m")
	if err != nil || offset.Abs() > 14*time.Hour {
		return text, fallback
	}
	return strings.TrimSuffix(text, found[0]) + found[1], time.FixedZone("", int(offset.Seconds()))
}
