package register

import (
	"iter"
	"slices"
	"strings"
)

// These are the log verbs that the code refers to by name. Verbs has the full list.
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

// LanePrefix starts the object of a log line that is about the lane itself, as in "lane:kiln-1".
const LanePrefix = "lane:"

const spacedDash = " — "

// ParseLogLine gives these reasons for an unreadable line, and DiagnoseUnreadable explains each of them further.
const (
	whyTwoWords  = `the verb is one token: "`
	whyNoSession = `no "session <uuid>@<ws>" field`
	whyNoStamp   = "no YYYY-MM-DDTHH:MM[:SS]Z"
)

// LogFields holds the parts of a readable log line. A part that the line lacks is the empty string.
type LogFields struct {
	Verb, WrittenLane, Session, Workstation, UTC string
	Object, Ref, Payload, FreeText               string
}

// Verbs lists the verbs that the toolkit writes in a log. A log may contain other verbs too.
var Verbs = []string{
	Claimed, Takeover, Opened, Landing, Withdrawn, Released, "CLAIM-LOST", Closed, Landed,
	Started, Paused, Resumed, Ended, Retired, Noted, Ruled, "RENAMED", HandoffRequested,
}

// IsNarrative reports whether the verb is NOTED or RULED, the verbs that the history command shows by default.
func IsNarrative(verb string) bool { return verb == Noted || verb == Ruled }

// IsOpenVerb reports whether a lane holds an object when its last line on that object has this verb.
func IsOpenVerb(verb string) bool {
	return slices.Contains([]string{Claimed, Takeover, Opened, Landing, Withdrawn}, verb)
}

// ClosingVerbs lists the verbs that a lane writes to end a hold.
var ClosingVerbs = []string{Released, "CLAIM-LOST", Closed, Landed}

// IsStateVerb reports whether the verb sets the lane's state.
func IsStateVerb(verb string) bool {
	return slices.Contains([]string{Started, Paused, Resumed, Ended, Retired}, verb)
}

// IsFork reports whether a state line's payload is about a side process of the lane, rather than the lane itself.
func IsFork(payload string) bool { return strings.HasPrefix(payload, "fork ") }

// IsBlankOrComment reports whether the toolkit skips this log line as blank or a comment.
func (l Line) IsBlankOrComment() bool {
	text := trimBlanks(l.Raw)
	return text == "" || text[0] == '#'
}

// Parse parses a line from the log of the given lane, or says why the line is unreadable. The raw bytes decide whether
// it is readable, as they do for the toolkit, but the returned fields have no trailing CR or BOM.
func (l Line) Parse(lane string) (event LogFields, why string) {
	event, why = ParseLogLine(l.Raw, lane)
	if clean := l.Clean(); why == "" && len(clean) != len(l.Raw) {
		return ParseLogLine(clean, lane)
	}
	return event, why
}

// ParseLogLine applies the toolkit's grammar to text, without removing a CR or a BOM. It returns the fields, or else
// the toolkit's reason for finding the line unreadable.
func ParseLogLine(text, lane string) (event LogFields, why string) {
	verb, rest, ok := strings.Cut(text, spacedDash)
	if !ok {
		return LogFields{}, `no " — " after the verb`
	}
	if event.Verb = trimBlanks(verb); strings.Contains(event.Verb, " ") {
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
	event.Object, rest, _ = strings.Cut(trimBlanks(rest), " ")
	if named, ok := strings.CutPrefix(event.Object, LanePrefix); ok && named != lane {
		event.Object = LanePrefix + lane
	}
	event.Ref, event.Payload, event.FreeText = parseAfterObject(rest)
	return event, ""
}

// parseAfterObject splits what follows a log line's object into the arrow (ref), the payload and the free text.
func parseAfterObject(text string) (ref, payload, freeText string) {
	if rest, ok := strings.CutPrefix(text, "— "); ok {
		return "", "", trimBlanks(rest)
	}
	payload, freeText, _ = cutTrimmed(text, spacedDash)
	for _, arrow := range [...]string{"→ ", "← "} {
		if rest, ok := strings.CutPrefix(payload, arrow); ok {
			return trimBlanks(arrow), trimBlanks(rest), freeText
		}
	}
	return "", payload, freeText
}

func cutTrimmed(text, separator string) (before, after string, found bool) {
	before, after, found = strings.Cut(text, separator)
	return trimBlanks(before), trimBlanks(after), found
}

// Fields yields a payload's names and values in order, repeated names included. For example, "home acme/kiln; dir /w"
// has the names home and dir.
func Fields(payload string) iter.Seq2[string, string] {
	return func(yield func(name, value string) bool) {
		for field := range strings.SplitSeq(payload, "; ") {
			name, value, _ := strings.Cut(field, " ")
			value = trimBlanks(value)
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

// PayloadField returns the value of the first field with this name in a payload, or the empty string.
func PayloadField(payload, name string) string {
	for n, value := range Fields(payload) {
		if n == name {
			return value
		}
	}
	return ""
}

// Home returns the home repository that a payload names, up to the first space. It returns the empty string if the
// payload names no home, or names "unknown".
func Home(payload string) string {
	home, _, _ := strings.Cut(PayloadField(payload, "home"), " ")
	if home == "unknown" {
		return ""
	}
	return home
}

// MilestoneVerbs lists the verbs of the lines that a digest shows. Such lines are rare, so the store has an index of
// them.
var MilestoneVerbs = []string{Takeover, Ruled, Started, Ended, Retired}
