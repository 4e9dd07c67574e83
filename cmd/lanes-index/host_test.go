package main

import (
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"lanes-index/internal/config"
	"lanes-index/internal/testbed"
	"lanes-index/internal/testbed/story"
)

// hostedPerson is a person whose register a host follows. They have a checkout and a remote that is served over HTTP,
// and keep no index of their own.
type hostedPerson struct {
	*testbed.Estate
	*testbed.Remote
}

func newHostedPerson(t *testing.T, name, text string) hostedPerson {
	t.Helper()
	e := testbed.New(t, config.SQLite)
	e.DeclareRepository("acme/" + name)
	testbed.Must(t, os.RemoveAll(filepath.Join(e.Workspace, "lanes")))
	story.Land(e, text, time.Now())
	return hostedPerson{e, e.ServeOrigin("acme/" + name)}
}

// testHost is a machine with no workspace, the `lanes-index host` process that runs there, and the chat that it writes
// to.
type testHost struct {
	*testbed.Estate
	t       *testing.T
	chat    *testbed.Chat
	process *exec.Cmd
	siteURL string
}

func newTestHost(t *testing.T, e *testbed.Estate, lines ...string) *testHost {
	t.Helper()
	testbed.Must(t, os.RemoveAll(filepath.Join(e.Home, ".agents")))
	e.Env = append(e.Env, "LANES_EDIT=absent")
	h := &testHost{Estate: e, t: t, chat: testbed.NewChat(t)}
	testbed.WriteFile(t, h.file("lanes-index.webhook"), h.chat.URL+"\n")
	h.writeRegisterList(lines...)
	return h
}

// file returns the path of a file in the host's configuration folder.
func (h *testHost) file(name string) string { return filepath.Join(filepath.Dir(h.ConfigPath()), name) }

// writeRegisterList replaces the host's list of registers atomically, since the host may be reading it.
func (h *testHost) writeRegisterList(lines ...string) {
	testbed.WriteFile(h.t, h.file("draft"), strings.Join(lines, "\n"))
	testbed.Must(h.t, os.Rename(h.file("draft"), h.file("lanes-index.registers")))
}

func (h *testHost) start(flags string) {
	h.t.Helper()
	h.process, h.siteURL = startServerScript(h.t, h.Estate, "exec lanes-index host --listen 127.0.0.1:0 2>>log "+flags)
}

// stop ends the host and returns its log. It fails unless the host exits 0 and the log is free of the webhook's secret.
func (h *testHost) stop() string {
	h.t.Helper()
	testbed.Must(h.t, h.process.Process.Signal(syscall.SIGTERM))
	expectEqual(h.t, "the host's exit", 0, h.Wait(h.process).Exit)
	log := readFile(h.t, filepath.Join(h.Root, "log"))
	expectEqual(h.t, "the webhook's URL in the log", false, strings.Contains(log, testbed.ChatSecret))
	return log
}

// waitForAnswer repeats a lanes-index command, given in read, until its exit code is exit and its output contains says.
func (h *testHost) waitForAnswer(exit int, says, read string) {
	h.t.Helper()
	testbed.Eventually(h.t, fmt.Sprintf("%s gives %d and %q", read, exit, says), func() bool {
		r := h.Run(strings.Fields(read)...)
		return r.Exit == exit && strings.Contains(r.Stdout+r.Stderr, says)
	})
}

func (h *testHost) chatText() string { return strings.Join(h.chat.Messages(), "\n") }

func (h *testHost) waitForChat(piece string) {
	h.t.Helper()
	testbed.Eventually(h.t, "the chat is told "+piece, func() bool { return strings.Contains(h.chatText(), piece) })
}

func (h *testHost) cloneDirs() []string {
	clones, err := filepath.Glob(h.StatePath("lanes-index.clones/*"))
	testbed.Must(h.t, err)
	return clones
}

