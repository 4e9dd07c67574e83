package finding

import (
	"cmp"
	"slices"

	"lanes-index/internal/ident"
	"lanes-index/internal/lists"
	"lanes-index/internal/record"
)

// LandingPart is a lane's part in the landing of one pull request.
type LandingPart struct {
	*Pull
	// Standing says in a few words how that has turned out. IsOpen means that it has not yet.
	Standing string
	IsOpen   bool
	// Seconds is how long the landing took, if the lane landed it and the lines tell.
	Seconds *int64
	// UTC is the stamp of the lane's LANDED, or else of its last attempt.
	UTC string
	// ordinal is that line's.
	ordinal int64
}

// Involving returns the pull requests that a lane has landed, or has tried to.
func (ps Pulls) Involving(lane ident.Lane) []*Pull {
	return lists.Where(ps.All, func(p *Pull) bool { return p.landedBy(lane) || p.landingOf(lane) != nil })
}

func (p *Pull) landedBy(lane ident.Lane) bool { return p.Merge != nil && p.Merge.Lane == lane }

func (p *Pull) landingOf(lane ident.Lane) *record.Landing {
	return p.latest(func(l *pullLine) bool { return l.lane == lane })
}

// PartsOf takes the pull requests that involve a lane, with the logs read. It has the open ones first, and then the latest.
func PartsOf(lane ident.Lane, pulls []*Pull) []LandingPart {
	parts := lists.Map(pulls, func(p *Pull) LandingPart { return p.partOf(lane) })
	slices.SortFunc(parts, func(a, b LandingPart) int {
		return cmp.Or(cmp.Compare(record.Flag(b.IsOpen), record.Flag(a.IsOpen)), cmp.Compare(b.ordinal, a.ordinal))
	})
	return parts
}

func (p *Pull) partOf(lane ident.Lane) LandingPart {
	if p.landedBy(lane) {
		part := LandingPart{Pull: p, Standing: HasLanded, Seconds: p.LandingSeconds(), UTC: record.Value(stampOf(p.Merge.Epoch)), ordinal: p.Merge.Line.Ordinal}
		if !p.HasLanding() {
			part.Standing += ", with no LANDING"
		}
		return part
	}
	landing := p.landingOf(lane)
	part := LandingPart{Pull: p, Standing: landing.State, UTC: record.Value(landing.AttemptUTC), ordinal: landing.Ordinal}
	switch {
	case p.Outcome != nil:
		part.Standing = p.Outcome.String()
	case landing.State == record.Open && landing.Withdrawn != 0:
		part.Standing = record.Withdrawn
	default:
		part.IsOpen = landing.State == record.Open
	}
	return part
}
