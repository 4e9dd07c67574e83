package rules

import (
	"slices"

	"lanes-index/internal/lists"
	"lanes-index/internal/register"
)

// Takeovers indexes some TAKEOVER lines of one register by what each line can displace.
type Takeovers struct {
	// byObject maps each object, as written, to the takeovers of it.
	byObject map[string][]*LogEvent
	// byNamedLane maps a lane and an object to the takeovers that name that lane with "← lane:X".
	byNamedLane map[laneOnObject][]*LogEvent
}

func newTakeovers(lines []LogEvent) Takeovers {
	t := Takeovers{map[string][]*LogEvent{}, map[laneOnObject][]*LogEvent{}}
	for i := range lines {
		line := &lines[i]
		t.byObject[line.Object] = append(t.byObject[line.Object], line)
		if from, names := line.takenFromKey(); names {
			t.byNamedLane[from] = append(t.byNamedLane[from], line)
		}
	}
	return t
}

// PastTakeovers indexes the given TAKEOVER lines, latest first. It drops those for whose stamp believes is false, such
// as a stamp far in the future. Pass every TAKEOVER on the objects of interest, even if its lane wrote more later.
func PastTakeovers(lines []LogEvent, believes func(stamp string) bool) Takeovers {
	// A takeover that is stamped a year ahead would make a leftover of every later claim, and so hide real collisions.
	believed := lists.Where(lines, func(line LogEvent) bool { return believes(line.UTC) })
	slices.SortFunc(believed, func(a, b LogEvent) int { return ByStamp(b, a) })
	return newTakeovers(believed)
}

// thatCouldDisplace returns the takeovers that could displace an open line. That is every takeover of the line's
// object, unless the line is itself a takeover, which yields only to a takeover that names its lane.
func (t Takeovers) thatCouldDisplace(held *LogEvent) []*LogEvent {
	if held.Verb == register.Takeover {
		return t.byNamedLane[held.laneAndObject()]
	}
	return t.byObject[held.Object]
}

// yieldsTo reports whether a takeover can displace this line. It cannot if it is by the line's own lane, or by the lane
// that this line took the object from.
func (e *LogEvent) yieldsTo(takeover *LogEvent) bool {
	from, _ := e.takenFromKey()
	return !SameName(takeover.Lane, e.Lane) && !SameName(takeover.Lane, from.lane)
}

func laneOf(line *LogEvent) string { return line.Lane }

// SetTakenOver sets p.TakenOver to the latest takeover that can displace the open line p, unless that takeover is
// stamped earlier than p. The receiver must come from PastTakeovers.
func (t Takeovers) SetTakenOver(p *Position) {
	latestFirst := t.thatCouldDisplace(&p.LogEvent)
	at := slices.IndexFunc(latestFirst, p.yieldsTo)
	if at >= 0 && register.PadStamp(latestFirst[at].UTC) >= register.PadStamp(p.UTC) {
		p.TakenOver = latestFirst[at]
	}
}
