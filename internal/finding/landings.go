package finding

import (
	"slices"
	"time"

	"lanes-index/internal/ident"
	"lanes-index/internal/lists"
	"lanes-index/internal/record"
	"lanes-index/internal/register"
	"lanes-index/internal/rules"
)

// MainLine is a line of LANES.md about a repository's main branch: a landing, a freeze or a place in the queue to
// freeze.
type MainLine struct {
	Line        ident.Line
	PresentLane ident.Lane
	// Repo is the repository in lower case, and Spelling is its name as shown to people. Both are empty if the line
	// names no repository.
	Repo, Spelling string
	// Mains holds Repo and any other repositories that the line is presumed to be about.
	Mains rules.Mains
	// UTC is the line's stamp. For a landing it is the stamp of the last attempt, and for a freeze that of the start.
	UTC string
}

func newMainLine(reg *ident.Register, lane string, ordinal int64, repo, spelling, presumed, stamp *string) MainLine {
	return MainLine{
		Line: reg.Line(register.RegisterPath, ordinal), PresentLane: reg.Lane(lane), Repo: record.Value(repo), Spelling: record.Value(reg.SharedSpelling(spelling)),
		Mains: rules.MainsOf(repo, presumed, reg.SharedAliases), UTC: record.Value(stamp),
	}
}

// NewFreezes turns rows of open or ended freezes into Freezes, in the order of their lines.
func NewFreezes(registers ident.Registers, rows []record.Freeze) []*Freeze {
	values, freezes := make([]Freeze, len(rows)), make([]*Freeze, len(rows))
	for i := range rows {
		row := &rows[i]
		values[i] = Freeze{newMainLine(registers.Of(row.Source), row.Lane, row.Ordinal, row.Repo, row.RepoSpelling, row.Presumed, row.OpenedUTC), row}
		freezes[i] = &values[i]
	}
	sortInLineOrder(freezes)
	return freezes
}

// mainLine lets sortInLineOrder reach the MainLine that a Landing or a Freeze embeds.
func (o *MainLine) mainLine() *MainLine { return o }

// Landing is an open landing, or a LANDED line that paired with no LANDING.
type Landing struct {
	MainLine
	Row record.Landing
	// Age is the age of the landing's last attempt. It is always Young for an unpaired LANDED.
	Age Age
	// Outcome is nil unless the pull request has landed or is closed while the toolkit still lists this landing.
	// Pulls.StoriesOf sets it.
	Outcome *PullOutcome
}

// Key returns the object key of the landing's pull request, in the repository that the landing is most likely on.
func (l *Landing) Key() string {
	return l.Line.Register.Object(l.Mains.Likeliest() + "#" + l.Row.PR).Key
}

// IsWithdrawn reports whether the lane has given the landing up. The toolkit still lists a withdrawn landing.
func (l *Landing) IsWithdrawn() bool { return l.Row.Withdrawn != 0 }

// IsUnderWay reports whether the lane still means to merge: the landing is not withdrawn, and its pull request has
// neither landed nor been closed.
func (l *Landing) IsUnderWay() bool { return !l.IsWithdrawn() && l.Outcome == nil }

// Freeze is a lane's ban on landing in a repository. It may be open or may have ended.
type Freeze struct {
	MainLine
	Row *record.Freeze
}

// OpenOnMains holds what is still open on the repositories' mains: landings, unpaired LANDED lines, freezes, and the
// lanes that are queued to freeze. Each list is in the order of its lines.
type OpenOnMains struct {
	Landings, Unpaired []*Landing
	Freezes            []*Freeze
	Queue              []MainLine

	freezesByMains ByMains[*Freeze]
}

