package command

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"lanes-index/internal/config"
	"lanes-index/internal/fault"
	"lanes-index/internal/incident"
	"lanes-index/internal/lists"
	"lanes-index/internal/reads"
	"lanes-index/internal/reads/open"
	"lanes-index/internal/register"
	"lanes-index/internal/term"
	"lanes-index/internal/testbed"
	"lanes-index/internal/testbed/story"
	"lanes-index/internal/testbed/synced"

	"github.com/alecthomas/kong"
	gocmp "github.com/google/go-cmp/cmp"
)

var splitRegisterSeedCount = flag.Int("cuts", 16, "how many seeded registers to cut into three")

func TestMain(m *testing.M) { os.Exit(testbed.Suite{M: m}.Run()) }

// viewAsker is an Asker that puts every question to one view. It always gives the same worktrees, since splitting a
// register into several does not affect worktrees.
type viewAsker struct{ view *reads.View }

func (a viewAsker) Ask(ctx context.Context, question Question) (Reply, error) {
	// Each question gets a fresh view, so that no read depends on what an earlier read loaded.
	fresh := reads.View{Settings: a.view.Settings, Now: a.view.Now, Rows: a.view.Rows, Registers: a.view.Registers, Member: a.view.Member, Commit: "same"}
	return question(ctx, &fresh)
}

func (viewAsker) Worktrees(context.Context, reads.Worktrees) (reads.Answer[reads.Worktree], open.Origin, error) {
	return reads.Answer[reads.Worktree]{}, open.Origin{}, errors.ErrUnsupported
}

func (viewAsker) AllWorktrees(context.Context) (*reads.Trees, error) {
	return &reads.Trees{Items: []reads.Worktree{
		{Workstation: "Heron", Lane: "widget-1", Path: "/w", Dirty: new(int64(2))}, {Workstation: "Osprey", Lane: "gizmo-3", Path: "/g", Unpushed: new(int64(1))},
		{Workstation: "Osprey", Lane: "mill-1", Unread: new("no answer")},
	}}, nil
}

// extraCommandLines holds command lines that the test runs besides the examples in Reads. They cover the filters and
// the mistyped names that the examples lack.
var extraCommandLines = []string{
	"incidents --all --lane gizmo-3", "incidents --worktrees", "incidents --kind collision", "brief gadget-3 --worktrees", "brief mill-1", "brief --worktrees",
	"attention --lane lead", "attention --kind queued-freeze", "timeline --repo widget --linked --limit 9", "timeline --object widget#1",
	"show widget#1", "show acme/mill", "show gizmo-3", "show acme/mill#4", "who acme/mill#2", "who 3", "who acme/none#1", "landings --repo widget",
	"holds --lane widgte-1", "holds --repo acme/mil", "lanes --ws osprey --state all", "report --since 30h", "report --by collision", "report --by week", "search HOLD", "history gadget-3 --every-verb",
}

// comparedByJSONOnly names the reads whose text changes when one register is split into several, so that only their
// JSON is compared. The first three may print their items in another order. history gains a column that gives each lane
// with its register's label.
var comparedByJSONOnly = []string{"incidents", "brief", "check", "history"}

// callOutput holds the output of one run of a read, without the details that may change when one register is split into
// several.
type callOutput struct {
	JSON, Text, Failure, Nothing string
	Notes                        []string
	FoundFault                   bool
}

// replyTo parses a command line, such as "holds --stale", and runs that read on the view.
func replyTo(t *testing.T, view *reads.View, line string) (Reply, error) {
	t.Helper()
	words := strings.Fields(line)
	read, _ := Find(words[0])
	flags := read.New()
	_, err := kong.Must(flags).Parse(words[1:])
	testbed.Must(t, err)
	return flags.Ask(t.Context(), viewAsker{view})
}

