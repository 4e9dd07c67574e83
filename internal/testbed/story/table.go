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

// Table writes some fields of each row, joined by |. Nil is -, a list has commas, a register is its short name, and a stamp is as a story has it.
func Table[Row any](rows []Row, fields string) []string {
	var lines []string
	for _, row := range rows {
		var cells []string
		for name := range strings.FieldsSeq(fields) {
			cells = append(cells, cell(reflect.ValueOf(row).FieldByName(name)))
		}
		lines = append(lines, strings.Join(cells, "|"))
	}
	return lines
}

var stampOfTheMonth = regexp.MustCompile(`2026-10-(?:05T|(\d\dT))(\d\d:\d\d):00Z`)

// ShortenStamps writes each stamp in some text as a story has it.
func ShortenStamps(text string) string { return stampOfTheMonth.ReplaceAllString(text, "$1$2") }

func cell(value reflect.Value) string {
	switch value.Kind() {
	case reflect.Pointer:
		if value.IsNil() {
			return "-"
		}
		if own, isRegister := reflect.TypeAssert[*ident.Register](value); isRegister {
			return own.Short
		}
		return cell(value.Elem())
	case reflect.Slice:
		items := make([]string, value.Len())
		for i := range items {
			items[i] = cell(value.Index(i))
		}
		return strings.Join(items, ",")
	}
	return ShortenStamps(fmt.Sprint(value.Interface()))
}

// Expect compares lines with those of want, whose indentation and blank lines do not count.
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

// Case is a story, and the table expected of it.
type Case = struct{ Name, Story, Want string }

// Run checks each case against the table that answer makes of its story.
func Run(t *testing.T, answer func(t *testing.T, story string) []string, cases []Case) {
	t.Helper()
	for _, c := range cases {
		t.Run(c.Name, func(t *testing.T) { Expect(t, c.Want, answer(t, c.Story)) })
	}
}
