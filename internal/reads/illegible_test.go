package reads

import (
	"path"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"lanes-index/internal/fault"
	"lanes-index/internal/lists"
	"lanes-index/internal/register"
	"lanes-index/internal/testbed/story"
)

func viewOfFiles(files map[string]string) *View {
	registers, rows := story.RowsOf(map[string]map[string]string{"": files})
	return &View{Settings: Settings{Limits: story.Limits}, Now: story.Now, Rows: rows, Registers: registers}
}

// answerTableOfFiles asks a question of one register's files. It returns a line with the named fields of each item, and
// then a line for each note.
func answerTableOfFiles[T any](t *testing.T, files map[string]string, question Question[T], fields string) []string {
	t.Helper()
	answer, err := AskWithNotes(t.Context(), viewOfFiles(files), question)
	if err != nil {
		t.Fatal(err)
	}
	return append(story.Table(answer.Items, fields), lists.Map(answer.Notes, Note.String)...)
}

func TestAFileWhoseLinesCannotBeToldApartIsOneIncident(t *testing.T) {
	const log, lanes = "lanes/log/a.md", register.RegisterPath
	loneCRs := func(text string) string { return strings.ReplaceAll(text, "\n", "\r") }
	utf16 := func(text string) string {
		saved, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
		return saved
	}
	for _, test := range []struct {
		name, path string
		save       func(string) string
		cause      string
	}{
		{"lone CRs", lanes, loneCRs, "lone CR"},
		{"lone CRs, and then the toolkit wrote on", lanes, func(text string) string { return loneCRs(text) + "\n" + story.Header + "\n" }, "lone CR"},
		{"lone CRs after a comment", log, loneCRs, "lone CR"},
		{"lone CRs in the aliases", register.AliasesPath, loneCRs, "lone CR"},
		{"UTF-16", lanes, utf16, "UTF-16"},
		{"UTF-16", log, utf16, "UTF-16"},
		{"no table", lanes, func(string) string { return "# Lanes\n\nSee the wiki.\n" }, "no table"},
		{"a stray CR", log, func(text string) string { return strings.Replace(text, "50%", "5%\r50%", 1) }, ""},
		{"CRLF", lanes, func(text string) string { return strings.ReplaceAll(text, "\n", "\r\n") }, ""},
		{"nothing yet", lanes, func(string) string { return "\n" }, ""},
	} {
		t.Run(test.name+" in "+path.Base(test.path), func(t *testing.T) {
			files := story.Files(`
				LANES.md: # Lanes
				row a LIVE
				11:00 a [HOLD] o/r main
				log/a.md: # a
				11:00 a CLAIMED o/r#1 — 50% done
				11:10 a RELEASED o/r#1
				aliases.tsv: x\ta
				aliases.tsv: y\ta
				11:00 b STARTED → home o/s`, story.Now)
			files[test.path] = test.save(files[test.path])
			var incident, note string
			if test.cause != "" {
				incident = "lost-line|act|the lines of " + test.path + " cannot be told apart, so what it says is not known"
				note = "what is in " + test.path + " is not known, since its lines cannot be told apart; see `lanes-index check`"
			}
			for _, question := range []Incidents{{All: true}, {Lane: "b"}, {Repo: "o/s"}} {
				story.Expect(t, incident, answerTableOfFiles(t, files, question.Ask, "Kind Level Summary"))
			}
			story.Expect(t, note, answerTableOfFiles(t, files, Who{"o/s#1"}.Ask, "Lane"))
			story.Expect(t, note, answerTableOfFiles(t, files, Holds{}.Ask, "Lane"))
			story.Expect(t, note, answerTableOfFiles(t, files, Lanes{State: "paused"}.Ask, "Lane"))
			story.Expect(t, note, answerTableOfFiles(t, files, Timeline{Since: "1m"}.Ask, "Lane"))
			if test.cause == "" {
				return
			}
			if causes := answerTableOfFiles(t, files, Incidents{}.Ask, "Cause"); !strings.Contains(causes[0], test.cause) {
				t.Errorf("the cause is %q", causes)
			}
			story.Expect(t, test.path, answerTableOfFiles(t, files, Attention{Lane: "b", Kind: "unreadable"}.Ask, "File"))
			story.Expect(t, test.path+", whose lines cannot be told apart", answerTableOfFiles(t, files, Brief{Lane: "b"}.Ask, "Unread"))
			if test.path == lanes {
				story.Expect(t, note, answerTableOfFiles(t, files, Landings{}.Ask, "Lane"))
				story.Expect(t, "not known to be frozen\n"+note, answerTableOfFiles(t, files, Show{What: "o/s"}.Ask, "State"))
			}
		})
	}
}

