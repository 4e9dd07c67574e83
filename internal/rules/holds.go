package rules

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"lanes-index/internal/lists"
	"lanes-index/internal/record"
	"lanes-index/internal/register"
)

// LogEvent is a readable log line, in the form that commands print. Other programs rely on its JSON fields.
type LogEvent struct {
	UTC         string `json:"utc"`
	Lane        string `json:"lane"`
	Verb        string `json:"verb"`
	Object      string `json:"object"`
	Ref         string `json:"ref"`
	Payload     string `json:"payload"`
	FreeText    string `json:"free_text"`
	Session     string `json:"session"`
	Workstation string `json:"workstation"`
	File        string `json:"file"`
	Ordinal     int64  `json:"ordinal"`
	Source      string `json:"-"`
}

// LogEvents converts the readable log lines to events, and returns them in file order.
func LogEvents(lines []record.LogLine) []LogEvent {
	kept := make([]LogEvent, 0, len(lines))
	text := record.Value[string]
	for i := range lines {
		line := &lines[i]
		if line.Readable() {
			kept = append(kept, LogEvent{
				UTC: text(line.UTC), Lane: text(line.Lane), Verb: text(line.Verb), Object: text(line.Object), Ref: text(line.Ref),
				Payload: text(line.Payload), FreeText: text(line.FreeText), Session: text(line.Session),
				Workstation: text(line.Workstation), File: text(line.File), Ordinal: record.Value(line.Ordinal), Source: line.Source,
			})
		}
	}
	slices.SortFunc(kept, inFileOrder)
	return kept
}

func inFileOrder(a, b LogEvent) int {
	return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Source, b.Source), cmp.Compare(a.Ordinal, b.Ordinal))
}

// ByStamp compares two log lines by stamp and then in file order, as the toolkit's history does.
func ByStamp(a, b LogEvent) int {
	return cmp.Or(cmp.Compare(register.PadStamp(a.UTC), register.PadStamp(b.UTC)), inFileOrder(a, b))
}

// Holdings has the rows of one register that are needed to decide who holds some objects.
type Holdings struct {
	// Lines includes at least every open line on the objects.
	Lines []record.LogLine
	// Spans includes at least the objects' open spans, and every span on them that has an OPENED line.
	Spans []record.HoldSpan
}

// These are the values of Position.State.
const (
	Holding   = "holding"
	Closed    = "closed"
	Displaced = "displaced"
)

// MaxLanesInJSONList limits the length of a list of lanes that JSON output repeats in every item, such as displaced_by.
// Without a limit, n lanes on one object would print n lists of n names.
const MaxLanesInJSONList = 100

// Takers lists the lanes whose takeovers displace a line, by the names of their logs.
type Takers []string

// MarshalJSON writes only the first MaxLanesInJSONList names.
func (t Takers) MarshalJSON() ([]byte, error) {
	return json.Marshal(lists.First([]string(t), MaxLanesInJSONList))
}

// Position is a lane's last line on one spelling of an object, with the verdict on whether that line holds the object.
type Position struct {
	LogEvent
	Holds            bool   `json:"holds"`
	State            string `json:"state"`
	DisplacedBy      Takers `json:"displaced_by"`
	DisplacedByCount int    `json:"displaced_by_count"`
	// Unpursued marks a claim that has led to no pull request, which goes stale with age.
	Unpursued bool `json:"-"`
	// InCycle marks a takeover that is one of three or more which displace each other in a circle.
	InCycle bool `json:"-"`
	// TakenOver is the TAKEOVER line by which another lane took the object from this line's lane, or nil. It is set
	// even if that other lane has written more lines on the object since. Takeovers.SetTakenOver sets it.
	TakenOver *LogEvent `json:"-"`
}

// IsLeftover reports whether another lane took the object over from this line's lane, and InCycle is false. The hold
// stays a leftover after the other lane writes another line on the object, although the toolkit then counts it again.
func (p *Position) IsLeftover() bool { return p.TakenOver != nil && !p.InCycle }

// ReallyHolds reports whether the lane really has the object: its line holds and is not a leftover, or is part of a
// takeover cycle.
func (p *Position) ReallyHolds() bool { return p.Holds && !p.IsLeftover() || p.InCycle }

// laneOnObject is a map key made of an object as written and a folded lane name.
type laneOnObject struct{ object, lane string }

func (e *LogEvent) laneAndObject() laneOnObject { return laneOnObject{e.Object, register.Fold(e.Lane)} }

