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

// argsWithIndexFlag splits a command into arguments, and adds --index.
func argsWithIndexFlag(command string) []string { return strings.Fields(command + " --index") }

// newMachineWithoutWorkspace returns a new machine that is configured for the estate's store, and has no workspace.
func newMachineWithoutWorkspace(t *testing.T, e *testbed.Estate) *testbed.Estate {
	t.Helper()
	host := e.Teammate("acme/nobody")
	testbed.Must(t, os.Remove(filepath.Join(host.Home, ".agents", "workspace.yaml")))
	testbed.Must(t, os.RemoveAll(filepath.Join(host.Workspace, "lanes")))
	host.Env = append(host.Env, "LANES_EDIT=absent")
	return host
}

func TestAMemberIsToldWhatConcernsThem(t *testing.T) {
	t.Parallel()
	for _, store := range []string{config.SQLite, config.Postgres} {
		t.Run(store, func(t *testing.T) {
			t.Parallel()
			people := newTeam(t, store, "acme/dana-wip", danasStory+"\n-9h kiln-9 CLAIMED acme/mill#1", "acme/eli-wip", elisStory)
			dana, eli := people[0], people[1]
			who := dana.Expect(0, "HELD: acme/dock#1 by eli-wip/kiln-1\n", argsWithIndexFlag("who acme/dock#1")...)
			expectEqual(t, "lines on stderr", 1, strings.Count(who.Stderr, "\n"))
			listed := eli.Expect(0, "1 more incident(s) concern only other registers", argsWithIndexFlag("incidents --json")...)
			incidents := decodeJSON[[]teamIncident](t, listed.Stdout)
			story.Expect(t, `
				-|landing-in-freeze|kiln-3,dana-wip/kiln-2|kiln-4
				-|collision|dana-wip/kiln-1,kiln-1|
				-|landed-in-freeze|kiln-3,dana-wip/kiln-2|`, story.Table(incidents, "Source Kind Lanes Blocks"))
			for _, remedy := range incidents[1].Remedies {
				expectEqual(t, "the check of "+remedy.Command, remedy.Source == "register:acme/dana-wip", strings.Contains(remedy.Command, "remote get-url"))
			}
			text := eli.Expect(0, "for dana-wip to mend: lanes-index incidents collision-", argsWithIndexFlag("incidents")...).Stdout
			expectEqual(t, "a check in the text", false, strings.Contains(text, "remote get-url"))
			_, call, _ := strings.Cut(text, "lanes-index incidents collision-")
			eli.Expect(0, "remote get-url", strings.Fields("incidents collision-"+strings.Split(call, "\n")[0])...)
			eli.Expect(8, "no open incident has the id collision-0", "incidents", "collision-0", "--source", "all")

			for _, name := range []string{"eli-wip", "acme/eli-wip", "register:acme/eli-wip"} {
				dana.Expect(0, "HELD: acme/dock#1 by kiln-1\n", "who", "acme/dock#1", "--source", name)
			}
			dana.Expect(1, "no register called fay-wip, and has register:acme/dana-wip register:acme/eli-wip", "incidents", "--source", "fay-wip")
			for _, read := range []string{"lanes --json", "history --all --every-verb", "timeline --json", "search kiln", "check"} {
				expectEqual(t, read, eli.Run(strings.Fields(read)...).Stdout, eli.Run(argsWithIndexFlag(read)...).Stdout)
			}
			host := newMachineWithoutWorkspace(t, dana)
			expectEqual(t, "the view with no workspace", host.Expect(0, "", argsForAllRegisters("holds --json")...).Stdout, host.Expect(0, "of 2 register(s)", argsWithIndexFlag("holds --json")...).Stdout)
			host.Expect(64, "dana-wip/kiln-1, eli-wip/kiln-1", argsWithIndexFlag("brief kiln-1")...)

			// Once the store is wiped, only the workstation's lanes-index.status.json shows that the store held other
			// registers.
			eli.Store.Wipe()
			expectEqual(t, "the verdict", "UNKNOWN: acme/mill#1, since not every register could answer\n", eli.Expect(1, "other registers were not read", argsWithIndexFlag("who acme/mill#1")...).Stdout)
			eli.Expect(1, "other registers were not read", argsWithIndexFlag("incidents")...)
			for _, read := range []string{"landings --repo acme/dock", "holds --repo acme/mill", "brief dana-wip/kiln-1"} {
				eli.Expect(1, "other registers were not read", argsWithIndexFlag(read)...)
			}
			eli.Expect(8, "unknown lane kiln-9", argsWithIndexFlag("brief kiln-9")...)
			eli.Expect(0, "Could not be read\n  the other registers", argsWithIndexFlag("brief kiln-1")...)
			eli.Expect(8, "FREE", "who", "acme/mill#1")
			eli.Expect(0, "schema", "migrate")
			eli.Expect(1, "other registers were not read", argsWithIndexFlag("who acme/mill#1")...)
			expectEqual(t, "a note beside lanes", false, strings.Contains(eli.Expect(0, "", argsWithIndexFlag("lanes")...).Stderr, "other registers"))
		})
	}
}