func TestAHostedRegisterThatGoesQuietNeverReadsAsFine(t *testing.T) {
	t.Parallel()
	testbed.EachStore(t, func(t *testing.T, e *testbed.Estate) {
		ana := newHostedPerson(t, "ana-wip", "-2h kiln-1 CLAIMED acme/kiln#7\n-45m kiln-2 [LANDING] PR #9 into acme/kiln main")
		bo := newHostedPerson(t, "bo-wip", "-1h kiln-1 CLAIMED acme/kiln#7")
		h := newTestHost(t, e, ana.Origin+" acme/ana-wip")
		h.start("--every 300ms --link https://lanes.example.invalid " + bo.URL)
		h.waitForChat("Incidents known to be open: 2. https://lanes.example.invalid/?source=all")
		h.waitForAnswer(8, "FREE", "who acme/kiln#8 --index")
		h.Expect(2, "another host is running", "host", "--once")

		story.Land(bo.Estate, "-1m lead [HOLD] acme/kiln main", time.Now())
		h.waitForChat("has become ACT `ana-wip/kiln-2 is landing acme/kiln#9 into a main that bo-wip/lead has frozen`")

		bo.Become(testbed.Vanished)
		story.Land(bo.Estate, "-0m kiln-1 CLAIMED acme/kiln#8\n-0m kiln-1 RELEASED acme/kiln#7", time.Now())
		h.waitForAnswer(1, "register:acme/bo-wip is out of touch: it was last level with its remote at", "who acme/kiln#8 --source all")
		h.Expect(1, "UNKNOWN", "who", "acme/kiln#8", "--source", "ana-wip")
		h.Expect(0, "(conflict)", argsForAllRegisters("who acme/kiln#7")...)
		h.Expect(0, `"out_of_touch": true`, "status", "--json")
		h.Expect(0, "lanes-index forget register:acme/bo-wip", "status")
		for path, want := range map[string]string{
			"healthz": "register:acme/bo-wip is out of touch", "": "not found", "api/holds": `"out_of_touch":[{"source":"register:acme/bo-wip"`,
			"metrics": `lanes_index_source_out_of_touch{source="register:acme/bo-wip"} 1`,
		} {
			if status, body := httpGet(t, h.siteURL+path); status != http.StatusOK || !strings.Contains(body, want) || strings.Contains(body, "forget") {
				t.Errorf("/%s: want 200 with %s and no word of forget, got %d %.2000s", path, want, status, body)
			}
		}
		h.waitForChat("Not known: `register:acme/bo-wip`")
		expectEqual(t, "something resolved", false, strings.Contains(h.chatText(), "Resolved"))

		bo.Become(testbed.Answering)
		h.waitForChat("Resolved: `acme/kiln#7 is held at once")
		h.Expect(0, "by bo-wip/kiln-1", argsForAllRegisters("who acme/kiln#8")...)

		h.writeRegisterList()
		h.waitForAnswer(1, "register:acme/ana-wip is out of touch", "who acme/kiln#99 --source all")
		h.Expect(0, "removed", "forget", "ana-wip")
		h.waitForChat("`register:acme/ana-wip` has left the team")
		h.waitForChat("Resolved: `ana-wip/kiln-2 is landing")
		expectEqual(t, "the failures in the log", 1, strings.Count(h.stop(), "register:acme/bo-wip failed"))
		h.waitForAnswer(1, "its host has stopped", "who acme/kiln#99 --index")
	})
}

func TestARegisterThatIsForgottenBeforeTheNextRoundHasLeft(t *testing.T) {
	t.Parallel()
	ana, bo := newHostedPerson(t, "ana-wip", "-1h a CLAIMED o/r#1"), newHostedPerson(t, "bo-wip", "-1h b CLAIMED o/r#1")
	h := newTestHost(t, testbed.New(t, config.SQLite), ana.URL, bo.URL)
	h.start("--every 1h")
	h.waitForChat("Incidents known to be open: 1.")
	h.writeRegisterList(ana.URL)
	h.Expect(0, "removed", "forget", "bo-wip")
	testbed.Eventually(t, "the chat hears of it", func() bool { return len(h.chat.Messages()) > 1 })
	if told := h.chatText(); !strings.Contains(told, "has left the team") || !strings.Contains(told, "Resolved") || strings.Contains(told, "Not known") {
		t.Errorf("the chat was told:\n%s", told)
	}
}

