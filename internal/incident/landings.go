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

// laneAndNumber is a map key made of a lane, under its present name, and a pull request's number without leading zeros.
type laneAndNumber struct {
	lane   ident.Lane
	number string
}

func laneAndNumberOf(l *finding.Landing) laneAndNumber {
	return laneAndNumber{l.PresentLane, rules.CanonicalNumber(l.Row.PR)}
}

// pullInWords names a landing's pull request for a sentence, as "owner/repo#7" or else "PR #7".
func pullInWords(l *finding.Landing) string {
	if l.Repo == "" {
		return "PR #" + l.Row.PR
	}
	return clipName(l.Spelling + "#" + l.Row.PR)
}

// frozenRepoInWords names a freeze's repository for a sentence.
func frozenRepoInWords(freeze *finding.Freeze) string {
	return cmp.Or(clipName(freeze.Spelling), clipName(freeze.Mains.Likeliest()), "a repository that the line does not name for certain")
}

// presumedReposSuffix returns a clause for the end of a summary that names the repositories which a line is only
// presumed to be about. It returns the empty string if there are none.
func presumedReposSuffix(line finding.MainLine) string {
	if len(line.Mains.Presumed()) == 0 {
		return ""
	}
	return "; the line is presumed to be about " + enumerate(lists.Map(line.Mains.Presumed(), clipName))
}

func (g *grouper) indexLandingsAndFreezes() {
	g.landingsByNumber, g.candidateCache = lists.GroupBy(g.Landings, laneAndNumberOf), map[laneAndObject]candidateHolds{}
	g.landingAsWritten, g.latestAsWritten = map[writtenLanding]*finding.Landing{}, map[writtenLanding]*finding.Landing{}
	for _, l := range g.Landings {
		g.landingAsWritten[writtenLandingOf(l)], g.latestAsWritten[writtenLandingOf(l).withoutRepo()] = l, l
	}
	for _, l := range lists.Where(g.Landings, (*finding.Landing).IsUnderWay) {
		g.landingsByMains.Add(l.Mains, l.PresentLane, l)
	}
	g.freezesByLane = lists.GroupBy(g.Freezes, func(freeze *finding.Freeze) ident.Lane { return freeze.PresentLane })
	g.isLongFreeze = lists.Set(g.LongFreezes())
}

// landingIncidents returns the incidents about landings. A landing inside a freeze is not reported as stale too. A
// withdrawn landing needs nobody and is left out, though the toolkit still lists it.
func (g *grouper) landingIncidents() (found []Incident) {
	g.landingHasIncident = map[*finding.Landing]bool{}
	for _, blocked := range g.LandingsInFreeze() {
		if blocked.IsUnderWay() {
			g.landingHasIncident[blocked.Landing], found = true, append(found, g.landingInFreezeIncident(blocked))
		}
	}
	for _, l := range g.StaleLandings() {
		if !l.IsWithdrawn() && !g.landingHasIncident[l] {
			g.landingHasIncident[l], found = true, append(found, g.staleLandingIncident(l))
		}
	}
	return found
}

// newLandingIncident starts an incident about a landing in the given repository, and attaches the lost lines that were
// meant to close that landing.
func (g *grouper) newLandingIncident(kind Kind, l *finding.Landing, repo string) Incident {
	i := newIncident(kind, l.Line.Register, l.Row.WrittenLane, l.Row.PR, register.Fold(record.Value(l.Row.RepoSpelling)))
	i.Lanes, i.mains = []ident.Lane{l.PresentLane}, l.Mains
	i.Subjects = []Subject{{l.Line.Register.Source, register.Landing, l.Row.WrittenLane, l.Repo + "#" + l.Row.PR}}
	if repo != l.Repo {
		i.Objects = []string{repo + "#" + l.Row.PR}
	} else if repo != "" {
		i.Objects = []string{l.Spelling + "#" + l.Row.PR}
	}
	i.addRepo(repo)
	i.addLines(l.Line)
	for _, closer := range g.lostClosingLines[l] {
		i.addLines(closer.Line)
		i.Cause = fmt.Sprintf("line %d was %s", closer.Ordinal, closer.Cause)
	}
	return i
}

