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

// freshness is what every page says about the snapshot that it shows. Its source is empty if no register can answer.
type freshness struct {
	open.Origin
	// Synced is later than IndexedUTC if this workstation or a host has since found nothing new. Of several registers, it is the earliest,
	// and LongestUnsynced is the one with that time. Neither is part of a page's version, or each check would have every page built again.
	Synced, LongestUnsynced string `json:"-"`
	// Lagging is the one of several registers whose lag is known.
	Lagging string
	// Troubles are those of the host's chat.
	Troubles    []string
	HasCheckout bool
	// Mirror means that a register's files only follow the toolkit's SQL register.
	Mirror bool
	contact
	// Failures are of this workstation's last syncs, of the registers shown and of its inventory, and of a host's last checks.
	Failures []failure
	// Choices lead to each register, if the store has several.
	Choices []registerChoice
}

// contact is when the checkout heard from origin. Fetched is empty if no fetch is on record.
type contact struct {
	Fetched    string
	OutOfTouch bool
}

type failure struct{ Source, Cause string }

// Behind is the lag, or 0 if that is unknown.
func (f freshness) Behind() int { return record.Value(f.Lag) }

// InDoubt reports whether the index lacks something or may well, so that an empty list is no all clear.
func (f freshness) InDoubt() bool {
	return f.Behind() > 0 || f.HasCheckout && f.Lag == nil || f.OutOfTouch || f.Mirror || len(f.Failures)+len(f.LeftOut) > 0
}

func contactOf(ctx context.Context, index open.Index) (c contact) {
	if index.Checkout == nil {
		return c
	}
	if last := index.Checkout.Repo().LastFetch(ctx, index.Checkout.Branch); !last.IsZero() {
		c.Fetched = register.Stamp(last)
	}
	c.OutOfTouch = len(reads.DoubtCheckout(ctx, index.Checkout)) > 0
	return c
}

func (v *visit) freshness(ctx context.Context, index open.Index) freshness {
	f, attempts := freshness{HasCheckout: index.Checkout != nil, contact: contactOf(ctx, index)}, v.snapshot.Journal
	if v.view != nil {
		f.Origin = v.view.Origin
		f.Synced = v.synced(f.Source, f.IndexedUTC)
		f.Mirror = slices.ContainsFunc(v.view.Registers, func(r *ident.Register) bool { return r.Mirror })
	}
	for _, each := range f.Registers {
		if at := v.synced(each.Source, each.IndexedUTC); f.Synced == "" || at < f.Synced {
			f.Synced, f.LongestUnsynced = at, each.Source
		}
		if each.Lag != nil {
			f.Lag, f.Lagging = each.Lag, each.Source
		}
	}
	f.LeftOut = v.snapshot.LeftOut()
	names := v.snapshot.ShortNames()
	for _, source := range slices.Sorted(maps.Keys(attempts)) {
		shown := source == f.Source || len(names) > 1 && names[source] != "" || !strings.HasPrefix(source, record.RegisterSource)
		if cause := attempts[source].LastError; cause != "" && shown && v.snapshot.Checks.Of(source).Error == "" {
			f.Failures = append(f.Failures, failure{source, cause})
		}
	}
	for _, check := range v.snapshot.Checks { // A register that is out of touch has its own notice.
		if check.Error != "" && !slices.ContainsFunc(f.LeftOut, func(left reads.LeftOut) bool { return left.Source == check.Source }) {
			f.Failures = append(f.Failures, failure{check.Source, check.Error})
		}
	}
	f.Choices = v.registerChoices()
	return f
}

// synced is later than when a source was indexed if this workstation or a host has since found nothing new.
func (v *visit) synced(source, indexed string) string {
	return max(indexed, v.snapshot.Journal[source].LastSuccess, v.snapshot.Checks.Of(source).CheckedUTC)
}
