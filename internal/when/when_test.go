package when

import (
	"strings"
	"testing"
	"time"
)

// now is noon on a Monday in UTC. In zoneAhead, Tuesday has already begun.
var now, zoneAhead = time.Date(2026, 10, 5, 12, 0, 0, 0, time.UTC), time.FixedZone("", 13*60*60)

func TestParse(t *testing.T) {
	// Each key is the expected time when the texts are read in UTC and then, if it differs, when they are read in
	// zoneAhead.
	for want, texts := range map[string][]string{
		"10-05 12:00":             {"now", " Now ", "0", "0h"},
		"10-05 00:00|10-05 11:00": {"today", "midnight"},
		"10-05 12:00|10-04 23:00": {"noon", "Oct 5th at noon", "noon on the 5th of October"},
		"09-30 00:00|09-29 11:00": {"last Wednesday", "Sep 30th"},
		"09-28 00:00|10-04 11:00": {"last monday"},
		"04-05 12:00":             {"6 months", "6mo", "0.5y", "the past 6 months"},
		"10-05 00:00":             {"last 12 hours", "2026-10-05 01:00 +01:00", "Oct 4 7pm -5", "2026-10-05 05:30 UTC+0530", "2026-10-05 01:00:00+01"},
		"10-04 00:00|10-04 11:00": {"Yesterday"},
		"10-04 18:00|10-05 05:00": {"yesterday 18:00", "yesterday at 6pm", "yesterday, 6:00 PM", "18:00", "6pm yesterday", "at 6 pm yesterday"},
		"10-05 00:00|10-04 11:00": {"2026-10-05", "Monday", "this week", "mon", "Oct 5", "5 October", "Monday, October 5, 2026", "week of 2026-10-05"},
		"09-29 00:00|10-05 11:00": {"Tuesday", "tues"},
		"09-28 18:00|10-05 05:00": {"Monday 18:00"},
		"10-05 18:00|10-05 05:00": {"2026-10-05 18:00", "2026-10-05T18:00:00", "Oct 5 18:00", "Oct 5, 18:00", "Oct 5, 2026, 18:00", "Oct 5, 18:00 · in 6h 0m", "Oct 5, 18:00\n1d 2h ago"},
		"10-05 18:00":             {"2026-10-05T18:00Z", "2026-10-05t18:00:00z", "2026-10-05 20:00:00 +0200", "2026-10-05 18:00 UTC", "2026-10-05 18:00 UTC <1m ago", "in 6h 0m"},
		"10-04 15:00":             {"Monday, October 5, 2026 (Asia/Tokyo)", "Oct 5, 00:00 · 21h 0m ago Asia/Tokyo"},
		"10-01 00:00|09-30 11:00": {"2026-10"},
		"10-03 12:00":             {"2d", "2D", "2 days ago", "48 h", "48 hours", "1d 24h ago"},
		"10-05 10:30":             {"90 min", "90m", "1h30m", "1H30M", "1.5h", "1h 30m ago", "90 mins ago", "5400s"},
		"10-05 11:00":             {"an hour ago"},
		"10-05 11:59":             {"<1m ago"},
		"09-28 12:00":             {"1w", "7D", "a week ago", "last week"},
	} {
		for _, text := range texts {
			inUTC, okInUTC := Parse(text, now, nil)
			inZone, okInZone := Parse(text, now, zoneAhead)
			got := inUTC.UTC().Format("01-02 15:04")
			if !inZone.Equal(inUTC) {
				got += "|" + inZone.UTC().Format("01-02 15:04")
			}
			if got != want || !okInUTC || !okInZone || inUTC.Year() != 2026 {
				t.Errorf("%q is %s (%v), want %s", text, got, okInUTC, want)
			}
		}
	}
}

func TestADateWithNoYearIsNotFarAhead(t *testing.T) {
	for text, year := range map[string]int{"Jan 1": 2026, "Oct 31": 2026, "Dec 25 18:00": 2025, "Dec 25 2026": 2026} {
		if got, ok := Parse(text, now, nil); !ok || got.Year() != year {
			t.Errorf("%q is %v", text, got)
		}
	}
}

func TestWhatIsNoTimeIsRefused(t *testing.T) {
	for _, text := range []string{
		"", "w", "7", "-1h", "5ms", "soon", "ago", "in", "3M", "last 3 M", "1.5 months", "last", "last year ago", "noon midnight", "18:00 +25:00", "900y", "2026-10-05 25:00", "Feb 30", "13pm", "Friday, October 5, 2026", "10/05/2026", "today (Mars/Olympus)",
		"main", "HEAD~2", "abc1234", "1234567d", "12d345d", "yesterday or so", "in 2h ago", strings.Repeat("9", 400) + "h",
	} {
		if got, ok := Parse(text, now, nil); ok {
			t.Errorf("%q was taken for %v", text, got)
		}
	}
}

func TestMonthsAndYearsAreThoseOfTheCalendar(t *testing.T) {
	for text, want := range map[string]string{"6 months": "2026-06-30", "last month": "2026-11-30", "1y": "2025-12-31", "last year": "2025-12-31", "1y 10mo 1d": "2025-02-27"} {
		if got, _ := Parse(text, time.Date(2026, 12, 31, 12, 0, 0, 0, time.UTC), nil); got.Format(time.DateOnly) != want {
			t.Errorf("%q is %v", text, got)
		}
	}
}

func TestADayWithNoMidnightStartsWhenItsClocksJump(t *testing.T) {
	for _, text := range []string{"2026-09-06 America/Santiago", "Sep 6 America/Santiago", "2026-09-06 00:00 (America/Santiago)"} {
		if got, _ := Parse(text, now, nil); got.Format(time.RFC3339) != "2026-09-06T01:00:00-03:00" {
			t.Errorf("%q is %v", text, got)
		}
	}
}

func TestAnEndThatIsOnlyATimeOrAWeekdayComesAfterTheStart(t *testing.T) {
	thursday := time.Date(2026, 12, 31, 6, 20, 0, 0, time.UTC)
	for _, test := range [][3]string{
		{"10pm", "7am", "12-31 07:00"}, {"Monday", "Friday", "01-01 00:00"}, {"Dec 1", "Tuesday", "12-08 00:00"}, {"Dec 1", "Tue 9am", "12-01 09:00"},
		{"Dec 1 noon", "midnight", "12-02 00:00"}, {"Dec 1", "last Friday", "12-25 00:00"}, {"Dec 1", "yesterday 7am", "12-30 07:00"}, {"Dec 28", "Jan 3", "01-03 00:00"}, {"this week", "tomorrow 6 p.m.", "01-01 18:00"}, {"", "7am", "12-30 07:00"},
	} {
		start, _ := Parse(test[0], thursday, nil)
		if got, _ := ParseEnd(test[1], start, thursday, nil); got.Format("01-02 15:04") != test[2] || got.Before(start) {
			t.Errorf("from %q until %q ends at %v", test[0], test[1], got)
		}
	}
}
