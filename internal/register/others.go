package register

import "strings"

// This file reads the lines that others write in a lane's name. None of them shows that the lane itself is alive.

// RecordedLate is the payload of a LANDED that was written after the fact. Its stamp is not that of the merge.
const RecordedLate = "recorded late"

// IsRecordedLate reports whether a LANDED line, or what it says after its stamp, ends so.
func IsRecordedLate(text string) bool { return strings.HasSuffix(trim(text), "→ "+RecordedLate) }

// ByRemedy ends a line with which a remedy ends something in a lane's name.
const ByRemedy = "(remedy)"

// IsByRemedy takes a line, or what it says after its stamp.
func IsByRemedy(text string) bool {
	return strings.HasSuffix(trim(text), ByRemedy) || IsRecordedLate(text)
}

// IsByAnother takes a line's verb, its payload, and the line or its end.
func IsByAnother(verb, payload, text string) bool {
	return verb == HandoffRequested || verb == Paused && ParseForcing(payload).By != "" || IsByRemedy(text)
}

// Forcing is who forced a pause, as ID@host/container, and why.
type Forcing struct{ By, Why string }

// ParseForcing reads the payload of a PAUSED line. It is zero for a lane's own pause.
func ParseForcing(payload string) Forcing {
	if !strings.HasPrefix(payload, "on behalf of ") {
		return Forcing{}
	}
	_, rest, _ := strings.Cut(payload, "; forced by ")
	by, _, _ := strings.Cut(rest, "; ")
	_, why, _ := strings.Cut(rest, "; why ")
	if end := strings.LastIndex(why, "; host "); end >= 0 { // the last, since a person's words may have one too
		why = why[:end]
	}
	return Forcing{trim(by), trim(why)}
}

// RequestingHost reads the payload of a HANDOFF-REQUESTED line. It is empty if that names none.
func RequestingHost(payload string) string {
	if host, named := strings.CutPrefix(Field(payload, "by"), "host "); named {
		return trim(host)
	}
	return ""
}
