package finding

import (
	"cmp"
	"slices"
	"time"

	"lanes-index/internal/ident"
	"lanes-index/internal/lists"
	"lanes-index/internal/record"
	"lanes-index/internal/register"
	"lanes-index/internal/rules"
)

// Hold is a lane's last line on an object, and what that line amounts to among all the registers' lines. Its JSON fields are a contract.
type Hold struct {
	Register *ident.Register `json:"source,omitzero"`
	rules.Position
	// Stale marks a claim that is Old.
	Stale bool `json:"stale"`
	// Conflict marks a hold on something that another lane holds too, under any spelling.
	Conflict bool `json:"conflict"`
	// EndedHolder marks a hold of a lane that is ended, retired or archived.
	EndedHolder bool `json:"ended_holder"`
	// TakenBy is the lane that took the object over, even if the toolkit counts this line again. MarkLeftovers sets it.
	TakenBy *ident.Lane `json:"taken_by,omitempty"`

	// PresentLane has the lane's name now. Lane is that of its log.
	PresentLane ident.Lane   `json:"-"`
	Parsed      rules.Object `json:"-"`
	// ClaimAge is Young unless it is a claim that has led to no pull request.
	ClaimAge Age `json:"-"`
	// LetGo marks one that is out of reach, and whose lane has since written all that it can to end it. MarkLetGo sets it.
	LetGo bool `json:"-"`
	// Outcome is set for a pull request that has landed or is closed, if the hold would otherwise wait on a main. Pulls.Behind sets it.
	Outcome *Outcome `json:"-"`
	// Landing is set if the line is no log's, but that of an open landing in LANES.md.
	Landing *Landing `json:"-"`
}

// Line is where it stands.
func (h *Hold) Line() ident.Line { return h.Register.Line(h.File, h.Ordinal) }

// Writer is its lane under the name of its log.
func (h *Hold) Writer() ident.Lane { return h.Register.Lane(h.Lane) }

// Repo is the object's repository, or is empty if it has the shape of no object.
func (h *Hold) Repo() string { return h.Parsed.Repo }

// Key is that of its object.
func (h *Hold) Key() string { return h.Parsed.Key }

// IsPullRequest reports whether its verb shows the object to be a pull request.
func (h *Hold) IsPullRequest() bool {
	return h.Verb != register.Claimed && h.Verb != register.Takeover && h.Parsed.Number != ""
}

// OnMereWord is true of a line whose object names nothing, so that two of them are about different things.
func (h *Hold) OnMereWord() bool { return rules.IsMereWord(h.Object, h.Payload) }

// Holder is PresentLane.
func (h *Hold) Holder() ident.Lane { return h.PresentLane }

// Lanes says who wrote a line, and whether they have ended.
type Lanes struct {
	Registers   ident.Registers
	Directories ident.Directories
	Ended       map[ident.Lane]bool
}

// NewHolds adds to each register's own verdicts what depends on the clock, the aliases and the other lanes. They are in file order.
func NewHolds(positions []rules.Position, lanes Lanes, clock Clock) []*Hold {
	values, holds := make([]Hold, len(positions)), make([]*Hold, len(positions))
	firstHolder, contested := map[string]ident.Lane{}, map[string]bool{} // by key
	for i, p := range positions {
		own := lanes.Registers.Of(p.Source)
		values[i] = Hold{Register: own, Position: p, PresentLane: lanes.Directories.Present(own, p.Lane), Parsed: own.Object(p.Object)}
		hold := &values[i]
		holds[i] = hold
		if p.Unpursued {
			hold.ClaimAge = clock.AgeOf(p.UTC, clock.StaleClaim)
		}
		hold.Stale, hold.EndedHolder = hold.ClaimAge == Old, p.Holds && lanes.Ended[hold.PresentLane]
		if key := hold.Key(); p.Holds && !hold.OnMereWord() {
			firstHolder[key] = cmp.Or(firstHolder[key], hold.PresentLane)
			contested[key] = contested[key] || firstHolder[key] != hold.PresentLane
		}
	}
	for _, hold := range holds {
		hold.Conflict = hold.Holds && contested[hold.Key()]
	}
	slices.SortFunc(holds, func(a, b *Hold) int { return a.Line().Compare(b.Line()) })
	return holds
}

