package store

import (
	"context"

	"lanes-index/internal/config"
	"lanes-index/internal/store/driver"
)

// Probe asks again and again how far each source has been written. The caller must Close it.
type Probe struct{ open *Store }

// Sources is Store.Sources, as the reader. Between calls it keeps a connection to Postgres, outside any transaction.
// It keeps no SQLite file open, since that may be replaced.
func (p *Probe) Sources(ctx context.Context, location config.Location) (sources []Provenance, err error) {
	if p.open != nil {
		err = p.open.conn.Begin(ctx, driver.Snapshot)
		if err == nil {
			sources, err = p.open.Sources(ctx)
			p.open.conn.Rollback()
		}
		if err == nil {
			return sources, nil
		}
		p.Close() // the server may only have ended an idle session
	}
	cfg, err := location.Load()
	if err != nil {
		return nil, err
	}
	s, err := Open(ctx, cfg, Options{Access: driver.AsReader})
	if err != nil {
		return nil, err
	}
	if err = s.CheckSchema(); err == nil {
		sources, err = s.Sources(ctx)
	}
	s.conn.Rollback()
	if p.open = s; err != nil || cfg.Store != config.Postgres {
		p.Close()
	}
	return sources, err
}

// Close ends the connection, if one is kept.
func (p *Probe) Close() {
	if p.open != nil {
		p.open.Close()
		p.open = nil
	}
}
