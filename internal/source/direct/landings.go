package direct

import (
	"context"
	"slices"

	"lanes-index/internal/lists"
	"lanes-index/internal/loader"
	"lanes-index/internal/record"
	"lanes-index/internal/rules"
)

// Unsettled has the landings that are open or unpaired, the open freezes and the queue.
func (r *Rows) Unsettled(context.Context) (record.Set, error) {
	summary, err := r.summarizeRegister()
	if err != nil {
		return record.Set{}, err
	}
	return record.Set{
		Landings:      record.From(r.source, slices.Clone(summary.unsettled.Landings)),
		Freezes:       record.From(r.source, slices.Clone(summary.unsettled.Freezes)),
		QueuedFreezes: record.From(r.source, slices.Clone(summary.unsettled.QueuedFreezes)),
	}, nil
}

// loadPast keeps what it derives, since a question that needs some of it goes on to need more.
func (r *Rows) loadPast() (record.Set, error) {
	if r.past == nil {
		var all record.Set
		if _, err := r.deriveRegister(rules.Want{}, all.Append); err != nil {
			return record.Set{}, err
		}
		r.past = &all
	}
	return *r.past, nil
}

// Landed has the landings and the stray LANDED lines that may lie in a window.
func (r *Rows) Landed(_ context.Context, window rules.Window) (record.Set, error) {
	past, err := r.loadPast()
	mayLieInside := func(epoch *int64) bool { return epoch == nil || window.Holds(*epoch) }
	return record.Set{
		Landings:      record.From(r.source, lists.Where(past.Landings, func(row record.Landing) bool { return row.State == record.Landed && mayLieInside(row.ClosedEpoch) })),
		StrayLandings: record.From(r.source, lists.Where(past.StrayLandings, func(row record.StrayLanding) bool { return mayLieInside(row.Epoch) })),
	}, err
}

// LandingsNumbered has the landings of the pull requests with some numbers.
func (r *Rows) LandingsNumbered(_ context.Context, numbers []string) ([]record.Landing, error) {
	past, err := r.loadPast()
	wanted := lists.Set(numbers)
	return record.From(r.source, lists.Where(past.Landings, func(row record.Landing) bool { return wanted[rules.Number(row.PR)] })), err
}

// Freezes has those that may have lasted until a time.
func (r *Rows) Freezes(_ context.Context, since int64) ([]record.Freeze, error) {
	past, err := r.loadPast()
	return record.From(r.source, lists.Where(past.Freezes, func(row record.Freeze) bool { return row.ClosedEpoch == nil || *row.ClosedEpoch >= since })), err
}

// FrozenTimes has when some repositories were frozen, around a window.
func (r *Rows) FrozenTimes(ctx context.Context, repos []string, window rules.Window) (times []loader.FrozenTime, _ error) {
	freezes, err := r.Freezes(ctx, window.Since)
	wanted := lists.Set(repos)
	for _, row := range freezes {
		isDated := row.OpenedEpoch != nil && (row.ClosedEpoch != nil || row.State == record.Open)
		if isDated && *row.OpenedEpoch < window.Until && row.Repo != nil && wanted[*row.Repo] {
			times = append(times, loader.FrozenTime{Source: r.source, Lane: row.Lane, Repo: *row.Repo, OpenedEpoch: *row.OpenedEpoch, ClosedEpoch: row.ClosedEpoch})
		}
	}
	return times, err
}

// Breaches has the LANDED lines inside another lane's freeze, from a time on.
func (r *Rows) Breaches(_ context.Context, since int64) ([]record.FreezeBreach, error) {
	summary, err := r.summarizeRegister()
	if err != nil {
		return nil, err
	}
	return record.From(r.source, lists.Where(summary.breaches, func(row record.FreezeBreach) bool { return row.Epoch != nil && *row.Epoch >= since })), nil
}
