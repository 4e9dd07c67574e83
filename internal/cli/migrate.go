package cli

import (
	"cmp"
	"context"
	"io"
	"os"

	"lanes-index/internal/config"
	"lanes-index/internal/record"
	"lanes-index/internal/store/postgres"
	"lanes-index/internal/term"
	"lanes-index/internal/upgrade"
)

type migrateCmd struct {
	DryRun            bool   `xor:"mode" help:"List what is pending, and write nothing."`
	Check             bool   `xor:"mode" help:"List how the store differs from what the migrations build, with a fix for each difference. Exit 1 if there is any."`
	SQL               bool   `xor:"mode,form" name:"sql" help:"Print what is pending as one script for psql or sqlite3, and write nothing."`
	To                *int64 `placeholder:"N" help:"The schema to end at. Default: the newest. 1 hands the store back to the Python indexer."`
	JSON              bool   `xor:"form" name:"json" help:"Print one JSON object."`
	PrintProvisioning bool   `xor:"mode,form" help:"Print the SQL that a Postgres administrator runs once, and connect to nothing."`
	WriterRole        string `placeholder:"ROLE" help:"With --print-provisioning: the writer's role, if a pooler's login is not its name."`
	ReaderRole        string `placeholder:"ROLE" help:"With --print-provisioning: the reader's role, if a pooler's login is not its name."`
}

func (c migrateCmd) Run(ctx context.Context, a *app) error {
	to := *cmp.Or(c.To, new(int64(record.Schema)))
	if to < 1 || to > record.Schema {
		return usagef("--to %d is not a schema; choose one from 1 to %d", to, record.Schema)
	}
	roles := postgres.Roles{Writer: c.WriterRole, Reader: c.ReaderRole}
	if c.PrintProvisioning {
		return printProvisioning(a.out, roles)
	}
	if roles != (postgres.Roles{}) {
		return usagef("--writer-role and --reader-role go only with --print-provisioning; otherwise migrate asks the server for the roles")
	}
	cfg, err := config.Locate().Load()
	if err != nil {
		return err
	}
	run := upgrade.Run{Config: cfg, Schema: to, Note: a.note, Progress: term.NewProgress(os.Stderr)}
	work := run.Apply
	switch {
	case c.SQL:
		script, err := run.Script(ctx)
		_, _ = io.WriteString(a.out, script) // The flush in app.finish reports any failure to write.
		return err
	case c.DryRun:
		work = run.DryRun
	case c.Check:
		work = run.Check
	}
	report, err := work(ctx)
	run.Progress.Clear()
	if report == nil {
		return err
	}
	return cmp.Or(err, c.printReport(a, report))
}

// printReport prints a migration's report. It returns an error that exits with exitFailed if the report lists
// differences.
func (c migrateCmd) printReport(a *app, report *upgrade.Report) error {
	for _, note := range report.Notes() {
		a.note(note)
	}
	if !c.JSON {
		report.Print(a.out)
	} else if err := term.JSON(a.out, report); err != nil {
		return err
	}
	if len(report.Differences) > 0 {
		return exitError{code: exitFailed}
	}
	return nil
}

func printProvisioning(out io.Writer, roles postgres.Roles) error {
	cfg, err := config.Locate().LoadWithoutPassfiles()
	if err != nil {
		return err
	}
	sql, err := postgres.ProvisioningSQL(cfg, roles)
	_, _ = io.WriteString(out, sql) // The flush in app.finish reports any failure to write.
	return err
}
