package incident

import (
	"fmt"
	"strings"
	"time"

	"lanes-index/internal/ident"
	"lanes-index/internal/lists"
	"lanes-index/internal/quote"
	"lanes-index/internal/record"
	"lanes-index/internal/register"
	"lanes-index/internal/rules"
)

// few is how many things a sentence names before it counts the rest, and how many alternatives a remedy offers.
const few = lists.Few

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

// DurationInWords writes a duration in one unit, as a person would say it.
func DurationInWords(d time.Duration) string {
	const day = 24 * time.Hour
	switch {
	case d < 2*time.Hour:
		return fmt.Sprintf("%d min", max(d/time.Minute, 0))
	case d < 3*day:
		return fmt.Sprintf("%d h", d/time.Hour)
	}
	return fmt.Sprintf("%d days", d/day)
}

// names enumerates lanes.
func names(lanes []ident.Lane) string {
	return Enumerate(ident.Names(lists.First(lanes, few)), len(lanes))
}

// doubt says why a stamp cannot be believed, or is empty.
func (g *grouper) doubt(stamp string) string {
	switch {
	case g.Believes(stamp):
		return ""
	case stamp == "":
		return "it has no stamp"
	case register.Epoch(stamp) == nil:
		return "its stamp " + stamp + " is not in the calendar"
	}
	return "its stamp " + stamp + " is ahead"
}

// forHowLong ends a summary with the time since a stamp, or with why there is none.
func (g *grouper) forHowLong(stamp string) string {
	if doubt := g.doubt(stamp); doubt != "" {
		return "for an unknown time, since " + doubt
	}
	t, _ := register.StampTime(stamp)
	return "for " + DurationInWords(g.Now.Sub(t))
}

// ago starts with a space, and is empty for a stamp that cannot be believed.
func (g *grouper) ago(stamp string) string {
	if g.doubt(stamp) != "" {
		return ""
	}
	t, _ := register.StampTime(stamp)
	return " " + DurationInWords(g.Now.Sub(t)) + " ago"
}

// stopped says when and why a lane paused or ended, and is empty for one at work.
func (g *grouper) stopped(lane ident.Lane) string {
	if !g.States.HasEnded(lane) && !g.States.IsPaused(lane) {
		return ""
	}
	return rules.JoinPresent(": ", lane.String()+" "+g.howItStopped(lane), record.Value(g.States.Of(lane).Reason))
}

func (g *grouper) howItStopped(lane ident.Lane) string {
	state := g.States.Of(lane)
	word, _, _ := strings.Cut(state.State, " ")
	if state.Archived != 0 && word != register.Ended && word != register.Retired {
		return "was archived"
	}
	if state.ForcedBy != nil {
		word = "was paused by force"
	}
	return register.Fold(word) + g.ago(record.Value(state.StateUTC))
}

// Quoted sets off the register's own words, and is empty if there are none.
func Quoted(words string) string {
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
