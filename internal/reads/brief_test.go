package reads

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"lanes-index/internal/testbed/story"
)

// briefLines returns a function that renders a lane's brief as lines. The first line has the lane and its state. Each
// later line starts with the initial of the brief's field that it comes from: Holds, Events, Rulings, Landings,
// Incidents or Unread.
func briefLines(lane string) func(*testing.T, string) []string {
	return func(t *testing.T, text string) []string {
		t.Helper()
		b := answerTo(t, Brief{Lane: lane}.Ask, text).Items[0]
		lines := story.Table([]LaneBrief{b}, "Lane State Since HandoffPath")
		for i, part := range [][]string{
			story.Table(b.Holds, "Object State TakenBy"), story.Table(b.Events, "UTC Lane Verb"), story.Table(b.Rulings, "Text"),
			story.Table(b.Landings, "Kind Lane"), story.Table(b.Incidents, "Kind"), b.Unread,
		} {
			for _, line := range part {
				lines = append(lines, "HERLIU"[i:i+1]+" "+line)
			}
		}
		return lines
	}
}

func TestBriefOfALane(t *testing.T) {
	story.Run(t, briefLines("a"), []story.Case{
		{"a takeover during the pause, which went on to land", `
			row a PAUSED
			07:00 a CLAIMED o/r#1
			08:00 a PAUSED
			09:00 b TAKEOVER o/r#1 ← lane:a
			09:10 b OPENED o/r#2 ← o/r#1
			09:20 b LANDING o/r#2
			09:20 b [LANDING] PR #2 into o/r main
			09:25 b [LANDED] PR #2
			09:25 b LANDED o/r#2
			09:30 b CLOSED o/r#1 → o/r#2
			09:40 b CLAIMED o/r#3`, `
			a|PAUSED|08:00|handoffs/a.md
			H o/r#1|holding|b
			E 09:00|b|TAKEOVER
			E 09:10|b|OPENED
			E 09:20|b|LANDING
			E 09:25|b|LANDED
			E 09:30|b|CLOSED
			I leftover`},
		{"a ruling on the linked pull request, of any age, and no further", `
			09:00 a CLAIMED o/r#1
			09:10 b OPENED o/r#2 ← o/r#1 o/r#3
			09:20 lead RULED → o/r#2 — wait for legal
			10:00 a PAUSED
			11:00 lead RULED → o/r#3 — two hops away
			11:00 lead RULED o/r#1 — go on`, `
			a|PAUSED|10:00|-
			H o/r#1|holding|-
			R o/r#2 — wait for legal
			R go on`},
		{"a rename during the pause", `
			row new LIVE
			aliases.tsv: a\tnew
			09:00 a OPENED o/r#1
			10:00 a PAUSED
			10:30 new NOTED → o/r#1
			11:00 b NOTED → o/r#1`, `
			new|PAUSED|10:00|handoffs/new.md
			H o/r#1|holding|-
			E 11:00|b|NOTED`},
		{"a lane that never paused looks back a day, at what it held then too", `
			-30h a OPENED o/r#1
			-30h a OPENED o/r#2
			-25h a CLOSED o/r#2
			-23h a CLOSED o/r#1
			-22h a PAUSED → fork x
			-25h b NOTED o/r#1
			-20h b NOTED o/r#1
			-20h b NOTED o/r#2`, `
			a|NO LOG|04T12:00|-
			E 04T16:00|b|NOTED`},
		{"a line stamped well before the pause is no event, but what it did shows", `
			09:00 a CLAIMED o/r#1
			11:00 a PAUSED
			10:00 a PAUSED
			09:44 b TAKEOVER o/r#1
			log/c.md: CLAIMED - o/r#1`, `
			a|PAUSED|10:00|-
			H o/r#1|displaced|b
			I leftover
			U lanes/log/c.md:1, which is about o/r#1`},
		{"one stamped just before it may have landed after it", `
			09:00 a OPENED o/r#1
			10:00 a PAUSED
			09:45 b NOTED o/r#1`, `
			a|PAUSED|10:00|-
			H o/r#1|holding|-
			E 09:45|b|NOTED`},
		{"what others have open at its home and where it holds something", `
			07:00 a STARTED → home o/home
			07:00 a OPENED o/r#1
			11:59 a [HOLD] o/home main
			07:00 b [HOLD] o/r main
			11:59 c [HOLD] o/home main
			07:00 d [HOLD] o/elsewhere main`, `
			a|STARTED|04T12:00|-
			H o/r#1|holding|-
			L HOLD|b
			L HOLD|c
			I long-freeze`},
	})
	story.Expect(t, "a|NO LOG|04T12:00|-", briefLines(story.Session[:8])(t, "08:00 a NOTED"))
}

