package main

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"lanes-index/internal/config"
	"lanes-index/internal/record"
	"lanes-index/internal/store"
	"lanes-index/internal/testbed"
)

// seededTestRepeats returns how many times a seeded test repeats: usual, or 25 times as many with -long.
func seededTestRepeats(usual int) int {
	if *longRun {
		return 25 * usual
	}
	return usual
}

// landMixedChange pushes one commit that changes a log, LANES.md and aliases.tsv, and deletes another log. The next
// sync must then add, edit and remove rows in many SQL tables. It returns the commit.
func landMixedChange(t *testing.T, e *testbed.Estate) string {
	t.Helper()
	e.Log("widget-1", "PAUSED", "lane:widget-1 → transcript t1")
	e.Write("lanes/LANES.md", e.Read("lanes/LANES.md")+"A note.\nLANDING — lane a, PR #1\n")
	e.Write("lanes/aliases.tsv", "old\twidget-1\n")
	testbed.Must(t, os.Remove(filepath.Join(e.Workspace, "lanes/log/rowless-1.md")))
	return e.Land()
}

// expectFailureThenRecovery checks that a sync failed with cause, and that status shows the cause. It also checks that
// a sync succeeds once repair has run.
func expectFailureThenRecovery(t *testing.T, e *testbed.Estate, failed testbed.Result, cause string, repair func()) {
	t.Helper()
	if failed.Exit != 1 || !strings.Contains(failed.Stderr, cause) {
		t.Fatalf("want exit 1 and %q, got %+v", cause, failed)
	}
	repair()
	_, lastError, _ := strings.Cut(e.Run("status").Stdout, "last error:")
	if !strings.Contains(lastError, cause) {
		t.Fatalf("status should give %q as the last error, and gives %s", cause, lastError)
	}
	e.Expect(0, "upserted", "sync")
	e.Expect(0, "last error:  none", "status")
	e.Expect(0, "nothing differs", "reconcile")
}

// addTriggersToFailNthWrite adds triggers that make the nth row that a transaction writes fail with disk_full. The test
// sets n in the SQL table fail_at.
func addTriggersToFailNthWrite(e *testbed.Estate) {
	tables := append(record.TablesOf(testbed.Source), "provenance", "derivations")
	statements := "CREATE TABLE fail_at (n bigint); INSERT INTO fail_at VALUES (0);"
	if e.Store.Kind == config.Postgres {
		statements += `CREATE FUNCTION count_write() RETURNS trigger SECURITY DEFINER LANGUAGE plpgsql AS $$ BEGIN
			UPDATE lanes_index.fail_at SET n = n - 1;
			IF (SELECT n FROM lanes_index.fail_at) = 0 THEN RAISE disk_full; END IF;
			RETURN NULL; END $$;`
	}
	for _, table := range tables {
		for _, event := range []string{"INSERT", "UPDATE", "DELETE"} {
			statements += fmt.Sprintf("CREATE TRIGGER %s_%s AFTER %[2]s ON %[1]s FOR EACH ROW ", table, event)
			if e.Store.Kind == config.Postgres {
				statements += "EXECUTE FUNCTION count_write();"
			} else {
				statements += "BEGIN UPDATE fail_at SET n = n - 1; SELECT RAISE(FAIL, 'disk_full') FROM fail_at WHERE n = 0; END;"
			}
		}
	}
	e.Store.Exec(statements)
}

func TestFailingAnyWriteChangesNothing(t *testing.T) {
	t.Parallel()
	testbed.EachStore(t, func(t *testing.T, e *testbed.Estate) {
		e.Expect(0, "upserted", "sync")
		addTriggersToFailNthWrite(e)
		tip := landMixedChange(t, e)
		n := 1
		for ; ; n++ {
			e.Store.Exec(fmt.Sprint("UPDATE fail_at SET n = ", n))
			before := e.Store.Dump()
			r := e.Run("sync")
			if r.Exit == 0 {
				break
			}
			if !strings.Contains(r.Stderr, "disk_full") {
				t.Fatalf("write %d: %+v", n, r)
			}
			expectEqual(t, fmt.Sprint("the store after failing write ", n), before, e.Store.Dump())
		}
		if n < 15 {
			t.Errorf("the sync made only %d writes", n-1)
		}
		expectEqual(t, "the provenance", tip, e.Store.IndexedCommit())
		e.Expect(0, "nothing differs", "reconcile")
	})
}

