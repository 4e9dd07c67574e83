package register

import "strings"

// This file recognises the lines that somebody else writes in a lane's name. Such a line does not show that the lane
// itself is alive.

// RecordedLate is the payload of a LANDED line that was written after the fact, and whose stamp is therefore not the
// time of the merge.
const RecordedLate = "recorded late"

// IsRecordedLate reports whether text ends in "→ recorded late". The text may be a whole LANDED line, or only what
// follows its stamp.
func IsRecordedLate(text string) bool {
	return strings.HasSuffix(trimBlanks(text), "→ "+RecordedLate)
}

// ByRemedy is the text at the end of a line that was written by a remedy, which is a command that an incident suggests.
// Such a line ends or renews something in a lane's name.
const ByRemedy = "(remedy)"

// IsByRemedy reports whether a remedy wrote a line. The text may be the whole line, or only what follows its stamp.
func IsByRemedy(text string) bool {
	return strings.HasSuffix(trimBlanks(text), ByRemedy) || IsRecordedLate(text)
}

// IsWrittenByAnother reports whether somebody other than the lane wrote a log line: it is a handoff request, a forced
// pause or a remedy's line. The text may be the whole line, or only its end.
func IsWrittenByAnother(verb, payload, text string) bool {
	return verb == HandoffRequested || verb == Paused && ParseForcedPause(payload).By != "" || IsByRemedy(text)
}

// ForcedPause says who forced a lane to pause, as ID@host/container, and why.
type ForcedPause struct{ By, Why string }

// ParseForcedPause reads who forced a pause from the payload of a PAUSED line. It returns the zero ForcedPause if the
// lane paused itself.
func ParseForcedPause(payload string) ForcedPause {
	if !strings.HasPrefix(payload, "on behalf of ") {
		return ForcedPause{}
	}
	_, rest, _ := strings.Cut(payload, "; forced by ")
	by, _, _ := strings.Cut(rest, "; ")
	_, why, _ := strings.Cut(rest, "; why ")
	// Cut at the last "; host ", since the reason that a person typed may contain those words too.
	if end := strings.LastIndex(why, "; host "); end >= 0 {
		why = why[:end]
	}
	return ForcedPause{trimBlanks(by), trimBlanks(why)}
}

// RequestingHost returns the host that the payload of a HANDOFF-REQUESTED line names, or the empty string.
func RequestingHost(payload string) string {
	if host, named := strings.CutPrefix(PayloadField(payload, "by"), "host "); named {
		return trimBlanks(host)
	}
	return ""
}
