package reads

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"lanes-index/internal/incident"
	"lanes-index/internal/testbed"
	"lanes-index/internal/testbed/story"
)

// toolkitFixture holds the files of some registers, and the stand-in toolkit that writes to those files.
type toolkitFixture struct {
	t *testing.T
	// files holds the text of each file, by register name and then by path.
	files map[string]map[string]string
	// root is the folder that holds the stand-in toolkit and a checkout of each register.
	root string
}

func newToolkitFixture(t *testing.T, text string) toolkitFixture {
	t.Helper()
	fixture := toolkitFixture{t, map[string]map[string]string{}, t.TempDir()}
	testbed.Must(t, os.Symlink(testbed.ProjectPath("shell/example-toolkit"), filepath.Join(fixture.root, "lanes-edit.sh")))
	for name, registerStory := range story.Registers(text) {
		fixture.files[name] = story.Files(registerStory, time.Now())
		if name != "" {
			fixture.mustRun("", "git init -q "+fixture.checkoutPath(name)+" && git -C "+fixture.checkoutPath(name)+" remote add origin git@example.invalid:acme/"+name+".git")
		}
	}
	return fixture
}

func (fixture toolkitFixture) checkoutPath(name string) string {
	return filepath.Join(fixture.root, "checkout-"+name)
}

func (fixture toolkitFixture) view() *View {
	view := viewOfStory("")
	view.Registers, view.Rows = story.RowsOf(fixture.files)
	view.Now = time.Now()
	return view
}

// incidents returns the incidents of every level in the fixture's files.
func (fixture toolkitFixture) incidents() []incident.Incident {
	fixture.t.Helper()
	answer, err := Incidents{All: true}.Ask(fixture.t.Context(), fixture.view())
	testbed.Must(fixture.t, err)
	return answer.Items
}

// commandResult holds a command's output and exit code, and the fixture as the command left it.
type commandResult struct {
	toolkitFixture
	output   string
	exitCode int
}

// run runs a command in sh, with the toolkit set to write to the named register. The receiver keeps its files, and the
// fixture in the result has the lines that the command wrote.
func (fixture toolkitFixture) run(name, command string) commandResult {
	fixture.t.Helper()
	checkout := fixture.checkoutPath(name)
	testbed.Must(fixture.t, os.RemoveAll(filepath.Join(checkout, "lanes")))
	for path, text := range fixture.files[name] {
		path = filepath.Join(checkout, path)
		testbed.Must(fixture.t, errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(text), 0o600)))
	}
	sh := exec.CommandContext(fixture.t.Context(), "sh", "-c", command)
	sh.Dir, sh.Env = fixture.root, []string{"PATH=" + fixture.root + ":" + os.Getenv("PATH"), "HOME=" + fixture.root, "LANES_REPO=" + checkout, "EXAMPLE_UNLANDED=1"}
	output, _ := sh.CombinedOutput()
	if fixture.files[name] != nil {
		fixture.files = maps.Clone(fixture.files)
		fixture.files[name] = maps.Clone(fixture.files[name])
		logs, _ := fs.Glob(os.DirFS(checkout), "lanes/log/*")
		for _, path := range append(logs, "lanes/LANES.md") {
			text, err := os.ReadFile(filepath.Join(checkout, path))
			testbed.Must(fixture.t, err)
			fixture.files[name][path] = string(text)
		}
	}
	return commandResult{fixture, string(output), sh.ProcessState.ExitCode()}
}

func (fixture toolkitFixture) mustRun(name, command string) commandResult {
	fixture.t.Helper()
	result := fixture.run(name, command)
	if result.exitCode != 0 {
		fixture.t.Fatalf("%s: exit %d: %s", command, result.exitCode, result.output)
	}
	return result
}

// applyRemedy runs each part of a remedy in that part's register, and returns the resulting fixture. It checks that a
// part would comment on GitHub exactly when its listed effects say so.
func (fixture toolkitFixture) applyRemedy(parts ...incident.Remedy) toolkitFixture {
	fixture.t.Helper()
	for _, part := range parts {
		result := fixture.mustRun(part.Register.Short, part.Command)
		if strings.Contains(result.output, "would comment") != strings.Contains(strings.Join(part.Effects, ""), "on GitHub") {
			fixture.t.Errorf("%s\nsaid %q, and its effects are %q", part.Command, result.output, part.Effects)
		}
		fixture = result.toolkitFixture
	}
	return fixture
}