func TestCuttingAnyRoundTripLeavesTheOldImageOrTheNew(t *testing.T) {
	t.Parallel()
	e := testbed.New(t, config.Postgres)
	proxy := throughProxy(t, e)
	e.Expect(0, "upserted", "sync")
	// There are enough rows that the sync uses COPY.
	e.Write("lanes/log/many.md", strings.Repeat(testbed.LogLine("many", "NOTED", "lane:many")+"\n", 300))
	landMixedChange(t, e)
	before := e.Store.Dump()
	for cutAt := 1; ; cutAt++ {
		proxy.Reset(func(trip int) bool { return trip == cutAt })
		r := e.Run("sync")
		if r.Exit == 0 {
			if cutAt < 10 {
				t.Errorf("the sync made only %d round trips", cutAt-1)
			}
			break
		}
		expectEqual(t, fmt.Sprint("the store after a cut at ", cutAt), before, e.Store.Dump())
		proxy.Reset(nil)
		if _, lastError, _ := strings.Cut(e.Run("status").Stdout, "last error:"); r.Exit != 1 || !strings.Contains(lastError, "is unreachable") {
			t.Fatalf("cut at %d: %+v, and status has %s", cutAt, r, lastError)
		}
	}
	proxy.Reset(nil)
	e.Expect(0, "nothing differs", "reconcile")
}

func TestKilledAtRandomPoints(t *testing.T) {
	t.Parallel()
	testbed.EachStore(t, func(t *testing.T, e *testbed.Estate) {
		random := rand.New(rand.NewPCG(6, 6))
		// The kill comes after a random fraction of the time that the command took when it was not killed.
		took := map[string]time.Duration{}
		kill := func(command string) {
			start := time.Now()
			cmd := e.Start("lanes-index", strings.Fields(command)...)
			if limit, known := took[command]; known {
				time.Sleep(time.Duration(random.Float64() * float64(limit)))
				_ = cmd.Process.Kill() // The process may have ended already.
			}
			if e.Wait(cmd).Exit == 0 {
				took[command] = time.Since(start)
			}
		}
		expectIntactAfterKill := func(command string) {
			t.Helper()
			before := e.Store.DumpWithoutWriteDetails()
			kill(command)
			waitUntilKilledTransactionEnds(e)
			killed := e.Store.DumpWithoutWriteDetails()
			if r := e.Expect(0, "", strings.Fields(command)...); strings.Contains(r.Stdout, "another sync holds") {
				t.Fatal("the lock stayed held")
			}
			if !slices.Equal(killed, before) {
				expectEqual(t, "the store after a killed "+command, e.Store.DumpWithoutWriteDetails(), killed)
			}
		}
		e.Expect(0, "applied", "migrate")
		for round := range seededTestRepeats(3) {
			e.Write("lanes/log/many.md", strings.Repeat(testbed.LogLine("many", "NOTED", fmt.Sprint("lane:many — ", round))+"\n", 600))
			e.Land()
			expectIntactAfterKill("sync")
			expectIntactAfterKill("migrate --to 1")
			expectIntactAfterKill("migrate")
		}
		// Most of the kills above miss the write, so the next ones are aimed at it.
		const wanted, mostTries = 2, 20
		hits := 0
		for try := 0; hits < wanted && try < mostTries; try++ {
			e.Expect(0, "", "sync")
			if killMidWrite(t, e, random) {
				hits++
			}
		}
		expectEqual(t, "kills that landed in mid-write", wanted, hits)
		e.Expect(0, "upserted", "sync")
		e.Expect(0, "nothing differs", "reconcile")
	})
}

// hasUncommittedRows reports whether some process has written rows that it has not committed.
func hasUncommittedRows(e *testbed.Estate) bool {
	if e.Store.Kind == config.Postgres {
		return e.Store.Text("SELECT count(*) FROM pg_locks WHERE mode = 'RowExclusiveLock' AND relation = 'log_lines'::regclass "+
			"AND database = (SELECT oid FROM pg_database WHERE datname = current_database())") != "0"
	}
	wal, err := os.Stat(e.Store.Path + "-wal")
	// SQLite deleted the WAL when the previous process closed the store, so any pages in it come from the current
	// write.
	return err == nil && wal.Size() > 0
}

