// Package finding detects each condition that a person may have to look at, once, from the rows of any number
// of registers. Attention prints its findings, and package incident groups them. It does no I/O and reads no clock.
//
// Each detector is a method of Facts, and finds the widest form of its condition. What only one of its two
// users wants, such as an age that is merely in doubt, is marked and left for the other to pass over.
package finding

import (
	"strings"
	"time"

	"lanes-index/internal/ident"
	"lanes-index/internal/record"
	"lanes-index/internal/register"
	"lanes-index/internal/rules"
)

// Facts are what the detectors work on. One that was not loaded gives no findings.
type Facts struct {
	Clock
	Directories ident.Directories
	States      States
	// Holds has the open lines, displaced ones too, on each object that has any. Findings keep their order.
	Holds []*Hold
	*Unsettled
	Unreadable []Unreadable
	// StillLost has the lines that name something and have not been made good.
	StillLost map[ident.Line]record.LostLine
	Requests  []Request
	Breaches  Breaches
	Unsaved   []Tree
}

// Limits are the ages at which something needs a person.
type Limits struct{ StaleClaim, StaleLanding, Silence, Freeze time.Duration }

// Clock tells ages.
type Clock struct {
	Limits
	Now time.Time
	// Alarm, if it is not nil, is told of each time at which one of the clock's answers would be another.
	Alarm *Alarm
}

// Alarm keeps the earliest time at which the clock alone can change a finding. It is zero if there is none.
type Alarm struct{ time.Time }

// HasPassed reports whether a time is before now. Every finding that depends on the clock must ask through this.
func (c Clock) HasPassed(t time.Time) bool {
	passed := c.Now.After(t)
	if !passed && c.Alarm != nil && (c.Alarm.IsZero() || t.Before(c.Alarm.Time)) {
		c.Alarm.Time = t
	}
	return passed
}

// Age is how a stamp stands to a limit.
type Age int

// The ages. What is open under a stamp that cannot be believed would never grow old, so incidents count it as old.
const (
	Young Age = iota
	Old
	InDoubt
)

// AgeOf is Young at the limit itself.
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

// Believes reports whether a stamp is in the calendar, and no further ahead than a clock may be.
func (c Clock) Believes(stamp string) bool {
	t, inCalendar := register.StampTime(stamp)
	return inCalendar && c.HasPassed(t.Add(-rules.ClockSlack-time.Nanosecond))
}

// States has each lane's.
type States map[ident.Lane]*record.LaneState

// NewStates keeps the rows.
func NewStates(registers ident.Registers, rows []record.LaneState) States {
	states := make(States, len(rows))
	for i := range rows {
		states[registers.Of(rows[i].Source).Lane(rows[i].Lane)] = &rows[i]
	}
	return states
}

// Of is empty for a lane that has neither row nor log.
func (s States) Of(lane ident.Lane) *record.LaneState {
	if state := s[lane]; state != nil {
		return state
	}
	return &record.LaneState{Lane: lane.Name}
}

// HasEnded is true of a lane that is retired or archived, too.
func (s States) HasEnded(lane ident.Lane) bool { return s.Of(lane).Closed != 0 }

// IsBound reports whether the last state line of the lane's present log is a STARTED or a RESUMED.
func (s States) IsBound(lane ident.Lane) bool {
	state := s.Of(lane)
	return (state.State == register.Started || state.State == register.Resumed) && rules.SameName(register.LaneOfLog(record.Value(state.StateFile)), lane.Name)
}

// IsPaused is false once it has ended.
func (s States) IsPaused(lane ident.Lane) bool {
	return !s.HasEnded(lane) && strings.HasPrefix(s.Of(lane).State, register.Paused)
}

// stoppedAt is when a lane that has paused or ended did so. No line says when one was archived.
func (s States) stoppedAt(lane ident.Lane) (_ time.Time, known bool) {
	state := s.Of(lane)
	if word, _, _ := strings.Cut(state.State, " "); state.Archived != 0 && word != register.Ended && word != register.Retired {
		return time.Time{}, false
	}
	return register.StampTime(record.Value(state.StateUTC))
}
