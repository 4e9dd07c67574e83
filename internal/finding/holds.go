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

// Hold is a lane's last line on an object, with flags for what is wrong with it, such as a conflict with another lane.
// Its JSON fields are a contract.
type Hold struct {
	Register *ident.Register `json:"source,omitzero"`
	rules.Position
	// Stale marks a claim that is older than the limit and has led to no pull request.
	Stale bool `json:"stale"`
	// Conflict marks a hold on an object that another lane holds too, under any spelling.
	Conflict bool `json:"conflict"`
	// EndedHolder marks a hold of a lane that is ended, retired or archived.
	EndedHolder bool `json:"ended_holder"`
	// TakenBy is the lane that took the object over, or nil. MarkLeftovers sets it. It stays set after that lane's next
	// line on the object, although the toolkit then counts this line as a hold again.
	TakenBy *ident.Lane `json:"taken_by,omitempty"`

	// PresentLane is the lane under its present name. The Lane field has the name of the log, which may be an old name.
	PresentLane ident.Lane   `json:"-"`
	Parsed      rules.Object `json:"-"`
	// ClaimAge is the age of a claim that has led to no pull request. It is Young for every other line.
	ClaimAge Age `json:"-"`
	// LetGo marks a hold that its lane has given up, but that the toolkit still lists. That happens when the hold uses
	// an old name of the lane or the repository, and the closing line uses the present name. MarkLetGo sets it.
	LetGo bool `json:"-"`
	// Outcome says that the held pull request has landed or is closed. Pulls.StoriesOf sets it, and only if the pull
	// request's repository is frozen or has a stale landing.
	Outcome *PullOutcome `json:"-"`
	// Landing is nil for a line of a log. It is set if this Hold stands for an open landing in LANES.md.
	Landing *Landing `json:"-"`
}

// Line returns the location of the hold's line.
func (h *Hold) Line() ident.Line { return h.Register.Line(h.File, h.Ordinal) }

// Writer returns the lane under the name of the log that the line is in, which may be an old name.
func (h *Hold) Writer() ident.Lane { return h.Register.Lane(h.Lane) }

// Repo returns the repository of the held object, or "" if the object is not well formed.
func (h *Hold) Repo() string { return h.Parsed.Repo }

// Key returns the key of the held object, which is the same for every spelling.
func (h *Hold) Key() string { return h.Parsed.Key }

// IsPullRequest reports whether the line's verb shows that the object is a pull request. A CLAIMED or a TAKEOVER does
// not, since it may be on an issue.
func (h *Hold) IsPullRequest() bool {
	return h.Verb != register.Claimed && h.Verb != register.Takeover && h.Parsed.Number != ""
}

// OnMereWord reports whether the line's object is a mere word, which names nothing. Two lines on the same word are not
// about the same thing.
func (h *Hold) OnMereWord() bool { return rules.IsMereWord(h.Object, h.Payload) }

// Holder returns PresentLane. It is a method so that it can be passed as a function.
func (h *Hold) Holder() ident.Lane { return h.PresentLane }

// LaneLookup holds what NewHolds needs to find the lane that wrote a line, and to tell whether that lane has ended.
type LaneLookup struct {
	Registers   ident.Registers
	Directories ident.Directories
	Ended       map[ident.Lane]bool
}

