package finding

import (
	"lanes-index/internal/ident"
	"lanes-index/internal/lists"
	"lanes-index/internal/record"
	"lanes-index/internal/register"
)

// OnMain is a line of LANES.md about a repository's main: a landing, a freeze or a place in the queue.
type OnMain struct {
	Line        ident.Line
	PresentLane ident.Lane
	// Repo is in lower case, and Spelling is for people. Both are empty if the line names none.
	Repo, Spelling string
	// UTC is that of a landing's last attempt, and of a freeze's start.
	UTC string
}

func onMain(own *ident.Register, lane string, ordinal int64, repo, spelling, stamp *string) OnMain {
	return OnMain{own.Line(register.RegisterPath, ordinal), own.Lane(lane), record.Value(repo), record.Value(own.SharedSpelling(spelling)), record.Value(stamp)}
}

func (o OnMain) main() OnMain { return o }

// Landing is one that is open, or a LANDED that paired with nothing.
type Landing struct {
	OnMain
	Row record.Landing
	// Age is Young for an unpaired LANDED.
	Age Age
}

// Freeze is one that is open or, for a breach, was.
type Freeze struct {
	OnMain
	Row record.Freeze
}

// Unsettled is what is open on the repositories' mains. Each list is in the order of the lines.
type Unsettled struct {
	Landings, Unpaired []*Landing
	Freezes            []*Freeze
	Queue              []OnMain

	freezesOn map[string][]*Freeze
	// freezesBy counts a lane's on one repository. Another register's alias can make that more than one.
	freezesBy map[laneOnRepo]int
}

type laneOnRepo struct {
	lane ident.Lane
	repo string
}

// NewUnsettled takes the rows of loader.Rows.Unsettled.
func NewUnsettled(registers ident.Registers, rows record.Set, clock Clock) *Unsettled {
	u := &Unsettled{freezesBy: map[laneOnRepo]int{}}
	for _, row := range rows.Landings {
		landing := &Landing{OnMain: onMain(registers.Of(row.Source), row.Lane, row.Ordinal, row.Repo, row.RepoSpelling, row.AttemptUTC), Row: row}
		if row.State == record.Open {
			landing.Age = clock.AgeOf(landing.UTC, clock.StaleLanding)
			u.Landings = append(u.Landings, landing)
		} else {
			u.Unpaired = append(u.Unpaired, landing)
		}
	}
	for _, row := range rows.Freezes {
		freeze := &Freeze{onMain(registers.Of(row.Source), row.Lane, row.Ordinal, row.Repo, row.RepoSpelling, row.OpenedUTC), row}
		u.Freezes = append(u.Freezes, freeze)
		u.freezesBy[laneOnRepo{freeze.PresentLane, freeze.Repo}]++
	}
	for _, row := range rows.QueuedFreezes {
		u.Queue = append(u.Queue, onMain(registers.Of(row.Source), row.Lane, row.Ordinal, &row.Repo, &row.Repo, row.UTC))
	}
	inLineOrder(u.Landings)
	inLineOrder(u.Unpaired)
	inLineOrder(u.Freezes)
	inLineOrder(u.Queue)
	u.freezesOn = lists.GroupBy(u.Freezes, func(freeze *Freeze) string { return freeze.Repo })
	return u
}

func inLineOrder[T interface{ main() OnMain }](items []T) {
	ident.Interleave(items, func(item T) ident.Line { return item.main().Line }, func(item T) string { return item.main().UTC })
}

// FreezesOn has a repository's, oldest first. Those that name none are on the empty one.
func (u *Unsettled) FreezesOn(repo string) []*Freeze { return u.freezesOn[repo] }

// Obstacle is the other lanes' freezes on a repository.
type Obstacle struct {
	// Oldest has only the first MostKept, so that a crowd does not cost its size for each of its members.
	Oldest []*Freeze
	Total  int
}

// MostKept is more than any sentence names.
const MostKept = 5

// FrozenAgainst is empty if the lane may land there, or if no repository is named.
func (u *Unsettled) FrozenAgainst(lane ident.Lane, repo string) Obstacle {
	if repo == "" {
		return Obstacle{}
	}
	all, own := u.freezesOn[repo], u.freezesBy[laneOnRepo{lane, repo}]
	others := lists.Where(lists.First(all, MostKept+own), func(freeze *Freeze) bool { return freeze.PresentLane != lane })
	return Obstacle{lists.First(others, MostKept), len(all) - own}
}

// LandingInFreeze is an open landing, withdrawn or not, on a repository that another lane has frozen.
type LandingInFreeze struct {
	*Landing
	Obstacle
}

// LandingsInFreeze has them in the order of their lines.
func (f *Facts) LandingsInFreeze() (found []LandingInFreeze) {
	for _, landing := range f.Landings {
		if obstacle := f.FrozenAgainst(landing.PresentLane, landing.Repo); obstacle.Total > 0 {
			found = append(found, LandingInFreeze{landing, obstacle})
		}
	}
	return found
}

// StaleLandings has the open landings, withdrawn or not, that are not Young.
func (f *Facts) StaleLandings() []*Landing {
	return lists.Where(f.Landings, func(l *Landing) bool { return l.Age != Young })
}

// LongFreezes has the freezes that are not Young, and those whose lanes are no longer at work.
func (f *Facts) LongFreezes() []*Freeze {
	return lists.Where(f.Freezes, func(freeze *Freeze) bool {
		return f.AgeOf(freeze.UTC, f.Freeze) != Young || f.States.IsPaused(freeze.PresentLane) || f.States.HasEnded(freeze.PresentLane)
	})
}

// QueuedBehindFreezes has the places in the queue of each repository that is frozen.
func (f *Facts) QueuedBehindFreezes() []OnMain {
	return lists.Where(f.Queue, func(queued OnMain) bool { return len(f.freezesOn[queued.Repo]) > 0 })
}