// takenFromKey returns the object and the lane that a TAKEOVER names with "← lane:X". It returns false for any other
// line.
func (e *LogEvent) takenFromKey() (laneOnObject, bool) {
	lane, ok := strings.CutPrefix(e.Payload, register.LanePrefix)
	if e.Verb != register.Takeover || e.Ref != "←" || !ok {
		return laneOnObject{}, false
	}
	return laneOnObject{e.Object, register.Fold(lane)}, true
}

// TakesFrom returns the folded name of the lane that a TAKEOVER names with "← lane:X", or the empty string.
func (e *LogEvent) TakesFrom() string {
	from, _ := e.takenFromKey()
	return from.lane
}

// Positions returns each lane's last line on each object, in file order, judged by the toolkit's rules of holding.
// Those rules treat each spelling as a separate object.
func (h Holdings) Positions() []Position {
	all := PositionsOf(LogEvents(h.Lines))
	h.markUnpursued(all)
	return all
}

// PositionsOf is like Holdings.Positions for some lines of one register. It leaves Unpursued unset, since that needs
// the spans.
func PositionsOf(lines []LogEvent) []Position {
	positions := lastLines(lines)
	standingTakeovers := newTakeovers(lists.Map(lists.Where(positions, func(p Position) bool { return p.Verb == register.Takeover }), func(p Position) LogEvent { return p.LogEvent }))
	// All the displaced claims on one object share one list of takers, since there may be very many such claims.
	takersByObject := map[string][]string{}
	for object, takeovers := range standingTakeovers.byObject {
		takersByObject[object] = lists.Map(takeovers, laneOf)
	}
	for i := range positions {
		p := &positions[i]
		if !register.IsOpenVerb(p.Verb) {
			continue
		}
		displacers := takersByObject[p.Object]
		if p.Verb == register.Takeover {
			displacers = lists.Map(lists.Where(standingTakeovers.thatCouldDisplace(&p.LogEvent), p.yieldsTo), laneOf)
		}
		if len(displacers) == 0 {
			p.Holds, p.State = true, Holding
		} else {
			p.State, p.DisplacedBy, p.DisplacedByCount = Displaced, displacers, len(displacers)
		}
	}
	markCycles(positions)
	return positions
}

// lastLines returns a Position for each lane's last line on each object, with State set to Closed for the caller to
// revise. It skips lines whose object is a lane, such as lane:kiln-1.
func lastLines(lines []LogEvent) []Position {
	last := make(map[laneOnObject]int, len(lines))
	for i := range lines {
		last[lines[i].laneAndObject()] = i
	}
	all := make([]Position, 0, len(last))
	for i, line := range lines {
		if last[line.laneAndObject()] == i && !strings.HasPrefix(line.Object, register.LanePrefix) {
			all = append(all, Position{LogEvent: line, State: Closed, DisplacedBy: []string{}})
		}
	}
	return all
}

// markUnpursued sets Unpursued on each claim that holds and has led to no pull request. A claim has led to one if any
// lane has written OPENED on its object, or if a later OPENED in the claim's log has that object in its payload.
func (h Holdings) markUnpursued(positions []Position) {
	type fileLine struct {
		file    string
		ordinal int64
	}
	opened, mentioned := map[string]bool{}, map[fileLine]bool{}
	for _, span := range h.Spans {
		if span.HasOpened != 0 {
			opened[span.Object] = true
		}
		if span.Mentioned != 0 {
			mentioned[fileLine{span.LastFile, span.LastOrdinal}] = true
		}
	}
	for i, p := range positions {
		positions[i].Unpursued = p.Holds && p.Verb == register.Claimed && !opened[p.Object] && !mentioned[fileLine{p.File, p.Ordinal}]
	}
}

// markCycles sets InCycle on the takeovers that form a cycle. It walks from each takeover to the takeover of the lane
// that it names. Each names at most one lane, so no step is taken twice.
func markCycles(positions []Position) {
	takeovers := map[laneOnObject]*Position{}
	for i := range positions {
		if positions[i].Verb == register.Takeover {
			takeovers[positions[i].laneAndObject()] = &positions[i]
		}
	}
	visited := map[*Position]bool{}
	for _, p := range takeovers {
		var path []*Position
		for p != nil && !visited[p] {
			visited[p] = true
			path = append(path, p)
			named, _ := p.takenFromKey()
			p = takeovers[named]
		}
		// Two takeovers that name each other both hold. That is a conflict, so a cycle needs at least three.
		if start := slices.Index(path, p); start >= 0 && len(path)-start > 2 {
			for _, member := range path[start:] {
				member.InCycle = true
			}
		}
	}
}
