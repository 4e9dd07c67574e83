package store

import (
	"context"

	"lanes-index/db"
	"lanes-index/internal/record"
	"lanes-index/internal/rules"
)

// OpenOnMains loads the landings that are open or unpaired, the open freezes and the queued freezes.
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

// Landed loads the landings and the stray LANDED lines that may lie in a window.
func (r Records) Landed(ctx context.Context, window rules.Window) (rows record.Set, err error) {
	rows.Landings, err = r.conn.LandedBetween(ctx, r.source, window.Since, window.Until)
	if err == nil {
		rows.StrayLandings, err = r.conn.StrayLandingsBetween(ctx, r.source, window.Since, window.Until)
	}
	return rows, r.explain(err)
}

// ClosedNumbered loads the closed landings and the stray LANDED lines of the pull requests with the given numbers. It
// leaves out the landings that landed within the window except.
func (r Records) ClosedNumbered(ctx context.Context, numbers []string, except rules.Window) (rows record.Set, err error) {
	list := db.List(numbers)
	rows.Landings, err = r.conn.ClosedLandingsNumbered(ctx, r.source, list, except.Since, except.Until)
	if err == nil {
		rows.StrayLandings, err = r.conn.StrayLandingsNumbered(ctx, r.source, list)
	}
	return rows, r.explain(err)
}

// Freezes loads the freezes that may have overlapped a window. If repos is not empty, it loads only the freezes that
// name one of those repositories, or whose repository is presumed.
func (r Records) Freezes(ctx context.Context, window rules.Window, repos []string) ([]record.Freeze, error) {
	freezes, err := r.conn.FreezesAround(ctx, r.source, window.Since, window.Until, barDelimited(repos))
	return freezes, r.explain(err)
}

// Breaches loads the LANDED lines that fall inside another lane's freeze, from the Unix time since onwards.
func (r Records) Breaches(ctx context.Context, since int64) ([]record.FreezeBreach, error) {
	breaches, err := r.conn.BreachesSince(ctx, r.source, since)
	return breaches, r.explain(err)
}
