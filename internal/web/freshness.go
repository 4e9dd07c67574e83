package web

import (
	"context"
	"maps"
	"slices"
	"strings"

	"lanes-index/internal/config"
	"lanes-index/internal/reads"
	"lanes-index/internal/record"
	"lanes-index/internal/register"
	"lanes-index/internal/statedir"
)

// freshness is what every page says about the snapshot that it shows. Its source is empty if no register can answer.
type freshness struct {
	reads.Origin
	// Synced is later than IndexedUTC if this workstation has since found nothing new.
	Synced      string
	HasCheckout bool
	Fetched     string // empty if no fetch is on record
	// Failures are of this workstation's last syncs, of the register and of its inventory.
	Failures []failure
}

type failure struct{ Source, Cause string }

// Behind is the lag, or 0 if that is unknown.
func (f freshness) Behind() int { return record.Value(f.Lag) }

func journal() statedir.Journal { return statedir.Dir(config.StateDir()).Journal() }

// lastFetch asks git while the page is loaded.
func (s *site) lastFetch(ctx context.Context) <-chan string {
	fetched := make(chan string, 1)
	go func() {
		defer close(fetched)
		if s.Index.Checkout == nil {
			return
		}
		if last := s.Index.Checkout.Repo().LastFetch(ctx); !last.IsZero() {
			fetched <- register.Stamp(last)
		}
	}()
	return fetched
}

func (s *site) freshnessOf(shown *reads.Indexed, fetched string) freshness {
	f, attempts := freshness{HasCheckout: s.Index.Checkout != nil, Fetched: fetched}, journal()
	if shown != nil {
		f.Origin = shown.Origin()
		f.Synced = max(f.IndexedUTC, attempts[f.Source].LastSuccess)
	}
	for _, source := range slices.Sorted(maps.Keys(attempts)) {
		if cause := attempts[source].LastError; cause != "" && (source == f.Source || !strings.HasPrefix(source, record.RegisterSource)) {
			f.Failures = append(f.Failures, failure{source, cause})
		}
	}
	return f
}
