package cli

import (
	"bytes"
	"context"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"lanes-index/internal/store/driver"

	"lanes-index/internal/config"
	"lanes-index/internal/fault"
	"lanes-index/internal/store"
	"lanes-index/internal/term"
)

type sqlCmd struct {
	Statement string        `arg:"" help:"One SELECT statement."`
	Format    string        `enum:"table,json,csv" default:"table" help:"table, json or csv."`
	Timeout   time.Duration `default:"10s" help:"How long the statement may run."`
}

func (c sqlCmd) Run(ctx context.Context, a *app) error {
	if strings.TrimSpace(c.Statement) == "" || c.Timeout <= 0 {
		return usagef("sql needs a statement and a --timeout above zero, as in: lanes-index sql 'SELECT * FROM holds'")
	}
	cfg, err := config.Locate().Load()
	if err != nil {
		return err
	}
	var result driver.Result
	var queryErr error
	if err := store.Read(ctx, cfg, func(snapshot *store.Snapshot) error {
		result, queryErr = snapshot.Select(ctx, c.Statement, c.Timeout)
		return nil
	}); err != nil {
		return fmt.Errorf("index %s: %w", fault.KindOf(err), err)
	}
	switch {
	case queryErr != nil:
		return queryErr
	case c.Format == "json":
		return term.JSON(a.out, jsonRows(result))
	case c.Format == "csv":
		return writeCSV(a.out, result)
	}
	rows := make([][]term.Cell, len(result.Rows))
	for i, values := range result.Rows {
		for _, value := range values {
			cell := term.Plain.Cell(value.Text)
			if value.Kind == driver.Null {
				cell = term.Dim.Cell("NULL")
			}
			rows[i] = append(rows[i], cell)
		}
	}
	a.out.Table(result.Columns, rows)
	return nil
}

// jsonRows builds the objects by hand, since a map would lose the columns' order.
func jsonRows(result driver.Result) []json.RawMessage {
	quote := func(text string) []byte {
		quoted, _ := json.Marshal(text) // a string cannot fail
		return quoted
	}
	var keys [][]byte
	taken := map[string]bool{}
	for _, column := range result.Columns {
		key := column
		for n := 2; taken[key]; n++ { // a join can repeat a name
			key = fmt.Sprintf("%s_%d", column, n)
		}
		taken[key], keys = true, append(keys, quote(key))
	}
	objects := make([]json.RawMessage, len(result.Rows))
	for i, values := range result.Rows {
		members := make([][]byte, len(values))
		for j, value := range values {
			text := []byte(value.Text)
			if value.Kind == driver.Null {
				text = []byte("null")
			} else if value.Kind == driver.Text || !json.Valid(text) { // JSON has no NaN or Infinity
				text = quote(value.Text)
			}
			members[j] = fmt.Appendf(nil, "%s:%s", keys[j], text)
		}
		objects[i] = fmt.Appendf(nil, "{%s}", bytes.Join(members, []byte(",")))
	}
	return objects
}

func writeCSV(out *term.Screen, result driver.Result) error {
	cell := func(value driver.Value) string {
		text := value.Text
		// A leading apostrophe makes a spreadsheet show the cell instead of running it.
		trimmed := strings.TrimSpace(text)
		if value.Kind == driver.Text && text != "" &&
			(strings.ContainsAny(text[:1], "\t\r") || trimmed != "" && strings.ContainsAny(trimmed[:1], "=+-@")) {
			text = "'" + text
		}
		return out.ForTerminal(text)
	}
	records := make([][]string, 1+len(result.Rows))
	for _, column := range result.Columns {
		records[0] = append(records[0], cell(driver.Value{Kind: driver.Text, Text: column}))
	}
	for i, values := range result.Rows {
		for _, value := range values {
			records[i+1] = append(records[i+1], cell(value))
		}
	}
	return csv.NewWriter(out).WriteAll(records)
}
