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
	"sync"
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

// desk is some registers' files, and the stand-in toolkit that writes to them.
type desk struct {
	t     *testing.T
	files map[string]map[string]string // by register and path
	root  string
}

func newDesk(t *testing.T, text string) desk {
	t.Helper()
	d := desk{t, map[string]map[string]string{}, t.TempDir()}
	testbed.Must(t, os.Symlink(testbed.Project("shell/example-toolkit"), filepath.Join(d.root, "lanes-edit.sh")))
	for name, own := range story.Registers(text) {
		d.files[name] = story.Files(own, time.Now())
	}
	return d
}

func (d desk) incidents() []incident.Incident {
	d.t.Helper()
	view := viewOf("")
	view.Registers, view.Rows = story.RowsOf(d.files)
	view.Now = time.Now()
	answer, err := Incidents{All: true}.Ask(d.t.Context(), view)
	testbed.Must(d.t, err)
	return answer.Items
}

// paste runs a command in sh, and returns the registers with the lines that it wrote in one of them.
func (d desk) paste(name, command string) desk {
	d.t.Helper()
	lanes := filepath.Join(d.root, "lanes")
	testbed.Must(d.t, errors.Join(os.RemoveAll(lanes), os.MkdirAll(filepath.Join(lanes, "log"), 0o700)))
	sh := exec.CommandContext(d.t.Context(), "sh", "-c", command)
	sh.Dir, sh.Env = d.root, []string{"PATH=" + d.root + ":" + os.Getenv("PATH"), "LANES_REPO=" + d.root, "EXAMPLE_UNLANDED=1"}
	if said, err := sh.CombinedOutput(); err != nil || len(said) > 0 {
		d.t.Fatalf("%s: %v: %s", command, err, said)
	}
	d.files = maps.Clone(d.files)
	d.files[name] = maps.Clone(d.files[name])
	written, _ := fs.Glob(os.DirFS(d.root), "lanes/log/*")
	for _, path := range append(written, register.RegisterPath) {
		text, _ := os.ReadFile(filepath.Join(d.root, path)) // LANES.md may have no new line
		d.files[name][path] += string(text)
	}
	return d
}

// apply pastes each part of a remedy in its own register.
func (d desk) apply(parts []incident.Remedy) desk {
	d.t.Helper()
	for _, part := range parts {
		d = d.paste(part.Register.Short, part.Command)
	}
	return d
}

// alternatives has an incident's remedies, each with all its parts.
func alternatives(i incident.Incident) (all [][]incident.Remedy) {
	for _, remedy := range i.Remedies {
		if !strings.Contains(remedy.When, "(part ") || strings.Contains(remedy.When, "(part 1 ") {
			all = append(all, nil)
		}
		all[len(all)-1] = append(all[len(all)-1], remedy)
	}
	return all
}

func idOf(i incident.Incident) string { return i.ID }

// Among several registers a remedy may uncover another register's incident, since it does no aftercare there.
func TestEachRemedyEndsItsIncidentAndStartsNoOther(t *testing.T) {
	t.Parallel()
	var pasted sync.Map // the kinds
	t.Cleanup(func() {
		for _, kind := range incident.Kinds {
			if _, found := pasted.Load(kind); !found && kind != incident.UnsavedWork && kind != incident.LandedInFreeze {
				t.Errorf("no remedy for a %s was pasted", kind)
			}
		}
	})
	for seed := range *histories {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			random, isTeam := rand.New(rand.NewPCG(uint64(seed), 21)), seed%4 == 3
			text := story.Random(random, 10+seed%5*10)
			if isTeam {
				text = story.Team(map[string]string{"dana": story.Random(random, 15), "eli": story.Random(random, 15), "fay": story.Random(random, 15)})
			}
			d := newDesk(t, text)
			before := d.incidents()
			for _, i := range before {
				for _, parts := range alternatives(i) {
					pasted.Store(i.Kind, true)
					for _, left := range d.apply(parts).incidents() {
						if left.ID == i.ID || !isTeam && !slices.Contains(lists.Map(before, idOf), left.ID) {
							t.Fatalf("%s\n%+v\nleaves: %s\nin\n%s", i.Summary, parts, left.Summary, text)
						}
					}
				}
			}
			hasRemedy := func(i incident.Incident) bool { return len(i.Remedies) > 0 }
			for range 2 * len(before) {
				if open := lists.Where(d.incidents(), hasRemedy); len(open) > 0 {
					d = d.apply(alternatives(open[0])[0])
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
		d = d.paste("", command)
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
		d.paste("", "LANES_LANE=a lanes-edit.sh "+strings.ReplaceAll(call, "#", `\#`)+" 2>/dev/null; [ $? = 64 ]")
	}
}
