package rules_test

import (
	"testing"

	"lanes-index/internal/record"
	"lanes-index/internal/register"
	"lanes-index/internal/rules"
	"lanes-index/internal/testbed/story"
)

// positionFields returns a function for story.Run that prints the named fields of each Position in a story.
func positionFields(fields string) func(*testing.T, string) []string {
	return func(t *testing.T, text string) []string {
		t.Helper()
		rows := deriveStory(t, text)
		return story.Table(rules.Holdings{Lines: rows.LogLines, Spans: rows.HoldSpans}.Positions(), fields)
	}
}

func TestWhoHolds(t *testing.T) {
	story.Run(t, positionFields("Lane Object State DisplacedBy InCycle"), []story.Case{
		{"the five open verbs hold", `
			08:00 a CLAIMED o/r#1
			08:00 a TAKEOVER o/r#2
			08:00 a OPENED o/r#3
			08:00 a LANDING o/r#4
			08:00 a WITHDRAWN o/r#5`, `
			a|o/r#1|holding||false
			a|o/r#2|holding||false
			a|o/r#3|holding||false
			a|o/r#4|holding||false
			a|o/r#5|holding||false`},
		{"any other last line is no hold", `
			08:00 a CLAIMED o/r#1
			08:01 a CLAIM-LOST o/r#1
			08:02 a CLAIMED o/r#2
			08:03 a NOTED o/r#2`, `
			a|o/r#1|closed||false
			a|o/r#2|closed||false`},
		{"last is last in the file, whatever the stamps", `
			09:00 a CLAIMED o/r#1
			08:00 a RELEASED o/r#1`, `a|o/r#1|closed||false`},
		{"ending releases nothing, and a lane is no object", `
			08:00 a CLAIMED o/r#1
			08:01 a CLAIMED lane:a
			09:00 a ENDED`, `a|o/r#1|holding||false`},
		{"objects compare byte for byte", `
			08:00 a CLAIMED o/r#1
			08:01 a RELEASED O/R#1`, `
			a|o/r#1|holding||false
			a|O/R#1|closed||false`},
		{"logs that differ by case are one lane, in byte order", `
			09:00 A CLAIMED o/r#1
			08:00 a RELEASED o/r#1`, `a|o/r#1|closed||false`},
		{"a takeover displaces a claim, even a later one that it does not name", `
			09:00 a CLAIMED o/r#1
			08:00 b TAKEOVER o/r#1 ← lane:c`, `
			a|o/r#1|displaced|b|false
			b|o/r#1|holding||false`},
		{"only while it is the taker's last line", `
			08:00 a CLAIMED o/r#1
			09:00 b TAKEOVER o/r#1 ← lane:a
			10:00 b LANDING o/r#1`, `
			a|o/r#1|holding||false
			b|o/r#1|holding||false`},
		{"the end of a chain holds", `
			08:00 a CLAIMED o/r#1
			09:00 b TAKEOVER o/r#1 ← lane:a
			10:00 c TAKEOVER o/r#1 ← lane:B`, `
			a|o/r#1|displaced|b,c|false
			b|o/r#1|displaced|c|false
			c|o/r#1|holding||false`},
		{"naming takes a left arrow and another lane", `
			09:00 b TAKEOVER o/r#1 ← lane:b
			10:00 c TAKEOVER o/r#1 → lane:b`, `
			b|o/r#1|holding||false
			c|o/r#1|holding||false`},
		{"two that name each other both hold", `
			09:00 a TAKEOVER o/r#1 ← lane:b
			10:00 b TAKEOVER o/r#1 ← lane:a`, `
			a|o/r#1|holding||false
			b|o/r#1|holding||false`},
		{"three form a cycle, and one that leads into it is no member", `
			09:00 b TAKEOVER o/r#1 ← lane:a
			10:00 c TAKEOVER o/r#1 ← lane:b
			11:00 a TAKEOVER o/r#1 ← lane:c
			11:30 d TAKEOVER o/r#1 ← lane:a`, `
			a|o/r#1|displaced|b,d|true
			b|o/r#1|displaced|c|true
			c|o/r#1|displaced|a|true
			d|o/r#1|holding||false`},
	})
}

