package main

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"lanes-index/internal/config"
	"lanes-index/internal/record"
	"lanes-index/internal/testbed"
	"lanes-index/internal/testbed/story"
)

// keepReading runs statements as the Postgres reader role, again and again, until ctx ends. The test fails if a
// statement waits a second for a lock, as measured by the server's lock_timeout.
func keepReading(ctx context.Context, t *testing.T, e *testbed.Estate, statements string) {
	t.Helper()
	db := e.Store.Open(e.Store.Reader)
	defer db.Close()
	for ctx.Err() == nil {
		if _, err := db.ExecContext(context.WithoutCancel(ctx), "SET LOCAL lock_timeout = '1s'; "+statements); err != nil {
			t.Errorf("%s: %v", statements, err)
			return
		}
	}
}

// openConnectionAs returns a single database connection, logged in as role, on which a transaction can stay open.
func openConnectionAs(t *testing.T, e *testbed.Estate, role string) *sql.Conn {
	t.Helper()
	db := e.Store.Open(role)
	conn, err := db.Conn(t.Context())
	testbed.Must(t, err)
	t.Cleanup(func() { testbed.Must(t, errors.Join(conn.Close(), db.Close())) })
	return conn
}

func TestMigrateBehindASlowQuery(t *testing.T) {
	t.Parallel()
	t.Run(config.Postgres, func(t *testing.T) {
		t.Parallel()
		e := testbed.New(t, config.Postgres)
		e.Expect(0, "upserted", "sync")
		slow := openConnectionAs(t, e, e.Store.Reader)
		var pid int
		_, err := slow.ExecContext(t.Context(), "SET application_name = 'grafana'; BEGIN; SELECT count(*) FROM events")
		testbed.Must(t, errors.Join(err, slow.QueryRowContext(t.Context(), "SELECT pg_backend_pid()").Scan(&pid)))
		blocker := fmt.Sprintf(`pid %d (role %s, application_name "grafana"`, pid, e.Store.Reader)

		ctx, stop := context.WithCancel(t.Context())
		var readers sync.WaitGroup
		defer readers.Wait()
		defer stop()
		readers.Go(func() { keepReading(ctx, t, e, "SELECT count(*) FROM events, lanes, pg_sleep(0.01)") })
		before := e.Store.Dump()
		gaveUp := e.Wait(e.Start("env", "LANES_INDEX_TIMEOUT=4s", "lanes-index", "migrate", "--to", "4"))
		if gaveUp.Exit != 1 || !strings.Contains(gaveUp.Stderr, "nothing was changed. In the way: "+blocker+"). Let") {
			t.Errorf("%+v", gaveUp)
		}
		expectEqual(t, "the store", before, e.Store.Dump())
		e.Expect(0, "nothing to apply", "migrate") // With nothing to apply, migrate needs no exclusive lock.

		e.Store.Exec("GRANT pg_read_all_stats TO " + e.Store.Writer)
		stderrPath := filepath.Join(e.Root, "said")
		testbed.WriteFile(t, stderrPath, "")
		waiting := e.Start("sh", "-c", "exec lanes-index migrate --to 4 2>said")
		testbed.Eventually(t, "it names the query", func() bool { return strings.Contains(readFile(t, stderrPath), "waiting for "+blocker+", for ") })
		e.Expect(0, "read: index", "timeline", "--index")
		_, err = slow.ExecContext(t.Context(), "COMMIT")
		testbed.Must(t, err)
		expectEqual(t, "the exit code once it has ended", 0, e.Wait(waiting).Exit)
	})
}

