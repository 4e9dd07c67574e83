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

// repoOf is the repository that a lost line of LANES.md names, as all the registers know it.
func repoOf(lost *finding.LostLine) string { return lost.Register.Shared.Key(lost.Repo) }

// mainsOf is those of the line that a remedy would write for a lost one.
func mainsOf(lost *finding.LostLine) rules.Mains {
	return rules.MainsOf(new(repoOf(lost)), nil, lost.Register.Shared)
}

func (g *grouper) landingsLike(lost *finding.LostLine) []*finding.Landing {
	return g.landingsOf[laneAndNumber{lost.PresentLane, rules.CanonicalNumber(lost.PR)}]
}

func (g *grouper) arrangeLostLines() {
	type pullInRepo struct {
		laneAndNumber
		repo string
	}
	latestIn := map[pullInRepo]*finding.Landing{}
	for _, l := range g.Landings {
		latestIn[pullInRepo{pullOf(l), l.Repo}] = l
	}
	g.lost = g.LostLines()
	g.meantToClose, g.closers = map[*finding.LostLine]*finding.Landing{}, map[*finding.Landing][]*finding.LostLine{}
	for _, lost := range g.lost {
		if lost.Log != "" || lost.PR == "" || !register.IsAboutLanding(lost.Kind) || lost.Kind == register.Landing {
			continue
		}
		if alike := g.landingsLike(lost); len(alike) > 0 {
			meant := cmp.Or(latestIn[pullInRepo{pullOf(alike[0]), repoOf(lost)}], alike[0])
			g.meantToClose[lost], g.closers[meant] = meant, append(g.closers[meant], lost)
		}
	}
}

func (g *grouper) ofLostLines() (found []Incident) {
	type textInFile struct {
		in         *ident.Register
		file, text string
	}
	found = lists.Map(g.IllegibleFiles(), g.illegibleFile)
	copies := map[textInFile]int{}
	for _, lost := range g.lost {
		if !g.told[g.meantToClose[lost]] {
			same := textInFile{lost.Register, lost.File, lost.Text}
			copies[same]++
			found = append(found, g.lostLine(lost, copies[same]))
		}
	}
	return found
}

func (g *grouper) illegibleFile(file finding.Unreadable) Incident {
	i := newIncident(LostLine, file.Register, g.firstPath(file.Register, file.File))
	i.at(file.Line)
	if strings.HasPrefix(file.File, register.LogDir) {
		i.Lanes = []ident.Lane{g.Directories.Present(file.Register, register.LaneOfLog(file.File))}
	}
	i.anywhere = true
	i.Summary = fmt.Sprintf("the lines of %s%s cannot be told apart, so what it says is not known", file.Register.Label(), short(file.File))
	i.Cause, i.Advice = file.Cause, "Mend the file by hand, then commit and push it."
	return i
}

