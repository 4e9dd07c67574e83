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

// maxListed is how many things a sentence names before it counts the rest, and how many alternative remedies an
// incident offers.
const maxListed = lists.MaxNamesListed

// Enumerate joins names as "a, b and c". If total is larger than lists.MaxNamesListed, it joins only that many names,
// and counts the rest as "and 3 more".
func Enumerate(names []string, total int) string {
	switch {
	case total > maxListed:
		return fmt.Sprintf("%s and %d more", strings.Join(names[:maxListed], ", "), total-maxListed)
	case total > 1:
		return strings.Join(names[:total-1], ", ") + " and " + names[total-1]
	}
	return strings.Join(names, "")
}

func enumerate(names []string) string { return Enumerate(names, len(names)) }

// DurationInWords formats a duration in a single unit, as a person would say it: "45 min", "5 h" or "3 days".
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

// enumerateLanes names the first few lanes for a sentence, and counts the rest.
func enumerateLanes(lanes []ident.Lane) string {
	return Enumerate(ident.Names(lists.First(lanes, maxListed)), len(lanes))
}

// whyStampIsDoubted says why a stamp cannot be believed. It returns the empty string for a believable stamp.
func (g *grouper) whyStampIsDoubted(stamp string) string {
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

// forHowLong returns the time since a stamp as a phrase such as "for 5 h". If the stamp cannot be believed, the phrase
// says why the time is unknown.
func (g *grouper) forHowLong(stamp string) string {
	if doubt := g.whyStampIsDoubted(stamp); doubt != "" {
		return "for an unknown time, since " + doubt
	}
	t, _ := register.StampTime(stamp)
	return "for " + DurationInWords(g.Now.Sub(t))
}

// agoSuffix returns the time since a stamp as a phrase such as " 5 h ago", with a leading space. It returns the empty
// string if the stamp cannot be believed.
func (g *grouper) agoSuffix(stamp string) string {
	if g.whyStampIsDoubted(stamp) != "" {
		return ""
	}
	t, _ := register.StampTime(stamp)
	return " " + DurationInWords(g.Now.Sub(t)) + " ago"
}

// describeStop says when and why a lane paused or ended. It returns the empty string for a lane that is at work.
func (g *grouper) describeStop(lane ident.Lane) string {
	if !g.States.HasEnded(lane) && !g.States.IsPaused(lane) {
		return ""
	}
	return rules.JoinNonEmpty(": ", lane.String()+" "+g.howItStopped(lane), record.Value(g.States.Of(lane).Reason))
}

// howItStopped returns a phrase such as "ended 5 h ago" or "was archived", to follow a stopped lane's name.
func (g *grouper) howItStopped(lane ident.Lane) string {
	state := g.States.Of(lane)
	word, _, _ := strings.Cut(state.State, " ")
	if state.Archived != 0 && word != register.Ended && word != register.Retired {
		return "was archived"
	}
	if state.ForcedBy != nil {
		word = "was paused by force"
	}
	return register.Fold(word) + g.agoSuffix(record.Value(state.StateUTC))
}

// Quoted puts words from the register in quote marks, and clips them if they are long. It returns the empty string if
// there are no words.
func Quoted(words string) string {
	const longest = 160
	if words == "" {
		return ""
	}
	return `"` + quote.Clip(words, longest) + `"`
}

func joinSentences(parts ...string) string { return rules.JoinNonEmpty(". ", parts...) }

// clipName shortens an object or another name for use in a sentence, since a line can contain a name of any length.
func clipName(object string) string { return quote.Clip(object, 120) }

func countWithNoun(n int64, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}
