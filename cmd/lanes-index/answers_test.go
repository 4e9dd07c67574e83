package main

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"lanes-index/internal/config"
	"lanes-index/internal/register"
	"lanes-index/internal/testbed"
)

// situation is a test case: a register in which kit-1 has claimed acme/kit#4, with more lines added, and the answers
// expected from it.
type situation struct {
	name     string
	register []string // register holds lines to append to LANES.md.
	logs     []string // logs holds lines to append to the logs, each as "lane VERB rest".
	files    map[string]string
	want     []expectedAnswer
}

// expectedAnswer is a command, its exit code, and a regular expression that its stdout and stderr together must match.
type expectedAnswer struct {
	command string
	exit    int
	says    string
}

const (
	kit1Signature     = "lane kit-1, session s@Osprey, 2026-10-05T08:00:00Z"
	openLanding       = "LANDING — " + kit1Signature + ", PR #5 into acme/kit main"
	kitFreeze         = "HOLD — " + kit1Signature + ": acme/kit main 89abcdef"
	kitLanesTableRows = "| `kit-1` | s | Osprey | t | o | h | LIVE |\n| `b` | s | Osprey | t | o | h | LIVE |\n"
)

// check runs the situation as a subtest. It fails unless each command gives its expected answer from the sources, and
// the same output from the index.
func (s situation) check(t *testing.T) {
	t.Helper()
	t.Run(s.name, func(t *testing.T) {
		t.Parallel()
		e := testbed.New(t, config.SQLite)
		e.Env = append(e.Env, "LANES_EDIT=absent")
		testbed.Must(t, os.RemoveAll(filepath.Join(e.Workspace, "lanes")))
		e.Write(register.RegisterPath, kitLanesTableRows+strings.Join(s.register, "\n")+"\n")
		for _, line := range append([]string{"kit-1 CLAIMED acme/kit#4"}, s.logs...) {
			words := strings.SplitN(line, " ", 3)
			e.Log(words[0], words[1], words[2])
		}
		for path, text := range s.files {
			e.Write(path, text)
		}
		e.Land()
		e.Expect(0, "upserted", "sync")
		for _, want := range s.want {
			args := strings.Fields(want.command)
			got := e.Run(args...)
			if got.Exit != want.exit || !regexp.MustCompile("(?m)"+want.says).MatchString(got.Stdout+got.Stderr) {
				t.Errorf("%s: want exit %d and %s, got %+v", want.command, want.exit, want.says, got)
			}
			expectSameAnswer(t, want.command+" --index", got, withoutReadLine(t, e.Run(append(args, "--index")...), `^read: index `))
		}
	})
}

func TestWhoIsNeverWronglyFree(t *testing.T) {
	t.Parallel()
	const held, noObject = `^HELD: \S+ by kit-1$`, `\Alanes-index: \S+ is not an object.*; type owner/repo#12`
	for _, s := range []situation{
		{name: "spellings", files: map[string]string{register.ReposPath: "acme/kit\tacme/tools\n"}, want: []expectedAnswer{
			{"who Acme/Kit#4", 0, held}, {"who https://github.com/Acme/Kit/issues/4", 0, held}, {"who acme/kit#04", 0, held},
			{"who acme/tools#4", 0, held}, {"who acme/tools#4 --json", 0, `"verdict": "HELD"`}, {"who acme/kit#40", 8, `^FREE`},
		}},
		{name: "no object", want: []expectedAnswer{
			{"who 4", 8, noObject + `.*acme/kit#4`}, {"who #4", 8, noObject + `.*acme/kit#4`}, {"who kit-1", 8, noObject},
			{"who acme/kit", 8, noObject}, {"who 11111111-1111-4111-8111-111111111111", 8, noObject},
		}},
		{name: "only a landing", register: []string{openLanding}, want: []expectedAnswer{{"who acme/kit#5", 0, `^LANDING: acme/kit#5 by kit-1`}}},
		{
			name: "a takeover cycle",
			logs: []string{"b TAKEOVER acme/kit#4 ← lane:kit-1", "c TAKEOVER acme/kit#4 ← lane:b", "kit-1 TAKEOVER acme/kit#4 ← lane:c"},
			want: []expectedAnswer{
				{"who acme/kit#4", 0, `^CONTESTED: .*b, c, kit-1`}, {"holds", 8, ""}, {"check", 1, "takeover cycle"}, {"attention", 0, `^collision \(3\)`},
			},
		},
		{name: "two holders", logs: []string{"b CLAIMED Acme/Kit#04"}, want: []expectedAnswer{
			{"who acme/kit#4", 0, `^HELD: acme/kit#4 by b, kit-1.*conflict`}, {"holds", 0, "conflict"}, {"attention", 0, `^collision \(2\)`},
		}},
		{name: "a home with a remark", logs: []string{"b STARTED lane:b → home acme/kit (a leg)"}, want: []expectedAnswer{{"lanes", 0, `^b +STARTED +Osprey +acme/kit +\d`}}},
	} {
		s.check(t)
	}
}

