package incident

import (
	"cmp"
	"fmt"
	"time"

	"lanes-index/internal/finding"
	"lanes-index/internal/ident"
	"lanes-index/internal/lists"
	"lanes-index/internal/record"
	"lanes-index/internal/register"
	"lanes-index/internal/rules"
)

type laneAndNumber struct {
	lane   ident.Lane
	number string
}

func pullOf(l *finding.Landing) laneAndNumber {
	return laneAndNumber{l.PresentLane, rules.CanonicalNumber(l.Row.PR)}
}

// subject is the pull request, for a sentence.
func subject(l *finding.Landing) string {
	if l.Repo == "" {
		return "PR #" + l.Row.PR
	}
	return short(l.Spelling + "#" + l.Row.PR)
}

// frozen is the repository, for a sentence.
func frozen(freeze *finding.Freeze) string {
	return cmp.Or(short(freeze.Spelling), short(freeze.Mains.Likeliest()), "a repository that the line does not name for certain")
}

// presuming ends a summary about a line that is taken to be on more than the rules read.
func presuming(line finding.MainLine) string {
	if len(line.Mains.Presumed()) == 0 {
		return ""
	}
	return "; the line is presumed to be about " + enumerate(lists.Map(line.Mains.Presumed(), short))
}

func (g *grouper) arrangeLandings() {
	g.landingsOf, g.candidates = lists.GroupBy(g.Landings, pullOf), map[laneAndKey]candidates{}
	g.landingAs, g.latestAs = map[writtenLanding]*finding.Landing{}, map[writtenLanding]*finding.Landing{}
	for _, l := range g.Landings {
		g.landingAs[asWritten(l)], g.latestAs[asWritten(l).inAnyRepo()] = l, l
	}
	for _, l := range lists.Where(g.Landings, (*finding.Landing).IsUnderWay) {
		g.landingsOn.Add(l.Mains, l.PresentLane, l)
	}
	g.freezesOf = lists.GroupBy(g.Freezes, func(freeze *finding.Freeze) ident.Lane { return freeze.PresentLane })
	g.long = lists.Set(g.LongFreezes())
}

// ofLandings puts each landing in the first incident that fits it. One that was withdrawn needs nobody, though the toolkit still lists it.
func (g *grouper) ofLandings() (found []Incident) {
	g.told = map[*finding.Landing]bool{}
	for _, stopped := range g.LandingsInFreeze() {
		if stopped.IsUnderWay() {
			g.told[stopped.Landing], found = true, append(found, g.landingInFreeze(stopped))
		}
	}
	for _, l := range g.StaleLandings() {
		if !l.IsWithdrawn() && !g.told[l] {
			g.told[l], found = true, append(found, g.staleLanding(l))
		}
	}
	return found
}

func (g *grouper) aboutLanding(kind Kind, l *finding.Landing, repo string) Incident {
	i := newIncident(kind, l.Line.Register, l.Row.WrittenLane, l.Row.PR, register.Fold(record.Value(l.Row.RepoSpelling)))
	i.Lanes, i.mains = []ident.Lane{l.PresentLane}, l.Mains
	i.Subjects = []Subject{{l.Line.Register.Source, register.Landing, l.Row.WrittenLane, l.Repo + "#" + l.Row.PR}}
	if repo != l.Repo {
		i.Objects = []string{repo + "#" + l.Row.PR}
	} else if repo != "" {
		i.Objects = []string{l.Spelling + "#" + l.Row.PR}
	}
	i.in(repo)
	i.at(l.Line)
	for _, closer := range g.closers[l] {
		i.at(closer.Line)
		i.Cause = fmt.Sprintf("line %d was %s", closer.Ordinal, closer.Cause)
	}
	return i
}

func (g *grouper) landingInFreeze(stopped finding.LandingInFreeze) Incident {
	l, obstacle := stopped.Landing, stopped.Obstacle
	repo, certain := stopped.Where()
	i, oldest := g.aboutLanding(LandingInFreeze, l, repo), obstacle.Oldest[0]
	var freezes []*finding.Freeze
	for _, freeze := range obstacle.Oldest {
		i.Lanes = append(i.Lanes, freeze.PresentLane)
		freezes = append(freezes, g.FreezesOn(l.Mains).Of(freeze.PresentLane, few+1)...)
	}
	for _, freeze := range freezes {
		i.at(freeze.Line)
	}
	i.since(later(l.UTC, oldest.UTC), 0)
	i.Summary = fmt.Sprintf("%s is landing %s into a main that %s %s", l.PresentLane, subject(l), Enumerate(ident.Names(i.Lanes[1:]), obstacle.Lanes), obstacle.HaveFrozen())
	i.FrozenBy = FrozenBy{g.FreezesOn(l.Mains), l.PresentLane}
	i.Summary += finding.PresumptionClause(repo, certain)
	i.Cause = sentences(Quoted(record.Value(oldest.Row.Reason)), i.Cause)
	i.Blocks = g.blockedOn(l.Mains, i.Lanes)
	i.offer("if the landing should wait", g.withdraw(l))
	if l.Age != finding.Young || len(g.closers[l]) > 0 {
		i.offer("if it merged", g.recordMerge(l))
	}
	switch {
	case len(freezes) == 1:
		i.offer("if the freeze is over", g.thaw(freezes...))
	case max(obstacle.Lanes, len(freezes)) <= few: // A crowd of them would be repeated for each landing.
		i.offer(fmt.Sprintf("if all %d freezes are over", len(freezes)), g.thaw(freezes...), whoseAreReleased(freezes))
	}
	return i
}

