package incident

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"lanes-index/internal/finding"
	"lanes-index/internal/ident"
	"lanes-index/internal/lists"
	"lanes-index/internal/record"
	"lanes-index/internal/register"
	"lanes-index/internal/rules"
)

// repoKeyOfLostLine returns the key of the repository that a lost line of LANES.md names. It uses the aliases that all
// the registers share.
func repoKeyOfLostLine(lost *finding.LostLine) string {
	return lost.Register.SharedAliases.Key(lost.Repo)
}

// mainsOfLostLine returns the repositories whose main a lost line would be about if a remedy wrote it again.
func mainsOfLostLine(lost *finding.LostLine) rules.Mains {
	return rules.MainsOf(new(repoKeyOfLostLine(lost)), nil, lost.Register.SharedAliases)
}

// landingsNamedBy returns the open landings that have the lane and the pull request number of a lost line.
func (g *grouper) landingsNamedBy(lost *finding.LostLine) []*finding.Landing {
	return g.landingsByNumber[laneAndNumber{lost.PresentLane, rules.CanonicalNumber(lost.PR)}]
}

// indexLostLines collects the lost lines, and matches each one that was meant to close a landing with that landing.
func (g *grouper) indexLostLines() {
	type pullInRepo struct {
		laneAndNumber
		repo string
	}
	latestIn := map[pullInRepo]*finding.Landing{}
	for _, l := range g.Landings {
		latestIn[pullInRepo{laneAndNumberOf(l), l.Repo}] = l
	}
	g.lostLines = g.LostLines()
	g.landingMeantBy, g.lostClosingLines = map[*finding.LostLine]*finding.Landing{}, map[*finding.Landing][]*finding.LostLine{}
	for _, lost := range g.lostLines {
		if lost.Log != "" || lost.PR == "" || !register.IsAboutLanding(lost.Kind) || lost.Kind == register.Landing {
			continue
		}
		if alike := g.landingsNamedBy(lost); len(alike) > 0 {
			meant := cmp.Or(latestIn[pullInRepo{laneAndNumberOf(alike[0]), repoKeyOfLostLine(lost)}], alike[0])
			g.landingMeantBy[lost], g.lostClosingLines[meant] = meant, append(g.lostClosingLines[meant], lost)
		}
	}
}

// lostLineIncidents returns an incident for each illegible file and each lost line. It skips a lost line that is
// already part of a landing's incident.
func (g *grouper) lostLineIncidents() (found []Incident) {
	type textInFile struct {
		reg        *ident.Register
		file, text string
	}
	found = lists.Map(g.IllegibleFiles(), g.illegibleFileIncident)
	copies := map[textInFile]int{}
	for _, lost := range g.lostLines {
		if !g.landingHasIncident[g.landingMeantBy[lost]] {
			same := textInFile{lost.Register, lost.File, lost.Text}
			copies[same]++
			found = append(found, g.lostLineIncident(lost, copies[same]))
		}
	}
	return found
}

func (g *grouper) illegibleFileIncident(file finding.Unreadable) Incident {
	i := newIncident(LostLine, file.Register, g.originalPath(file.Register, file.File))
	i.addLines(file.Line)
	if strings.HasPrefix(file.File, register.LogDir) {
		i.Lanes = []ident.Lane{g.Directories.Present(file.Register, register.LaneOfLog(file.File))}
	}
	i.mayConcernAnything = true
	i.Summary = fmt.Sprintf("the lines of %s%s cannot be told apart, so what it says is not known", file.Register.Label(), clipName(file.File))
	i.Cause, i.Advice = file.Cause, "Mend the file by hand, then commit and push it."
	return i
}