// killMidWrite kills a sync at a random moment after it has begun to write. It reports whether the kill came
// before the commit.
func killMidWrite(t *testing.T, e *testbed.Estate, random *rand.Rand) bool {
	t.Helper()
	before := e.Store.DumpWithoutWriteDetails()
	text := fmt.Sprint("lane:many — ", random.Int(), strings.Repeat(" more than SQLite's cache holds", 100))
	e.Write("lanes/log/many.md", strings.Repeat(testbed.LogLine("many", "NOTED", text)+"\n", 1000))
	tip, journal := e.Land(), e.StatePath("lanes-index.status.json")
	testbed.WriteFile(t, journal, "")
	cmd := e.Start("lanes-index", "sync")
	testbed.Eventually(t, "the sync writes or ends", func() bool { return hasUncommittedRows(e) || strings.Contains(readFile(t, journal), "last_success") })
	time.Sleep(time.Duration(random.IntN(3000)) * time.Microsecond)
	_ = cmd.Process.Kill() // The process may have ended already.
	e.Wait(cmd)
	waitUntilKilledTransactionEnds(e)
	if e.Store.IndexedCommit() == tip {
		return false
	}
	expectEqual(t, "the store after a kill in mid-write", before, e.Store.DumpWithoutWriteDetails())
	e.Expect(0, "did not end", "status")
	return true
}

// waitUntilKilledTransactionEnds waits until Postgres has finished the transaction of a process that was killed.
func waitUntilKilledTransactionEnds(e *testbed.Estate) {
	if e.Store.Kind == config.Postgres { // A COMMIT that was already sent may still be running.
		e.Store.Exec("SELECT pg_advisory_xact_lock(hashtext('lanes-index'), hashtext('lanes_index'))")
	}
}

func TestSyncThatLosesTheSwapWritesNothing(t *testing.T) {
	t.Parallel()
	testbed.EachStore(t, func(t *testing.T, e *testbed.Estate) {
		e.Expect(0, "upserted", "sync")
		e.Log("widget-1", "CLAIMED", "acme/widget#99")
		e.Land()
		ahead, gate := e.Colleague(), newGate(t, e)
		loser := e.Start("lanes-index", "sync")
		gate.waitUntilReached() // The sync has now read the old provenance.

		ahead.Log("widget-1", "RELEASED", "acme/widget#99")
		ahead.Land()
		ahead.Expect(0, "7 upserted", "sync")
		before := e.Store.Dump()
		gate.open()
		if r := e.Wait(loser); r.Exit != 0 || !strings.Contains(r.Stdout, "another workstation is ahead") {
			t.Errorf("the loser should have read again: %+v", r)
		}
		expectEqual(t, "the store", before, e.Store.Dump())
	})
}

func TestRacingWorkstationsNeverMoveTheProvenanceBack(t *testing.T) {
	t.Parallel()
	e := testbed.New(t, config.Postgres)
	behind := e.Colleague()
	e.Expect(0, "upserted", "sync")
	e.Store.Exec(`CREATE TABLE moves (n serial, commit_sha text);
		CREATE FUNCTION note_move() RETURNS trigger SECURITY DEFINER LANGUAGE plpgsql AS
			$$ BEGIN INSERT INTO lanes_index.moves (commit_sha) VALUES (NEW.commit_sha); RETURN NULL; END $$;
		CREATE TRIGGER moved AFTER UPDATE ON provenance FOR EACH ROW EXECUTE FUNCTION note_move()`)
	var history []string
	for round := range seededTestRepeats(6) {
		e.Log("widget-1", "CLAIMED", fmt.Sprint("acme/race#", round))
		history = append(history, e.Land())
		behind.Git("fetch", "--quiet")
		e.Log("widget-2", "CLAIMED", fmt.Sprint("acme/race#", round))
		history = append(history, e.Land())
		for _, cmd := range []*exec.Cmd{behind.Start("lanes-index", "sync"), e.Start("lanes-index", "sync")} {
			if r := e.Wait(cmd); r.Exit != 0 {
				t.Fatalf("%+v", r)
			}
		}
		expectEqual(t, "the provenance", history[len(history)-1], e.Store.IndexedCommit())
	}
	moves := e.Store.Query("SELECT commit_sha FROM moves ORDER BY n").Lines()
	expectEqual(t, "the order of the moves", slices.DeleteFunc(history, func(commit string) bool { return !slices.Contains(moves, commit) }), moves)
	e.Expect(0, "nothing differs", "reconcile")
}

