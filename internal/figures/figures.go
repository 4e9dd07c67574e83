// Package figures adds up the rows of a report from the landed pull requests, the freezes and the counts of claims. It
// does no I/O and reads no clock.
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

// Row holds a report's figures for one repository, lane or period. Its JSON fields are a contract.
type Row struct {
	Register *ident.Register `json:"source,omitzero"`
	Name     string          `json:"name"`
	Landed   int             `json:"landed"`
	// LandingMedian and LandingP90 are in seconds. They are nil if no landing has both a start and an end stamp.
	LandingMedian *int64 `json:"landing_median_seconds"`
	LandingP90    *int64 `json:"landing_p90_seconds"`
	Claims        int64  `json:"claims"`
	Takeovers     int64  `json:"takeovers"`
	Frozen        int64  `json:"frozen_seconds"`
	// Collisions counts the collisions that began in the window. LandedInFreeze counts the pull requests that landed
	// inside another lane's freeze.
	Collisions     int `json:"collisions"`
	LandedInFreeze int `json:"landed_in_freeze"`
	// LandedUnmatched counts the pull requests that landed without any LANDING line. They are not counted in Landed.
	LandedUnmatched int `json:"landed_unmatched"`

	landingSeconds []int64
}

// Title returns the row's name as it is shown to people, with the register's label if the row needs one.
func (r Row) Title() string {
	if r.Register == ident.All {
		return r.Name
	}
	return r.Register.Lane(r.Name).String()
}

// Omitted counts the landings, freezes and claims that a report's rows leave out.
type Omitted struct {
	// Undated counts the items that have no usable stamp, and Unnamed counts the items that name no repository.
	Undated, Unnamed int
	// Unmatched counts the pull requests that landed with no LANDING. Unplaced counts how many of those name no
	// repository.
	Unmatched, Unplaced int
}

// Report holds what happened in a window of time. Its methods add that up by repository, lane or period.
type Report struct {
	Registers ident.Registers
	// Member, if it is not nil, is the only register whose lanes are counted. A repository's frozen time still includes
	// the freezes of every register.
	Member *ident.Register
	// SummaryRegister is the register to put in a row that is about a repository or a period, and not about a lane.
	SummaryRegister *ident.Register
	Window          rules.Window
	// Repo, if it is not empty, is the only repository that is counted.
	Repo string
	// Landed holds the pull requests that landed in the window, and those whose LANDED has no usable stamp.
	Landed []*finding.Pull
	// ByPeriod and Changes do not need this field or those after it. Collisions and Breaches may include items from
	// outside the window.
	Collisions []finding.PastCollision
	Breaches   finding.FreezeBreaches
	Freezes    *finding.FreezeAccount
	Claims     []loader.ClaimCount
	// FullNames is needed only if some freeze names a repository without its owner.
	FullNames finding.FullNames
}

// countsRegister reports whether the report counts the lanes of a register.
func (r Report) countsRegister(reg *ident.Register) bool { return r.Member == nil || reg == r.Member }

// countedFreezes returns the freezes that the report counts: those on Repo and by Member's lanes, where these are set.
func (r Report) countedFreezes() []*finding.Freeze {
	if r.Member == nil {
		return r.Freezes.On(r.Repo)
	}
	return lists.Where(r.Freezes.On(r.Repo), func(freeze *finding.Freeze) bool { return freeze.Line.Register == r.Member })
}

