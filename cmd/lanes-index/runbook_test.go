package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"lanes-index/internal/config"
	"lanes-index/internal/testbed"
	"lanes-index/internal/testbed/story"
)

func TestRunbook(t *testing.T) {
	t.Parallel()
	operator := testbed.New(t, config.Postgres)
	s := operator.Store
	s.Exec(fmt.Sprintf("DROP SCHEMA lanes_index; DROP ROLE %s, %s", s.Writer, s.Reader))
	testbed.Must(t, errors.Join(os.Remove(operator.ConfigPath()), os.RemoveAll(filepath.Join(operator.Home, ".agents"))))
	operator.Env = append(operator.Env, "PGPASSFILE="+s.Passfile) // This passfile holds the administrator's password.
	blocks := codeBlocksInManual(t, "operating.md", "sh")
	expectEqual(t, "blocks", 11, len(blocks))
	const provision, build, verify, upgrade, byScript, rollBack, backUp, restore, remove, setPasswords = 0, 2, 3, 4, 5, 6, 7, 8, 9, 10
	run := func(block int, says string) {
		t.Helper()
		r := operator.Wait(operator.Start("env", "PATH="+filepath.Dir(testbed.PostgresProgramPath(t, "psql"))+":"+os.Getenv("PATH"),
			"WRITER_URL="+s.URL(s.Writer), "READER_URL="+s.URL(s.Reader), "ADMIN_URL="+s.URL("postgres"), "sh", "-ec", blocks[block]))
		if r.Exit != 0 || !strings.Contains(r.Stdout, says) || strings.Contains(r.Stderr, "warning") {
			t.Fatalf("%s\nwant %q, got %+v", blocks[block], says, r)
		}
	}
	run(provision, "CREATE SCHEMA")
	testbed.WriteFile(t, filepath.Join(operator.Home, ".config/openRepoTools/lanes-index.pgpass"), fmt.Sprintf("*:*:*:%s:%s\n*:*:*:%s:%[2]s\n", s.Writer, testbed.Password, s.Reader))
	blocks[setPasswords] = strings.NewReplacer("lanes_index_writer", s.Writer, "lanes_index_reader", s.Reader).Replace(blocks[setPasswords])
	run(setPasswords, "ALTER ROLE")
	run(build, "applied")

	dana, eli := operator.Teammate("acme/dana-wip"), operator.Teammate("acme/eli-wip")
	eli.Env = append(eli.Env, "STAND_IN_WORKSTATION=Heron")
	for _, e := range []*testbed.Estate{dana, eli} {
		e.Expect(0, "upserted", "sync")
		e.Expect(0, "upserted", "sync", "--source", "inventory")
	}
	s.Exec("INSERT INTO swap_states VALUES ('ledger:Heron', 's', 'mill-1', NULL, 7, 'SWAPPED', NULL, 'd', NULL, 'then', 1)")
	run(verify, "written by:  Heron, lanes-index ")
	answer := operator.Expect(0, "", argsForAllRegisters("holds --json")...).Stdout
	for _, way := range []int{upgrade, byScript} {
		run(rollBack, "now at schema 5")
		eli.Expect(2, "lanes-index migrate", "sync")
		run(way, "derived register:acme/eli-wip")
		expectEqual(t, "the team's holds", answer, operator.Expect(0, "", argsForAllRegisters("holds --json")...).Stdout)
	}

	run(backUp, "")
	rows := s.Dump()
	s.Exec("CREATE DATABASE " + s.Database + "_restored")
	s.Database += "_restored"
	run(provision, "CREATE SCHEMA")
	run(restore, "nothing to apply")
	expectEqual(t, "the restored rows", rows, s.Dump())
	expectEqual(t, "the team's holds", answer, operator.Expect(0, "", argsForAllRegisters("holds --json")...).Stdout)
	dana.Configure(s.Settings())
	story.Land(dana, "-1m widget-1 CLAIMED acme/new#1", time.Now())
	dana.Expect(0, "upserted", "sync")

	run(remove, "removed")
	expectEqual(t, "sources", "inventory:Osprey\nregister:acme/dana-wip", s.Text("SELECT source FROM provenance ORDER BY 1"))
}
