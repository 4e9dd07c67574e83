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

// This file groups the lines of LANES.md by the pull request that they are about. The toolkit, in contrast, keeps each
// lane's lines apart.

// Pull is the story of one pull request: all that LANES.md says about it, whichever lanes and registers wrote the
// lines.
type Pull struct {
	// Repo is empty if the lines name no repository. The pull request is then known only by its lane and its Number.
	Repo, Number string
	// Merge is the LANDED line at which the pull request landed, or nil if it has not landed.
	Merge *Merge
	// Outcome is nil until the pull request has landed or is closed. An outcome that only the logs record is set by
	// ReadLogs.
	Outcome *PullOutcome

	// aliasRegister is the register whose aliases Repo is read with. key caches the result of Key.
	aliasRegister *ident.Register
	key           string
	// landings holds the pull request's landings in any state, in the order of their last attempts.
	landings []*pullLine
}

// Merge is a LANDED line of LANES.md that the toolkit counts.
type Merge struct {
	Line ident.Line
	Lane ident.Lane
	// Mains holds the repositories that the line, or the landing that it closed, may be on.
	Mains rules.Mains
	// Epoch is the line's stamp in Unix seconds, or nil if the stamp is unusable. If RecordedLate is set, the stamp
	// does not say when the pull request merged.
	Epoch        *int64
	RecordedLate bool

	// closedLanding is the landing that the toolkit pairs with this LANDED, or nil if there is none.
	closedLanding *record.Landing
}

// When returns the time at which the pull request merged. It returns nil if m is nil or the line does not tell.
func (m *Merge) When() *int64 {
	if m == nil || m.RecordedLate {
		return nil
	}
	return m.Epoch
}

// pullLine is one entry in a pull request's story: a landing, a LANDED that closed no landing, or a landing together
// with the LANDED that closed it.
type pullLine struct {
	lane  ident.Lane
	mains rules.Mains
	// repo is the repository that the line is taken to be about, or "" if that is not known.
	repo    string
	landing *record.Landing
	merge   *Merge
}

func (l *pullLine) lastAttemptLine() ident.Line {
	return l.lane.Register.Line(register.RegisterPath, l.landing.Ordinal)
}

// Pulls holds the pull requests that were loaded for a set of numbers. One number may have a Pull in each repository.
type Pulls struct {
	// All lists every pull request, in no particular order.
	All      []*Pull
	byNumber map[string][]*Pull
}

// NewPulls groups landings, and LANDED lines that closed no landing, by their pull requests. If a pull request number
// occurs in parts at all, each of its rows must occur exactly once among them.
func NewPulls(registers ident.Registers, parts ...record.Set) Pulls {
	linesByNumber := map[string][]*pullLine{} // The keys are pull request numbers.
	for _, rows := range parts {
		for i := range rows.Landings {
			// An unpaired LANDED is skipped here, since rows.StrayLandings has it too.
			if row := &rows.Landings[i]; row.State != record.Unpaired {
				linesByNumber[rules.CanonicalNumber(row.PR)] = append(linesByNumber[rules.CanonicalNumber(row.PR)], pullLineOfLanding(registers.Of(row.Source), row))
			}
		}
		for _, row := range rows.StrayLandings {
			linesByNumber[rules.CanonicalNumber(row.PR)] = append(linesByNumber[rules.CanonicalNumber(row.PR)], pullLineOfStrayLanded(registers.Of(row.Source), row))
		}
	}
	pulls := Pulls{byNumber: make(map[string][]*Pull, len(linesByNumber))}
	for number, sameNumber := range linesByNumber {
		first := len(pulls.All)
		for _, ofPull := range groupByPullRequest(sameNumber) {
			pulls.All = append(pulls.All, newPull(cmp.Or(number, "0"), ofPull))
		}
		pulls.byNumber[number] = slices.Clip(pulls.All[first:])
	}
	return pulls
}

func pullLineOfLanding(reg *ident.Register, row *record.Landing) *pullLine {
	l := &pullLine{lane: reg.Lane(row.Lane), mains: rules.MainsOf(row.Repo, row.Presumed, reg.SharedAliases), landing: row}
	if l.repo = l.mains.Likeliest(); row.State == record.Landed {
		l.merge = &Merge{reg.Line(register.RegisterPath, record.Value(row.ClosedOrdinal)), l.lane, l.mains, row.ClosedEpoch, row.RecordedLate != 0, row}
	}
	return l
}

func pullLineOfStrayLanded(reg *ident.Register, row record.StrayLanding) *pullLine {
	lane, mains := reg.Lane(row.Lane), rules.MainsOf(row.Repo, row.Presumed, reg.SharedAliases)
	merge := &Merge{reg.Line(register.RegisterPath, row.Ordinal), lane, mains, row.Epoch, row.RecordedLate != 0, nil}
	return &pullLine{lane: lane, mains: mains, repo: mains.Likeliest(), merge: merge}
}

