package cli

import (
	"bytes"
	"context"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"lanes-index/internal/reads/open"
	"lanes-index/internal/register"
	"lanes-index/internal/store/driver"

	"lanes-index/internal/config"
	"lanes-index/internal/fault"
	"lanes-index/internal/term"
)

type sqlCmd struct {
	Statement string        `arg:"" help:"One SELECT statement, or - to read it from standard input."`
	Format    string        `enum:"table,json,csv" default:"table" help:"table, json or csv."`
	Timeout   time.Duration `default:"10s" help:"How long the statement may run."`
}

func (c sqlCmd) Run(ctx context.Context, a *app) error {
	statement, err := c.readStatement(ctx)
	if err != nil {
		return err
	}
	var result driver.Result
	var queryErr error
	err = open.Index{Config: config.Locate()}.Read(ctx, func(snapshot *open.Snapshot) error {
		for _, caveat := range snapshot.Caveats() {
			a.note(caveat)
		}
		result, queryErr = snapshot.Select(ctx, statement, c.Timeout)
		return nil
	})
	switch {
	case err != nil:
		return fmt.Errorf("index %w", fault.WithKindPrefix(err))
	case queryErr != nil:
		// A mistake in the statement is not a usage error of the command line, so it does not exit with exitUsage.
		return exitError{exitFailed, queryErr}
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

// readStatement returns the SQL statement, from the argument or, for "-", from standard input.
func (c sqlCmd) readStatement(ctx context.Context) (string, error) {
	const maxBytes = 1 << 20
	statement := c.Statement
	if statement == "-" {
		// A read of standard input cannot be cancelled, so a signal has to end the process.
		stop := context.AfterFunc(ctx, func() { os.Exit(exitFailed) })
		text, err := io.ReadAll(io.LimitReader(os.Stdin, maxBytes+1))
		stop()
		if err != nil {
			return "", fmt.Errorf("cannot read the statement from standard input: %w", err)
		}
		if len(text) > maxBytes || !register.IsText(string(text)) {
			return "", usagef("the statement on standard input is over 1 MiB, or is not UTF-8; shorten it, or save it as UTF-8")
		}
		statement = strings.TrimPrefix(string(text), register.BOM)
	}
	if strings.TrimSpace(statement) == "" || c.Timeout <= 0 {
		return "", usagef("sql needs a statement and a --timeout above zero, as in: lanes-index sql 'SELECT * FROM holds'")
	}
	return statement, nil
}

// jsonRows returns a JSON object for each row. It writes the objects' text itself, since a map would lose the order of
// the columns.
func jsonRows(result driver.Result) []json.RawMessage {
	quote := func(text string) []byte {
		quoted, _ := json.Marshal(text) // Marshalling a string cannot fail.
		return quoted
	}
	var keys [][]byte
	taken := map[string]bool{}
	for _, column := range result.Columns {
		key := column
		for n := 2; taken[key]; n++ { // A join can repeat a column's name, so a repeat gets a suffix.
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
			} else if value.Kind == driver.Text || !json.Valid(text) { // JSON has no number for NaN or Infinity.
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
		// A leading apostrophe makes a spreadsheet show the cell as text instead of running it as a formula.
		trimmed := strings.TrimSpace(text)
		if value.Kind == driver.Text && text != "" &&
			(strings.ContainsAny(text[:1], "\t\r") || trimmed != "" && strings.ContainsAny(trimmed[:1], "=+-@")) {
			text = "'" + text
		}
		return out.EscapeIfTerminal(text)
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
