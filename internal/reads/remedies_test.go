package reads

import (
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"maps"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"lanes-index/internal/incident"
	"lanes-index/internal/lists"
	"lanes-index/internal/register"
	"lanes-index/internal/term"
	"lanes-index/internal/testbed"
	"lanes-index/internal/testbed/story"
)

var histories = flag.Int("histories", 40, "how many seeded registers to paste every remedy into")

// desk is a register's files, and the stand-in toolkit that writes to them.
type desk struct {
	t     *testing.T
	files map[string]string
	root  string
}

func newDesk(t *testing.T, text string) desk {
	t.Helper()
	root := t.TempDir()
	testbed.Must(t, os.Symlink(testbed.Project("shell/example-toolkit"), filepath.Join(root, "lanes-edit.sh")))
	return desk{t, story.Files(text, time.Now()), root}
}

func (d desk) view() *View {
	view := viewOf("")
	view.Registers, view.Rows = story.RowsOf(map[string]map[string]string{"": d.files})
	view.Now = time.Now()
	return view
}

func (d desk) incidents() []incident.Incident {
	d.t.Helper()
	answer, err := Incidents{All: true}.Ask(d.t.Context(), d.view())
	testbed.Must(d.t, err)
	return answer.Items
}

// paste runs a command in sh, and returns the register with the lines that it wrote.
func (d desk) paste(command string) desk {
	d.t.Helper()
	lanes := filepath.Join(d.root, "lanes")
	testbed.Must(d.t, errors.Join(os.RemoveAll(lanes), os.MkdirAll(filepath.Join(lanes, "log"), 0o700)))
	sh := exec.CommandContext(d.t.Context(), "sh", "-c", command)
	sh.Dir, sh.Env = d.root, []string{"PATH=" + d.root + ":" + os.Getenv("PATH"), "LANES_REPO=" + d.root, "EXAMPLE_UNLANDED=1"}
	if said, err := sh.CombinedOutput(); err != nil || len(said) > 0 {
		d.t.Fatalf("%s: %v: %s", command, err, said)
	}
	d.files = maps.Clone(d.files)
	written, _ := fs.Glob(os.DirFS(d.root), "lanes/log/*")
	for _, path := range append(written, register.RegisterPath) {
		text, _ := os.ReadFile(filepath.Join(d.root, path)) // LANES.md may have no new line
		d.files[path] += string(text)
	}
	return d
}

func idOf(i incident.Incident) string { return i.ID }

func TestEachRemedyEndsItsIncidentAndStartsNoOther(t *testing.T) {
	t.Parallel()
	for seed := range *histories {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			text := story.Random(rand.New(rand.NewPCG(uint64(seed), 21)), 10+seed%5*10)
			d := newDesk(t, text)
			before := d.incidents()
			for _, i := range before {
				for _, remedy := range i.Remedies {
					for _, left := range d.paste(remedy.Command).incidents() {
						if left.ID == i.ID || !slices.Contains(lists.Distinct(before, idOf), left.ID) {
							t.Fatalf("%s\n%s: %s\nleaves: %s\nin\n%s", i.Summary, remedy.When, remedy.Command, left.Summary, text)
						}
					}
				}
			}
			hasRemedy := func(i incident.Incident) bool { return len(i.Remedies) > 0 }
			for range before {
				if open := lists.Where(d.incidents(), hasRemedy); len(open) > 0 {
					d = d.paste(open[0].Remedies[0].Command)
				}
			}
			story.Expect(t, "", story.Table(lists.Where(d.incidents(), hasRemedy), "Summary"))
		})
	}
}

func TestRegisterTextStaysTextInARemedy(t *testing.T) {
	t.Parallel()
	d := newDesk(t, "-9h a CLAIMED $(touch${IFS}ran)`touch${IFS}ran`'\"\\\x1b[2J\t! — $(touch ran) `touch ran` '\n"+
		"repos.tsv: short\\t$(touch ran)\n-9h a [HOLD] short main $(touch ran)\n-9h $(touch${IFS}ran) CLAIMED o/r#1")
	found := d.incidents()
	for _, i := range found {
		command := i.Remedies[0].Command
		if term.Visible(command) != command {
			t.Errorf("a terminal would alter %q", command)
		}
		d = d.paste(command)
	}
	if _, err := os.Stat(filepath.Join(d.root, "ran")); err == nil || len(found) != 3 {
		t.Errorf("of %d remedies, one ran the register's text: %v", len(found), err == nil)
	}
	story.Expect(t, "", story.Table(d.incidents(), "Summary"))
}

func TestStandInRefusesAnyOtherCall(t *testing.T) {
	t.Parallel()
	d := newDesk(t, "")
	for _, call := range []string{"who o/r#1", "release o/r#1", "request-handoff a why not", "append-line a b"} {
		d.paste("LANES_LANE=a lanes-edit.sh " + strings.ReplaceAll(call, "#", `\#`) + " 2>/dev/null; [ $? = 64 ]")
	}
}
