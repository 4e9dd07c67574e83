package finding

import (
	"cmp"
	"slices"
	"strings"

	"lanes-index/internal/ident"
	"lanes-index/internal/lists"
	"lanes-index/internal/record"
	"lanes-index/internal/register"
	"lanes-index/internal/rules"
)

// This file finds the collisions of the past. It goes through an object's lines in time, and after each second that has any
// it puts the lines that are then open through the rules that find today's collisions.

// PastCollision is a stretch of time for which incidents would have had a collision on an object. Its JSON fields are a contract.
type PastCollision struct {
	// Register is ident.All if its lanes are of several.
	Register *ident.Register `json:"source,omitzero"`
	Name     string          `json:"name"`
	// Names spells Lanes, which are in the order in which they joined it.
	Names    []string `json:"lanes"`
	BeganUTC string   `json:"began_utc"`
	// EndedUTC is nil while it lasts, and Seconds then run until now.
	EndedUTC *string `json:"ended_utc"`
	Seconds  int64   `json:"seconds"`

	Lanes []ident.Lane `json:"-"`
	Repo  string       `json:"-"`
	Began int64        `json:"-"`
}

// EndedIn reports whether it is over, and ended in a window.
func (c PastCollision) EndedIn(window rules.Window) bool {
	return c.EndedUTC != nil && window.Holds(c.Began+c.Seconds)
}

// Concerns reports whether one of its lanes is a member's. It is true for no member.
func (c PastCollision) Concerns(member *ident.Register) bool {
	return member == nil || slices.ContainsFunc(c.Lanes, func(lane ident.Lane) bool { return lane.Register == member })
}

// PastCollisions takes every event on some objects. It returns their collisions, longest first,
// and counts the lines that have no usable stamp. It leaves out those of them that take up an object.
func PastCollisions(registers ident.Registers, events []record.Event, clock Clock) (found []PastCollision, undated int) {
	inLogs := lists.Where(events, func(event record.Event) bool { return event.File != register.RegisterPath })
	for _, own := range lists.GroupBy(inLogs, func(event record.Event) string { return *event.ObjectKey }) {
		lines, skipped := inTime(registers, own, clock)
		r := replay{clock: clock, ofLane: map[ident.Lane][]*Hold{}, onSpelling: map[spelling]*openLines{}, contending: map[*openLines][]*Hold{}}
		for len(lines) > 0 {
			count := 1
			for count < len(lines) && lines[count].at == lines[0].at {
				count++
			}
			r.step(lines[:count])
			lines = lines[count:]
		}
		r.end(nil)
		found, undated = append(found, r.found...), undated+skipped
	}
	slices.SortFunc(found, func(a, b PastCollision) int {
		return cmp.Or(cmp.Compare(b.Seconds, a.Seconds), cmp.Compare(a.Began, b.Began), cmp.Compare(a.Name, b.Name))
	})
	return found, undated
}

// timedLine is a log's line, and when it is taken to have been written.
type timedLine struct {
	*Hold
	event record.Event
	at    int64
}

// inTime keeps each file in its own order, and nothing later than now. A closing line with no usable stamp comes straight after the line before it.
func inTime(registers ident.Registers, events []record.Event, clock Clock) (lines []timedLine, undated int) {
	slices.SortFunc(events, func(a, b record.Event) int {
		return cmp.Or(cmp.Compare(a.Source, b.Source), cmp.Compare(a.File, b.File), cmp.Compare(a.Ordinal, b.Ordinal))
	})
	var reached int64
	for n, event := range events {
		if n == 0 || event.File != events[n-1].File || event.Source != events[n-1].Source {
			reached = 0
		}
		if clock.Believes(record.Value(event.UTC)) {
			reached = max(reached, min(record.Value(event.Epoch), clock.Now.Unix()))
		} else if undated++; register.IsOpenVerb(event.Verb) {
			continue
		}
		lines = append(lines, timedLine{holdOfEvent(registers.Of(event.Source), event), event, reached})
	}
	slices.SortStableFunc(lines, func(a, b timedLine) int { return cmp.Compare(a.at, b.at) })
	return lines, undated
}

// holdOfEvent has as much of a line as the rules of holding read.
func holdOfEvent(own *ident.Register, event record.Event) *Hold {
	act := rules.Act{
		UTC: record.Value(event.UTC), Lane: register.LaneOfLog(event.File), Verb: event.Verb, Object: record.Value(event.Object),
		File: event.File, Ordinal: event.Ordinal, Source: event.Source,
	}
	act.Payload, _, _ = strings.Cut(event.Text, " — ")
	if ref, payload, _ := strings.Cut(act.Payload, " "); ref == "←" || ref == "→" {
		act.Ref, act.Payload = ref, payload
	}
	return &Hold{Register: own, Position: rules.Position{Act: act}, PresentLane: own.Lane(record.Value(event.Lane)), Parsed: own.Object(act.Object)}
}