func (g *grouper) lostLine(lost *finding.LostLine, copyNumber int) Incident {
	i := newIncident(LostLine, lost.Register, g.firstPath(lost.Register, lost.File), lost.Text, strconv.Itoa(copyNumber))
	i.at(lost.Line)
	i.since(lost.UTC, 0)
	i.in(cmp.Or(lost.Object.Repo, repoOf(lost)))
	what, hasLane := cmp.Or(lost.Kind, "line"), lost.PresentLane.Name != ""
	if hasLane {
		i.Lanes, what = []ident.Lane{lost.PresentLane}, what+" of "+lost.PresentLane.String()
	}
	switch {
	case lost.Subject == "" && lost.MereWord:
	case lost.Subject == "":
		i.Level = Tidy
	case lost.Object.Name != "":
		i.Objects, what = []string{lost.Object.Name}, what+" on "+short(lost.Object.Name)
	case strings.HasPrefix(lost.Subject, "#") && i.Repo != nil:
		i.Objects, what = []string{*i.Repo + lost.Subject}, what+" on "+short(*i.Repo+lost.Subject)
	default:
		what += " on " + short(strings.Replace(lost.Subject, "#", "PR #", 1))
	}
	verdict := "does not count"
	if lost.MereWord {
		verdict = "holds a mere word, so what it meant looks free"
	}
	i.Summary = fmt.Sprintf("the %s %s (%s)", what, verdict, lost.Register.Line(short(lost.File), lost.Ordinal))
	i.Cause = lost.Cause
	switch {
	case lost.Subject == "" || !hasLane:
	case lost.Log != "":
		g.mendLogLine(&i, lost)
	case strings.HasPrefix(lost.Subject, "#"):
		g.mendLandingLine(&i, lost)
	case !register.IsAboutLanding(lost.Kind):
		g.mendFreezeLine(&i, lost)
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

// Each of these offers the line that was meant only where writing it starts no other incident.

func (g *grouper) mendLogLine(i *Incident, lost *finding.LostLine) {
	lane, object := lost.PresentLane, lost.Object.Written
	if lost.Object.Key == "" {
		return
	}
	if !rules.SameName(lost.Log, lane.Name) {
		i.Advice = "The toolkit no longer writes to this log, which has an old name of " + lane.String() + ". Correct the line by hand, then commit and push it."
		return
	}
	const why = "its earlier line could not be read"
	open, own := g.onObject[lost.Object.Key], g.ownOnObject[laneAndKey{lane, lost.Object.Key}]
	endWith := func(closing func(object string) steps) steps {
		if len(own) == 0 {
			return closing(object)
		}
		return append(g.end(own, func(h *finding.Hold) steps { return closing(h.Object) }), g.releaseKeptDown(own)...)
	}
	released := endWith(func(object string) steps { return g.release(lane, object, why) })
	switch {
	case lost.Kind == register.Landed && lost.Object.Number != "":
		i.offer("if it merged", endWith(g.landedWriter(laneAndNumber{lane, rules.CanonicalNumber(lost.Object.Number)})))
	case lost.Kind == register.Closed:
		i.offer("to end the hold, as it meant to", endWith(func(object string) steps {
			return g.log(lane, register.Closed, object, append(closedBy(lost), signed(why))...)
		}))
	case slices.Contains(register.ClosingVerbs, lost.Kind):
		i.offer("to end the hold, as it meant to", released)
	case lost.Kind == register.Claimed:
		if len(open) == 0 && !g.States.HasEnded(lane) {
			i.offer("if the work goes on", g.claimAlone(lane, object, nil))
		}
		i.offer("if the work is over", released)
	}
}

// closedBy is the payload of a lost CLOSED, as arguments, so that its link is written again too.
func closedBy(lost *finding.LostLine) []string {
	_, payload, _ := strings.Cut(lost.Text, "→")
	payload, _, _ = strings.Cut(payload, "—")
	objects := lists.Where(rules.ObjectsAmong(payload, lost.Register.Own), func(object rules.Object) bool { return isCallableObject(lost.Register, object.Written) })
	if len(objects) == 0 {
		return nil
	}
	return []string{"→", objects[0].Written}
}

func (g *grouper) mendLandingLine(i *Incident, lost *finding.LostLine) {
	l := g.meantToClose[lost]
	if l == nil { // the landing that the line speaks of, which the rules do not have
		l = &finding.Landing{
			MainLine: finding.MainLine{Line: lost.Line, PresentLane: lost.PresentLane, Repo: repoOf(lost), Mains: mainsOf(lost)},
			Row:      record.Landing{WrittenLane: lost.Lane, PR: lost.PR, RepoSpelling: new(lost.Register.Own.Resolve(lost.Repo))},
		}
	}
	switch lost.Kind {
	case register.Landing:
		if g.FrozenAgainst(lost.PresentLane, l.Mains).Lanes == 0 && len(g.landingsLike(lost)) == 0 {
			i.offer("if it is still landing", g.onLanding(register.Landing, l))
		}
		i.offer("if it is no longer landing", g.withdraw(l))
	case register.Landed:
		i.offer("if it merged", g.recordMerge(l))
	case register.LandingWithdrawn, register.LandingExpired:
		i.offer("if it is no longer landing", g.withdraw(l))
	}
}

func (g *grouper) mendFreezeLine(i *Incident, lost *finding.LostLine) {
	if !slices.Contains(register.Kinds, lost.Kind) {
		return
	}
	repo, writer, spelled := repoOf(lost), lost.Register.Lane(lost.Lane), lost.Register.Own.Resolve(lost.Repo)
	end := g.freezeLine(register.HoldReleased, writer, spelled)
	if own := lists.Where(g.freezesOf[lost.PresentLane], func(freeze *finding.Freeze) bool { return freeze.Repo == repo }); len(own) > 0 {
		end = g.thaw(own...)
		if lost.Kind == register.HoldRefresh {
			i.offer("if the freeze is still wanted", g.refresh(own[0]))
		}
	}
	stopsALanding := g.landingsOn.On(mainsOf(lost)).Lanes(lost.PresentLane) > 0
	if lost.Kind == register.Hold && !stopsALanding && g.stopped(lost.PresentLane) == "" {
		i.offer("if the freeze is still wanted", g.freezeLine(register.Hold, writer, spelled))
	}
	i.offer("if the freeze is over", end)
}
