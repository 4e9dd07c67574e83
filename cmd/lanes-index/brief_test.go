package main

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"lanes-index/internal/config"
	"lanes-index/internal/testbed"
	"lanes-index/internal/testbed/story"
)

// estateWithStory returns an estate whose register holds only the story's lines, synced into SQLite.
func estateWithStory(t *testing.T, text string) *testbed.Estate {
	t.Helper()
	e := testbed.New(t, config.SQLite)
	e.Env = append(e.Env, "LANES_EDIT=absent")
	testbed.Must(t, os.RemoveAll(filepath.Join(e.Workspace, "lanes")))
	story.Land(e, text, time.Now())
	e.Expect(0, "upserted", "sync")
	return e
}

const storyOfLaneAwayFor37Hours = `
	row+ kiln-1 PAUSED
	-45h kiln-1 STARTED → home acme/kiln; dir /work/kiln
	-44h kiln-1 CLAIMED acme/kiln#20
	-43h kiln-1 CLAIMED acme/kiln#18
	-42h kiln-1 OPENED acme/kiln#21 ← acme/kiln#18
	-37h kiln-1 PAUSED → dir /work/kiln — usage reset
	-30h kiln-4 TAKEOVER acme/kiln#20 ← lane:kiln-1 — the release needs it
	-29h kiln-4 OPENED acme/kiln#25 ← acme/kiln#20
	-28h kiln-4 LANDING acme/kiln#25
	-28h kiln-4 [LANDING] PR #25 into acme/kiln main
	-27h kiln-4 [LANDED] PR #25 → 4f2a9c1
	-27h kiln-4 LANDED acme/kiln#25 → 4f2a9c1
	-27h kiln-4 CLOSED acme/kiln#20 → acme/kiln#25
	-20h docs-1 RULED → acme/kiln#21 — wait for legal
	-6h kiln-2 [HOLD] acme/kiln main for the cluster upgrade
	-3h dock-1 OPENED acme/dock#1
	-2h dock-1 PAUSED`

func TestBriefIsShortAndLeadsWithWhatIsInTheWay(t *testing.T) {
	t.Parallel()
	e := estateWithStory(t, storyOfLaneAwayFor37Hours)
	text := e.Expect(0, "", "brief", "kiln-1").Stdout
	expectEqual(t, "the brief", `kiln-1 PAUSED; handoff handoffs/kiln-1.md
In its way
  6 h ago: kiln-2 HOLD acme/kiln "for the cluster upgrade"
Lost
  acme/kiln#20 was taken over by kiln-4 30 h ago; to let go of it:
    LANES_LANE=kiln-1 lanes-edit.sh release 'acme/kiln#20' 'taken over by kiln-4 (remedy)'
      It comments on acme/kiln#20 on GitHub.
Holds: acme/kiln#18 CLAIMED, acme/kiln#21 OPENED
Rulings, latest first
  20 h ago: docs-1 RULED acme/kiln#21 — wait for legal
Since it paused, 37 h ago, latest first
  27 h ago: kiln-4 CLOSED acme/kiln#20 → acme/kiln#25
  27 h ago: kiln-4 LANDED acme/kiln#25 PR #25 → 4f2a9c1
  28 h ago: kiln-4 LANDING acme/kiln#25 PR #25 into acme/kiln main
  29 h ago: kiln-4 OPENED acme/kiln#25 ← acme/kiln#20
  30 h ago: kiln-4 TAKEOVER acme/kiln#20 ← lane:kiln-1 — the release needs it
Incidents
  ACT acme/kiln has been frozen by kiln-2 for 6 h
    blocks kiln-1 (PR #21)
`, text)
	t.Logf("%d bytes", len(text))
	expectEqual(t, "a lane to which nothing happened", "dock-1 PAUSED\nHolds: acme/dock#1 OPENED\nNo other lane has written on its work since it paused, 2 h ago.\n",
		e.Expect(0, "", "brief", "dock-1", "--index").Stdout)
	e.Expect(0, "handoff handoffs/kiln-1.md", "show", "kiln-1")
	story.Land(e, "-10m kiln-2 [HOLD (refresh)] acme/kiln main", time.Now())
	expectEqual(t, "another repository", `dock-1 PAUSED; only what concerns acme/kiln
In its way
  6 h ago: kiln-2 HOLD acme/kiln "for the cluster upgrade" (renewed 10 min ago)
No other lane has written on its work in acme/kiln since it paused, 2 h ago.
`, e.Expect(0, "", "brief", "dock-1", "--repo", "acme/kiln").Stdout)
}

