package direct

import (
	"context"
	"slices"

	"lanes-index/internal/lists"
	"lanes-index/internal/record"
	"lanes-index/internal/rules"
)

// OpenOnMains returns the open or unpaired landings, the open freezes and the queued freezes.
func (r *Rows) OpenOnMains(context.Context) (record.Set, error) {
	s, err := r.summarizeRegister()
	if err != nil {
		return record.Set{}, err
	}
	return record.Set{
		Landings:      record.WithSource(r.source, summaryRowsWhere(s, landingsOf, func(row *record.Landing) bool { return row.State == record.Open || row.State == record.Unpaired })),
		Freezes:       record.WithSource(r.source, summaryRowsWhere(s, freezesOf, func(row *record.Freeze) bool { return row.State == record.Open })),
		QueuedFreezes: record.WithSource(r.source, summaryRowsWhere(s, func(rows *record.Set) []record.QueuedFreeze { return rows.QueuedFreezes }, nil)),
	}, nil
}

// Landed returns the landings that landed in a window, and that window's LANDED lines that pair with no LANDING line.
// It also returns any of either kind that have no usable stamp.
func (r *Rows) Landed(_ context.Context, window rules.Window) (record.Set, error) {
	s, err := r.summarizeRegister()
	if err != nil {
		return record.Set{}, err
	}
	mayLieInside := func(epoch *int64) bool { return epoch == nil || window.Holds(*epoch) }
	landings := summaryRowsWhere(s, landingsOf, func(row *record.Landing) bool { return row.State == record.Landed && mayLieInside(row.ClosedEpoch) })
	strays := summaryRowsWhere(s, strayLandingsOf, func(row *record.StrayLanding) bool { return mayLieInside(row.Epoch) })
	return record.Set{Landings: record.WithSource(r.source, landings), StrayLandings: record.WithSource(r.source, strays)}, nil
}

// ClosedNumbered returns the landed or expired landings of the pull requests with these numbers, and their LANDED lines
// that pair with no LANDING line. It leaves out the landings that landed during the time window called except.
func (r *Rows) ClosedNumbered(_ context.Context, numbers []string, except rules.Window) (record.Set, error) {
	s, err := r.summarizeRegister()
	if err != nil {
		return record.Set{}, err
	}
	isWanted := lists.Set(numbers)
	landings := summaryRowsWhere(s, landingsOf, func(row *record.Landing) bool {
		landedOutside := row.State == record.Landed && (row.ClosedEpoch == nil || !except.Holds(*row.ClosedEpoch))
		return (landedOutside || row.State == record.Expired) && isWanted[rules.CanonicalNumber(row.PR)]
	})
	strays := summaryRowsWhere(s, strayLandingsOf, func(row *record.StrayLanding) bool { return isWanted[rules.CanonicalNumber(row.PR)] })
	return record.Set{Landings: record.WithSource(r.source, landings), StrayLandings: record.WithSource(r.source, strays)}, nil
}

// Freezes returns the freezes that may overlap a window. If repos is not empty, it returns only the freezes that name
// one of those repositories or whose repository is presumed.
func (r *Rows) Freezes(_ context.Context, window rules.Window, repos []string) ([]record.Freeze, error) {
	s, err := r.summarizeRegister()
	if err != nil {
		return nil, err
	}
	return record.WithSource(r.source, summaryRowsWhere(s, freezesOf, func(row *record.Freeze) bool {
		mayLieInside := (row.ClosedEpoch == nil || *row.ClosedEpoch >= window.Since) && (row.OpenedEpoch == nil || *row.OpenedEpoch < window.Until)
		return mayLieInside && (len(repos) == 0 || row.Presumed != nil || slices.Contains(repos, record.Value(row.Repo)))
	})), nil
}

// Breaches returns the LANDED lines that lie inside another lane's freeze and are stamped at or after since.
func (r *Rows) Breaches(_ context.Context, since int64) ([]record.FreezeBreach, error) {
	s, err := r.summarizeRegister()
	if err != nil {
		return nil, err
	}
	isRecent := func(row *record.FreezeBreach) bool { return row.Epoch != nil && *row.Epoch >= since }
	return record.WithSource(r.source, summaryRowsWhere(s, func(rows *record.Set) []record.FreezeBreach { return rows.FreezeBreaches }, isRecent)), nil
}