// NewHolds turns positions, which are the lanes' last lines on objects, into holds in file order. It resolves the names
// of lanes and objects, and marks stale claims, conflicts and the holds of ended lanes.
func NewHolds(positions []rules.Position, lanes LaneLookup, clock Clock) []*Hold {
	values, holds := make([]Hold, len(positions)), make([]*Hold, len(positions))
	firstHolder, contested := map[string]ident.Lane{}, map[string]bool{} // Both maps are keyed by object key.
	for i, p := range positions {
		reg := lanes.Registers.Of(p.Source)
		values[i] = Hold{Register: reg, Position: p, PresentLane: lanes.Directories.Present(reg, p.Lane), Parsed: reg.Object(p.Object)}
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

// MarkLeftovers marks the holds whose objects another lane took over. takeovers must have every TAKEOVER on the holds'
// objects. A takeover counts only within the register that it was written in.
func MarkLeftovers(holds []*Hold, takeovers []rules.LogEvent, directories ident.Directories, clock Clock) {
	pastBySource := map[string]rules.Takeovers{}
	for source, ofRegister := range lists.GroupBy(takeovers, func(line rules.LogEvent) string { return line.Source }) {
		pastBySource[source] = rules.PastTakeovers(ofRegister, clock.Believes)
	}
	for _, hold := range holds {
		pastBySource[hold.Source].SetTakenOver(&hold.Position)
		if hold.IsLeftover() {
			hold.TakenBy = new(directories.Present(hold.Register, hold.TakenOver.Lane))
		}
	}
}

// holdsOrIsInCycle reports whether the line holds its object, or would if takeovers did not form a cycle.
func (h *Hold) holdsOrIsInCycle() bool { return h.Holds || h.InCycle }

// Collisions returns the lines on each object that several lanes hold, or that takeovers pass round in a cycle. The
// lines include leftovers.
func (f *Facts) Collisions() (found [][]*Hold) {
	for _, holds := range lists.GroupBy(lists.Where(f.Holds, func(h *Hold) bool { return h.holdsOrIsInCycle() && !h.OnMereWord() }), (*Hold).Key) {
		if slices.ContainsFunc(holds, func(h *Hold) bool { return h.Conflict || h.InCycle }) {
			found = append(found, holds)
		}
	}
	return found
}

// isContender reports whether the line can be part of a collision. Its lane must hold the object or be in a cycle of
// takeovers. The line must not be a leftover, be marked LetGo, or be on a mere word.
func (h *Hold) isContender() bool { return h.ReallyHolds() && !h.LetGo && !h.OnMereWord() }

// Contenders returns the lines that collide on one object, or nil if they are not of at least two lanes. Leftovers and
// lines marked LetGo do not collide. holds must be the lines on that object, with their leftovers marked.
func Contenders(holds []*Hold) []*Hold {
	counting := lists.Where(holds, (*Hold).isContender)
	if !slices.ContainsFunc(counting, func(h *Hold) bool { return h.PresentLane != counting[0].PresentLane }) {
		return nil
	}
	return counting
}

// Leftovers returns the holds whose objects another lane took over. MarkLeftovers must have run first.
func (f *Facts) Leftovers() []*Hold { return lists.Where(f.Holds, (*Hold).IsLeftover) }

// StaleClaims returns the claims that have led to no pull request, and whose age is Old or InDoubt.
func (f *Facts) StaleClaims() []*Hold {
	return lists.Where(f.Holds, func(h *Hold) bool { return h.ClaimAge != Young })
}

// EndedHolders maps each lane that has ended to the holds that it still has.
func (f *Facts) EndedHolders() map[ident.Lane][]*Hold {
	return lists.GroupBy(lists.Where(f.Holds, func(h *Hold) bool { return h.holdsOrIsInCycle() && f.States.HasEnded(h.PresentLane) }), (*Hold).Holder)
}

// Silence is a lane that holds something, has not ended, and has written nothing for longer than the limit.
type Silence struct {
	Lane    ident.Lane
	Holds   []*Hold
	LastUTC string
	// Excused marks a lane that paused itself, and is still within the longer limit that SilenceLimit gives it.
	Excused bool
}

// SilentHolders returns a Silence for each lane that holds something, has not ended, and has written nothing for longer
// than the limit.
func (f *Facts) SilentHolders() (found []Silence) {
	for lane, holds := range lists.GroupBy(lists.Where(f.Holds, (*Hold).holdsOrIsInCycle), (*Hold).Holder) {
		last := record.Value(f.States.Of(lane).LastUTC)
		if !f.States.HasEnded(lane) && f.AgeOf(last, f.Silence) == Old {
			found = append(found, Silence{lane, holds, last, f.AgeOf(last, f.SilenceLimit(lane)) != Old})
		}
	}
	return found
}

// SilenceLimit returns how long a lane may stay silent. A lane that paused itself gets three times the usual limit,
// since a night or a weekend is no incident.
func (f *Facts) SilenceLimit(lane ident.Lane) time.Duration {
	const century = 100 * 365 * 24 * time.Hour // Three centuries would overflow a time.Duration.
	if f.States.IsPaused(lane) && f.States.Of(lane).ForcedBy == nil {
		return 3 * min(f.Silence, century/2)
	}
	return f.Silence
}
