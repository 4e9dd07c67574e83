// Package figures adds up a report from the stories of the pull requests, the account of the freezes and the counts of claims.
// It does no I/O and reads no clock.
package figures

import (
	"cmp"
	"maps"
	"slices"

	"lanes-index/internal/finding"
	"lanes-index/internal/ident"
	"lanes-index/internal/lists"
	"lanes-index/internal/loader"
	"lanes-index/internal/record"
	"lanes-index/internal/rules"
)

// Row has the figures of one repository or lane, or of one period. Its JSON fields are a contract.
type Row struct {
	Register *ident.Register `json:"source,omitzero"`
	Name     string          `json:"name"`
	Landed   int             `json:"landed"`
	// These two are nil if no landing has both of its stamps.
	LandingMedian *int64 `json:"landing_median_seconds"`
	LandingP90    *int64 `json:"landing_p90_seconds"`
	Claims        int64  `json:"claims"`
	Takeovers     int64  `json:"takeovers"`
	Frozen        int64  `json:"frozen_seconds"`
	// Collisions counts those that began, and LandedInFreeze the pull requests that landed inside another lane's freeze.
	Collisions     int `json:"collisions"`
	LandedInFreeze int `json:"landed_in_freeze"`
	// LandedUnmatched counts the pull requests that landed and have no LANDING at all. They are not in Landed.
	LandedUnmatched int `json:"landed_unmatched"`

	durations []int64
}

// Title is its name for a person.
func (r Row) Title() string {
	if r.Register == ident.All {
		return r.Name
	}
	return r.Register.Lane(r.Name).String()
}

// Omitted counts what the rows leave out.
type Omitted struct {
	// Undated is what has no usable stamp, and Unnamed what names no repository.
	Undated, Unnamed int
	// Unmatched counts the pull requests that landed with no LANDING, and Unplaced those of them that name no repository.
	Unmatched, Unplaced int
}

// Report is what happened in a window.
type Report struct {
	Registers ident.Registers
	// Member, if it is not nil, is the only register whose lanes count. A repository's frozen time is still that of all the freezes.
	Member *ident.Register
	// Whole is the register of a row that is no lane's.
	Whole  *ident.Register
	Window rules.Window
	// Repo, if it is not empty, is the only one that counts.
	Repo string
	// Landed has the pull requests that landed in the window, and those that lack the stamp to tell.
	Landed []*finding.Pull
	// ByPeriod and Changes need none of the rest. The collisions and the breaches may be of more than the window.
	Collisions []finding.PastCollision
	Breaches   finding.Breaches
	Freezes    *finding.FreezeAccount
	Claims     []loader.ClaimCount
	// FullNames is needed only if some freeze names no owner.
	FullNames finding.FullNames
}

func (r Report) counts(in *ident.Register) bool { return r.Member == nil || in == r.Member }

// ownFreezes returns those of the lanes that count.
func (r Report) ownFreezes() []*finding.Freeze {
	if r.Member == nil {
		return r.Freezes.On(r.Repo)
	}
	return lists.Where(r.Freezes.On(r.Repo), func(freeze *finding.Freeze) bool { return freeze.Line.Register == r.Member })
}

// Counted returns the pull requests that count as landed, and those that landed with no LANDING.
func (r Report) Counted() (landed, unmatched []*finding.Pull, omitted Omitted) {
	for _, p := range r.Landed {
		switch {
		case r.Repo != "" && p.Repo != r.Repo, !r.counts(p.Merge.Lane.Register):
		case p.Merge.Epoch == nil:
			omitted.Undated++
		case p.HasLanding():
			landed = append(landed, p)
		default:
			unmatched = append(unmatched, p)
			omitted.Unmatched++
			omitted.Unplaced += int(record.Flag(p.Repo == ""))
		}
	}
	return landed, unmatched, omitted
}

func (r Report) underRepo(_ ident.Lane, repo string, _ int64) heading { return heading{r.Whole, repo} }

// ByRepo has a row for each repository that has any figure, the busiest first.
func (r Report) ByRepo() ([]Row, Omitted) {
	t := r.tally(r.underRepo)
	for _, repo := range r.frozenRepos(t) {
		t.addFrozen(heading{r.Whole, repo}, r.Freezes.Seconds(r.Freezes.On(repo), repo, r.Window))
	}
	return t.busiestFirst(), t.omitted
}

// frozenRepos returns the repositories that a freeze of the window may be on: those that have a row, and those that the freezes name.
// A bare name is no repository of its own beside an owner/name that it meets.
func (r Report) frozenRepos(t *tally) []string {
	if r.Repo != "" {
		return []string{r.Repo}
	}
	repos := lists.Map(slices.Collect(maps.Keys(t.rows)), func(h heading) string { return h.name })
	var unsure []*finding.Freeze
	for _, freeze := range r.ownFreezes() {
		lasted, dated := r.Freezes.TimeOf(freeze, "")
		if inside := r.Window.Within(lasted); !dated || inside.Until <= inside.Since {
			continue
		}
		repos = append(repos, freeze.Mains.Presumed()...)
		if rules.HasOwner(freeze.Repo) {
			repos = append(repos, freeze.Repo)
		} else if len(freeze.Mains.Presumed()) == 0 {
			unsure = append(unsure, freeze)
		}
	}
	isMet := lists.Set(lists.Map(repos, rules.BareName))
	for _, freeze := range unsure {
		known := lists.Where(lists.Map(freeze.Mains.All(), r.FullNames.Of), rules.HasOwner)
		switch {
		case len(known) > 0:
			repos = append(repos, known...)
		case slices.ContainsFunc(freeze.Mains.All(), func(name string) bool { return isMet[name] }):
		case freeze.Repo != "":
			repos = append(repos, freeze.Repo)
		default:
			t.omitted.Unnamed++
		}
	}
	return lists.WithoutRepeats(repos)
}

