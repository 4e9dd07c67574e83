package cli

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"strings"

	"lanes-index/internal/store/driver"
	"lanes-index/internal/store/migrate"
	"lanes-index/internal/store/postgres"

	"lanes-index/internal/config"
	"lanes-index/internal/record"
	"lanes-index/internal/store"
	"lanes-index/internal/term"
)

type migrateCmd struct {
	DryRun            bool   `help:"List what is pending, and write nothing."`
	To                *int64 `placeholder:"N" help:"The schema to end at. Default: the newest. 1 hands the store back to the Python indexer."`
	PrintProvisioning bool   `help:"Print the SQL that a Postgres administrator runs once, and connect to nothing."`
}

func (c migrateCmd) Run(ctx context.Context, a *app) error {
	to := *cmp.Or(c.To, new(int64(record.Schema)))
	if to < 1 || to > record.Schema {
		return usagef("--to %d is not a schema; choose one from 1 to %d", to, record.Schema)
	}
	if c.PrintProvisioning {
		return printProvisioning(a.out)
	}
	cfg, err := config.Locate().Load()
	if err != nil {
		return err
	}
	plan, err := c.migrate(ctx, a, cfg, migrate.Goal{Schema: to, CheckViews: true})
	if err != nil {
		return err
	}
	for _, warning := range plan.Warnings {
		a.note("warning: " + warning)
	}
	c.report(a.out, cfg, plan)
	return nil
}

func printProvisioning(out io.Writer) error {
	cfg, err := config.Locate().LoadWithoutPassfiles()
	if err != nil {
		return err
	}
	sql, err := postgres.Provisioning(cfg)
	_, _ = io.WriteString(out, sql) // the flush reports it
	return err
}

func (c migrateCmd) migrate(ctx context.Context, a *app, cfg config.Config, goal migrate.Goal) (migrate.Plan, error) {
	progress := term.NewProgress(os.Stderr)
	progress.Step("migrating")
	defer progress.Clear()
	options := store.Options{Access: driver.AsWriter, OnWait: func() { a.note(store.Waiting) }}
	if c.DryRun {
		options.Access = driver.AsDryRun
	}
	s, err := store.Open(ctx, cfg, options)
	if err != nil {
		return migrate.Plan{}, err
	}
	defer s.Close()
	if c.DryRun {
		return s.Plan(ctx, goal)
	}
	return s.Migrate(ctx, goal)
}

func (c migrateCmd) report(out *term.Screen, cfg config.Config, plan migrate.Plan) {
	if plan.Empty() {
		out.Linef("lanes-index migrate: %s is at schema %d; nothing to apply", cfg.Describe(), plan.To)
		return
	}
	from := fmt.Sprintf("schema %d", plan.From)
	if plan.From == 0 {
		from = "no schema"
	}
	if len(plan.Repairs) > 0 {
		from += " without " + strings.Join(plan.Repairs, ", ")
	}
	out.Linef("lanes-index migrate: %s, found with %s", cfg.Describe(), from)
	restored, applied, rolledBack := "restored", "applied", "rolled back"
	if c.DryRun {
		restored, applied, rolledBack = "pending repair of", "pending", "pending rollback of"
	}
	for _, repair := range plan.Repairs {
		out.Linef("  %s %s", restored, repair)
	}
	for _, step := range plan.Steps {
		if step.Down {
			out.Linef("  %s %s", rolledBack, step.File)
		} else {
			out.Linef("  %s %s", applied, step.File)
		}
	}
	if c.DryRun {
		out.Linef("%d pending to reach schema %d - nothing written (--dry-run)", len(plan.Repairs)+len(plan.Steps), plan.To)
	} else {
		out.Linef("now at schema %d", plan.To)
	}
}
