package store

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"
	"unicode"

	"lanes-index/internal/deadline"
	"lanes-index/internal/fault"
	"lanes-index/internal/store/driver"
)

// Select runs one statement that a user typed, and gives up after limit. The engine refuses a statement that writes.
// The first word must also be SELECT or the like, since a read-only transaction still allows COPY TO, for example.
func (s *Snapshot) Select(ctx context.Context, statement string, limit time.Duration) (driver.Result, error) {
	var result driver.Result
	if !slices.Contains([]string{"select", "with", "values", "table", "explain"}, firstWord(statement)) {
		return result, driver.NotReadOnlyError("it does not start with SELECT, WITH, VALUES or EXPLAIN")
	}
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	err := s.store.conn.Select(ctx, statement, &result)
	if err != nil && (errors.Is(ctx.Err(), context.DeadlineExceeded) || errors.Is(err, context.DeadlineExceeded)) {
		return result, fault.Unreachable.Errorf("the statement %w; narrow it, or raise --timeout", deadline.Passed(limit))
	}
	return result, s.store.explain(err)
}

// firstWord returns a statement's first word in lower case, skipping comments and opening parentheses.
func firstWord(sql string) string {
	sql = driver.TrimSpaceAndLeadingComments(sql)
	for strings.HasPrefix(sql, "(") {
		sql = driver.TrimSpaceAndLeadingComments(sql[1:])
	}
	rest := strings.TrimLeftFunc(sql, unicode.IsLetter)
	return strings.ToLower(sql[:len(sql)-len(rest)])
}
