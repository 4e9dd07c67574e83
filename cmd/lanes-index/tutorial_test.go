package main

import (
	"flag"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"lanes-index/internal/config"
	"lanes-index/internal/testbed"
)

// These tests follow the two tutorials from top to bottom, with nothing of ours but an unpacked release archive.

var archiveFolder = flag.String("archive", "", "an unpacked release archive, from which to follow the tutorials")

// tutorialReader is somebody who follows a tutorial, with a home of their own and no lanes-index yet.
type tutorialReader struct {
	*testbed.Estate
	t *testing.T
	// transcript has all that the commands have printed.
	transcript string
}

func newTutorialReader(t *testing.T, e *testbed.Estate) *tutorialReader {
	t.Helper()
	if *archiveFolder == "" {
		t.Skip(".ci/check-install runs this, with -archive")
	}
	e.Home = filepath.Join(e.Root, "newcomer")
	testbed.Must(t, os.MkdirAll(e.Home, 0o700))
	standIns := filepath.Join(e.Root, "usr/local/bin")
	e.Env = []string{"HOME=" + e.Home, "PATH=" + standIns + ":/usr/bin:/bin", "LANES_NO_GITHUB=1"}
	return &tutorialReader{Estate: e, t: t}
}

// run pastes a script into a shell in the archive's folder, and types some input for it.
// The shell has no terminal, so a program that asks for a password reads the input.
func (r *tutorialReader) run(script, input string) string {
	r.t.Helper()
	result := r.Wait(r.Start("sh", "-c", `cd "$1" && printf %s "$3" | setsid sh -ec "$2" 2>&1`, "-", *archiveFolder, script, input))
	if result.Exit != 0 {
		r.t.Fatalf("%s\n%+v", script, result)
	}
	r.transcript += result.Stdout
	return result.Stdout
}

// expectOutputOf fails unless the transcript has every line of the output shown in a page of the manual. Commit hashes
// and numbers may differ.
func (r *tutorialReader) expectOutputOf(page string) {
	r.t.Helper()
	varying := regexp.MustCompile(`[0-9a-f]{12}|\d+`)
	for line := range strings.Lines(strings.Join(codeBlocksInManual(r.t, page, "text"), "")) {
		if !strings.Contains(varying.ReplaceAllString(r.transcript, "N"), varying.ReplaceAllString(line, "N")) {
			r.t.Errorf("%s shows %q, and the commands printed:\n%s", page, line, r.transcript)
		}
	}
}

func TestTutorialForOnePerson(t *testing.T) {
	t.Parallel()
	e := testbed.New(t, config.SQLite)
	reader := newTutorialReader(t, e)
	reader.run(strings.NewReplacer(
		"/run sh\n", "/run sh -e <<'PRACTICE'\n", "exit\n", "PRACTICE\n", "~/your/checkout", e.Workspace,
		// The pasted remedy starts a sync of its own, which is over before a person has read on to the next step.
		"lanes-index holds --index\n", "for _ in $(seq 300); do lanes-index status | grep -q 'lag: *0 ' && break; sleep 0.1; done\nlanes-index holds --index\n",
		// The dashboard is stopped once it has said where it is.
		"lanes-index serve\n", "{ lanes-index serve --listen 127.0.0.1:0 & echo $! >pid; wait; } | { head -n 1; kill $(cat pid); }\n",
	).Replace(strings.Join(codeBlocksInManual(t, "tutorial.md", "sh"), "")), "")
	reader.expectOutputOf("tutorial.md")
	if !regexp.MustCompile(`(?s)http://127.0.0.1:.*lag: +0 commit.*hook: +installed`).MatchString(reader.transcript) {
		t.Errorf("the dashboard did not start, or the reader's own register is not indexed:\n%s", reader.transcript)
	}
}

