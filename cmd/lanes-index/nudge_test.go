package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"lanes-index/internal/config"
	"lanes-index/internal/statedir"
	"lanes-index/internal/testbed"
)

func startPushingClaim(e *testbed.Estate, object string) *exec.Cmd {
	return e.Start(testbed.ProjectPath("shell/example-writer"), e.Workspace, "lanes/log/widget-1.md", testbed.LogLine("widget-1", "CLAIMED", object))
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// gate stops a sync at a chosen point, until the test opens the gate.
type gate struct {
	t   *testing.T
	dir string
}

// waitAtGate is shell code that records the sync's process id, and then waits until the gate is opened.
const waitAtGate = `echo $PPID >"$HOME/pid$$"; mv "$HOME/pid$$" "$HOME/blocked"
	while [ -d "$HOME" ] && [ ! -f "$HOME/open" ]; do sleep 0.02; done`

// newGate returns a gate that stops a sync at its first request to `git cat-file`, which comes after the sync has read
// the provenance.
func newGate(t *testing.T, e *testbed.Estate) gate {
	t.Helper()
	git, err := exec.LookPath("git")
	testbed.Must(t, err)
	e.Env = append(e.Env, "LANES_INDEX_TIMEOUT=2m")
	e.InstallScript("git", `[ "$3" = cat-file ] && [ ! -f "$HOME/open" ] || exec '`+git+`' "$@"
		read -r first; `+waitAtGate+`
		{ echo "$first"; cat; } | '`+git+`' "$@"`)
	return gate{t, e.Home}
}

// newToolkitGate returns a gate that stops each call to the toolkit whose arguments match a shell pattern.
func newToolkitGate(t *testing.T, e *testbed.Estate, pattern string) gate {
	t.Helper()
	e.SetToolkitPrelude(`echo "$* $$" >>"$HOME/calls"; case "$*" in ` + pattern + `) ` + waitAtGate + ` ;; esac`)
	return gate{t, e.Home}
}

// waitUntilReached waits until a sync is at the gate, and returns the sync's process id.
func (g gate) waitUntilReached() int {
	g.t.Helper()
	path := filepath.Join(g.dir, "blocked")
	testbed.Eventually(g.t, "a sync is at the gate", func() bool { return exists(path) })
	pid, err := strconv.Atoi(strings.TrimSpace(readFile(g.t, path)))
	testbed.Must(g.t, err)
	return pid
}

func (g gate) open() { testbed.WriteFile(g.t, filepath.Join(g.dir, "open"), "") }

// trackNudges puts a wrapper for lanes-index on PATH, which counts nudges: the runs of `sync --detach` that follow a
// push or a fetch. The function that it returns waits until the given number have ended, so that no background sync
// outlives its test.
func trackNudges(t *testing.T, e *testbed.Estate) (waitForNudges func(nudges int)) {
	t.Helper()
	binary, err := exec.LookPath("lanes-index")
	testbed.Must(t, err)
	ended, wrapper := filepath.Join(e.Root, "ended"), filepath.Join(e.Root, "bin", "lanes-index")
	testbed.WriteFile(t, ended, "")
	testbed.WriteFile(t, wrapper, "#!/bin/sh\n[ \"$1 $2\" = 'sync --detach' ] || exit\nshift 2\n'"+binary+"' sync \"$@\"\necho >>'"+ended+"'\n")
	testbed.Must(t, os.Chmod(wrapper, 0o755))
	return func(nudges int) {
		t.Helper()
		testbed.Eventually(t, "every nudge has ended", func() bool { return len(readFile(t, ended)) >= nudges })
		expectEqual(t, "nudges", nudges, len(readFile(t, ended)))
	}
}

func TestHungIndexerDelaysNoWriter(t *testing.T) {
	t.Parallel()
	e := testbed.New(t, config.SQLite)
	gate := newGate(t, e)
	// The script gets its stdout pipe as descriptor 9 too. Wait returns only once every process has closed that pipe,
	// so it would hang if the blocked sync had inherited any of the script's output descriptors.
	writer := e.Wait(e.Start("sh", "-c", `exec "$@" 9>&1`, "sh", testbed.ProjectPath("shell/example-writer"), e.Workspace, "lanes/log/a.md", "line"))
	tip := e.Git("rev-parse", "origin/main")
	expectEqual(t, "the writer", testbed.Result{Stdout: "landed " + tip[:12] + "\n"}, writer)

	group, err := syscall.Getpgid(gate.waitUntilReached())
	if testbed.Must(t, err); group == syscall.Getpgrp() {
		t.Error("the sync is still in the writer's process group")
	}
	expectEqual(t, "the provenance while the sync is blocked", "", e.Store.IndexedCommit())
	gate.open()
	testbed.Eventually(t, "the sync has ended", func() bool { return statedir.Dir(e.StatePath("")).Journal()[testbed.Source].LastSuccess != "" })
	expectEqual(t, "the provenance", tip, e.Store.IndexedCommit())
}

func TestWriterIsTheSameWhateverTheIndex(t *testing.T) {
	t.Parallel()
	e := testbed.New(t, config.SQLite)
	e.Env = append(e.Env, "GIT_AUTHOR_DATE=2026-10-05T08:00:00Z", "GIT_COMMITTER_DATE=2026-10-05T08:00:00Z")
	waitForNudges, base := trackNudges(t, e), e.Git("rev-parse", "HEAD")
	write := func() testbed.Result {
		e.Git("reset", "--quiet", "--hard", base)
		e.Git("push", "--quiet", "--force", "origin", "HEAD:main")
		return e.Wait(startPushingClaim(e, "acme/widget#99"))
	}
	want := write() // The writer's output names the commit, which must be the same each time.
	if waitForNudges(1); want.Exit != 0 || e.Store.IndexedCommit() != e.Git("rev-parse", "origin/main") {
		t.Fatalf("the write was not indexed: %+v", want)
	}
	e.Store.Exec("UPDATE log_lines SET object = 'acme/widget#99', lane = 'poison'")
	for i, settings := range []string{"", postgresSettings(serverThatHangsUp(t)), "colour=blue"} {
		e.Configure(settings)
		expectEqual(t, "the writer with "+settings, want, write())
		waitForNudges(i + 2)
	}
	e.Env = append(e.Env, "LANES_INDEX=off")
	expectEqual(t, "the writer with the index off", want, write())

	gitPath, err := exec.LookPath("git")
	testbed.Must(t, err)
	e.Env = append(e.Env, "LANES_INDEX=", "PATH=/usr/bin:/bin:"+filepath.Dir(gitPath))
	expectEqual(t, "the writer with no lanes-index", want, write())
	waitForNudges(4)
}

func TestBurstOfWritesEndsAtTheTip(t *testing.T) {
	t.Parallel()
	testbed.EachStore(t, func(t *testing.T, e *testbed.Estate) {
		waitForNudges := trackNudges(t, e)
		running := []*exec.Cmd{e.Start("lanes-index", "sync", "--source", "inventory")}
		for i := range 6 {
			running = append(running, startPushingClaim(e, "acme/burst#"+strconv.Itoa(i)))
		}
		for _, cmd := range running {
			expectEqual(t, "exit", 0, e.Wait(cmd).Exit)
		}
		waitForNudges(6)
		expectEqual(t, "the provenance", e.Git("rev-parse", "origin/main"), e.Store.IndexedCommit())
		expectEqual(t, "holds and trees", "6|4", e.Store.Text("SELECT count(*), (SELECT count(*) FROM worktrees) FROM holds WHERE object LIKE 'acme/burst%'"))
	})
}

func TestHolderOfTheLockServesEveryMark(t *testing.T) {
	t.Parallel()
	for _, holder := range []string{"sync", "reconcile"} {
		t.Run(holder, func(t *testing.T) {
			t.Parallel()
			e := testbed.New(t, config.SQLite)
			second, broken := e.Colleague().Workspace, e.Colleague().Workspace
			e.Git("-C", second, "remote", "set-url", "origin", "git@github.com:acme/second.git")
			e.Git("-C", second, "update-ref", "refs/remotes/origin/trunk", "HEAD")
			e.Git("-C", broken, "update-ref", "-d", "refs/remotes/origin/main")
			gate := newGate(t, e)
			running := e.Start("lanes-index", holder)
			gate.waitUntilReached()

			tip := e.Land()
			e.Expect(0, "another sync holds", "sync")
			e.Expect(0, "another sync holds", "sync", "--workspace", broken)
			e.Expect(0, "another sync holds", "sync", "--source", "inventory")
			e.Env = append(e.Env, "LANES_BRANCH=trunk")
			e.Expect(0, "another sync holds", "sync", "--workspace", second)
			gate.open()

			if r := e.Wait(running); r.Exit != 0 || !strings.Contains(r.Stderr, "has no origin/main") {
				t.Errorf("the holder should succeed, and tell of the mark that failed: %+v", r)
			}
			expectEqual(t, "the provenance", tip, e.Store.IndexedCommit())
			expectEqual(t, "sources", "inventory:Osprey\nregister:acme/second\nregister:acme/wip", e.Store.Text("SELECT source FROM provenance ORDER BY 1"))
		})
	}
}

func TestReconcileWaitsForTheLock(t *testing.T) {
	t.Parallel()
	e := testbed.New(t, config.SQLite)
	gate := newGate(t, e)
	holder := e.Start("lanes-index", "sync")
	gate.waitUntilReached()
	e.Env = append(e.Env, "LANES_INDEX_TIMEOUT=200ms")
	e.Expect(1, "still holds", "reconcile")

	e.Env = append(e.Env, "LANES_INDEX_TIMEOUT=2m")
	stderrPath := filepath.Join(e.Root, "said")
	testbed.WriteFile(t, stderrPath, "")
	waiter := e.Start("sh", "-c", "exec lanes-index reconcile 2>said")
	testbed.Eventually(t, "reconcile says that it waits", func() bool { return strings.Contains(readFile(t, stderrPath), "waiting up to") })
	gate.open()
	expectEqual(t, "the holder's exit", 0, e.Wait(holder).Exit)
	if r := e.Wait(waiter); r.Exit != 0 || !strings.Contains(r.Stdout, "nothing differs") {
		t.Errorf("reconcile should have run after the sync: %+v", r)
	}
}

func TestHookIndexesWhatAFetchBrings(t *testing.T) {
	t.Parallel()
	e := testbed.New(t, config.SQLite)
	waitForNudges, colleague := trackNudges(t, e), e.Colleague()
	e.Expect(0, "installed", "hook", "install")
	e.Git("branch", "other") // This does not move origin/main, so the hook starts no sync.
	colleague.Log("gadget-3", "CLAIMED", "acme/gadget#99")
	tip := colleague.Land()
	e.Git("fetch", "--quiet")
	waitForNudges(1)
	expectEqual(t, "the provenance", tip, e.Store.IndexedCommit())

	e.Configure("colour=blue")
	colleague.Land()
	e.Git("fetch", "--quiet") // The sync fails, and that must not make git fail.
	waitForNudges(2)
}

func TestHookSurvivesAMoveAndThePythonIndexer(t *testing.T) {
	t.Parallel()
	e := testbed.New(t, config.SQLite)
	e.Git("worktree", "add", "--detach", "../linked")
	e.Expect(0, "installed", "hook", "install", "--workspace", "linked")
	e.Git("worktree", "remove", "../linked")
	moved := filepath.Join(e.Root, "moved")
	testbed.Must(t, os.Rename(e.Workspace, moved))
	e.Workspace = moved
	testbed.WriteFile(t, filepath.Join(e.Home, ".agents/workspace.yaml"), "repository: acme/wip\npath: "+moved+"\n")
	python := filepath.Join(e.Root, "bin/lanes-index")
	testbed.WriteFile(t, python, "#!/usr/bin/env python3\n")
	testbed.Must(t, os.Chmod(python, 0o755))

	tip := e.Land()
	testbed.Eventually(t, "the push is indexed", func() bool { return strings.Contains(e.Run("status").Stdout, "provenance:  register@"+tip[:12]) })
	e.Expect(0, python, "status")
	e.Expect(0, "nothing differs", "reconcile") // A reconcile waits for the background sync to end.
}
