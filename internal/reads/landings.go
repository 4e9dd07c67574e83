package reads

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"lanes-index/internal/lists"
	"lanes-index/internal/record"
	"lanes-index/internal/register"
)

// Landing is an open LANDING, an open freeze (HOLD), or a LANDED that paired with nothing.
type Landing struct {
	From
	Kind    string  `json:"kind"`
	Lane    string  `json:"lane"`
	Repo    *string `json:"repo"`
	PR      *string `json:"pr"`
	UTC     *string `json:"utc"`
	Stale   bool    `json:"stale"`
	Note    string  `json:"note"`
	Ordinal int64   `json:"ordinal"`

	// PresentLane is the lane's name now. Lane is as the line has it.
	PresentLane string `json:"-"`
}

// RepoName is the repository in lower case, or is empty if the line names none.
func (l Landing) RepoName() string { return register.Fold(record.Value(l.Repo)) }

// Object is the pull request, or is empty for a freeze and for a landing that names no repository.
func (l Landing) Object() string {
	if l.Repo == nil || l.PR == nil {
		return ""
	}
	return *l.Repo + "#" + *l.PR
}

// openLandings has the open landings, then the open freezes, then the unpaired LANDED lines, each in file order.
func (v *View) openLandings(ctx context.Context) ([]Landing, error) {
	rows, err := v.loadUnsettled(ctx)
	var all []Landing
	for _, row := range rows.Landings {
		landing := Landing{
			Kind: register.Landed, Lane: row.WrittenLane, Repo: row.RepoSpelling, PR: &row.PR, UTC: row.AttemptUTC,
			Note: record.Value(row.Note), Ordinal: row.Ordinal, PresentLane: row.Lane,
		}
		if row.State == record.Open {
			landing.Kind, landing.Stale = register.Landing, v.olderThan(record.Value(row.AttemptUTC), v.StaleLanding)
		}
		all = append(all, landing)
	}
	for _, row := range rows.Freezes {
		all = append(all, Landing{
			Kind: register.Hold, Lane: row.WrittenLane, Repo: row.RepoSpelling, UTC: row.OpenedUTC,
			Note: record.Value(row.Note), Ordinal: row.Ordinal, PresentLane: row.Lane,
		})
	}
	slices.SortFunc(all, func(a, b Landing) int { return cmp.Or(byKind(a, b), cmp.Compare(a.Ordinal, b.Ordinal)) })
	return all, err
}

func byKind(a, b Landing) int {
	order := []string{register.Landing, register.Hold, register.Landed}
	return cmp.Compare(slices.Index(order, a.Kind), slices.Index(order, b.Kind))
}

// Landings asks what is landing and frozen now.
type Landings struct{ Repo string }

// Ask is a Question.
func (q Landings) Ask(ctx context.Context, v *View) (Answer[Landing], error) {
	answer := Answer[Landing]{Nothing: "no landing or freeze is open", merge: mergeLandings}
	all, err := v.openLandings(ctx)
	if err != nil {
		return answer, err
	}
	repo := v.repoName(q.Repo)
	if repo != "" {
		answer.elsewhere = v.lookFor(nil, repo)
	}
	answer.Items = lists.Where(all, func(l Landing) bool { return matches(repo, l.RepoName()) })
	if len(answer.Items) > 0 {
		return answer, nil
	}
	// Nothing is open only as far as the lines can be read.
	if unplaced := lists.Where(all, func(l Landing) bool { return l.Repo == nil }); len(unplaced) > 0 {
		answer.Nothing = fmt.Sprintf("no open landing or freeze names %s, but %d name no repository; see `lanes-index landings`", repo, len(unplaced))
	}
	problems, err := v.rows.RegisterProblems(ctx)
	if misses := lists.Where(problems, isLostInRegister); len(misses) > 0 {
		answer.Notes = []string{fmt.Sprintf("%d line(s) of %s were meant as landings or freezes and do not count; see `lanes-index check`", len(misses), register.RegisterPath)}
	}
	return answer, cmp.Or(err, v.checkRepo(ctx, q.Repo))
}
