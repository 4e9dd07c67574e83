package storetest

import (
	"context"
	"testing"
	"time"

	"lanes-index/internal/config"
	"lanes-index/internal/record"
	"lanes-index/internal/store"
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
	err := store.Read(ctx, e.Config(), func(snapshot *store.Snapshot) error {
		proxy.Reset(func(int) bool { giveUp(); return false })
		_, err := snapshot.Select(ctx, "SELECT pg_sleep(3600)", time.Second)
		return err
	})
	if ctx.Err() == nil || err == nil {
		t.Fatalf("the statement was not given up: %v", err)
	}

	// pgx cancels before it ends the session, so a request would have been counted by then.
	testbed.Eventually(t, "the server ends the statement and the session", func() bool {
		return e.Store.Text("SELECT count(*) FROM pg_stat_activity WHERE usename = '"+e.Store.Reader+"'") == "0"
	})
	if connections := proxy.Connections.Load(); connections != 1 {
		t.Errorf("want one connection, got %d", connections)
	}
}
