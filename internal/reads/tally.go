package reads

import (
	"cmp"
	"slices"

	"lanes-index/internal/ident"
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
	window  rules.Window
	figures map[heading]*Figures
	// undated and unnamed count what is left out.
	undated, unnamed int64
	// unmatched counts the LANDED lines that have no LANDING, and unplaced those of them that name no repository.
	unmatched, unplaced int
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
	switch {
	case end == nil || row.OpenedEpoch == nil:
		t.undated++
	default:
		inside := rules.Window{Since: max(*row.OpenedEpoch, t.window.Since), Until: min(*end, t.window.Until)}
		if inside.Since < inside.Until {
			figures := t.of(under)
			figures.freezes = append(figures.freezes, inside)
		}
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

// covered is the time inside at least one of the windows.
func covered(windows []rules.Window) (seconds int64) {
	slices.SortFunc(windows, func(a, b rules.Window) int { return cmp.Compare(a.Since, b.Since) })
	reached := rules.AllTime.Since
	for _, window := range windows {
		if window.Until > reached {
			seconds += window.Until - max(window.Since, reached)
			reached = window.Until
		}
	}
	return seconds
}
