package story

import (
	"fmt"
	"reflect"
	"regexp"
	"strings"
	"testing"

	"lanes-index/internal/ident"

	"github.com/google/go-cmp/cmp"
)

// Table formats each struct in rows as one line: the fields named in fields, joined by |. It shows nil as -, a list
// with commas, a register by its short name, and a stamp in a story's short form, such as 08:00.
func Table[Row any](rows []Row, fields string) []string {
	var lines []string
	for _, row := range rows {
		var cells []string
		for name := range strings.FieldsSeq(fields) {
			cells = append(cells, formatCell(reflect.ValueOf(row).FieldByName(name)))
		}
		lines = append(lines, strings.Join(cells, "|"))
	}
	return lines
}

var stampPattern = regexp.MustCompile(`2026-10-(?:05T|(\d\dT))(\d\d:\d\d):00Z`)

// ShortenStamps rewrites each stamp in text in a story's short form, such as 08:00.
func ShortenStamps(text string) string { return stampPattern.ReplaceAllString(text, "$1$2") }

func formatCell(value reflect.Value) string {
	switch value.Kind() {
	case reflect.Pointer:
		if value.IsNil() {
			return "-"
		}
		if reg, isRegister := reflect.TypeAssert[*ident.Register](value); isRegister {
			return reg.Short
		}
		return formatCell(value.Elem())
	case reflect.Slice:
		items := make([]string, value.Len())
		for i := range items {
			items[i] = formatCell(value.Index(i))
		}
		return strings.Join(items, ",")
	}
	return ShortenStamps(fmt.Sprint(value.Interface()))
}

// Expect fails the test unless got has the same lines as want. The indentation and blank lines of want are ignored.
func Expect(t testing.TB, want string, got []string) {
	t.Helper()
	var lines []string
	for line := range strings.Lines(want) {
		if line = strings.Trim(line, "\t\n"); line != "" {
			lines = append(lines, line)
		}
	}
	if diff := cmp.Diff(lines, append([]string(nil), got...)); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

// Case is a test case: a story, and the lines of output expected from it.
type Case = struct{ Name, Story, Want string }

// Run runs a subtest for each case. It passes the case's story to answer, and compares the result with Want.
func Run(t *testing.T, answer func(t *testing.T, story string) []string, cases []Case) {
	t.Helper()
	for _, c := range cases {
		t.Run(c.Name, func(t *testing.T) { Expect(t, c.Want, answer(t, c.Story)) })
	}
}
