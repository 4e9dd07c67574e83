package reads

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"lanes-index/internal/fault"
	"lanes-index/internal/lists"
	"lanes-index/internal/record"
	"lanes-index/internal/register"
	"lanes-index/internal/rules"
)

// Figures are those of one repository or lane, or of one day.
type Figures struct {
	From
	Name   string `json:"name"`
	Landed int    `json:"landed"`
	// These two are nil if no landing has both of its stamps.
	LandingMedian *int64 `json:"landing_median_seconds"`
	LandingP90    *int64 `json:"landing_p90_seconds"`
	Claims        int64  `json:"claims"`
	Takeovers     int64  `json:"takeovers"`
	Frozen        int64  `json:"frozen_seconds"`
	// LandedUnmatched counts the LANDED lines of pull requests that have no LANDING at all. They are not in Landed.
	LandedUnmatched int `json:"landed_unmatched"`

	durations []int64
	freezes   []rules.Window
}

// Report asks for figures over a window, which is the last 7 days unless told.
type Report struct {
	Since, Until string
	By           string // repo or lane
}

const day = int64(24 * time.Hour / time.Second)

// Window is the time that the report covers.
func (q Report) Window(v *View) (rules.Window, error) {
	window, err := v.window(q.Since, q.Until)
	end := window.Until
	if q.Until == "" {
		end = v.Now.Unix()
		window.Until = end + 1 // with what was written this second
	}
	if q.Since == "" {
		window.Since = end - 7*day
	}
	return window, err
}

// tally gathers figures under names.
type tally struct {
	window  rules.Window
	figures map[string]*Figures
	// undated and unnamed count what is left out.
	undated, unnamed int64
}

func (t *tally) of(name string) *Figures {
	if name == "" {
		t.unnamed++
		return &Figures{}
	}
	if t.figures[name] == nil {
		t.figures[name] = &Figures{Name: name}
	}
	return t.figures[name]
}

func (t *tally) addLanding(row record.Landing, name func() string) {
	switch {
	case row.State != record.Landed:
	case row.ClosedEpoch == nil:
		t.undated++
	case t.window.Holds(*row.ClosedEpoch):
		figures := t.of(name())
		figures.Landed++
		if row.TimedEpoch == nil {
			t.undated++
		} else {
			figures.durations = append(figures.durations, max(*row.ClosedEpoch-*row.TimedEpoch, 0))
		}
	}
}

// unmatchedOf keeps the stray LANDED lines whose pull request has no LANDING.
// Where either line names no repository, the lane tells whether it is the same one.
func unmatchedOf(rows record.Set) []record.StrayLanding {
	if len(rows.StrayLandings) == 0 {
		return nil
	}
	number := func(pr string) string { return strings.TrimLeft(pr, "0") }
	byNumber := lists.GroupBy(rows.Landings, func(row record.Landing) string { return number(row.PR) })
	return lists.Where(rows.StrayLandings, func(stray record.StrayLanding) bool {
		return !slices.ContainsFunc(byNumber[number(stray.PR)], func(row record.Landing) bool {
			if row.Repo == nil || stray.Repo == nil {
				return row.State != record.Unpaired && row.Lane == stray.Lane
			}
			return row.State != record.Unpaired && *row.Repo == *stray.Repo
		})
	})
}

func (t *tally) addFreeze(row record.Freeze, name string, now int64) {
	end := row.ClosedEpoch
	if row.State == record.Open {
		end = &now
	}
	switch {
	case row.ClosedEpoch != nil && *row.ClosedEpoch < t.window.Since:
	case end == nil || row.OpenedEpoch == nil:
		t.undated++
	default:
		inside := rules.Window{Since: max(*row.OpenedEpoch, t.window.Since), Until: min(*end, t.window.Until)}
		if inside.Since < inside.Until {
			figures := t.of(name)
			figures.freezes = append(figures.freezes, inside)
		}
	}
}

func (t *tally) addClaims(count rules.ClaimCount, name string) {
	t.undated += count.Total - count.Dated
	switch {
	case count.Dated == 0:
	case name == "":
		t.unnamed += count.Dated
	case count.Verb == register.Claimed:
		t.of(name).Claims += count.Dated
	default:
		t.of(name).Takeovers += count.Dated
	}
}

// finish lists the figures by name.
func (t *tally) finish() []Figures {
	var all []Figures
	for _, name := range slices.Sorted(maps.Keys(t.figures)) {
		f := t.figures[name]
		slices.Sort(f.durations)
		f.LandingMedian, f.LandingP90, f.Frozen = nearestRank(f.durations, 50), nearestRank(f.durations, 90), covered(f.freezes)
		all = append(all, *f)
	}
	return all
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

// Ask is a Question. The busiest come first.
func (q Report) Ask(ctx context.Context, v *View) (Answer[Figures], error) {
	answer := Answer[Figures]{merge: q.merge}
	if !slices.Contains([]string{"", "repo", "lane"}, q.By) {
		return answer, fault.BadInput.Errorf("--by %s is neither repo nor lane", q.By)
	}
	name := func(lane string, repo *string) string {
		if q.By == "lane" {
			return lane
		}
		return record.Value(repo)
	}
	t, rows, err := q.load(ctx, v)
	if err != nil {
		return answer, err
	}
	claims, err := v.rows.CountClaims(ctx, t.window)
	for _, row := range rows.Landings {
		t.addLanding(row, func() string { return name(row.Lane, row.Repo) })
	}
	unmatched, unplaced := 0, int64(0)
	for _, row := range unmatchedOf(rows) {
		switch {
		case row.Epoch == nil:
			t.undated++
		case t.window.Holds(*row.Epoch):
			unmatched++
			unplaced += record.Flag(row.Repo == nil)
			if of := name(row.Lane, row.Repo); of != "" {
				t.of(of).LandedUnmatched++
			}
		}
	}
	for _, row := range rows.Freezes {
		t.addFreeze(row, name(row.Lane, row.Repo), v.Now.Unix())
	}
	for _, count := range claims {
		t.addClaims(count, name(record.Value(count.Lane), count.Repo))
	}
	answer.Items = t.finish()
	slices.SortStableFunc(answer.Items, busiestFirst)
	answer.Nothing = "nothing was landed, claimed or frozen in that time; --since reaches further back"
	if unmatched > 0 {
		answer.Notes = append(answer.Notes, fmt.Sprintf(
			"%d LANDED line(s) are of pull requests that have no LANDING, and are not counted as landed; %d of them name no repository", unmatched, unplaced))
	}
	if t.undated > 0 {
		answer.Notes = append(answer.Notes, fmt.Sprintf("%d landing(s), freeze(s) or claim(s) have no usable stamp, and are left out of the figures", t.undated))
	}
	if t.unnamed > 0 {
		answer.Notes = append(answer.Notes, fmt.Sprintf("%d landing(s), freeze(s) or claim(s) name no repository; --by lane counts them", t.unnamed))
	}
	return answer, err
}

func (q Report) load(ctx context.Context, v *View) (*tally, record.Set, error) {
	window, err := q.Window(v)
	if err != nil {
		return nil, record.Set{}, err
	}
	if v.during == nil || v.duringWindow != window {
		rows, err := v.rows.During(ctx, window)
		if err != nil {
			return nil, rows, err
		}
		v.during, v.duringWindow = &rows, window
	}
	return &tally{window: window, figures: map[string]*Figures{}}, *v.during, nil
}