func (g *grouper) landingInFreezeIncident(blocked finding.LandingInFreeze) Incident {
	l, obstacle := blocked.Landing, blocked.Obstacle
	repo, certain := blocked.SharedRepo()
	i, oldest := g.newLandingIncident(LandingInFreeze, l, repo), obstacle.Oldest[0]
	var freezes []*finding.Freeze
	for _, freeze := range obstacle.Oldest {
		i.Lanes = append(i.Lanes, freeze.PresentLane)
		freezes = append(freezes, g.FreezesOn(l.Mains).Of(freeze.PresentLane, maxListed+1)...)
	}
	for _, freeze := range freezes {
		i.addLines(freeze.Line)
	}
	i.setSince(laterStamp(l.UTC, oldest.UTC), 0)
	i.Summary = fmt.Sprintf("%s is landing %s into a main that %s %s", l.PresentLane, pullInWords(l), Enumerate(ident.Names(i.Lanes[1:]), obstacle.Lanes), obstacle.HaveFrozen())
	i.FrozenBy = FrozenBy{g.FreezesOn(l.Mains), l.PresentLane}
	i.Summary += finding.PresumptionClause(repo, certain)
	i.Cause = joinSentences(Quoted(record.Value(oldest.Row.Reason)), i.Cause)
	i.Blocks = g.blockedOn(l.Mains, i.Lanes)
	i.offerRemedy("if the landing should wait", g.withdrawLanding(l))
	if l.Age != finding.Young || len(g.lostClosingLines[l]) > 0 {
		i.offerRemedy("if it merged", g.stepsToRecordMerge(l))
	}
	switch {
	case len(freezes) == 1:
		i.offerRemedy("if the freeze is over", g.releaseFreezes(freezes...))
	// Offer to release only a few freezes, since a long list would be repeated in the incident of every landing.
	case max(obstacle.Lanes, len(freezes)) <= maxListed:
		i.offerRemedy(fmt.Sprintf("if all %d freezes are over", len(freezes)), g.releaseFreezes(freezes...), releasedLanesEffect(freezes))
	}
	return i
}

// releasedLanesEffect returns a step for each register that the freezes are in. The step runs nothing, and only adds a
// sentence to the remedy that names the lanes whose freezes are released there.
func releasedLanesEffect(freezes []*finding.Freeze) (all steps) {
	lanes := lists.Distinct(freezes, func(freeze *finding.Freeze) ident.Lane { return freeze.PresentLane })
	for _, reg := range lists.Distinct(lanes, func(lane ident.Lane) *ident.Register { return lane.Register }) {
		all = append(all, effectStep(reg, "It releases what %s froze.", enumerateLanes(lists.Where(lanes, func(lane ident.Lane) bool { return lane.Register == reg })))...)
	}
	return all
}

func laterStamp(a, b string) string {
	if register.PadStamp(b) > register.PadStamp(a) {
		return b
	}
	return a
}

func (g *grouper) staleLandingIncident(l *finding.Landing) Incident {
	i := g.newLandingIncident(StaleLanding, l, l.Mains.Likeliest())
	i.setSince(l.UTC, g.StaleLanding)
	i.Summary = fmt.Sprintf("%s has been landing %s %s", l.PresentLane, pullInWords(l), g.forHowLong(l.UTC)) + presumedReposSuffix(l.MainLine)
	i.Cause = joinSentences(Quoted(record.Value(l.Row.Reason)), i.Cause, g.describeStop(l.PresentLane))
	i.Blocks = g.blockedOn(l.Mains, i.Lanes)
	if l.Outcome == nil {
		i.offerRemedy("if it merged", g.stepsToRecordMerge(l))
		i.offerRemedy("if it did not", g.withdrawLanding(l))
		return i
	}
	i.addLines(l.Outcome.Line)
	i.Summary = fmt.Sprintf("%s was %s%s, and the toolkit still lists %s as landing it", pullInWords(l), l.Outcome, g.agoSuffix(l.Outcome.UTC()), l.PresentLane) + presumedReposSuffix(l.MainLine)
	if l.Outcome.Word == finding.HasLanded {
		i.offerRemedy("if it merged", g.stepsToRecordMerge(l))
	} else {
		i.offerRemedy("if it did not merge", g.withdrawLanding(l))
	}
	return i
}

