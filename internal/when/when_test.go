package when

import (
	"strings"
	"testing"
	"time"
)

// It is a Monday, and in the second zone Tuesday has begun.
var now, ahead = time.Date(2026, 10, 5, 12, 0, 0, 0, time.UTC), time.FixedZone("", 13*60*60)

func TestParse(t *testing.T) {
	// Each has what it is in UTC and, if that differs, in the other zone.
	for want, texts := range map[string][]string{
		"10-05 12:00":             {"now", " Now ", "0", "0h"},
		"10-05 00:00|10-05 11:00": {"today"},
		"10-04 00:00|10-04 11:00": {"Yesterday"},
		"10-04 18:00|10-05 05:00": {"yesterday 18:00", "yesterday at 6pm", "yesterday, 6:00 PM", "18:00"},
		"10-05 00:00|10-04 11:00": {"2026-10-05", "Monday", "mon", "Oct 5", "5 October", "Monday, October 5, 2026", "week of 2026-10-05"},
		"09-29 00:00|10-05 11:00": {"Tuesday", "tues"},
		"09-28 18:00|10-05 05:00": {"Monday 18:00"},
		"10-05 18:00|10-05 05:00": {"2026-10-05 18:00", "2026-10-05T18:00:00", "Oct 5 18:00", "Oct 5, 18:00", "Oct 5, 2026, 18:00", "Oct 5, 18:00 · in 6h 0m", "Oct 5, 18:00\n1d 2h ago"},
		"10-05 18:00":             {"2026-10-05T18:00Z", "2026-10-05t18:00:00z", "2026-10-05 20:00:00 +0200", "2026-10-05 18:00 UTC", "2026-10-05 18:00 UTC <1m ago", "in 6h 0m"},
		"10-04 15:00":             {"Monday, October 5, 2026 (Asia/Tokyo)", "Oct 5, 00:00 · 21h 0m ago Asia/Tokyo"},
		"10-01 00:00|09-30 11:00": {"2026-10"},
		"10-03 12:00":             {"2d", "2D", "2 days ago", "48 h", "48 hours", "1d 24h ago"},
		"10-05 10:30":             {"90 min", "90m", "1h30m", "1.5h", "1h 30m ago", "90 mins ago", "5400s"},
		"10-05 11:00":             {"an hour ago"},
		"10-05 11:59":             {"<1m ago"},
		"09-28 12:00":             {"1w", "7D", "a week ago"},
	} {
		for _, text := range texts {
			inUTC, okInUTC := Parse(text, now, nil)
			inZone, okInZone := Parse(text, now, ahead)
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
		"", "w", "7", "-1h", "5ms", "soon", "ago", "in", "2 months", "2026-10-05 25:00", "Feb 30", "13pm", "Friday, October 5, 2026", "10/05/2026", "today (Mars/Olympus)",
		"main", "HEAD~2", "abc1234", "1234567d", "12d345d", "yesterday or so", "in 2h ago", strings.Repeat("9", 400) + "h",
	} {
		if got, ok := Parse(text, now, nil); ok {
			t.Errorf("%q was taken for %v", text, got)
		}
	}
}
