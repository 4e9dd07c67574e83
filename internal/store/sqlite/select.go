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

// Select implements driver.Conn.
func (c *Conn) Select(ctx context.Context, statement string, result *driver.Result) error {
	statement, more := firstStatement(statement)
	if more {
		return driver.NotARead("this is more than one")
	}
	if err := c.authorize(onlyReads); err != nil {
		return err
	}
	// The driver can be interrupted only until the first row. After that the statement
	// is left running, and ends with the process.
	var rows driver.Result
	done := make(chan error, 1)
	go func() { done <- c.collect(ctx, statement, &rows) }()
	var err error
	select {
	case err = <-done:
	case <-ctx.Done():
		c.abandoned = true
		return ctx.Err()
	}
	*result = rows
	_ = c.authorize(nil) // it only lets our ROLLBACK through
	switch code, _ := resultCode(err); code {
	case sqlite3.SQLITE_AUTH, sqlite3.SQLITE_READONLY:
		return driver.NotARead("this one would do more")
	case sqlite3.SQLITE_ERROR, sqlite3.SQLITE_TOOBIG:
		return driver.BadStatement(err.Error())
	}
	return err
}

// firstStatement cuts at the first semicolon outside quotes and comments.
// Postgres refuses a second statement by itself, but this driver would run it.
func firstStatement(sql string) (statement string, more bool) {
	sql = strings.TrimSpace(sql)
	for rest := driver.SkipSpace(sql); rest != ""; rest = driver.SkipSpace(rest) {
		opener := rest[0]
		rest = rest[1:]
		switch opener {
		case '\'', '"', '`':
			_, rest, _ = strings.Cut(rest, string(opener))
		case '[':
			_, rest, _ = strings.Cut(rest, "]")
		case ';':
			return sql[:len(sql)-len(rest)-1], strings.Trim(driver.SkipSpace(rest), "; \t\r\n") != ""
		}
	}
	return sql, false
}

func onlyReads(action engine.AuthorizerActionCode, name, _, _, _ string) engine.AuthorizerReturnCode {
	describes := []string{"table_info", "table_xinfo", "table_list", "index_list", "index_info", "index_xinfo"}
	switch {
	case action == engine.AuthSelect, action == engine.AuthRead, action == engine.AuthFunction, action == engine.AuthRecursive,
		action == engine.AuthPragma && slices.Contains(describes, name):
		return engine.AuthorizerOK
	}
	return engine.AuthorizerDeny
}

func (c *Conn) authorize(rule engine.AuthorizerFn) error {
	return c.Raw(func(conn any) error {
		registerer, ok := conn.(engine.AuthorizerRegisterer)
		if !ok {
			return errors.New("this SQLite driver has no authorizer")
		}
		return registerer.RegisterAuthorizer(rule)
	})
}

func (c *Conn) collect(ctx context.Context, statement string, result *driver.Result) error {
	rows, err := c.Conn.QueryContext(ctx, statement) // not the session's, which cannot be cancelled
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
			targets[i] = (*cell)(&row[i])
		}
		if err := cmp.Or(rows.Scan(targets...), result.Add(row)); err != nil {
			return err
		}
	}
	return rows.Err()
}

// cell scans a column of any type.
type cell driver.Value

func (c *cell) Scan(column any) error {
	switch value := column.(type) {
	case nil:
		*c = cell{}
	case int64:
		*c = cell{Kind: driver.Number, Text: strconv.FormatInt(value, 10)}
	case float64:
		*c = cell{Kind: driver.Number, Text: strconv.FormatFloat(value, 'g', -1, 64)}
	case []byte:
		*c = cell{Kind: driver.Text, Text: `\x` + hex.EncodeToString(value)}
	default:
		*c = cell{Kind: driver.Text, Text: fmt.Sprint(value)}
	}
	return nil
}