func (g *grouper) longFreezeIncidents() (found []Incident) {
	for freeze := range g.isLongFreeze {
		lane := freeze.PresentLane
		i := newIncident(LongFreeze, lane.Register, register.Fold(freeze.Row.WrittenLane), register.Fold(record.Value(freeze.Row.RepoSpelling)), freeze.UTC)
		i.Lanes, i.mains = []ident.Lane{lane}, freeze.Mains
		i.Subjects = []Subject{{lane.Register.Source, register.Hold, freeze.Row.WrittenLane, freeze.Repo}}
		i.addRepo(freeze.Mains.Likeliest())
		i.addLines(freeze.Line)
		i.UTC, i.Began = record.NullIfEmpty(freeze.UTC), g.becameLongAt(freeze)
		i.Summary = fmt.Sprintf("%s has been frozen by %s %s", frozenRepoInWords(freeze), lane, g.forHowLong(freeze.UTC)) + g.renewalSuffix(freeze) + presumedReposSuffix(freeze.MainLine)
		i.Cause = joinSentences(Quoted(record.Value(freeze.Row.Reason)), g.describeStop(lane))
		i.Blocks = g.blockedOn(freeze.Mains, i.Lanes)
		i.offerRemedy("if the work is over", g.releaseFreezes(freeze))
		i.offerRemedy("if it must go on", g.renewFreeze(freeze))
		found = append(found, i)
	}
	return found
}

// becameLongAt returns when a freeze became an incident: when its time limit ran out, or when its lane stopped if that
// was earlier. It returns the zero time if the freeze has no believable stamp.
func (g *grouper) becameLongAt(freeze *finding.Freeze) (began time.Time) {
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

// renewalSuffix returns a clause for a summary about the freeze's last HOLD (refresh). It returns the empty string if
// the freeze has had no refresh.
func (g *grouper) renewalSuffix(freeze *finding.Freeze) string {
	switch stamp := freeze.RenewedUTC(); {
	case stamp == "":
		return ""
	case g.whyStampIsDoubted(stamp) != "":
		return "; its last refresh does not count, since " + g.whyStampIsDoubted(stamp)
	default:
		return ", and was last renewed" + g.agoSuffix(stamp)
	}
}

// breachIncidents returns an incident for each pull request that landed during another lane's freeze.
func (g *grouper) breachIncidents() []Incident {
	return lists.Map(g.LandedInFreeze(), func(breach finding.Breach) Incident {
		i := newIncident(LandedInFreeze, breach.Lane.Register, g.originalLaneName(breach.Lane), breach.Repo, rules.CanonicalNumber(breach.PR))
		i.Lanes, i.Objects = []ident.Lane{breach.Lane, breach.FrozenBy}, []string{breach.Repo + "#" + breach.PR}
		i.addRepo(breach.Repo)
		i.addLines(breach.Line, breach.FreezeLine)
		i.setSince(breach.UTC, 0)
		i.Summary = fmt.Sprintf("%s landed %s%s, while %s had it frozen", breach.Lane, i.objectsInWords(), g.agoSuffix(breach.UTC), breach.FrozenBy)
		i.Summary += finding.PresumptionClause(breach.Repo, !breach.Presumed)
		i.Cause = Quoted(breach.Reason)
		i.Advice = fmt.Sprintf("Tell %s, whose work the merge may have disturbed. No line undoes it.", breach.FrozenBy)
		return i
	})
}
