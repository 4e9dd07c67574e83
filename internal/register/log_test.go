package register

import (
	"maps"
	"strings"
	"testing"
	"unicode/utf8"
)

const lineBeforeObject = "NOTED — lane a, session s@w, 2026-10-02T08:00Z, "

func TestParseLogLineSplitsWhatFollowsTheObject(t *testing.T) {
	for _, test := range []struct{ rest, object, ref, payload, freeText string }{
		{"o/r#1", "o/r#1", "", "", ""},
		{"", "", "", "", ""},
		{"lane:other", "lane:file", "", "", ""},
		{"o/r#1\tx y", "o/r#1\tx", "", "y", ""},
		{"o/r#1 → p q — text — more ", "o/r#1", "→", "p q", "text — more"},
		{"o/r#1 ←  lane:b", "o/r#1", "←", "lane:b", ""},
		{"o/r#1 — → not a payload", "o/r#1", "", "", "→ not a payload"},
		{"o/r#1  — text", "o/r#1", "", "", "text"},
		{"o/r#1 →p", "o/r#1", "", "→p", ""},
		{"o/r#1 —", "o/r#1", "", "—", ""},
	} {
		want := LogFields{"NOTED", "a", "s", "w", "2026-10-02T08:00Z", test.object, test.ref, test.payload, test.freeText}
		if got, why := ParseLogLine(lineBeforeObject+test.rest, "file"); got != want || why != "" {
			t.Errorf("%q:\n got %q (%s)\nwant %q", test.rest, got, why, want)
		}
	}
}

func TestUnreadableLinesHaveTheShellsReasonAndALikelyCause(t *testing.T) {
	for _, test := range []struct{ line, why, cause string }{
		{"NOTED - lane a, session s@w", `no " — " after the verb`, "hyphen"},
		{"NOTED – lane a, session s@w", `no " — " after the verb`, "en dash"},
		{"NOTED—lane a, session s@w", `no " — " after the verb`, "one plain space"},
		{"<<<<<<< HEAD", `no " — " after the verb`, "merge-conflict"},
		{"\r", `no " — " after the verb`, "CRLF"},
		{BOM + "# comment", `no " — " after the verb`, "BOM"},
		{Sanitize("\xff\xfeN\x00O\x00T\x00"), `no " — " after the verb`, "UTF-16"},
		{`HOLD "X" — lane a`, `the verb is one token: "HOLD "X""`, "more than one word"},
		{"NOTED —  lane a, session s@w", `no "lane <name>" field`, "one plain space"},
		{"NOTED — lane a", `no "," after the lane`, "not written as"},
		{"NOTED — lane a, 2026-10-02T08:00Z, o", `no "session <uuid>@<ws>" field`, "session field"},
		{"NOTED — lane a, session s@w", `no "," after the session`, "not written as"},
		{"NOTED — lane a, session s@w, 2026-10-02T08:00:00.123Z, o", "no YYYY-MM-DDTHH:MM[:SS]Z", "millisecond"},
		{"NOTED — lane a, session s@w, 2026-10-02T08:00+02:00, o", "no YYYY-MM-DDTHH:MM[:SS]Z", "zone offset"},
		{"NOTED — lane a, session s@w, 2026-10-02T08:00Z , o", `no "," and object after the UTC`, "not written as"},
	} {
		line := Line{1, test.line}
		if _, why := line.Parse("a"); why != test.why || line.IsBlankOrComment() || !strings.Contains(DiagnoseUnreadable(line), test.cause) {
			t.Errorf("%q: got %s and %q; want %s and %q", test.line, why, DiagnoseUnreadable(line), test.why, test.cause)
		}
	}
}

func TestFields(t *testing.T) {
	const payload = `home a/b; dir "/my dir" rest; open "quote;  skipped; bare; home second`
	got := map[string]string{}
	for name := range Fields(payload) {
		got[name] = PayloadField(payload, name)
	}
	if want := (map[string]string{"home": "a/b", "dir": "/my dir", "open": `"quote`, "bare": ""}); !maps.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func FuzzLog(f *testing.F) {
	for _, seed := range []string{lineBeforeObject + "o/r#1 → a b; c \"d\" — e\r\n\n# x", BOM + lineBeforeObject + "lane:x\n\x00\xff\xe2\x80", "\r"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		var rawLines []string
		for line := range Lines(text, 1) {
			if rawLines = append(rawLines, line.Raw); line.Ordinal != int64(len(rawLines)) {
				t.Fatalf("line %d has ordinal %d", len(rawLines), line.Ordinal)
			}
			event, why := line.Parse("a")
			if _, toolkitWhy := ParseLogLine(line.Raw, "a"); why != toolkitWhy || (why == "") == (event.UTC == "") || DiagnoseUnreadable(line) == "" {
				t.Fatalf("%q gives %q and %q, where the toolkit has %q", line.Raw, event, why, toolkitWhy)
			}
			parts := event.Verb + " " + event.Object + " " + event.Payload + " " + event.FreeText + " " + PayloadField(event.Payload, "a")
			if !utf8.ValidString(parts) || strings.Contains(parts, "\x00") {
				t.Fatalf("Postgres could not store %q", parts)
			}
		}
		if want := strings.TrimSuffix(Sanitize(text), "\n"); strings.Join(rawLines, "\n") != want || strings.Count(want, "\n") < strings.Count(text, "\n")-1 {
			t.Fatalf("lines were lost: %q", rawLines)
		}
	})
}
