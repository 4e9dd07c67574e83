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

var cuts = flag.Int("cuts", 40, "how many seeded registers to cut into three")

func TestMain(m *testing.M) { os.Exit(testbed.Suite{M: m}.Run()) }

// viewAsker puts every read to one view. The worktrees are of no register, and so are the same either way.
type viewAsker struct{ view *reads.View }

func (a viewAsker) Ask(ctx context.Context, question Question) (Reply, error) {
	fresh := reads.View{Settings: a.view.Settings, Now: a.view.Now, Rows: a.view.Rows, Registers: a.view.Registers, Member: a.view.Member, Commit: "same"}
	return question(ctx, &fresh) // so that no read leans on what an earlier one loaded
}

func (viewAsker) Worktrees(context.Context, reads.Worktrees) (reads.Answer[reads.Worktree], open.Origin, error) {
	return reads.Answer[reads.Worktree]{}, open.Origin{}, errors.ErrUnsupported
}

func (viewAsker) Trees(context.Context) (*reads.Trees, error) {
	return &reads.Trees{Items: []reads.Worktree{
		{Workstation: "Heron", Lane: "widget-1", Path: "/w", Dirty: new(int64(2))}, {Workstation: "Osprey", Lane: "gizmo-3", Path: "/g", Unpushed: new(int64(1))},
		{Workstation: "Osprey", Lane: "mill-1", Unread: new("no answer")},
	}}, nil
}

// moreCalls join the table's examples, for the filters and mistakes that those lack.
var moreCalls = []string{
	"incidents --all --lane gizmo-3", "incidents --worktrees", "incidents --kind collision", "brief gadget-3 --worktrees", "brief mill-1", "brief --worktrees",
	"attention --lane lead", "attention --kind queued-freeze", "timeline --repo widget --linked --limit 9", "timeline --object widget#1",
	"show widget#1", "show acme/mill", "show gizmo-3", "show acme/mill#4", "who acme/mill#2", "who 3", "who acme/none#1", "landings --repo widget",
	"holds --lane widgte-1", "holds --repo acme/mil", "lanes --ws osprey --state all", "report --since 30h", "report --by collision", "report --by week", "search HOLD", "history gadget-3 --every-verb",
}

// Some of these have an order that only JSON can be put in, and the label of one lane's history is a column.
var comparedByJSONOnly = []string{"incidents", "brief", "check", "history"}

// said is all that one call gives, less what the law excepts.
type said struct {
	JSON, Text, Failure, Nothing string
	Notes                        []string
	FoundFault                   bool
}

func replyTo(t *testing.T, view *reads.View, line string) (Reply, error) {
	t.Helper()
	words := strings.Fields(line)
	read, _ := Find(words[0])
	flags := read.New()
	_, err := kong.Must(flags).Parse(words[1:])
	testbed.Must(t, err)
	return flags.Ask(t.Context(), viewAsker{view})
}

func call(t *testing.T, view *reads.View, line string, excepted []string) (said, bool) {
	t.Helper()
	read, _ := Find(strings.Fields(line)[0])
	reply, err := replyTo(t, view, line)
	if err != nil {
		return said{Failure: string(fault.KindOf(err)) + ": " + unlabelled(err.Error())}, false
	}
	s := said{JSON: comparableJSON(t, reply, read.Name, excepted), Nothing: reply.Nothing, FoundFault: reply.FoundFault}
	s.Notes = slices.Sorted(slices.Values(lists.Map(append(lists.Map(reply.Notes, reads.Note.String), reply.Warnings...), unlabelled)))
	if !slices.Contains(comparedByJSONOnly, read.Name) {
		s.Text = strings.Join(strings.Fields(unlabelled(printed(t, reply))), " ")
	}
	return s, !reply.Empty
}

func printed(t *testing.T, reply Reply) string {
	t.Helper()
	var text strings.Builder
	out := term.NewScreen(&text)
	reply.Text(out, Invocation{})
	testbed.Must(t, out.Flush())
	return text.String()
}

var (
	labels      = regexp.MustCompile(`\b(dana|eli|fay)/| \(part \d of \d\)`)
	lineNumbers = regexp.MustCompile(`(LANES\.md:|\bline )\d+`)
)

func unlabelled(text string) string {
	text = strings.ReplaceAll(text, "is open on widget", "is open on acme/widget") // a register's own rules word this note
	return lineNumbers.ReplaceAllString(labels.ReplaceAllString(text, ""), "${1}N")
}

