package register

import (
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"
)

func TestParseEntry(t *testing.T) {
	for line, want := range map[string]Entry{
		"LANDING — lane a-1, session s@w, 2026-10-02T09:00Z, #3, PR #7 into Widget main": {"LANDING", "a-1", "7", "Widget", "2026-10-02T09:00Z", "s", ""},
		"LANDED - lane a (A), #8 → 77ab01e":                                              {Kind: "LANDED", Lane: "a", PR: "8", Tip: "77ab01e"},
		"HOLD (run id)\t— o/r main 89abcde":                                              {Kind: "HOLD (run id)", Repo: "o/r", Tip: "89abcde"},
		"HOLD RELEASED — o/r mainly → 89abcdeg, session a b@w":                           {Kind: "HOLD RELEASED"},
		"LANDING EXPIRED — ":                                                             {Kind: "LANDING EXPIRED"},
		"LANDING— lane a":                                                                {},
		"LANDING —lane a":                                                                {},
		" LANDING — lane a":                                                              {},
		"PAUSED — lane a":                                                                {},
	} {
		if got, ok := ParseEntry(line); got != want || ok != (want.Kind != "") {
			t.Errorf("%q:\n got %q\nwant %q", line, got, want)
		}
	}
}

// firstMatchOf returns a function that tries the patterns in turn, and gives the first group of the first match. The
// patterns state the specification of one field of an Entry.
func firstMatchOf(patterns ...string) func(string) string {
	var choices []*regexp.Regexp
	for _, pattern := range patterns {
		choices = append(choices, regexp.MustCompile(strings.ReplaceAll(pattern, `\b`, `(?:$|[^\pL\p{Nd}_])`)))
	}
	return func(text string) string {
		for _, choice := range choices {
			if match := choice.FindStringSubmatch(text); match != nil {
				return match[1]
			}
		}
		return ""
	}
}

var (
	kindByRegexp = firstMatchOf(`^(LANDING|LANDED|HOLD|HOLD RELEASED|HOLD \(refresh\)|HOLD \(run id\)|HOLD WITHDRAWN|HOLD EXPIRED|` +
		`QUEUED-HOLD|LANDING WITHDRAWN|LANDING EXPIRED)[ \t]+[—-][ \t]`)
	laneByRegexp    = firstMatchOf(`lane ([\w.-]+)`)
	prByRegexp      = firstMatchOf(`PR #(\d+)`, `#(\d+)`)
	repoByRegexp    = firstMatchOf(`into ([\w/.-]+) main`, `([\w.-]+/[\w.-]+) main\b`)
	stampByRegexp   = firstMatchOf(`(\d{4}-\d\d-\d\dT\d\d:\d\d(?::\d\d)?Z)`)
	sessionByRegexp = firstMatchOf(`session ([^, @]+)@`)
	tipByRegexp     = firstMatchOf(`→ ([0-9a-f]{7,40})\b`, ` main ([0-9a-f]{7,40})\b`)
)

func checkAgainstExpressions(t *testing.T, text string) {
	t.Helper()
	var want Entry
	if kind := kindByRegexp(text); kind != "" {
		want = Entry{kind, laneByRegexp(text), prByRegexp(text), repoByRegexp(text), stampByRegexp(text), sessionByRegexp(text), tipByRegexp(text)}
	}
	if got, _ := ParseEntry(text); got != want {
		t.Fatalf("%q:\n got %q\nwant %q", text, got, want)
	}
}

func TestScannersEqualTheirExpressions(t *testing.T) {
	pieces := []string{
		" ", " ", ",", "@", "/", "o/r", "é", "_", "7", "lane ", "PR #", "#", "into ", " main", " main ", "session ", "→ ",
		"89abcde", "0123456789abcdef0123456789abcdef01234567", "2026-10-02T09:00", ":30", "Z",
	}
	random := rand.New(rand.NewPCG(2, 2))
	for range 20_000 {
		text := Kinds[random.IntN(len(Kinds))] + " — "
		for range 12 {
			text += pieces[random.IntN(len(pieces))]
		}
		checkAgainstExpressions(t, text)
	}
}

func FuzzEntry(f *testing.F) {
	f.Add("LANDED — lane a, session s@w, 2026-10-02T09:05:00Z, PR #7 into o/r main → 4f2a9c1")
	f.Add("HOLD (refresh) - x/o/r main 89abcdef")
	f.Fuzz(func(t *testing.T, text string) { checkAgainstExpressions(t, Sanitize(text)) })
}
