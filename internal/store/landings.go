package store

import (
	"context"

	"lanes-index/db"
	"lanes-index/internal/record"
	"lanes-index/internal/rules"
)

// OpenOnMains loads what may still be open on the repositories' main branches: the open landings, the LANDED lines that
// the table landings has as unpaired, the open freezes and the queued freezes.
func (r Records) OpenOnMains(ctx context.Context) (record.Set, error) {
	rows, err := r.Tables(ctx, record.QueuedFreezes)
	if err == nil {
		rows.Landings, err = r.conn.UnsettledLandings(ctx, r.source)
	}
	if err == nil {
		rows.Freezes, err = r.conn.OpenFreezes(ctx, r.source)
	}
	return rows, r.explain(err)
}

// Landed loads the landings that landed in a window, and the stray LANDED lines in it, which are those that closed no
// landing. It includes the rows that have no usable time, since they may lie in the window.
func (r Records) Landed(ctx context.Context, window rules.Window) (rows record.Set, err error) {
	rows.Landings, err = r.conn.LandedBetween(ctx, r.source, window.Since, window.Until)
	if err == nil {
		rows.StrayLandings, err = r.conn.StrayLandingsBetween(ctx, r.source, window.Since, window.Until)
	}
	return rows, r.explain(err)
}

// ClosedNumbered loads the closed landings of the pull requests with the given numbers, and their LANDED lines that
// closed no landing. except is a window of time, and the landings that landed within it are left out.
func (r Records) ClosedNumbered(ctx context.Context, numbers []string, except rules.Window) (rows record.Set, err error) {
	list := db.List(numbers)
	rows.Landings, err = r.conn.ClosedLandingsNumbered(ctx, r.source, list, except.Since, except.Until)
	if err == nil {
		rows.StrayLandings, err = r.conn.StrayLandingsNumbered(ctx, r.source, list)
	}
	return rows, r.explain(err)
}

// Freezes loads the freezes that may have overlapped a window. If repos is not empty, it loads only the freezes on
// those repositories, and the freezes in whose line the toolkit reads no repository.
func (r Records) Freezes(ctx context.Context, window rules.Window, repos []string) ([]record.Freeze, error) {
	freezes, err := r.conn.FreezesAround(ctx, r.source, window.Since, window.Until, barDelimited(repos))
	return freezes, r.explain(err)
}

// Breaches loads the LANDED lines that fall inside another lane's freeze, from the Unix time since onwards.
func (r Records) Breaches(ctx context.Context, since int64) ([]record.FreezeBreach, error) {
	breaches, err := r.conn.BreachesSince(ctx, r.source, since)
	return breaches, r.explain(err)
}