// CountedPulls sorts out the pull requests of r.Landed that are in the report's repository and register. landed holds
// those with a LANDING line, and unmatched those without. omitted counts the unmatched, and those with no usable stamp.
func (r Report) CountedPulls() (landed, unmatched []*finding.Pull, omitted Omitted) {
	for _, p := range r.Landed {
		switch {
		case r.Repo != "" && p.Repo != r.Repo, !r.countsRegister(p.Merge.Lane.Register):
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

func (r Report) repoHeading(_ ident.Lane, repo string, _ int64) rowHeading {
	return rowHeading{r.SummaryRegister, repo}
}

// ByRepo returns a row for each repository that has any figure, with the most landings first.
func (r Report) ByRepo() ([]Row, Omitted) {
	t := r.tallyBy(r.repoHeading)
	for _, repo := range r.frozenRepos(t) {
		t.addFrozen(rowHeading{r.SummaryRegister, repo}, r.Freezes.Seconds(r.Freezes.On(repo), repo, r.Window))
	}
	return t.rowsBusiestFirst(), t.omitted
}

// frozenRepos returns the repositories that a freeze in the window may be on: the repositories that have a row in t,
// and those that the freezes name. A bare name, such as kiln, is left out if a full name such as acme/kiln is listed. A
// freeze that names no repository is counted in t.omitted.
func (r Report) frozenRepos(t *tally) []string {
	if r.Repo != "" {
		return []string{r.Repo}
	}
	repos := lists.Map(slices.Collect(maps.Keys(t.rows)), func(h rowHeading) string { return h.name })
	var withoutOwner []*finding.Freeze
	for _, freeze := range r.countedFreezes() {
		period, dated := r.Freezes.PeriodOf(freeze, "")
		if inside := r.Window.Intersect(period); !dated || inside.Until <= inside.Since {
			continue
		}
		repos = append(repos, freeze.Mains.Presumed()...)
		if rules.HasOwner(freeze.Repo) {
			repos = append(repos, freeze.Repo)
		} else if len(freeze.Mains.Presumed()) == 0 {
			withoutOwner = append(withoutOwner, freeze)
		}
	}
	isListedName := lists.Set(lists.Map(repos, rules.BareName))
	for _, freeze := range withoutOwner {
		known := lists.Where(lists.Map(freeze.Mains.All(), r.FullNames.Of), rules.HasOwner)
		switch {
		case len(known) > 0:
			repos = append(repos, known...)
		case slices.ContainsFunc(freeze.Mains.All(), func(name string) bool { return isListedName[name] }):
		case freeze.Repo != "":
			repos = append(repos, freeze.Repo)
		default:
			t.omitted.Unnamed++
		}
	}
	return lists.WithoutRepeats(repos)
}

// ByLane returns a row for each lane that has any figure, with the most landings first. A lane's frozen time is the
// time that its own freezes lasted.
func (r Report) ByLane() ([]Row, Omitted) {
	t := r.tallyBy(func(lane ident.Lane, _ string, _ int64) rowHeading { return rowHeading{lane.Register, lane.Name} })
	for lane, laneFreezes := range lists.GroupBy(r.countedFreezes(), func(freeze *finding.Freeze) ident.Lane { return freeze.PresentLane }) {
		t.addFrozen(rowHeading{lane.Register, lane.Name}, r.Freezes.Seconds(laneFreezes, r.Repo, r.Window))
	}
	return t.rowsBusiestFirst(), t.omitted
}

// tallyBy adds up every figure except the frozen time. headingOf picks the row for an item, from the item's lane,
// repository and time.
func (r Report) tallyBy(headingOf func(lane ident.Lane, repo string, epoch int64) rowHeading) *tally {
	landed, unmatched, omitted := r.CountedPulls()
	t := &tally{rows: map[rowHeading]*Row{}, omitted: omitted}
	for _, p := range landed {
		t.addLanded(headingOf(p.Merge.Lane, p.Repo, *p.Merge.Epoch), p)
	}
	for _, p := range unmatched {
		if h := headingOf(p.Merge.Lane, p.Repo, *p.Merge.Epoch); h.name != "" {
			t.row(h).LandedUnmatched++
		}
	}
	for _, count := range r.Claims {
		if repo := record.Value(count.Repo); (r.Repo == "" || repo == r.Repo) && r.countsRegister(r.Registers.Of(count.Source)) {
			t.addClaims(headingOf(r.Registers.Of(count.Source).Lane(record.Value(count.Lane)), repo, r.Window.Since), count)
		}
	}
	isWanted := func(lane ident.Lane, repo string, epoch int64) bool {
		return r.countsRegister(lane.Register) && (r.Repo == "" || repo == r.Repo) && r.Window.Holds(epoch)
	}
	for _, c := range r.Collisions {
		lanes := lists.Where(c.Lanes, func(lane ident.Lane) bool { return isWanted(lane, c.Repo, c.Began) })
		for _, h := range lists.Distinct(lanes, func(lane ident.Lane) rowHeading { return headingOf(lane, c.Repo, c.Began) }) {
			// An object with no repository gets no row. Its claims are already counted as omitted.
			if h.name != "" {
				t.row(h).Collisions++
			}
		}
	}
	for _, b := range lists.Where(r.Breaches, func(b finding.Breach) bool { return isWanted(b.Lane, b.Repo, b.Epoch) }) {
		t.row(headingOf(b.Lane, b.Repo, b.Epoch)).LandedInFreeze++
	}
	for _, freeze := range r.countedFreezes() {
		if _, dated := r.Freezes.PeriodOf(freeze, r.Repo); !dated {
			t.omitted.Undated++
		}
	}
	return t
}

// ByPeriod returns the landing figures of each of the named periods, sorted by name. periodAt returns the name of the
// period that a time is in.
func (r Report) ByPeriod(periods []string, periodAt func(epoch int64) string) []Row {
	t := &tally{rows: map[rowHeading]*Row{}}
	for _, name := range periods {
		t.row(rowHeading{r.SummaryRegister, name})
	}
	landed, _, _ := r.CountedPulls()
	for _, p := range landed {
		t.addLanded(rowHeading{r.SummaryRegister, periodAt(*p.Merge.Epoch)}, p)
	}
	return t.rowsByName()
}

// LandedCountChange compares how many pull requests landed in a repository in a period, and in the equally long period
// before it.
// Name is empty for the landings that name no repository. Its JSON fields are a contract.
type LandedCountChange struct {
	Name         string `json:"name"`
	Landed       int    `json:"landed"`
	LandedBefore int    `json:"landed_before"`
}

// Changes splits the window in two at since, and counts each repository's landed pull requests in both parts. The
// repository with the most in the later part comes first. unmatchedSince counts the pull requests that landed in the
// later part with no LANDING.
func (r Report) Changes(since int64) (_ []LandedCountChange, unmatchedSince int) {
	isRecent := func(p *finding.Pull) bool { return *p.Merge.Epoch >= since }
	landed, unmatched, _ := r.CountedPulls()
	changes := []LandedCountChange{}
	for repo, pulls := range lists.GroupBy(landed, func(p *finding.Pull) string { return p.Repo }) {
		recent := len(lists.Where(pulls, isRecent))
		changes = append(changes, LandedCountChange{repo, recent, len(pulls) - recent})
	}
	slices.SortFunc(changes, func(a, b LandedCountChange) int {
		return cmp.Or(cmp.Compare(b.Landed, a.Landed), cmp.Compare(b.LandedBefore, a.LandedBefore), cmp.Compare(a.Name, b.Name))
	})
	return changes, len(lists.Where(unmatched, isRecent))
}

// Medians returns the median length of each phase, among the pull requests for which that phase is known.
func Medians(pulls []finding.Phases) finding.Phases {
	median := func(phase func(finding.Phases) *int64) *int64 {
		var known []int64
		for _, pull := range pulls {
			if seconds := phase(pull); seconds != nil {
				known = append(known, *seconds)
			}
		}
		slices.Sort(known)
		return percentile(known, 50)
	}
	return finding.Phases{
		Work: median(func(p finding.Phases) *int64 { return p.Work }), Review: median(func(p finding.Phases) *int64 { return p.Review }),
		Landing: median(func(p finding.Phases) *int64 { return p.Landing }), Frozen: median(func(p finding.Phases) *int64 { return p.Frozen }),
	}
}
