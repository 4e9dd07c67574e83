package direct

import (
	"context"

	"lanes-index/internal/lists"
	"lanes-index/internal/loader"
	"lanes-index/internal/record"
	"lanes-index/internal/rules"
)

// Unsettled has the landings that are open or unpaired, the open freezes and the queue.
func (r *Rows) Unsettled(context.Context) (record.Set, error) {
	s, err := r.summarizeRegister()
	if err != nil {
		return record.Set{}, err
	}
	return record.Set{
		Landings:      record.From(r.source, rowsWhere(s, landingsOf, func(row *record.Landing) bool { return row.State == record.Open || row.State == record.Unpaired })),
		Freezes:       record.From(r.source, rowsWhere(s, freezesOf, func(row *record.Freeze) bool { return row.State == record.Open })),
		QueuedFreezes: record.From(r.source, rowsWhere(s, func(rows *record.Set) []record.QueuedFreeze { return rows.QueuedFreezes }, nil)),
	}, nil
}

// Landed has the landings and the stray LANDED lines that may lie in a window.
func (r *Rows) Landed(_ context.Context, window rules.Window) (record.Set, error) {
	s, err := r.summarizeRegister()
	if err != nil {
		return record.Set{}, err
	}
	mayLieInside := func(epoch *int64) bool { return epoch == nil || window.Holds(*epoch) }
	landings := rowsWhere(s, landingsOf, func(row *record.Landing) bool { return row.State == record.Landed && mayLieInside(row.ClosedEpoch) })
	strays := rowsWhere(s, func(rows *record.Set) []record.StrayLanding { return rows.StrayLandings }, func(row *record.StrayLanding) bool { return mayLieInside(row.Epoch) })
	return record.Set{Landings: record.From(r.source, landings), StrayLandings: record.From(r.source, strays)}, nil
}

// LandingsNumbered has the landings of the pull requests with some numbers.
func (r *Rows) LandingsNumbered(_ context.Context, numbers []string) ([]record.Landing, error) {
	s, err := r.summarizeRegister()
	if err != nil {
		return nil, err
	}
	isWanted := lists.Set(numbers)
	return record.From(r.source, rowsWhere(s, landingsOf, func(row *record.Landing) bool { return isWanted[rules.Number(row.PR)] })), nil
}

// Freezes has those that may have lasted until a time.
func (r *Rows) Freezes(_ context.Context, since int64) ([]record.Freeze, error) {
	s, err := r.summarizeRegister()
	if err != nil {
		return nil, err
	}
	return record.From(r.source, rowsWhere(s, freezesOf, func(row *record.Freeze) bool { return row.ClosedEpoch == nil || *row.ClosedEpoch >= since })), nil
}

// FrozenTimes has when some repositories were frozen, around a window.
func (r *Rows) FrozenTimes(ctx context.Context, repos []string, window rules.Window) (times []loader.FrozenTime, _ error) {
	freezes, err := r.Freezes(ctx, window.Since)
	isWanted := lists.Set(repos)
	for _, row := range freezes {
		isDated := row.OpenedEpoch != nil && (row.ClosedEpoch != nil || row.State == record.Open)
		if isDated && *row.OpenedEpoch < window.Until && row.Repo != nil && isWanted[*row.Repo] {
			times = append(times, loader.FrozenTime{Source: r.source, Lane: row.Lane, Repo: *row.Repo, OpenedEpoch: *row.OpenedEpoch, ClosedEpoch: row.ClosedEpoch})
		}
	}
	return times, err
}

// Breaches has the LANDED lines inside another lane's freeze, from a time on.
func (r *Rows) Breaches(_ context.Context, since int64) ([]record.FreezeBreach, error) {
	s, err := r.summarizeRegister()
	if err != nil {
		return nil, err
	}
	isRecent := func(row *record.FreezeBreach) bool { return row.Epoch != nil && *row.Epoch >= since }
	return record.From(r.source, rowsWhere(s, func(rows *record.Set) []record.FreezeBreach { return rows.FreezeBreaches }, isRecent)), nil
}