func TestBriefOfWhatIsOpenOnTheMains(t *testing.T) {
	const text = `
		07:00 a STARTED → home o/home
		10:00 e [QUEUED-HOLD] o/q main
		10:05 d [QUEUED-HOLD] o/q main
		10:10 a [QUEUED-HOLD] o/q main
		10:15 f [QUEUED-HOLD] o/q main
		10:20 e ENDED
		11:00 b [HOLD] o/q main for the upgrade
		11:10 b [HOLD (refresh)] o/q main
		11:00 c [HOLD] o/far main for the release
		11:00 a [HOLD] o/own main for my migration
		11:50 a [LANDING] PR #1 into o/own main
		01T09:00 a [LANDING] PR #2 into o/own main
		01T09:05 a [LANDING WITHDRAWN] PR #2
		01T09:00 d [LANDING] PR #3 into o/home main
		01T09:05 d [LANDING WITHDRAWN] PR #3
		11:55 d [LANDING] PR #4 into o/home main — green at last`
	mains := func(repo string) []string {
		b := answerTo(t, Brief{Lane: "a", Repo: repo}.Ask, text).Items[0]
		return append(story.Table(b.Own, "Kind Repo PR Reason Place Waiting"), story.Table(b.Landings, "Lane Kind Repo Reason")...)
	}
	story.Expect(t, `
		LANDING|o/own|1||0|0
		HOLD|o/own|-|for my migration|0|0
		QUEUED-HOLD|o/q|-||2|3
		d|LANDING|o/home|green at last
		b|HOLD|o/q|for the upgrade`, mains(""))
	story.Expect(t, "c|HOLD|o/far|for the release", mains("O/far"))
}

func TestBriefHasTheLanesLastNote(t *testing.T) {
	story.Run(t, func(t *testing.T, text string) []string {
		t.Helper()
		if note := answerTo(t, Brief{Lane: "a"}.Ask, text).Items[0].LastNote; note != nil {
			return []string{note.Text}
		}
		return nil
	}, []story.Case{
		{"of any age, and last in its log", "01T10:00 a NOTED — first\n01T09:00 a NOTED — next: rebase\n11:00 a RULED — so\n11:00 b NOTED — other", "next: rebase"},
		{"under its old name", "aliases.tsv: old\\ta\n09:00 old NOTED — then\n10:00 a RESUMED", "then"},
		{"a remedy's hides nothing", "09:00 a NOTED — next: rebase\n10:00 a NOTED — still at work", "next: rebase"},
		{"or none", "10:00 a STARTED", ""},
	})
}

func TestDigestHasTheFreezesThatBeganOrEnded(t *testing.T) {
	const text = `
		01T09:00 a [HOLD] o/before main
		01T10:00 a [HOLD RELEASED] o/before main
		01T11:00 a [HOLD] o/throughout main
		01T12:00 b [HOLD] o/r main for the upgrade
		02:00 b [HOLD EXPIRED] o/r main
		03:00 c [HOLD] o/s main overnight
		04:00 c [HOLD RELEASED] o/s main
		05:00 d [HOLD] o/r main`
	const fields = "Repo Lane Reason State OpenedUTC ClosedUTC"
	story.Expect(t, `
		o/r|b|for the upgrade|expired|01T12:00|02:00
		o/s|c|overnight|released|03:00|04:00
		o/r|d||open|05:00|-`, story.Table(answerTo(t, Digest{}.Ask, text).Items[0].Freezes, fields))
	story.Expect(t, "c", story.Table(answerTo(t, Digest{Repo: "o/s"}.Ask, text).Items[0].Freezes, "Lane"))
}

func TestBriefLooksBackPastAForcedPause(t *testing.T) {
	const deadLaneStory = `
		06:00 a PAUSED
		07:00 a RESUMED
		07:10 a OPENED o/r#1
		08:00 b NOTED → o/r#1 — while it was dead
		09:00 a@ HANDOFF-REQUESTED
		09:10 a@ PAUSED no answer`
	sinceAndWhy := func(t *testing.T, text string) []string {
		t.Helper()
		items := answerTo(t, Brief{Lane: "a"}.Ask, text).Items
		return append(story.Table(items, "Since ForcedPause"), story.Table(items[0].Events, "UTC")...)
	}
	const wantForcedPause = "07:10|{09:10 " + story.Requester + "@heron/none no answer}\n08:00"
	story.Run(t, sinceAndWhy, []story.Case{
		{"to its own last line", deadLaneStory, wantForcedPause},
		{"also once it has resumed", deadLaneStory + "\n11:58 a RESUMED\n11:59 a [HOLD] o/s main", wantForcedPause},
		{"until it pauses itself", deadLaneStory + "\n10:00 a RESUMED\n11:00 a PAUSED", "11:00|-"},
	})
}

