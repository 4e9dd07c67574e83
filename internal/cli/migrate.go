package cli

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"strings"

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
	cfg, err := config.Locate().Load()
	if err != nil {
		return err
	}
	if c.PrintProvisioning {
		sql, err := store.Provisioning(cfg)
		_, _ = io.WriteString(a.out, sql) // the flush reports it
		return err
	}
	migration, err := c.migrate(ctx, cfg, to)
	if err != nil {
		return err
	}
	for _, warning := range migration.Warnings {
		a.note("warning: " + warning)
	}
	c.report(a.out, cfg, migration)
	return nil
}

func (c migrateCmd) migrate(ctx context.Context, cfg config.Config, to int64) (store.Migration, error) {
	progress := term.NewProgress(os.Stderr)
	progress.Step("migrating")
	defer progress.Clear()
	access := store.AsWriter
	if c.DryRun {
		access = store.AsDryRun
	}
	s, err := store.Open(ctx, cfg, access)
	if err != nil {
		return store.Migration{}, err
	}
	defer s.Close()
	if c.DryRun {
		return s.Plan(to)
	}
	return s.Migrate(ctx, to)
}

func (c migrateCmd) report(out *term.Screen, cfg config.Config, m store.Migration) {
	if len(m.Steps) == 0 {
		out.Linef("lanes-index migrate: %s is at schema %d; nothing to apply", cfg.Describe(), m.To)
		return
	}
	from := fmt.Sprintf("schema %d", m.From)
	if m.From == 0 {
		from = "no schema"
	}
	if len(m.Missing) > 0 {
		from += " without " + strings.Join(m.Missing, ", ")
	}
	out.Linef("lanes-index migrate: %s, found with %s", cfg.Describe(), from)
	for _, step := range m.Steps {
		verb := "applied"
		switch {
		case c.DryRun && step.Down:
			verb = "pending rollback of"
		case c.DryRun:
			verb = "pending"
		case step.Down:
			verb = "rolled back"
		}
		out.Linef("  %s %s", verb, step.File)
	}
	if c.DryRun {
		out.Linef("%d pending to reach schema %d - nothing written (--dry-run)", len(m.Steps), m.To)
	} else {
		out.Linef("now at schema %d", m.To)
	}
}
