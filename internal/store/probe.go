package store

import (
	"context"

	"lanes-index/internal/config"
	"lanes-index/internal/store/driver"
)

// Probe reads a store's provenances and checks again and again, so that its caller can notice a change. The zero Probe
// is ready to use, and the caller must Close it.
type Probe struct{ keptStore *Store }

// Contents returns the store's provenances and checks, using the reader's login. Between calls it keeps a connection to
// Postgres, outside any transaction. It keeps no SQLite file open, since the file may be replaced.
func (p *Probe) Contents(ctx context.Context, location config.Location) (contents Contents, err error) {
	if p.keptStore != nil {
		err = p.keptStore.conn.Begin(ctx, driver.Snapshot)
		if err == nil {
			contents, err = p.keptStore.Contents(ctx)
			p.keptStore.conn.Rollback()
		}
		if err == nil {
			return contents, nil
		}
		p.Close() // The server may only have ended an idle session, so connect again.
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
	if p.keptStore = s; err != nil || cfg.Store != config.Postgres {
		p.Close()
	}
	return contents, err
}

// Close ends the connection that the Probe has kept, if there is one.
func (p *Probe) Close() {
	if p.keptStore != nil {
		p.keptStore.Close()
		p.keptStore = nil
	}
}