// spelling is an object as one register's lines write it. A takeover displaces only lines of its own spelling.
type spelling struct {
	in     *ident.Register
	object string
}

// replay is the state of one object.
type replay struct {
	clock      Clock
	onSpelling map[spelling]*openLines
	// changed has the spellings that a step has touched. The others keep their verdicts, of which contending has
	// the lines that count, so that a line costs the same however many registers have the object.
	changed    map[*openLines]bool
	contending map[*openLines][]*Hold
	// ofLane has the open lines of each lane, of which there are several only under several spellings or names.
	ofLane map[ident.Lane][]*Hold
	// current is the collision that is under way, and joined has its lanes.
	current *PastCollision
	joined  map[ident.Lane]bool
	found   []PastCollision
}

// linesOn is for a caller that may change them.
func (r *replay) linesOn(line *Hold) *openLines {
	key := spelling{line.Register, line.Object}
	if r.onSpelling[key] == nil {
		r.onSpelling[key] = newOpenLines()
	}
	r.changed[r.onSpelling[key]] = true
	return r.onSpelling[key]
}

// step takes the lines of one second.
func (r *replay) step(lines []timedLine) {
	r.changed = map[*openLines]bool{}
	for _, line := range lists.Where(lines, func(line timedLine) bool { return !line.OnMereWord() }) {
		r.take(line)
	}
	for _, line := range lists.Where(lines, func(line timedLine) bool { return slices.Contains(register.ClosingVerbs, line.Verb) }) {
		r.letGo(line)
	}
	for open := range r.changed {
		if r.contending[open] = lists.Where(open.judge(r.clock), (*Hold).contends); len(r.contending[open]) == 0 {
			delete(r.contending, open)
		}
	}
	contenders := r.someContenders()
	if contenders == nil {
		r.end(&lines[0].at)
		return
	}
	isNew := r.current == nil
	if isNew {
		r.current, r.joined = &PastCollision{Name: *lines[0].event.ObjectKey, Repo: contenders[0].Repo(), Began: lines[0].at}, map[ident.Lane]bool{}
		for open := range r.contending {
			r.changed[open] = true
		}
	}
	for open := range r.changed {
		contenders = append(contenders, slices.Concat(r.contending[open], open.claims.joining(isNew), open.liveTakeovers.joining(isNew))...)
	}
	slices.SortFunc(contenders, func(a, b *Hold) int {
		return cmp.Or(cmp.Compare(register.PadStamp(a.UTC), register.PadStamp(b.UTC)), a.PresentLane.Compare(b.PresentLane))
	})
	for _, hold := range contenders {
		if !r.joined[hold.PresentLane] {
			r.joined[hold.PresentLane], r.current.Lanes = true, append(r.current.Lanes, hold.PresentLane)
		}
	}
}

// someContenders returns enough lines to show that there is a collision, or nil if there is none.
func (r *replay) someContenders() []*Hold {
	var shown []*Hold
	for _, lines := range r.contending {
		shown = append(shown, lines...)
		if contenders := Contenders(shown); contenders != nil {
			return contenders
		}
	}
	return nil
}

// take has a line replace its log's last one on that spelling.
func (r *replay) take(line timedLine) {
	open, own := r.linesOn(line.Hold), r.ofLane[line.PresentLane]
	replaced := open.remove(line.Lane)
	own = slices.DeleteFunc(own, func(h *Hold) bool { return h == replaced })
	if register.IsOpenVerb(line.Verb) {
		open.add(line.Hold)
		own = append(own, line.Hold)
	}
	r.ofLane[line.PresentLane] = own
}

// letGo has a closing line end those of its lane's open lines that the toolkit cannot reach.
func (r *replay) letGo(closing timedLine) {
	outOfReach := lists.Where(r.ofLane[closing.PresentLane], (*Hold).ToolkitCannotClose)
	MarkLetGo(outOfReach, []record.Event{closing.event}, r.clock)
	for _, hold := range outOfReach {
		r.linesOn(hold).dropIfSpent(hold)
	}
}

// end closes the collision that is under way, if there is one. With no time, that still lasts.
func (r *replay) end(at *int64) {
	c := r.current
	if r.current = nil; c == nil {
		return
	}
	c.BeganUTC, c.EndedUTC, c.Seconds = *stampOf(&c.Began), stampOf(at), *cmp.Or(at, new(r.clock.Now.Unix()))-c.Began
	if c.Register = c.Lanes[0].Register; slices.ContainsFunc(c.Lanes, func(lane ident.Lane) bool { return lane.Register != c.Register }) {
		c.Register = ident.All
	}
	c.Names = lists.Map(c.Lanes, func(lane ident.Lane) string { return lane.InJSON(c.Register) })
	r.found = append(r.found, *c)
}
