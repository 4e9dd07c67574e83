package main

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"lanes-index/internal/config"
	"lanes-index/internal/register"
	"lanes-index/internal/testbed"
	"lanes-index/internal/testbed/story"
)

// replaceWithFreshClone replaces the estate's checkout with a fresh clone of its origin. The clone lacks any commit
// that a force-push has dropped.
func replaceWithFreshClone(t *testing.T, e *testbed.Estate, flags ...string) {
	t.Helper()
	fresh := filepath.Join(t.TempDir(), "wip")
	e.Git(append([]string{"clone", "--quiet", "--no-local", e.Origin, fresh}, flags...)...)
	testbed.Must(t, os.RemoveAll(e.Workspace))
	testbed.Must(t, os.Rename(fresh, e.Workspace))
}

// squashHistory replaces origin's history with a single commit, and clones it afresh.
func squashHistory(t *testing.T, e *testbed.Estate) {
	t.Helper()
	e.Git("push", "--quiet", "--force", "origin", e.Git("commit-tree", "-m", "Squash", "HEAD^{tree}")+":refs/heads/main")
	replaceWithFreshClone(t, e)
}

// setIndexedAgo makes the store say that its sources were last indexed this long ago.
func setIndexedAgo(e *testbed.Estate, ago time.Duration) {
	e.Store.Exec("UPDATE provenance SET indexed_utc = '" + register.Stamp(time.Now().Add(-ago)) + "'")
}

func lastSuccessfulSyncTime(t *testing.T, e *testbed.Estate) string {
	t.Helper()
	return decodeJSON[struct {
		Sources []struct {
			Success string `json:"last_success"`
		}
	}](t, e.Run("status", "--json").Stdout).Sources[0].Success
}

func TestSquashedHistoryStopsTheIndexAloud(t *testing.T) {
	t.Parallel()
	testbed.EachStore(t, func(t *testing.T, e *testbed.Estate) {
		e.Expect(0, "upserted", "sync")
		squashHistory(t, e)
		e.Log("widget-1", "CLAIMED", "acme/widget#77")
		e.Land()

		// The index was written only four minutes before the new tip was committed. Clocks can differ by that much, so
		// the sync cannot yet conclude that the history was rewritten.
		setIndexedAgo(e, 4*time.Minute)
		testbed.Must(t, os.Remove(e.StatePath("lanes-index.status.json")))
		e.Expect(0, "nothing written", "sync")
		expectEqual(t, "the last success", "", lastSuccessfulSyncTime(t, e))
		e.Expect(8, "unknown commits behind", "who", "acme/widget#77", "--index")

		setIndexedAgo(e, 6*time.Minute)
		held := e.Expect(0, "HELD: acme/widget#77", "who", "acme/widget#77", "--index")
		withoutReadLine(t, held, `^read: sources \(index wiped: register:acme/wip has diverged .*git fetch.*reconcile --reset`)
		e.Expect(1, "has diverged", argsForAllRegisters("who acme/widget#77")...)
		e.Expect(3, "has diverged", "export", "--out", t.TempDir())
		e.Expect(0, `"diverged": true`, "status", "--json")
		stderr := e.Expect(1, "diverged", "sync").Stderr
		expectEqual(t, stderr, true, regexp.MustCompile("nothing written.*`git fetch` first.*reconcile --reset").MatchString(stderr))
		e.Expect(0, "has diverged", "sql", "SELECT 1")

		e.Expect(0, "upserted", "reconcile", "--reset")
		withoutReadLine(t, e.Expect(0, "HELD", "who", "acme/widget#77", "--index"), `^read: index .* 0 commits behind`)
	})
}

func TestRewrittenHistoryThatTheCloneStillHasFallsBack(t *testing.T) {
	t.Parallel()
	e := testbed.New(t, config.SQLite)
	e.Expect(0, "upserted", "sync")
	e.Log("widget-1", "CLAIMED", "acme/widget#77")
	e.Git("commit", "--quiet", "--all", "--amend", "--message", "Rewrite")
	e.Git("push", "--quiet", "--force", "origin", "HEAD:main")
	withoutReadLine(t, e.Expect(0, "HELD", "who", "acme/widget#77", "--index"), `^read: sources \(index wiped: .*diverged`)
}

func TestAShallowCloneIsNotCalledDiverged(t *testing.T) {
	t.Parallel()
	e := testbed.New(t, config.SQLite)
	e.Expect(0, "upserted", "sync")
	setIndexedAgo(e, time.Hour)
	for _, object := range []string{"acme/widget#76", "acme/widget#77"} {
		e.Log("widget-1", "CLAIMED", object)
		e.Land()
	}
	replaceWithFreshClone(t, e, "--depth=1")

	held := e.Expect(0, "HELD", "who", "acme/widget#77", "--index")
	withoutReadLine(t, held, `^read: sources \(index unread: the shallow clone .*git fetch --unshallow`)
	e.Expect(0, `"diverged": false`, "status", "--json")
	e.Expect(0, "stopped:     the shallow clone", "status")

	e.Git("fetch", "--quiet", "--unshallow")
	withoutReadLine(t, e.Expect(8, "FREE", "who", "acme/widget#77", "--index"), `^read: index .* 2 commits behind`)
}

