package register

import (
	"iter"
	"slices"
	"strings"
)

// The verbs that have a meaning of their own.
const (
	Claimed          = "CLAIMED"
	Takeover         = "TAKEOVER"
	Opened           = "OPENED"
	Started          = "STARTED"
	Paused           = "PAUSED"
	Resumed          = "RESUMED"
	Ended            = "ENDED"
	Retired          = "RETIRED"
	Noted            = "NOTED"
	Ruled            = "RULED"
	Released         = "RELEASED"
	Closed           = "CLOSED"
	Withdrawn        = "WITHDRAWN"
	HandoffRequested = "HANDOFF-REQUESTED"
)

// LanePrefix starts an object that is a lane rather than something held.
const LanePrefix = "lane:"

const dash = " — "

// The reasons that Diagnose has more to say about.
const (
	whyTwoWords  = `the verb is one token: "`
	whyNoSession = `no "session <uuid>@<ws>" field`
	whyNoStamp   = "no YYYY-MM-DDTHH:MM[:SS]Z"
)

// LogFields is a readable log line. An absent part is the empty string.
type LogFields struct {
	Verb, WrittenLane, Session, Workstation, UTC string
	Object, Ref, Payload, FreeText               string
}

// Verbs are those that the toolkit writes in a log. A log may hold others.
var Verbs = []string{
	Claimed, Takeover, Opened, Landing, Withdrawn, Released, "CLAIM-LOST", Closed, Landed,
	Started, Paused, Resumed, Ended, Retired, Noted, Ruled, "RENAMED", HandoffRequested,
}

// IsNarrative reports whether the verb is one that history shows.
func IsNarrative(verb string) bool { return verb == Noted || verb == Ruled }

// IsOpenVerb reports whether a lane whose last line on an object has this verb holds it.
func IsOpenVerb(verb string) bool {
	return slices.Contains([]string{Claimed, Takeover, Opened, Landing, Withdrawn}, verb)
}

// ClosingVerbs are those that are written to end a hold.
var ClosingVerbs = []string{Released, "CLAIM-LOST", Closed, Landed}

// IsStateVerb reports whether the verb sets the lane's state.
func IsStateVerb(verb string) bool {
	return slices.Contains([]string{Started, Paused, Resumed, Ended, Retired}, verb)
}

// IsFork reports whether a payload is about a side process rather than the lane.
func IsFork(payload string) bool { return strings.HasPrefix(payload, "fork ") }

// YieldsNothing reports whether the toolkit skips this log line as blank or a comment.
func (l Line) YieldsNothing() bool {
	text := trim(l.Raw)
	return text == "" || text[0] == '#'
}

// Parse parses a line of lane's log, or says why it is unreadable. The bytes
// decide whether it is readable, as they do for the toolkit; the parts are clean.
func (l Line) Parse(lane string) (event LogFields, why string) {
	event, why = ParseLogLine(l.Raw, lane)
	if clean := l.Clean(); why == "" && len(clean) != len(l.Raw) {
		return ParseLogLine(clean, lane)
	}
	return event, why
}

// ParseLogLine applies the toolkit's grammar to text exactly as it is.
func ParseLogLine(text, lane string) (event LogFields, why string) {
	verb, rest, ok := strings.Cut(text, dash)
	if !ok {
		return LogFields{}, `no " — " after the verb`
	}
	if event.Verb = trim(verb); strings.Contains(event.Verb, " ") {
		return LogFields{}, whyTwoWords + event.Verb + `"`
	}
	if rest, ok = strings.CutPrefix(rest, "lane "); !ok {
		return LogFields{}, `no "lane <name>" field`
	}
	if event.WrittenLane, rest, ok = cutTrimmed(rest, ","); !ok {
		return LogFields{}, `no "," after the lane`
	}
	if rest, ok = strings.CutPrefix(rest, "session "); !ok {
		return LogFields{}, whyNoSession
	}
	who, rest, ok := cutTrimmed(rest, ",")
	if !ok {
		return LogFields{}, `no "," after the session`
	}
	event.Session, event.Workstation, _ = strings.Cut(who, "@")
	if event.UTC = leadingStamp(rest); event.UTC == "" {
		return LogFields{}, whyNoStamp
	}
	if rest, ok = strings.CutPrefix(rest[len(event.UTC):], ","); !ok {
		return LogFields{}, `no "," and object after the UTC`
	}
	event.Object, rest, _ = strings.Cut(trim(rest), " ")
	if named, ok := strings.CutPrefix(event.Object, LanePrefix); ok && named != lane {
		event.Object = LanePrefix + lane
	}
	event.Ref, event.Payload, event.FreeText = parseRemainder(rest)
	return event, ""
}

func parseRemainder(text string) (ref, payload, freeText string) {
	if rest, ok := strings.CutPrefix(text, "— "); ok {
		return "", "", trim(rest)
	}
	payload, freeText, _ = cutTrimmed(text, dash)
	for _, arrow := range [...]string{"→ ", "← "} {
		if rest, ok := strings.CutPrefix(payload, arrow); ok {
			return trim(arrow), trim(rest), freeText
		}
	}
	return "", payload, freeText
}

func cutTrimmed(text, separator string) (before, after string, found bool) {
	before, after, found = strings.Cut(text, separator)
	return trim(before), trim(after), found
}

// Fields yields a payload's names and values in order, repeated names included.
func Fields(payload string) iter.Seq2[string, string] {
	return func(yield func(name, value string) bool) {
		for field := range strings.SplitSeq(payload, "; ") {
			name, value, _ := strings.Cut(field, " ")
			value = trim(value)
			if opened, ok := strings.CutPrefix(value, `"`); ok {
				if quoted, _, closed := strings.Cut(opened, `"`); closed {
					value = quoted
				}
			}
			if name != "" && !yield(name, value) {
				return
			}
		}
	}
}

// Field returns the first value of name in a payload, or the empty string.
func Field(payload, name string) string {
	for n, value := range Fields(payload) {
		if n == name {
			return value
		}
	}
	return ""
}

// Home returns the home that a payload names, which ends at its first space. It is empty for none, or unknown.
func Home(payload string) string {
	home, _, _ := strings.Cut(Field(payload, "home"), " ")
	if home == "unknown" {
		return ""
	}
	return home
}

// MilestoneVerbs are those of the lines that a digest lists. They are few among the rest, so the store has an index of them.
var MilestoneVerbs = []string{Takeover, Ruled, Started, Ended, Retired}