// MarkLeftovers takes every TAKEOVER on the holds' objects. None counts in another register than its own.
func MarkLeftovers(holds []*Hold, takeovers []rules.Act, directories ident.Directories, clock Clock) {
	past := map[string]rules.Takeovers{}
	for source, own := range lists.GroupBy(takeovers, func(line rules.Act) string { return line.Source }) {
		past[source] = rules.PastTakeovers(own, clock.Believes)
	}
	for _, hold := range holds {
		past[hold.Source].Mark(&hold.Position)
		if hold.IsLeftover() {
			hold.TakenBy = new(directories.Present(hold.Register, hold.TakenOver.Lane))
		}
	}
}

// claimsIt is true of a line that holds, and of one that would if takeovers did not form a cycle.
func (h *Hold) claimsIt() bool { return h.Holds || h.InCycle }

// Collisions has the lines on each object that several lanes have, or that takeovers pass round in a cycle. Leftovers are among them.
func (f *Facts) Collisions() (found [][]*Hold) {
	for _, holds := range lists.GroupBy(lists.Where(f.Holds, func(h *Hold) bool { return h.claimsIt() && !h.OnMereWord() }), (*Hold).Key) {
		if slices.ContainsFunc(holds, func(h *Hold) bool { return h.Conflict || h.InCycle }) {
			found = append(found, holds)
		}
	}
	return found
}

func (h *Hold) contends() bool { return h.Counts() && !h.LetGo && !h.OnMereWord() }

// Contenders takes the lines on one object, with their leftovers marked. If several lanes really have it, that is a collision,
// and it returns their lines. Otherwise it returns nil.
func Contenders(holds []*Hold) []*Hold {
	counting := lists.Where(holds, (*Hold).contends)
	if !slices.ContainsFunc(counting, func(h *Hold) bool { return h.PresentLane != counting[0].PresentLane }) {
		return nil
	}
	return counting
}

// Leftovers has the holds that another lane took over, once MarkLeftovers has run.
func (f *Facts) Leftovers() []*Hold { return lists.Where(f.Holds, (*Hold).IsLeftover) }

// StaleClaims has the claims that have led to no pull request, and are not Young.
func (f *Facts) StaleClaims() []*Hold {
	return lists.Where(f.Holds, func(h *Hold) bool { return h.ClaimAge != Young })
}

// EndedHolders has what each lane that has ended still holds.
func (f *Facts) EndedHolders() map[ident.Lane][]*Hold {
	return lists.GroupBy(lists.Where(f.Holds, func(h *Hold) bool { return h.claimsIt() && f.States.HasEnded(h.PresentLane) }), (*Hold).Holder)
}

// Silence is a lane that holds something, has not ended, and has written nothing for longer than the limit.
type Silence struct {
	Lane    ident.Lane
	Holds   []*Hold
	LastUTC string
	// Excused marks a lane that has paused itself, and is within the longer limit that it has.
	Excused bool
}

// SilentHolders has one for each such lane.
func (f *Facts) SilentHolders() (found []Silence) {
	for lane, holds := range lists.GroupBy(lists.Where(f.Holds, (*Hold).claimsIt), (*Hold).Holder) {
		last := record.Value(f.States.Of(lane).LastUTC)
		if !f.States.HasEnded(lane) && f.AgeOf(last, f.Silence) == Old {
			found = append(found, Silence{lane, holds, last, f.AgeOf(last, f.SilenceLimit(lane)) != Old})
		}
	}
	return found
}

// SilenceLimit gives a lane that has paused itself longer, since a night or a weekend is no incident.
func (f *Facts) SilenceLimit(lane ident.Lane) time.Duration {
	const century = 100 * 365 * 24 * time.Hour // three of them would overflow
	if f.States.IsPaused(lane) && f.States.Of(lane).ForcedBy == nil {
		return 3 * min(f.Silence, century/2)
	}
	return f.Silence
}
