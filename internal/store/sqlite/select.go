package sqlite

import (
	"cmp"
	"context"
	"encoding/hex"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	engine "modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"

	"lanes-index/internal/store/driver"
)

// Select runs one statement that a user typed, under an authorizer that lets it do nothing but read.
func (c *Conn) Select(ctx context.Context, statement string, result *driver.Result) error {
	statement, more := firstStatement(statement)
	if more {
		return driver.NotReadOnlyError("this is more than one")
	}
	if err := c.setAuthorizer(allowOnlyReads); err != nil {
		return err
	}
	// The driver can interrupt a statement only until its first row. A statement that times out later is left running,
	// and ends with the process.
	var rows driver.Result
	done := make(chan error, 1)
	go func() { done <- c.collectRows(ctx, statement, &rows) }()
	var err error
	select {
	case err = <-done:
	case <-ctx.Done():
		c.statementAbandoned = true
		return ctx.Err()
	}
	*result = rows
	// The authorizer is removed only so that our own ROLLBACK is allowed.
	_ = c.setAuthorizer(nil)
	switch code, _ := resultCode(err); code {
	case sqlite3.SQLITE_AUTH, sqlite3.SQLITE_READONLY:
		return driver.NotReadOnlyError("this one would do more")
	case sqlite3.SQLITE_ERROR, sqlite3.SQLITE_TOOBIG:
		return driver.BadStatementError(err.Error())
	}
	return err
}

// firstStatement returns sql up to the first semicolon outside quotes and comments, and reports whether more SQL
// follows. Postgres refuses a second statement by itself, but this driver would run it.
func firstStatement(sql string) (statement string, more bool) {
	sql = strings.TrimSpace(sql)
	for rest := driver.TrimSpaceAndLeadingComments(sql); rest != ""; rest = driver.TrimSpaceAndLeadingComments(rest) {
		opener := rest[0]
		rest = rest[1:]
		switch opener {
		case '\'', '"', '`':
			_, rest, _ = strings.Cut(rest, string(opener))
		case '[':
			_, rest, _ = strings.Cut(rest, "]")
		case ';':
			return sql[:len(sql)-len(rest)-1], strings.Trim(driver.TrimSpaceAndLeadingComments(rest), "; \t\r\n") != ""
		}
	}
	return sql, false
}

// allowOnlyReads is a SQLite authorizer that allows reading, and the pragmas that describe tables and indexes.
func allowOnlyReads(action engine.AuthorizerActionCode, name, _, _, _ string) engine.AuthorizerReturnCode {
	describingPragmas := []string{"table_info", "table_xinfo", "table_list", "index_list", "index_info", "index_xinfo"}
	switch {
	case action == engine.AuthSelect, action == engine.AuthRead, action == engine.AuthFunction, action == engine.AuthRecursive,
		action == engine.AuthPragma && slices.Contains(describingPragmas, name):
		return engine.AuthorizerOK
	}
	return engine.AuthorizerDeny
}

// setAuthorizer installs the function that SQLite asks before each action of a statement. A nil rule allows everything.
func (c *Conn) setAuthorizer(rule engine.AuthorizerFn) error {
	return c.Raw(func(conn any) error {
		registerer, ok := conn.(engine.AuthorizerRegisterer)
		if !ok {
			return errors.New("this SQLite driver has no authorizer")
		}
		return registerer.RegisterAuthorizer(rule)
	})
}

func (c *Conn) collectRows(ctx context.Context, statement string, result *driver.Result) error {
	// Bypass session.QueryContext, whose queries cannot be cancelled.
	rows, err := c.Conn.QueryContext(ctx, statement)
	if err != nil {
		return err
	}
	defer rows.Close()
	result.Columns, err = rows.Columns()
	if err != nil {
		return err
	}
	for rows.Next() {
		row := make([]driver.Value, len(result.Columns))
		targets := make([]any, len(row))
		for i := range row {
			targets[i] = (*scannedValue)(&row[i])
		}
		if err := cmp.Or(rows.Scan(targets...), result.Add(row)); err != nil {
			return err
		}
	}
	return rows.Err()
}

// scannedValue is a driver.Value into which database/sql can scan a column of any type.
type scannedValue driver.Value

func (c *scannedValue) Scan(column any) error {
	switch value := column.(type) {
	case nil:
		*c = scannedValue{}
	case int64:
		*c = scannedValue{Kind: driver.Number, Text: strconv.FormatInt(value, 10)}
	case float64:
		*c = scannedValue{Kind: driver.Number, Text: strconv.FormatFloat(value, 'g', -1, 64)}
	case []byte:
		*c = scannedValue{Kind: driver.Text, Text: `\x` + hex.EncodeToString(value)}
	default:
		*c = scannedValue{Kind: driver.Text, Text: fmt.Sprint(value)}
	}
	return nil
}
