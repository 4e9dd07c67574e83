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

// MainLine is a line of LANES.md about a repository's main: a landing, a freeze or a place in the queue.
type MainLine struct {
	Line        ident.Line
	PresentLane ident.Lane
	// Repo is in lower case, and Spelling is for people. Both are empty if the line names none.
	Repo, Spelling string
	// Mains adds the repositories that it is presumed to be about.
	Mains rules.Mains
	// UTC is that of a landing's last attempt, and of a freeze's start.
	UTC string
}

func onMain(own *ident.Register, lane string, ordinal int64, repo, spelling, presumed, stamp *string) MainLine {
	return MainLine{
		Line: own.Line(register.RegisterPath, ordinal), PresentLane: own.Lane(lane), Repo: record.Value(repo), Spelling: record.Value(own.SharedSpelling(spelling)),
		Mains: rules.MainsOf(repo, presumed, own.Shared), UTC: record.Value(stamp),
	}
}

// NewFreezes has some rows, open or over, in the order of their lines.
func NewFreezes(registers ident.Registers, rows []record.Freeze) []*Freeze {
	values, freezes := make([]Freeze, len(rows)), make([]*Freeze, len(rows))
	for i := range rows {
		row := &rows[i]
		values[i] = Freeze{onMain(registers.Of(row.Source), row.Lane, row.Ordinal, row.Repo, row.RepoSpelling, row.Presumed, row.OpenedUTC), row}
		freezes[i] = &values[i]
	}
	inLineOrder(freezes)
	return freezes
}

func (o *MainLine) main() *MainLine { return o }

// Landing is one that is open, or a LANDED that paired with nothing.
type Landing struct {
	MainLine
	Row record.Landing
	// Age is Young for an unpaired LANDED.
	Age Age
	// Outcome is nil unless its pull request has landed or is closed, though the toolkit still lists this landing. Pulls.Behind sets it.
	Outcome *Outcome
}

// Key is that of its pull request, in the repository that it is likeliest to be on.
func (l *Landing) Key() string {
	return l.Line.Register.Object(l.Mains.Likeliest() + "#" + l.Row.PR).Key
}

// IsWithdrawn reports whether its lane has given it up. The toolkit still lists it.
func (l *Landing) IsWithdrawn() bool { return l.Row.Withdrawn != 0 }

// IsUnderWay reports whether its lane still means to merge: it is not withdrawn, and its pull request has no outcome.
func (l *Landing) IsUnderWay() bool { return !l.IsWithdrawn() && l.Outcome == nil }

// Freeze is one that is open, or was.
type Freeze struct {
	MainLine
	Row *record.Freeze
}

// Unsettled is what is open on the repositories' mains. Each list is in the order of the lines.
type Unsettled struct {
	Landings, Unpaired []*Landing
	Freezes            []*Freeze
	Queue              []MainLine

	freezes ByMains[*Freeze]
}

// NewUnsettled takes the rows of loader.Rows.Unsettled.
func NewUnsettled(registers ident.Registers, rows record.Set, clock Clock) *Unsettled {
	u := &Unsettled{Freezes: NewFreezes(registers, rows.Freezes)}
	for _, row := range rows.Landings {
		landing := &Landing{MainLine: onMain(registers.Of(row.Source), row.Lane, row.Ordinal, row.Repo, row.RepoSpelling, row.Presumed, row.AttemptUTC), Row: row}
		if row.State == record.Open {
			landing.Age = clock.AgeOf(landing.UTC, clock.StaleLanding)
			u.Landings = append(u.Landings, landing)
		} else {
			u.Unpaired = append(u.Unpaired, landing)
		}
	}
	for _, row := range rows.QueuedFreezes {
		u.Queue = append(u.Queue, onMain(registers.Of(row.Source), row.Lane, row.Ordinal, &row.Repo, &row.Repo, nil, row.UTC))
	}
	inLineOrder(u.Landings)
	inLineOrder(u.Unpaired)
	ident.Interleave(u.Queue, func(line MainLine) ident.Line { return line.Line }, func(line MainLine) string { return line.UTC })
	for _, freeze := range u.Freezes {
		u.freezes.Add(freeze.Mains, freeze.PresentLane, freeze)
	}
	return u
}

func inLineOrder[T interface{ main() *MainLine }](items []T) {
	ident.Interleave(items, func(item T) ident.Line { return item.main().Line }, func(item T) string { return item.main().UTC })
}

// FreezesOn has the open freezes that may be on some mains, oldest first.
func (u *Unsettled) FreezesOn(mains rules.Mains) Crowd[*Freeze] { return u.freezes.On(mains) }

// Obstacle is the other lanes that have frozen a repository.
type Obstacle struct {
	// Oldest has the oldest freeze of each of the first few, so that a crowd does not cost its size for each of its members.
	Oldest []*Freeze
	// Lanes counts them all.
	Lanes int
}