// lostLineIncident returns the incident for one lost line. copyNumber gives identical lines of one file different ids.
func (g *grouper) lostLineIncident(lost *finding.LostLine, copyNumber int) Incident {
	i := newIncident(LostLine, lost.Register, g.originalPath(lost.Register, lost.File), lost.Text, strconv.Itoa(copyNumber))
	i.addLines(lost.Line)
	i.setSince(lost.UTC, 0)
	i.addRepo(cmp.Or(lost.Object.Repo, repoKeyOfLostLine(lost)))
	what, hasLane := cmp.Or(lost.Kind, "line"), lost.PresentLane.Name != ""
	if hasLane {
		i.Lanes, what = []ident.Lane{lost.PresentLane}, what+" of "+lost.PresentLane.String()
	}
	switch {
	case lost.Subject == "" && lost.MereWord:
	case lost.Subject == "":
		i.Level = Tidy
	case lost.Object.Name != "":
		i.Objects, what = []string{lost.Object.Name}, what+" on "+clipName(lost.Object.Name)
	case strings.HasPrefix(lost.Subject, "#") && i.Repo != nil:
		i.Objects, what = []string{*i.Repo + lost.Subject}, what+" on "+clipName(*i.Repo+lost.Subject)
	default:
		what += " on " + clipName(strings.Replace(lost.Subject, "#", "PR #", 1))
	}
	verdict := "does not count"
	if lost.MereWord {
		verdict = "holds a mere word, so what it meant looks free"
	}
	i.Summary = fmt.Sprintf("the %s %s (%s)", what, verdict, lost.Register.Line(clipName(lost.File), lost.Ordinal))
	i.Cause = lost.Cause
	switch {
	case lost.Subject == "" || !hasLane:
	case lost.Log != "":
		g.offerLogLineRemedies(&i, lost)
	case strings.HasPrefix(lost.Subject, "#"):
		g.offerLandingLineRemedies(&i, lost)
	case !register.IsAboutLanding(lost.Kind):
		g.offerFreezeLineRemedies(&i, lost)
	}
	switch {
	case len(i.Remedies) > 0 || i.Advice != "":
	case lost.MereWord:
		i.Advice = "Have its lane write it again with the toolkit, on owner/repo#12. A line on an object with a number that this one has makes it good, " +
			"and so does a RELEASED on the word, which must be added to the log by hand."
	case lost.Subject == "":
		i.Advice = "Correct or remove the line by hand, then commit and push it."
	default:
		i.Advice = "What it meant is not plain. Have its lane write it again with the toolkit: a readable line on the same thing, in the same file, makes it good."
	}
	return i
}

// Each offer…Remedies method below offers to write a lost line again only if the new line would cause no other
// incident.

// offerLogLineRemedies adds the remedies, or the advice, for a lost line of a log.
func (g *grouper) offerLogLineRemedies(i *Incident, lost *finding.LostLine) {
	lane, object := lost.PresentLane, lost.Object.Written
	if lost.Object.Key == "" {
		return
	}
	if !rules.SameName(lost.Log, lane.Name) {
		i.Advice = "The toolkit no longer writes to this log, which has an old name of " + lane.String() + ". Correct the line by hand, then commit and push it."
		return
	}
	const why = "its earlier line could not be read"
	allHolds, laneHolds := g.holdsByObject[lost.Object.Key], g.holdsByLaneAndObject[laneAndObject{lane, lost.Object.Key}]
	endWith := func(closing func(object string) steps) steps {
		if len(laneHolds) == 0 {
			return closing(object)
		}
		return append(g.endHolds(laneHolds, func(h *finding.Hold) steps { return closing(h.Object) }), g.releaseDisplaced(laneHolds)...)
	}
	releaseSteps := endWith(func(object string) steps { return g.releaseCall(lane, object, why) })
	switch {
	case lost.Kind == register.Landed && lost.Object.Number != "":
		i.offerRemedy("if it merged", endWith(g.landedWriter(laneAndNumber{lane, rules.CanonicalNumber(lost.Object.Number)})))
	case lost.Kind == register.Closed:
		i.offerRemedy("to end the hold, as it meant to", endWith(func(object string) steps {
			return g.logCall(lane, register.Closed, object, append(closedPayloadArgs(lost), withRemedyMark(why))...)
		}))
	case slices.Contains(register.ClosingVerbs, lost.Kind):
		i.offerRemedy("to end the hold, as it meant to", releaseSteps)
	case lost.Kind == register.Claimed:
		if len(allHolds) == 0 && !g.States.HasEnded(lane) {
			i.offerRemedy("if the work goes on", g.claimAfterReleasingOthers(lane, object, nil))
		}
		i.offerRemedy("if the work is over", releaseSteps)
	}
}

