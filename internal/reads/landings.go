package reads

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"lanes-index/internal/finding"
	"lanes-index/internal/ident"
	"lanes-index/internal/incident"
	"lanes-index/internal/lists"
	"lanes-index/internal/record"
	"lanes-index/internal/register"
	"lanes-index/internal/rules"
)

// Landing is an open LANDING, an open freeze (HOLD), a LANDED that paired with nothing, or a place in a queue (QUEUED-HOLD).
type Landing struct {
	Register *ident.Register `json:"source,omitzero"`
	Kind     string          `json:"kind"`
	// Lane is as the line has it.
	Lane    ident.Lane `json:"lane"`
	Repo    *string    `json:"repo"`
	PR      *string    `json:"pr"`
	UTC     *string    `json:"utc"`
	Stale   bool       `json:"stale"`
	Note    string     `json:"note"`
	Ordinal int64      `json:"ordinal"`
	// Reason has the words of a freeze's HOLD, or of a landing's last attempt.
	Reason string `json:"reason"`
	// Withdrawn marks a landing that its lane has given up, and that the toolkit still lists.
	Withdrawn bool `json:"withdrawn"`
	// Outcome is set if its pull request has landed or is closed. The read landings, which is the toolkit's, does not look for that.
	Outcome *finding.Outcome `json:"outcome,omitempty"`
	// RenewedUTC is that of a freeze's last HOLD (refresh).
	RenewedUTC *string `json:"renewed_utc"`
	// Place counts from 1, among the Waiting lanes of its queue.
	Place   int `json:"place,omitzero"`
	Waiting int `json:"waiting,omitzero"`

	PresentLane ident.Lane  `json:"-"`
	Mains       rules.Mains `json:"-"`
}

// Remark has its own words, and then what has been written about it since.
func (l Landing) Remark() string {
	if l.Place > 0 {
		return fmt.Sprintf("place %d of %d", l.Place, l.Waiting)
	}
	if l.RenewedUTC != nil {
		return rules.JoinPresent("; ", incident.Quoted(l.Reason), "renewed "+*l.RenewedUTC)
	}
	return rules.JoinPresent("; ", incident.Quoted(l.Reason), l.Note, l.WhatBecameOfIt())
}

// WhatBecameOfIt is empty unless it has an outcome.
func (l Landing) WhatBecameOfIt() string {
	if l.Outcome == nil {
		return ""
	}
	return "already " + l.Outcome.String()
}

// Line is where it stands.
func (l Landing) Line() ident.Line { return l.Register.Line(register.RegisterPath, l.Ordinal) }

// RepoName is the repository in lower case, or is empty if the line names none.
func (l Landing) RepoName() string { return register.Fold(record.Value(l.Repo)) }

// Object is the pull request, or is empty for a freeze and for a landing that names no repository.
func (l Landing) Object() string {
	if l.Repo == nil || l.PR == nil {
		return ""
	}
	return *l.Repo + "#" + *l.PR
}

// key is that of its Object.
func (l Landing) key() string { return l.Register.Object(l.Object()).Key }

func newLanding(kind string, line finding.MainLine, writtenLane string, note, reason *string) Landing {
	own := line.Line.Register
	return Landing{
		Register: own, Kind: kind, Lane: own.Lane(writtenLane), Repo: record.NullIfEmpty(line.Spelling), UTC: record.NullIfEmpty(line.UTC),
		Note: record.Value(note), Reason: record.Value(reason), Ordinal: line.Line.Ordinal, PresentLane: line.PresentLane, Mains: line.Mains,
	}
}

// openLandings has the open landings, then the open freezes, then the unpaired LANDED lines, each in the order of their lines.
func (v *View) openLandings(ctx context.Context) ([]Landing, error) {
	open, err := v.Unsettled(ctx)
	pulls := func(kind string, landings []*finding.Landing) []Landing {
		return lists.Map(landings, func(l *finding.Landing) Landing {
			landing := newLanding(kind, l.MainLine, l.Row.WrittenLane, l.Row.Note, l.Row.Reason)
			landing.PR, landing.Stale, landing.Withdrawn = &l.Row.PR, l.Age == finding.Old, l.IsWithdrawn()
			landing.Outcome = l.Outcome
			return landing
		})
	}
	freezes := lists.Map(open.Freezes, func(f *finding.Freeze) Landing {
		freeze := newLanding(register.Hold, f.MainLine, f.Row.WrittenLane, f.Row.Note, f.Row.Reason)
		freeze.RenewedUTC = f.Row.RenewedUTC
		return freeze
	})
	return slices.Concat(pulls(register.Landing, open.Landings), freezes, pulls(register.Landed, open.Unpaired)), err
}

