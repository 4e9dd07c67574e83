package figures

import (
	"cmp"
	"slices"

	"lanes-index/internal/finding"
	"lanes-index/internal/ident"
	"lanes-index/internal/loader"
	"lanes-index/internal/register"
)

// rowHeading identifies a report's row: a lane of one register, or a repository or a period across the registers.
type rowHeading struct {
	register *ident.Register
	name     string
}

// tally accumulates a report's rows by heading, and counts the items that fit no row.
type tally struct {
	rows    map[rowHeading]*Row
	omitted Omitted
}

// row returns the row for a heading, and creates it if there is none yet.
func (t *tally) row(h rowHeading) *Row {
	if t.rows[h] == nil {
		t.rows[h] = &Row{Register: h.register, Name: h.name}
	}
	return t.rows[h]
}

func (t *tally) addLanded(h rowHeading, p *finding.Pull) {
	if timed := p.TimedLanding(); timed != nil && timed.TimedEpoch == nil && !p.Merge.RecordedLate {
		t.omitted.Undated++
	}
	if h.name == "" {
		t.omitted.Unnamed++
		return
	}
	row := t.row(h)
	row.Landed++
	if seconds := p.LandingSeconds(); seconds != nil {
		row.landingSeconds = append(row.landingSeconds, *seconds)
	}
}

func (t *tally) addFrozen(h rowHeading, seconds int64) {
	if seconds > 0 {
		t.row(h).Frozen = seconds
	}
}

func (t *tally) addClaims(h rowHeading, count loader.ClaimCount) {
	t.omitted.Undated += int(count.Total - count.Dated)
	switch {
	case count.Dated == 0:
	case h.name == "":
		t.omitted.Unnamed += int(count.Dated)
	case count.Verb == register.Claimed:
		t.row(h).Claims += count.Dated
	default:
		t.row(h).Takeovers += count.Dated
	}
}

// rowsByName fills in each row's landing percentiles, and returns the rows sorted by name.
func (t *tally) rowsByName() (all []Row) {
	for _, row := range t.rows {
		slices.Sort(row.landingSeconds)
		row.LandingMedian, row.LandingP90 = percentile(row.landingSeconds, 50), percentile(row.landingSeconds, 90)
		all = append(all, *row)
	}
	slices.SortFunc(all, func(a, b Row) int {
		return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(a.Register.Source, b.Register.Source))
	})
	return all
}

func (t *tally) rowsBusiestFirst() []Row {
	all := t.rowsByName()
	slices.SortStableFunc(all, func(a, b Row) int { return cmp.Compare(b.Landed, a.Landed) })
	return all
}

// percentile returns a percentile of sorted values by the nearest-rank method, or nil if there are no values.
func percentile(sorted []int64, percent int) *int64 {
	if len(sorted) == 0 {
		return nil
	}
	return &sorted[(percent*len(sorted)+99)/100-1]
}