func TestMigrateUnderReadersAndAWriter(t *testing.T) {
	t.Parallel()
	t.Run(config.Postgres, func(t *testing.T) {
		t.Parallel()
		people := newTeam(t, config.Postgres, "acme/dana-wip", danasStory, "acme/eli-wip", elisStory)
		dana, eli := people[0], people[1]
		ctx, stop := context.WithCancel(t.Context())
		var others sync.WaitGroup
		var answered, written atomic.Int64
		// These readers take the tables in opposite orders, so no order of locking in a migration can suit them all.
		for _, tables := range [][2]string{{"events", "lane_states"}, {"lane_states", "events"}, {"holds", "landings"}} {
			others.Go(func() {
				keepReading(ctx, t, dana, fmt.Sprintf("SELECT count(*) FROM %s; SELECT pg_sleep(0.005); SELECT count(*) FROM %s; COMMIT; SELECT pg_sleep(0.02)", tables[0], tables[1]))
			})
		}
		others.Go(func() {
			for ctx.Err() == nil {
				r := dana.Run("who", "acme/kiln#7", "--index")
				answered.Add(record.Flag(strings.HasPrefix(r.Stderr, "read: index")))
				if r.Exit != 0 || !strings.HasPrefix(r.Stderr, "read: index") && !strings.HasPrefix(r.Stderr, "read: sources (index unknown-schema") {
					t.Errorf("a read: %+v", r)
				}
			}
		})
		others.Go(func() {
			for n := 0; ctx.Err() == nil; n++ {
				story.Land(eli, fmt.Sprint("-1m kiln-1 NOTED — ", n), time.Now())
				r := eli.Run("sync")
				written.Add(record.Flag(r.Exit == 0))
				if r.Exit != 0 && (r.Exit != 2 || !strings.Contains(r.Stderr, "lanes-index migrate")) {
					t.Errorf("a sync: %+v", r)
				}
			}
		})
		func() {
			defer others.Wait()
			defer stop()
			const migrations = 50
			for n := range migrations / 2 {
				dana.Expect(0, "rolled back", "migrate", "--to", fmt.Sprint(4-n%2))
				dana.Expect(0, "applied", "migrate")
			}
		}()
		if answered.Load() == 0 || written.Load() == 0 {
			t.Errorf("%d reads were answered by the index, and %d syncs written", answered.Load(), written.Load())
		}
		expectEqual(t, "deadlocks", "0", dana.Store.Text("SELECT deadlocks FROM pg_stat_database WHERE datname = current_database()"))
		eli.Expect(0, "", "sync")
		eli.Expect(0, "nothing differs", "reconcile")
	})
}

func TestMigrateHasAutovacuumGiveWay(t *testing.T) {
	t.Parallel()
	e := testbed.NewWithOwnPostgres(t)
	e.Expect(0, "upserted", "sync")
	// These settings make the vacuum so slow that it would far outlast the time for which migrate keeps trying.
	e.Store.Exec(`INSERT INTO register_notes SELECT 'x', n, n, repeat('x', 1000), '', '', '', 5 FROM generate_series(1, 20000) AS n;
		ALTER TABLE register_notes SET (autovacuum_vacuum_cost_delay = 100, autovacuum_vacuum_cost_limit = 1)`)
	e.Store.Exec("ALTER SYSTEM SET autovacuum_naptime = 1")
	e.Store.Exec("SELECT pg_reload_conf()")
	testbed.Eventually(t, "the vacuum starts", func() bool {
		return e.Store.Text("SELECT count(*) FROM pg_locks WHERE relation = 'register_notes'::regclass AND mode = 'ShareUpdateExclusiveLock'") == "1"
	})
	e.Expect(0, "rolled back", "migrate", "--to", "4")
}

// If a reader took its snapshot before the migration, it would see the old schema version with the new tables.
func TestMigrateThatAReaderWaitsForIsSeenWhole(t *testing.T) {
	t.Parallel()
	t.Run(config.Postgres, func(t *testing.T) {
		t.Parallel()
		e := testbed.New(t, config.Postgres)
		e.Expect(0, "upserted", "sync")
		script := e.Expect(0, "", "migrate", "--sql", "--to", "3").Stdout
		admin := openConnectionAs(t, e, "")
		_, err := admin.ExecContext(t.Context(), strings.TrimSuffix(script, "COMMIT;\n"))
		testbed.Must(t, err)
		reading := e.Start("lanes-index", "sql", "SELECT count(*) FROM links")
		testbed.Eventually(t, "the reader waits", func() bool {
			return e.Store.Text("SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() AND wait_event = 'relation'") == "1"
		})
		_, err = admin.ExecContext(t.Context(), "COMMIT")
		testbed.Must(t, err)
		if r := e.Wait(reading); !strings.Contains(r.Stderr, "has schema 3 and this lanes-index reads") {
			t.Errorf("%+v", r)
		}
	})
}
