package incident

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"lanes-index/internal/lists"
	"lanes-index/internal/record"
	"lanes-index/internal/register"
	"lanes-index/internal/rules"
)

// landing is an open one.
type landing struct {
	record.Landing
	// closers are the lost lines that were meant to close it.
	closers []*lostLine
}

func (l *landing) repo() string { return record.Value(l.Repo) }

// subject is the pull request, for a sentence.
func (l *landing) subject() string {
	if l.Repo == nil {
		return "PR #" + l.PR
	}
	return short(record.Value(l.RepoSpelling) + "#" + l.PR)
}

func number(pr string) string { return strings.TrimLeft(pr, "0") }

func freezer(freeze *record.Freeze) string { return freeze.Lane }

func (f *finder) arrangeLandings() {
	var open []*landing
	for _, row := range f.Rows.Landings {
		if row.State == record.Open {
			open = append(open, &landing{Landing: row})
		}
	}
	slices.SortFunc(open, func(a, b *landing) int { return cmp.Compare(a.Ordinal, b.Ordinal) })
	f.landingsOf = lists.GroupBy(open, func(l *landing) laneAnd { return laneAnd{l.Lane, number(l.PR)} })
	f.landings = lists.GroupBy(lists.Where(open, func(l *landing) bool { return l.Withdrawn == 0 }), (*landing).repo)

	var freezes []*record.Freeze
	for i := range f.Rows.Freezes {
		freezes = append(freezes, &f.Rows.Freezes[i])
	}
	slices.SortFunc(freezes, func(a, b *record.Freeze) int { return cmp.Compare(a.Ordinal, b.Ordinal) })
	f.freezes = lists.GroupBy(freezes, func(freeze *record.Freeze) string { return record.Value(freeze.Repo) })
	f.freezesOf = lists.GroupBy(freezes, freezer)
}

// frozenAgainst has the oldest of the other lanes' freezes on a repository: one more than a few, if there are so many.
func (f *finder) frozenAgainst(lane, repo string) []*record.Freeze {
	if repo == "" {
		return nil
	}
	oldest := f.freezes[repo][:min(len(f.freezes[repo]), few+2)]
	others := lists.Where(oldest, func(freeze *record.Freeze) bool { return freeze.Lane != lane })
	return others[:min(len(others), few+1)]
}

func (f *finder) isStaleLanding(l *landing) bool {
	return f.isOld(record.Value(l.AttemptUTC), f.StaleLanding)
}

// hasIncident reports whether a landing is in one.
func (f *finder) hasIncident(l *landing) bool {
	return l.Withdrawn == 0 && (f.isStaleLanding(l) || len(f.frozenAgainst(l.Lane, l.repo())) > 0)
}

func (f *finder) ofLandings() (found []Incident) {
	for repo, landings := range f.landings {
		for _, l := range landings {
			if freezes := f.frozenAgainst(l.Lane, repo); len(freezes) > 0 {
				found = append(found, f.landingInFreeze(l, freezes))
			} else if f.isStaleLanding(l) {
				found = append(found, f.staleLanding(l))
			}
		}
	}
	return found
}

func (f *finder) aboutLanding(kind Kind, l *landing) Incident {
	i := f.newIncident(kind, l.WrittenLane, l.PR, l.repo())
	i.Lanes = []string{l.Lane}
	if l.Repo != nil {
		i.Objects = []string{record.Value(l.RepoSpelling) + "#" + l.PR}
	}
	i.in(l.repo())
	i.atLine(register.RegisterPath, l.Ordinal)
	for _, closer := range l.closers {
		i.atLine(closer.File, closer.Ordinal)
		i.Cause = fmt.Sprintf("line %d was %s", closer.Ordinal, closer.Cause)
	}
	return i
}

func (f *finder) landingInFreeze(l *landing, freezes []*record.Freeze) Incident {
	i := f.aboutLanding(LandingInFreeze, l)
	total := len(f.freezes[l.repo()])
	if slices.ContainsFunc(f.freezesOf[l.Lane], func(own *record.Freeze) bool { return record.Value(own.Repo) == l.repo() }) {
		total--
	}
	var names []string
	for _, freeze := range freezes[:min(len(freezes), few)] {
		i.Lanes, names = append(i.Lanes, freeze.Lane), append(names, f.name(freeze.Lane))
		i.atLine(register.RegisterPath, freeze.Ordinal)
	}
	i.since(later(record.Value(l.AttemptUTC), record.Value(freezes[0].OpenedUTC)), 0)
	i.Summary = fmt.Sprintf("%s is landing %s into a main that %s has frozen", f.name(l.Lane), l.subject(), Enumerate(names, total))
	i.Cause = sentences(quoted(record.Value(freezes[0].Reason)), i.Cause)
	i.Blocks = f.waiting[l.repo()].except(i.Lanes)
	i.offer("if the landing should wait", f.onLanding(register.LandingWithdrawn, l))
	// In a crowd this one would repeat every landing for each of them. The freezes' own incidents have it once.
	if len(freezes) <= few && len(f.landings[l.repo()]) <= few*few {
		i.offer("if the freeze is over", f.thaw(freezes...))
	}
	return i
}

func later(a, b string) string {
	if register.PadStamp(b) > register.PadStamp(a) {
		return b
	}
	return a
}

