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

// Landing is an unsettled line of LANES.md as the reads print it: an open LANDING, an open freeze (HOLD), a LANDED that
// paired with no LANDING, or a place in a freeze queue (QUEUED-HOLD).
type Landing struct {
	Register *ident.Register `json:"source,omitzero"`
	Kind     string          `json:"kind"`
	// Lane is the lane's name as the line spells it. For a place in a queue, it is the lane's present name.
	Lane    ident.Lane `json:"lane"`
	Repo    *string    `json:"repo"`
	PR      *string    `json:"pr"`
	UTC     *string    `json:"utc"`
	Stale   bool       `json:"stale"`
	Note    string     `json:"note"`
	Ordinal int64      `json:"ordinal"`
	// Reason is the free text of a freeze's HOLD line, or of a landing's last attempt.
	Reason string `json:"reason"`
	// Withdrawn marks a landing that its lane has given up, and that the toolkit still lists.
	Withdrawn bool `json:"withdrawn"`
	// Outcome is set if the landing's pull request has already landed or is closed. The `landings` command leaves it
	// nil, so that its answer matches the toolkit's.
	Outcome *finding.PullOutcome `json:"outcome,omitempty"`
	// RenewedUTC is the stamp of a freeze's last HOLD (refresh), or is nil if there was no refresh.
	RenewedUTC *string `json:"renewed_utc"`
	// Place is the lane's position in a freeze queue, counted from 1, and Waiting is how many lanes are in that queue.
	// Both are 0 unless the line is a QUEUED-HOLD.
	Place   int `json:"place,omitzero"`
	Waiting int `json:"waiting,omitzero"`

	PresentLane ident.Lane  `json:"-"`
	Mains       rules.Mains `json:"-"`
}

// Remark returns the line's quoted reason, followed by what has happened since, such as a renewal or an outcome. For a
// QUEUED-HOLD it returns the place in the queue.
func (l Landing) Remark() string {
	if l.Place > 0 {
		return fmt.Sprintf("place %d of %d", l.Place, l.Waiting)
	}
	if l.RenewedUTC != nil {
		return rules.JoinNonEmpty("; ", incident.Quoted(l.Reason), "renewed "+*l.RenewedUTC)
	}
	return rules.JoinNonEmpty("; ", incident.Quoted(l.Reason), l.Note, l.WhatBecameOfIt())
}

// WhatBecameOfIt describes the pull request's outcome, as in "already landed by a". It returns "" if there is no
// outcome.
func (l Landing) WhatBecameOfIt() string {
	if l.Outcome == nil {
		return ""
	}
	return "already " + l.Outcome.String()
}

// Line returns the location of the line in LANES.md.
func (l Landing) Line() ident.Line { return l.Register.Line(register.RegisterPath, l.Ordinal) }

// RepoName returns the repository in lower case, or "" if the line names no repository.
func (l Landing) RepoName() string { return register.Fold(record.Value(l.Repo)) }

// Object returns the pull request as repo#number. It returns "" for a freeze, and for a landing that names no
// repository.
func (l Landing) Object() string {
	if l.Repo == nil || l.PR == nil {
		return ""
	}
	return *l.Repo + "#" + *l.PR
}

// objectKey returns the key of the pull request that Object returns.
func (l Landing) objectKey() string { return l.Register.Object(l.Object()).Key }

func newLanding(kind string, line finding.MainLine, writtenLane string, note, reason *string) Landing {
	reg := line.Line.Register
	return Landing{
		Register: reg, Kind: kind, Lane: reg.Lane(writtenLane), Repo: record.NullIfEmpty(line.Spelling), UTC: record.NullIfEmpty(line.UTC),
		Note: record.Value(note), Reason: record.Value(reason), Ordinal: line.Line.Ordinal, PresentLane: line.PresentLane, Mains: line.Mains,
	}
}

