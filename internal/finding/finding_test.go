package finding_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"lanes-index/internal/finding"
	"lanes-index/internal/ident"
	"lanes-index/internal/lists"
	"lanes-index/internal/testbed"
	"lanes-index/internal/testbed/story"
	"lanes-index/internal/testbed/synced"
)

// The findings that these tests expect were worked out from docs/reads.md and docs/incidents.md. It is noon in every
// story.

// sortedFindings returns a function for story.Run that loads a story's facts and passes them to describe. It sorts the
// lines that describe returns, since some findings come in no fixed order.
func sortedFindings(describe func(*finding.Facts) []string) func(*testing.T, string) []string {
	return func(t *testing.T, text string) []string {
		t.Helper()
		return slices.Sorted(slices.Values(describe(factsOf(t, text))))
	}
}

func factsOf(t *testing.T, text string) *finding.Facts {
	t.Helper()
	facts, err := synced.ViewOfFiles(text).Facts(t.Context(), nil, story.Now.Add(-24*time.Hour), nil)
	testbed.Must(t, err)
	return &facts
}

func holderNames(holds []*finding.Hold) string {
	return strings.Join(lists.Map(holds, func(h *finding.Hold) string { return h.PresentLane.String() }), ",")
}

// tableOf formats the named fields of each item as one line, like story.Table for a slice of pointers.
func tableOf[T any](items []*T, fields string) []string {
	return story.Table(lists.Map(items, func(item *T) T { return *item }), fields)
}

func TestAges(t *testing.T) {
	clock := finding.Clock{Now: story.Now}
	for stamp, want := range map[string]finding.Age{
		"2026-10-05T11:00Z": finding.Young, "2026-10-05T10:59:59Z": finding.Old, "2026-10-05T13:00Z": finding.Young,
		"2026-10-05T13:00:01Z": finding.InDoubt, "2026-02-30T08:00Z": finding.InDoubt, "": finding.InDoubt,
	} {
		if got := clock.AgeOf(stamp, time.Hour); got != want {
			t.Errorf("%q has the age %d, want %d", stamp, got, want)
		}
	}
}

func TestCollisions(t *testing.T) {
	story.Run(t, sortedFindings(func(f *finding.Facts) []string { return lists.Map(f.Collisions(), holderNames) }), []story.Case{
		{"one for an object, however many registers and spellings", `
			@dana repos.tsv: short\to/r
			@dana 11:00 a CLAIMED o/r#1
			@dana 11:00 b CLAIMED O/R#01
			@eli 11:00 c CLAIMED short#1
			@eli 11:00 c CLAIMED o/r#2`, `dana/b,dana/a,eli/c`},
		{"two lanes of one name are two lanes", `
			@dana 11:00 a CLAIMED o/r#1
			@eli 11:00 a CLAIMED o/r#1`, `dana/a,eli/a`},
		{"one lane under two names is one", `
			aliases.tsv: a\tb
			11:00 a CLAIMED o/r#1
			11:00 b CLAIMED o/r#1`, ``},
		{"a takeover displaces only in its own register", `
			@dana 10:00 a CLAIMED o/r#1
			@eli 10:00 a CLAIMED o/r#1
			@eli 11:00 b TAKEOVER o/r#1 ← lane:a`, `dana/a,eli/b`},
		{"an alias that two define differently joins nothing", `
			@dana repos.tsv: app\tone/app
			@eli repos.tsv: app\ttwo/app
			@dana 11:00 a CLAIMED app#1
			@eli 11:00 a CLAIMED app#1
			@fay 11:00 a CLAIMED two/app#1`, `eli/a,fay/a`},
		{"nor does a third register take either's side", `
			@dana repos.tsv: app\tone/app
			@eli repos.tsv: app\ttwo/app
			@dana 11:00 a CLAIMED app#1
			@eli 11:00 a CLAIMED app#1
			@fay 11:00 a CLAIMED app#1`, ``},
		{"a cycle, with whoever else holds it", `
			@dana 09:00 b TAKEOVER o/r#1 ← lane:a
			@dana 10:00 c TAKEOVER o/r#1 ← lane:b
			@dana 11:00 a TAKEOVER o/r#1 ← lane:c
			@eli 11:00 d CLAIMED o/r#1`, `dana/a,dana/b,dana/c,eli/d`},
	})
}

func TestLeftoversAreOfOneRegister(t *testing.T) {
	story.Expect(t, "eli/a", []string{holderNames(factsOf(t, `
		@dana 07:00 c TAKEOVER o/r#2
		@dana 08:00 a CLAIMED o/r#1
		@eli 08:00 a CLAIMED o/r#1
		@eli 09:00 b TAKEOVER o/r#1
		@eli 10:00 b LANDED o/r#1`).Leftovers())})
}

