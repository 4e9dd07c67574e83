package reads

import (
	"context"

	"lanes-index/internal/finding"
)

// Check asks for the lines and files that the toolkit will misread or skip.
type Check struct{}

// Ask returns every problem in the registers, in file order.
func (Check) Ask(ctx context.Context, v *View) (answer Answer[finding.Problem], _ error) {
	flaws, err := v.flaws(ctx)
	if err != nil {
		return answer, err
	}
	roster, err := v.Rows.Roster(ctx)
	facts := finding.Facts{Clock: v.Clock()}
	if err == nil {
		facts.Directories, err = v.Directories(ctx)
	}
	if err == nil {
		facts.OpenOnMains, err = v.OpenOnMains(ctx)
	}
	if err == nil {
		facts.Holds, err = v.openHolds(ctx, nil)
	}
	if err == nil {
		answer.Items = facts.Problems(flaws, roster)
	}
	return answer, err
}
