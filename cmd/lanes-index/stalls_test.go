package main

import (
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"lanes-index/internal/config"
	"lanes-index/internal/testbed"
)

// pushAndNudge pushes a line and runs a sync, which must find the lock taken. It then waits until the sync that holds
// the lock has indexed the line.
func pushAndNudge(t *testing.T, e *testbed.Estate, n int) {
	t.Helper()
	e.Log("widget-1", "CLAIMED", fmt.Sprint("acme/pushed#", n))
	tip := e.Land()
	e.Expect(0, "another sync holds", "sync")
	testbed.Eventually(t, "the push is indexed", func() bool { return e.Store.IndexedCommit() == tip })
}

func countToolkitCalls(t *testing.T, e *testbed.Estate, call string) int {
	t.Helper()
	return strings.Count(readFile(t, filepath.Join(e.Home, "calls")), call)
}

func TestHungLaneHoldsUpNoRow(t *testing.T) {
	t.Parallel()
	testbed.EachStore(t, func(t *testing.T, e *testbed.Estate) {
		gate := newToolkitGate(t, e, "*mill-1")
		holder := e.Start("lanes-index", "sync")
		pid := gate.waitUntilReached()
		for n := range 3 {
			pushAndNudge(t, e, n)
		}
		const owner = "SELECT owner FROM lanes WHERE lane = 'mill-1'"
		expectEqual(t, "the owner so far", "unknown", e.Store.Text(owner))
		expectEqual(t, "calls about the hung lane", 1, countToolkitCalls(t, e, "mill-1"))
		e.Expect(0, fmt.Sprint("pid ", pid, ", for "), "status")

		gate.open()
		expectEqual(t, "the holder's exit", 0, e.Wait(holder).Exit)
		expectEqual(t, "the owner when the sync returns", "managed ledger-7", e.Store.Text(owner))
		e.Expect(0, "nothing differs", "reconcile")
	})
}

func TestHungInventoryHoldsUpNoRow(t *testing.T) {
	t.Parallel()
	e := testbed.New(t, config.SQLite)
	gate := newToolkitGate(t, e, "worktrees*")
	holder := e.Start("lanes-index", "sync", "--source", "inventory")
	gate.waitUntilReached()
	for n := range 3 {
		e.Expect(0, "another sync holds", "sync", "--source", "inventory")
		pushAndNudge(t, e, n)
	}
	expectEqual(t, "listings under a burst of nudges", 1, countToolkitCalls(t, e, "worktrees"))
	gate.open()
	expectEqual(t, "the holder's exit", 0, e.Wait(holder).Exit)
	expectEqual(t, "listings in all", 2, countToolkitCalls(t, e, "worktrees"))
}

func TestMarkCarriesItsOwnBanOnGitHub(t *testing.T) {
	t.Parallel()
	e := testbed.New(t, config.SQLite)
	e.Git("remote", "set-url", "origin", "git@github.com:acme/wip.git")
	inventory := filepath.Join(e.Root, "inventory")
	testbed.WriteFile(t, inventory, strings.ReplaceAll(readFile(t, testbed.ProjectPath("testdata/sample/inventory")), "/work/my projects/widget", e.Workspace))
	e.InstallScript("gh", `touch "$HOME/asked"; echo []`)
	e.Env = append(e.Env, "STAND_IN_INVENTORY="+inventory, "LANES_NO_GITHUB=")
	gate := newToolkitGate(t, e, "*mill-1")
	holder := e.Start("lanes-index", "sync")
	gate.waitUntilReached()
	e.Env = append(e.Env, "LANES_NO_GITHUB=1")
	e.Expect(0, "another sync holds", "sync", "--source", "inventory")
	gate.open()
	expectEqual(t, "the holder served the mark", true, strings.Contains(e.Wait(holder).Stdout, "inventory:Osprey"))
	expectEqual(t, "gh was asked", false, exists(filepath.Join(e.Home, "asked")))

	e.Env = append(e.Env, "LANES_NO_GITHUB=")
	e.Expect(0, "", "sync", "--source", "inventory")
	expectEqual(t, "gh was asked once it was allowed", true, exists(filepath.Join(e.Home, "asked")))
}

