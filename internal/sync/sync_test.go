package sync

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"lanes-index/internal/config"
	"lanes-index/internal/helper"
	"lanes-index/internal/record"
	"lanes-index/internal/register"
	"lanes-index/internal/testbed"
	"lanes-index/internal/testbed/story"
	"lanes-index/internal/workspace"
)

// estate is a scratch workstation, with a register and an SQLite store, whose syncs run in the test's process.
type estate struct {
	*testbed.Estate
	t       *testing.T
	request Request
}

func newEstate(t *testing.T) estate {
	t.Helper()
	e := testbed.New(t, config.SQLite)
	e.Configure(e.Store.Settings())
	testbed.Must(t, os.RemoveAll(filepath.Join(e.Workspace, "lanes")))
	return estate{e, t, Request{
		Source: testbed.Source, Config: config.Location{Path: e.ConfigPath()},
		Workspace: workspace.Workspace{Root: e.Workspace, Branch: "main", Source: testbed.Source},
	}}
}

func (e estate) runSync(options Options) Outcome {
	e.t.Helper()
	outcome, err := Run(e.t.Context(), e.request, options)
	testbed.Must(e.t, err)
	return outcome
}

// landAndSync commits more lines to the register, given in a story's short form, and then syncs.
func (e estate) landAndSync(text string) Outcome {
	e.t.Helper()
	story.Land(e.Estate, text, story.Now)
	return e.runSync(Options{})
}

func (e estate) expectRows(query, want string) {
	e.t.Helper()
	story.Expect(e.t, want, e.Store.Query(query).Lines())
}

// fakeToolkit installs a shell script as the toolkit. The returned function lists the lanes whose owners were asked for
// since it was last called.
func (e *estate) fakeToolkit(script string) (asked func() []string) {
	calls := filepath.Join(e.Root, "calls")
	e.InstallScript("helper", `[ "$1" != managed-projection ] || echo "$2" >>`+calls+"\n"+script)
	e.request.Helper = helper.Helper(filepath.Join(e.Root, "bin", "helper"))
	return func() []string {
		text, _ := os.ReadFile(calls)
		_ = os.Remove(calls) // The file is missing if there were no calls.
		return slices.Sorted(strings.FieldsSeq(string(text)))
	}
}

func TestNewLinesContinueWhatIsOpen(t *testing.T) {
	t.Parallel()
	e := newEstate(t)
	e.landAndSync(`
		08:00 a CLAIMED o/r#1
		08:00 a CLAIMED o/r#2
		08:00 a [LANDING] PR #1 into o/r main
		08:00 a [HOLD] o/r main
		08:00 b [QUEUED-HOLD] o/r main`)
	e.landAndSync(`
		09:00 a RELEASED o/r#1
		09:00 a OPENED o/r#3 ← o/r#2
		09:00 a [LANDED] PR #1
		09:00 a [HOLD RELEASED] done
		09:00 b [HOLD] o/r main`)
	e.expectRows("SELECT object, closed, mentioned FROM hold_spans ORDER BY 1", "o/r#1|1|0\no/r#2|0|1\no/r#3|0|0")
	e.expectRows("SELECT state, closed_epoch - opened_epoch FROM landings", "landed|3600")
	e.expectRows("SELECT lane, state FROM freezes ORDER BY 1", "a|released\nb|open")
	e.expectRows("SELECT lane FROM queued_freezes", "")
}

func TestOnlyTheDifferenceIsWritten(t *testing.T) {
	t.Parallel()
	e := newEstate(t)
	e.landAndSync("08:00 a NOTED\n08:00 b NOTED")
	// The new line adds a row to log_lines and one to events. It also changes the log's row in source_files, and the
	// latest stamp in lane a's row of lane_states.
	story.Expect(t, "4 upserted, 0 removed", []string{e.landAndSync("09:00 a NOTED").Summary()})
	story.Expect(t, "the index is at the tip; nothing to write", []string{e.runSync(Options{}).Summary()})
	testbed.Must(t, os.Remove(filepath.Join(e.Workspace, "lanes/log/b.md")))
	// Removing lane b's log removes one row from each of source_files, lanes, lane_states, log_lines, events and
	// lane_sessions.
	story.Expect(t, "0 upserted, 6 removed", []string{e.landAndSync("").Summary()})
	commit := e.Land()
	e.runSync(Options{})
	e.expectRows("SELECT commit_sha FROM provenance", commit)
}

func TestOnlyAReconcileSeesDamageAndADryRunLeavesIt(t *testing.T) {
	t.Parallel()
	e := newEstate(t)
	e.landAndSync("08:00 a NOTED")
	e.Store.Exec("UPDATE log_lines SET verb = 'DAMAGED'")
	for _, step := range []struct {
		options Options
		want    string
	}{{Options{}, "DAMAGED"}, {Options{Verify: true, DryRun: true}, "DAMAGED"}, {Options{Verify: true}, "NOTED"}} {
		e.runSync(step.options)
		e.expectRows("SELECT verb FROM log_lines", step.want)
	}
}

func TestProvenanceMovesBackOnlyWithReset(t *testing.T) {
	t.Parallel()
	e := newEstate(t)
	first, second := e.landAndSync("08:00 a NOTED").Commit, e.landAndSync("09:00 a NOTED").Commit
	e.Git("update-ref", "refs/remotes/origin/main", first)
	if said := e.runSync(Options{}).Declined; !strings.Contains(said, "BEHIND") {
		t.Errorf("a checkout that is behind gave %q", said)
	}
	e.Git("commit", "--amend", "--quiet", "--message", "Rewritten")
	e.Git("update-ref", "refs/remotes/origin/main", "HEAD")
	if _, err := Run(t.Context(), e.request, Options{}); err == nil || !strings.Contains(err.Error(), "diverged") {
		t.Errorf("rewritten history gave %v", err)
	}
	e.expectRows("SELECT commit_sha FROM provenance", second)
	e.runSync(Options{Verify: true, Reset: true})
	e.expectRows("SELECT commit_sha FROM provenance", e.Git("rev-parse", "HEAD"))
}

