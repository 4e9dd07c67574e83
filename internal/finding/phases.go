package finding

import (
	"cmp"
	"slices"
	"time"

	"lanes-index/internal/ident"
	"lanes-index/internal/record"
	"lanes-index/internal/rules"
)

// Phases divides a pull request's time into work, review and landing. A time that the lines do not give is nil, and so
// is the length of a phase that has not ended. Its JSON fields are a contract.
type Phases struct {
	Register *ident.Register `json:"source,omitzero"`
	// Name is the pull request's name, such as "acme/kiln#21", or just "#21" if the landing names no repository.
	Name       string     `json:"name"`
	Lane       ident.Lane `json:"lane"`
	Attempts   int64      `json:"attempts"`
	ClaimedUTC *string    `json:"claimed_utc"`
	OpenedUTC  *string    `json:"opened_utc"`
	LandingUTC *string    `json:"landing_utc"`
	LandedUTC  *string    `json:"landed_utc"`
	Work       *int64     `json:"work_seconds"`
	Review     *int64     `json:"review_seconds"`
	Landing    *int64     `json:"landing_seconds"`
	// Frozen is how many seconds of the review and the landing so far were inside other lanes' freezes.
	// FreezeAccount.AddFrozen sets it.
	Frozen *int64 `json:"frozen_seconds"`

	// Unfinished is how many seconds the pull request has spent in its current phase, up to now or until it was closed.
	Unfinished *int64 `json:"-"`
	// Wait is the period of the review and the landing, within which Frozen is counted. It is nil if that period or the
	// repository is not known.
	Wait *rules.Window `json:"-"`
	Repo string        `json:"-"`
}

// Total returns the sum of the work, review and landing seconds. A phase that is not known counts as 0.
func (p Phases) Total() int64 {
	return record.Value(p.Work) + record.Value(p.Review) + record.Value(p.Landing)
}

// wasAttemptedBeforeMerge reports whether a landing's attempt came no later than the merge of its pull request. It is
// true if the pull request has not landed.
func (p *Pull) wasAttemptedBeforeMerge(l *pullLine, attempt *int64) bool {
	if p.Merge == nil || l.lane.Register == p.Merge.Line.Register && l.landing.Ordinal < p.Merge.Line.Ordinal {
		return true
	}
	return attempt != nil && p.Merge.Epoch != nil && *attempt <= *p.Merge.Epoch
}

// wasOpenAtMerge reports whether a landing was still open when its pull request first landed. A landing that a later,
// repeated LANDED closed counts as open, so that repeating a LANDED changes no figure in a report.
func (p *Pull) wasOpenAtMerge(l *pullLine) bool {
	switch {
	case l.merge == nil:
		return l.landing.State == record.Open
	case l.lane.Register == p.Merge.Line.Register:
		return l.merge.Line.Ordinal > p.Merge.Line.Ordinal
	}
	return record.Value(l.merge.Epoch) >= record.Value(p.Merge.Epoch)
}

// TimedLanding returns the landing whose first attempt starts the pull request's landing phase, or nil if there is
// none. It prefers the landing of the lane that merged the pull request. Otherwise it takes the latest landing that is
// not withdrawn, and is still open or was open at the merge.
func (p *Pull) TimedLanding() *record.Landing {
	if p.Merge != nil && p.Merge.closedLanding != nil {
		return p.Merge.closedLanding
	}
	canTime := func(l *pullLine) bool { return p.wasAttemptedBeforeMerge(l, l.landing.TimedEpoch) }
	ofMergingLane := p.latestLanding(func(l *pullLine) bool { return p.Merge != nil && l.lane == p.Merge.Lane && canTime(l) })
	return cmp.Or(ofMergingLane, p.latestLanding(func(l *pullLine) bool { return l.landing.Withdrawn == 0 && p.wasOpenAtMerge(l) && canTime(l) }))
}

// LandingStart returns the time from which the pull request's landing is timed, or nil if that is not known.
func (p *Pull) LandingStart() *int64 {
	if timed := p.TimedLanding(); timed != nil {
		return timed.TimedEpoch
	}
	return nil
}

// LandingSeconds returns how long the landing took. It is nil unless the pull request has landed, and the lines tell
// both when the landing began and when it merged.
func (p *Pull) LandingSeconds() *int64 { return secondsBetween(p.LandingStart(), p.Merge.When()) }

