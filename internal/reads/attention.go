package reads

import (
	"context"
	"slices"
	"strings"

	"lanes-index/internal/fault"
	"lanes-index/internal/finding"
	"lanes-index/internal/lists"
	"lanes-index/internal/record"
)

// Attention asks for the findings that a lead should look at. An empty Lane, Repo or Kind matches every finding.
type Attention struct{ Lane, Repo, Kind string }

// Ask returns the matching findings, most urgent kind first, and within a kind the oldest first.
func (q Attention) Ask(ctx context.Context, v *View) (Answer[finding.Finding], error) {
	answer := Answer[finding.Finding]{EmptyMessage: "nothing needs attention"}
	if q != (Attention{}) {
		answer.EmptyMessage = "nothing that needs attention matches"
	}
	if q.Kind != "" && !slices.Contains(finding.Kinds, finding.Kind(q.Kind)) {
		return answer, fault.BadInput.Errorf("%w", unknownNameError("kind", q.Kind, finding.KindNames(), "the kinds are "+strings.Join(finding.KindNames(), ", ")))
	}
	wanted, err := v.filter(ctx, q.Lane, q.Repo)
	if err != nil {
		return answer, err
	}
	all, err := v.findings(ctx, wanted)
	answer.Items = lists.Where(all, func(f finding.Finding) bool {
		return matchesFilter(q.Kind, string(f.Kind)) && belongsToMember(v.registerFilter(wanted), f.Register)
	})
	if err == nil && len(answer.Items) == 0 {
		err = v.checkRepoIsKnown(ctx, q.Repo)
	}
	return answer, err
}

// findings returns the findings that pass a filter. A finding about an illegible file passes every filter, since that
// file may hide a line about any lane or repository.
func (v *View) findings(ctx context.Context, wanted listFilter) ([]finding.Finding, error) {
	holds, err := v.openHolds(ctx, wanted.lanes)
	if err != nil {
		return nil, err
	}
	all, err := v.findingsAbout(ctx, holds, wanted.repo)
	return lists.Where(all, func(f finding.Finding) bool {
		return f.Anywhere || wanted.passes(record.Value(f.Lane), record.Value(f.Repo)) || wanted.passesLandingOrFreeze(record.Value(f.Lane), f.Mains)
	}), err
}

// findingsAbout returns the findings about the given holds, and about every landing, freeze and unreadable line. The
// finding for a silent lane lists what that lane holds in repo or, if repo is empty, in any repository.
func (v *View) findingsAbout(ctx context.Context, holds []*finding.Hold, repo string) ([]finding.Finding, error) {
	facts, err := v.factsForFindings(ctx, holds)
	if err != nil {
		return nil, err
	}
	err = v.markOutcomes(ctx, lists.Map(facts.LandingsInFreeze(), func(stopped finding.LandingInFreeze) *finding.Landing { return stopped.Landing }))
	return facts.Findings(repo), err
}
