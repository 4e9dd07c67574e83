package incident

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"lanes-index/internal/lists"
	"lanes-index/internal/record"
	"lanes-index/internal/register"
	"lanes-index/internal/rules"
)

// lostLine is one that has not been made good.
type lostLine struct {
	Unreadable
	rules.Meaning
	// log is the name of its log, if it is in one. lane is a present name, and is empty if the line has none.
	log, lane string
	// landing is the open one that it was meant to close.
	landing *landing
}

func (f *finder) arrangeLostLines() {
	pending := map[Line]bool{}
	for _, row := range f.Rows.LostLines {
		pending[Line{File: row.File, Ordinal: row.Ordinal}] = true
	}
	for _, line := range f.Unreadable {
		text := register.Line{Ordinal: line.Ordinal, Raw: line.Text}.Clean()
		lost := &lostLine{Unreadable: line, Meaning: rules.MeaningOf(line.File, text, f.Aliases)}
		if lost.Subject != "" && !pending[Line{File: line.File, Ordinal: line.Ordinal}] {
			continue
		}
		if line.File != register.RegisterPath {
			lost.log = register.LaneOfLog(line.File)
		}
		if written := cmp.Or(lost.log, lost.Lane); written != "" {
			lost.lane = f.Directory.Present(written)
		}
		if lost.log == "" && lost.PR != "" && register.IsAboutLanding(lost.Kind) && lost.Kind != register.Landing {
			for _, l := range f.landingsOf[laneAnd{lost.lane, number(lost.PR)}] {
				if lost.landing == nil || l.repo() == f.Aliases.Key(lost.Repo) {
					lost.landing = l
				}
			}
		}
		if lost.landing != nil {
			lost.landing.closers = append(lost.landing.closers, lost)
		}
		f.lost = append(f.lost, lost)
	}
}

func (f *finder) ofLostLines() (found []Incident) {
	copies := map[laneAnd]int{}
	for _, lost := range f.lost {
		if lost.landing != nil && f.hasIncident(lost.landing) {
			continue
		}
		same := laneAnd{lost.File, lost.Text}
		copies[same]++
		i := f.newIncident(LostLine, lost.File, lost.Text, strconv.Itoa(copies[same]))
		i.atLine(lost.File, lost.Ordinal)
		i.since(lost.UTC, 0)
		i.in(cmp.Or(lost.Object.Repo, f.Aliases.Key(lost.Repo)))
		what := cmp.Or(lost.Kind, "line")
		if lost.lane != "" {
			i.Lanes, what = []string{lost.lane}, what+" of "+f.name(lost.lane)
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
		i.Summary = fmt.Sprintf("the %s does not count (%s:%d)", what, short(lost.File), lost.Ordinal)
		i.Cause = lost.Cause
		switch {
		case lost.Subject == "" || lost.lane == "":
		case lost.log != "":
			f.mendLogLine(&i, lost)
		case strings.HasPrefix(lost.Subject, "#"):
			f.mendLandingLine(&i, lost)
		case !register.IsAboutLanding(lost.Kind):
			f.mendFreezeLine(&i, lost)
		}
		found = append(found, i)
	}
	return found
}

// Each of these offers the line that was meant only where writing it starts no other incident.

func (f *finder) mendLogLine(i *Incident, lost *lostLine) {
	if lost.Object.Key == "" {
		return
	}
	open := f.onObject[lost.Object.Key]
	own := lists.Where(open, func(h *Hold) bool { return h.File == lost.File })
	const why = "its earlier line could not be read"
	giveUp := f.giveUp(why, own...)
	if len(own) == 0 {
		giveUp = release(lost.log, lost.Object.Written, why)
	}
	switch {
	case register.IsClosingVerb(lost.Kind):
		i.offer("to end the hold, as it meant to", giveUp)
	case lost.Kind == register.Claimed:
		if len(open) == 0 && !f.hasEnded(lost.lane) {
			i.offer("if the work goes on", claim(lost.log, lost.Object.Written))
		}
		i.offer("if the work is over", giveUp)
	}
}

func (f *finder) mendLandingLine(i *Incident, lost *lostLine) {
	repo := f.Aliases.Resolve(lost.Repo)
	write := func(kind string) calls { return f.landingLine(kind, lost.Lane, lost.PR, repo) }
	if l := lost.landing; l != nil {
		repo = l.repo()
		write = func(kind string) calls { return f.onLanding(kind, l) }
	}
	frozen := len(f.frozenAgainst(lost.lane, register.Fold(repo))) > 0
	isOpen := len(f.landingsOf[laneAnd{lost.lane, number(lost.PR)}]) > 0
	switch lost.Kind {
	case register.Landing:
		if !frozen && !isOpen {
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

func (f *finder) mendFreezeLine(i *Incident, lost *lostLine) {
	if !slices.Contains(register.Kinds, lost.Kind) {
		return
	}
	spelling := f.Aliases.Resolve(lost.Repo)
	repo := register.Fold(spelling)
	end := f.freezeLine(register.HoldReleased, lost.Lane, spelling)
	if own := lists.Where(f.freezesOf[lost.lane], func(freeze *record.Freeze) bool { return record.Value(freeze.Repo) == repo }); len(own) > 0 {
		end = f.thaw(own...)
	}
	stopsALanding := slices.ContainsFunc(f.landings[repo], func(l *landing) bool { return l.Lane != lost.lane })
	if lost.Kind == register.Hold && !stopsALanding && f.stopped(lost.lane) == "" {
		i.offer("if the freeze is still wanted", f.freezeLine(register.Hold, lost.Lane, spelling))
	}
	i.offer("if the freeze is over", end)
}
