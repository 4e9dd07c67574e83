package direct

import (
	"context"
	"slices"

	"lanes-index/internal/record"
)

// The methods of this file are described by reads.Troubles.

// Takeovers has every TAKEOVER line.
func (r *Rows) Takeovers(context.Context, []string) ([]record.LogLine, error) {
	logs, _, err := r.summarize()
	if err != nil {
		return nil, err
	}
	return logs.takeovers, nil
}

// HandoffRequests has every HANDOFF-REQUESTED line.
func (r *Rows) HandoffRequests(context.Context) ([]record.LogLine, error) {
	logs, _, err := r.summarize()
	if err != nil {
		return nil, err
	}
	return logs.requests, nil
}

// LostLines has the lines that are still lost.
func (r *Rows) LostLines(context.Context) ([]record.LostLine, error) {
	logs, lanesFile, err := r.summarize()
	if err != nil {
		return nil, err
	}
	return slices.Concat(logs.lost, lanesFile.lost), nil
}

// Breaches has every LANDED inside another lane's freeze.
func (r *Rows) Breaches(context.Context, int64) ([]record.FreezeBreach, error) {
	summary, err := r.summarizeRegister()
	if err != nil {
		return nil, err
	}
	return summary.breaches, nil
}
