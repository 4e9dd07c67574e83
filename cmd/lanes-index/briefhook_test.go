package main

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"lanes-index/internal/quote"
	"lanes-index/internal/testbed"
	"lanes-index/internal/testbed/story"
)

const (
	dockSession = "22222222-2222-4222-8222-222222222222"
	dockInput   = `{"cwd": "/work", "session_id": "` + dockSession + `", "source": "resume"}`
)

// hookEstate installs the hook where the manual's settings look for it, and returns their command.
func hookEstate(t *testing.T) (e *testbed.Estate, hook string) {
	t.Helper()
	e = estateWithStory(t, awayFor37Hours+"\nLANES.md: | `dock-1` | "+dockSession+" | w | - | - | - | LIVE |")
	var settings struct {
		Hooks struct {
			SessionStart []struct{ Hooks []struct{ Command string } }
		}
	}
	testbed.Must(t, json.Unmarshal([]byte(manualBlocks(t, "brief.md", "json")[0]), &settings))
	install := "cd " + quote.Shell(testbed.Project("")) + "\n" + manualBlocks(t, "brief.md", "sh")[1]
	if r := e.Wait(e.Start("sh", "-ec", install)); r.Exit != 0 {
		t.Fatalf("%s: %+v", install, r)
	}
	return e, settings.Hooks.SessionStart[0].Hooks[0].Command
}

// expectHook fails unless a script exits 0, and prints the piece or, for an empty one, nothing.
func expectHook(t *testing.T, e *testbed.Estate, script, piece string) {
	t.Helper()
	r := e.Wait(e.Start("sh", "-c", script))
	if r.Exit != 0 || r.Stderr != "" || !strings.Contains(r.Stdout, piece) || piece == "" && r.Stdout != "" {
		t.Errorf("%s\nwant %q, got %+v", script, piece, r)
	}
}

func TestBriefHookFindsTheLane(t *testing.T) {
	t.Parallel()
	e, hook := hookEstate(t)
	fed := "echo '" + dockInput + "' | "
	for before, want := range map[string]string{
		fed + "LANES_LANE=kiln-1 WORKBENCHES_CLAUDE_LANE=kiln-2 ": "kiln-1 PAUSED",
		fed + "WORKBENCHES_CLAUDE_LANE=kiln-2 ":                   "dock-1 PAUSED",
		fed + "tr 2 3 | WORKBENCHES_CLAUDE_LANE=kiln-2 ":          "kiln-2 ",
		fed:                        "dock-1 PAUSED",
		fed + "LANES_LANE=--help ": "dock-1 PAUSED",
		fed + `tr , '\n' | `:       "dock-1 PAUSED",
		fed + "tr 2 3 | ":          "",
		"echo not json | ":         "",
		"":                         "",
		"<&- ":                     "",
		"mkfifo open; 0<>open ":    "",
	} {
		expectHook(t, e, before+hook, want)
	}
	story.Land(e, "-1m new-1 STARTED\nlog/new-1.md: NOTED — lane new-1, session "+dockSession+"@w, 2026-10-05T08:00Z, lane:new-1", time.Now())
	expectHook(t, e, fed+"LANES_LANE=new-1 "+hook, "new-1 STARTED") // which the index lacks
	e.Expect(0, "upserted", "sync")
	expectHook(t, e, fed+hook, "dock-1 PAUSED") // whose row has the session that signed in both
}

func TestBriefHookInTmux(t *testing.T) {
	t.Parallel()
	if _, err := exec.LookPath("tmux"); err != nil {
		testbed.Skip(t, "install tmux")
	}
	e, hook := hookEstate(t)
	// The socket's path is relative, since a test's folder may be longer than one can be. The server ends with its last window.
	window := func(name, before string) []string {
		return []string{"-d", "-n", name, before + hook + " >" + name + ".part 2>&1; mv " + name + ".part " + name}
	}
	args := append([]string{"-S", "socket", "-f", os.DevNull, "new-session"}, window("zsh", "")...)
	args = append(append(args, ";", "new-window"), window("kiln-1", "echo '"+dockInput+"' | WORKBENCHES_CLAUDE_LANE=kiln-2 ")...)
	if r := e.Wait(e.Start("tmux", args...)); r.Exit != 0 {
		t.Fatalf("tmux: %+v", r)
	}
	printed := func(name string) string {
		path := filepath.Join(e.Root, name)
		testbed.Eventually(t, "the hook ends in the window "+name, func() bool {
			_, err := os.Stat(path)
			return err == nil
		})
		return readFile(t, path)
	}
	same(t, "on a terminal, in a window that is no lane's", "", printed("zsh"))
	if brief := printed("kiln-1"); !strings.Contains(brief, "kiln-1 PAUSED") {
		t.Errorf("in the window kiln-1, which is not the current one: %s", brief)
	}
}

func TestBriefHookSaysWhyWhenTheIndexLacksALaneAndTheSourcesFail(t *testing.T) {
	t.Parallel()
	e, hook := hookEstate(t)
	testbed.Must(t, os.RemoveAll(filepath.Join(e.Home, ".agents")))
	expectHook(t, e, "LANES_LANE=new-1 "+hook, "no workspace found")
	expectHook(t, e, "echo '"+dockInput+"' | tr 2 3 | "+hook, "")
}

func TestBriefHookNeverFails(t *testing.T) {
	t.Parallel()
	e, hook := hookEstate(t)
	inLane := "LANES_LANE=kiln-1 " + hook
	expectHook(t, e, inLane, "read: index")
	testbed.Must(t, os.RemoveAll(e.StatePath("")))
	expectHook(t, e, inLane, "taken over by kiln-4")
	e.Program("git", "exec sleep 600")
	expectHook(t, e, inLane, "There is no brief")

	testbed.Must(t, os.RemoveAll(filepath.Join(e.Home, ".agents")))
	expectHook(t, e, inLane, "no workspace found")
	expectHook(t, e, "echo '"+dockInput+"' | "+hook, "")
}