func TestStaleClaims(t *testing.T) {
	story.Run(t, sortedFindings(func(f *finding.Facts) []string { return tableOf(f.StaleClaims(), "PresentLane Object Stale") }), []story.Case{
		{"one whose age is in doubt is found, and not called stale", `
			07:59 a CLAIMED o/r#1
			08:00 a CLAIMED o/r#2
			13:01 a CLAIMED o/r#3
			07:00 a OPENED o/r#4`, "a|o/r#1|true\na|o/r#3|false"},
		{"only its own register's pull request saves one", `
			@dana 07:00 a CLAIMED o/r#1
			@eli 07:00 a CLAIMED o/r#1
			@eli 08:00 b OPENED o/r#1`, `dana/a|o/r#1|true`},
	})
}

func TestHoldersThatAreGone(t *testing.T) {
	facts := factsOf(t, `
		@dana -30h a OPENED o/r#1
		@dana -29h a ENDED
		@eli -25h a OPENED o/r#2
		@eli -24h b OPENED o/r#3
		@eli -72h c OPENED o/r#4
		@eli -72h c PAUSED
		@eli -73h d OPENED o/r#5
		@eli -73h d PAUSED
		@eli -73h e CLAIMED o/r#3
		@eli -25h b TAKEOVER o/r#3
		@eli -24h b NOTED`)
	story.Expect(t, "dana/a", ident.Names(slices.Collect(maps.Keys(facts.EndedHolders()))))
	story.Expect(t, "eli/a|false\neli/c|true\neli/d|false", slices.Sorted(slices.Values(story.Table(facts.SilentHolders(), "Lane Excused"))))
}

func TestLandingsInFreeze(t *testing.T) {
	describe := func(f *finding.Facts) []string {
		return lists.Map(f.LandingsInFreeze(), func(l finding.LandingInFreeze) string {
			return fmt.Sprint(l.PresentLane, "|", l.Lanes, "|", strings.Join(tableOf(l.Oldest, "PresentLane"), ","))
		})
	}
	story.Run(t, sortedFindings(describe), []story.Case{
		{"every other lane's freeze counts, the oldest first", `
			@eli 10:00 a [HOLD] o/r main
			@dana 10:01 a [HOLD] o/r main
			@eli 10:02 b [HOLD] o/r main
			@dana 11:00 a [LANDING] PR #1 into o/r main
			@dana 11:00 a [LANDING] PR #2 into o/s main`, `dana/a|2|eli/a,eli/b`},
		{"through an alias that only the other register has", `
			@dana repos.tsv: short\to/r
			@dana 10:00 a [HOLD] short main
			@eli 11:00 b [LANDING] PR #1 into short main`, `eli/b|1|dana/a`},
		{"a release ends no other register's freeze", `
			@dana 10:00 a [HOLD] o/r main
			@eli 10:30 a [HOLD RELEASED] o/r main
			@eli 11:00 b [LANDING] PR #1 into o/r main`, `eli/b|1|dana/a`},
		{"lines that name no repository do not meet", `
			10:00 a [HOLD] everything
			11:00 b [LANDING] PR #1`, ``},
		{"of a crowd, only the first are kept", `
			10:00 a [HOLD] o/r main
			10:01 b [HOLD] o/r main
			10:02 c [HOLD] o/r main
			10:03 d [HOLD] o/r main
			10:04 e [HOLD] o/r main
			10:05 f [HOLD] o/r main
			10:06 g [HOLD] o/r main
			11:00 b [LANDING] PR #1 into o/r main`, `b|6|a,c,d,e`},
	})
}

func TestWhatIsOpenOnAMain(t *testing.T) {
	facts := factsOf(t, `
		@eli 07:59 a [HOLD] o/r main
		@dana 08:00 a [HOLD] o/s main
		@dana 09:00 b [HOLD] o/t main
		@dana 09:01 b PAUSED
		@dana 11:00 c [QUEUED-HOLD] o/r main
		@dana 11:00 c [QUEUED-HOLD] o/u main
		@dana 11:29 d [LANDING] PR #1 into o/v main
		@eli 11:30 d [LANDING] PR #2 into o/v main
		@eli 10:00 d [LANDING] PR #3 into o/v main
		@eli LANES.md: LANDING — lane d, PR #4 into o/v main
		@dana 11:31 d [LANDING] PR #5 into o/v main`)
	story.Expect(t, "eli/a\ndana/b", tableOf(facts.LongFreezes(), "PresentLane"))
	story.Expect(t, "dana/c|o/r", story.Table(facts.QueuedBehindFreezes(), "PresentLane Repo"))
	number := func(l *finding.Landing) string { return l.Row.PR }
	// The landings of each file keep their order, even where a clock stepped back or a line has no stamp.
	story.Expect(t, "1\n2\n3\n4\n5", lists.Map(facts.Landings, number))
	story.Expect(t, "1\n3\n4", lists.Map(facts.StaleLandings(), number))
}

