package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"lanes-index/internal/config"
	"lanes-index/internal/testbed"
	"lanes-index/internal/testbed/story"
)

// watching is a running incidents --follow --json.
type watching struct {
	t    *testing.T
	e    *testbed.Estate
	cmd  *exec.Cmd
	path string
	read int
}

func watch(t *testing.T, e *testbed.Estate, flags string) *watching {
	t.Helper()
	path := filepath.Join(t.TempDir(), "changes")
	testbed.WriteFile(t, path, "")
	return &watching{t: t, e: e, path: path, cmd: e.Start("sh", "-c", "exec lanes-index incidents --follow --json "+flags+" >"+path)}
}

func (w *watching) lines() []string {
	lines := strings.Split(readFile(w.t, w.path), "\n")
	return lines[w.read : len(lines)-1]
}

// tells waits for the next lines, each a change with its incident's kind or its source.
func (w *watching) tells(want ...string) {
	w.t.Helper()
	testbed.Eventually(w.t, strings.Join(want, ", "), func() bool { return len(w.lines()) >= len(want) })
	var got []string
	for _, line := range w.lines()[:len(want)] {
		change := decode[struct {
			Change, Source string
			Incident       struct{ Kind string }
		}](w.t, line)
		got = append(got, change.Change+" "+change.Incident.Kind+change.Source)
	}
	same(w.t, "changes", want, got)
	w.read += len(want)
}

// stop demands that it has told nothing more.
func (w *watching) stop() testbed.Result {
	w.t.Helper()
	testbed.Must(w.t, w.cmd.Process.Signal(syscall.SIGTERM))
	r := w.e.Wait(w.cmd)
	same(w.t, "more changes", []string{}, w.lines())
	return r
}

const aLongFreeze = "-5h z [HOLD] o/r main\n"

func TestFollowIncidentsFromTheSources(t *testing.T) {
	t.Parallel()
	e := estateWithStory(t, aLongFreeze)
	w := watch(t, e, "")
	w.tells("open long-freeze")
	story.Land(e, "-1m a CLAIMED o/r#1\n-1m b CLAIMED o/r#1\n-29m57s c [LANDING] PR #2 into o/s main", time.Now())
	w.tells("opened collision", "opened stale-landing") // the second by the clock alone

	e.Git("update-ref", "-d", "refs/remotes/origin/main")
	w.tells("unknown " + testbed.Source)
	story.Land(e, "-0m z [HOLD (refresh)] o/r main", time.Now())
	w.tells("known "+testbed.Source, "resolved long-freeze")
	if r := w.stop(); r.Exit != 0 || r.Stderr != "following: 1 open\n" {
		t.Errorf("got %+v", r)
	}
}

func TestFollowIncidentsOfATeam(t *testing.T) {
	t.Parallel()
	for _, store := range []string{config.SQLite, config.Postgres} {
		t.Run(store, func(t *testing.T) {
			t.Parallel()
			people := newTeam(t, store, "acme/dana-wip", "-1m a CLAIMED o/r#1", "acme/eli-wip", aLongFreeze)
			dana, eli := people[0], people[1]
			w := watch(t, dana, "--index --source all --level act")
			w.tells("open long-freeze")
			story.Land(eli, "-1m b CLAIMED o/r#1", time.Now())
			eli.Expect(0, "upserted", "sync")
			w.tells("opened collision")

			dana.Store.Exec("UPDATE derivations SET version = 0 WHERE source = 'register:acme/eli-wip'")
			w.tells("unknown register:acme/eli-wip")
			dana.Store.Exec("ALTER TABLE provenance RENAME TO moved")
			w.tells("unknown index")
			dana.Store.Exec("ALTER TABLE moved RENAME TO provenance")
			w.tells("known index")
			story.Land(eli, "-0m b RELEASED o/r#1", time.Now())
			eli.Expect(0, "upserted", "sync")
			w.tells("known register:acme/eli-wip", "resolved collision")
			w.stop()
		})
	}
}

// A sync that meets a rewritten history writes nothing to the store, so only the workstation's journal tells of it.
func TestFollowerWithNoCheckoutTellsOfARewrittenHistory(t *testing.T) {
	t.Parallel()
	e := newTeam(t, config.SQLite, "acme/dana-wip", aLongFreeze, "acme/eli-wip", "-1m b STARTED")[0]
	testbed.Must(t, os.RemoveAll(filepath.Join(e.Home, ".agents")))
	indexedAgo(e, time.Hour)
	w := watch(t, e, "--index --source all")
	w.tells("open long-freeze")
	e.Name("acme/dana-wip")
	squash(t, e)
	e.Expect(1, "diverged", "sync")
	w.tells("unknown register:acme/dana-wip")
	w.stop()
}