func TestOneRoundMendsItsClonesAndNamesWhatFailed(t *testing.T) {
	t.Parallel()
	ana, bo := newHostedPerson(t, "ana-wip", "-1h a CLAIMED o/r#1"), newHostedPerson(t, "bo-wip", "")
	h := newTestHost(t, testbed.New(t, config.SQLite), ana.Origin+" team/ana")
	h.Expect(0, "register:team/ana is level", "host", "--once")
	gitDir := filepath.Join(h.cloneDirs()[0], ".git")
	for n, damage := range []func() error{
		func() error { return os.RemoveAll(filepath.Dir(gitDir)) },
		func() error { return os.WriteFile(filepath.Join(gitDir, "refs/remotes/origin/main.lock"), nil, 0o600) },
		func() error { return os.RemoveAll(filepath.Join(gitDir, "objects", "pack")) },
		func() error { return os.WriteFile(filepath.Join(gitDir, "config"), []byte("[broken"), 0o600) },
	} {
		testbed.Must(t, damage())
		story.Land(ana.Estate, fmt.Sprint("-1m a CLAIMED o/s#", n+1), time.Now())
		h.Expect(0, "upserted", "host", "--once")
		h.Expect(0, "HELD", argsWithIndexFlag(fmt.Sprint("who o/s#", n+1))...)
	}

	ana.Git("push", "--quiet", "--force", "origin", "HEAD~1:main")
	stderr := h.Expect(1, "its history was rewritten", "host", "--once").Stderr
	h.Expect(1, "has diverged, since its history was rewritten", argsWithIndexFlag("who o/s#9")...)
	accept := regexp.MustCompile("`(.*reconcile --reset.*)`").FindStringSubmatch(stderr)[1]
	expectEqual(t, accept, 0, h.Wait(h.Start("sh", "-c", accept)).Exit)
	h.Expect(0, "is level", "host", "--once")
	h.Expect(8, "FREE", argsWithIndexFlag("who o/s#4")...)

	bo.Git("-C", bo.Origin, "branch", "--move", "main", "trunk")
	h.Expect(1, "1 of 2 register(s) failed: register:acme/bo-wip", "host", "--once", bo.URL)
	h.Expect(1, "register:acme/bo-wip is out of touch: it has never been found level", argsWithIndexFlag("who o/s#4")...)
	h.Expect(0, "removed", "forget", "bo-wip")
	h.Expect(8, "FREE", argsWithIndexFlag("who o/s#4")...)
}

func TestAHostRefusesWhatCannotWork(t *testing.T) {
	t.Parallel()
	h := newTestHost(t, testbed.New(t, config.SQLite))
	h.Expect(64, "no register to follow", "host")
	h.Expect(2, "cannot be read", "host", "--registers", "absent")
	h.Expect(2, "would both be register:acme/wip", "host", "one/acme/wip", "two/acme/wip")
	h.Expect(64, "--level", "host", "--level", "loud", h.Origin)
	testbed.Must(t, os.Chmod(h.file("lanes-index.webhook"), 0o644))
	h.Expect(2, "chmod 600", "host", h.Origin)
}

func TestARegisterThatHangsDelaysNoOtherAndAQuietRoundChangesNothing(t *testing.T) {
	t.Parallel()
	ana, bo := newHostedPerson(t, "ana-wip", "-1h a CLAIMED o/r#1"), newHostedPerson(t, "bo-wip", "")
	bo.Become(testbed.Hanging)
	h := newTestHost(t, testbed.New(t, config.SQLite), bo.URL, ana.URL)
	h.start("--every 1s")
	h.waitForAnswer(0, "HELD", "who o/r#1 --index")
	checked := func() string { return h.Store.Text("SELECT coalesce(max(checked_utc), '') FROM source_checks") }
	testbed.Eventually(t, "it is level", func() bool { return strings.Contains(readFile(t, filepath.Join(h.Root, "log")), "is level") })
	version := func() string {
		_, page := httpGet(t, h.siteURL)
		return regexp.MustCompile(`data-etag="W/&#34;(\w+)`).FindStringSubmatch(page)[1]
	}
	before, since, log := version(), checked(), readFile(t, filepath.Join(h.Root, "log"))
	testbed.Eventually(t, "a later check", func() bool { return checked() > since })
	expectEqual(t, "the page's version", before, version())
	expectEqual(t, "the log", log, h.stop())
	processes := h.Wait(h.Start("ps", "-A", "-o", "args=")).Stdout
	expectEqual(t, "a git that is still running", false, slices.ContainsFunc(strings.Split(processes, "\n"), func(line string) bool { return strings.Contains(line, bo.URL) }))
}
