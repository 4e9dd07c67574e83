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
	dockSession   = "22222222-2222-4222-8222-222222222222"
	dockHookInput = `{"cwd": "/work", "session_id": "` + dockSession + `", "source": "resume"}`
)

// estateWithBriefHook returns an estate with the hook that prints a lane's brief when a session starts, installed as
// docs/brief.md says. It also returns the command with which that page's JSON settings run the hook.
func estateWithBriefHook(t *testing.T) (e *testbed.Estate, hook string) {
	t.Helper()
	e = estateWithStory(t, storyOfLaneAwayFor37Hours+"\nLANES.md: | `dock-1` | "+dockSession+" | w | - | - | - | LIVE |")
	var settings struct {
		Hooks struct {
			SessionStart []struct{ Hooks []struct{ Command string } }
		}
	}
	testbed.Must(t, json.Unmarshal([]byte(codeBlocksInManual(t, "brief.md", "json")[0]), &settings))
	install := "cd " + quote.Shell(testbed.ProjectPath("")) + "\n" + codeBlocksInManual(t, "brief.md", "sh")[0]
	if r := e.Wait(e.Start("sh", "-ec", install)); r.Exit != 0 {
		t.Fatalf("%s: %+v", install, r)
	}
	return e, settings.Hooks.SessionStart[0].Hooks[0].Command
}

// expectHookOutput fails unless the script exits 0 and its output contains piece. If piece is empty, the script must
// print nothing.
func expectHookOutput(t *testing.T, e *testbed.Estate, script, piece string) {
	t.Helper()
	r := e.Wait(e.Start("sh", "-c", script))
	if r.Exit != 0 || r.Stderr != "" || !strings.Contains(r.Stdout, piece) || piece == "" && r.Stdout != "" {
		t.Errorf("%s\nwant %q, got %+v", script, piece, r)
	}
}

func TestBriefHookFindsTheLane(t *testing.T) {
	t.Parallel()
	e, hook := estateWithBriefHook(t)
	pipeInput := "echo '" + dockHookInput + "' | "
	for prefix, want := range map[string]string{
		pipeInput + "LANES_LANE=kiln-1 WORKBENCHES_CLAUDE_LANE=kiln-2 ": "kiln-1 PAUSED",
		pipeInput + "WORKBENCHES_CLAUDE_LANE=kiln-2 ":                   "dock-1 PAUSED",
		pipeInput + "tr 2 3 | WORKBENCHES_CLAUDE_LANE=kiln-2 ":          "kiln-2 ",
		pipeInput:                        "dock-1 PAUSED",
		pipeInput + "LANES_LANE=--help ": "dock-1 PAUSED",
		pipeInput + `tr , '\n' | `:       "dock-1 PAUSED",
		pipeInput + "tr 2 3 | ":          "",
		"echo not json | ":               "",
		"":                               "",
		"<&- ":                           "",
		"mkfifo open; 0<>open ":          "",
	} {
		expectHookOutput(t, e, prefix+hook, want)
	}
	story.Land(e, "-1m new-1 STARTED\nlog/new-1.md: NOTED — lane new-1, session "+dockSession+"@w, 2026-10-05T08:00Z, lane:new-1", time.Now())
	expectHookOutput(t, e, pipeInput+"LANES_LANE=new-1 "+hook, "new-1 STARTED") // The index does not have this lane yet.
	e.Expect(0, "upserted", "sync")
	// The session's id is on a line of new-1's log, but the lanes table lists it under dock-1, so the hook picks
	// dock-1.
	expectHookOutput(t, e, pipeInput+hook, "dock-1 PAUSED")
}

func TestBriefHookInTmux(t *testing.T) {
	t.Parallel()
	if _, err := exec.LookPath("tmux"); err != nil {
		testbed.Skip(t, "install tmux")
	}
	e, hook := estateWithBriefHook(t)
	// The socket's path is relative, since a test's folder may be longer than a socket's path may be. The tmux server
	// ends when its last window does.
	window := func(name, prefix string) []string {
		return []string{"-d", "-n", name, prefix + hook + " >" + name + ".part 2>&1; mv " + name + ".part " + name}
	}
	args := append([]string{"-S", "socket", "-f", os.DevNull, "new-session"}, window("zsh", "")...)
	args = append(append(args, ";", "new-window"), window("kiln-1", "echo '"+dockHookInput+"' | WORKBENCHES_CLAUDE_LANE=kiln-2 ")...)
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
	expectEqual(t, "on a terminal, in a window that is no lane's", "", printed("zsh"))
	if brief := printed("kiln-1"); !strings.Contains(brief, "kiln-1 PAUSED") {
		t.Errorf("in the window kiln-1, which is not the current one: %s", brief)
	}
}

func TestBriefHookSaysWhyWhenTheIndexLacksALaneAndTheSourcesFail(t *testing.T) {
	t.Parallel()
	e, hook := estateWithBriefHook(t)
	testbed.Must(t, os.RemoveAll(filepath.Join(e.Home, ".agents")))
	expectHookOutput(t, e, "LANES_LANE=new-1 "+hook, "no workspace found")
	expectHookOutput(t, e, "echo '"+dockHookInput+"' | tr 2 3 | "+hook, "")
}

func TestBriefHookNeverFails(t *testing.T) {
	t.Parallel()
	e, hook := estateWithBriefHook(t)
	inLane := "LANES_LANE=kiln-1 " + hook
	expectHookOutput(t, e, inLane, "read: index")
	testbed.Must(t, os.RemoveAll(e.StatePath("")))
	expectHookOutput(t, e, inLane, "taken over by kiln-4")
	e.InstallScript("git", "exec sleep 600")
	expectHookOutput(t, e, inLane, "There is no brief")

	testbed.Must(t, os.RemoveAll(filepath.Join(e.Home, ".agents")))
	expectHookOutput(t, e, inLane, "no workspace found")
	expectHookOutput(t, e, "echo '"+dockHookInput+"' | "+hook, "")
}
