package driver

import (
	"strings"

	"lanes-index/internal/fault"
)

// ValueKind says how a value of a Result is to be shown.
type ValueKind int

// These are the kinds of value that a cell of a Result can hold.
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
	// estimatedBytes estimates the bytes of memory that Rows takes.
	estimatedBytes int
}

// maxResultBytes is the most bytes of memory that a Result may take.
const maxResultBytes = 256 << 20

// Add appends a row to the result. It fails instead if the result would grow too large to hold in memory.
func (r *Result) Add(row []Value) error {
	const cellOverhead = 48
	for _, value := range row {
		r.estimatedBytes += len(value.Text) + cellOverhead
	}
	if r.estimatedBytes > maxResultBytes {
		return fault.BadInput.Errorf("the result is over 256 MiB; add a LIMIT, or select fewer columns")
	}
	r.Rows = append(r.Rows, row)
	return nil
}

// NotReadOnlyError returns the error that refuses a user's statement because it would do more than read.
func NotReadOnlyError(why string) error {
	return fault.Refused.Errorf("sql runs one statement that only reads, and %s; change the register through the toolkit", why)
}

// BadStatementError returns the error for a mistake in a user's statement, as opposed to a fault of the store.
func BadStatementError(engineMessage string) error {
	return fault.BadInput.Errorf("the statement failed: %s; correct it (docs/schema.md lists the tables)", engineMessage)
}

// TrimSpaceAndLeadingComments returns sql without its leading comments, and without white space at either end.
func TrimSpaceAndLeadingComments(sql string) string {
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
