package store

import (
	"context"
	"testing"
	"time"

	"lanes-index/internal/config"
	"lanes-index/internal/record"
	"lanes-index/internal/testbed"
)

func TestGivingUpOnAStatementSendsNoCancelRequest(t *testing.T) {
	t.Parallel()
	e := testbed.New(t, config.Postgres)
	migrateTo(t, e, record.Schema)
	proxy := testbed.NewProxy(t, e.Store.Server)
	e.Configure(e.Store.SettingsAt(proxy.Address))

	ctx, giveUp := context.WithCancel(t.Context())
	defer giveUp()
	s, err := Open(ctx, e.Config(), asReader)
	testbed.Must(t, err)
	proxy.Reset(func(int) bool { giveUp(); return false })
	if _, err := (&Snapshot{store: s}).Query(ctx, "SELECT pg_sleep(3600)", time.Second); err == nil {
		t.Fatal("the statement was not given up")
	}
	s.Close()

	// pgx cancels before it ends the session, so a request would have been counted by then.
	testbed.Eventually(t, "the server ends the statement and the session", func() bool {
		return e.Store.Text("SELECT count(*) FROM pg_stat_activity WHERE usename = '"+e.Store.Reader+"'") == "0"
	})
	if connections := proxy.Connections.Load(); connections != 1 {
		t.Errorf("want one connection, got %d", connections)
	}
}
