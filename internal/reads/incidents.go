package reads

import (
	"context"
	"slices"
	"strings"
	"time"

	"lanes-index/internal/fault"
	"lanes-index/internal/finding"
	"lanes-index/internal/incident"
	"lanes-index/internal/lists"
	"lanes-index/internal/record"
	"lanes-index/internal/register"
)

// Incidents asks what somebody has to do, most pressing first.
type Incidents struct {
	Lane, Repo, Kind string
	// All lists the tidy ones too.
	All bool
	// Trees, if it is not nil, is where to look for unsaved work.
	Trees *Trees
}

// IncidentKinds spells the kinds.
func IncidentKinds() []string {
	return lists.Distinct(incident.Kinds, func(kind incident.Kind) string { return string(kind) })
}

const breachesLast = 24 * time.Hour

// Ask is a Question.
func (q Incidents) Ask(ctx context.Context, v *View) (Answer[incident.Incident], error) {
	answer := Answer[incident.Incident]{elsewhere: q.countElsewhere}
	if q.Kind != "" && !slices.Contains(IncidentKinds(), q.Kind) {
		return answer, fault.BadInput.Errorf("%w", unknown("kind", q.Kind, IncidentKinds(), "the kinds are "+strings.Join(IncidentKinds(), ", ")))
	}
	wanted, err := v.filter(ctx, q.Lane, q.Repo)
	if err != nil {
		return answer, err
	}
	facts, err := v.Facts(ctx, wanted.lanes, v.Now.Add(-breachesLast), q.Trees)
	if err != nil {
		return answer, err
	}
	matching := lists.Where(wanted.incidents(facts), func(i incident.Incident) bool { return matches(q.Kind, string(i.Kind)) })
	answer.Items = lists.Where(matching, func(i incident.Incident) bool { return q.All || i.Level != incident.Tidy })
	doubts := v.doubtTrees(q.Trees, facts)
	answer.Notes = append(counting(MoreToTidy, len(matching)-len(answer.Items)), doubts...)
	if len(answer.Items) > 0 {
		return answer, nil
	}
	answer.Nothing = q.nothing(v.asOf(ctx), len(doubts) > 0)
	return answer, v.checkRepo(ctx, q.Repo)
}

// incidents has those of every level that name or block one of the lanes, and of which some part is in the repository.
func (f filter) incidents(facts finding.Facts) []incident.Incident {
	return lists.Where(incident.Group(facts), func(i incident.Incident) bool {
		return (f.lanes == nil || slices.ContainsFunc(f.lanes, i.Involves)) && (f.repo == "" || i.IsIn(f.repo))
	})
}

func (q Incidents) nothing(asOf string, inDoubt bool) string {
	switch {
	case q.Kind == string(incident.UnsavedWork) && q.Trees == nil:
		return "unsaved work is not looked for without --worktrees"
	case inDoubt:
		return "no incident is known, as of " + asOf
	case q.Lane != "" || q.Repo != "" || q.Kind != "":
		return "no incident matches, as of " + asOf
	}
	return "nothing to do, as of " + asOf
}

// asOf says how far an answer of nothing can be trusted.
func (v *View) asOf(ctx context.Context) string {
	if v.Commit == "" {
		return "when each register was indexed"
	}
	commit := "register@" + record.ShortSHA(v.Commit)
	if v.Checkout == nil {
		return commit
	}
	fetched := v.Checkout.Repo().LastFetch(ctx)
	if fetched.IsZero() {
		return commit + " (no fetch is on record)"
	}
	return commit + " (fetched " + register.Stamp(fetched) + ")"
}
