package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"lanes-index/internal/config"
	"lanes-index/internal/testbed"
	"lanes-index/internal/testbed/story"
)

// teamIncidentKinds returns the kind and the lanes of each incident across all the store's registers.
func teamIncidentKinds(t *testing.T, e *testbed.Estate) []string {
	t.Helper()
	return story.Table(decodeJSON[[]teamIncident](t, e.Run(argsForAllRegisters("incidents --json")...).Stdout), "Kind Lanes")
}

func TestAMovedRegisterIsCountedOnce(t *testing.T) {
	t.Parallel()
	for _, store := range []string{config.SQLite, config.Postgres} {
		t.Run(store, func(t *testing.T) {
			t.Parallel()
			const leftOut = "register:dana/wip is left out: it is superseded by register:acme/moved, which has its history and its lanes; " +
				"if it was moved or renamed, run `lanes-index forget register:dana/wip`"
			e := newTeam(t, store, "dana/wip", "-2h a CLAIMED o/r#1", "eli/other", "-1h b CLAIMED o/r#2")[0]
			lagging := e.Colleague()
			lagging.DeclareRepository("dana/wip")
			setIndexedAgo(e, time.Minute)

			// The register is now indexed under two names at the same commit, so the name that was indexed earlier is
			// left out.
			e.DeclareRepository("acme/moved")
			e.Expect(0, "has the history of register:dana/wip", "sync")
			expectEqual(t, "who", true, strings.HasSuffix(e.Expect(0, leftOut, argsForAllRegisters("who o/r#1")...).Stdout, "HELD: o/r#1 by moved/a\n"))
			expectEqual(t, "notes on the others", "", withoutReadLine(t, e.Run("who", "o/r#1", "--index"), "^read: index").Stderr)

			story.Land(e, "-2m a CLAIMED o/r#3", time.Now())
			lagging.Git("pull", "--quiet")
			story.Land(e, "-1m a CLAIMED o/r#4", time.Now())
			e.Expect(0, "upserted", "sync")
			e.Expect(8, leftOut, argsForAllRegisters("incidents")...)
			e.Expect(0, "at the tip", "sync")

			// A workstation that still uses the register's old name moves that name to a later commit. The next sync
			// under the new name finds that it still supersedes the old one.
			lagging.Expect(0, "upserted", "sync")
			e.Expect(0, "0 upserted", "sync")
			e.Expect(8, leftOut, argsForAllRegisters("incidents")...)
			alone := lagging.Expect(0, "register:dana/wip is superseded by", "who", "o/r#1", "--index")
			expectEqual(t, alone.Stderr, false, strings.Contains(alone.Stderr, "--source all shows it"))

			// A superseded register makes no answer unknown, and has no metrics that could raise an alert.
			e.Store.Exec("UPDATE derivations SET version = 0 WHERE source = 'register:dana/wip'")
			e.Expect(8, "FREE: o/r#9", argsForAllRegisters("who o/r#9")...)
			_, site := startServerScript(t, e, "exec lanes-index serve --listen 127.0.0.1:0 --source all")
			_, metrics := httpGet(t, site+"metrics")
			expectEqual(t, metrics, true, strings.Contains(metrics, "register:acme/moved") && !strings.Contains(metrics, "dana/wip"))
			e.Expect(0, "superseded", "sql", "SELECT 1")

			// Now the register's old name is indexed at a later commit than its new name, so the new name is left out.
			story.Land(e, "-1m a CLAIMED o/r#5", time.Now())
			lagging.Git("pull", "--quiet")
			lagging.Expect(0, "upserted", "sync")
			e.Expect(0, "register:acme/moved is left out", argsForAllRegisters("who o/r#5")...)
		})
	}
}

func TestCopiesThatHavePartedAreTwo(t *testing.T) {
	t.Parallel()
	copyOf := func(e *testbed.Estate) *testbed.Estate {
		other := e.Colleague()
		other.DeclareRepository("eli/wip")
		other.Git("init", "--quiet", "--bare", filepath.Join(other.Root, "own.git"))
		other.Git("remote", "set-url", "origin", filepath.Join(other.Root, "own.git"))
		return other
	}
	for _, test := range []struct{ name, template, danas, elis, want string }{
		{"both wrote", "-9h x STARTED", "-2h a CLAIMED o/r#1", "-1h b CLAIMED o/r#1", "collision|dana/wip/a,eli/wip/b"},
		{"the template has no lane", "", "", "-1h b CLAIMED o/r#1", ""},
		{"the copy dropped a lane", "-2h a CLAIMED o/r#1", "", "-1h b CLAIMED o/r#1", "collision|dana/wip/a,eli/wip/b"},
	} {
		t.Run(test.name, func(t *testing.T) {
			t.Parallel()
			dana := newTeam(t, config.SQLite, "dana/wip", test.template)[0]
			eli := copyOf(dana)
			testbed.Must(t, os.RemoveAll(filepath.Join(eli.Workspace, "lanes/log/a.md")))
			story.Land(eli, test.elis, time.Now())
			eli.Expect(0, "upserted", "sync")
			if test.danas != "" {
				story.Land(dana, test.danas, time.Now())
				dana.Expect(0, "upserted", "sync")
			}
			expectEqual(t, "both are read", true, strings.Contains(dana.Run(argsForAllRegisters("lanes")...).Stderr, "of 2 register(s)"))
			story.Expect(t, test.want, teamIncidentKinds(t, dana))
		})
	}
}

func TestAMovedRegisterKeepsItsInventory(t *testing.T) {
	t.Parallel()
	e := testbed.New(t, config.SQLite)
	e.Log("widget-1", "ENDED", "lane:widget-1")
	e.Land()
	e.Expect(0, "upserted", "sync")
	e.Expect(0, "inventory:Osprey (", "sync", "--source", "inventory")
	before := e.Expect(0, "", "incidents", "--index", "--worktrees", "--kind", "unsaved-work", "--json").Stdout
	e.DeclareRepository("acme/moved")
	e.Land()
	e.Expect(0, "upserted", "sync")
	after := e.Expect(0, "", "incidents", "--index", "--worktrees", "--kind", "unsaved-work", "--json").Stdout
	expectEqual(t, "unsaved work", story.Table(decodeJSON[[]teamIncident](t, before), "Lanes"), story.Table(decodeJSON[[]teamIncident](t, after), "Lanes"))
	e.Expect(0, "inventory:Osprey (", "sync", "--source", "inventory")
	e.Expect(0, "belongs to:  register:acme/moved", "status")
}
