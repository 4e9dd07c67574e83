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

// This file gathers the lines of LANES.md by the pull request that they are about. The toolkit keeps each lane's apart.

// Pull is the one story of a pull request, whichever lanes and registers wrote its lines.
type Pull struct {
	// Repo is empty if its lines name no repository. It is then known only by its lane and its Number.
	Repo, Number string
	// Merge is the LANDED at which it landed, or is nil.
	Merge *Merge
	// Outcome is nil while its clocks run. That of the logs needs ReadLogs.
	Outcome *Outcome

	// in is the register whose aliases Repo is read with, and key is filled when it is first needed.
	in  *ident.Register
	key string
	// landings has its landings in any state, in the order of their last attempts.
	landings []*pullLine
}

// Merge is a LANDED line of LANES.md that the toolkit counts.
type Merge struct {
	Line ident.Line
	Lane ident.Lane
	// Mains has the repositories that the line, or the landing that it closed, may be on.
	Mains rules.Mains
	// Epoch is that of its stamp. One that is RecordedLate does not say when the pull request merged.
	Epoch        *int64
	RecordedLate bool

	// closed is the landing that the toolkit pairs it with, if there is one.
	closed *record.Landing
}

// When is the time at which the pull request merged, or is nil if the line does not tell.
func (m *Merge) When() *int64 {
	if m == nil || m.RecordedLate {
		return nil
	}
	return m.Epoch
}

// pullLine is a landing, a LANDED that closed none, or both a landing and the LANDED that closed it.
type pullLine struct {
	lane  ident.Lane
	mains rules.Mains
	// repo is the one that it is taken to be about, or is empty.
	repo    string
	landing *record.Landing
	merge   *Merge
}

func (l *pullLine) line() ident.Line {
	return l.lane.Register.Line(register.RegisterPath, l.landing.Ordinal)
}

// Pulls has the stories of all the pull requests that have some numbers.
type Pulls struct {
	// All is in no set order.
	All      []*Pull
	byNumber map[string][]*Pull
}

// NewPulls takes, in any number of parts, every landing and every stray LANDED line that has one of those numbers, once each.
func NewPulls(registers ident.Registers, parts ...record.Set) Pulls {
	lines := map[string][]*pullLine{} // by number
	for _, rows := range parts {
		for i := range rows.Landings {
			if row := &rows.Landings[i]; row.State != record.Unpaired { // An unpaired LANDED is among the strays too.
				lines[rules.CanonicalNumber(row.PR)] = append(lines[rules.CanonicalNumber(row.PR)], landingLine(registers.Of(row.Source), row))
			}
		}
		for _, row := range rows.StrayLandings {
			lines[rules.CanonicalNumber(row.PR)] = append(lines[rules.CanonicalNumber(row.PR)], strayLine(registers.Of(row.Source), row))
		}
	}
	pulls := Pulls{byNumber: make(map[string][]*Pull, len(lines))}
	for number, alike := range lines {
		first := len(pulls.All)
		for _, own := range byPullRequest(alike) {
			pulls.All = append(pulls.All, newPull(cmp.Or(number, "0"), own))
		}
		pulls.byNumber[number] = slices.Clip(pulls.All[first:])
	}
	return pulls
}

func landingLine(own *ident.Register, row *record.Landing) *pullLine {
	l := &pullLine{lane: own.Lane(row.Lane), mains: rules.MainsOf(row.Repo, row.Presumed, own.Shared), landing: row}
	if l.repo = l.mains.Likeliest(); row.State == record.Landed {
		l.merge = &Merge{own.Line(register.RegisterPath, record.Value(row.ClosedOrdinal)), l.lane, l.mains, row.ClosedEpoch, row.RecordedLate != 0, row}
	}
	return l
}

func strayLine(own *ident.Register, row record.StrayLanding) *pullLine {
	lane, mains := own.Lane(row.Lane), rules.MainsOf(row.Repo, row.Presumed, own.Shared)
	merge := &Merge{own.Line(register.RegisterPath, row.Ordinal), lane, mains, row.Epoch, row.RecordedLate != 0, nil}
	return &pullLine{lane: lane, mains: mains, repo: mains.Likeliest(), merge: merge}
}