func TestAnExampleAboveTheTableIsNoNearMiss(t *testing.T) {
	const quoted, template = "`LANDING — lane x, PR #12 into repo main`", "LANDING — lane <name>, 2026-00-00T00:00Z, PR #<n> into <repo> main"
	const row, table = "| `lane` | id | ws | - | - | - | STATE |", story.Header
	for _, test := range []struct {
		lines []string
		want  string
	}{
		{[]string{quoted, "- " + quoted + " starts one", table}, ""},
		{[]string{"```text", template, "HOLD - <lane>: <repo> main", "```", table}, ""},
		{[]string{"~~~", row, template, "~~~", table}, ""},
		{[]string{"````", "```", template, "```", "````", table}, ""},
		{[]string{table, quoted}, "2|near-miss"},
		{[]string{table, "```", template, "```"}, "3|bad-stamp\n3|near-miss"},
		{[]string{"```", "```", "LANDING - lane x, PR #12", table}, "3|near-miss"},
		{[]string{"``` a ```", "LANDING - lane x, PR #12", table}, "2|near-miss"},
		{[]string{"```", table, "LANDING - lane x, PR #12"}, "3|near-miss"},
		{[]string{"```", "HOLD — lane x: o/r main", "```", table}, "2|no-stamp"},
	} {
		files := map[string]string{register.RegisterPath: strings.Join(test.lines, "\n") + "\n"}
		story.Expect(t, test.want, answerTableOfFiles(t, files, Check{}.Ask, "Ordinal Kind"))
		if test.want == "" {
			story.Expect(t, "", answerTableOfFiles(t, files, Incidents{All: true}.Ask, "Kind"))
		}
	}
}

func TestAHoldOnAMereWordIsALostLine(t *testing.T) {
	const twoWordClaims = "01:00 a CLAIMED for #41\n11:00 b CLAIMED for #42\n11:00 c STARTED → home o/r\n"
	story.Run(t, answerTable(Incidents{All: true}.Ask, "Kind Level Lanes Objects"), []story.Case{
		{"and no collision, nor stale", twoWordClaims, "lost-line|act|a|\nlost-line|act|b|"},
		{"each of a lane's is one", "11:00 a CLAIMED for #41\n11:01 a CLAIMED for #42\n11:02 a CLAIMED o/r#42", "lost-line|act|a|"},
		{"made good by its lane's line on the number", twoWordClaims + "11:10 a CLAIMED o/r#041\n11:10 a RELEASED o/r#42", "lost-line|act|b|"},
		{"by any of its numbers", "11:00 a CLAIMED issues 41 and 42\n11:10 a RELEASED o/r#42", ""},
		{"by a closing line on the word", twoWordClaims + "11:10 b RELEASED for\n11:10 a RELEASED with #41\n11:10 a NOTED for #41", "lost-line|act|a|"},
		{"not by an earlier line", "10:00 a RELEASED o/r#41\n11:00 a CLAIMED for #41", "lost-line|act|a|"},
		{"one that goes on to name its object", "11:00 a CLAIMED for o/r#41", "lost-line|act|a|o/r#41"},
		{"one with no number", "11:00 a CLAIMED everything", "lost-line|act|a|"},
		{"a number is no mere word", "11:00 a CLAIMED #41\n11:00 b CLAIMED #41", "collision|act|a,b|#41"},
		{"a repository is one if its number stands apart", "11:00 a CLAIMED o/r #41\n11:01 b CLAIMED o/r issue 42\n11:02 c CLAIMED issue: #43", "lost-line|act|a|\nlost-line|act|b|\nlost-line|act|c|"},
		{"and a release of it makes that good", "11:00 a CLAIMED o/r #41\n11:10 a RELEASED o/r", ""},
		{"and not otherwise", "11:00 a CLAIMED o/r\n11:00 b CLAIMED o/r — for 2 days\n11:00 c CLAIMED o/r #1", "collision|act|a,b|o/r\nlost-line|act|c|"},
		{"nor are digits", "11:00 a CLAIMED 41\n11:00 b CLAIMED 41", "collision|act|a,b|41"},
	})
	story.Expect(t, "if the work goes on\nif the work is over", story.Table(answerTo(t, Incidents{}.Ask, "11:00 a CLAIMED for o/r#41").Items[0].Remedies, "When"))
	story.Expect(t, "a|false\nb|false", answerTable(Holds{}.Ask, "Lane Conflict")(t, twoWordClaims))
	story.Expect(t, "stale-claim|a\nunreadable|a\nunreadable|b", answerTable(Attention{}.Ask, "Kind Lane")(t, twoWordClaims))
	story.Expect(t, "lanes/log/b.md:1 may be about it, and cannot be read; see `lanes-index check`", answerTable(Who{"o/r#42"}.Ask, "Lane")(t, twoWordClaims))
	story.Expect(t, "", answerTable(Who{"o/r#4"}.Ask, "Lane")(t, twoWordClaims))
	story.Expect(t, "2 log line(s) name something and do not count, so a hold may be missing; see `lanes-index incidents --kind lost-line`",
		answerTable(Holds{Repo: "o/r"}.Ask, "Lane")(t, twoWordClaims))
}