func TestARegisterKeepsTheNameUnderWhichItWasFirstIndexed(t *testing.T) {
	t.Parallel()
	const url = "ssh://git.example.com/acme/bo-wip"
	people := newTeam(t, config.SQLite, url, "-1h kiln-1 CLAIMED acme/kiln#7", "acme/ana-wip", "-2h kiln-1 CLAIMED acme/kiln#7")
	bo := people[0]
	bo.DeclareRepository("acme/bo-wip")
	bo.Expect(0, "; 0 commits behind", argsWithIndexFlag("who acme/kiln#7")...)
	bo.Expect(0, "keeps it:\n       LANES_LANE=kiln-1 ", argsWithIndexFlag("incidents")...)
	story.Land(bo, "-1m kiln-2 CLAIMED acme/kiln#8", time.Now())
	bo.Expect(0, "register:"+url+" at", "sync", "--source", "register:acme/bo-wip")
	status := decodeJSON[struct{ Sources []struct{ Source string } }](t, bo.Expect(0, "", "status", "--json").Stdout)
	story.Expect(t, "register:"+url+"\nregister:acme/ana-wip", story.Table(status.Sources, "Source"))
	people[1].Expect(0, "by bo-wip/kiln-2", argsWithIndexFlag("who acme/kiln#8")...)
	people[1].Expect(0, "register:"+url, "forget", "bo-wip")
}

func TestAnAliasThatTheHostLacksHidesNobody(t *testing.T) {
	t.Parallel()
	people := newTeam(t, config.SQLite, "acme/bo-wip", "-1h kiln-1 CLAIMED kiln#7", "acme/ana-wip", "-2h a CLAIMED acme/kiln#7\n-2h a CLAIMED acme/kiln#8\n-2h a CLAIMED acme/dock#1")
	bo := people[0]
	aliases := filepath.Join(bo.Root, "toolkit.tsv")
	testbed.Must(t, os.WriteFile(aliases, []byte("kiln\tacme/kiln\n"), 0o600))
	bo.Env = append(bo.Env, "LANES_REPOS_TSV="+aliases)
	bo.Expect(0, "HELD: acme/kiln#8 by ana-wip/a\n", argsWithIndexFlag("who kiln#8")...)
	bo.Expect(0, "by ana-wip/a, kiln-1 (conflict)", argsWithIndexFlag("who acme/kiln#7")...)
	bo.Expect(1, "kiln acme/kiln >> lanes/repos.tsv", argsWithIndexFlag("who acme/kiln#9")...)
	bo.Expect(8, "FREE", argsWithIndexFlag("who acme/dock#2")...)
	bo.Expect(0, "by ana-wip/a, bo-wip/kiln-1 (conflict)", argsForAllRegisters("who kiln#7")...)
	bo.Expect(1, "UNKNOWN", argsForAllRegisters("who acme/kiln#9")...)
}

func TestAReaderIsNeverToldToWrite(t *testing.T) {
	t.Parallel()
	reader := newTeam(t, config.Postgres, "acme/ana-wip", "-2h a CLAIMED acme/kiln#7")[0].Teammate("acme/bo-wip")
	var settings []string
	for line := range strings.Lines(reader.Store.Settings()) {
		if !strings.HasPrefix(line, "url=") && !strings.HasPrefix(line, "writer_url=") {
			settings = append(settings, line)
		}
	}
	reader.Configure(strings.Join(settings, ""))
	result := reader.Expect(1, "no register called acme/bo-wip, and has register:acme/ana-wip; ask whoever hosts", argsWithIndexFlag("who acme/kiln#7")...)
	expectEqual(t, "advice to sync", false, strings.Contains(result.Stderr, "lanes-index sync"))
	reader.Expect(2, "no writer's login", "hook", "install")
}