func TestACloneThatIsBehindIsNoAlarm(t *testing.T) {
	t.Parallel()
	e := testbed.New(t, config.Postgres)
	behind := e.Colleague()
	e.Log("widget-1", "CLAIMED", "acme/widget#77")
	e.Land()
	e.Expect(0, "upserted", "sync")
	behind.Expect(0, "another workstation is ahead", "sync")
	behind.Expect(0, "last error:  none", "status")
	withoutReadLine(t, behind.Expect(0, "HELD", "who", "acme/widget#77", "--index"), `^read: index .* unknown commits behind`)
}

// The host has no workspace, as in docs/hosting.md, so its reads cannot see that a register's history was rewritten.
// They must learn that from the sync that failed.
func TestATeamsHostLeavesOutARegisterThatHasStopped(t *testing.T) {
	t.Parallel()
	people := newTeam(t, config.SQLite, "o/one", "-1h a CLAIMED o/r#1", "o/two", "-1h b CLAIMED o/r#1", "o/three", "-1h c CLAIMED o/r#3")
	host := people[2]
	squashHistory(t, host)
	setIndexedAgo(host, time.Hour)
	host.Expect(1, "diverged", "sync")
	testbed.Must(t, os.Rename(filepath.Join(host.Home, ".agents"), filepath.Join(host.Home, "agents")))
	host.Expect(1, "UNKNOWN: o/r#9", argsForAllRegisters("who o/r#9")...)
	_, site := startServerScript(t, host, "exec lanes-index serve --listen 127.0.0.1:0 --source all")
	status, health := httpGet(t, site+"healthz")
	expectEqual(t, health, true, status == 200 && strings.HasPrefix(health, "register:o/three is left out: register:o/three has diverged"))
	scraped := func(pattern string) string {
		_, metrics := httpGet(t, site+"metrics")
		return strings.Join(regexp.MustCompile(`(?m)^lanes_index_`+pattern).FindAllString(metrics, -1), "\n")
	}
	story.Expect(t, `
		lanes_index_source_up{source="register:o/one"} 1
		lanes_index_source_up{source="register:o/three"} 0
		lanes_index_source_up{source="register:o/two"} 1`, strings.Split(scraped("source_up.*"), "\n"))
	expectEqual(t, "figures that are not known", "", scraped(`(incidents.source="all"|holds.source="register:o/three").*`))
	expectEqual(t, "the collision that is known", true, scraped(`incident_age_seconds.source="all"`) != "")

	testbed.Must(t, os.Rename(filepath.Join(host.Home, "agents"), filepath.Join(host.Home, ".agents")))
	host.Expect(0, "total", "reconcile", "--reset")
	_, health = httpGet(t, site+"healthz")
	expectEqual(t, "health", "ok\n", health)
	expectEqual(t, "the count", `lanes_index_incidents{source="all",kind="collision",level="act"} 1`, scraped(`incidents.source="all",kind="collision".*`))
}

func TestEveryReadSaysThatTheCheckoutIsOutOfTouch(t *testing.T) {
	t.Parallel()
	const note = "lanes-index: this checkout last fetched or pushed 9d 0h ago, "
	e := testbed.New(t, config.SQLite)
	e.Expect(0, "upserted", "sync")
	expectNote := func(want bool, read string) {
		t.Helper()
		expectEqual(t, read, want, strings.Contains(e.Run(strings.Fields(read)...).Stderr, note))
	}
	backdate := func(files ...string) {
		then := time.Now().Add(-9*24*time.Hour - time.Minute)
		for _, file := range files {
			testbed.Must(t, os.Chtimes(filepath.Join(e.Workspace, ".git", file), then, then))
		}
	}
	e.Git("fetch", "--quiet")
	backdate("FETCH_HEAD")
	expectNote(false, "holds") // The checkout has just pushed, which counts as contact.
	backdate("logs/refs/remotes/origin/main")
	for _, read := range append(oneExamplePerRead, "holds --lane nobody", "timeline --after HEAD", "holds --index", "holds --index --source all") {
		expectNote(!strings.HasPrefix(read, "worktrees"), read)
	}
	expectNote(false, "holds --at HEAD")
	_, site := startServerScript(t, e, "exec lanes-index serve --listen 127.0.0.1:0")
	_, page := httpGet(t, site)
	expectEqual(t, "the page doubts", true, strings.Contains(page, "has not fetched for over an hour") && !strings.Contains(page, "up to date"))
	e.Git("-C", e.Origin, "branch", "topic", "main")
	e.Git("clone", "--quiet", "--bare", e.Origin, "../copy.git")
	for _, other := range [][]string{{"origin", "topic"}, {"../copy.git", "main"}} {
		e.Git(append([]string{"fetch", "--quiet"}, other...)...)
		expectNote(true, "holds")
	}
	e.Git("-C", e.Origin, "branch", "--move", "main", "trunk")
	e.Git("fetch", "--quiet")
	expectNote(true, "holds")
	e.Git("-C", e.Origin, "branch", "--move", "trunk", "main")
	e.Git("fetch", "--quiet")
	expectNote(false, "holds")
	e.Land()
	e.Expect(0, `"last_fetch_utc": "20`, "status", "--json") // A push does not erase the record of the fetch before it.

	replaceWithFreshClone(t, e)
	expectNote(false, "holds")
	backdate("logs/refs/remotes/origin/HEAD")
	expectNote(true, "holds")
}
