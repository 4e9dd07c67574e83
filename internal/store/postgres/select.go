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

// Select implements driver.Conn.
func (c *Conn) Select(ctx context.Context, statement string, result *driver.Result) error {
	if end, ok := ctx.Deadline(); ok {
		c.statementLimit = time.Until(end)
	}
	if err := c.configure(ctx); err != nil {
		return err
	}
	err := c.collect(ctx, statement, result)
	e, answered := errors.AsType[*pgconn.PgError](err)
	switch {
	case !answered:
		return err
	case e.Code == queryCanceled:
		return context.DeadlineExceeded
	case e.Code == readOnlyTransaction || e.Code == insufficientPrivilege:
		return driver.NotARead("the server refused this one: " + serverSaid(e))
	}
	return driver.BadStatement(serverSaid(e))
}

func (c *Conn) collect(ctx context.Context, statement string, result *driver.Result) error {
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
		for i, raw := range rows.RawValues() { // the pipeline asks for text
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
