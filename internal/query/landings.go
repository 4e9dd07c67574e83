package query

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"lanes-index/internal/record"
	"lanes-index/internal/register"
)

// Landing is an open LANDING, an open freeze (HOLD), or a LANDED that paired with nothing.
type Landing struct {
	Kind    string  `json:"kind"`
	Lane    string  `json:"lane"`
	Repo    *string `json:"repo"`
	PR      *string `json:"pr"`
	UTC     *string `json:"utc"`
	Stale   bool    `json:"stale"`
	Note    string  `json:"note"`
	Ordinal int64   `json:"ordinal"`
}

// openSet holds what each lane has open, for one PR or for no PR, latest last.
type openSet map[laneAndPR][]Landing

type laneAndPR struct{ lane, pr string }

// find returns the position of what is open on line's repository or, if line
// names none and orLatest is set, of the latest.
func (s openSet) find(key laneAndPR, line Landing, orLatest bool) int {
	if line.Repo == nil && orLatest {
		return len(s[key]) - 1
	}
	return slices.IndexFunc(s[key], func(open Landing) bool { return sameName(record.Value(open.Repo), record.Value(line.Repo)) })
}

func (s openSet) close(key laneAndPR, at int) {
	if at >= 0 {
		s[key] = slices.Delete(s[key], at, at+1)
	}
}

// open adds a line, or refreshes the one that is open on its repository, which keeps its spelling.
func (s openSet) open(key laneAndPR, line Landing) {
	if at := s.find(key, line, false); at >= 0 {
		line.Repo = s[key][at].Repo
		s.close(key, at)
	}
	s[key] = append(s[key], line)
}

// pairing walks the register lines in file order.
type pairing struct {
	landings, freezes openSet
	unpaired          []Landing
}

func (p *pairing) landing(line Landing) {
	key := laneAndPR{register.Fold(line.Lane), *line.PR}
	switch at := p.landings.find(key, line, true); {
	case line.Kind == register.Landing:
		p.landings.open(key, line)
	case line.Kind != register.Landed:
		// The shell lets these close nothing, so the landing stays, and says so.
		if at >= 0 {
			p.landings[key][at].Note = fmt.Sprintf("%s at line %d closes nothing", line.Kind, line.Ordinal)
		}
	case at >= 0:
		p.landings.close(key, at)
	case len(p.landings[key]) > 0:
		line.Note = "unpaired: the LANDING is open on " + cmp.Or(record.Value(p.landings[key][0].Repo), "no repository")
		p.unpaired = append(p.unpaired, line)
	}
}

func (p *pairing) freeze(line Landing) {
	key := laneAndPR{lane: register.Fold(line.Lane)}
	switch at := p.freezes.find(key, line, true); line.Kind {
	case register.Hold:
		line.PR = nil // a number in a freeze's prose is not what it freezes
		p.freezes.open(key, line)
	case register.HoldRefresh, register.HoldRunID:
		if at >= 0 {
			p.freezes[key][at].Note = fmt.Sprintf("continued at line %d", line.Ordinal)
		}
	case register.HoldReleased, register.HoldWithdrawn, register.HoldExpired:
		p.freezes.close(key, at)
	}
}

// Landings returns the open landings, then the open freezes, then the unpaired
// LANDED lines, each in file order. A repo narrows them.
func (r Register) Landings(ctx context.Context, repo string) ([]Landing, error) {
	entries, err := r.Records.Entries(ctx)
	if err != nil {
		return nil, err
	}
	lines := make([]Landing, 0, len(entries))
	for _, row := range entries {
		if row.Lane != nil {
			lines = append(lines, Landing{
				Kind: record.Value(row.Kind), Lane: *row.Lane, PR: row.PR, UTC: row.UTC, Ordinal: record.Value(row.Ordinal),
				Repo: record.NullIfEmpty(r.Repos.Resolve(record.Value(row.Repo))),
			})
		}
	}
	byOrdinal := func(a, b Landing) int { return cmp.Compare(a.Ordinal, b.Ordinal) }
	slices.SortFunc(lines, byOrdinal)
	p := pairing{landings: openSet{}, freezes: openSet{}}
	for _, line := range lines {
		switch line.Kind {
		case register.Landing, register.Landed, register.LandingWithdrawn, register.LandingExpired:
			if line.PR != nil {
				p.landing(line)
			}
		default:
			p.freeze(line)
		}
	}
	var answer []Landing
	for _, set := range []openSet{p.landings, p.freezes} {
		open := slices.Concat(slices.Collect(maps.Values(set))...)
		slices.SortFunc(open, byOrdinal)
		answer = append(answer, open...)
	}
	for i, line := range answer {
		answer[i].Stale = line.Kind == register.Landing && r.olderThan(record.Value(line.UTC), r.StaleLanding)
	}
	return slices.DeleteFunc(append(answer, p.unpaired...), func(line Landing) bool {
		return repo != "" && !sameName(record.Value(line.Repo), r.Repos.Resolve(repo))
	}), nil
}