// queued has the places in queues that pass a filter.
func (v *View) queued(ctx context.Context, wanted filter) ([]Landing, error) {
	open, err := v.Unsettled(ctx)
	isWanted := func(line finding.MainLine) bool { return wanted.passesOn(line.PresentLane, line.Mains) }
	places := []Landing{}
	if err != nil || !slices.ContainsFunc(open.Queue, isWanted) {
		return places, err
	}
	ended, err := v.ended(ctx)
	for _, place := range open.QueuePlaces(ended) {
		if isWanted(place.MainLine) {
			queued := newLanding(register.QueuedHold, place.MainLine, place.PresentLane.Name, nil, nil)
			queued.Place, queued.Waiting = place.Number, place.Waiting
			places = append(places, queued)
		}
	}
	return places, err
}

// Landings asks what is landing and frozen now.
type Landings struct{ Repo string }

// Ask is a Question.
func (q Landings) Ask(ctx context.Context, v *View) (Answer[Landing], error) {
	answer := Answer[Landing]{Nothing: "no landing or freeze is open", needsNoLog: true}
	repo, err := v.RepoName(q.Repo)
	if err != nil {
		return answer, err
	}
	all, err := v.openLandings(ctx)
	if err != nil {
		return answer, err
	}
	if repo == "" && v.Member != nil {
		own := lists.Where(all, func(l Landing) bool { return l.Register == v.Member })
		answer.Nothing = "no landing or freeze of " + v.Member.Short + " is open"
		answer.Notes, all = counting(OthersAreOpen, len(all)-len(own)), own
	}
	answer.Items = lists.Where(all, func(l Landing) bool { return matches(repo, l.RepoName()) })
	presumed := presumedOn(all, repo)
	answer.Notes = append(answer.Notes, presumed...)
	if len(answer.Items) > 0 {
		if repo != "" {
			answer.Notes = append(answer.Notes, unplacedFreezes(all)...)
		}
		return answer, nil
	}
	answer.Incomplete = repo != "" && !v.seesAllOf(repo)
	// Nothing is open only as far as the lines can be read.
	if unplaced := lists.Where(all, func(l Landing) bool { return l.Repo == nil }); len(unplaced) > 0 {
		answer.Nothing = fmt.Sprintf("no open landing or freeze names %s, but %d name no repository; see `lanes-index landings`", repo, len(unplaced))
	}
	if len(presumed) > 0 {
		answer.Nothing = "no open landing or freeze names " + repo + " for certain"
	}
	problems, err := v.Rows.RegisterProblems(ctx)
	answer.Notes = append(answer.Notes, counting(LinesDoNotCount, len(lists.Where(problems, finding.IsLostInRegister)))...)
	answer.Notes = append(answer.Notes, v.doubtFiles(problems)...)
	return answer, cmp.Or(err, v.checkRepo(ctx, q.Repo))
}

// presumedOn tells of the open lines that are only presumed to be on one of some repositories.
func presumedOn(open []Landing, repos ...string) (notes []Note) {
	for _, l := range open {
		at := slices.IndexFunc(repos, l.Mains.Has)
		if at >= 0 && l.Kind != register.Landed && !slices.Contains(repos, l.RepoName()) {
			notes = append(notes, Note{Kind: PresumedOnIt, Line: l.Line(), Lane: l.PresentLane, About: repos[at]})
		}
	}
	return lists.First(notes, mostNotes)
}

// unplacedFreezes tells of those that may be on any repository.
func unplacedFreezes(open []Landing) []Note {
	unplaced := lists.Where(open, func(l Landing) bool { return l.Kind == register.Hold && l.Repo == nil && len(l.Mains.Presumed()) == 0 })
	return counting(FreezesNameNoRepo, len(unplaced))
}
