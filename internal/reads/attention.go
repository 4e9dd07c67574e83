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

// Attention asks what a lead should look at, most urgent kind first, and within a kind the oldest first.
type Attention struct{ Lane, Repo, Kind string }

// Ask is a Question.
func (q Attention) Ask(ctx context.Context, v *View) (Answer[finding.Finding], error) {
	answer := Answer[finding.Finding]{Nothing: "nothing needs attention"}
	if q != (Attention{}) {
		answer.Nothing = "nothing that needs attention matches"
	}
	if q.Kind != "" && !slices.Contains(finding.Kinds, finding.Kind(q.Kind)) {
		return answer, fault.BadInput.Errorf("%w", unknown("kind", q.Kind, finding.KindNames(), "the kinds are "+strings.Join(finding.KindNames(), ", ")))
	}
	wanted, err := v.filter(ctx, q.Lane, q.Repo)
	if err != nil {
		return answer, err
	}
	all, err := v.findings(ctx, wanted)
	answer.Items = lists.Where(all, func(f finding.Finding) bool {
		return matches(q.Kind, string(f.Kind)) && isOf(v.memberFor(wanted), f.Register)
	})
	if err == nil && len(answer.Items) == 0 {
		err = v.checkRepo(ctx, q.Repo)
	}
	return answer, err
}

func (v *View) findings(ctx context.Context, wanted filter) ([]finding.Finding, error) {
	holds, err := v.openHolds(ctx, wanted.lanes)
	if err != nil {
		return nil, err
	}
	all, err := v.findingsAbout(ctx, holds, wanted.repo)
	return lists.Where(all, func(f finding.Finding) bool {
		return f.Anywhere || wanted.passes(record.Value(f.Lane), record.Value(f.Repo)) || wanted.passesOn(record.Value(f.Lane), f.Mains)
	}), err
}

// findingsAbout covers these holds, and every landing, freeze and unreadable line. A silent lane is told with what it holds in a repository, or in any.
func (v *View) findingsAbout(ctx context.Context, holds []*finding.Hold, repo string) ([]finding.Finding, error) {
	facts, err := v.factsAbout(ctx, holds)
	if err != nil {
		return nil, err
	}
	err = v.markOutcomes(ctx, lists.Map(facts.LandingsInFreeze(), func(stopped finding.LandingInFreeze) *finding.Landing { return stopped.Landing }))
	return facts.Findings(repo), err
}
