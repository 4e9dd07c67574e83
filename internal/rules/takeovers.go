package rules

import (
	"slices"

	"lanes-index/internal/lists"
	"lanes-index/internal/register"
)

// Takeovers is some TAKEOVER lines of one register, arranged by what each can displace.
type Takeovers struct {
	on     map[string][]*Act       // by object
	naming map[laneOnObject][]*Act // by the lane that they take it from
}

func newTakeovers(lines []Act) Takeovers {
	t := Takeovers{map[string][]*Act{}, map[laneOnObject][]*Act{}}
	for i := range lines {
		line := &lines[i]
		t.on[line.Object] = append(t.on[line.Object], line)
		if from, names := line.takesFrom(); names {
			t.naming[from] = append(t.naming[from], line)
		}
	}
	return t
}

// PastTakeovers takes every TAKEOVER on some objects, whatever its lane wrote afterwards.
func PastTakeovers(lines []Act, believes func(stamp string) bool) Takeovers {
	// One that is stamped a year ahead would make a leftover of every later claim, and hide real collisions.
	believed := lists.Where(lines, func(line Act) bool { return believes(line.UTC) })
	slices.SortFunc(believed, func(a, b Act) int { return ByStamp(b, a) })
	return newTakeovers(believed)
}

// aimedAt has every takeover of a line's object, unless the line is a takeover itself: that yields only to one that names its lane.
func (t Takeovers) aimedAt(held *Act) []*Act {
	if held.Verb == register.Takeover {
		return t.naming[held.key()]
	}
	return t.on[held.Object]
}

// yieldsTo is false for a takeover by the line's own lane, or by the lane that it took the object from.
func (e *Act) yieldsTo(takeover *Act) bool {
	from, _ := e.takesFrom()
	return !SameName(takeover.Lane, e.Lane) && !SameName(takeover.Lane, from.lane)
}

func laneOf(line *Act) string { return line.Lane }

// Mark applies the rule for leftovers to an open line: the latest of the past takeovers that it yields to must be stamped no earlier.
func (t Takeovers) Mark(p *Position) {
	latestFirst := t.aimedAt(&p.Act)
	at := slices.IndexFunc(latestFirst, p.yieldsTo)
	if at >= 0 && register.PadStamp(latestFirst[at].UTC) >= register.PadStamp(p.UTC) {
		p.TakenOver = latestFirst[at]
	}
}