// ByLane has a row for each lane that has any figure, the busiest first. A lane's frozen time is that of its own freezes.
func (r Report) ByLane() ([]Row, Omitted) {
	t := r.tally(func(lane ident.Lane, _ string, _ int64) heading { return heading{lane.Register, lane.Name} })
	for lane, own := range lists.GroupBy(r.ownFreezes(), func(freeze *finding.Freeze) ident.Lane { return freeze.PresentLane }) {
		t.addFrozen(heading{lane.Register, lane.Name}, r.Freezes.Seconds(own, r.Repo, r.Window))
	}
	return t.busiestFirst(), t.omitted
}

// tally has all but the frozen time, under the heading that a lane, a repository and a time give.
func (r Report) tally(under func(lane ident.Lane, repo string, epoch int64) heading) *tally {
	landed, unmatched, omitted := r.Counted()
	t := &tally{rows: map[heading]*Row{}, omitted: omitted}
	for _, p := range landed {
		t.addLanded(under(p.Merge.Lane, p.Repo, *p.Merge.Epoch), p)
	}
	for _, p := range unmatched {
		if h := under(p.Merge.Lane, p.Repo, *p.Merge.Epoch); h.name != "" {
			t.row(h).LandedUnmatched++
		}
	}
	for _, count := range r.Claims {
		if repo := record.Value(count.Repo); (r.Repo == "" || repo == r.Repo) && r.counts(r.Registers.Of(count.Source)) {
			t.addClaims(under(r.Registers.Of(count.Source).Lane(record.Value(count.Lane)), repo, r.Window.Since), count)
		}
	}
	isWanted := func(lane ident.Lane, repo string, epoch int64) bool {
		return r.counts(lane.Register) && (r.Repo == "" || repo == r.Repo) && r.Window.Holds(epoch)
	}
	for _, c := range r.Collisions {
		lanes := lists.Where(c.Lanes, func(lane ident.Lane) bool { return isWanted(lane, c.Repo, c.Began) })
		for _, h := range lists.Distinct(lanes, func(lane ident.Lane) heading { return under(lane, c.Repo, c.Began) }) {
			if h.name != "" { // The claims on such an object are counted among what is left out.
				t.row(h).Collisions++
			}
		}
	}
	for _, b := range lists.Where(r.Breaches, func(b finding.Breach) bool { return isWanted(b.Lane, b.Repo, b.Epoch) }) {
		t.row(under(b.Lane, b.Repo, b.Epoch)).LandedInFreeze++
	}
	for _, freeze := range r.ownFreezes() {
		if _, dated := r.Freezes.TimeOf(freeze, r.Repo); !dated {
			t.omitted.Undated++
		}
	}
	return t
}

// ByPeriod has the landing figures of each of some periods, by name. The function names the period that a time is in.
func (r Report) ByPeriod(periods []string, period func(epoch int64) string) []Row {
	t := &tally{rows: map[heading]*Row{}}
	for _, name := range periods {
		t.row(heading{r.Whole, name})
	}
	landed, _, _ := r.Counted()
	for _, p := range landed {
		t.addLanded(heading{r.Whole, period(*p.Merge.Epoch)}, p)
	}
	return t.byName()
}

// Change is what landed in a repository in a period, and in the equal one before. Name is empty for the landings that name none.
// Its JSON fields are a contract.
type Change struct {
	Name         string `json:"name"`
	Landed       int    `json:"landed"`
	LandedBefore int    `json:"landed_before"`
}

// Changes cuts the window in two at a time, and gives each repository one row, the busiest first.
// It also counts the pull requests that have landed since then with no LANDING.
func (r Report) Changes(since int64) (_ []Change, unmatchedSince int) {
	isRecent := func(p *finding.Pull) bool { return *p.Merge.Epoch >= since }
	landed, unmatched, _ := r.Counted()
	changes := []Change{}
	for repo, pulls := range lists.GroupBy(landed, func(p *finding.Pull) string { return p.Repo }) {
		recent := len(lists.Where(pulls, isRecent))
		changes = append(changes, Change{repo, recent, len(pulls) - recent})
	}
	slices.SortFunc(changes, func(a, b Change) int {
		return cmp.Or(cmp.Compare(b.Landed, a.Landed), cmp.Compare(b.LandedBefore, a.LandedBefore), cmp.Compare(a.Name, b.Name))
	})
	return changes, len(lists.Where(unmatched, isRecent))
}

// Medians has that of each phase, among the pull requests for which it is known.
func Medians(pulls []finding.Phases) finding.Phases {
	median := func(phase func(finding.Phases) *int64) *int64 {
		var known []int64
		for _, pull := range pulls {
			if seconds := phase(pull); seconds != nil {
				known = append(known, *seconds)
			}
		}
		slices.Sort(known)
		return nearestRank(known, 50)
	}
	return finding.Phases{
		Work: median(func(p finding.Phases) *int64 { return p.Work }), Review: median(func(p finding.Phases) *int64 { return p.Review }),
		Landing: median(func(p finding.Phases) *int64 { return p.Landing }), Frozen: median(func(p finding.Phases) *int64 { return p.Frozen }),
	}
}
