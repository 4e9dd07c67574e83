package web

import (
	"context"
	"maps"
	"slices"
	"strings"

	"lanes-index/internal/ident"
	"lanes-index/internal/reads"
	"lanes-index/internal/reads/open"
	"lanes-index/internal/record"
	"lanes-index/internal/register"
)

// freshness is what every page's status bar says about how current its data is. Its Source is empty if no register can
// answer.
type freshness struct {
	open.Origin
	// Synced is when the register was last known to be current. It is later than IndexedUTC if this workstation or a
	// host has since found nothing new. With several registers it is the earliest such time, and LongestUnsynced names
	// that register. Both are hidden from JSON so that pageVersion ignores them. Otherwise every fetch by a host would
	// change every page's ETag.
	Synced, LongestUnsynced string `json:"-"`
	// Lagging names the register that Lag refers to, when the view has several registers.
	Lagging string
	// Troubles has a sentence for each chat webhook of the host that is not getting its messages.
	Troubles    []string
	HasCheckout bool
	// Mirror means that some register's files are only a copy of the toolkit's SQL register, and may lag behind it.
	Mirror bool
	originContact
	// Failures lists each shown register, and each inventory, whose last sync on this workstation failed. It also lists
	// the registers that a host failed to fetch or sync at its last attempt.
	Failures []syncFailure
	// Choices holds the links of the "Switch register" menu. It is empty if there is nothing to choose from.
	Choices []registerChoice
}

// originContact says when the checkout last fetched from origin, and whether it has gone too long without contact.
// Fetched is empty if no fetch is on record.
type originContact struct {
	Fetched    string
	OutOfTouch bool
}

// syncFailure says why the last attempt to sync a source failed, on this workstation or on a host.
type syncFailure struct{ Source, Cause string }

// Behind returns how many commits the index is behind the checkout, or 0 if that is unknown.
func (f freshness) Behind() int { return record.Value(f.Lag) }

// InDoubt reports whether the index is or may be incomplete. An empty list then does not mean that all is well.
func (f freshness) InDoubt() bool {
	return f.Behind() > 0 || f.HasCheckout && f.Lag == nil || f.OutOfTouch || f.Mirror || len(f.Failures)+len(f.LeftOut) > 0
}

func lastOriginContact(ctx context.Context, index open.Index) (c originContact) {
	if index.Checkout == nil {
		return c
	}
	if last := index.Checkout.Repo().LastFetch(ctx, index.Checkout.Branch); !last.IsZero() {
		c.Fetched = register.Stamp(last)
	}
	c.OutOfTouch = len(reads.StaleCheckoutNotes(ctx, index.Checkout)) > 0
	return c
}

// loadFreshness gathers what the page's status bar says about how current the index is.
func (v *visit) loadFreshness(ctx context.Context, index open.Index) freshness {
	f, journal := freshness{HasCheckout: index.Checkout != nil, originContact: lastOriginContact(ctx, index)}, v.snapshot.Journal
	if v.view != nil {
		f.Origin = v.view.Origin
		f.Synced = v.lastSynced(f.Source, f.IndexedUTC)
		f.Mirror = slices.ContainsFunc(v.view.Registers, func(r *ident.Register) bool { return r.Mirror })
	}
	for _, each := range f.Registers {
		if at := v.lastSynced(each.Source, each.IndexedUTC); f.Synced == "" || at < f.Synced {
			f.Synced, f.LongestUnsynced = at, each.Source
		}
		if each.Lag != nil {
			f.Lag, f.Lagging = each.Lag, each.Source
		}
	}
	f.LeftOut = v.snapshot.LeftOut()
	names := v.snapshot.ShortNames()
	for _, source := range slices.Sorted(maps.Keys(journal)) {
		shown := source == f.Source || len(names) > 1 && names[source] != "" || !strings.HasPrefix(source, record.RegisterSource)
		if cause := journal[source].LastError; cause != "" && shown && v.snapshot.Checks.Of(source).Error == "" {
			f.Failures = append(f.Failures, syncFailure{source, cause})
		}
	}
	// A register that is left out or out of touch already has a notice, so the host's error is not listed as well.
	for _, check := range v.snapshot.Checks {
		if check.Error != "" && !slices.ContainsFunc(f.LeftOut, func(left reads.LeftOut) bool { return left.Source == check.Source }) {
			f.Failures = append(f.Failures, syncFailure{check.Source, check.Error})
		}
	}
	f.Choices = v.registerChoices()
	return f
}

// lastSynced returns when a source was last known to be current: when it was indexed, or when this workstation or a
// host last found nothing new.
func (v *visit) lastSynced(source, indexed string) string {
	return max(indexed, v.snapshot.Journal[source].LastSuccess, v.snapshot.Checks.Of(source).CheckedUTC)
}