// openLandings returns the open landings, then the open freezes, then the unpaired LANDED lines. Each group is in the
// order of its lines.
func (v *View) openLandings(ctx context.Context) ([]Landing, error) {
	open, err := v.OpenOnMains(ctx)
	toLandings := func(kind string, landings []*finding.Landing) []Landing {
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
	return slices.Concat(toLandings(register.Landing, open.Landings), freezes, toLandings(register.Landed, open.Unpaired)), err
}

// queuePlaces returns the places in freeze queues that pass a filter.
func (v *View) queuePlaces(ctx context.Context, wanted listFilter) ([]Landing, error) {
	open, err := v.OpenOnMains(ctx)
	isWanted := func(line finding.MainLine) bool { return wanted.passesLandingOrFreeze(line.PresentLane, line.Mains) }
	places := []Landing{}
	if err != nil || !slices.ContainsFunc(open.Queue, isWanted) {
		return places, err
	}
	ended, err := v.endedLanes(ctx)
	for _, place := range open.QueuePlaces(ended) {
		if isWanted(place.MainLine) {
			queued := newLanding(register.QueuedHold, place.MainLine, place.PresentLane.Name, nil, nil)
			queued.Place, queued.Waiting = place.Number, place.Waiting
			places = append(places, queued)
		}
	}
	return places, err
}

// Landings asks what is landing and what is frozen now, in Repo or, if that is empty, in any repository.
type Landings struct{ Repo string }

// Ask returns the open landings, the open freezes and the unpaired LANDED lines. Without a Repo, a member's view lists
// only the member's lines and counts the rest in a note.
func (q Landings) Ask(ctx context.Context, v *View) (Answer[Landing], error) {
	answer := Answer[Landing]{EmptyMessage: "no landing or freeze is open", readsOnlyLanesMD: true}
	repo, err := v.RepoName(q.Repo)
	if err != nil {
		return answer, err
	}
	all, err := v.openLandings(ctx)
	if err != nil {
		return answer, err
	}
	if repo == "" && v.Member != nil {
		ofMember := lists.Where(all, func(l Landing) bool { return l.Register == v.Member })
		answer.EmptyMessage = "no landing or freeze of " + v.Member.Short + " is open"
		answer.Notes, all = countNote(OthersHaveLandingsOrFreezes, len(all)-len(ofMember)), ofMember
	}
	answer.Items = lists.Where(all, func(l Landing) bool { return matchesFilter(repo, l.RepoName()) })
	presumed := presumedRepoNotes(all, repo)
	answer.Notes = append(answer.Notes, presumed...)
	if len(answer.Items) > 0 {
		if repo != "" {
			answer.Notes = append(answer.Notes, freezeWithoutRepoNotes(all)...)
		}
		return answer, nil
	}
	answer.Incomplete = repo != "" && !v.seesAllLinesOn(repo)
	// Nothing was found, but a line whose repository is missing or presumed, or that does not count, may still be a
	// landing or freeze here. Mention those lines.
	if withoutRepo := lists.Where(all, func(l Landing) bool { return l.Repo == nil }); len(withoutRepo) > 0 {
		answer.EmptyMessage = fmt.Sprintf("no open landing or freeze names %s, but %d name no repository; see `lanes-index landings`", repo, len(withoutRepo))
	}
	if len(presumed) > 0 {
		answer.EmptyMessage = "no open landing or freeze names " + repo + " for certain"
	}
	problems, err := v.Rows.RegisterProblems(ctx)
	answer.Notes = append(answer.Notes, countNote(LandingOrFreezeLinesDoNotCount, len(lists.Where(problems, finding.IsLostLandingOrFreezeLine)))...)
	answer.Notes = append(answer.Notes, v.firstIllegibleFileNotes(problems)...)
	return answer, cmp.Or(err, v.checkRepoIsKnown(ctx, q.Repo))
}

// presumedRepoNotes returns notes for the first few open landings and freezes that are only presumed to be about one of
// the repositories.
func presumedRepoNotes(open []Landing, repos ...string) (notes []Note) {
	for _, l := range open {
		at := slices.IndexFunc(repos, l.Mains.Has)
		if at >= 0 && l.Kind != register.Landed && !slices.Contains(repos, l.RepoName()) {
			notes = append(notes, Note{Kind: RepoIsOnlyPresumed, Line: l.Line(), Lane: l.PresentLane, About: repos[at]})
		}
	}
	return lists.First(notes, maxNotesOfAKind)
}

// freezeWithoutRepoNotes returns a note that counts the open freezes with no named or presumed repository, since those
// freezes may be on any repository. It returns nil if there are none.
func freezeWithoutRepoNotes(open []Landing) []Note {
	withoutRepo := lists.Where(open, func(l Landing) bool { return l.Kind == register.Hold && l.Repo == nil && len(l.Mains.Presumed()) == 0 })
	return countNote(FreezesNameNoRepo, len(withoutRepo))
}