// NewOpenOnMains builds an OpenOnMains from the rows that loader.Rows.OpenOnMains returns.
func NewOpenOnMains(registers ident.Registers, rows record.Set, clock Clock) *OpenOnMains {
	u := &OpenOnMains{Freezes: NewFreezes(registers, rows.Freezes)}
	for _, row := range rows.Landings {
		landing := &Landing{MainLine: newMainLine(registers.Of(row.Source), row.Lane, row.Ordinal, row.Repo, row.RepoSpelling, row.Presumed, row.AttemptUTC), Row: row}
		if row.State == record.Open {
			landing.Age = clock.AgeOf(landing.UTC, clock.StaleLanding)
			u.Landings = append(u.Landings, landing)
		} else {
			u.Unpaired = append(u.Unpaired, landing)
		}
	}
	for _, row := range rows.QueuedFreezes {
		u.Queue = append(u.Queue, newMainLine(registers.Of(row.Source), row.Lane, row.Ordinal, &row.Repo, &row.Repo, nil, row.UTC))
	}
	sortInLineOrder(u.Landings)
	sortInLineOrder(u.Unpaired)
	ident.SortByLineAndStamp(u.Queue, func(line MainLine) ident.Line { return line.Line }, func(line MainLine) string { return line.UTC })
	for _, freeze := range u.Freezes {
		u.freezesByMains.Add(freeze.Mains, freeze.PresentLane, freeze)
	}
	return u
}

func sortInLineOrder[T interface{ mainLine() *MainLine }](items []T) {
	ident.SortByLineAndStamp(items, func(item T) ident.Line { return item.mainLine().Line }, func(item T) string { return item.mainLine().UTC })
}

// FreezesOn returns the open freezes that may be on one of the given mains, oldest first.
func (u *OpenOnMains) FreezesOn(mains rules.Mains) Crowd[*Freeze] { return u.freezesByMains.On(mains) }

// Obstacle describes the lanes whose freezes keep another lane from landing in a repository.
type Obstacle struct {
	// Oldest holds the oldest freeze of each of the first few lanes. Keeping every lane's freeze for every landing
	// would take quadratic time when there are many of both.
	Oldest []*Freeze
	// Lanes counts all the freezing lanes, including any that Oldest leaves out.
	Lanes int
}

// FrozenAgainst returns the other lanes' freezes that keep a lane from landing on the given mains. The Obstacle is
// empty if the lane may land there, or if mains names no repository.
func (u *OpenOnMains) FrozenAgainst(lane ident.Lane, mains rules.Mains) Obstacle {
	return obstacleOf(u.FreezesOn(mains), lane)
}

func obstacleOf(freezes Crowd[*Freeze], except ...ident.Lane) Obstacle {
	return Obstacle{freezes.FirstOfEachLane(lists.MaxNamesListed, except...), freezes.Lanes(except...)}
}

// LandingInFreeze is an open landing, withdrawn or not, on a repository that another lane has frozen.
type LandingInFreeze struct {
	*Landing
	Obstacle
}

// SharedRepo returns the repository that the landing shares with the oldest freeze. certain is true only if the landing
// and every freeze in Oldest name that repository, so that nothing is presumed.
func (l LandingInFreeze) SharedRepo() (repo string, certain bool) {
	repo, _ = l.Mains.CommonRepo(l.Oldest[0].Mains)
	return repo, !slices.ContainsFunc(l.Oldest, func(freeze *Freeze) bool { return freeze.Repo != l.Repo || l.Repo == "" })
}

// LandingsInFreeze returns the open landings on repositories that another lane has frozen, in the order of their lines.
func (f *Facts) LandingsInFreeze() (found []LandingInFreeze) {
	for _, landing := range f.Landings {
		if obstacle := f.FrozenAgainst(landing.PresentLane, landing.Mains); obstacle.Lanes > 0 {
			found = append(found, LandingInFreeze{landing, obstacle})
		}
	}
	return found
}

// StaleLandings returns the open landings, withdrawn or not, whose age is Old or InDoubt.
func (f *Facts) StaleLandings() []*Landing {
	return lists.Where(f.Landings, func(l *Landing) bool { return l.Age != Young })
}

