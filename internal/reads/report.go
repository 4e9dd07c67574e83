package reads

import (
	"cmp"
	"context"
	"slices"
	"time"

	"lanes-index/internal/fault"
	"lanes-index/internal/ident"
	"lanes-index/internal/lists"
	"lanes-index/internal/loader"
	"lanes-index/internal/record"
	"lanes-index/internal/rules"
)

// Figures are those of one repository or lane, or of one day.
type Figures struct {
	Register *ident.Register `json:"source,omitzero"`
	Name     string          `json:"name"`
	Landed   int             `json:"landed"`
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

// Title is its name for a person.
func (f Figures) Title() string {
	if f.Register == ident.All {
		return f.Name
	}
	return f.Register.Lane(f.Name).String()
}

// Report asks for figures over a window, which is the last 7 days unless told.
type Report struct {
	Since, Until string
	By           string // repo or lane for Ask, and ByPull for Pulls
	Repo         string
}

// ByPull is the By of a report whose rows are pull requests.
const ByPull = "pr"

func (q Report) newTally(v *View) (*tally, error) {
	window, windowErr := q.Window(v)
	repo, repoErr := v.RepoName(q.Repo)
	return &tally{window: window, repo: repo, figures: map[heading]*Figures{}}, cmp.Or(windowErr, repoErr)
}

const day = int64(24 * time.Hour / time.Second)

// Window is the time that the report covers.
func (q Report) Window(v *View) (rules.Window, error) {
	window, err := v.Window(v.Now, q.Since, q.Until)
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

// Ask is a Question. The busiest come first.
func (q Report) Ask(ctx context.Context, v *View) (Answer[Figures], error) {
	answer := Answer[Figures]{Nothing: "nothing was landed, claimed or frozen in that time; --since reaches further back"}
	if !slices.Contains([]string{"", "repo", "lane"}, q.By) {
		return answer, fault.BadInput.Errorf("--by %s is not repo, lane or pr", q.By)
	}
	t, err := q.newTally(v)
	if err != nil {
		return answer, err
	}
	under := func(source, lane string, repo *string) heading {
		if q.By == "lane" {
			return heading{v.Registers.Of(source), lane}
		}
		return heading{v.whole(), record.Value(repo)}
	}
	landed, landedErr := t.loadLanded(ctx, v)
	freezes, freezesErr := v.Rows.Freezes(ctx, t.window.Since)
	claims, claimsErr := v.Rows.CountClaims(ctx, t.window)
	if err := cmp.Or(landedErr, freezesErr, claimsErr); err != nil {
		return answer, err
	}
	for _, row := range landed.Landings {
		t.addLanding(row, func() heading { return under(row.Source, row.Lane, row.Repo) })
	}
	for _, row := range landed.StrayLandings {
		t.addUnmatched(row, under(row.Source, row.Lane, row.Repo))
	}
	for _, row := range lists.Where(freezes, func(row record.Freeze) bool { return t.wants(row.Repo) }) {
		t.addFreeze(row, under(row.Source, row.Lane, row.Repo), v.Now.Unix())
	}
	for _, count := range lists.Where(claims, func(count loader.ClaimCount) bool { return t.wants(count.Repo) }) {
		t.addClaims(count, under(count.Source, record.Value(count.Lane), count.Repo))
	}
	answer.Items, answer.Notes = t.finish(), t.notes()
	slices.SortStableFunc(answer.Items, busiestFirst)
	if len(answer.Items) == 0 {
		return answer, v.checkRepo(ctx, q.Repo)
	}
	return answer, nil
}

// ByPeriod has the landing figures of each of some periods, by name. Period names the one that a time is in.
func (q Report) ByPeriod(ctx context.Context, v *View, periods []string, period func(epoch int64) string) ([]Figures, error) {
	t, err := q.newTally(v)
	if err != nil {
		return nil, err
	}
	for _, name := range periods {
		t.of(heading{v.whole(), name})
	}
	landed, err := v.Landed(ctx, t.window)
	for _, row := range landed.Landings {
		if t.wants(row.Repo) {
			t.addLanding(row, func() heading { return heading{v.whole(), period(*row.ClosedEpoch)} })
		}
	}
	return t.finish(), err
}

// unmatched keeps the stray LANDED lines whose pull request has no LANDING.
// Where either line names no repository, the lane tells whether it is the same one.
func (v *View) unmatched(ctx context.Context, strays []record.StrayLanding) ([]record.StrayLanding, error) {
	if len(strays) == 0 {
		return nil, nil
	}
	landings, err := v.Rows.LandingsNumbered(ctx, lists.Distinct(strays, func(row record.StrayLanding) string { return rules.Number(row.PR) }))
	paired := lists.Where(landings, func(row record.Landing) bool { return row.State != record.Unpaired })
	byNumber := lists.GroupBy(paired, func(row record.Landing) string { return rules.Number(row.PR) })
	return lists.Where(strays, func(stray record.StrayLanding) bool {
		return !slices.ContainsFunc(byNumber[rules.Number(stray.PR)], func(row record.Landing) bool {
			if row.Repo == nil || stray.Repo == nil {
				return row.Source == stray.Source && row.Lane == stray.Lane
			}
			return *row.Repo == *stray.Repo
		})
	}), err
}