func TestLockedStoreIsNotTakenForCorrupt(t *testing.T) {
	t.Parallel()
	testbed.EachStore(t, func(t *testing.T, e *testbed.Estate) {
		e.Expect(0, "upserted", "sync")
		landMixedChange(t, e)
		lock := "BEGIN; LOCK TABLE provenance IN EXCLUSIVE MODE"
		if e.Store.Kind == config.SQLite {
			lock = "BEGIN IMMEDIATE"
		}
		other := e.Store.Open("")
		release := sync.OnceFunc(func() { testbed.Must(t, other.Close()) })
		defer release()
		_, err := other.ExecContext(t.Context(), lock)
		testbed.Must(t, err)
		e.Expect(0, "1 commits behind", "lanes", "--index") // A reader does not wait for a writer.

		e.Env = append(e.Env, "LANES_INDEX_TIMEOUT=3s")
		if r := e.Expect(1, "locked by another", "reconcile", "--reset"); !strings.Contains(r.Stderr, store.Waiting) {
			t.Errorf("the wait was silent: %s", r.Stderr)
		}
		if aside, _ := filepath.Glob(e.StatePath("*corrupt*")); len(aside) > 0 {
			t.Fatalf("moved aside: %v", aside)
		}
		expectFailureThenRecovery(t, e, e.Run("sync"), "locked by another", func() {
			release()
			e.Env = append(e.Env, "LANES_INDEX_TIMEOUT=")
		})
	})
}

func TestStoreDeletedUnderASync(t *testing.T) {
	t.Parallel()
	testbed.EachStore(t, func(t *testing.T, e *testbed.Estate) {
		e.Expect(0, "upserted", "sync")
		landMixedChange(t, e)
		gate := newGate(t, e)
		running := e.Start("lanes-index", "sync")
		gate.waitUntilReached()
		if e.Store.Kind == config.SQLite {
			testbed.Must(t, os.Remove(e.Store.Path))
			gate.open()
			expectFailureThenRecovery(t, e, e.Wait(running), "was deleted", func() {})
			return
		}
		e.Store.Wipe()
		gate.open()
		expectEqual(t, "the exit code of the sync, which starts again", 0, e.Wait(running).Exit)
		e.Expect(0, "nothing differs", "reconcile")
	})
}

// A limit on file size makes a write fail part of the way through, as a full disk does, and needs no mount. For
// Postgres, TestFailingAnyWriteChangesNothing raises the server's disk_full error.
func TestFullDisk(t *testing.T) {
	t.Parallel()
	e := testbed.New(t, config.SQLite)
	e.Expect(0, "upserted", "sync")
	before := e.Store.Dump()
	e.Write("lanes/log/many.md", strings.Repeat(testbed.LogLine("many", "NOTED", "lane:many")+"\n", 5000))
	e.Land()
	failed := e.Wait(e.Start("sh", "-c", "trap '' XFSZ; ulimit -f 1000; exec lanes-index sync"))
	expectEqual(t, "the store", before, e.Store.Dump())
	expectFailureThenRecovery(t, e, failed, "free space", func() {})
}

func TestHungGit(t *testing.T) {
	t.Parallel()
	e := testbed.New(t, config.SQLite)
	e.InstallScript("git", "sleep 600")
	e.Env = append(e.Env, "LANES_INDEX_TIMEOUT=500ms")
	expectFailureThenRecovery(t, e, e.Run("sync"), "timed out", func() {
		testbed.Must(t, os.Remove(filepath.Join(e.Root, "bin", "git")))
		e.Env = append(e.Env, "LANES_INDEX_TIMEOUT=")
	})
}

func TestHungHelper(t *testing.T) {
	t.Parallel()
	e := testbed.New(t, config.SQLite)
	e.SetToolkitPrelude(`[ "$1" = workstation ] || sleep 600`)
	e.Env = append(e.Env, "LANES_INDEX_TIMEOUT=3s")
	e.Expect(0, "upserted", "sync")
	e.Expect(1, "timed out", "sync", "--source", "inventory")
	status := e.Expect(0, "9 unknown - the toolkit failed", "status").Stdout
	expectEqual(t, "timeouts in status", 2, strings.Count(status, "timed out"))

	e.SetToolkitPrelude("")
	e.Env = append(e.Env, "LANES_INDEX_TIMEOUT=")
	e.Expect(0, "8 upserted", "sync")
	e.Expect(0, "4 upserted", "sync", "--source", "inventory")
}

