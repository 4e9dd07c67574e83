package rules_test

import (
	"testing"

	"lanes-index/internal/record"
	"lanes-index/internal/register"
	"lanes-index/internal/rules"
	"lanes-index/internal/testbed/story"
)

func TestProblemsOfLines(t *testing.T) {
	problems := func(s record.Set) []record.RegisterProblem { return s.RegisterProblems }
	story.Run(t, rowsOf(problems, "File Ordinal Kind"), []story.Case{
		{"stamps outside the calendar", `
			41T08:00 a [HOLD] o/r main
			41T08:00 a NOTED`, `
			lanes/LANES.md|1|bad-stamp
			lanes/log/a.md|1|bad-stamp`},
		{"landings that do not count, but not prose", `
			LANES.md: LANDING - lane a, PR #1
			LANES.md: Landing is slow for lane a
			LANES.md: - HOLD — lane a: o/r main
			08:00 a [LANDING] PR #1 into o/r main
			08:01 A [LANDED] PR #01
			08:02 a [LANDED] PR #1
			08:03 A [LANDED] PR #1`, `
			lanes/LANES.md|1|near-miss
			lanes/LANES.md|3|near-miss
			lanes/LANES.md|5|near-miss`},
		{"lines that ran together", `08:00 a [HOLD] o/r mainLANDED — lane a, PR #1`, `lanes/LANES.md|1|run-together`},
		{"repository aliases", `
			repos.tsv: # fine
			repos.tsv: a o/r
			repos.tsv: "a"\t"o/r"
			repos.tsv: a\to/r
			repos.tsv: o/r\tswapped`, `
			lanes/repos.tsv|2|bad-alias
			lanes/repos.tsv|3|bad-alias
			lanes/repos.tsv|5|bad-alias`},
		{"objects of none of the three forms", `
			08:00 a CLAIMED for the docs
			08:00 a CLAIMED r#1
			08:00 a CLAIMED o/r#1,
			08:00 a CLAIMED o/r:elsewhere
			08:00 a CLAIMED o/r:openspec/changes/x
			08:00 a CLAIMED o/r#01`, `
			lanes/log/a.md|1|bad-object
			lanes/log/a.md|2|bad-object
			lanes/log/a.md|3|bad-object
			lanes/log/a.md|4|bad-object`},
	})
}

func TestFlawsOfAFileAreReportedOnceAtTheirFirstLine(t *testing.T) {
	for text, want := range map[string]string{
		"fine\n":                     "",
		register.BOM + "a\n":         "1|bom",
		"a\nb\r\nc\r\n":              "2|crlf",
		"a\nb\rc\n":                  "2|cr",
		"a\rb\nc\r| d |\r":           "1|cr\n2|cr-endings",
		"\uFFFD\nb\xe9\n\xe9":        "2|not-utf-8",
		"\xff\xfea\x00\r\x00\n\x00":  "1|utf-16",
		"a\n<<<<<<< HEAD\n=======\n": "2|conflict",
	} {
		rows := deriveFiles(t, map[string]string{register.RegisterPath: story.Header, register.ArchivePath: text})
		story.Expect(t, want, story.Table(rows.RegisterProblems, "Ordinal Kind"))
	}
	story.Expect(t, "", story.Table(rules.Flaws("f", "a\r\n", true, 9, []string{"crlf"}), "Kind"))
}

func TestProblemsOfTheRoster(t *testing.T) {
	rows := deriveStory(t, `
		row a LIVE
		row A LIVE
		row b LIVE | stray
		archive/LANES-retired.md: | `+"`a`"+` | - | - | - | - | - | RETIRED |
		log/.md: # no name
		08:00 C NOTED
		08:00 c NOTED
		aliases.tsv: x\ty
		aliases.tsv: y\tx
		aliases.tsv: no tab
		aliases.tsv: "q"\t"r"`)
	story.Expect(t, `
		lanes/LANES.md|2|duplicate-row
		lanes/LANES.md|3|unsplittable-row
		lanes/log/.md|1|bad-log-name
		lanes/log/c.md|1|twin-log
		lanes/aliases.tsv|4|bad-alias
		lanes/aliases.tsv|3|bad-alias
		lanes/aliases.tsv|2|alias-cycle`, story.Table(rules.LaneRowAndNameProblems(rows), "File Ordinal Kind"))
}