// closedPayloadArgs returns the link of a lost CLOSED line, such as "→ acme/kiln#21", as arguments for the toolkit, so
// that the new line has the same link. It returns nil if the line links to no object that the toolkit accepts.
func closedPayloadArgs(lost *finding.LostLine) []string {
	_, payload, _ := strings.Cut(lost.Text, "→")
	payload, _, _ = strings.Cut(payload, "—")
	objects := lists.Where(rules.ObjectsAmong(payload, lost.Register.OwnAliases), func(object rules.Object) bool { return toolkitAcceptsObject(lost.Register, object.Written) })
	if len(objects) == 0 {
		return nil
	}
	return []string{"→", objects[0].Written}
}

// offerLandingLineRemedies adds the remedies for a lost landing line of LANES.md.
func (g *grouper) offerLandingLineRemedies(i *Incident, lost *finding.LostLine) {
	l := g.landingMeantBy[lost]
	// No open landing matches the lost line, so make up the landing that the line speaks of.
	if l == nil {
		l = &finding.Landing{
			MainLine: finding.MainLine{Line: lost.Line, PresentLane: lost.PresentLane, Repo: repoKeyOfLostLine(lost), Mains: mainsOfLostLine(lost)},
			Row:      record.Landing{WrittenLane: lost.Lane, PR: lost.PR, RepoSpelling: new(lost.Register.OwnAliases.Resolve(lost.Repo))},
		}
	}
	switch lost.Kind {
	case register.Landing:
		if g.FrozenAgainst(lost.PresentLane, l.Mains).Lanes == 0 && len(g.landingsNamedBy(lost)) == 0 {
			i.offerRemedy("if it is still landing", g.writeAboutLanding(register.Landing, l))
		}
		i.offerRemedy("if it is no longer landing", g.withdrawLanding(l))
	case register.Landed:
		i.offerRemedy("if it merged", g.stepsToRecordMerge(l))
	case register.LandingWithdrawn, register.LandingExpired:
		i.offerRemedy("if it is no longer landing", g.withdrawLanding(l))
	}
}

// offerFreezeLineRemedies adds the remedies for a lost freeze line of LANES.md.
func (g *grouper) offerFreezeLineRemedies(i *Incident, lost *finding.LostLine) {
	if !slices.Contains(register.Kinds, lost.Kind) {
		return
	}
	repo, writer, spelled := repoKeyOfLostLine(lost), lost.Register.Lane(lost.Lane), lost.Register.OwnAliases.Resolve(lost.Repo)
	releaseSteps := g.appendFreezeLineCall(register.HoldReleased, writer, spelled)
	if laneFreezes := lists.Where(g.freezesByLane[lost.PresentLane], func(freeze *finding.Freeze) bool { return freeze.Repo == repo }); len(laneFreezes) > 0 {
		releaseSteps = g.releaseFreezes(laneFreezes...)
		if lost.Kind == register.HoldRefresh {
			i.offerRemedy("if the freeze is still wanted", g.renewFreeze(laneFreezes[0]))
		}
	}
	stopsALanding := g.landingsByMains.On(mainsOfLostLine(lost)).Lanes(lost.PresentLane) > 0
	if lost.Kind == register.Hold && !stopsALanding && g.describeStop(lost.PresentLane) == "" {
		i.offerRemedy("if the freeze is still wanted", g.appendFreezeLineCall(register.Hold, writer, spelled))
	}
	i.offerRemedy("if the freeze is over", releaseSteps)
}