func TestTutorialForATeam(t *testing.T) {
	t.Parallel()
	e := testbed.NewWithOwnPostgres(t)
	operator, chat := newTutorialReader(t, e), testbed.NewChat(t)
	for _, standIn := range []string{"systemctl", "useradd"} {
		path := filepath.Join(e.Root, "usr/local/bin", standIn)
		testbed.WriteFile(t, path, "#!/bin/sh\n")
		testbed.Must(t, os.Chmod(path, 0o755))
	}
	practice := filepath.Join(e.Home, "practice")
	operator.run(fmt.Sprintf(`scripts/install %s/usr/local/bin; mkdir -p %[1]s/etc/systemd/system %[1]s/etc/nginx/conf.d; scripts/demo --practice %s
		git -c init.defaultBranch=main init -q %[2]s/acme/cy-wip.git; cd %[2]s/acme/cy-wip.git; mkdir lanes; grep -v -- '^[^|]\|kiln\|dock\|docs' ../../wip/lanes/LANES.md >lanes/LANES.md
		git add lanes; git -c user.name=cy -c user.email=cy@example.invalid commit -qm start`, e.Root, practice), "")
	onThisMachine := strings.NewReplacer(
		"git@github.com:acme/ana-wip.git", practice+"/acme/wip.git", "git@github.com:", practice+"/", "/etc/", e.Root+"/etc/", "/usr/local/", e.Root+"/usr/local/",
		"db.example.com/lanes", e.Store.Server+"/"+e.Store.Database, "psql ", testbed.PostgresProgramPath(t, "psql")+" ")
	steps := codeBlocksInManual(t, "tutorial-team.md", "sh")
	nextStep := func() (step string) {
		step, steps = onThisMachine.Replace(steps[0]), steps[1:]
		return step
	}
	const clash = "acme/dock#8 is held at once by"

	laptop, _ := startServerScript(t, e, "exec "+strings.TrimSpace(nextStep())+" --listen 127.0.0.1:0")
	ask := nextStep()
	testbed.Eventually(t, "the laptop shows the clash", func() bool { return strings.Contains(operator.run("set +e; "+ask+":", ""), clash) })
	testbed.Must(t, laptop.Process.Signal(os.Interrupt))
	expectEqual(t, "the exit code after Ctrl-C", nil, laptop.Wait())

	operator.run(nextStep()+nextStep()+nextStep(), "") // These install it, list the registers, and configure Postgres.
	logins := strings.Fields(readFile(t, filepath.Join(filepath.Dir(e.ConfigPath()), "lanes-index.pgpass")))
	passwordTwice := func(login string) string { return strings.Repeat(login[strings.LastIndex(login, ":")+1:]+"\n", 2) }
	operator.run(nextStep(), testbed.Password+"\n"+passwordTwice(logins[0])+passwordTwice(logins[1]))
	operator.run(nextStep(), "")
	operator.expectOutputOf("tutorial-team.md")

	operator.run(nextStep(), chat.URL+"\n")
	operator.run(nextStep(), "")
	unit := execHostOnFreePort(systemdUnitAsScript(t, filepath.Join(e.Root, "etc/systemd/system/lanes-index.service")))
	_, site := startServerScript(t, e, unit+" --every 1s")
	testbed.Eventually(t, "the chat gets a summary", func() bool { return strings.Contains(strings.Join(chat.Messages(), ""), "https://YOUR.NAME") })
	operator.run(nextStep(), "secret\nsecret\n")
	if status, page := httpGet(t, site); status != http.StatusOK || !strings.Contains(page, clash) {
		t.Errorf("the dashboard gave %d %s", status, page)
	}

	operator.run(nextStep(), "")
	testbed.Eventually(t, "the host follows the new register", func() bool {
		return e.Store.Text("SELECT count(*) FROM provenance") == "3"
	})
	testbed.WriteFile(t, filepath.Join(e.Root, "member/.agents/workspace.yaml"), "repository: acme/bo-wip\npath: "+practice+"/bo-wip\n")
	asMember := fmt.Sprintf("export HOME=%s/member; cd %s/bo-wip\n", e.Root, practice)
	operator.run(asMember+nextStep(), logins[1]+"\n")
	advice := strings.NewReplacer("OWNER/REPO#NUMBER", "acme/dock#12", "OWNER/REPO", "acme/kiln").Replace(codeBlocksInManual(t, "tutorial-team.md", "markdown")[0])
	questions := nextStep() + strings.Join(regexp.MustCompile("lanes-index [^`]*").FindAllString(advice, -1), "\n")
	if said := operator.run(asMember+questions, ""); !regexp.MustCompile(`(?s)` + clash + `.*HELD: acme/dock#12 by wip/dock-1.*HOLD +wip/kiln-2`).MatchString(said) {
		t.Errorf("the member was told:\n%s", said)
	}

	operator.run(nextStep(), "")
	expectEqual(t, "the registers after one has left", "2", e.Store.Text("SELECT count(*) FROM provenance"))
	expectEqual(t, "the steps that were not followed", 0, len(steps))
}