func TestABusyLanesBriefFitsInAHook(t *testing.T) {
	t.Parallel()
	long := strings.Repeat("très long \x1b ", 100)
	text := "-40h a STARTED\n-39h a NOTED — next: " + long + "\n-20h a [HOLD] o/own main\n"
	for n := range 40 {
		text += fmt.Sprintf("-38h a CLAIMED o/r%d#1\n-9h lead RULED → o/r%[1]d#1 — %s\n-8h b NOTED → o/r%[1]d#1 — %[2]s\n-7h c%[1]d [LANDING] PR #5 into o/r%[1]d main %[2]s\n", n, long)
	}
	e := estateWithStory(t, text+"-1h z [HOLD] o/r39 main for the upgrade\n-1h a [QUEUED-HOLD] o/r39 main\n-30h a ENDED")
	for _, args := range [][]string{{"brief", "a"}, {"brief", "--since", "3d"}, {"brief", "a", "--workspace", strings.Repeat("./", 1500) + "wip"}} {
		if brief := e.Expect(0, "", args...).Stdout; len(brief) > 9000 || !utf8.ValidString(brief) {
			t.Errorf("%v has %d bytes:\n%s", args[:2], len(brief), brief)
		}
	}
	brief := e.Expect(0, "", "brief", "a").Stdout
	expectEqual(t, "the first obstacle", `  60 min ago: z HOLD o/r39 "for the upgrade"`, strings.Split(brief, "\n")[2])
	for _, piece := range []string{"HOLD o/own", "Holds: o/r0#1 CLAIMED", "Its last note, 39 h ago: next: très long", "Rulings", "Incidents"} {
		if !strings.Contains(brief, piece) {
			t.Errorf("want %q in:\n%s", piece, brief)
		}
	}
	whole := e.Wait(e.Start("sh", "-c", "cd wip; "+regexp.MustCompile(`for all: (.*)\)`).FindStringSubmatch(brief)[1])).Stdout
	expectEqual(t, "rulings and releases in the whole", []int{40, 40}, []int{strings.Count(whole, "lead RULED"), strings.Count(whole, "lanes-edit.sh release")})
}

func TestDigestOfABusyNightFitsAndNamesTheRest(t *testing.T) {
	t.Parallel()
	var text strings.Builder
	for n := range 74 {
		fmt.Fprintf(&text, "-9h l%d STARTED\n-8h l%[1]d [LANDING] PR #1 into o/r%[1]d main\n-7h l%[1]d RULED — ruling %[1]d.\n-6h l%[1]d TAKEOVER o/r#%[1]d\n", n)
		if n >= 12 {
			fmt.Fprintf(&text, "-5h l%d [LANDED] PR #1\n-4h l%[1]d CLOSED o/r#%[1]d\n-4h l%[1]d ENDED\n", n)
		}
	}
	e := estateWithStory(t, text.String())
	digest := e.Expect(0, "Incidents: 12, of which 12 new", "brief", "--index", "--workspace", e.Workspace).Stdout
	if lines := strings.Count(digest, "\n"); lines > 50 || strings.Contains(digest, "\x1b") {
		t.Errorf("%d lines, or colour:\n%s", lines, digest)
	}
	commands := regexp.MustCompile(`(?m)for all: (.*)\)$`).FindAllStringSubmatch(digest, -1)
	expectEqual(t, "parts that were cut", 6, len(commands))
	whole := e.Wait(e.Start("sh", "-c", commands[0][1])).Stdout
	expectEqual(t, "incidents, repositories and rulings", []int{12, 62, 74}, []int{strings.Count(whole, "ACT NEW"), strings.Count(whole, "(was 0)"), strings.Count(whole, " ruling ")})
}

func TestDigestIsMailedWhateverFails(t *testing.T) {
	t.Parallel()
	e := estateWithStory(t, storyOfLaneAwayFor37Hours)
	e.InstallScript("mail", `echo "to $3"; cat`)
	expectMail := func(piece string) {
		t.Helper()
		// The first five fields of a crontab line are its schedule, and the rest is the command.
		line := strings.SplitN(strings.TrimSpace(codeBlocksInManual(t, "brief.md", "crontab")[0]), " ", 6)[5]
		r := e.Wait(e.Start("sh", "-ec", strings.ReplaceAll(line, "/usr/local/bin/", "")))
		if r.Exit != 0 || !strings.Contains(r.Stdout, "to lead@example.com") || !strings.Contains(r.Stdout, piece) {
			t.Errorf("want %q, got %+v", piece, r)
		}
	}
	e.Expect(0, "", "sync")
	expectMail("wait for legal")
	testbed.Must(t, os.RemoveAll(e.StatePath("")))
	expectMail("the index cannot answer")
}
