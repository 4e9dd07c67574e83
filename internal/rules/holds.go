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

// Act is a readable log line, as the reads print it. Its JSON fields are a contract.
type Act struct {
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

// Acts returns the readable lines, in file order.
func Acts(lines []record.LogLine) []Act {
	kept := make([]Act, 0, len(lines))
	text := record.Value[string]
	for i := range lines {
		line := &lines[i]
		if line.Readable() {
			kept = append(kept, Act{
				UTC: text(line.UTC), Lane: text(line.Lane), Verb: text(line.Verb), Object: text(line.Object), Ref: text(line.Ref),
				Payload: text(line.Payload), FreeText: text(line.FreeText), Session: text(line.Session),
				Workstation: text(line.Workstation), File: text(line.File), Ordinal: record.Value(line.Ordinal), Source: line.Source,
			})
		}
	}
	slices.SortFunc(kept, inFileOrder)
	return kept
}

func inFileOrder(a, b Act) int {
	return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Source, b.Source), cmp.Compare(a.Ordinal, b.Ordinal))
}

// ByStamp orders events as the toolkit's history does.
func ByStamp(a, b Act) int {
	return cmp.Or(cmp.Compare(register.PadStamp(a.UTC), register.PadStamp(b.UTC)), inFileOrder(a, b))
}

// Holdings is what the rules of holding need to know of some objects, in one register.
type Holdings struct {
	// Lines has at least the last line of each lane that has one of the objects open.
	Lines []record.LogLine
	// Spans has at least those that are open on the objects, and those in which one was OPENED.
	Spans []record.HoldSpan
}

// The states of a Position.
const (
	Holding   = "holding"
	Closed    = "closed"
	Displaced = "displaced"
)

// MostPrinted bounds each list of lanes that JSON repeats for every item, since a crowd would otherwise print its own square.
const MostPrinted = 100

// Takers names the logs whose takeovers displace a line.
type Takers []string

// MarshalJSON has the first MostPrinted.
func (t Takers) MarshalJSON() ([]byte, error) {
	return json.Marshal(lists.First([]string(t), MostPrinted))
}

// Position is a lane's last line on one spelling of an object, and what that line amounts to.
type Position struct {
	Act
	Holds            bool   `json:"holds"`
	State            string `json:"state"`
	DisplacedBy      Takers `json:"displaced_by"`
	DisplacedByCount int    `json:"displaced_by_count"`
	// Unpursued marks a claim that has led to no pull request, which goes stale with age.
	Unpursued bool `json:"-"`
	// InCycle marks a takeover that is one of three or more which displace each other.
	InCycle bool `json:"-"`
	// TakenOver is the takeover that would displace it, had the taker written nothing since. Takeovers.Mark sets it.
	TakenOver *Act `json:"-"`
}

// IsLeftover is true whether or not the toolkit counts the hold at the moment, which it does again once the taker writes on.
func (p *Position) IsLeftover() bool { return p.TakenOver != nil && !p.InCycle }

// Counts reports whether the lane really has the object.
func (p *Position) Counts() bool { return p.Holds && !p.IsLeftover() || p.InCycle }

type laneOnObject struct{ object, lane string } // the lane is folded

func (e *Act) key() laneOnObject { return laneOnObject{e.Object, register.Fold(e.Lane)} }

// takesFrom returns the lane that a takeover names, on its object.
func (e *Act) takesFrom() (laneOnObject, bool) {
	lane, ok := strings.CutPrefix(e.Payload, register.LanePrefix)
	if e.Verb != register.Takeover || e.Ref != "←" || !ok {
		return laneOnObject{}, false
	}
	return laneOnObject{e.Object, register.Fold(lane)}, true
}

// TakesFrom is the folded name of the lane that a takeover names, or is empty.
func (e *Act) TakesFrom() string {
	from, _ := e.takesFrom()
	return from.lane
}

// Positions applies the toolkit's rules of holding, for which each spelling is another object. They are in file order.
func (h Holdings) Positions() []Position {
	all := PositionsOf(Acts(h.Lines))
	h.markUnpursued(all)
	return all
}

// PositionsOf is Positions for some lines of one register, without what only the spans can tell.
func PositionsOf(lines []Act) []Position {
	all := lastLines(lines)
	standing := newTakeovers(lists.Map(lists.Where(all, func(p Position) bool { return p.Verb == register.Takeover }), func(p Position) Act { return p.Act }))
	takers := map[string][]string{} // by object; a crowd of displaced claims shares one list
	for object, takeovers := range standing.on {
		takers[object] = lists.Map(takeovers, laneOf)
	}
	for i := range all {
		p := &all[i]
		if !register.IsOpenVerb(p.Verb) {
			continue
		}
		displacers := takers[p.Object]
		if p.Verb == register.Takeover {
			displacers = lists.Map(lists.Where(standing.aimedAt(&p.Act), p.yieldsTo), laneOf)
		}
		if len(displacers) == 0 {
			p.Holds, p.State = true, Holding
		} else {
			p.State, p.DisplacedBy, p.DisplacedByCount = Displaced, displacers, len(displacers)
		}
	}
	markCycles(all)
	return all
}

func lastLines(lines []Act) []Position {
	last := make(map[laneOnObject]int, len(lines))
	for i := range lines {
		last[lines[i].key()] = i
	}
	all := make([]Position, 0, len(last))
	for i, line := range lines {
		if last[line.key()] == i && !strings.HasPrefix(line.Object, register.LanePrefix) {
			all = append(all, Position{Act: line, State: Closed, DisplacedBy: []string{}})
		}
	}
	return all
}

func (h Holdings) markUnpursued(all []Position) {
	type place struct {
		file    string
		ordinal int64
	}
	opened, mentioned := map[string]bool{}, map[place]bool{}
	for _, span := range h.Spans {
		if span.HasOpened != 0 {
			opened[span.Object] = true
		}
		if span.Mentioned != 0 {
			mentioned[place{span.LastFile, span.LastOrdinal}] = true
		}
	}
	for i, p := range all {
		all[i].Unpursued = p.Holds && p.Verb == register.Claimed && !opened[p.Object] && !mentioned[place{p.File, p.Ordinal}]
	}
}

// markCycles walks from each takeover to the one that it names. Each names at most one, so no step is taken twice.
func markCycles(all []Position) {
	takeovers := map[laneOnObject]*Position{}
	for i := range all {
		if all[i].Verb == register.Takeover {
			takeovers[all[i].key()] = &all[i]
		}
	}
	visited := map[*Position]bool{}
	for _, p := range takeovers {
		var path []*Position
		for p != nil && !visited[p] {
			visited[p] = true
			path = append(path, p)
			named, _ := p.takesFrom()
			p = takeovers[named]
		}
		// Two that name each other both hold, which is a conflict and no cycle.
		if start := slices.Index(path, p); start >= 0 && len(path)-start > 2 {
			for _, member := range path[start:] {
				member.InCycle = true
			}
		}
	}
}
