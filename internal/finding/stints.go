package finding

import (
	"slices"
	"time"

	"lanes-index/internal/ident"
	"lanes-index/internal/lists"
	"lanes-index/internal/rules"
)

// Stint is the period for which a freeze or a landing lasted on a repository's main. A stint that is still open lasts
// until now.
type Stint struct {
	Lane ident.Lane
	Line ident.Line
	// PR is the number of the pull request for a landing, and is empty for a freeze.
	PR       string
	From, To int64
	// InFreeze marks a landing that merged, or is under way, inside another lane's freeze.
	InFreeze bool
}

// Seconds returns the length of the stint.
func (s Stint) Seconds() int64 { return s.To - s.From }

// MainHistory holds the freezes and landings on the repositories' main branches during a window of time.
type MainHistory struct {
	Window  rules.Window
	Now     time.Time
	Freezes *FreezeAccount
	// Landed holds the pull requests that landed in the window.
	Landed   []*Pull
	Breaches FreezeBreaches
	// Open holds the open landings and freezes. The Outcome of each landing must already be set.
	Open *OpenOnMains
}

// StintsOn returns the stints of a repository's freezes, and then of its landings. It leaves out any stint that lacks a
// stamp or lies wholly outside the window.
func (h MainHistory) StintsOn(repo string) (stints []Stint) {
	add := func(s Stint, from, to *int64) {
		if from != nil && to != nil && *to >= h.Window.Since && *from < h.Window.Until {
			s.From, s.To = min(*from, *to), *to
			stints = append(stints, s)
		}
	}
	for _, freeze := range h.Freezes.On(repo) {
		if period, dated := h.Freezes.PeriodOf(freeze, repo); dated {
			add(Stint{Lane: freeze.PresentLane, Line: freeze.Line}, &period.Since, &period.Until)
		}
	}
	breaching := h.Breaches.Lines()
	landed := lists.Where(h.Landed, func(p *Pull) bool { return rules.Mains{Named: p.Repo}.Has(repo) })
	slices.SortFunc(landed, func(a, b *Pull) int { return a.Merge.Line.Compare(b.Merge.Line) })
	for _, p := range landed {
		began := p.Merge.Epoch // A landing with no known duration becomes a stint of zero length.
		if p.LandingSeconds() != nil {
			began = p.LandingStart()
		}
		add(Stint{Lane: p.Merge.Lane, Line: p.Merge.Line, PR: p.Number, InFreeze: breaching.lines[p.Merge.Line]}, began, p.Merge.Epoch)
	}
	for _, l := range h.Open.Landings {
		if l.IsUnderWay() && l.Mains.Has(repo) {
			inFreeze := h.Open.FrozenAgainst(l.PresentLane, l.Mains).Lanes > 0
			add(Stint{Lane: l.PresentLane, Line: l.Line, PR: l.Row.PR, InFreeze: inFreeze}, l.Row.TimedEpoch, new(h.Now.Unix()))
		}
	}
	return stints
}
