package reads

import (
	"cmp"
	"context"
	"slices"

	"lanes-index/internal/ident"
	"lanes-index/internal/lists"
	"lanes-index/internal/loader"
	"lanes-index/internal/record"
	"lanes-index/internal/register"
	"lanes-index/internal/rules"
)

// heading is what a row of figures is about: a lane of one register, or a repository or a period of them all.
type heading struct {
	of   *ident.Register
	name string
}

// tally gathers figures under headings.
type tally struct {
	window rules.Window
	// repo, if it is not empty, is the only one that counts.
	repo    string
	figures map[heading]*Figures
	// undated and unnamed count what is left out.
	undated, unnamed int64
	// unmatched counts the LANDED lines that have no LANDING, and unplaced those of them that name no repository.
	unmatched, unplaced int
}

func (t *tally) wants(repo *string) bool { return matches(t.repo, record.Value(repo)) }

// loadLanded has the landings that count, and the LANDED lines that have no LANDING.
func (t *tally) loadLanded(ctx context.Context, v *View) (record.Set, error) {
	rows, err := v.Landed(ctx, t.window)
	if err != nil {
		return rows, err
	}
	if t.repo != "" {
		rows.Landings = lists.Where(rows.Landings, func(row record.Landing) bool { return t.wants(row.Repo) })
	}
	rows.StrayLandings, err = v.unmatched(ctx, lists.Where(rows.StrayLandings, func(row record.StrayLanding) bool { return t.wants(row.Repo) }))
	return rows, err
}

func (t *tally) of(h heading) *Figures {
	if h.name == "" {
		t.unnamed++
		return &Figures{}
	}
	if t.figures[h] == nil {
		t.figures[h] = &Figures{Register: h.of, Name: h.name}
	}
	return t.figures[h]
}

// addLanding asks for the heading only of one that has a stamp.
func (t *tally) addLanding(row record.Landing, under func() heading) {
	if row.ClosedEpoch == nil {
		t.undated++
		return
	}
	figures := t.of(under())
	figures.Landed++
	switch {
	case row.RecordedLate != 0: // nobody knows how long it took
	case row.TimedEpoch == nil:
		t.undated++
	default:
		figures.durations = append(figures.durations, max(*row.ClosedEpoch-*row.TimedEpoch, 0))
	}
}

func (t *tally) addUnmatched(row record.StrayLanding, under heading) {
	if row.Epoch == nil {
		t.undated++
		return
	}
	t.unmatched++
	if row.Repo == nil {
		t.unplaced++
	}
	if under.name != "" {
		t.of(under).LandedUnmatched++
	}
}

func (t *tally) addFreeze(row record.Freeze, under heading, now int64) {
	end := row.ClosedEpoch
	if row.State == record.Open {
		end = &now
	}
	if end == nil || row.OpenedEpoch == nil {
		t.undated++
		return
	}
	if inside := t.window.Within(rules.Window{Since: *row.OpenedEpoch, Until: *end}); inside.Since < inside.Until {
		figures := t.of(under)
		figures.freezes = append(figures.freezes, inside)
	}
}

func (t *tally) addClaims(count loader.ClaimCount, under heading) {
	t.undated += count.Total - count.Dated
	switch {
	case count.Dated == 0:
	case under.name == "":
		t.unnamed += count.Dated
	case count.Verb == register.Claimed:
		t.of(under).Claims += count.Dated
	default:
		t.of(under).Takeovers += count.Dated
	}
}

// finish lists the figures by name.
func (t *tally) finish() []Figures {
	var all []Figures
	for _, f := range t.figures {
		slices.Sort(f.durations)
		f.LandingMedian, f.LandingP90, f.Frozen = nearestRank(f.durations, 50), nearestRank(f.durations, 90), covered(f.freezes)
		all = append(all, *f)
	}
	slices.SortFunc(all, func(a, b Figures) int {
		return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(a.Register.Source, b.Register.Source))
	})
	return all
}

func (t *tally) notes() (notes []Note) {
	if t.unmatched > 0 {
		notes = []Note{{Kind: LandedUnmatched, Count: t.unmatched, Part: t.unplaced}}
	}
	return slices.Concat(notes, counting(Undated, int(t.undated)), counting(NameNoRepo, int(t.unnamed)))
}

func busiestFirst(a, b Figures) int { return cmp.Compare(b.Landed, a.Landed) }

func nearestRank(sorted []int64, percent int) *int64 {
	if len(sorted) == 0 {
		return nil
	}
	return &sorted[(percent*len(sorted)+99)/100-1]
}