func TestOwnersAreAskedForOnlyWhenTheyMayHaveChanged(t *testing.T) {
	t.Parallel()
	const owners = "SELECT lane, owner FROM lanes ORDER BY 1"
	e := newEstate(t)
	asked := e.fakeToolkit(`case $2 in a) echo ledger-7 ;; b) exit 8 ;; *) exit 1 ;; esac`)
	e.landAndSync("row a LIVE\nrow b LIVE\nrow c LIVE")
	story.Expect(t, "a\nb\nc", asked())
	e.expectRows(owners, "a|managed ledger-7\nb|legacy\nc|unknown")
	e.runSync(Options{})
	story.Expect(t, "c", asked())
	e.Write(register.RegisterPath, strings.Replace(e.Read(register.RegisterPath), "LIVE", "PAUSED", 1))
	e.landAndSync("")
	story.Expect(t, "a\nc", asked())

	e.request.Helper = ""
	e.runSync(Options{Verify: true})
	e.expectRows(owners, "a|managed ledger-7\nb|legacy\nc|unknown")
	e.fakeToolkit("exit 1")
	e.runSync(Options{Verify: true})
	e.expectRows(owners, "a|unknown\nb|unknown\nc|unknown")
}

func TestInventoryKeepsWhatItCannotReplace(t *testing.T) {
	t.Parallel()
	const trees = "SELECT path, generation FROM worktrees ORDER BY 1"
	e := newEstate(t)
	e.request.Source, e.request.NoGitHub = "inventory:w", true
	syncListing := func(line string, options Options) {
		e.fakeToolkit(`[ "$1" != lane-state ] || { printf 'generation\t9\n'; exit; }; echo '` + strings.ReplaceAll(line, "|", record.UnitSeparator) + "'")
		e.runSync(options)
	}
	syncListing("TREE|w|a|o|/two|b||RUNNING|2||1|||0|0|p", Options{})
	syncListing("TREE|w|a|o|/one|b||RUNNING|1||1|||0|0|p", Options{})
	e.expectRows(trees, "/two|2")
	syncListing("UNREAD|w|a|why", Options{})
	e.expectRows(trees, "|NULL\n/two|2")
	syncListing("TREE|w|a|o|/same|b||RUNNING|2||1|||0|0|p", Options{})
	e.expectRows(trees, "/same|2")
	syncListing("TREE|w|a|o|/one|b||RUNNING|1||1|||0|0|p", Options{Verify: true})
	e.expectRows(trees, "/one|1")
	syncListing("", Options{})
	e.expectRows(trees, "")
	e.expectRows("SELECT generation FROM provenance", "5")
}

func TestAReleaseInALaterSyncEndsTheLatestFreeze(t *testing.T) {
	t.Parallel()
	e := newEstate(t)
	e.landAndSync("08:00 a [HOLD] o/r main\n08:01 a [HOLD] o/s main\n08:02 a [HOLD] o/r main")
	e.landAndSync("09:00 a [HOLD RELEASED] done")
	e.expectRows("SELECT repo, state FROM freezes ORDER BY 1", "o/r|released\no/s|open")
}

func TestEditingALogLeavesTheRowsOfOneWhoseNameGoesOn(t *testing.T) {
	t.Parallel()
	e := newEstate(t)
	e.Write("lanes/log/a.md:old", testbed.LogLine("a", "CLAIMED", "o/r#2")+"\n")
	e.landAndSync("08:00 a CLAIMED o/r#1")
	e.Write("lanes/log/a.md", "")
	e.landAndSync("08:00 a CLAIMED o/r#3")
	e.expectRows("SELECT object FROM hold_spans ORDER BY 1", "o/r#2\no/r#3")
}

func TestBecomingAMirrorClosesWhatHasExpired(t *testing.T) {
	t.Parallel()
	e := newEstate(t)
	e.landAndSync("08:00 a [LANDING] PR #1 into o/r main\n09:00 a [LANDING EXPIRED] PR #1")
	e.expectRows("SELECT state FROM landings", "open")
	e.landAndSync("STORE: sql")
	e.expectRows("SELECT state FROM landings", "expired")
}

// The test damages lane b's row in lane_states, to see which syncs derive that lane again. A CLAIMED line in lane a's
// log leaves the damage, but a PAUSED line makes the sync derive every lane's state, which repairs it.
func TestAnOrdinaryLineTouchesOnlyItsLane(t *testing.T) {
	t.Parallel()
	e := newEstate(t)
	e.landAndSync("08:00 a STARTED\n08:00 b STARTED")
	e.Store.Exec("UPDATE lane_states SET state = 'unread' WHERE lane = 'b'")
	const states = "SELECT lane, state, last_utc FROM lane_states ORDER BY lane"
	e.landAndSync("09:00 a CLAIMED o/r#1")
	e.expectRows(states, "a|STARTED|2026-10-05T09:00:00Z\nb|unread|2026-10-05T08:00:00Z")
	e.landAndSync("10:00 a PAUSED")
	e.expectRows(states, "a|PAUSED|2026-10-05T10:00:00Z\nb|STARTED|2026-10-05T08:00:00Z")
}