// HasBareName reports whether the lines of some pull request never give its repository an owner.
func (ps Pulls) HasBareName() bool {
	return slices.ContainsFunc(ps.All, func(p *Pull) bool { return p.Repo != "" && !rules.HasOwner(p.Repo) })
}

// AddOwners gives those repositories the owners with which the rest of the registers' lines name them.
func (ps Pulls) AddOwners(names FullNames) {
	for _, p := range ps.All {
		p.Repo = cmp.Or(names.Of(p.Repo), p.Repo)
	}
}

func newPull(number string, lines []*pullLine) *Pull {
	p := &Pull{Number: number, Merge: firstMerge(lines)}
	named := lines[0]
	for _, l := range lines {
		if l.landing != nil {
			p.landings = append(p.landings, l)
		}
		if l.merge != nil && l.merge == p.Merge {
			named = l
		}
	}
	if len(p.landings) > 1 {
		ident.Interleave(p.landings, (*pullLine).line, func(l *pullLine) string { return record.Value(l.landing.AttemptUTC) })
	}
	p.Repo, p.in = named.repo, named.lane.Register
	if p.Merge != nil {
		p.Outcome = &Outcome{Word: HasLanded, Lane: p.Merge.Lane, Line: p.Merge.Line, epoch: p.Merge.When()}
	}
	return p
}

// firstMerge takes one that was recorded late only if there is no other. Within a file the first is by its place, and between files by its stamp.
func firstMerge(lines []*pullLine) *Merge {
	if len(lines) == 1 {
		return lines[0].merge
	}
	merges := lists.Where(lists.Map(lines, func(l *pullLine) *Merge { return l.merge }), func(m *Merge) bool { return m != nil })
	if timely := lists.Where(merges, func(m *Merge) bool { return !m.RecordedLate }); len(timely) > 0 {
		merges = timely
	}
	ident.Interleave(merges, func(m *Merge) ident.Line { return m.Line }, func(m *Merge) string { return record.Value(stampOf(m.Epoch)) })
	return cmp.Or(merges...)
}

// Name starts with its # if its lines name no repository.
func (p *Pull) Name() string { return p.Repo + "#" + p.Number }

// Key is that of its object, or is empty if its lines name no repository.
func (p *Pull) Key() string {
	if p.key == "" && p.Repo != "" {
		p.key = p.in.Object(p.Name()).Key
	}
	return p.key
}

// HasLanding reports whether any lane has written a LANDING of it. Without one, its LANDED counts only as unmatched.
func (p *Pull) HasLanding() bool { return len(p.landings) > 0 }

func (p *Pull) latest(pass func(*pullLine) bool) *record.Landing {
	for _, l := range slices.Backward(p.landings) {
		if pass(l) {
			return l.landing
		}
	}
	return nil
}

// Of returns the story of an object, which has no line of LANES.md yet if it is not among them.
func (ps Pulls) Of(object rules.Object) *Pull {
	for _, p := range ps.byNumber[rules.CanonicalNumber(object.Number)] {
		if p.Key() == object.Key {
			return p
		}
	}
	return &Pull{Repo: object.Repo, key: object.Key, Number: object.Number}
}

// ByLanding finds the story of each of their landings by the line of its last attempt.
func (ps Pulls) ByLanding() map[ident.Line]*Pull {
	byLine := map[ident.Line]*Pull{}
	for _, p := range ps.All {
		for _, l := range p.landings {
			byLine[l.line()] = p
		}
	}
	return byLine
}

// LandedIn returns those that landed in a window, and those whose LANDED lacks the stamp to tell.
func (ps Pulls) LandedIn(window rules.Window) []*Pull {
	return lists.Where(ps.All, func(p *Pull) bool { return p.Merge != nil && (p.Merge.Epoch == nil || window.Holds(*p.Merge.Epoch)) })
}

func stampOf(epoch *int64) *string {
	if epoch == nil {
		return nil
	}
	return new(register.Stamp(time.Unix(*epoch, 0)))
}
