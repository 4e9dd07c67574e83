package main

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"lanes-index/internal/config"
	"lanes-index/internal/register"
	"lanes-index/internal/testbed"
	"lanes-index/internal/testbed/story"
)

// feedEvent holds the fields that the tests compare in each event that `timeline --after --json` prints.
type feedEvent struct{ Verb, Text, Commit string }

func TestAtEqualsTheReadWithTheBranchThere(t *testing.T) {
	t.Parallel()
	for seed := range seededTestRepeats(1) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			e := testbed.New(t, config.SQLite)
			h := fileEditor{rand.New(rand.NewPCG(uint64(seed), 13)), e}
			questions := []string{"lanes --closed", "holds", "landings", "attention", "incidents --all", "timeline --limit 0", "who o/r#1", "show widget-1", "search lane", "check"}
			var commits []string
			for range 60 {
				h.change()
				commits = append(commits, e.Land())
			}
			const branch = "refs/remotes/origin/main"
			for write := 10; write < len(commits); write += 15 {
				commit := commits[write]
				for _, question := range questions {
					e.Git("update-ref", branch, commit)
					want := e.Run(strings.Fields(question + " --json")...)
					e.Git("update-ref", branch, "HEAD")
					got := e.Run(strings.Fields(question + " --json --at " + commit)...)
					expectSameAnswer(t, question, want, withoutReadLine(t, got, `^read: sources at register@`+commit[:12]))
				}
			}
		})
	}
}

// Each line that this test writes ends in a number, such as "write 7", by which its event can be recognised even after
// its log is renamed.
func TestChainedFeedsGiveEveryEventOnce(t *testing.T) {
	t.Parallel()
	for seed := range seededTestRepeats(1) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			e := testbed.New(t, config.SQLite)
			h := fileEditor{rand.New(rand.NewPCG(uint64(seed), 14)), e}
			cursor, log := e.Land(), register.LogDir+"mover-0.md"
			var written, received []string
			poll := func() {
				r := e.Run("timeline", "--json", "--after", cursor)
				_, cursor, _ = strings.Cut(strings.TrimSpace(r.Stderr), "cursor: ")
				for _, event := range decodeJSON[[]feedEvent](t, r.Stdout) {
					received = append(received, regexp.MustCompile(`write \d+`).FindString(event.Text))
					expectEqual(t, "an event's commit", cursor, event.Commit)
				}
			}
			for n := range 80 {
				write := fmt.Sprint("write ", n)
				switch h.IntN(8) {
				case 0: // Rename the log.
					moved := fmt.Sprint(register.LogDir, "mover-", n, ".md")
					// The log may not exist yet.
					_ = os.Rename(filepath.Join(e.Workspace, log), filepath.Join(e.Workspace, moved))
					log = moved
				case 1:
					h.archiveFirstLane()
				case 2, 3:
					kind := h.pick("HOLD", "HOLD RELEASED", "LANDING", "LANDED")
					line := fmt.Sprintf("%s — lane widget-1, session s@w, %s, PR #1 into o/r main — %s\n", kind, h.stamp(), write)
					e.Write(register.RegisterPath, e.Read(register.RegisterPath)+line)
					written = append(written, write)
				default:
					// Now and then the same line is written twice, which makes two events.
					path, times := h.pick(log, register.LogDir+"widget-2.md"), 1+h.IntN(6)/5
					e.Write(path, e.Read(path)+strings.Repeat(h.logLine("widget-2")+" — "+write+"\n", times))
					written = append(written, slices.Repeat([]string{write}, times)...)
				}
				e.Land()
				if h.IntN(4) == 0 {
					poll()
				}
			}
			poll()
			expectEqual(t, "events", slices.Sorted(slices.Values(written)), slices.Sorted(slices.Values(received)))
		})
	}
}

func TestFollowShowsEachLineAndEndsOnRewrittenHistory(t *testing.T) {
	t.Parallel()
	e := testbed.New(t, config.SQLite)
	first, outputPath := e.Land(), filepath.Join(e.Root, "said")
	testbed.WriteFile(t, outputPath, "")
	follower := e.Start("sh", "-c", "exec lanes-index timeline --follow --json --lane widget-1 --after "+first+" >said")
	for count := 1; count <= 2; count++ {
		e.Log("widget-2", "NOTED", "lane:widget-2 — another lane's")
		e.Log("widget-1", "NOTED", fmt.Sprint("lane:widget-1 — note ", count))
		tip := e.Land()
		testbed.Eventually(t, "the line is shown", func() bool { return strings.Count(readFile(t, outputPath), "\n") == count })
		expectEqual(t, "the event", feedEvent{"NOTED", fmt.Sprint("note ", count), tip}, decodeJSON[feedEvent](t, strings.Split(readFile(t, outputPath), "\n")[count-1]))
	}
	e.Git("reset", "--hard", first)
	e.Git("commit", "--allow-empty", "--message", "rewritten")
	e.Git("push", "--force", "origin", "main")
	if r := e.Wait(follower); r.Exit != 1 || !strings.Contains(r.Stderr, "rewritten") {
		t.Errorf("got %+v", r)
	}
}

func TestFeedWithALimitLosesNothingAndKeepsFileOrder(t *testing.T) {
	t.Parallel()
	e := testbed.New(t, config.SQLite)
	cursor := e.Land()
	for _, commit := range []string{
		"08:00 a NOTED — 1", "", "08:01 a NOTED — 2", "09:00 a CLAIMED o/r#1 — 3\n08:59 a RELEASED o/r#1 — 4\n09:01 a NOTED — 5", "09:02 a NOTED — 6",
	} {
		story.Land(e, commit, story.Now)
	}
	var batches []string
	for range 4 {
		r := e.Run("timeline", "--json", "--limit", "2", "--after", cursor)
		_, cursor, _ = strings.Cut(strings.TrimSpace(r.Stderr), "cursor: ")
		batches = append(batches, strings.Join(story.Table(decodeJSON[[]feedEvent](t, r.Stdout), "Text"), " "))
	}
	expectEqual(t, "batches", []string{"1 2", "3 4 5", "6", ""}, batches)
	expectEqual(t, "the last cursor", e.Git("rev-parse", "HEAD"), cursor)
}
