package storetest

import (
	"context"
	"strconv"
	"testing"
	"time"

	"lanes-index/db"
	"lanes-index/internal/config"
	"lanes-index/internal/record"
	"lanes-index/internal/store"
	"lanes-index/internal/store/driver"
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

	// pgx sends any cancel request before it ends the session, so the proxy has counted the request once the session is
	// gone.
	testbed.Eventually(t, "the server ends the statement and the session", func() bool {
		return e.Store.Text("SELECT count(*) FROM pg_stat_activity WHERE usename = '"+e.Store.Reader+"'") == "0"
	})
	if connections := proxy.Connections.Load(); connections != 1 {
		t.Errorf("want one connection, got %d", connections)
	}
}

// A query plan that compares each of the source's rows with the list of ids would make a first sync quadratic.
func TestDeletingRowsOfAnUnanalyzedSourceReadsNoOtherRows(t *testing.T) {
	t.Parallel()
	const many = 3000
	e := testbed.New(t, config.Postgres)
	commitWrite(t, migrateTo(t, e, record.Schema), "commit", rowsForEveryTable(many), nil)
	testbed.Must(t, e.Store.ExecAs(e.Store.Writer, "ANALYZE"))

	const newcomer = "register:acme/newcomer"
	ctx, conn := t.Context(), connectAsWriter(t, e)
	rows := record.NewDiff(record.Digests{}, record.WriteStamp{Source: newcomer}).Changed(rowsForEveryTable(many))
	testbed.Must(t, conn.Begin(ctx, driver.Exclusive))
	testbed.Must(t, conn.Put(ctx, newcomer, &rows))
	rowsRead := func(table record.Table) int {
		rows, err := conn.Texts(ctx, "SELECT seq_tup_read + coalesce(idx_tup_fetch, 0) FROM pg_stat_xact_user_tables WHERE relname = '"+string(table)+"'")
		testbed.Must(t, err)
		count, err := strconv.Atoi(rows[0][0])
		testbed.Must(t, err)
		return count
	}
	for _, table := range record.Tables {
		before := rowsRead(table)
		testbed.Must(t, db.Delete(ctx, conn, table, newcomer, rows.IDs(table)[:5]))
		if read := rowsRead(table) - before; read != 5 {
			t.Errorf("%s: deleting 5 rows read %d", table, read)
		}
	}
}
