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

// incidentFollower is a running `lanes-index incidents --follow --json`, whose output goes to a file.
type incidentFollower struct {
	t         *testing.T
	e         *testbed.Estate
	cmd       *exec.Cmd
	path      string
	linesRead int
}

func followIncidents(t *testing.T, e *testbed.Estate, flags string) *incidentFollower {
	t.Helper()
	path := filepath.Join(t.TempDir(), "changes")
	testbed.WriteFile(t, path, "")
	return &incidentFollower{t: t, e: e, path: path, cmd: e.Start("sh", "-c", "exec lanes-index incidents --follow --json "+flags+" >"+path)}
}

func (w *incidentFollower) unreadLines() []string {
	lines := strings.Split(readFile(w.t, w.path), "\n")
	return lines[w.linesRead : len(lines)-1]
}

// expectChanges waits for the follower's next lines, and compares them with want. Each wanted line is a change and then
// an incident's kind or a source, as in "opened collision" or "unknown register:acme/wip".
func (w *incidentFollower) expectChanges(want ...string) {
	w.t.Helper()
	testbed.Eventually(w.t, strings.Join(want, ", "), func() bool { return len(w.unreadLines()) >= len(want) })
	var got []string
	for _, line := range w.unreadLines()[:len(want)] {
		change := decodeJSON[struct {
			Change, Source string
			Incident       struct{ Kind string }
		}](w.t, line)
		got = append(got, change.Change+" "+change.Incident.Kind+change.Source)
	}
	expectEqual(w.t, "changes", want, got)
	w.linesRead += len(want)
}

// stop ends the follower, and fails if it has printed any change that the test did not expect.
func (w *incidentFollower) stop() testbed.Result {
	w.t.Helper()
	testbed.Must(w.t, w.cmd.Process.Signal(syscall.SIGTERM))
	r := w.e.Wait(w.cmd)
	expectEqual(w.t, "more changes", []string{}, w.unreadLines())
	return r
}

const longFreezeStory = "-5h z [HOLD] o/r main\n"

func TestFollowIncidentsFromTheSources(t *testing.T) {
	t.Parallel()
	e := estateWithStory(t, longFreezeStory)
	w := followIncidents(t, e, "")
	w.expectChanges("open long-freeze")
	story.Land(e, "-1m a CLAIMED o/r#1\n-1m b CLAIMED o/r#1\n-29m57s c [LANDING] PR #2 into o/s main", time.Now())
	w.expectChanges("opened collision", "opened stale-landing") // The landing becomes stale only because time passes.

	e.Git("update-ref", "-d", "refs/remotes/origin/main")
	w.expectChanges("unknown " + testbed.Source)
	story.Land(e, "-0m z [HOLD (refresh)] o/r main", time.Now())
	w.expectChanges("known "+testbed.Source, "resolved long-freeze")
	if r := w.stop(); r.Exit != 0 || r.Stderr != "following: 1 open\n" {
		t.Errorf("got %+v", r)
	}
}

func TestFollowIncidentsOfATeam(t *testing.T) {
	t.Parallel()
	for _, store := range []string{config.SQLite, config.Postgres} {
		t.Run(store, func(t *testing.T) {
			t.Parallel()
			people := newTeam(t, store, "acme/dana-wip", "-1m a CLAIMED o/r#1", "acme/eli-wip", longFreezeStory)
			dana, eli := people[0], people[1]
			w := followIncidents(t, dana, "--index --source all --level act")
			w.expectChanges("open long-freeze")
			story.Land(eli, "-1m b CLAIMED o/r#1", time.Now())
			eli.Expect(0, "upserted", "sync")
			w.expectChanges("opened collision")

			dana.Store.Exec("UPDATE derivations SET version = 0 WHERE source = 'register:acme/eli-wip'")
			w.expectChanges("unknown register:acme/eli-wip")
			dana.Store.Exec("ALTER TABLE provenance RENAME TO moved")
			w.expectChanges("unknown index")
			dana.Store.Exec("ALTER TABLE moved RENAME TO provenance")
			w.expectChanges("known index")
			story.Land(eli, "-0m b RELEASED o/r#1", time.Now())
			eli.Expect(0, "upserted", "sync")
			w.expectChanges("known register:acme/eli-wip", "resolved collision")
			w.stop()
		})
	}
}

