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

// This file finds past collisions. It replays an object's lines in time order, a second at a time. After each second,
// it checks the open lines for a collision, by the same rules that find present collisions.

// PastCollision is a period during which the incidents command would have reported a collision on an object. Its JSON
// fields are a contract.
type PastCollision struct {
	// Register is the register of the colliding lanes, or ident.All if they are of several registers.
	Register *ident.Register `json:"source,omitzero"`
	Name     string          `json:"name"`
	// Names holds the printed names of Lanes. Both lists are in the order in which the lanes joined the collision.
	Names    []string `json:"lanes"`
	BeganUTC string   `json:"began_utc"`
	// EndedUTC is nil while the collision lasts, and Seconds then counts up to now.
	EndedUTC *string `json:"ended_utc"`
	Seconds  int64   `json:"seconds"`

	Lanes []ident.Lane `json:"-"`
	Repo  string       `json:"-"`
	Began int64        `json:"-"`
}

// EndedIn reports whether the collision is over, and ended inside a window.
func (c PastCollision) EndedIn(window rules.Window) bool {
	return c.EndedUTC != nil && window.Holds(c.Began+c.Seconds)
}

// Concerns reports whether any of the colliding lanes is in the member's register. It is always true if member is nil.
func (c PastCollision) Concerns(member *ident.Register) bool {
	return member == nil || slices.ContainsFunc(c.Lanes, func(lane ident.Lane) bool { return lane.Register == member })
}

// PastCollisions returns the collisions on some objects, longest first, given every event on those objects. undated
// counts the lines that have no usable stamp. Such a line is left out of the replay if its verb would hold the object.
func PastCollisions(registers ident.Registers, events []record.Event, clock Clock) (found []PastCollision, undated int) {
	inLogs := lists.Where(events, func(event record.Event) bool { return event.File != register.RegisterPath })
	for _, onObject := range lists.GroupBy(inLogs, func(event record.Event) string { return *event.ObjectKey }) {
		lines, skipped := linesInTimeOrder(registers, onObject, clock)
		r := collisionReplay{clock: clock, openByLane: map[ident.Lane][]*Hold{}, openBySpelling: map[objectSpelling]*openLines{}, contending: map[*openLines][]*Hold{}}
		for len(lines) > 0 {
			inSameSecond := 1
			for inSameSecond < len(lines) && lines[inSameSecond].epoch == lines[0].epoch {
				inSameSecond++
			}
			r.replaySecond(lines[:inSameSecond])
			lines = lines[inSameSecond:]
		}
		r.endCollision(nil)
		found, undated = append(found, r.found...), undated+skipped
	}
	slices.SortFunc(found, func(a, b PastCollision) int {
		return cmp.Or(cmp.Compare(b.Seconds, a.Seconds), cmp.Compare(a.Began, b.Began), cmp.Compare(a.Name, b.Name))
	})
	return found, undated
}

// timedLine is a line of a log, with the time at which it is taken to have been written.
type timedLine struct {
	*Hold
	event record.Event
	epoch int64
}

// linesInTimeOrder sorts an object's lines by time, but keeps the order within each file and dates no line later than
// now. A line with no usable stamp is dropped if its verb would hold the object, and otherwise gets the time of the
// line before it in its file. undated counts the lines with no usable stamp.
func linesInTimeOrder(registers ident.Registers, events []record.Event, clock Clock) (lines []timedLine, undated int) {
	slices.SortFunc(events, func(a, b record.Event) int {
		return cmp.Or(cmp.Compare(a.Source, b.Source), cmp.Compare(a.File, b.File), cmp.Compare(a.Ordinal, b.Ordinal))
	})
	var latestInFile int64
	for n, event := range events {
		if n == 0 || event.File != events[n-1].File || event.Source != events[n-1].Source {
			latestInFile = 0
		}
		if clock.Believes(record.Value(event.UTC)) {
			latestInFile = max(latestInFile, min(record.Value(event.Epoch), clock.Now.Unix()))
		} else if undated++; register.IsOpenVerb(event.Verb) {
			continue
		}
		lines = append(lines, timedLine{holdOfEvent(registers.Of(event.Source), event), event, latestInFile})
	}
	slices.SortStableFunc(lines, func(a, b timedLine) int { return cmp.Compare(a.epoch, b.epoch) })
	return lines, undated
}

// holdOfEvent turns an event into a Hold, filling in only the fields that are needed to decide who holds the object.
func holdOfEvent(reg *ident.Register, event record.Event) *Hold {
	act := rules.LogEvent{
		UTC: record.Value(event.UTC), Lane: register.LaneOfLog(event.File), Verb: event.Verb, Object: record.Value(event.Object),
		File: event.File, Ordinal: event.Ordinal, Source: event.Source,
	}
	act.Payload, _, _ = strings.Cut(event.Text, " — ")
	if ref, payload, _ := strings.Cut(act.Payload, " "); ref == "←" || ref == "→" {
		act.Ref, act.Payload = ref, payload
	}
	return &Hold{Register: reg, Position: rules.Position{LogEvent: act}, PresentLane: reg.Lane(record.Value(event.Lane)), Parsed: reg.Object(act.Object)}
}

