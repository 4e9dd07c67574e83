// Package testbed builds what the tests run against: real git repositories, real SQLite files and a real Postgres
// server, all of them temporary. Apart from tests and their helpers, only internal/generate imports it, for a scratch
// Postgres server.
package testbed

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"lanes-index/internal/config"
)

// Source is the name under which an Estate's register is indexed.
const Source = "register:acme/wip"

// ProjectPath returns the absolute path of a file of this project, given its path from the project's root.
func ProjectPath(path string) string {
	_, here, _, _ := runtime.Caller(0)
	return filepath.Join(filepath.Dir(here), "..", "..", path)
}

// Estate is one simulated workstation: a home folder, a checkout of a register, and a store.
type Estate struct {
	t                             testing.TB
	Root, Home, Origin, Workspace string
	Store                         *Store
	Env                           []string
}

// EachStore runs a test on the sample register, once for each store.
func EachStore(t *testing.T, test func(t *testing.T, e *Estate)) {
	t.Helper()
	for _, store := range []string{config.SQLite, config.Postgres} {
		t.Run(store, func(t *testing.T) {
			t.Parallel()
			test(t, New(t, store))
		})
	}
}

// New returns an estate whose sample register has been pushed to a scratch origin. Its store, of the kind given, is
// configured and empty.
func New(t testing.TB, store string) *Estate {
	t.Helper()
	return NewIn(t, t.TempDir(), store)
}

// NewIn is like New, but builds the estate in the folder root.
func NewIn(t testing.TB, root, store string) *Estate {
	t.Helper()
	e := newWorkstation(t, root, filepath.Join(root, "origin.git"))
	if e.Store = newSQLiteStore(t, e.StatePath("lanes-index.sqlite")); store == config.Postgres {
		e.Store = newPostgresStore(t, sharedServer(t))
		e.Configure(e.Store.Settings())
	}
	Must(t, os.CopyFS(filepath.Join(e.Workspace, "lanes"), os.DirFS(ProjectPath("testdata/sample/lanes"))))
	e.Git("init", "--quiet", "--template=", "--bare", "--initial-branch=main", e.Origin)
	e.Git("init", "--quiet", "--template=", "--initial-branch=main")
	e.Git("remote", "add", "origin", e.Origin)
	e.Land()
	return e
}

// Colleague returns a second workstation, with its own clone of the same register, and the same store.
func (e *Estate) Colleague() *Estate {
	e.t.Helper()
	other := newWorkstation(e.t, e.t.TempDir(), e.Origin)
	other.Store = e.Store
	other.Configure(e.Store.Settings())
	other.Env = append(other.Env, "STAND_IN_WORKSTATION=Heron")
	e.Git("clone", "--quiet", "--template=", e.Origin, other.Workspace)
	return other
}

// newWorkstation returns an estate that has a home folder and an environment, but no checkout or store yet.
func newWorkstation(t testing.TB, root, origin string) *Estate {
	t.Helper()
	root = config.RealPath(root)
	e := &Estate{t: t, Root: root, Home: filepath.Join(root, "home"), Origin: origin, Workspace: filepath.Join(root, "wip")}
	// Apart from PATH, the developer's environment is left out, so no test sees their configuration or tokens, or runs
	// gh.
	e.Env = []string{
		"HOME=" + e.Home, "PATH=" + filepath.Join(root, "bin") + ":" + os.Getenv("PATH"),
		"LANES_EDIT=" + ProjectPath("testdata/sample/lanes-edit.sh"), "LANES_NO_GITHUB=1",
		"GIT_CONFIG_NOSYSTEM=1", "GIT_AUTHOR_NAME=test", "GIT_AUTHOR_EMAIL=test@example.invalid",
		"GIT_COMMITTER_NAME=test", "GIT_COMMITTER_EMAIL=test@example.invalid",
		"GORACE=atexit_sleep_ms=0", "GOCOVERDIR=" + os.Getenv("GOCOVERDIR"),
	}
	e.DeclareRepository("acme/wip")
	WriteFile(t, filepath.Join(e.Home, ".gitconfig"), "[maintenance]\nauto = false\n[gc]\nauto = 0\n[receive]\nautogc = false\n")
	return e
}

// StatePath returns the path of a file in the state folder.
func (e *Estate) StatePath(name string) string {
	return filepath.Join(e.Home, ".local", "state", "openRepoTools", name)
}

// ConfigPath returns the path of the configuration file.
func (e *Estate) ConfigPath() string {
	return filepath.Join(e.Home, ".config", "openRepoTools", "lanes-index.conf")
}

// Configure replaces the configuration file.
func (e *Estate) Configure(settings string) {
	e.t.Helper()
	WriteFile(e.t, e.ConfigPath(), settings)
}

// Config loads the configuration, for a test that opens the store itself.
func (e *Estate) Config() config.Config {
	e.t.Helper()
	cfg, err := config.Location{Path: e.ConfigPath()}.Load()
	Must(e.t, err)
	cfg.SQLite = cmp.Or(e.Store.Path, cfg.SQLite)
	return cfg
}

// SetToolkitPrelude sets shell code that the stand-in for the toolkit's lanes-edit.sh runs before each answer, for
// example to make it hang.
func (e *Estate) SetToolkitPrelude(lines string) {
	e.t.Helper()
	WriteFile(e.t, filepath.Join(e.Home, "helper.sh"), lines+"\n")
}

// InstallScript installs a shell script as the program name, ahead of any real one on this workstation's PATH.
func (e *Estate) InstallScript(name, lines string) {
	e.t.Helper()
	path := filepath.Join(e.Root, "bin", name)
	WriteFile(e.t, path, "#!/bin/sh\n"+lines+"\n")
	Must(e.t, os.Chmod(path, 0o755))
}

