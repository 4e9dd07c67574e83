package store

import (
	"cmp"
	"context"
	"encoding/hex"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgtype"
	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"

	"lanes-index/internal/deadline"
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

var errResultTooLarge = fault.Unreachable.Errorf("the result is over 256 MiB; add a LIMIT, or select fewer columns")

func (r *Result) add(row []Value) error {
	const cellOverhead = 48
	for _, value := range row {
		r.size += len(value.Text) + cellOverhead
	}
	if r.size > largestResult {
		return errResultTooLarge
	}
	r.Rows = append(r.Rows, row)
	return nil
}

// Query runs one statement that only reads. The engine enforces that; checking the
// first word as well keeps out what a read-only transaction allows, such as COPY TO.
func (s *Snapshot) Query(ctx context.Context, statement string, limit time.Duration) (Result, error) {
	if !slices.Contains([]string{"select", "with", "values", "table", "explain"}, firstWord(statement)) {
		return Result{}, notARead("it does not start with SELECT, WITH, VALUES or EXPLAIN")
	}
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	var result Result
	err := s.store.engine.adHoc(ctx, statement, &result)
	if err != nil && (errors.Is(ctx.Err(), context.DeadlineExceeded) || sqlState(err) == queryCanceled) {
		err = fault.Unreachable.Errorf("the statement %w; narrow it, or raise --timeout", deadline.Passed(limit))
	}
	return result, s.store.explain(err)
}

func notARead(why string) error {
	return fault.Refused.Errorf("sql runs one statement that only reads, and %s; change the register through the shell toolkit", why)
}

func badStatement(said string) error {
	return fault.Unreachable.Errorf("the statement failed: %s; correct it (docs/schema.md lists the tables)", said)
}

// skipSpace drops leading blanks and comments.
func skipSpace(sql string) string {
	for {
		switch sql = strings.TrimSpace(sql); {
		case strings.HasPrefix(sql, "--"):
			_, sql, _ = strings.Cut(sql, "\n")
		case strings.HasPrefix(sql, "/*"):
			_, sql, _ = strings.Cut(sql[2:], "*/")
		default:
			return sql
		}
	}
}

func firstWord(sql string) string {
	for sql = skipSpace(sql); strings.HasPrefix(sql, "("); {
		sql = skipSpace(sql[1:])
	}
	return strings.ToLower(sql[:len(sql)-len(strings.TrimLeftFunc(sql, unicode.IsLetter))])
}

// firstSQLiteStatement cuts at the first semicolon outside quotes and comments.
// Postgres refuses a second statement by itself, but this driver would run it.
func firstSQLiteStatement(sql string) (statement string, more bool) {
	sql = strings.TrimSpace(sql)
	for rest := skipSpace(sql); rest != ""; rest = skipSpace(rest) {
		opener := rest[0]
		switch rest = rest[1:]; opener {
		case '\'', '"', '`':
			_, rest, _ = strings.Cut(rest, string(opener))
		case '[':
			_, rest, _ = strings.Cut(rest, "]")
		case ';':
			return sql[:len(sql)-len(rest)-1], strings.Trim(skipSpace(rest), "; \t\r\n") != ""
		}
	}
	return sql, false
}

func onlyReads(action sqlite.AuthorizerActionCode, name, _, _, _ string) sqlite.AuthorizerReturnCode {
	describes := []string{"table_info", "table_xinfo", "table_list", "index_list", "index_info", "index_xinfo"}
	switch {
	case action == sqlite.AuthSelect, action == sqlite.AuthRead, action == sqlite.AuthFunction, action == sqlite.AuthRecursive,
		action == sqlite.AuthPragma && slices.Contains(describes, name):
		return sqlite.AuthorizerOK
	}
	return sqlite.AuthorizerDeny
}

func (s *sqliteStore) authorize(rule sqlite.AuthorizerFn) error {
	return s.Raw(func(conn any) error {
		registerer, ok := conn.(sqlite.AuthorizerRegisterer)
		if !ok {
			return errors.New("this SQLite driver has no authorizer")
		}
		return registerer.RegisterAuthorizer(rule)
	})
}

func (s *sqliteStore) adHoc(ctx context.Context, statement string, result *Result) error {
	statement, more := firstSQLiteStatement(statement)
	if more {
		return notARead("this is more than one")
	}
	if err := s.authorize(onlyReads); err != nil {
		return err
	}
	defer s.authorize(nil) //nolint:errcheck // it only lets our ROLLBACK through
	err := s.collect(ctx, statement, result)
	switch code, _ := sqliteCode(err); code {
	case sqlite3.SQLITE_AUTH, sqlite3.SQLITE_READONLY:
		return notARead("this one would do more")
	case sqlite3.SQLITE_ERROR, sqlite3.SQLITE_TOOBIG:
		return badStatement(err.Error())
	}
	return err
}

func (s *sqliteStore) collect(ctx context.Context, statement string, result *Result) error {
	rows, err := s.QueryContext(ctx, statement)
	if err != nil {
		return err
	}
	defer rows.Close()
	if result.Columns, err = rows.Columns(); err != nil {
		return err
	}
	for rows.Next() {
		row := make([]Value, len(result.Columns))
		targets := make([]any, len(row))
		for i := range row {
			targets[i] = &row[i]
		}
		if err := cmp.Or(rows.Scan(targets...), result.add(row)); err != nil {
			return err
		}
	}
	return rows.Err()
}

// Scan implements sql.Scanner.
func (v *Value) Scan(column any) error {
	switch value := column.(type) {
	case nil:
		*v = Value{}
	case int64:
		*v = Value{Number, strconv.FormatInt(value, 10)}
	case float64:
		*v = Value{Number, strconv.FormatFloat(value, 'g', -1, 64)}
	case []byte:
		*v = Value{Text, `\x` + hex.EncodeToString(value)}
	default:
		*v = Value{Text, fmt.Sprint(value)}
	}
	return nil
}

func (s *postgresStore) adHoc(ctx context.Context, statement string, result *Result) error {
	if deadline, ok := ctx.Deadline(); ok {
		s.statementLimit = time.Until(deadline)
	}
	if err := s.configure(ctx); err != nil {
		return err
	}
	err := s.collect(ctx, statement, result)
	e, answered := errors.AsType[*pgconn.PgError](err)
	switch {
	case !answered || e.Code == queryCanceled:
		return err
	case e.Code == readOnlyTransaction || e.Code == insufficientPrivilege:
		return notARead("the server refused this one: " + serverSaid(e))
	}
	return badStatement(serverSaid(e))
}

func (s *postgresStore) collect(ctx context.Context, statement string, result *Result) error {
	rows, err := s.Query(ctx, statement)
	if err != nil {
		return err
	}
	defer rows.Close()
	var kinds []ValueKind
	for _, field := range rows.FieldDescriptions() {
		kind := Text
		switch field.DataTypeOID {
		case pgtype.Int2OID, pgtype.Int4OID, pgtype.Int8OID, pgtype.Float4OID, pgtype.Float8OID, pgtype.NumericOID:
			kind = Number
		case pgtype.BoolOID:
			kind = Boolean
		}
		result.Columns, kinds = append(result.Columns, field.Name), append(kinds, kind)
	}
	for rows.Next() {
		row := make([]Value, len(kinds))
		for i, raw := range rows.RawValues() { // the pipeline asks for text
			if kinds[i] == Boolean && raw != nil {
				row[i] = Value{Boolean, strconv.FormatBool(string(raw) == "t")}
			} else if raw != nil {
				row[i] = Value{kinds[i], string(raw)}
			}
		}
		if err := result.add(row); err != nil {
			return err
		}
	}
	return rows.Err()
}