// exceptedFields are those that the law leaves out. A remedy counts by its case, since its command runs in one register.
// Where a register lacks an alias its toolkit refuses that name, and so there may be no remedy.
func exceptedFields(team *reads.View) []string {
	fields := []string{"source", "id", "command", "effects"}
	if len(team.Registers[0].Uneven) > 0 {
		fields = append(fields, "remedies", "advice")
	}
	return fields
}

// comparableJSON drops some fields, and the line numbers of LANES.md.
func comparableJSON(t *testing.T, reply Reply, read string, excepted []string) string {
	t.Helper()
	text, err := json.Marshal(reply.JSON)
	testbed.Must(t, err)
	var value any
	testbed.Must(t, json.Unmarshal([]byte(unlabelled(string(text))), &value))
	value = pruned(value, excepted)
	if items, isList := value.([]any); isList && read == "check" { // each file has its own flaws
		slices.SortFunc(items, byText)
	}
	text, err = json.MarshalIndent(value, "", " ")
	testbed.Must(t, err)
	return string(text)
}

func byText(a, b any) int { return cmp.Compare(fmt.Sprint(a), fmt.Sprint(b)) }

func pruned(value any, excepted []string) any {
	switch value := value.(type) {
	case map[string]any:
		for _, field := range excepted {
			delete(value, field)
		}
		if file, hasFile := value["file"]; !hasFile || file == register.RegisterPath {
			delete(value, "ordinal")
		}
		for name, field := range value {
			value[name] = pruned(field, excepted)
		}
		if remedies, isIncident := value["remedies"].([]any); isIncident {
			value["remedies"] = slices.CompactFunc(remedies, func(a, b any) bool { return byText(a, b) == 0 })
		}
	case []any:
		for i := range value {
			value[i] = pruned(value[i], excepted)
		}
		sortEqualIncidents(value)
	}
	return value
}

// sortEqualIncidents orders those that only their ids tell apart, and leaves any other list as it is.
func sortEqualIncidents(items []any) {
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
		slices.SortFunc(items[start:end], byText)
	}
}

// tally is what the seeds have come to, so that the test cannot pass on histories in which nothing happens.
type tally struct {
	sync.Mutex
	answered map[string]bool
	between  map[incident.Kind]bool
}

func (seen *tally) compare(t *testing.T, text string, team *reads.View) {
	t.Helper()
	whole := synced.Files(story.Whole(text))
	calls := slices.Clone(moreCalls)
	for _, read := range lists.Where(Reads, func(read Read) bool { return !read.OfWorkstations }) {
		calls = append(calls, lists.Map(read.Examples, func(arguments string) string { return read.Name + " " + arguments })...)
	}
	var answered []string
	for _, line := range calls {
		want, hasItems := call(t, whole, line, exceptedFields(team))
		got, _ := call(t, team, line, exceptedFields(team))
		if diff := gocmp.Diff(want, got); diff != "" {
			t.Fatalf("%s (-whole +cut):\n%s\nof\n%s", line, diff, text)
		}
		if hasItems {
			answered = append(answered, strings.Fields(line)[0])
		}
	}
	incidents, err := reads.Incidents{}.Ask(t.Context(), team)
	testbed.Must(t, err)
	seen.Lock()
	defer seen.Unlock()
	maps.Copy(seen.answered, lists.Set(answered))
	for _, i := range incidents.Items {
		seen.between[i.Kind] = seen.between[i.Kind] || i.Register == nil
	}
}

// The first few seeds go through each store, and the rest join the files, which is far quicker.
func TestCuttingARegisterChangesNoAnswer(t *testing.T) {
	t.Parallel()
	const throughStores = 8
	seen := &tally{answered: map[string]bool{}, between: map[incident.Kind]bool{}}
	t.Cleanup(func() {
		for _, read := range Reads {
			if !read.OfWorkstations && !seen.answered[read.Name] {
				t.Errorf("no example of %s found anything", read.Name)
			}
		}
		for _, kind := range incident.Kinds {
			if want := slices.Contains(incident.KindsBetweenRegisters, kind); seen.between[kind] != want {
				t.Errorf("%s lay between registers: %v, want %v", kind, !want, want)
			}
		}
	})
	for seed := range *cuts {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			text := story.Cut(rand.New(rand.NewPCG(uint64(seed), 28)), 120-seed%5*25, seed/2%2 == 1)
			if seed >= throughStores {
				seen.compare(t, text, synced.Files(text))
				return
			}
			index, _ := synced.Index(t, []string{config.SQLite, config.Postgres}[seed%2], text, story.Now)
			synced.Read(t, index, func(team *reads.View) { seen.compare(t, text, team) })
		})
	}
}