func TestLandingsAreTheShells(t *testing.T) {
	t.Parallel()
	stillOpen := []expectedAnswer{{"landings", 0, `^LANDING +kit-1 +acme/kit +#5`}, {"check", 1, `^lanes/LANES.md:4: `}}
	opensNothing := []expectedAnswer{{"landings", 8, ""}, {"check", 1, `^lanes/LANES.md:3: `}, {"attention", 0, `^unreadable \(1\)`}}
	nothingOpen := []expectedAnswer{{"landings", 8, ""}, {"check", 0, "no problems found"}}
	afterLanding := func(line string) []string { return []string{openLanding, line} }
	for _, s := range []situation{
		{name: "LANDED with a hyphen", register: afterLanding("LANDED - " + kit1Signature + ", PR #5 → abc1234"), want: stillOpen},
		{name: "LANDED with two blanks", register: afterLanding("LANDED  — " + kit1Signature + ", PR #5 → abc1234"), want: stillOpen},
		{name: "LANDED in another case", register: afterLanding("LANDED — lane Kit-1, session s@w, 2026-10-05T08:05Z, PR #5 → abc1234"), want: stillOpen},
		{name: "LANDED without PR", register: afterLanding("LANDED — " + kit1Signature + ", acme/kit#5 → abc1234"), want: stillOpen},
		{name: "LANDED that goes on", register: afterLanding("LANDED — " + kit1Signature + ", PR #5 → abc1234 — next: bump acme/till main"), want: nothingOpen},
		{name: "expired by another", register: afterLanding("LANDING EXPIRED — lane b, session s@w, 2026-10-05T09:00Z, PR #5 for lane kit-1"), want: []expectedAnswer{
			{"landings", 0, `^LANDING +kit-1 .*LANDING EXPIRED at line 4`},
		}},
		{name: "LANDING with a hyphen", register: []string{strings.Replace(openLanding, "—", "-", 1)}, want: opensNothing},
		{name: "LANDING with an en dash", register: []string{strings.Replace(openLanding, "—", "–", 1)}, want: opensNothing},
		{name: "LANDING without PR", register: []string{strings.Replace(openLanding, "PR #", "acme/kit#", 1)}, want: opensNothing},
		{name: "wrapped by a formatter", register: []string{"| " + kitFreeze + " |"}, want: opensNothing},
		{name: "saved as Windows-1252", register: []string{strings.Replace(kitFreeze, "—", "\x97", 1)}, want: opensNothing},
		{name: "passed through Windows-1252", register: []string{strings.Replace(kitFreeze, "—", "â€”", 1)}, want: opensNothing},
		{name: "prose", register: []string{"Landing is slow today - hold on.", "HOLD lines are written by lane owners."}, want: nothingOpen},
		{
			name: "a freeze by alias", register: []string{"HOLD — " + kit1Signature + ": kit main 89abcdef"},
			files: map[string]string{register.ReposPath: "kit\tacme/kit\n"}, want: []expectedAnswer{{"show acme/kit", 0, `^acme/kit +frozen`}},
		},
		{
			name: "released under a new name", register: []string{strings.Replace(kitFreeze, "kit-1", "old-1", 1), "HOLD RELEASED — " + kit1Signature + ": acme/kit main"},
			files: map[string]string{register.AliasesPath: "old-1\tkit-1\n"}, want: nothingOpen,
		},
		{
			name: "into a freeze", register: []string{strings.Replace(kitFreeze, "kit-1", "b", 1), openLanding, "QUEUED-HOLD — " + kit1Signature + ": acme/kit main"},
			want: []expectedAnswer{{"attention", 0, `(?s)\Alanding-in-freeze \(1\).*^freeze \(1\).*^queued-freeze \(1\)\n +kit-1`}},
		},
	} {
		s.check(t)
	}
}

func TestCheckNamesWhatIsLost(t *testing.T) {
	t.Parallel()
	claim := testbed.LogLine("b", "CLAIMED", "acme/kit#6")
	const log = register.LogDir + "b.md"
	for _, test := range []struct{ name, path, text, says string }{
		{"run together in a log", log, claim + claim + "\n", `^lanes/log/b.md:1: .*run together`},
		{"run together in the register", register.RegisterPath, kitLanesTableRows + openLanding + kitFreeze + "\n", `^lanes/LANES.md:3: .*run together`},
		{"CR endings after a comment", log, "# b\r" + claim + "\r", `^lanes/log/b.md:1: .*CR`},
		{"not in the calendar", log, strings.Replace(claim, "2026-10-05", "2026-02-30", 1) + "\n", `^lanes/log/b.md:1: .*calendar`},
		{"no table", register.RegisterPath, "# Lanes\n", `^lanes/LANES.md:1: .*seven`},
		{"not UTF-8", log, claim + " \xe9\n", `^lanes/log/b.md:1: .*UTF-8`},
		{"aliases with blanks", register.ReposPath, "kit acme/kit\n", `^lanes/repos.tsv:1: .*tab`},
		{"aliases in quotes", register.ReposPath, "\"kit\"\t\"acme/kit\"\n", `^lanes/repos.tsv:1: .*quotes`},
	} {
		situation{name: test.name, files: map[string]string{test.path: test.text}, want: []expectedAnswer{{"check", 1, test.says}}}.check(t)
	}
}