func (f *finder) staleLanding(l *landing) Incident {
	i := f.aboutLanding(StaleLanding, l)
	stamp := record.Value(l.AttemptUTC)
	i.since(stamp, f.StaleLanding)
	i.Summary = fmt.Sprintf("%s has been landing %s %s", f.name(l.Lane), l.subject(), f.forHowLong(stamp))
	i.Cause = sentences(quoted(record.Value(l.Reason)), i.Cause, f.stopped(l.Lane))
	i.Blocks = f.waiting[l.repo()].except(i.Lanes)
	i.offer("if it merged", f.onLanding(register.Landed, l))
	i.offer("if it did not", f.onLanding(register.LandingWithdrawn, l))
	return i
}

// onLanding writes a line about a landing, spelled as its LANDING was. A line with no repository goes to
// the latest of its lane and number, so where there are several, a further attempt first makes it that.
func (f *finder) onLanding(kind string, l *landing) (steps calls) {
	if l.Repo == nil && kind != register.Landing && len(f.landingsOf[laneAnd{l.Lane, number(l.PR)}]) > 1 {
		steps = f.landingLine(register.Landing, l.WrittenLane, l.PR, "")
	}
	return append(steps, f.landingLine(kind, l.WrittenLane, l.PR, record.Value(l.RepoSpelling))...)
}

// thaw ends some freezes of one repository. A landing that only they held up would at once be an incident
// of another kind, so a stale one is timed anew, and one whose LANDED was lost is closed.
func (f *finder) thaw(freezes ...*record.Freeze) (steps calls) {
	for _, freeze := range freezes {
		if freeze.Repo == nil && len(f.freezesOf[freeze.Lane]) > 1 { // a release that names none ends the latest
			steps = append(steps, f.freezeLine(register.Hold, freeze.WrittenLane, "")...)
		}
		steps = append(steps, f.freezeLine(register.HoldReleased, freeze.WrittenLane, record.Value(freeze.RepoSpelling))...)
	}
	repo := record.Value(freezes[0].Repo)
	if len(f.freezes[repo]) > len(freezes)+1 { // two other lanes' are left, so every landing stays frozen
		return steps
	}
	for _, l := range f.landings[repo] {
		against := f.frozenAgainst(l.Lane, repo)
		freed := len(against) > 0 && !slices.ContainsFunc(against, func(freeze *record.Freeze) bool { return !slices.Contains(freezes, freeze) })
		switch {
		case freed && len(l.closers) > 0:
			steps = append(steps, f.onLanding(l.closers[0].Kind, l)...)
		case freed && f.isStaleLanding(l):
			steps = append(steps, f.onLanding(register.Landing, l)...)
		}
	}
	return steps
}

func (f *finder) isLong(freeze *record.Freeze) bool {
	return f.isOld(record.Value(freeze.OpenedUTC), f.Freeze) || f.isPaused(freeze.Lane) || f.hasEnded(freeze.Lane)
}

func (f *finder) ofFreezes() (found []Incident) {
	for repo, freezes := range f.freezes {
		for _, freeze := range lists.Where(freezes, f.isLong) {
			stamp := record.Value(freeze.OpenedUTC)
			i := f.newIncident(LongFreeze, register.Fold(freeze.WrittenLane), repo, stamp)
			i.Lanes = []string{freeze.Lane}
			i.in(repo)
			i.atLine(register.RegisterPath, freeze.Ordinal)
			i.since(stamp, f.Freeze)
			if f.stopped(freeze.Lane) != "" {
				if stopped, ok := register.StampTime(later(stamp, record.Value(f.state(freeze.Lane).StateUTC))); ok && stopped.Before(i.Began) {
					i.Began = stopped
				}
			}
			frozen := cmp.Or(short(record.Value(freeze.RepoSpelling)), "a repository that the line does not name")
			i.Summary = fmt.Sprintf("%s has been frozen by %s %s", frozen, f.name(freeze.Lane), f.forHowLong(stamp))
			i.Cause = sentences(quoted(record.Value(freeze.Reason)), f.stopped(freeze.Lane))
			i.Blocks = f.waiting[repo].except(i.Lanes)
			i.offer("if the work is over", f.thaw(freeze))
			found = append(found, i)
		}
	}
	return found
}

// isRecent reports whether a LANDED of this time is still worth telling.
func (f *finder) isRecent(epoch *int64) bool {
	return epoch != nil && *epoch >= f.BreachesSince.Unix() && *epoch <= f.Now.Add(rules.ClockSlack).Unix()
}

func (f *finder) ofBreaches() (found []Incident) {
	told := map[string]bool{} // a LANDED may have been written twice
	byOrdinal := func(a, b record.FreezeBreach) int { return cmp.Compare(a.Ordinal, b.Ordinal) }
	for _, breach := range slices.SortedFunc(slices.Values(f.Rows.FreezeBreaches), byOrdinal) {
		i := f.newIncident(LandedInFreeze, breach.Lane, breach.Repo, number(breach.PR))
		if !f.isRecent(breach.Epoch) || told[i.ID] {
			continue
		}
		told[i.ID] = true
		i.Lanes, i.Objects = []string{breach.Lane, breach.FrozenBy}, []string{breach.Repo + "#" + breach.PR}
		i.in(breach.Repo)
		i.atLine(register.RegisterPath, breach.Ordinal)
		i.atLine(register.RegisterPath, breach.FreezeOrdinal)
		i.since(*breach.UTC, 0)
		i.Summary = fmt.Sprintf("%s landed %s%s, while %s had it frozen", f.name(breach.Lane), i.listObjects(), f.ago(*breach.UTC), f.name(breach.FrozenBy))
		i.Cause = quoted(record.Value(breach.Reason))
		found = append(found, i)
	}
	return found
}