func TestFollowerWithNoCheckoutClaimsNoReadOfTheSources(t *testing.T) {
	t.Parallel()
	e := estateWithStory(t, aLongFreeze)
	testbed.Must(t, os.RemoveAll(filepath.Join(e.Home, ".agents")))
	w := watch(t, e, "--index")
	w.tells("open long-freeze")
	e.Store.Exec("ALTER TABLE provenance RENAME TO moved")
	w.tells("unknown index")
	if said := w.stop().Stderr; strings.Contains(said, "read: sources") {
		t.Errorf("got %q", said)
	}
}

func TestFollowNeverGoesBackInTimeWhenTheIndexFails(t *testing.T) {
	t.Parallel()
	e := estateWithStory(t, aLongFreeze)
	w := watch(t, e, "--index")
	w.tells("open long-freeze")
	hide := func() { e.Store.Exec("ALTER TABLE provenance RENAME TO moved") }
	restore := func() { e.Store.Exec("ALTER TABLE moved RENAME TO provenance") }

	// The index comes back behind the sources.
	hide()
	w.tells("unknown index")
	story.Land(e, "-1m a CLAIMED o/r#1\n-1m b CLAIMED o/r#1", time.Now())
	w.tells("opened collision")
	restore()
	w.tells("known index")

	// The sources are behind the index.
	colleague := e.Colleague()
	colleague.Env = append(colleague.Env, "LANES_EDIT=absent")
	story.Land(colleague, "-1h c [LANDING] PR #2 into o/s main", time.Now())
	colleague.Expect(0, "upserted", "sync")
	w.tells("opened stale-landing")
	hide()
	w.tells("unknown index", "unknown "+testbed.Source)
	restore()
	w.tells("known index", "known "+testbed.Source)
	w.stop()
}

func TestFollowIncidentsEndsWithItsReaderOrAMistake(t *testing.T) {
	t.Parallel()
	e := estateWithStory(t, aLongFreeze+"-1h b OPENED o/r#2")
	line := e.Wait(e.Start("sh", "-c", "lanes-index incidents --follow | head -n 1")).Stdout
	same(t, "the line", "  open      ACT  o/r has been frozen by z for 5 h; blocks b (PR #2)\n", line[len("2026-10-05T12:00:00Z"):])
	e.Expect(8, "unknown lane", "incidents", "--follow", "--lane", "nobody")
	e.Expect(8, "it has "+testbed.Source, "incidents", "--follow", "--index", "--source", "register:typo")
	e.Expect(64, "act, watch, tidy", "incidents", "--follow", "--level", "urgent")
	e.Expect(64, "cannot go with --at", "incidents", "--follow", "--at", "1h")
	testbed.Must(t, os.RemoveAll(filepath.Join(e.Home, ".agents")))
	e.Expect(1, "no workspace", "incidents", "--follow")
}

func TestAFollowerTurnsToACheckoutThatWasClonedAgain(t *testing.T) {
	t.Parallel()
	e := estateWithStory(t, aLongFreeze)
	w := watch(t, e, "")
	w.tells("open long-freeze")
	testbed.Must(t, os.Rename(e.Workspace, e.Workspace+".aside"))
	w.tells("unknown " + testbed.Source)
	same(t, "the clone's exit", 0, e.Wait(e.Start("git", "clone", "--quiet", e.Origin, e.Workspace)).Exit)
	w.tells("known " + testbed.Source)
	story.Land(e, "-0m z [HOLD RELEASED] o/r main", time.Now())
	w.tells("resolved long-freeze")
	w.stop()
}

func TestAFollowerWhosePipeIsFullEndsAtTheFirstSignal(t *testing.T) {
	t.Parallel()
	var text strings.Builder
	for n := range 400 {
		fmt.Fprintf(&text, "-5h z [HOLD] o/r%d main\n", n)
	}
	e := estateWithStory(t, text.String())
	follower := exec.CommandContext(t.Context(), "lanes-index", "incidents", "--follow", "--json")
	follower.Env = e.Env
	out, err := follower.StdoutPipe()
	testbed.Must(t, errors.Join(err, follower.Start()))
	_, err = out.Read(make([]byte, 1)) // It has started to write far more than a pipe holds.
	testbed.Must(t, errors.Join(err, follower.Process.Signal(syscall.SIGTERM)))
	ended := make(chan error, 1)
	go func() { ended <- follower.Wait() }()
	testbed.Eventually(t, "it has ended", func() bool { return len(ended) > 0 })
	testbed.Must(t, <-ended)
}