func TestLandedInFreeze(t *testing.T) {
	story.Run(t, sortedFindings(func(f *finding.Facts) []string { return story.Table(f.LandedInFreeze(), "Lane PR FrozenBy Line") }), []story.Case{
		{"between registers, from the stamp of the HOLD until that of its end", `
			@dana 09:00 a [HOLD] o/r main
			@dana 10:00 a [HOLD RELEASED] o/r main
			@eli 08:59 a [LANDED] PR #1 into o/r main
			@eli 08:59 a [LANDING] PR #2 into o/r main
			@eli 09:00 a [LANDED] PR #2
			@eli 09:30 a [LANDED] PR #02 into o/r main
			@eli 09:30 a [LANDED] PR #3 into o/s main
			@eli 09:30 a LANDED o/r#4
			@eli 10:00 a [LANDED] PR #5 into o/r main`, `eli/a|2|dana/a|eli/lanes/LANES.md:3`},
		{"within one file, by place whatever the stamps", `
			@dana 10:00 b [LANDED] PR #1 into o/r main
			@dana 09:00 a [HOLD] o/r main
			@dana 08:00 b [LANDED] PR #2 into o/r main
			@eli 11:00 c [HOLD] o/s main`, `dana/b|2|dana/a|dana/lanes/LANES.md:3`},
		{"within one file, under an alias that only another register has", `
			@dana repos.tsv: short\to/r
			@eli 09:00 a [HOLD] o/r main
			@eli 09:10 a [LANDED] PR #1 into short main
			@eli 09:20 b [LANDED] PR #2 into short main`, `eli/b|2|eli/a|eli/lanes/LANES.md:3`},
		{"the oldest freeze is named, whoever's it is", `
			@eli 08:00 x [HOLD] o/r main
			@dana 08:00 a [HOLD] o/s main
			@dana 09:00 a [HOLD] o/r main
			@eli 09:00 x [HOLD] o/s main
			@dana 10:00 b [LANDED] PR #1 into o/r main
			@dana 10:00 b [LANDED] PR #2 into o/s main`, "dana/b|1|eli/x|dana/lanes/LANES.md:3\ndana/b|2|dana/a|dana/lanes/LANES.md:4"},
		{"not one that is over a day old, far ahead, recorded late, or that the toolkit does not count", `
			@dana -30h a [HOLD] o/r main
			@eli -25h b [LANDED] PR #1 into o/r main
			@eli LANES.md: LANDED - lane b, 2026-10-05T11:00Z, PR #2 into o/r main
			@eli 11:00 b [LANDED] PR #4 into o/r main → recorded late
			@eli 13:01 b [LANDED] PR #3 into o/r main`, ``},
	})
}

func TestLostLines(t *testing.T) {
	story.Run(t, sortedFindings(func(f *finding.Facts) []string { return tableOf(f.LostLines(), "Line PresentLane Subject") }), []story.Case{
		{"only its own lane makes one good", `
			log/a.md: CLAIMED - o/r#1
			@dana 11:00 a RELEASED o/r#1
			@eli log/b.md: junk`, "eli/lanes/log/a.md:1|eli/a|o/r#1\neli/lanes/log/b.md:1|eli/b|"},
		{"what it names has the name that all know", `
			@dana repos.tsv: o/old\to/new
			@eli log/a.md: CLAIMED - o/old#1
			@eli LANES.md: HOLD – lane a: o/old main`, "eli/lanes/LANES.md:1|eli/a|o/new main\neli/lanes/log/a.md:1|eli/a|o/new#1"},
	})
}

func TestUnansweredRequests(t *testing.T) {
	story.Expect(t, "eli/a\neli/c", story.Table(factsOf(t, `
		11:00 a HANDOFF-REQUESTED
		@dana 11:01 a PAUSED
		@eli 11:55 b HANDOFF-REQUESTED
		@eli 11:58 c HANDOFF-REQUESTED → wait 60
		@eli 11:00 d HANDOFF-REQUESTED → wait 2h`).UnansweredRequests(), "PresentLane"))
}
