package store

import (
	"context"

	"lanes-index/internal/config"
	"lanes-index/internal/store/driver"
)

// Probe asks again and again how far each source has been written. The caller must Close it.
type Probe struct{ open *Store }

// Contents is Store.Contents, as the reader. Between calls it keeps a connection to Postgres, outside any transaction.
// It keeps no SQLite file open, since that may be replaced.
func (p *Probe) Contents(ctx context.Context, location config.Location) (contents Contents, err error) {
	if p.open != nil {
		err = p.open.conn.Begin(ctx, driver.Snapshot)
		if err == nil {
			contents, err = p.open.Contents(ctx)
			p.open.conn.Rollback()
		}
		if err == nil {
			return contents, nil
		}
		p.Close() // the server may only have ended an idle session
	}
	cfg, err := location.Load()
	if err != nil {
		return Contents{}, err
	}
	s, err := Open(ctx, cfg, Options{Access: driver.AsReader})
	if err != nil {
		return Contents{}, err
	}
	if err = s.CheckSchema(); err == nil {
		contents, err = s.Contents(ctx)
	}
	s.conn.Rollback()
	if p.open = s; err != nil || cfg.Store != config.Postgres {
		p.Close()
	}
	return contents, err
}

// Close ends the connection, if one is kept.
func (p *Probe) Close() {
	if p.open != nil {
		p.open.Close()
		p.open = nil
	}
}