func TestWhichClaimsCanGoStale(t *testing.T) {
	story.Run(t, positionFields("Lane Object Unpursued"), []story.Case{
		{"only a claim that holds", `
			08:00 a CLAIMED o/r#1
			08:00 a CLAIMED o/r#2
			09:00 b TAKEOVER o/r#2`, `
			a|o/r#1|true
			a|o/r#2|false
			b|o/r#2|false`},
		{"not if any lane ever wrote OPENED on it", `
			08:00 a CLAIMED o/r#1
			06:00 b OPENED o/r#1
			07:00 b CLOSED o/r#1`, `
			a|o/r#1|false
			b|o/r#1|false`},
		{"not if a later OPENED in its log has it as a word", `
			08:00 a CLAIMED o/r#1
			08:00 a CLAIMED o/r#10
			09:00 a OPENED o/r#2 ← o/r#3 o/r#1`, `
			a|o/r#1|false
			a|o/r#10|true
			a|o/r#2|false`},
		{"an OPENED before the last claim does not count", `
			08:00 a CLAIMED o/r#1
			09:00 a OPENED o/r#2 ← o/r#1
			10:00 a CLAIMED o/r#1`, `
			a|o/r#2|false
			a|o/r#1|true`},
		{"nor one in another log, nor another verb", `
			08:00 A CLAIMED o/r#1
			08:30 A NOTED → o/r#1
			09:00 a OPENED o/r#2 ← o/r#1`, `
			A|o/r#1|true
			a|o/r#2|false`},
	})
}

func TestHoldSpans(t *testing.T) {
	spans := func(s record.Set) []record.HoldSpan { return s.HoldSpans }
	story.Run(t, rowsOf(spans, "Lane Object Repo FirstVerb LastVerb OpenedUTC ClosedUTC Closed"), []story.Case{
		{"one for each stint", `
			07:00 a RELEASED o/r#1
			08:00 a CLAIMED o/r#1
			08:30 a LANDING o/r#1
			09:00 a LANDED o/r#1
			10:00 a OPENED o/r#1`, `
			a|o/r#1|o/r|CLAIMED|LANDED|08:00|09:00|1
			a|o/r#1|o/r|OPENED|OPENED|10:00|-|0`},
		{"through both kinds of alias", `
			row new LIVE
			aliases.tsv: old\tnew
			repos.tsv: short\tO/R
			08:00 old CLAIMED Short#1
			08:00 old CLAIMED for`, `
			new|Short#1|o/r|CLAIMED|CLAIMED|08:00|-|0
			new|for|-|CLAIMED|CLAIMED|08:00|-|0`},
	})
}

func TestSpellingsOfAnObject(t *testing.T) {
	aliases := register.Repos{"short": "o/Old", "o/old": "o/r"}
	var objects []rules.Object
	for _, text := range []string{
		"O/R#007", "short#1", "https://github.com/o/r/pull/2/files", "o/r:openspec/changes/x", "o/r#0", "o/r#x", "#1", "lane:a", "o/r:",
	} {
		objects = append(objects, rules.ParseObject(text, aliases))
	}
	story.Expect(t, `
		O/R#7|o/r#7|o/r|7
		o/Old#1|o/r#1|o/old|1
		o/r#2|o/r#2|o/r|2
		o/r:openspec/changes/x|o/r:openspec/changes/x|o/r|
		o/r#0|o/r#0|o/r|0
		o/r#x|o/r#x||
		#1|#1||
		lane:a|lane:a||
		o/r:|o/r:||`, story.Table(objects, "Name Key Repo Number"))
	if !objects[0].WellFormed() || rules.ParseObject("short#1", rules.NoAliases).WellFormed() {
		t.Error("only owner/repo makes an object well formed")
	}
}