// Attempts counts every lane's LANDING lines for the pull request. It leaves out any landing that began after the pull
// request had landed.
func (p *Pull) Attempts() (count int64) {
	for _, l := range p.landings {
		if p.wasAttemptedBeforeMerge(l, l.landing.OpenedEpoch) {
			count += l.landing.Attempts
		}
	}
	return count
}

// Lane returns the lane that landed the pull request, or else the lane that is landing it or last tried to. It returns
// the zero Lane if no lane has tried.
func (p *Pull) Lane() ident.Lane {
	if p.Merge != nil {
		return p.Merge.Lane
	}
	timed := p.TimedLanding()
	for _, l := range slices.Backward(p.landings) {
		if timed == nil || l.landing == timed {
			return l.lane
		}
	}
	return ident.Lane{}
}

// Phases returns the lengths of the pull request's work, review and landing, listed under the given lane. beginning is
// what StartTimesOfPulls.Of returns for that lane. Frozen is left for FreezeAccount.AddFrozen to set.
func (p *Pull) Phases(lane ident.Lane, beginning PullStartTimes, now time.Time) Phases {
	claimed, opened, attempt, landed := beginning.Claimed, beginning.Opened, p.LandingStart(), p.Merge.When()
	phases := Phases{
		Register: lane.Register, Name: p.Name(), Lane: lane, Attempts: p.Attempts(), Repo: p.Repo,
		ClaimedUTC: stampOf(claimed), OpenedUTC: stampOf(opened), LandingUTC: stampOf(attempt), LandedUTC: stampOf(landed),
		Work: secondsBetween(claimed, opened), Review: secondsBetween(opened, attempt), Landing: secondsBetween(attempt, landed),
	}
	// A landing whose stamp is unusable has still begun, so the review has ended at an unknown time and Unfinished
	// stays nil.
	lastPhaseStart := cmp.Or(attempt, opened)
	switch {
	case p.Merge != nil || attempt == nil && p.TimedLanding() != nil:
	case p.Outcome == nil:
		phases.Unfinished = secondsBetween(lastPhaseStart, new(now.Unix()))
	default:
		phases.Unfinished = secondsBetween(lastPhaseStart, p.Outcome.epoch)
	}
	if lastPhaseSeconds := cmp.Or(phases.Landing, phases.Unfinished); p.Repo != "" && cmp.Or(phases.Review, lastPhaseSeconds) != nil {
		phases.Wait = &rules.Window{Since: *lastPhaseStart - record.Value(phases.Review), Until: *lastPhaseStart + record.Value(lastPhaseSeconds)}
	}
	return phases
}

// secondsBetween returns the seconds from one time to another, or nil if either time is nil. The result is never below
// 0, since two clocks can disagree.
func secondsBetween(from, to *int64) *int64 {
	if from == nil || to == nil {
		return nil
	}
	return new(max(*to-*from, 0))
}

// FreezesNeededBy says which freezes to load before calling AddFrozen on some pull requests: those on repo during
// window. repo is empty if the pull requests are in several repositories. anyWaited is false if no freezes are needed.
func FreezesNeededBy(pulls []Phases) (repo string, window rules.Window, anyWaited bool) {
	for _, pull := range pulls {
		switch {
		case pull.Wait == nil:
		case !anyWaited:
			repo, window, anyWaited = pull.Repo, *pull.Wait, true
		default:
			window = rules.Window{Since: min(window.Since, pull.Wait.Since), Until: max(window.Until, pull.Wait.Until)}
			if pull.Repo != repo {
				repo = ""
			}
		}
	}
	return repo, window, anyWaited
}

// AddFrozen sets Frozen on each pull request to the time that it has waited under other lanes' freezes.
func (a *FreezeAccount) AddFrozen(pulls []Phases) {
	byRepo := map[string][]*Phases{}
	for i := range pulls {
		if pull := &pulls[i]; pull.Wait != nil {
			byRepo[pull.Repo] = append(byRepo[pull.Repo], pull)
		}
	}
	for repo, waiting := range byRepo {
		for _, pull := range waiting {
			pull.Frozen = new(a.SecondsFrozenByOthers(pull.Lane, repo, *pull.Wait))
		}
	}
}