// comparableOutput runs a command line on the view. It returns the output without the registers' labels, such as
// "dana/", and without the JSON fields named in excepted. It also reports whether the answer had any items.
func comparableOutput(t *testing.T, view *reads.View, line string, excepted []string) (callOutput, bool) {
	t.Helper()
	read, _ := Find(strings.Fields(line)[0])
	reply, err := replyTo(t, view, line)
	if err != nil {
		return callOutput{Failure: string(fault.KindOf(err)) + ": " + unlabelled(err.Error())}, false
	}
	s := callOutput{JSON: comparableJSON(t, reply, read.Name, excepted), Nothing: reply.Nothing, FoundFault: reply.FoundFault}
	s.Notes = slices.Sorted(slices.Values(lists.Map(append(lists.Map(reply.Notes, reads.Note.String), reply.Warnings...), unlabelled)))
	if !slices.Contains(comparedByJSONOnly, read.Name) {
		s.Text = strings.Join(strings.Fields(unlabelled(textOf(t, reply))), " ")
	}
	return s, !reply.Empty
}

func textOf(t *testing.T, reply Reply) string {
	t.Helper()
	var text strings.Builder
	out := term.NewScreen(&text)
	reply.Text(out, Invocation{})
	testbed.Must(t, out.Flush())
	return text.String()
}

var (
	labelPattern      = regexp.MustCompile(`\b(dana|eli|fay)/| \(part \d of \d\)`)
	lineNumberPattern = regexp.MustCompile(`(LANES\.md:|\bline )\d+`)
)

// unlabelled removes from text the details that change when one register is split into several, such as the label
// "dana/" and line numbers.
func unlabelled(text string) string {
	// A register that lacks the alias for acme/widget calls that repository just "widget" in this message.
	text = strings.ReplaceAll(text, "is open on widget", "is open on acme/widget")
	return lineNumberPattern.ReplaceAllString(labelPattern.ReplaceAllString(text, ""), "${1}N")
}

// fieldsNotCompared returns the JSON fields that are not compared, because they may change when one register is split
// into several. A remedy's command is among them, since it is written for one particular register. If the registers'
// aliases differ, whole remedies and advice are skipped too, since a toolkit that lacks an alias refuses that name and
// so may get no remedy.
func fieldsNotCompared(team *reads.View) []string {
	fields := []string{"source", "id", "command", "effects"}
	if len(team.Registers[0].UnevenAliases) > 0 {
		fields = append(fields, "remedies", "advice")
	}
	return fields
}

// comparableJSON returns a reply's JSON without the registers' labels, the fields named in excepted, or the line
// numbers of LANES.md.
func comparableJSON(t *testing.T, reply Reply, read string, excepted []string) string {
	t.Helper()
	text, err := json.Marshal(reply.JSON)
	testbed.Must(t, err)
	var value any
	testbed.Must(t, json.Unmarshal([]byte(unlabelled(string(text))), &value))
	value = withoutFields(value, excepted)
	// Each register has its own LANES.md with its own flaws, so the order of check's items differs.
	if items, isList := value.([]any); isList && read == "check" {
		slices.SortFunc(items, compareAsText)
	}
	text, err = json.MarshalIndent(value, "", " ")
	testbed.Must(t, err)
	return string(text)
}

func compareAsText(a, b any) int { return cmp.Compare(fmt.Sprint(a), fmt.Sprint(b)) }

// withoutFields removes from decoded JSON, at every depth, the fields named in excepted and the line numbers of
// LANES.md. It also merges adjacent remedies that have become equal, and calls sortTiedIncidents on each list.
func withoutFields(value any, excepted []string) any {
	switch value := value.(type) {
	case map[string]any:
		for _, field := range excepted {
			delete(value, field)
		}
		if file, hasFile := value["file"]; !hasFile || file == register.RegisterPath {
			delete(value, "ordinal")
		}
		for name, field := range value {
			value[name] = withoutFields(field, excepted)
		}
		if remedies, isIncident := value["remedies"].([]any); isIncident {
			value["remedies"] = slices.CompactFunc(remedies, func(a, b any) bool { return compareAsText(a, b) == 0 })
		}
	case []any:
		for i := range value {
			value[i] = withoutFields(value[i], excepted)
		}
		sortTiedIncidents(value)
	}
	return value
}