// whoseAreReleased says, in each register, which lanes' freezes a remedy ends.
func whoseAreReleased(freezes []*finding.Freeze) (all steps) {
	lanes := lists.Distinct(freezes, func(freeze *finding.Freeze) ident.Lane { return freeze.PresentLane })
	for _, in := range lists.Distinct(lanes, func(lane ident.Lane) *ident.Register { return lane.Register }) {
		all = append(all, effect(in, "It releases what %s froze.", names(lists.Where(lanes, func(lane ident.Lane) bool { return lane.Register == in })))...)
	}
	return all
}

func later(a, b string) string {
	if register.PadStamp(b) > register.PadStamp(a) {
		return b
	}
	return a
}

func (g *grouper) staleLanding(l *finding.Landing) Incident {
	i := g.aboutLanding(StaleLanding, l, l.Mains.Likeliest())
	i.since(l.UTC, g.StaleLanding)
	i.Summary = fmt.Sprintf("%s has been landing %s %s", l.PresentLane, subject(l), g.forHowLong(l.UTC)) + presuming(l.MainLine)
	i.Cause = sentences(Quoted(record.Value(l.Row.Reason)), i.Cause, g.stopped(l.PresentLane))
	i.Blocks = g.blockedOn(l.Mains, i.Lanes)
	if l.Outcome == nil {
		i.offer("if it merged", g.recordMerge(l))
		i.offer("if it did not", g.withdraw(l))
		return i
	}
	i.at(l.Outcome.Line)
	i.Summary = fmt.Sprintf("%s was %s%s, and the toolkit still lists %s as landing it", subject(l), l.Outcome, g.ago(l.Outcome.UTC()), l.PresentLane) + presuming(l.MainLine)
	if l.Outcome.Word == finding.HasLanded {
		i.offer("if it merged", g.recordMerge(l))
	} else {
		i.offer("if it did not merge", g.withdraw(l))
	}
	return i
}

func (g *grouper) ofFreezes() (found []Incident) {
	for freeze := range g.long {
		lane := freeze.PresentLane
		i := newIncident(LongFreeze, lane.Register, register.Fold(freeze.Row.WrittenLane), register.Fold(record.Value(freeze.Row.RepoSpelling)), freeze.UTC)
		i.Lanes, i.mains = []ident.Lane{lane}, freeze.Mains
		i.Subjects = []Subject{{lane.Register.Source, register.Hold, freeze.Row.WrittenLane, freeze.Repo}}
		i.in(freeze.Mains.Likeliest())
		i.at(freeze.Line)
		i.UTC, i.Began = record.NullIfEmpty(freeze.UTC), g.becameLong(freeze)
		i.Summary = fmt.Sprintf("%s has been frozen by %s %s", frozen(freeze), lane, g.forHowLong(freeze.UTC)) + g.renewal(freeze) + presuming(freeze.MainLine)
		i.Cause = sentences(Quoted(record.Value(freeze.Row.Reason)), g.stopped(lane))
		i.Blocks = g.blockedOn(freeze.Mains, i.Lanes)
		i.offer("if the work is over", g.thaw(freeze))
		i.offer("if it must go on", g.refresh(freeze))
		found = append(found, i)
	}
	return found
}

// becameLong is zero if no stamp tells.
func (g *grouper) becameLong(freeze *finding.Freeze) (began time.Time) {
	for _, stamp := range lists.Where([]string{freeze.UTC, freeze.RenewedUTC()}, g.Believes) {
		if vouched, _ := register.StampTime(stamp); vouched.Add(g.Freeze).After(began) {
			began = vouched.Add(g.Freeze)
		}
	}
	if stopped, abandoned := g.AbandonedAt(freeze); abandoned && !stopped.IsZero() && stopped.Before(began) {
		return stopped
	}
	return began
}

// renewal goes on a summary, and is empty for a freeze that has had no HOLD (refresh).
func (g *grouper) renewal(freeze *finding.Freeze) string {
	switch stamp := freeze.RenewedUTC(); {
	case stamp == "":
		return ""
	case g.doubt(stamp) != "":
		return "; its last refresh does not count, since " + g.doubt(stamp)
	default:
		return ", and was last renewed" + g.ago(stamp)
	}
}

func (g *grouper) ofBreaches() []Incident {
	return lists.Map(g.LandedInFreeze(), func(breach finding.Breach) Incident {
		i := newIncident(LandedInFreeze, breach.Lane.Register, g.firstName(breach.Lane), breach.Repo, rules.CanonicalNumber(breach.PR))
		i.Lanes, i.Objects = []ident.Lane{breach.Lane, breach.FrozenBy}, []string{breach.Repo + "#" + breach.PR}
		i.in(breach.Repo)
		i.at(breach.Line, breach.FreezeLine)
		i.since(breach.UTC, 0)
		i.Summary = fmt.Sprintf("%s landed %s%s, while %s had it frozen", breach.Lane, i.listObjects(), g.ago(breach.UTC), breach.FrozenBy)
		i.Summary += finding.PresumptionClause(breach.Repo, !breach.Presumed)
		i.Cause = Quoted(breach.Reason)
		i.Advice = fmt.Sprintf("Tell %s, whose work the merge may have disturbed. No line undoes it.", breach.FrozenBy)
		return i
	})
}
