// Package finding detects the conditions that a person may have to look at, from the rows of any number of registers.
// Each condition is detected in one place: the attention command prints the findings, and package incident groups them.
// The package does no I/O and reads no clock.
//
// Each detector is a method of Facts, and returns every case that either of those two users wants. A case that only one
// of them wants, such as a claim whose stamp cannot be believed, is marked so that the other can skip it.
package finding

import (
	"strings"
	"time"

	"lanes-index/internal/ident"
	"lanes-index/internal/record"
	"lanes-index/internal/register"
	"lanes-index/internal/rules"
)

// Facts holds what was loaded from the registers, such as holds, landings and lane states. Its methods detect the
// findings. A field that was not loaded gives no findings.
type Facts struct {
	Clock
	Directories ident.Directories
	States      States
	// Holds lists the open log lines on every object, including lines that a takeover has displaced. Findings keep the
	// order of this list.
	Holds []*Hold
	*OpenOnMains
	Unreadable []Unreadable
	// StillLost holds the lost lines that name a subject, such as an object, and that no later readable line on that
	// subject has replaced.
	StillLost map[ident.Line]record.LostLine
	Requests  []HandoffRequest
	Breaches  FreezeBreaches
	Unsaved   []UnsavedWorktree
}

// Limits holds the ages beyond which a claim, a landing, a lane's silence or a freeze needs a person's attention.
type Limits struct{ StaleClaim, StaleLanding, Silence, Freeze time.Duration }

// Clock compares stamps with the present time, to tell whether something is older than its limit.
type Clock struct {
	Limits
	Now time.Time
	// Alarm, if it is not nil, records the earliest future time at which one of the clock's answers would change.
	Alarm *Alarm
}

// Alarm holds the earliest time at which a finding can change merely because time passes. It is zero if there is no
// such time.
type Alarm struct{ time.Time }

// HasPassed reports whether t is before now. If it is not, HasPassed makes sure that the Alarm is no later than t.
// Every finding that depends on the time must use this method, or `incidents --follow` will not wake up for it.
func (c Clock) HasPassed(t time.Time) bool {
	passed := c.Now.After(t)
	if !passed && c.Alarm != nil && (c.Alarm.IsZero() || t.Before(c.Alarm.Time)) {
		c.Alarm.Time = t
	}
	return passed
}

// Age says whether a stamp is older than a limit, or cannot be believed.
type Age int

// These are the values of Age. InDoubt is the age of a stamp that cannot be believed. An open line with such a stamp
// would never grow old, so incidents count it as old.
const (
	Young Age = iota
	Old
	InDoubt
)

// AgeOf returns the age of a stamp, measured against a limit. A stamp that is exactly as old as the limit is Young.
func (c Clock) AgeOf(stamp string, limit time.Duration) Age {
	t, inCalendar := register.StampTime(stamp)
	switch {
	case inCalendar && c.HasPassed(t.Add(limit)):
		return Old
	case c.Believes(stamp):
		return Young
	}
	return InDoubt
}

// Believes reports whether a stamp is a real date and time, and is at most rules.ClockSlack ahead of now.
func (c Clock) Believes(stamp string) bool {
	t, inCalendar := register.StampTime(stamp)
	return inCalendar && c.HasPassed(t.Add(-rules.ClockSlack-time.Nanosecond))
}

// States maps each lane to its current state.
type States map[ident.Lane]*record.LaneState

// NewStates indexes the rows by lane. The map points into rows, and does not copy them.
func NewStates(registers ident.Registers, rows []record.LaneState) States {
	states := make(States, len(rows))
	for i := range rows {
		states[registers.Of(rows[i].Source).Lane(rows[i].Lane)] = &rows[i]
	}
	return states
}

// Of returns a lane's state, and never nil. For a lane that has no row in the lanes table and no log, only the name is
// filled in.
func (s States) Of(lane ident.Lane) *record.LaneState {
	if state := s[lane]; state != nil {
		return state
	}
	return &record.LaneState{Lane: lane.Name}
}

// HasEnded reports whether a lane has ended, retired or been archived.
func (s States) HasEnded(lane ident.Lane) bool { return s.Of(lane).Closed != 0 }

// IsBound reports whether a session is attached to a lane. That is so if the lane's last change of state is a STARTED
// or a RESUMED line, and that line is in the log under the lane's present name.
func (s States) IsBound(lane ident.Lane) bool {
	state := s.Of(lane)
	return (state.State == register.Started || state.State == register.Resumed) && rules.SameName(register.LaneOfLog(record.Value(state.StateFile)), lane.Name)
}

// IsPaused reports whether a lane is paused. It is false for a lane that has ended.
func (s States) IsPaused(lane ident.Lane) bool {
	return !s.HasEnded(lane) && strings.HasPrefix(s.Of(lane).State, register.Paused)
}

// stoppedAt returns the time at which a paused or ended lane stopped. The time is not known for a lane that was
// archived without ending, since no line records the archiving.
func (s States) stoppedAt(lane ident.Lane) (_ time.Time, known bool) {
	state := s.Of(lane)
	if word, _, _ := strings.Cut(state.State, " "); state.Archived != 0 && word != register.Ended && word != register.Retired {
		return time.Time{}, false
	}
	return register.StampTime(record.Value(state.StateUTC))
}