// SQLite cannot map its shared memory on some mounts. A dangling link in place of the -shm file causes the same
// failure.
func TestStoreWorksWhereWALFails(t *testing.T) {
	t.Parallel()
	for _, state := range []string{"new", "already in WAL mode"} {
		t.Run(state, func(t *testing.T) {
			t.Parallel()
			e := testbed.New(t, config.SQLite)
			if testbed.WriteFile(t, e.Store.Path, ""); state != "new" {
				e.Expect(0, "applied", "migrate")
				expectEqual(t, "the journal", "wal", e.Store.Text("PRAGMA journal_mode"))
			}
			testbed.Must(t, os.Symlink("absent/shm", e.Store.Path+"-shm"))
			e.Expect(0, "upserted", "sync")
			expectEqual(t, "the journal", "delete", e.Store.Text("PRAGMA journal_mode"))
			landMixedChange(t, e)
			e.Expect(0, "upserted", "sync")
			e.Expect(0, "read: index", "lanes", "--index")
		})
	}
}

func TestExportIsOneImageWhileSyncsCommit(t *testing.T) {
	t.Parallel()
	testbed.EachStore(t, func(t *testing.T, e *testbed.Estate) {
		writer := e.Colleague()
		// Each commit writes its number in aliases.tsv and in a log. The export reads those from two SQL tables, one
		// after the other, and must find the same number in both.
		numbers := map[string]string{}
		advance := func() {
			number := fmt.Sprint("image ", len(numbers), ".")
			writer.Write("lanes/aliases.tsv", "# "+number+"\n")
			writer.Write("lanes/log/a.md", strings.Repeat(testbed.LogLine("a", "NOTED", "lane:a — "+number)+"\n", 300))
			numbers[writer.Land()] = number
			writer.Expect(0, "upserted", "sync")
		}
		check := func(dir string) {
			t.Helper()
			_, commit, _ := strings.Cut(readFile(t, filepath.Join(dir, "meta")), "sha=")
			number := numbers[commit[:40]]
			expectEqual(t, "aliases", "# "+number+"\n", readFile(t, filepath.Join(dir, "aliases")))
			expectEqual(t, "events of "+number, 300, strings.Count(readFile(t, filepath.Join(dir, "events")), number))
		}
		advance()
		if e.Store.Kind == config.Postgres {
			// Before each of the export's round trips, the proxy has another workstation sync a new commit.
			var turn sync.Mutex
			exporting := true
			throughProxy(t, e).Reset(func(int) (cut bool) {
				turn.Lock()
				defer turn.Unlock()
				if exporting {
					advance()
				}
				return false
			})
			e.Expect(0, "", "export", "--out", e.Root)
			turn.Lock()
			defer turn.Unlock()
			exporting = false
			check(e.Root)
			return
		}
		exports := e.Start("sh", "-c", `n=0; until [ -f stop ]; do n=$((n + 1)); mkdir out$n; lanes-index export --out out$n || exit; done`)
		for range seededTestRepeats(8) {
			advance()
		}
		testbed.WriteFile(t, filepath.Join(e.Root, "stop"), "")
		expectEqual(t, "the exports", testbed.Result{}, e.Wait(exports))
		dirs, _ := filepath.Glob(filepath.Join(e.Root, "out*"))
		for _, dir := range dirs {
			check(dir)
		}
	})
}

// A reconcile reads the store in several queries, and another writer can commit between them. The reconcile must notice
// that commit even when it has nothing to write itself.
func TestReconcileThatWritesNothingNoticesAnotherWriter(t *testing.T) {
	t.Parallel()
	testbed.EachStore(t, func(t *testing.T, e *testbed.Estate) {
		e.Expect(0, "upserted", "sync")
		ahead, gate := e.Colleague(), newGate(t, e)
		running := e.Start("lanes-index", "reconcile")
		gate.waitUntilReached()
		ahead.Land() // This commit is empty, so its sync changes only the provenance.
		ahead.Expect(0, "0 upserted", "sync")
		gate.open()
		if r := e.Wait(running); !strings.Contains(r.Stdout, "another workstation is ahead") {
			t.Errorf("it should have read again: %+v", r)
		}
	})
}