// objectSpelling is an object as one register's lines write it. A takeover displaces only lines of its own spelling.
type objectSpelling struct {
	register *ident.Register
	object   string
}

// collisionReplay is the state of one object while its lines are replayed.
type collisionReplay struct {
	clock          Clock
	openBySpelling map[objectSpelling]*openLines
	// changedSpellings marks the spellings that the current second's lines have touched. Only these are judged again,
	// so that replaying a line costs the same however many registers have the object.
	changedSpellings map[*openLines]bool
	// contending holds, for each spelling, the lines that counted as holds when it was last judged.
	contending map[*openLines][]*Hold
	// openByLane holds each lane's open lines. A lane has several only if it wrote under several spellings or lane
	// names.
	openByLane map[ident.Lane][]*Hold
	// current is the collision that is under way, or nil. joinedLanes is the set of its lanes.
	current     *PastCollision
	joinedLanes map[ident.Lane]bool
	found       []PastCollision
}

// linesToChange returns the open lines on the same spelling as a line, and marks that spelling as changed.
func (r *collisionReplay) linesToChange(line *Hold) *openLines {
	key := objectSpelling{line.Register, line.Object}
	if r.openBySpelling[key] == nil {
		r.openBySpelling[key] = newOpenLines()
	}
	r.changedSpellings[r.openBySpelling[key]] = true
	return r.openBySpelling[key]
}

// replaySecond applies the lines that were written in one second, and then begins, extends or ends the collision.
func (r *collisionReplay) replaySecond(lines []timedLine) {
	r.changedSpellings = map[*openLines]bool{}
	for _, line := range lists.Where(lines, func(line timedLine) bool { return !line.OnMereWord() }) {
		r.applyLine(line)
	}
	for _, line := range lists.Where(lines, func(line timedLine) bool { return slices.Contains(register.ClosingVerbs, line.Verb) }) {
		r.markLetGoBy(line)
	}
	for open := range r.changedSpellings {
		if r.contending[open] = lists.Where(open.judge(r.clock), (*Hold).isContender); len(r.contending[open]) == 0 {
			delete(r.contending, open)
		}
	}
	contenders := r.someContenders()
	if contenders == nil {
		r.endCollision(&lines[0].epoch)
		return
	}
	isNew := r.current == nil
	if isNew {
		r.current, r.joinedLanes = &PastCollision{Name: *lines[0].event.ObjectKey, Repo: contenders[0].Repo(), Began: lines[0].epoch}, map[ident.Lane]bool{}
		for open := range r.contending {
			r.changedSpellings[open] = true
		}
	}
	for open := range r.changedSpellings {
		contenders = append(contenders, slices.Concat(r.contending[open], open.claims.linesJoiningCollision(isNew), open.liveTakeovers.linesJoiningCollision(isNew))...)
	}
	slices.SortFunc(contenders, func(a, b *Hold) int {
		return cmp.Or(cmp.Compare(register.PadStamp(a.UTC), register.PadStamp(b.UTC)), a.PresentLane.Compare(b.PresentLane))
	})
	for _, hold := range contenders {
		if !r.joinedLanes[hold.PresentLane] {
			r.joinedLanes[hold.PresentLane], r.current.Lanes = true, append(r.current.Lanes, hold.PresentLane)
		}
	}
}

// someContenders returns enough lines to show that there is a collision, or nil if there is none.
func (r *collisionReplay) someContenders() []*Hold {
	var shown []*Hold
	for _, lines := range r.contending {
		shown = append(shown, lines...)
		if contenders := Contenders(shown); contenders != nil {
			return contenders
		}
	}
	return nil
}

// applyLine replaces a log's open line on a spelling with a newer line. A closing line only removes the open line.
func (r *collisionReplay) applyLine(line timedLine) {
	open, laneLines := r.linesToChange(line.Hold), r.openByLane[line.PresentLane]
	replaced := open.remove(line.Lane)
	laneLines = slices.DeleteFunc(laneLines, func(h *Hold) bool { return h == replaced })
	if register.IsOpenVerb(line.Verb) {
		open.add(line.Hold)
		laneLines = append(laneLines, line.Hold)
	}
	r.openByLane[line.PresentLane] = laneLines
}

// markLetGoBy sets LetGo on the open lines that a closing line gives up, but that the toolkit cannot close because they
// use an old name of the lane or the repository.
func (r *collisionReplay) markLetGoBy(closing timedLine) {
	outOfReach := lists.Where(r.openByLane[closing.PresentLane], (*Hold).ToolkitCannotClose)
	MarkLetGo(outOfReach, []record.Event{closing.event}, r.clock)
	for _, hold := range outOfReach {
		r.linesToChange(hold).dropIfTakenOrLetGo(hold)
	}
}

// endCollision records the collision that is under way, if there is one, as ending at the given time. A nil time means
// that the collision still lasts.
func (r *collisionReplay) endCollision(at *int64) {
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
