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
	"lanes-index/internal/register"
	"lanes-index/internal/rules"
)

// repoOf is the repository that a lost line of LANES.md names, as all the registers know it.
func repoOf(lost *finding.LostLine) string { return lost.Register.Shared.Key(lost.Repo) }

func (g *grouper) landingsLike(lost *finding.LostLine) []*finding.Landing {
	return g.landingsOf[laneAndNumber{lost.PresentLane, rules.Number(lost.PR)}]
}

func (g *grouper) arrangeLostLines() {
	g.lost = g.LostLines()
	g.meantToClose, g.closers = map[*finding.LostLine]*finding.Landing{}, map[*finding.Landing][]*finding.LostLine{}
	for _, lost := range g.lost {
		if lost.Log != "" || lost.PR == "" || !register.IsAboutLanding(lost.Kind) || lost.Kind == register.Landing {
			continue
		}
		var meant *finding.Landing
		for _, l := range g.landingsLike(lost) {
			if meant == nil || l.Repo == repoOf(lost) {
				meant = l
			}
		}
		if meant != nil {
			g.meantToClose[lost], g.closers[meant] = meant, append(g.closers[meant], lost)
		}
	}
}

func (g *grouper) ofLostLines() (found []Incident) {
	type textInFile struct {
		in         *ident.Register
		file, text string
	}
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

func (g *grouper) lostLine(lost *finding.LostLine, copyNumber int) Incident {
	i := newIncident(LostLine, lost.Register, lost.File, lost.Text, strconv.Itoa(copyNumber))
	i.at(lost.Line)
	i.since(lost.UTC, 0)
	i.in(cmp.Or(lost.Object.Repo, repoOf(lost)))
	what, hasLane := cmp.Or(lost.Kind, "line"), lost.PresentLane.Name != ""
	if hasLane {
		i.Lanes, what = []ident.Lane{lost.PresentLane}, what+" of "+lost.PresentLane.String()
	}
	switch {
	case lost.Subject == "":
		i.Level = Tidy
	case lost.Object.Name != "":
		i.Objects, what = []string{lost.Object.Name}, what+" on "+short(lost.Object.Name)
	case strings.HasPrefix(lost.Subject, "#") && i.Repo != nil:
		i.Objects, what = []string{*i.Repo + lost.Subject}, what+" on "+short(*i.Repo+lost.Subject)
	default:
		what += " on " + short(strings.Replace(lost.Subject, "#", "PR #", 1))
	}
	i.Summary = fmt.Sprintf("the %s does not count (%s)", what, lost.Register.Line(short(lost.File), lost.Ordinal))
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
	return i
}

// Each of these offers the line that was meant only where writing it starts no other incident.

func (g *grouper) mendLogLine(i *Incident, lost *finding.LostLine) {
	if lost.Object.Key == "" {
		return
	}
	open, writer := g.onObject[lost.Object.Key], lost.Register.Lane(lost.Log)
	own := lists.Where(open, func(h *finding.Hold) bool { return h.Register == lost.Register && h.File == lost.File })
	const why = "its earlier line could not be read"
	giveUp := g.giveUp(why, own...)
	if len(own) == 0 {
		giveUp = release(writer, lost.Object.Written, why)
	}
	switch {
	case register.IsClosingVerb(lost.Kind):
		i.offer("to end the hold, as it meant to", giveUp)
	case lost.Kind == register.Claimed:
		if len(open) == 0 && !g.States.HasEnded(lost.PresentLane) {
			i.offer("if the work goes on", claim(writer, lost.Object.Written))
		}
		i.offer("if the work is over", giveUp)
	}
}

func (g *grouper) mendLandingLine(i *Incident, lost *finding.LostLine) {
	repo := repoOf(lost)
	write := func(kind string) calls {
		return g.landingLine(kind, lost.Register.Lane(lost.Lane), lost.PR, lost.Register.Own.Resolve(lost.Repo))
	}
	if l := g.meantToClose[lost]; l != nil {
		repo = l.Repo
		write = func(kind string) calls { return g.onLanding(kind, l) }
	}
	frozen := g.FrozenAgainst(lost.PresentLane, repo).Total > 0
	switch lost.Kind {
	case register.Landing:
		if !frozen && len(g.landingsLike(lost)) == 0 {
			i.offer("if it is still landing", write(register.Landing))
		}
		i.offer("if it is no longer landing", write(register.LandingWithdrawn))
	case register.Landed:
		if !frozen {
			i.offer("if it merged", write(register.Landed))
		}
	case register.LandingWithdrawn, register.LandingExpired:
		i.offer("if it is no longer landing", write(register.LandingWithdrawn))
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
	}
	stopsALanding := slices.ContainsFunc(g.landingsOn[repo], func(l *finding.Landing) bool { return l.PresentLane != lost.PresentLane })
	if lost.Kind == register.Hold && !stopsALanding && g.stopped(lost.PresentLane) == "" {
		i.offer("if the freeze is still wanted", g.freezeLine(register.Hold, writer, spelled))
	}
	i.offer("if the freeze is over", end)
}