// Read returns the text of a file of the checkout, or the empty string if the file is absent.
func (e *Estate) Read(path string) string {
	text, _ := os.ReadFile(filepath.Join(e.Workspace, path))
	return string(text)
}

// Write replaces a file of the checkout.
func (e *Estate) Write(path, text string) {
	e.t.Helper()
	WriteFile(e.t, filepath.Join(e.Workspace, path), text)
}

// Log appends a line to a lane's log. The text in rest follows the stamp, and so starts with the object.
func (e *Estate) Log(lane, verb, rest string) {
	e.t.Helper()
	path := "lanes/log/" + lane + ".md"
	e.Write(path, e.Read(path)+LogLine(lane, verb, rest)+"\n")
}

// LogLine returns a well-formed log line. The text in rest follows the stamp, and so starts with the object.
func LogLine(lane, verb, rest string) string {
	return fmt.Sprintf("%s — lane %s, session 11111111-1111-4111-8111-111111111111@Osprey, 2026-10-05T08:00:00Z, %s", verb, lane, rest)
}

// Land commits and pushes everything in the checkout, and returns the commit.
func (e *Estate) Land() string {
	e.t.Helper()
	e.Git("add", "--all")
	// The commit message has the estate's folder in it. Otherwise two registers with the same files could get the same
	// commit hashes.
	e.Git("commit", "--quiet", "--allow-empty", "--message", "Write in "+e.Root)
	e.Git("push", "--quiet", "origin", "HEAD:main")
	return e.Git("rev-parse", "HEAD")
}

// Git runs git in the checkout, and returns what it printed.
func (e *Estate) Git(args ...string) string {
	e.t.Helper()
	r := e.Wait(e.Start("git", append([]string{"-C", e.Workspace}, args...)...))
	if r.Exit != 0 {
		e.t.Fatalf("git %v: %+v", args, r)
	}
	return strings.TrimSpace(r.Stdout)
}

// Result holds the exit code and output of a program that has ended.
type Result struct {
	Exit           int
	Stdout, Stderr string
}

// Start starts a program in this workstation's environment.
func (e *Estate) Start(program string, args ...string) *exec.Cmd {
	e.t.Helper()
	cmd := exec.CommandContext(e.t.Context(), program, args...)
	cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr = e.Root, slices.Clone(e.Env), &bytes.Buffer{}, &bytes.Buffer{}
	Must(e.t, cmd.Start())
	return cmd
}

// Wait waits for a program that Start started.
func (e *Estate) Wait(cmd *exec.Cmd) Result {
	e.t.Helper()
	err := cmd.Wait()
	if _, exited := errors.AsType[*exec.ExitError](err); !exited {
		Must(e.t, err)
	}
	return Result{cmd.ProcessState.ExitCode(), fmt.Sprint(cmd.Stdout), fmt.Sprint(cmd.Stderr)}
}

// Run runs the lanes-index that is on PATH.
func (e *Estate) Run(args ...string) Result {
	e.t.Helper()
	return e.Wait(e.Start("lanes-index", args...))
}

// Expect runs lanes-index, and fails the test unless the exit code is exit and stdout or stderr contains says.
func (e *Estate) Expect(exit int, says string, args ...string) Result {
	e.t.Helper()
	r := e.Run(args...)
	if r.Exit != exit || !strings.Contains(r.Stdout+r.Stderr, says) {
		e.t.Fatalf("lanes-index %.200q: want exit %d and %q, got exit %d\n%.3000s%.3000s", args, exit, says, r.Exit, r.Stdout, r.Stderr)
	}
	return r
}

// Must fails the test at once if err is not nil.
func Must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// WriteFile writes a file that only its owner can read, and creates the folders above it.
func WriteFile(t testing.TB, path, text string) {
	t.Helper()
	Must(t, os.MkdirAll(filepath.Dir(path), 0o700))
	Must(t, os.WriteFile(path, []byte(text), 0o600))
}

// Eventually polls until happened returns true, to wait for another process. Its limit of a minute is there only to end
// a test that has failed.
func Eventually(t testing.TB, what string, happened func() bool) {
	t.Helper()
	for start := time.Now(); !happened(); time.Sleep(5*time.Millisecond + min(time.Since(start)/4, 200*time.Millisecond)) {
		if time.Since(start) > time.Minute {
			t.Fatalf("gave up waiting until %s", what)
		}
	}
}

// Skip skips a test that lacks a program, and says what to install. If LANES_TEST_NO_SKIP is set, as in CI, it fails
// the test instead.
func Skip(t testing.TB, install string) {
	t.Helper()
	if os.Getenv("LANES_TEST_NO_SKIP") != "" {
		t.Fatalf("LANES_TEST_NO_SKIP is set, and this test cannot run: %s", install)
	}
	t.Skip(install)
}

// DeclareRepository writes a workspace.yaml that declares the estate's register to be the given repository.
func (e *Estate) DeclareRepository(repository string) {
	e.t.Helper()
	WriteFile(e.t, filepath.Join(e.Home, ".agents", "workspace.yaml"), "repository: "+repository+"\npath: "+e.Workspace+"\n")
}

// Teammate returns another person's workstation, with a register of their own and the same store.
func (e *Estate) Teammate(repository string) *Estate {
	e.t.Helper()
	other := New(e.t, config.SQLite)
	other.Store = e.Store
	other.Configure(e.Store.Settings())
	other.DeclareRepository(repository)
	return other
}
