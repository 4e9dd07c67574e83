package register

import "strings"

// This file reads the two lines that stand in a lane's log, and that whoever wants the lane handed off has written.

// IsByAnother reports whether a line is one of them. Neither shows that the lane itself is alive.
func (e LogFields) IsByAnother() bool {
	return e.Verb == HandoffRequested || e.Verb == Paused && ParseForcing(e.Payload).By != ""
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
