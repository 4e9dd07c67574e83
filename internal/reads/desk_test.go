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

// desk is some registers' files, and the stand-in toolkit that writes to them.
type desk struct {
	t     *testing.T
	files map[string]map[string]string // by register and path
	root  string                       // has the toolkit, and a checkout of each register
}

func newDesk(t *testing.T, text string) desk {
	t.Helper()
	d := desk{t, map[string]map[string]string{}, t.TempDir()}
	testbed.Must(t, os.Symlink(testbed.Project("shell/example-toolkit"), filepath.Join(d.root, "lanes-edit.sh")))
	for name, own := range story.Registers(text) {
		d.files[name] = story.Files(own, time.Now())
		if name != "" {
			d.mustRun("", "git init -q "+d.checkout(name)+" && git -C "+d.checkout(name)+" remote add origin git@example.invalid:acme/"+name+".git")
		}
	}
	return d
}

func (d desk) checkout(name string) string { return filepath.Join(d.root, "checkout-"+name) }

func (d desk) view() *View {
	view := viewOf("")
	view.Registers, view.Rows = story.RowsOf(d.files)
	view.Now = time.Now()
	return view
}

func (d desk) incidents() []incident.Incident {
	d.t.Helper()
	answer, err := Incidents{All: true}.Ask(d.t.Context(), d.view())
	testbed.Must(d.t, err)
	return answer.Items
}

// pasted is what came of a command.
type pasted struct {
	desk
	said string
	exit int
}

// run pastes a command into sh, where the toolkit writes to one register. The desk that it returns has the lines that were written.
func (d desk) run(name, command string) pasted {
	d.t.Helper()
	checkout := d.checkout(name)
	testbed.Must(d.t, os.RemoveAll(filepath.Join(checkout, "lanes")))
	for path, text := range d.files[name] {
		path = filepath.Join(checkout, path)
		testbed.Must(d.t, errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(text), 0o600)))
	}
	sh := exec.CommandContext(d.t.Context(), "sh", "-c", command)
	sh.Dir, sh.Env = d.root, []string{"PATH=" + d.root + ":" + os.Getenv("PATH"), "HOME=" + d.root, "LANES_REPO=" + checkout, "EXAMPLE_UNLANDED=1"}
	said, _ := sh.CombinedOutput()
	if d.files[name] != nil {
		d.files = maps.Clone(d.files)
		d.files[name] = maps.Clone(d.files[name])
		logs, _ := fs.Glob(os.DirFS(checkout), "lanes/log/*")
		for _, path := range append(logs, "lanes/LANES.md") {
			text, err := os.ReadFile(filepath.Join(checkout, path))
			testbed.Must(d.t, err)
			d.files[name][path] = string(text)
		}
	}
	return pasted{d, string(said), sh.ProcessState.ExitCode()}
}

func (d desk) mustRun(name, command string) pasted {
	d.t.Helper()
	result := d.run(name, command)
	if result.exit != 0 {
		d.t.Fatalf("%s: exit %d: %s", command, result.exit, result.said)
	}
	return result
}

// apply pastes each part of a remedy in its own register, and holds it to what it says of GitHub.
func (d desk) apply(parts ...incident.Remedy) desk {
	d.t.Helper()
	for _, part := range parts {
		result := d.mustRun(part.Register.Short, part.Command)
		if strings.Contains(result.said, "would comment") != strings.Contains(strings.Join(part.Effects, ""), "on GitHub") {
			d.t.Errorf("%s\nsaid %q, and its effects are %q", part.Command, result.said, part.Effects)
		}
		d = result.desk
	}
	return d
}
