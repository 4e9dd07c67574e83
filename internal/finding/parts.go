package finding

import (
	"cmp"
	"slices"

	"lanes-index/internal/ident"
	"lanes-index/internal/lists"
	"lanes-index/internal/record"
)

// LandingPart describes what one lane did towards landing a pull request, and how that turned out.
type LandingPart struct {
	*Pull
	// Standing says in a few words how the lane's landing turned out. IsOpen means that the landing is still under way.
	Standing string
	IsOpen   bool
	// Seconds is how long the landing took. It is nil unless this lane landed the pull request and the stamps are
	// usable.
	Seconds *int64
	// UTC is the stamp of the lane's LANDED, or of its last LANDING if the lane did not land the pull request.
	UTC string
	// ordinal is the position in LANES.md of the line that UTC comes from.
	ordinal int64
}

// Involving returns the pull requests that a lane has landed, or has tried to.
func (ps Pulls) Involving(lane ident.Lane) []*Pull {
	return lists.Where(ps.All, func(p *Pull) bool { return p.landedBy(lane) || p.latestLandingOf(lane) != nil })
}

func (p *Pull) landedBy(lane ident.Lane) bool { return p.Merge != nil && p.Merge.Lane == lane }

func (p *Pull) latestLandingOf(lane ident.Lane) *record.Landing {
	return p.latestLanding(func(l *pullLine) bool { return l.lane == lane })
}

// LandingPartsOf returns a lane's part in each pull request: the open landings first, and then the most recent first.
// pulls must come from Pulls.Involving, and ReadLogs must have been called on each.
func LandingPartsOf(lane ident.Lane, pulls []*Pull) []LandingPart {
	parts := lists.Map(pulls, func(p *Pull) LandingPart { return p.landingPartOf(lane) })
	slices.SortFunc(parts, func(a, b LandingPart) int {
		return cmp.Or(cmp.Compare(record.Flag(b.IsOpen), record.Flag(a.IsOpen)), cmp.Compare(b.ordinal, a.ordinal))
	})
	return parts
}

func (p *Pull) landingPartOf(lane ident.Lane) LandingPart {
	if p.landedBy(lane) {
		part := LandingPart{Pull: p, Standing: HasLanded, Seconds: p.LandingSeconds(), UTC: record.Value(stampOf(p.Merge.Epoch)), ordinal: p.Merge.Line.Ordinal}
		if !p.HasLanding() {
			part.Standing += ", with no LANDING"
		}
		return part
	}
	landing := p.latestLandingOf(lane)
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
