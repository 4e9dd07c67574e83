package finding

import (
	"cmp"
	"slices"
	"time"

	"lanes-index/internal/ident"
	"lanes-index/internal/record"
	"lanes-index/internal/rules"
)

// Phases says where one pull request's time went. What the lines do not tell is nil, and so is a phase that has not ended.
// Its JSON fields are a contract.
type Phases struct {
	Register *ident.Register `json:"source,omitzero"`
	// Name starts with its # if the landing names no repository.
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
	// Frozen is how much of its review and its landing, as far as they have come, lay inside other lanes' freezes. AddFrozen sets it.
	Frozen *int64 `json:"frozen_seconds"`

	// Unfinished is how long the phase that has not ended has lasted: until now, or until the pull request was closed.
	Unfinished *int64 `json:"-"`
	// Wait is the time of which Frozen is a part. It is nil if that or the repository is not known.
	Wait *rules.Window `json:"-"`
	Repo string        `json:"-"`
}

// Total adds up the phases that are known.
func (p Phases) Total() int64 {
	return record.Value(p.Work) + record.Value(p.Review) + record.Value(p.Landing)
}

// isBeforeMerge reports whether a landing had an attempt by the time that its pull request landed, if it has.
func (p *Pull) isBeforeMerge(l *pullLine, attempt *int64) bool {
	if p.Merge == nil || l.lane.Register == p.Merge.Line.Register && l.landing.Ordinal < p.Merge.Line.Ordinal {
		return true
	}
	return attempt != nil && p.Merge.Epoch != nil && *attempt <= *p.Merge.Epoch
}

// wasOpenAtMerge is true of a landing that only a further LANDED has closed, since such a line changes no figure.
func (p *Pull) wasOpenAtMerge(l *pullLine) bool {
	switch {
	case l.merge == nil:
		return l.landing.State == record.Open
	case l.lane.Register == p.Merge.Line.Register:
		return l.merge.Line.Ordinal > p.Merge.Line.Ordinal
	}
	return record.Value(l.merge.Epoch) >= record.Value(p.Merge.Epoch)
}

// TimedLanding returns the landing from whose first attempt it is timed, or nil. That is the one of the lane that landed it,
// or else the latest that is open and not withdrawn.
func (p *Pull) TimedLanding() *record.Landing {
	if p.Merge != nil && p.Merge.closed != nil {
		return p.Merge.closed
	}
	canTime := func(l *pullLine) bool { return p.isBeforeMerge(l, l.landing.TimedEpoch) }
	own := p.latest(func(l *pullLine) bool { return p.Merge != nil && l.lane == p.Merge.Lane && canTime(l) })
	return cmp.Or(own, p.latest(func(l *pullLine) bool { return l.landing.Withdrawn == 0 && p.wasOpenAtMerge(l) && canTime(l) }))
}

// Attempt is the time from which its landing is timed, or is nil.
func (p *Pull) Attempt() *int64 {
	if timed := p.TimedLanding(); timed != nil {
		return timed.TimedEpoch
	}
	return nil
}

// LandingSeconds is nil unless it has landed, and the lines tell both when that began and when it merged.
func (p *Pull) LandingSeconds() *int64 { return between(p.Attempt(), p.Merge.When()) }

// Attempts counts the LANDING lines of all its lanes, but for those of a landing that began after it had landed.
func (p *Pull) Attempts() (count int64) {
	for _, l := range p.landings {
		if p.isBeforeMerge(l, l.landing.OpenedEpoch) {
			count += l.landing.Attempts
		}
	}
	return count
}

// Lane is the one that landed it, or else the one that is landing it, or last tried to. It is no lane if none has.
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

// Phases has no Frozen yet. The lane is the one that the story is told of, and the beginning is that lane's.
func (p *Pull) Phases(lane ident.Lane, beginning Beginning, now time.Time) Phases {
	claimed, opened, attempt, landed := beginning.Claimed, beginning.Opened, p.Attempt(), p.Merge.When()
	phases := Phases{
		Register: lane.Register, Name: p.Name(), Lane: lane, Attempts: p.Attempts(), Repo: p.Repo,
		ClaimedUTC: stampOf(claimed), OpenedUTC: stampOf(opened), LandingUTC: stampOf(attempt), LandedUTC: stampOf(landed),
		Work: between(claimed, opened), Review: between(opened, attempt), Landing: between(attempt, landed),
	}
	// A landing whose stamp is unusable has begun all the same, so nobody knows how long the review took.
	reached := cmp.Or(attempt, opened)
	switch {
	case p.Merge != nil || attempt == nil && p.TimedLanding() != nil:
	case p.Outcome == nil:
		phases.Unfinished = between(reached, new(now.Unix()))
	default:
		phases.Unfinished = between(reached, p.Outcome.epoch)
	}
	if since := cmp.Or(phases.Landing, phases.Unfinished); p.Repo != "" && cmp.Or(phases.Review, since) != nil {
		phases.Wait = &rules.Window{Since: *reached - record.Value(phases.Review), Until: *reached + record.Value(since)}
	}
	return phases
}

// between is never below 0, since two clocks can disagree.
func between(from, to *int64) *int64 {
	if from == nil || to == nil {
		return nil
	}
	return new(max(*to-*from, 0))
}

// FreezesNeededBy says which freezes AddFrozen needs: those of a window, on one repository or, if that is empty, on any.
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

// AddFrozen works out how long each of some pull requests has waited under other lanes' freezes.
func (a *FreezeAccount) AddFrozen(pulls []Phases) {
	byRepo := map[string][]*Phases{}
	for i := range pulls {
		if pull := &pulls[i]; pull.Wait != nil {
			byRepo[pull.Repo] = append(byRepo[pull.Repo], pull)
		}
	}
	for repo, waiting := range byRepo {
		for _, pull := range waiting {
			pull.Frozen = new(a.SecondsAgainst(pull.Lane, repo, *pull.Wait))
		}
	}
}
