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

func indexed(command string) []string { return strings.Fields(command + " --index") }

// withoutWorkspace is a machine that has the store's configuration, and no checkout.
func withoutWorkspace(t *testing.T, e *testbed.Estate) *testbed.Estate {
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
			who := dana.Expect(0, "HELD: acme/dock#1 by eli-wip/kiln-1\n", indexed("who acme/dock#1")...)
			same(t, "lines on stderr", 1, strings.Count(who.Stderr, "\n"))
			listed := eli.Expect(0, "1 more incident(s) concern only other registers", indexed("incidents --json")...)
			incidents := decode[[]teamIncident](t, listed.Stdout)
			story.Expect(t, `
				-|landing-in-freeze|kiln-3,dana-wip/kiln-2|kiln-4
				-|collision|dana-wip/kiln-1,kiln-1|
				-|landed-in-freeze|kiln-3,dana-wip/kiln-2|`, story.Table(incidents, "Source Kind Lanes Blocks"))
			for _, remedy := range incidents[1].Remedies {
				same(t, "the check of "+remedy.Command, remedy.Source == "register:acme/dana-wip", strings.Contains(remedy.Command, "remote get-url"))
			}
			text := eli.Expect(0, "for dana-wip to mend: lanes-index incidents collision-", indexed("incidents")...).Stdout
			same(t, "a check in the text", false, strings.Contains(text, "remote get-url"))
			_, call, _ := strings.Cut(text, "lanes-index incidents collision-")
			eli.Expect(0, "remote get-url", strings.Fields("incidents collision-"+strings.Split(call, "\n")[0])...)
			eli.Expect(8, "no open incident has the id collision-0", "incidents", "collision-0", "--source", "all")

			for _, name := range []string{"eli-wip", "acme/eli-wip", "register:acme/eli-wip"} {
				dana.Expect(0, "HELD: acme/dock#1 by kiln-1\n", "who", "acme/dock#1", "--source", name)
			}
			dana.Expect(1, "no register called fay-wip, and has register:acme/dana-wip register:acme/eli-wip", "incidents", "--source", "fay-wip")
			for _, read := range []string{"lanes --json", "history --all --every-verb", "timeline --json", "search kiln", "check"} {
				same(t, read, eli.Run(strings.Fields(read)...).Stdout, eli.Run(indexed(read)...).Stdout)
			}
			host := withoutWorkspace(t, dana)
			same(t, "the view with no workspace", host.Expect(0, "", all("holds --json")...).Stdout, host.Expect(0, "of 2 register(s)", indexed("holds --json")...).Stdout)
			host.Expect(64, "dana-wip/kiln-1, eli-wip/kiln-1", indexed("brief kiln-1")...)

			// Only the last sync now says that the store had others.
			eli.Store.Wipe()
			same(t, "the verdict", "UNKNOWN: acme/mill#1, since not every register could answer\n", eli.Expect(1, "other registers were not read", indexed("who acme/mill#1")...).Stdout)
			eli.Expect(1, "other registers were not read", indexed("incidents")...)
			for _, read := range []string{"landings --repo acme/dock", "holds --repo acme/mill", "brief dana-wip/kiln-1"} {
				eli.Expect(1, "other registers were not read", indexed(read)...)
			}
			eli.Expect(8, "unknown lane kiln-9", indexed("brief kiln-9")...)
			eli.Expect(0, "Could not be read\n  the other registers", indexed("brief kiln-1")...)
			eli.Expect(8, "FREE", "who", "acme/mill#1")
			eli.Expect(0, "schema", "migrate")
			eli.Expect(1, "other registers were not read", indexed("who acme/mill#1")...)
			same(t, "a note beside lanes", false, strings.Contains(eli.Expect(0, "", indexed("lanes")...).Stderr, "other registers"))
		})
	}
}

func TestARegisterKeepsTheNameUnderWhichItWasFirstIndexed(t *testing.T) {
	t.Parallel()
	const url = "ssh://git.example.com/acme/bo-wip"
	people := newTeam(t, config.SQLite, url, "-1h kiln-1 CLAIMED acme/kiln#7", "acme/ana-wip", "-2h kiln-1 CLAIMED acme/kiln#7")
	bo := people[0]
	bo.Name("acme/bo-wip")
	bo.Expect(0, "; 0 commits behind", indexed("who acme/kiln#7")...)
	bo.Expect(0, "keeps it:\n       LANES_LANE=kiln-1 ", indexed("incidents")...)
	story.Land(bo, "-1m kiln-2 CLAIMED acme/kiln#8", time.Now())
	bo.Expect(0, "register:"+url+" at", "sync", "--source", "register:acme/bo-wip")
	status := decode[struct{ Sources []struct{ Source string } }](t, bo.Expect(0, "", "status", "--json").Stdout)
	story.Expect(t, "register:"+url+"\nregister:acme/ana-wip", story.Table(status.Sources, "Source"))
	people[1].Expect(0, "by bo-wip/kiln-2", indexed("who acme/kiln#8")...)
	people[1].Expect(0, "register:"+url, "forget", "bo-wip")
}

func TestAnAliasThatTheHostLacksHidesNobody(t *testing.T) {
	t.Parallel()
	people := newTeam(t, config.SQLite, "acme/bo-wip", "-1h kiln-1 CLAIMED kiln#7", "acme/ana-wip", "-2h a CLAIMED acme/kiln#7\n-2h a CLAIMED acme/kiln#8\n-2h a CLAIMED acme/dock#1")
	bo := people[0]
	aliases := filepath.Join(bo.Root, "toolkit.tsv")
	testbed.Must(t, os.WriteFile(aliases, []byte("kiln\tacme/kiln\n"), 0o600))
	bo.Env = append(bo.Env, "LANES_REPOS_TSV="+aliases)
	bo.Expect(0, "HELD: acme/kiln#8 by ana-wip/a\n", indexed("who kiln#8")...)
	bo.Expect(0, "by ana-wip/a, kiln-1 (conflict)", indexed("who acme/kiln#7")...)
	bo.Expect(1, "kiln acme/kiln >> lanes/repos.tsv", indexed("who acme/kiln#9")...)
	bo.Expect(8, "FREE", indexed("who acme/dock#2")...)
	bo.Expect(0, "by ana-wip/a, bo-wip/kiln-1 (conflict)", all("who kiln#7")...)
	bo.Expect(1, "UNKNOWN", all("who acme/kiln#9")...)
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
	said := reader.Expect(1, "no register called acme/bo-wip, and has register:acme/ana-wip; ask whoever hosts", indexed("who acme/kiln#7")...)
	same(t, "advice to sync", false, strings.Contains(said.Stderr, "lanes-index sync"))
	reader.Expect(2, "no writer's login", "hook", "install")
}
