package incident

import (
	"fmt"
	"strings"
	"time"

	"lanes-index/internal/quote"
	"lanes-index/internal/record"
	"lanes-index/internal/register"
	"lanes-index/internal/rules"
)

// few is how many things a sentence names before it counts the rest, and how many alternatives a remedy offers.
const few = 4

// Enumerate writes "a, b and c", or the first few and a count of the total.
func Enumerate(names []string, total int) string {
	switch {
	case total > few:
		return fmt.Sprintf("%s and %d more", strings.Join(names[:few], ", "), total-few)
	case total > 1:
		return strings.Join(names[:total-1], ", ") + " and " + names[total-1]
	}
	return strings.Join(names, "")
}

func enumerate(names []string) string { return Enumerate(names, len(names)) }

// Lasting writes a duration in one unit, as a person would say it.
func Lasting(d time.Duration) string {
	const day = 24 * time.Hour
	switch {
	case d < 2*time.Hour:
		return fmt.Sprintf("%d min", max(d/time.Minute, 0))
	case d < 3*day:
		return fmt.Sprintf("%d h", d/time.Hour)
	}
	return fmt.Sprintf("%d days", d/day)
}

func (f *finder) name(lane string) string { return f.Label + lane }

func (f *finder) names(lanes []string) string {
	var first []string
	for _, lane := range lanes[:min(len(lanes), few)] {
		first = append(first, f.name(lane))
	}
	return Enumerate(first, len(lanes))
}

// forHowLong ends a summary with the time since a stamp, or with why there is none.
func (f *finder) forHowLong(stamp string) string {
	if doubt := f.doubt(stamp); doubt != "" {
		return "for an unknown time, since " + doubt
	}
	t, _ := register.StampTime(stamp)
	return "for " + Lasting(f.Now.Sub(t))
}

// ago starts with a space, and is empty for a stamp that cannot be believed.
func (f *finder) ago(stamp string) string {
	if f.doubt(stamp) != "" {
		return ""
	}
	t, _ := register.StampTime(stamp)
	return " " + Lasting(f.Now.Sub(t)) + " ago"
}

// stopped says when and why a lane paused or ended, and is empty for one at work.
func (f *finder) stopped(lane string) string {
	if !f.hasEnded(lane) && !f.isPaused(lane) {
		return ""
	}
	return rules.JoinPresent(": ", f.name(lane)+" "+f.howItStopped(lane), record.Value(f.state(lane).Reason))
}

func (f *finder) howItStopped(lane string) string {
	state := f.state(lane)
	word, _, _ := strings.Cut(state.State, " ")
	if state.Archived != 0 && word != register.Ended && word != register.Retired {
		return "was archived"
	}
	return register.Fold(word) + f.ago(record.Value(state.StateUTC))
}

func quoted(words string) string {
	const longest = 160
	if words == "" {
		return ""
	}
	return `"` + quote.Clip(words, longest) + `"`
}

func sentences(parts ...string) string { return rules.JoinPresent(". ", parts...) }

// short bounds an object in a sentence, since a line can make anything one.
func short(object string) string { return quote.Clip(object, 120) }

func count(n int64, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}
