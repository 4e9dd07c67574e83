package command

import (
	"encoding/json"
	"flag"
	"fmt"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"lanes-index/internal/config"
	"lanes-index/internal/fault"
	"lanes-index/internal/lists"
	"lanes-index/internal/reads"
	"lanes-index/internal/source/direct"
	"lanes-index/internal/testbed"
	"lanes-index/internal/testbed/story"
	"lanes-index/internal/testbed/synced"

	gocmp "github.com/google/go-cmp/cmp"
)

var oddRegisterSeedCount = flag.Int("odd", 16, "how many seeded registers with odd lines to read")

// oddCalls returns command lines that cover every read of a register. They ask about each lane, object and repository
// that appears in the random registers from story.RandomWithOddLines.
func oddCalls(view *reads.View) []string {
	calls := []string{
		"incidents --all", "incidents --worktrees", "brief", "brief --since 100h --all", "attention", "timeline --limit 0", "timeline --verb landed,closed",
		"timeline --verb claimed --limit 3", "lanes --closed", "history --all --every-verb", "holds", "landings", "search HOLD", "check", "who 1",
		"report", "report --by lane", "report --by pr", "report --since 10h --until 1h", "show 11111111",
	}
	for _, lane := range story.OddLanes {
		for _, call := range []string{"brief ", "show ", "incidents --all --lane ", "attention --lane ", "timeline --lane "} {
			calls = append(calls, call+view.Registers[0].Label()+lane)
		}
	}
	for _, object := range story.OddObjects {
		calls = append(calls, "who "+object, "show "+object, "timeline --linked --object "+object)
	}
	for _, repo := range []string{"o/r", "o/s"} {
		calls = append(calls, "show "+repo, "timeline --linked --repo "+repo, "brief --repo "+repo, "report --by pr --repo "+repo, "landings --repo "+repo, "holds --repo "+repo)
	}
	return calls
}

// fullOutput runs a command line, and returns its JSON, and its text with its notes. For a name that the story lacks,
// it returns "null" and the error's message. Any other error fails the test.
func fullOutput(t *testing.T, view *reads.View, line string) (asJSON, asText string) {
	t.Helper()
	reply, err := replyTo(t, view, line)
	if fault.KindOf(err) == fault.NotFound {
		return "null", err.Error()
	}
	testbed.Must(t, err)
	data, err := json.Marshal(reply.JSON)
	testbed.Must(t, err)
	return string(data), textOf(t, reply) + strings.Join(lists.Map(reply.Notes, reads.Note.String), "\n")
}

var listsOfLanes = regexp.MustCompile(`"(?:lanes|blocks|displaced_by)":(\["[^]]*\])`)

func TestEveryReadAnswersForOddLines(t *testing.T) {
	t.Parallel()
	asked := lists.Set(lists.Map(oddCalls(synced.ViewOfFiles("")), func(line string) string { return strings.Fields(line)[0] }))
	for _, read := range Reads {
		if !read.OfWorkstations && !asked[read.Name] {
			t.Errorf("oddCalls lacks %s", read.Name)
		}
	}
	for seed := range *oddRegisterSeedCount {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			text := story.OddTeam(seed)
			view := synced.ViewOfFiles(text)
			for _, line := range oddCalls(view) {
				asJSON, asText := fullOutput(t, view, line)
				repeated := story.RepeatedLane(asText + asJSON)
				for _, list := range listsOfLanes.FindAllStringSubmatch(asJSON, -1) {
					var names []string
					testbed.Must(t, json.Unmarshal([]byte(list[1]), &names))
					if len(lists.WithoutRepeats(names)) < len(names) {
						repeated = list[0]
					}
				}
				if repeated != "" {
					t.Fatalf("%s names a lane twice, in %s, of\n%s", line, repeated, text)
				}
			}
		})
	}
}

func TestTheSievesChangeNoAnswer(t *testing.T) {
	t.Parallel()
	for seed := range *oddRegisterSeedCount / 2 {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			text := story.RandomWithOddLines(rand.New(rand.NewPCG(uint64(seed), 39)), 5+seed%4*15)
			for _, line := range oddCalls(synced.ViewOfFiles(text)) {
				// Each command line gets a fresh view of the files, since what an earlier read loaded decides which
				// logs a later read skips.
				whole := synced.ViewOfFiles(text)
				whole.Rows.(*direct.Rows).WithoutSieves = true
				wantJSON, wantText := fullOutput(t, whole, line)
				gotJSON, gotText := fullOutput(t, synced.ViewOfFiles(text), line)
				if diff := gocmp.Diff(wantText+wantJSON, gotText+gotJSON); diff != "" {
					t.Fatalf("%s (-whole +sieved):\n%s\nof\n%s", line, diff, text)
				}
			}
		})
	}
}

func TestTheIndexAnswersForOddLinesAsTheSourcesDo(t *testing.T) {
	t.Parallel()
	for seed := range *oddRegisterSeedCount / 10 {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			text := story.OddTeam(seed)
			index, _ := synced.Index(t, []string{config.SQLite, config.Postgres}[seed%2], text, story.Now)
			synced.Read(t, index, func(indexed *reads.View) {
				for _, line := range oddCalls(indexed) {
					want, _ := comparableOutput(t, synced.ViewOfFiles(text), line, []string{"command"})
					got, _ := comparableOutput(t, indexed, line, []string{"command"})
					if diff := gocmp.Diff(want, got); diff != "" {
						t.Fatalf("%s (-sources +index):\n%s\nof\n%s", line, diff, text)
					}
				}
			})
		})
	}
}

func TestPhasesInWords(t *testing.T) {
	const opened = "06:00 a CLAIMED o/r#20\n07:00 a OPENED o/r#21 ← o/r#20\n"
	const landing = opened + "08:00 b [HOLD] o/r main\n08:30 b [HOLD RELEASED] o/r main\n09:30 a [LANDING] PR #21 into o/r main\n"
	inWords := func(t *testing.T, text string) []string {
		t.Helper()
		return []string{DescribePhases(synced.Answer(t, reads.Show{What: "o/r#21"}.Ask, text).Items[0])}
	}
	story.Run(t, inWords, []story.Case{
		{"in review", opened, "working 1h 0m; in review for 5h 0m so far"},
		{"given up", opened + "08:00 a CLOSED o/r#21", "working 1h 0m; in review for 1h 0m until it was closed"},
		{"landing", landing, "working 1h 0m, in review 2h 30m; landing for 2h 30m so far; under others' freezes 30m 0s"},
		{"landed", landing + "10:00 a [LANDED] PR #21", "working 1h 0m, in review 2h 30m, landing 30m 0s, under others' freezes 30m 0s"},
	})
}
