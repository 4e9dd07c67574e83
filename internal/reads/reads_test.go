package reads

import (
	"fmt"
	"strings"
	"testing"

	"lanes-index/internal/lists"
	"lanes-index/internal/testbed/story"
)

// The answers that these tests expect are worked out from the manual, docs/reads.md. It is noon in every story.

// viewOfStory returns a view of the registers that a story describes in short form.
func viewOfStory(text string) *View {
	registers, rows := story.Rows(text)
	return &View{Settings: Settings{Limits: story.Limits}, Now: story.Now, Rows: rows, Registers: registers}
}

// answerTo asks a question of a story's registers, and fails the test on an error.
func answerTo[T any](t *testing.T, question Question[T], text string) Answer[T] {
	t.Helper()
	answer, err := AskWithNotes(t.Context(), viewOfStory(text), question)
	if err != nil {
		t.Fatal(err)
	}
	return answer
}

// answerTable returns a function that asks the question of a story. That function returns a line with the named fields
// of each item, and then a line for each note.
func answerTable[T any](question Question[T], fields string) func(*testing.T, string) []string {
	return func(t *testing.T, text string) []string {
		t.Helper()
		answer := answerTo(t, question, text)
		return append(story.Table(answer.Items, fields), lists.Map(answer.Notes, Note.String)...)
	}
}

func TestAFileAndALineIsNoObject(t *testing.T) {
	if _, err := (Who{"src/app.go:12"}).Ask(t.Context(), viewOfStory("11:00 a CLAIMED o/r#1")); err == nil || !strings.Contains(err.Error(), "is not an object") {
		t.Errorf("got %v", err)
	}
	story.Expect(t, "HELD", answerTable(Who{"src/app.go:12"}.Ask, "Verdict")(t, "11:00 a CLAIMED src/app.go:12"))
}

func TestWho(t *testing.T) {
	story.Run(t, answerTable(Who{"o/r#1"}.Ask, "Lane State Conflict Verdict"), []story.Case{
		{"under any spelling", `
			repos.tsv: short\to/r
			11:00 a CLAIMED short#01
			11:00 b CLAIMED O/R#1
			11:00 c CLAIMED o/r#10`, `
			a|holding|true|HELD
			b|holding|true|HELD`},
		{"one lane under two names is no conflict", `
			aliases.tsv: a\tb
			11:00 a CLAIMED o/r#1
			11:00 b CLAIMED o/r#1`, `
			a|holding|false|HELD
			b|holding|false|HELD`},
		{"a landing is told once, and a closed line is in no conflict", `
			11:00 a LANDING o/r#1
			11:00 a [LANDING] PR #1 into o/r main
			11:00 b CLAIMED o/r#1
			11:00 c RELEASED o/r#1`, `
			a|holding|true|HELD
			b|holding|true|HELD
			c|closed|false|HELD`},
		{"a repository that nobody has heard of", `11:00 a CLAIMED o/rr#1`, `unknown repository o/r; did you mean o/rr?`},
		{"only a landing", `
			11:00 a [LANDING] PR #1 into o/r main
			11:00 b [LANDING] PR #1 into o/s main`, `a|landing|false|LANDING`},
		{"free, with what may say otherwise", `
			11:00 a RELEASED o/r#1
			11:00 b [LANDING] PR #1
			log/c.md: CLAIMED - o/r#1
			log/c.md: CLAIMED - o/r#12`, `
			a|closed|false|FREE
			b is landing PR #1 and names no repository, so it may be this one (lanes/LANES.md:1)
			lanes/log/c.md:1 may be about it, and cannot be read; see ` + "`lanes-index check`"},
	})
}

func TestFilters(t *testing.T) {
	const text = `
		06:00 a STARTED → home o/r
		07:00 a CLAIMED o/r#1
		11:00 a CLAIMED o/s#1
		07:00 b PAUSED
		07:00 b OPENED o/r#2
		07:30 b RULED — wait
		08:00 c ENDED
		08:00 a NOTED — Straße
		09:00 a [HOLD] o/r main
		10:00 b [LANDING] PR #2 into o/s main`
	for want, ask := range map[string]func(*testing.T, string) []string{
		"o/r#1 o/r#2 o/s#1":   answerTable(Holds{}.Ask, "Object"),
		"o/r#1 o/s#1":         answerTable(Holds{Lane: "A"}.Ask, "Object"),
		"o/r#1 o/r#2":         answerTable(Holds{Repo: "O/R"}.Ask, "Object"),
		"o/r#1":               answerTable(Holds{Stale: true}.Ask, "Object"),
		"b a":                 answerTable(Lanes{}.Ask, "Lane"),
		"c b a":               answerTable(Lanes{Closed: true}.Ask, "Lane"),
		"a|o/r#1,o/s#1":       answerTable(Lanes{Repo: "o/r"}.Ask, "Lane Holds"),
		"b":                   answerTable(Lanes{State: "paused"}.Ask, "Lane"),
		"LANDING|b HOLD|a":    answerTable(Landings{}.Ask, "Kind Lane"),
		"HOLD|a":              answerTable(Landings{Repo: "o/r"}.Ask, "Kind Lane"),
		"RULED NOTED":         answerTable(History{All: true}.Ask, "Verb"),
		"NOTED":               answerTable(History{All: true, Since: "4h"}.Ask, "Verb"),
		"HOLD LANDING":        answerTable(Timeline{Since: "3h", Until: "1h"}.Ask, "Verb"),
		"lanes/log/a.md|4":    answerTable(Search{Words: []string{"STRASSE", "noted"}}.Ask, "File Ordinal"),
		"repo|o/r|frozen":     answerTable(Show{What: "o/r"}.Ask, "Type Name State"),
		"repo|o/s|not frozen": answerTable(Show{What: "o/s"}.Ask, "Type Name State"),
		"lane|b|PAUSED":       answerTable(Show{What: "B"}.Ask, "Type Name State"),
	} {
		story.Expect(t, want, []string{strings.Join(ask(t, text), " ")})
	}
}

func TestALanesWorkstationComesFromItsRow(t *testing.T) {
	var text string
	for lane, cell := range []string{"Osprey/WSL2/dana", "Osprey (laptop) / x / y", "osprey.local / x", "-", "Heron / x"} {
		text += fmt.Sprintf("LANES.md: | `l%d` | - | %s | - | - | - | LIVE |\n08:00 l%[1]d STARTED\n", lane, cell)
	}
	story.Expect(t, "l0|Osprey\nl1|Osprey\nl2|osprey.local\nl3|Osprey", answerTable(Lanes{Workstation: "OSPREY.lan"}.Ask, "Lane Workstation")(t, text))
}

func TestSearchFindsAnAccentHoweverItWasSaved(t *testing.T) {
	const text = "log/a.md: CAF\u00c9\nlog/a.md: cafe\u0301\nlog/a.md: cafe\nlog/a.md: \u212ailn \u017ftra\u00dfe"
	for word, want := range map[string]string{"caf\u00e9": "1\n2", "CAFE\u0301": "1\n2", "cafe": "3", "kiln": "4", "strasse": "4"} {
		story.Expect(t, want, answerTable(Search{Words: []string{word}}.Ask, "Ordinal")(t, text))
	}
}