// LongFreezes returns the open freezes that nobody has confirmed lately. A freeze is long if neither its HOLD nor its
// last refresh has a recent, believable stamp. It is also long if its lane has since paused or ended.
func (f *Facts) LongFreezes() []*Freeze {
	return lists.Where(f.Freezes, func(freeze *Freeze) bool {
		_, abandoned := f.AbandonedAt(freeze)
		return abandoned || f.AgeOf(freeze.UTC, f.Freeze) != Young && f.AgeOf(freeze.RenewedUTC(), f.Freeze) != Young
	})
}

// RenewedUTC returns the stamp of the freeze's last HOLD (refresh), or "" if there is none.
func (f *Freeze) RenewedUTC() string { return record.Value(f.Row.RenewedUTC) }

// AbandonedAt reports whether a freeze's lane has paused or ended since the freeze began or was last renewed. at is the
// time when the lane stopped, or zero if that is not known.
func (f *Facts) AbandonedAt(freeze *Freeze) (at time.Time, abandoned bool) {
	if !f.States.IsPaused(freeze.PresentLane) && !f.States.HasEnded(freeze.PresentLane) {
		return at, false
	}
	began, _ := register.StampTime(freeze.UTC)
	renewed, _ := register.StampTime(freeze.RenewedUTC())
	isRenewed := f.Believes(freeze.RenewedUTC())
	stopped, known := f.States.stoppedAt(freeze.PresentLane)
	// If the lane's pause or end is stamped in the future, treat it as undated. Otherwise no refresh could follow it.
	if !known || !f.HasPassed(stopped.Add(-time.Nanosecond)) {
		return at, !isRenewed
	}
	return stopped, !stopped.Before(began) && (!isRenewed || stopped.After(renewed))
}

// QueuedBehindFreezes returns the QUEUED-HOLD lines that are waiting on a repository which is now frozen.
func (f *Facts) QueuedBehindFreezes() []MainLine {
	return lists.Where(f.Queue, func(queued MainLine) bool { return !f.FreezesOn(queued.Mains).IsEmpty() })
}

// QueuePlace is a lane's place in the queue to freeze a repository. Number counts from 1, and Waiting is the length of
// the queue.
type QueuePlace struct {
	MainLine
	Number, Waiting int
}

// QueuePlaces returns the place of each queued lane. It skips the lanes that have ended, which will never take their
// turns.
func (u *OpenOnMains) QueuePlaces(ended map[ident.Lane]bool) (places []QueuePlace) {
	waiting := map[string]int{} // This counts the queued lanes of each repository.
	for _, line := range lists.Where(u.Queue, func(line MainLine) bool { return !ended[line.PresentLane] }) {
		waiting[line.Repo]++
		places = append(places, QueuePlace{MainLine: line, Number: waiting[line.Repo]})
	}
	for i := range places {
		places[i].Waiting = waiting[places[i].Repo]
	}
	return places
}

// HoldsOnBlockedPulls returns the holds on pull requests in the repositories that are frozen, or have a stale landing.
func (f *Facts) HoldsOnBlockedPulls() []*Hold {
	var stale ByMains[*Landing]
	for _, l := range f.StaleLandings() {
		stale.Add(l.Mains, l.PresentLane, l)
	}
	isHeldUp := map[string]bool{} // The keys are repositories.
	pulls := lists.Where(f.Holds, func(h *Hold) bool { return h.Holds && h.IsPullRequest() })
	for _, repo := range lists.Distinct(pulls, (*Hold).Repo) {
		mains := rules.Mains{Named: repo}
		isHeldUp[repo] = !f.FreezesOn(mains).IsEmpty() || !stale.On(mains).IsEmpty()
	}
	return lists.Where(pulls, func(h *Hold) bool { return isHeldUp[h.Repo()] })
}