// A sync that meets a rewritten history writes nothing to the store, so only the workstation's lanes-index.status.json
// records the problem.
func TestFollowerWithNoCheckoutTellsOfARewrittenHistory(t *testing.T) {
	t.Parallel()
	e := newTeam(t, config.SQLite, "acme/dana-wip", longFreezeStory, "acme/eli-wip", "-1m b STARTED")[0]
	testbed.Must(t, os.RemoveAll(filepath.Join(e.Home, ".agents")))
	setIndexedAgo(e, time.Hour)
	w := followIncidents(t, e, "--index --source all")
	w.expectChanges("open long-freeze")
	e.DeclareRepository("acme/dana-wip")
	squashHistory(t, e)
	e.Expect(1, "diverged", "sync")
	w.expectChanges("unknown register:acme/dana-wip")
	w.stop()
}

func TestFollowerWithNoCheckoutClaimsNoReadOfTheSources(t *testing.T) {
	t.Parallel()
	e := estateWithStory(t, longFreezeStory)
	testbed.Must(t, os.RemoveAll(filepath.Join(e.Home, ".agents")))
	w := followIncidents(t, e, "--index")
	w.expectChanges("open long-freeze")
	e.Store.Exec("ALTER TABLE provenance RENAME TO moved")
	w.expectChanges("unknown index")
	if stderr := w.stop().Stderr; strings.Contains(stderr, "read: sources") {
		t.Errorf("got %q", stderr)
	}
}

func TestFollowNeverGoesBackInTimeWhenTheIndexFails(t *testing.T) {
	t.Parallel()
	e := estateWithStory(t, longFreezeStory)
	w := followIncidents(t, e, "--index")
	w.expectChanges("open long-freeze")
	hide := func() { e.Store.Exec("ALTER TABLE provenance RENAME TO moved") }
	restore := func() { e.Store.Exec("ALTER TABLE moved RENAME TO provenance") }

	// The index fails, and is behind the sources when it comes back.
	hide()
	w.expectChanges("unknown index")
	story.Land(e, "-1m a CLAIMED o/r#1\n-1m b CLAIMED o/r#1", time.Now())
	w.expectChanges("opened collision")
	restore()
	w.expectChanges("known index")

	// The index fails while the sources are behind it.
	colleague := e.Colleague()
	colleague.Env = append(colleague.Env, "LANES_EDIT=absent")
	story.Land(colleague, "-1h c [LANDING] PR #2 into o/s main", time.Now())
	colleague.Expect(0, "upserted", "sync")
	w.expectChanges("opened stale-landing")
	hide()
	w.expectChanges("unknown index", "unknown "+testbed.Source)
	restore()
	w.expectChanges("known index", "known "+testbed.Source)
	w.stop()
}

func TestFollowIncidentsEndsWithItsReaderOrAMistake(t *testing.T) {
	t.Parallel()
	e := estateWithStory(t, longFreezeStory+"-1h b OPENED o/r#2")
	line := e.Wait(e.Start("sh", "-c", "lanes-index incidents --follow | head -n 1")).Stdout
	expectEqual(t, "the line", "  open      ACT  o/r has been frozen by z for 5 h; blocks b (PR #2)\n", line[len("2026-10-05T12:00:00Z"):])
	e.Expect(8, "unknown lane", "incidents", "--follow", "--lane", "nobody")
	e.Expect(8, "it has "+testbed.Source, "incidents", "--follow", "--index", "--source", "register:typo")
	e.Expect(64, "act, watch, tidy", "incidents", "--follow", "--level", "urgent")
	e.Expect(64, "cannot go with --at", "incidents", "--follow", "--at", "1h")
	testbed.Must(t, os.RemoveAll(filepath.Join(e.Home, ".agents")))
	e.Expect(1, "no workspace", "incidents", "--follow")
}

func TestAFollowerTurnsToACheckoutThatWasClonedAgain(t *testing.T) {
	t.Parallel()
	e := estateWithStory(t, longFreezeStory)
	w := followIncidents(t, e, "")
	w.expectChanges("open long-freeze")
	testbed.Must(t, os.Rename(e.Workspace, e.Workspace+".aside"))
	w.expectChanges("unknown " + testbed.Source)
	expectEqual(t, "the clone's exit", 0, e.Wait(e.Start("git", "clone", "--quiet", e.Origin, e.Workspace)).Exit)
	w.expectChanges("known " + testbed.Source)
	story.Land(e, "-0m z [HOLD RELEASED] o/r main", time.Now())
	w.expectChanges("resolved long-freeze")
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
	_, err = out.Read(make([]byte, 1)) // The follower has now started to write far more than a pipe holds.
	testbed.Must(t, errors.Join(err, follower.Process.Signal(syscall.SIGTERM)))
	ended := make(chan error, 1)
	go func() { ended <- follower.Wait() }()
	testbed.Eventually(t, "it has ended", func() bool { return len(ended) > 0 })
	testbed.Must(t, <-ended)
}