func TestSignalIsAnInterruptionThatLosesNoNudge(t *testing.T) {
	t.Parallel()
	// Under nohup, the programs that this test starts would inherit SIGHUP as ignored, unless this process handles it.
	if signal.Ignored(syscall.SIGHUP) {
		signal.Notify(make(chan os.Signal, 1), syscall.SIGHUP)
	}
	for _, sent := range []syscall.Signal{syscall.SIGTERM, syscall.SIGHUP} {
		t.Run(sent.String(), func(t *testing.T) {
			t.Parallel()
			e := testbed.New(t, config.SQLite)
			gate := newToolkitGate(t, e, "*mill-1|worktrees*")
			holder := e.Start("lanes-index", "sync")
			gate.waitUntilReached()
			_, call, _ := strings.Cut(readFile(t, filepath.Join(e.Home, "calls")), "mill-1 ")
			helper, err := strconv.Atoi(strings.Fields(call)[0])
			testbed.Must(t, err)
			e.Expect(0, "another sync holds", "sync", "--source", "inventory")

			testbed.Must(t, holder.Process.Signal(sent))
			if r := e.Wait(holder); r.Exit != 1 || !strings.Contains(r.Stderr, "interrupted by SIG") {
				t.Errorf("%+v", r)
			}
			expectEqual(t, "the toolkit is left behind", false, syscall.Kill(helper, 0) == nil)
			gate.open()
			testbed.Eventually(t, "the nudge is served", func() bool {
				return strings.Contains(e.Run("status").Stdout, "3 worktree(s)") && !strings.Contains(e.Run("status").Stdout, "running:")
			})
			e.Expect(0, "interrupted by SIG", "status")
		})
	}
}

func TestInheritedIgnoreOfSIGINTStays(t *testing.T) {
	t.Parallel()
	e := testbed.New(t, config.SQLite)
	gate := newGate(t, e)
	nudge := e.Start("sh", "-c", "trap '' INT; exec lanes-index sync")
	testbed.Must(t, syscall.Kill(gate.waitUntilReached(), syscall.SIGINT))
	gate.open()
	expectEqual(t, "exit", 0, e.Wait(nudge).Exit)
}

func TestWALStaysSmallUnderOverlappingReaders(t *testing.T) {
	t.Parallel()
	e := testbed.New(t, config.SQLite)
	e.Env = append(e.Env, "LANES_EDIT=absent")
	e.Expect(0, "upserted", "sync")
	// SQLite removes the WAL when its last connection closes, so this connection stays open to keep the WAL.
	reader := e.Store.Open("")
	defer reader.Close()
	grow := func(n int) {
		e.Write("lanes/log/big.md", testbed.LogLine("big", "NOTED", "lane:big — "+strings.Repeat(fmt.Sprint(n), 400_000))+"\n")
		e.Land()
		e.Expect(0, "upserted", "sync")
	}
	walSize := func() int64 {
		info, err := os.Stat(e.Store.Path + "-wal")
		testbed.Must(t, err)
		return info.Size()
	}
	_, err := reader.ExecContext(t.Context(), "BEGIN; SELECT count(*) FROM lanes")
	testbed.Must(t, err)
	for n := 1; walSize() < 5<<20; n++ {
		grow(n) // Each sync succeeds, even though it gives up waiting for the reader.
	}
	_, err = reader.ExecContext(t.Context(), "COMMIT")
	testbed.Must(t, err)
	grow(0)
	expectEqual(t, "the WAL's size", 0, walSize())
}

func TestFileOfTooManyLinesIsRefusedByName(t *testing.T) {
	t.Parallel()
	e := testbed.New(t, config.SQLite)
	e.Write("lanes/log/long.md", strings.Repeat("\n", 2_000_000))
	e.Land()
	e.Expect(0, "upserted", "sync")
	e.Write("lanes/log/long.md", strings.Repeat("\n", 2_000_000)+"x")
	e.Land()
	e.Expect(1, "lanes/log/long.md has over 2,000,000 lines", "sync")
}

func TestPartialCloneIsNamedWithTheFetchThatMendsIt(t *testing.T) {
	t.Parallel()
	e := testbed.New(t, config.SQLite)
	partial := filepath.Join(e.Root, "partial")
	e.Git("-C", e.Origin, "config", "uploadpack.allowFilter", "true")
	e.Git("clone", "--quiet", "--no-checkout", "--filter=blob:none", "file://"+e.Origin, partial)
	stderr := e.Expect(1, "is missing from the partial clone", "sync", "--workspace", partial).Stderr
	fetch := strings.Fields(strings.Split(stderr, "`")[1])
	e.Git(append([]string{"-C", partial}, fetch[1:]...)...)
	e.Expect(0, "upserted", "sync", "--workspace", partial)
}
