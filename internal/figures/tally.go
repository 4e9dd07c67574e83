package figures

import (
	"cmp"
	"slices"

	"lanes-index/internal/finding"
	"lanes-index/internal/ident"
	"lanes-index/internal/loader"
	"lanes-index/internal/register"
)

// heading is what a row is about: a lane of one register, or a repository or a period of them all.
type heading struct {
	of   *ident.Register
	name string
}

// tally gathers figures under headings.
type tally struct {
	rows    map[heading]*Row
	omitted Omitted
}

func (t *tally) row(h heading) *Row {
	if t.rows[h] == nil {
		t.rows[h] = &Row{Register: h.of, Name: h.name}
	}
	return t.rows[h]
}

func (t *tally) addLanded(under heading, p *finding.Pull) {
	if timed := p.TimedLanding(); timed != nil && timed.TimedEpoch == nil && !p.Merge.RecordedLate {
		t.omitted.Undated++
	}
	if under.name == "" {
		t.omitted.Unnamed++
		return
	}
	row := t.row(under)
	row.Landed++
	if seconds := p.LandingSeconds(); seconds != nil {
		row.durations = append(row.durations, *seconds)
	}
}

func (t *tally) addFrozen(under heading, seconds int64) {
	if seconds > 0 {
		t.row(under).Frozen = seconds
	}
}

func (t *tally) addClaims(under heading, count loader.ClaimCount) {
	t.omitted.Undated += int(count.Total - count.Dated)
	switch {
	case count.Dated == 0:
	case under.name == "":
		t.omitted.Unnamed += int(count.Dated)
	case count.Verb == register.Claimed:
		t.row(under).Claims += count.Dated
	default:
		t.row(under).Takeovers += count.Dated
	}
}

func (t *tally) byName() (all []Row) {
	for _, row := range t.rows {
		slices.Sort(row.durations)
		row.LandingMedian, row.LandingP90 = nearestRank(row.durations, 50), nearestRank(row.durations, 90)
		all = append(all, *row)
	}
	slices.SortFunc(all, func(a, b Row) int {
		return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(a.Register.Source, b.Register.Source))
	})
	return all
}

func (t *tally) busiestFirst() []Row {
	all := t.byName()
	slices.SortStableFunc(all, func(a, b Row) int { return cmp.Compare(b.Landed, a.Landed) })
	return all
}

func nearestRank(sorted []int64, percent int) *int64 {
	if len(sorted) == 0 {
		return nil
	}
	return &sorted[(percent*len(sorted)+99)/100-1]
}