func TestAFreeObjectNotesHoldsOnPartOfItsName(t *testing.T) {
	story.Expect(t, `
		lanes/log/d.md:1 may be about it, and cannot be read; see `+"`lanes-index check`"+`
		a holds R#1, which may be this (lanes/log/a.md:1); see `+"`lanes-index check`"+`
		b holds #1, which may be this (lanes/log/b.md:1); see `+"`lanes-index check`", answerTable(Who{"o/r#1"}.Ask, "Lane")(t, `
		repos.tsv: short\to/r
		11:00 a CLAIMED R#1
		11:00 b CLAIMED #1
		11:00 c CLAIMED s#1
		11:00 c CLAIMED 1
		11:10 c RELEASED 1
		log/d.md: CLAIMED - short#1`))
	story.Expect(t, "a holds o/r#1,, which may be this (lanes/log/a.md:1); see `lanes-index check`",
		answerTable(Who{"o/r#2"}.Ask, "Lane")(t, "11:00 a CLAIMED o/r#1, o/r#2\n11:00 b CLAIMED o/r#3, o/r#4\n11:00 c STARTED → home o/r"))
}

func TestABriefNeverLooksBackFromTheFuture(t *testing.T) {
	if _, err := (Brief{Lane: "a", Since: "2099-01-01"}).Ask(t.Context(), viewOfStory("11:00 a STARTED")); fault.KindOf(err) != fault.BadInput {
		t.Errorf("got %v", err)
	}
	brief := answerTo(t, Brief{Lane: "a"}.Ask, "11:00 a CLAIMED o/r#1\n12:40 a PAUSED\n11:50 b NOTED → o/r#1").Items[0]
	story.Expect(t, "b|NOTED", story.Table(brief.Events, "Lane Verb"))
}

func TestABriefDoubtsAMereWordWithItsNumber(t *testing.T) {
	brief := answerTo(t, Brief{Lane: "a"}.Ask, "11:00 a CLAIMED o/r#41\n11:10 b CLAIMED for #41\n11:10 c CLAIMED for #42").Items[0]
	story.Expect(t, "lanes/log/b.md:1, which may be about o/r#41", brief.Unread)
}

func TestTheTreesOfAnotherWorkstationAreNotKnown(t *testing.T) {
	const ended = "11:00 a ENDED\n11:00 b STARTED"
	for workstation, want := range map[string]string{
		"osprey": "nothing to do",
		"Kite":   "no incident is known\nwhether a left unsaved work is not known; see `lanes-index worktrees`, on their workstations\nits worktrees on Osprey: that workstation's were not listed",
	} {
		trees := &Trees{Workstations: []string{workstation}}
		answer := answerTo(t, Incidents{Trees: trees}.Ask, ended)
		verdict, _, _ := strings.Cut(answer.EmptyMessage, ",")
		unread := answerTo(t, Brief{Lane: "b", Trees: trees}.Ask, ended).Items[0].Unread
		story.Expect(t, want, slices.Concat([]string{verdict}, lists.Map(answer.Notes, Note.String), unread))
	}
}

func TestAMirrorSaysThatItMayLag(t *testing.T) {
	view := viewOfStory("11:00 a CLAIMED o/r#1")
	view.Registers[0].Mirror = true
	answer, err := AskWithNotes(t.Context(), view, Who{"o/r#2"}.Ask)
	if err != nil || len(answer.Notes) != 1 || !strings.Contains(answer.Notes[0].String(), "may lag") {
		t.Errorf("got %v, %v", answer.Notes, err)
	}
}

func TestABriefDoubtsALostLineUnderAnAliasThatItsRegisterLacks(t *testing.T) {
	brief := answerTo(t, Brief{Lane: "a"}.Ask, `
		@dana repos.tsv: o/old\to/new
		@dana 11:00 a CLAIMED o/new#1
		@eli log/b.md: CLAIMED - o/old#1`).Items[0]
	story.Expect(t, "eli/lanes/log/b.md:1, which is about o/new#1", brief.Unread)
}
