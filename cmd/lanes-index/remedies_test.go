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

const staleClaimStory = "row+ kiln-1 LIVE\n-9h kiln-1 CLAIMED acme/kiln#"

func firstRemedy(t *testing.T, e *testbed.Estate, args ...string) string {
	t.Helper()
	return decodeJSON[[]teamIncident](t, e.Expect(0, "", append([]string{"incidents", "--json"}, args...)...).Stdout)[0].Remedies[0].Command
}

// runRemedy runs a remedy's command in a shell, as a person who pasted it would, with the example toolkit on PATH.
func runRemedy(e *testbed.Estate, command string) testbed.Result {
	e.InstallScript("lanes-edit.sh", `LANES_INDEX=off exec `+testbed.ProjectPath("shell/example-toolkit")+` "$@"`)
	return e.Wait(e.Start("sh", "-c", command))
}

func TestARemedyReachesOnlyItsOwnRegister(t *testing.T) {
	t.Parallel()
	for _, store := range []string{config.SQLite, config.Postgres} {
		t.Run(store, func(t *testing.T) {
			t.Parallel()
			people := newTeam(t, store, "acme/dana-wip", staleClaimStory+"1", "acme/eli-wip", staleClaimStory+"2")
			dana, eli := people[0], people[1]
			const plain = "LANES_LANE=kiln-1 lanes-edit.sh release 'acme/kiln#1' 'stale claim (remedy)'"
			expectEqual(t, "her own, from the sources", plain, firstRemedy(t, dana))
			expectEqual(t, "her own, from the index", plain, firstRemedy(t, dana, "--index"))

			guarded := firstRemedy(t, eli, "--index", "--source", "register:acme/dana-wip")
			expectEqual(t, "under --source all", guarded, firstRemedy(t, dana, "--index", "--source", "all", "--lane", "dana-wip/kiln-1"))
			_, site := startServer(t, dana, "")
			_, body := httpGet(t, site+"api/incidents")
			expectEqual(t, "on her dashboard", guarded, decodeJSON[struct{ Items []teamIncident }](t, body).Items[0].Remedies[0].Command)

			expectRefusal := func(e *testbed.Estate, command string) {
				t.Helper()
				before := dana.Git("rev-parse", "HEAD") + eli.Git("rev-parse", "HEAD")
				if r := runRemedy(e, command); r.Exit == 0 || !strings.Contains(r.Stderr, "nothing written: this is for the register") {
					t.Errorf("%s: %+v", command, r)
				}
				expectEqual(t, "the registers", before, dana.Git("rev-parse", "HEAD")+eli.Git("rev-parse", "HEAD"))
			}
			expectRefusal(eli, guarded)
			expectRefusal(eli, firstRemedy(t, eli, "--workspace", dana.Workspace))
			expectRefusal(dana, "export LANES_REPO="+eli.Workspace+"; "+guarded)
			dana.Env = append(dana.Env, "LANES_REPO="+eli.Workspace)
			expectEqual(t, "where her own toolkit is pointed elsewhere", guarded, firstRemedy(t, dana))

			expectEqual(t, "pasted with her checkout", 0, runRemedy(eli, "export LANES_REPO="+dana.Workspace+"; "+guarded).Exit)
			dana.Expect(8, "nothing to do", "incidents")
			eli.Expect(0, "acme/kiln#2", "incidents")
		})
	}
}

func TestAGuardKnowsARegisterByAnyOfItsURLs(t *testing.T) {
	t.Parallel()
	e := newTeam(t, config.SQLite, "acme/wip", staleClaimStory+"1")[0]
	e.Git("remote", "set-url", "origin", "https://someone:"+testbed.Password+"@git.example.invalid/team/wip.git")
	e.Expect(0, "", "reconcile")
	guard, _, _ := strings.Cut(firstRemedy(t, e, "--index", "--source", "all"), " && LANES_LANE")
	if strings.Contains(guard+strings.Join(e.Store.Dump(), ""), testbed.Password) {
		t.Errorf("the origin's password is in the store, or in %s", guard)
	}
	for url, exit := range map[string]int{
		"git@github.com:Acme/Wip.git": 0, "https://github.com/acme/wip/": 0, "work:acme/wip": 0, "ssh://git@git.example.invalid:22/team/wip": 0,
		"git@github.com:acme/wip-2.git": 1, "git@github.com:not-acme/wip.git": 1, "git@github.com:acme/wipxgit": 1,
	} {
		e.Git("remote", "set-url", "origin", url)
		expectEqual(t, url, exit, runRemedy(e, guard).Exit)
	}
	// Anybody's checkout could have this relative URL as its origin, so it identifies no register.
	e.Git("remote", "set-url", "origin", "../origin.git")
	e.Expect(0, "", "reconcile")
	expectEqual(t, "by a relative path", 1, runRemedy(e, firstRemedy(t, e, "--index", "--source", "all")).Exit)
}

func TestAMirrorGetsAdviceForARemedy(t *testing.T) {
	t.Parallel()
	testbed.EachStore(t, func(t *testing.T, e *testbed.Estate) {
		expectIncidents := func(piece, absent string) {
			t.Helper()
			e.Expect(0, "", "sync")
			text := e.Expect(0, piece, "incidents").Stdout
			expectSameAnswer(t, "the index's", testbed.Result{Stdout: text}, testbed.Result{Stdout: e.Expect(0, "read: index", "incidents", "--index").Stdout})
			expectEqual(t, "it has "+absent, false, strings.Contains(text, absent))
		}
		expectIncidents("lanes-edit.sh", "mirror")
		story.Land(e, "STORE: moved", time.Now())
		expectIncidents("is a mirror", "lanes-edit.sh")
		story.Land(e, "-1m widget-1 NOTED — one lane's log alone", time.Now())
		expectIncidents("is a mirror", "lanes-edit.sh")
		testbed.Must(t, os.Remove(filepath.Join(e.Workspace, "lanes", "STORE")))
		e.Land()
		expectIncidents("lanes-edit.sh", "mirror")
	})
}

func TestBriefTellsOfAForcedPause(t *testing.T) {
	t.Parallel()
	e := estateWithStory(t, "-9h a STARTED\n-9h a OPENED o/r#1\n-5h b NOTED → o/r#1 — meanwhile\n-3h a@ PAUSED no answer")
	e.Expect(0, "a PAUSED\nIts pause was forced 3 h ago by "+story.Requester+"@heron/none: no answer\n", "brief", "a", "--index")
	e.Expect(0, "Since its own last line, 9 h ago, latest first\n  5 h ago: b NOTED", "brief", "a")
	e.Expect(8, "", "brief", story.Requester)
	_, site := startServer(t, e, "")
	_, page := httpGet(t, site+"lanes/a")
	expectEqual(t, "the page says so", true, strings.Contains(page, "Its pause was forced by "+story.Requester))
}