func TestBriefSaysWhatItCouldNotRead(t *testing.T) {
	failed := &Trees{Err: errors.New("the toolkit failed")}
	story.Expect(t, "the worktrees: the toolkit failed", answerTo(t, Brief{Lane: "a", Trees: failed}.Ask, "08:00 a NOTED").Items[0].Unread)
	story.Expect(t, "the worktrees: the toolkit failed", answerTo(t, Digest{Trees: failed}.Ask, "08:00 a NOTED").Items[0].Unread)
	trees := &Trees{Items: []Worktree{{Lane: "a", Path: "/a", Dirty: new(int64(1))}, {Lane: "b", Dirty: new(int64(1))}, {Lane: "a", Workstation: "w", Unread: new("why")}}}
	trees.Workstations = []string{"Osprey"}
	b := answerTo(t, Brief{Lane: "a", Trees: trees}.Ask, "08:00 a NOTED").Items[0]
	story.Expect(t, "/a\nits worktrees on w: why", append(story.Table(b.Worktrees, "Path"), b.Unread...))
}

// This test works out the lane's concerns from the generated lines alone, so that it shares no rule with the code.
func TestEveryLineOnAConcernSinceThePauseIsToldOnce(t *testing.T) {
	for seed := range uint64(200) {
		random := rand.New(rand.NewPCG(seed, 22))
		object := func() string { return fmt.Sprint("o/r#", 1+random.IntN(9)) }
		held := []string{object(), object()}
		text := fmt.Sprintf("-9h a CLAIMED %s\n-9h a CLAIMED %s\n-5h a PAUSED\n", held[0], held[1])
		type line struct {
			hoursAgo              int
			verb, subject, linked string
		}
		lines, concerns := make([]line, 25), slices.Clone(held)
		for n := range lines {
			l := line{random.IntN(9), []string{"NOTED", "OPENED", "CLOSED", "TAKEOVER", "RULED", "CLAIMED"}[random.IntN(6)], object(), object()}
			lines[n] = l
			text += fmt.Sprintf("-%dh %c %s %s → %s — line %d\n", l.hoursAgo, 'b'+random.IntN(3), l.verb, l.subject, l.linked, n)
			if (l.verb == "OPENED" || l.verb == "CLOSED") && (slices.Contains(held, l.subject) || slices.Contains(held, l.linked)) {
				concerns = append(concerns, l.subject, l.linked)
			}
		}
		var want, got []string
		for n, l := range lines {
			if (l.hoursAgo <= 5 || l.verb == "RULED") && (slices.Contains(concerns, l.subject) || slices.Contains(concerns, l.linked)) {
				want = append(want, fmt.Sprint("line ", n))
			}
		}
		b := answerTo(t, Brief{Lane: "a"}.Ask, text).Items[0]
		for _, item := range append(b.Events, b.Rulings...) {
			_, number, _ := strings.Cut(item.Text, "line ")
			got = append(got, "line "+number)
		}
		story.Expect(t, strings.Join(slices.Sorted(slices.Values(want)), "\n"), slices.Sorted(slices.Values(got)))
	}
}

func TestDigestOfAPeriod(t *testing.T) {
	b := answerTo(t, Digest{Since: "30h"}.Ask, `
		-61h a [LANDING] PR #1 into o/r main
		-61h a [LANDED] PR #1
		-31h a [LANDING] PR #2 into o/r main
		-31h a [LANDED] PR #2
		-31h a [LANDING] PR #3 into o/s main
		-40h b [HOLD] o/s main
		-29h a [LANDED] PR #3
		-31h c STARTED
		-33h c CLAIMED o/r#7
		-29h d STARTED
		-35h d CLAIMED o/r#8
		-35h d CLAIMED o/r#9
		-2h d ENDED → fork x
		-2h e TAKEOVER o/r#9
		-2h f RULED — so
		-1h f ENDED`).Items[0]
	story.Expect(t, "o/s|1|0\no/r|0|1", story.Table(b.Repos, "Name Landed LandedBefore"))
	story.Expect(t, "e|TAKEOVER\nf|RULED\nd|STARTED\nf|ENDED", story.Table(slices.Concat(b.Takeovers, b.Rulings, b.Lanes), "Lane Verb"))
	story.Expect(t, `
		long-freeze|b|false
		stale-claim|d|false
		stale-claim|c|true
		landed-in-freeze|a,b|true
		1`, append(story.Table(b.Incidents, "Kind Lanes New"), fmt.Sprint(b.ToTidy)))
}

func TestDigestCountsLandingsOfBothPeriods(t *testing.T) {
	var text string
	for pr, hoursAgo := range []int{25, 19, 15, 11, 9, 2} {
		text += fmt.Sprintf("-%dh a [LANDING] PR #%d into o/r main\n-%[1]dh a [LANDED] PR #%[2]d\n", hoursAgo, pr+1)
	}
	b := answerTo(t, Digest{Since: "10h"}.Ask, text).Items[0]
	story.Expect(t, "o/r|2|3", story.Table(b.Repos, "Name Landed LandedBefore"))
}