// sortTiedIncidents sorts by their text any adjacent incidents that have the same level, time and number of blocked
// lanes. Such incidents come in order of id, and ids change when a register is split. It leaves a list of any other
// items unchanged.
func sortTiedIncidents(items []any) {
	rank := func(item any) string {
		fields, _ := item.(map[string]any)
		blocks, isIncident := fields["blocks"].([]any)
		if !isIncident {
			return ""
		}
		return fmt.Sprint(fields["level"], len(blocks), fields["utc"])
	}
	for start, end := 0, 0; start < len(items) && rank(items[start]) != ""; start = end {
		for end = start; end < len(items) && rank(items[end]) == rank(items[start]); {
			end++
		}
		slices.SortFunc(items[start:end], compareAsText)
	}
}

// seedCoverage records, over all the random seeds, which reads found something and which kinds of incident involved
// several registers. It keeps the test from passing on histories in which nothing happens.
type seedCoverage struct {
	sync.Mutex
	answeredReads         map[string]bool
	kindsBetweenRegisters map[incident.Kind]bool
}

// compareWithWhole checks that every read gives the same output whether a story's lines are split among a team's
// registers or are all in one register. It records in coverage what the reads found.
func (coverage *seedCoverage) compareWithWhole(t *testing.T, text string, team *reads.View) {
	t.Helper()
	whole := synced.ViewOfFiles(story.AsOneRegister(text))
	calls := slices.Clone(extraCommandLines)
	for _, read := range lists.Where(Reads, func(read Read) bool { return !read.OfWorkstations }) {
		calls = append(calls, lists.Map(read.Examples, func(arguments string) string { return read.Name + " " + arguments })...)
	}
	var answered []string
	for _, line := range calls {
		want, hasItems := comparableOutput(t, whole, line, fieldsNotCompared(team))
		got, _ := comparableOutput(t, team, line, fieldsNotCompared(team))
		if diff := gocmp.Diff(want, got); diff != "" {
			t.Fatalf("%s (-whole +cut):\n%s\nof\n%s", line, diff, text)
		}
		if hasItems {
			answered = append(answered, strings.Fields(line)[0])
		}
	}
	incidents, err := reads.Incidents{}.Ask(t.Context(), team)
	testbed.Must(t, err)
	coverage.Lock()
	defer coverage.Unlock()
	maps.Copy(coverage.answeredReads, lists.Set(answered))
	for _, i := range incidents.Items {
		coverage.kindsBetweenRegisters[i.Kind] = coverage.kindsBetweenRegisters[i.Kind] || i.Register == nil
	}
}

func TestCuttingARegisterChangesNoAnswer(t *testing.T) {
	t.Parallel()
	// The first few seeds are read through SQLite or Postgres. The rest are read from the files, which is far quicker.
	const throughStores = 8
	coverage := &seedCoverage{answeredReads: map[string]bool{}, kindsBetweenRegisters: map[incident.Kind]bool{}}
	t.Cleanup(func() {
		for _, read := range Reads {
			if !read.OfWorkstations && !coverage.answeredReads[read.Name] {
				t.Errorf("no example of %s found anything", read.Name)
			}
		}
		for _, kind := range incident.Kinds {
			if want := slices.Contains(incident.KindsBetweenRegisters, kind); coverage.kindsBetweenRegisters[kind] != want {
				t.Errorf("%s lay between registers: %v, want %v", kind, !want, want)
			}
		}
	})
	for seed := range *splitRegisterSeedCount {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			text := story.RandomAcrossRegisters(rand.New(rand.NewPCG(uint64(seed), 28)), 120-seed%5*25, seed/2%2 == 1)
			if seed >= throughStores {
				coverage.compareWithWhole(t, text, synced.ViewOfFiles(text))
				return
			}
			index, _ := synced.Index(t, []string{config.SQLite, config.Postgres}[seed%2], text, story.Now)
			synced.Read(t, index, func(team *reads.View) { coverage.compareWithWhole(t, text, team) })
		})
	}
}
