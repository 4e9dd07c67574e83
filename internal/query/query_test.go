package query

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"lanes-index/internal/record"
	"lanes-index/internal/register"
)

func registerOf(all record.Set) Register {
	return Register{InMemory(all), Settings{
		Repos: register.Repos{"one": "o/one"}, Now: time.Date(2026, 10, 5, 12, 0, 0, 0, time.UTC),
		StaleClaim: 4 * time.Hour, StaleLanding: 30 * time.Minute,
	}}
}

func TestHolds(t *testing.T) {
	// A line is "lane VERB object [← payload]", and old enough to be stale.
	for _, test := range []struct{ lines, want string }{
		{"a CLAIMED x; a ENDED lane:a", "a x stale"},
		{"a CLAIMED x; a NOTED x", ""},
		{"a RELEASED x; a WITHDRAWN x", "a x"},
		{"A CLAIMED x; a RELEASED x", ""},
		{"a CLAIMED x; b TAKEOVER x ← lane:a; c TAKEOVER x ← lane:B", "c x"},
		{"a CLAIMED x; b TAKEOVER x; c TAKEOVER x ← lane:a", "b x, c x"},
		{"b TAKEOVER x ← lane:c; c TAKEOVER x ← lane:b", "b x, c x"},
		{"a TAKEOVER x ← lane:c; b TAKEOVER x ← lane:a; c TAKEOVER x ← lane:b", ""},
		{"b TAKEOVER x; c TAKEOVER x → lane:b", "b x, c x"},
		{"a CLAIMED x; b TAKEOVER x ← lane:a; b RELEASED x", "a x stale"},
		{"a CLAIMED x; b OPENED x; b CLOSED x", "a x"},
		{"a CLAIMED x; a OPENED y ← z x", "a x, a y"},
		{"a OPENED y ← x; a CLAIMED x; b OPENED z ← x", "a x stale, a y, b z"},
	} {
		var all record.Set
		for i, line := range strings.Split(test.lines, "; ") {
			words := append(strings.SplitN(line, " ", 5), "", "")
			all.LogLines = append(all.LogLines, record.LogLine{
				Lane: &words[0], File: &words[0], Verb: &words[1], Object: &words[2], Ref: &words[3], Payload: &words[4],
				Ordinal: new(int64(i + 1)), UTC: new("2026-10-05T07:59Z"),
			})
		}
		held, err := registerOf(all).Holds(t.Context(), HoldsFilter{})
		var got []string
		for _, hold := range held {
			if got = append(got, hold.Lane+" "+hold.Object); hold.Stale {
				got[len(got)-1] += " stale"
			}
		}
		if strings.Join(got, ", ") != test.want || err != nil {
			t.Errorf("%s: got %q (%v), want %q", test.lines, got, err, test.want)
		}
	}
}

func TestLandings(t *testing.T) {
	// A line is "KIND: text" for lane a. An answer names its kind and line, with ! if stale and * if it has a note.
	for _, test := range []struct{ lines, want string }{
		{"LANDING: #1 o/one main; LANDED: #1", ""},
		{"LANDING: #1 o/one main; LANDING: #1 o/two main; LANDED: #1", "LANDING 1"},
		{"LANDING: #1 o/one main; LANDING: #1 o/two main; LANDING: #1 O/One main; LANDED: #1", "LANDING 2"},
		{"LANDING: #1 into One main; LANDED: #1 O/one main", ""},
		{"LANDING: #1 o/one main; LANDED: #1 o/two main", "LANDING 1, LANDED 2*"},
		{"LANDING: #1 o/one main; LANDED: #2; LANDED: #3 o/one main; LANDING: no number", "LANDING 1"},
		{"LANDING: #1 2026-10-05T11:29Z; LANDING: #2 2026-10-05T11:31Z", "LANDING 1!, LANDING 2"},
		{"LANDING: #1; LANDING WITHDRAWN: #1; LANDING: #2; LANDING EXPIRED: #2", "LANDING 1*, LANDING 3*"},
		{"HOLD: o/one main; HOLD (refresh): o/one main; QUEUED-HOLD: o/two main", "HOLD 1*"},
		{"HOLD: o/one main; HOLD: o/two main; HOLD EXPIRED: ", "HOLD 1"},
		{"HOLD: o/one main; HOLD: o/two main; HOLD RELEASED: o/one main", "HOLD 2"},
	} {
		var all record.Set
		for i, line := range strings.Split(test.lines, "; ") {
			entry, _ := register.ParseEntry(strings.Replace(line, ":", " — lane a,", 1))
			null := record.NullIfEmpty
			all.RegisterLines = append(all.RegisterLines, record.RegisterLine{
				Kind: &entry.Kind, Lane: &entry.Lane, PR: null(entry.PR), Repo: null(entry.Repo), UTC: null(entry.UTC), Ordinal: new(int64(i + 1)),
			})
		}
		landings, err := registerOf(all).Landings(t.Context(), "")
		var got []string
		for _, landing := range landings {
			answer := fmt.Sprint(landing.Kind, " ", landing.Ordinal)
			if landing.Stale {
				answer += "!"
			}
			if landing.Note != "" {
				answer += "*"
			}
			got = append(got, answer)
		}
		if strings.Join(got, ", ") != test.want || err != nil {
			t.Errorf("%s: got %q (%v), want %q", test.lines, got, err, test.want)
		}
	}
}