// FrozenAgainst is empty if the lane may land there, or if no repository is named.
func (u *Unsettled) FrozenAgainst(lane ident.Lane, mains rules.Mains) Obstacle {
	return obstacleOf(u.FreezesOn(mains), lane)
}

func obstacleOf(freezes Crowd[*Freeze], except ...ident.Lane) Obstacle {
	return Obstacle{freezes.FirstOfEachLane(lists.Few, except...), freezes.Lanes(except...)}
}

// LandingInFreeze is an open landing, withdrawn or not, on a repository that another lane has frozen.
type LandingInFreeze struct {
	*Landing
	Obstacle
}

// Where is the repository of the landing and the oldest freeze. It is certain only if none of those kept rests on a presumption.
func (l LandingInFreeze) Where() (repo string, certain bool) {
	repo, _ = l.Mains.Meet(l.Oldest[0].Mains)
	return repo, !slices.ContainsFunc(l.Oldest, func(freeze *Freeze) bool { return freeze.Repo != l.Repo || l.Repo == "" })
}

// LandingsInFreeze has them in the order of their lines.
func (f *Facts) LandingsInFreeze() (found []LandingInFreeze) {
	for _, landing := range f.Landings {
		if obstacle := f.FrozenAgainst(landing.PresentLane, landing.Mains); obstacle.Lanes > 0 {
			found = append(found, LandingInFreeze{landing, obstacle})
		}
	}
	return found
}

// StaleLandings has the open landings, withdrawn or not, that are not Young.
func (f *Facts) StaleLandings() []*Landing {
	return lists.Where(f.Landings, func(l *Landing) bool { return l.Age != Young })
}

// LongFreezes has those that nobody has vouched for lately: none of their stamps is Young, or their lanes have stopped since.
func (f *Facts) LongFreezes() []*Freeze {
	return lists.Where(f.Freezes, func(freeze *Freeze) bool {
		_, abandoned := f.AbandonedAt(freeze)
		return abandoned || f.AgeOf(freeze.UTC, f.Freeze) != Young && f.AgeOf(freeze.RenewedUTC(), f.Freeze) != Young
	})
}

// RenewedUTC is the stamp of its last HOLD (refresh), or is empty.
func (f *Freeze) RenewedUTC() string { return record.Value(f.Row.RenewedUTC) }

// AbandonedAt reports whether a freeze's lane has paused or ended since it began or was renewed, and when, if that is known.
func (f *Facts) AbandonedAt(freeze *Freeze) (at time.Time, abandoned bool) {
	if !f.States.IsPaused(freeze.PresentLane) && !f.States.HasEnded(freeze.PresentLane) {
		return at, false
	}
	began, _ := register.StampTime(freeze.UTC)
	renewed, _ := register.StampTime(freeze.RenewedUTC())
	isRenewed := f.Believes(freeze.RenewedUTC())
	stopped, known := f.States.stoppedAt(freeze.PresentLane)
	if !known || !f.HasPassed(stopped.Add(-time.Nanosecond)) { // a refresh could otherwise never come after it
		return at, !isRenewed
	}
	return stopped, !stopped.Before(began) && (!isRenewed || stopped.After(renewed))
}

// QueuedBehindFreezes has the places in the queue of each repository that is frozen.
func (f *Facts) QueuedBehindFreezes() []MainLine {
	return lists.Where(f.Queue, func(queued MainLine) bool { return !f.FreezesOn(queued.Mains).IsEmpty() })
}

// QueuePlace is a lane's place in the queue of a repository. Number counts from 1, among the lanes that are Waiting there.
type QueuePlace struct {
	MainLine
	Number, Waiting int
}

// QueuePlaces passes over the lanes that have ended, which will never take their turns.
func (u *Unsettled) QueuePlaces(ended map[ident.Lane]bool) (places []QueuePlace) {
	waiting := map[string]int{} // by repository
	for _, line := range lists.Where(u.Queue, func(line MainLine) bool { return !ended[line.PresentLane] }) {
		waiting[line.Repo]++
		places = append(places, QueuePlace{MainLine: line, Number: waiting[line.Repo]})
	}
	for i := range places {
		places[i].Waiting = waiting[places[i].Repo]
	}
	return places
}

// WaitingPulls returns the holds on pull requests in the repositories that are frozen, or have a stale landing.
func (f *Facts) WaitingPulls() []*Hold {
	var stale ByMains[*Landing]
	for _, l := range f.StaleLandings() {
		stale.Add(l.Mains, l.PresentLane, l)
	}
	isHeldUp := map[string]bool{} // by repository
	pulls := lists.Where(f.Holds, func(h *Hold) bool { return h.Holds && h.IsPullRequest() })
	for _, repo := range lists.Distinct(pulls, (*Hold).Repo) {
		mains := rules.Mains{Named: repo}
		isHeldUp[repo] = !f.FreezesOn(mains).IsEmpty() || !stale.On(mains).IsEmpty()
	}
	return lists.Where(pulls, func(h *Hold) bool { return isHeldUp[h.Repo()] })
}
