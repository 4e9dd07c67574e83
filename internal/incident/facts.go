package incident

import (
	"slices"
	"strings"
	"time"

	"lanes-index/internal/record"
	"lanes-index/internal/register"
	"lanes-index/internal/rules"
)

// Limits are the ages at which something needs a person.
type Limits struct{ StaleClaim, StaleLanding, Silence, Freeze time.Duration }

// Facts are what the rules found in one register. Lists may come in any order.
type Facts struct {
	Limits
	Now    time.Time
	Source string
	// Label stands before each lane's name in a sentence, to tell one register's from another's.
	Label     string
	Directory rules.Directory
	Aliases   register.Repos
	// BreachesSince is from when a LANDED inside a freeze counts.
	BreachesSince time.Time

	// Holds has the open lines, displaced ones too, on each object that has any.
	Holds []Hold
	// Takeovers has every TAKEOVER on those objects, and Requests every HANDOFF-REQUESTED.
	Takeovers, Requests []rules.Act
	// Rows has the lanes' states, the open landings and freezes, the queue, the lost lines and the breaches.
	Rows       record.Set
	Unreadable []Unreadable
	Unsaved    []Tree
}

// Hold is a lane's last line on an object, if its verb is open.
type Hold struct {
	rules.Position
	PresentLane string
	Parsed      rules.Object
}

// Unreadable is a line that does not count, and why.
type Unreadable struct {
	File        string
	Ordinal     int64
	Text, Cause string
}

// Tree is a worktree with work that exists nowhere else.
type Tree struct {
	Lane, Workstation, Path string
	Dirty, Unpushed         int64
}

// finder is Facts, arranged for looking things up.
type finder struct {
	Facts
	states   map[string]*record.LaneState
	onObject map[string][]*Hold // by key
	// keptDown has the displaced lines that are no leftovers, by object as written.
	keptDown map[string][]*Hold
	// landings has the open ones that are not withdrawn. Both are by repository, in file order.
	landings map[string][]*landing
	freezes  map[string][]*record.Freeze
	// landingsOf has every open landing, by present lane and number.
	landingsOf map[laneAnd][]*landing
	freezesOf  map[string][]*record.Freeze // by present lane
	waiting    map[string]*waitList        // by repository
	lost       []*lostLine
}

type laneAnd struct{ lane, other string }

// Find lists a register's incidents, in order.
func Find(facts Facts) []Incident {
	f := arrange(facts)
	// Landings come before lost lines, since they take in the lines that were meant to close them.
	all := slices.Concat(f.ofHolds(), f.ofLandings(), f.ofFreezes(), f.ofBreaches(), f.ofLostLines(), f.ofRequests(), f.ofTrees())
	for i := range all {
		all[i].Source = &facts.Source
	}
	Sort(all)
	return all
}

func arrange(facts Facts) *finder {
	f := &finder{Facts: facts, states: make(map[string]*record.LaneState, len(facts.Rows.LaneStates))}
	for i, state := range facts.Rows.LaneStates {
		f.states[state.Lane] = &facts.Rows.LaneStates[i]
	}
	f.arrangeHolds()
	f.arrangeLandings()
	f.arrangeWaiting()
	f.arrangeLostLines()
	return f
}

func (f *finder) newIncident(kind Kind, identity ...string) Incident {
	return newIncident(kind, append(identity, f.Source)...)
}

// state is empty for a lane that has neither row nor log.
func (f *finder) state(lane string) *record.LaneState {
	if state := f.states[lane]; state != nil {
		return state
	}
	return &record.LaneState{Lane: lane}
}

func (f *finder) hasEnded(lane string) bool { return f.state(lane).Closed != 0 }

func (f *finder) isPaused(lane string) bool {
	return !f.hasEnded(lane) && strings.HasPrefix(f.state(lane).State, register.Paused)
}

// silenceLimit gives a paused lane longer, since a night or a weekend is no incident.
func (f *finder) silenceLimit(lane string) time.Duration {
	const century = 100 * 365 * 24 * time.Hour // three of them would overflow
	if f.isPaused(lane) {
		return 3 * min(f.Silence, century/2)
	}
	return f.Silence
}

func (f *finder) isSilent(lane string) bool {
	last, ok := register.StampTime(record.Value(f.state(lane).LastUTC))
	return ok && f.Now.Sub(last) > f.silenceLimit(lane)
}

// isOld is also true of a stamp that cannot be believed, or what is open under it would never be seen.
func (f *finder) isOld(stamp string, limit time.Duration) bool {
	t, _ := register.StampTime(stamp)
	return f.doubt(stamp) != "" || f.Now.Sub(t) > limit
}

// doubt says why a stamp cannot be believed, or is empty.
func (f *finder) doubt(stamp string) string {
	t, ok := register.StampTime(stamp)
	switch {
	case stamp == "":
		return "it has no stamp"
	case !ok:
		return "its stamp " + stamp + " is not in the calendar"
	case t.Sub(f.Now) > rules.ClockSlack:
		return "its stamp " + stamp + " is ahead"
	}
	return ""
}