// HasRepoWithoutOwner reports whether any pull request's repository is known only by a name without an owner.
func (ps Pulls) HasRepoWithoutOwner() bool {
	return slices.ContainsFunc(ps.All, func(p *Pull) bool { return p.Repo != "" && !rules.HasOwner(p.Repo) })
}

// AddRepoOwners turns each pull request's bare repository name, such as kiln, into the full name that names has for it,
// such as acme/kiln.
func (ps Pulls) AddRepoOwners(names FullNames) {
	for _, p := range ps.All {
		p.Repo = cmp.Or(names.Of(p.Repo), p.Repo)
	}
}

func newPull(number string, lines []*pullLine) *Pull {
	p := &Pull{Number: number, Merge: firstMerge(lines)}
	namingLine := lines[0]
	for _, l := range lines {
		if l.landing != nil {
			p.landings = append(p.landings, l)
		}
		if l.merge != nil && l.merge == p.Merge {
			namingLine = l
		}
	}
	if len(p.landings) > 1 {
		ident.SortByLineAndStamp(p.landings, (*pullLine).lastAttemptLine, func(l *pullLine) string { return record.Value(l.landing.AttemptUTC) })
	}
	p.Repo, p.aliasRegister = namingLine.repo, namingLine.lane.Register
	if p.Merge != nil {
		p.Outcome = &PullOutcome{Word: HasLanded, Lane: p.Merge.Lane, Line: p.Merge.Line, epoch: p.Merge.When()}
	}
	return p
}

// firstMerge returns the first of a pull request's LANDED lines, or nil. Lines of one file are compared by their
// position, and lines of different files by their stamps. A LANDED that is marked "recorded late" is chosen only if
// there is no other.
func firstMerge(lines []*pullLine) *Merge {
	if len(lines) == 1 {
		return lines[0].merge
	}
	merges := lists.Where(lists.Map(lines, func(l *pullLine) *Merge { return l.merge }), func(m *Merge) bool { return m != nil })
	if timely := lists.Where(merges, func(m *Merge) bool { return !m.RecordedLate }); len(timely) > 0 {
		merges = timely
	}
	ident.SortByLineAndStamp(merges, func(m *Merge) ident.Line { return m.Line }, func(m *Merge) string { return record.Value(stampOf(m.Epoch)) })
	return cmp.Or(merges...)
}

// Name returns the pull request's name, such as "acme/kiln#21", or just "#21" if its lines name no repository.
func (p *Pull) Name() string { return p.Repo + "#" + p.Number }

// Key returns the pull request's object key, or "" if its lines name no repository.
func (p *Pull) Key() string {
	if p.key == "" && p.Repo != "" {
		p.key = p.aliasRegister.Object(p.Name()).Key
	}
	return p.key
}

// HasLanding reports whether any lane has written a LANDING for the pull request. If none has, a report counts the pull
// request under landed_unmatched, and not as landed.
func (p *Pull) HasLanding() bool { return len(p.landings) > 0 }

// latestLanding returns the most recently attempted landing that matches, or nil if none does.
func (p *Pull) latestLanding(matches func(*pullLine) bool) *record.Landing {
	for _, l := range slices.Backward(p.landings) {
		if matches(l) {
			return l.landing
		}
	}
	return nil
}

// Of returns the story of the pull request that an object names. If ps does not have it, Of returns a new story without
// any line of LANES.md.
func (ps Pulls) Of(object rules.Object) *Pull {
	for _, p := range ps.byNumber[rules.CanonicalNumber(object.Number)] {
		if p.Key() == object.Key {
			return p
		}
	}
	return &Pull{Repo: object.Repo, key: object.Key, Number: object.Number}
}

// ByLanding maps the line of each landing's last attempt to the story of its pull request.
func (ps Pulls) ByLanding() map[ident.Line]*Pull {
	byLine := map[ident.Line]*Pull{}
	for _, p := range ps.All {
		for _, l := range p.landings {
			byLine[l.lastAttemptLine()] = p
		}
	}
	return byLine
}

// LandedIn returns the pull requests that landed in a window, and those whose LANDED has no usable stamp.
func (ps Pulls) LandedIn(window rules.Window) []*Pull {
	return lists.Where(ps.All, func(p *Pull) bool { return p.Merge != nil && (p.Merge.Epoch == nil || window.Holds(*p.Merge.Epoch)) })
}

// stampOf formats Unix seconds as a register's stamp. It returns nil for nil.
func stampOf(epoch *int64) *string {
	if epoch == nil {
		return nil
	}
	return new(register.Stamp(time.Unix(*epoch, 0)))
}
