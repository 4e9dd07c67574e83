package rules_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"lanes-index/internal/lists"
	"lanes-index/internal/record"
	"lanes-index/internal/register"
	"lanes-index/internal/rules"
	"lanes-index/internal/testbed/story"
)

func TestMainsMeet(t *testing.T) {
	aliases := register.Repos{}
	aliases.AddFile("short\to/r\nwas/r\to/r\n")
	mainsOf := func(text string) rules.Mains {
		named, presumed, _ := strings.Cut(text, " ")
		return rules.MainsOf(record.NullIfEmpty(named), record.NullIfEmpty(presumed), aliases)
	}
	for _, c := range [][3]string{
		{"o/r", "o/r", "o/r true"}, {"o/r", "r", "o/r false"}, {"r", "o/r", "o/r false"}, {"o/r", "p/r", " false"}, {"", "", " false"},
		{" short", "o/r", "o/r false"}, {"was/r", "o/r", "o/r false"}, {"o/s o/r", "r", "o/r false"}, {" s", "o/r", " false"},
	} {
		a, b := mainsOf(c[0]), mainsOf(c[1])
		repo, certain := a.CommonRepo(b)
		story.Expect(t, c[2], []string{fmt.Sprint(repo, " ", certain)})
		isFound := slices.ContainsFunc(a.KeysToLookUp(), func(group rules.NameGroup) bool { return slices.Contains(b.KeysToStoreUnder(), group) })
		if meets := !strings.HasPrefix(c[2], " "); isFound != meets || a.MayOverlap(b) != meets {
			t.Errorf("%q finds %q: %v", c[0], c[1], isFound)
		}
	}
	for text, want := range map[string]string{"o/r": "o/r true", "r": "r false", "o/s o/r": "o/s false", " r o/r": "o/r false", " r": " false", "": " true"} {
		story.Expect(t, want, []string{fmt.Sprint(mainsOf(text).Likeliest(), " ", mainsOf(text).IsUnambiguous())})
	}
}

func TestEachPresumedRepositoryHasItsOwnTime(t *testing.T) {
	const text = `
		08:00 a [HOLD] o/r master
		09:00 a [HOLD] o/s master and o/r master
		10:00 a [HOLD RELEASED] o/r master
		11:00 a [HOLD] o/r master`
	freezes := func(rows record.Set) []record.Freeze { return rows.Freezes }
	story.Expect(t, "o/s o/r|open|-\no/r|released|10:00", rowsOf(freezes, "Presumed State ClosedUTC")(t, text))
	var began []string
	for _, row := range deriveStory(t, text).Freezes {
		for repo := range strings.FieldsSeq(*row.Presumed) {
			began = append(began, row.State+" "+repo+" "+time.Unix(*rules.FrozenSince(&row, repo, rules.NoAliases), 0).UTC().Format("15:04"))
		}
	}
	story.Expect(t, "released o/r 08:00\nopen o/s 09:00\nopen o/r 11:00", began)
}

func TestALineHasThePresumptionOfWhatItContinues(t *testing.T) {
	story.Expect(t, `
		HOLD|-|o/r
		HOLD RELEASED|-|o/r
		HOLD|o/s|-
		LANDING|r|r
		LANDING WITHDRAWN|r|r
		LANDING|o/t|-
		LANDED|-|o/t`, rowsOf(func(rows record.Set) []record.Event { return rows.Events }, "Verb Repo Presumed")(t, `
		08:00 a [HOLD] o/r master
		08:10 a [HOLD RELEASED]
		08:20 a [HOLD] o/s main
		09:00 a [LANDING] PR #1 into r main
		09:10 a [LANDING WITHDRAWN] PR #1
		10:00 a [LANDING] PR #2 into o/t main
		10:10 A [LANDED] PR #2`))
}

func TestWhereALandingWasClosed(t *testing.T) {
	const text = `
		08:00 a [LANDING] PR #1
		08:05 b [LANDED] PR #1 into o/r master → recorded late
		08:10 a [LANDED] PR #1 into o/r master`
	story.Expect(t, "1|3|o/r", rowsOf(landingRows, "Ordinal ClosedOrdinal Presumed")(t, text))
	story.Expect(t, "2|1|o/r", rowsOf(func(rows record.Set) []record.StrayLanding { return rows.StrayLandings }, "Ordinal RecordedLate Presumed")(t, text))
}

func TestBreaches(t *testing.T) {
	story.Run(t, rowsOf(func(rows record.Set) []record.FreezeBreach { return rows.FreezeBreaches }, "Lane Repo PR FrozenBy Presumed"), []story.Case{
		{"the oldest freeze of another lane", `
			08:00 a [HOLD] o/r main
			08:10 y [HOLD] r main
			08:20 z [HOLD] o/r main
			07:00 a [LANDED] PR #1 into o/r main
			09:00 b [LANDED] PR #2 into o/r main`, "a|o/r|1|y|1\nb|o/r|2|a|0"},
		{"not on another repository, after the release, or recorded late", `
			08:00 z [HOLD] o/r main
			08:10 a [LANDED] PR #1 into p/r main
			08:20 a [LANDED] PR #2 into o/r main → recorded late
			08:30 z [HOLD RELEASED] o/r main
			08:40 a [LANDED] PR #3 into o/r main`, ""},
	})
}

func TestAFileWithoutATableIsReported(t *testing.T) {
	for text, want := range map[string]string{"": "no-table false", "prose\n": "no-table true"} {
		problems := deriveFiles(t, map[string]string{register.RegisterPath: text}).RegisterProblems
		story.Expect(t, want, lists.Map(problems, func(p record.RegisterProblem) string { return fmt.Sprint(p.Kind, " ", rules.MakesIllegible(p)) }))
	}
}

func TestAResumedSyncKeepsWhatWasOpen(t *testing.T) {
	before := deriveStory(t, "08:00 z [HOLD] o/r master\n08:00 q [QUEUED-HOLD] o/r main\n08:10 a [LANDING] PR #1 into o/r main\nLANES.md: HOLD – lane y: o/s main")
	deriver := rules.NewRegisterDeriver(rules.Names{Repos: rules.NoAliases}, rules.WantAll, &rules.RegisterProgress{PastPreamble: true}, before)
	var after record.Set
	for line := range register.Lines(story.Files("09:00 A [LANDED] PR #1\n09:10 z [HOLD RELEASED] o/r main\n09:20 y [HOLD RELEASED] o/s main", story.Now)[register.RegisterPath], 9) {
		if entry, isEntry := register.ParseEntry(line.Clean()); isEntry {
			deriver.AddEntry(line, entry, &after)
		}
	}
	deriver.Finish(&after)
	story.Expect(t, "a|z\nz|released\nq\na|#1", slices.Concat(story.Table(after.FreezeBreaches, "Lane FrozenBy"), story.Table(after.Freezes, "Lane State"),
		story.Table(after.QueuedFreezes, "Lane"), story.Table(after.LostLines, "Lane Subject")))
}

func TestWindows(t *testing.T) {
	window := rules.Window{Since: 10, Until: 20}
	story.Expect(t, "false true true false {15 20}", []string{fmt.Sprint(window.Holds(9), window.Holds(10), window.Holds(19), window.Holds(20), window.Intersect(rules.Window{Since: 15, Until: 30}))})
}
