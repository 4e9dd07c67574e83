package postgres

import (
	"context"
	"errors"
	"strconv"
	"time"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgtype"

	"lanes-index/internal/store/driver"
)

// Select runs a statement that a user typed, in the open read-only transaction. The server ends the statement at the
// context's deadline.
func (c *Conn) Select(ctx context.Context, statement string, result *driver.Result) error {
	if end, ok := ctx.Deadline(); ok {
		c.statementTimeout = time.Until(end)
	}
	if err := c.queueSettings(ctx); err != nil {
		return err
	}
	err := c.collectRows(ctx, statement, result)
	e, answered := errors.AsType[*pgconn.PgError](err)
	switch {
	case !answered:
		return err
	case e.Code == queryCanceled:
		return context.DeadlineExceeded
	case e.Code == readOnlyTransaction || e.Code == insufficientPrivilege:
		return driver.NotReadOnlyError("the server refused this one: " + serverMessage(e))
	}
	return driver.BadStatementError(serverMessage(e))
}

func (c *Conn) collectRows(ctx context.Context, statement string, result *driver.Result) error {
	rows, err := c.Query(ctx, statement)
	if err != nil {
		return err
	}
	defer rows.Close()
	var kinds []driver.ValueKind
	for _, field := range rows.FieldDescriptions() {
		kind := driver.Text
		switch field.DataTypeOID {
		case pgtype.Int2OID, pgtype.Int4OID, pgtype.Int8OID, pgtype.Float4OID, pgtype.Float8OID, pgtype.NumericOID:
			kind = driver.Number
		case pgtype.BoolOID:
			kind = driver.Boolean
		}
		result.Columns, kinds = append(result.Columns, field.Name), append(kinds, kind)
	}
	for rows.Next() {
		row := make([]driver.Value, len(kinds))
		// The raw values are text, because the pipeline asks the server for text format.
		for i, raw := range rows.RawValues() {
			if kinds[i] == driver.Boolean && raw != nil {
				row[i] = driver.Value{Kind: driver.Boolean, Text: strconv.FormatBool(string(raw) == "t")}
			} else if raw != nil {
				row[i] = driver.Value{Kind: kinds[i], Text: string(raw)}
			}
		}
		if err := result.Add(row); err != nil {
			return err
		}
	}
	return rows.Err()
}
