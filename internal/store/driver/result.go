package driver

import (
	"strings"

	"lanes-index/internal/fault"
)

// ValueKind says how a value of a Result is to be shown.
type ValueKind int

// The kinds of value.
const (
	Null ValueKind = iota
	Text
	Number
	Boolean
)

// Value is one cell of a Result.
type Value struct {
	Kind ValueKind
	Text string
}

// Result is the answer to a statement that a user typed.
type Result struct {
	Columns []string
	Rows    [][]Value
	size    int
}

const largestResult = 256 << 20

// Add appends a row, unless the result has grown too large to hold.
func (r *Result) Add(row []Value) error {
	const cellOverhead = 48
	for _, value := range row {
		r.size += len(value.Text) + cellOverhead
	}
	if r.size > largestResult {
		return fault.BadInput.Errorf("the result is over 256 MiB; add a LIMIT, or select fewer columns")
	}
	r.Rows = append(r.Rows, row)
	return nil
}

// NotARead refuses a statement that would do more than read.
func NotARead(why string) error {
	return fault.Refused.Errorf("sql runs one statement that only reads, and %s; change the register through the toolkit", why)
}

// BadStatement reports a mistake in a statement, of which the store is innocent.
func BadStatement(said string) error {
	return fault.BadInput.Errorf("the statement failed: %s; correct it (docs/schema.md lists the tables)", said)
}

// SkipSpace drops the blanks and comments that lead a statement.
func SkipSpace(sql string) string {
	for {
		sql = strings.TrimSpace(sql)
		switch {
		case strings.HasPrefix(sql, "--"):
			_, sql, _ = strings.Cut(sql, "\n")
		case strings.HasPrefix(sql, "/*"):
			_, sql, _ = strings.Cut(sql[2:], "*/")
		default:
			return sql
		}
	}
}
