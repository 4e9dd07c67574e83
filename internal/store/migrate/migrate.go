package migrate

import (
	"context"
	"slices"
	"time"

	"lanes-index/db/catalog"
	"lanes-index/internal/config"
	"lanes-index/internal/record"
	"lanes-index/internal/register"
	"lanes-index/internal/store/driver"
)

// Apply brings the store to a goal and lets the reader read it, all in one transaction.
// It calls locked once it has the store to itself.
func (m *Migrator) Apply(ctx context.Context, goal Goal, locked func()) (Plan, error) {
	if err := m.conn.BeforeMigrating(ctx); err != nil {
		return Plan{}, err
	}
	plan, err := m.applyInTransaction(ctx, goal, locked)
	if err != nil {
		m.conn.Rollback()
		return Plan{}, m.conn.ExplainFailedMigration(ctx, err)
	}
	return plan, nil
}

func (m *Migrator) applyInTransaction(ctx context.Context, goal Goal, locked func()) (Plan, error) {
	if err := m.conn.Begin(ctx, driver.Exclusive); err != nil {
		return Plan{}, err
	}
	// Another process may have migrated while we waited for our turn.
	if err := m.Inspect(ctx); err != nil {
		return Plan{}, err
	}
	locked()
	plan, err := m.Plan(ctx, goal)
	if err == nil && !plan.Empty() {
		err = m.carryOut(ctx, plan)
	}
	if err != nil {
		return plan, err
	}
	plan.Warnings, err = m.conn.GrantReader(ctx, m.tablesAndViews())
	if err != nil {
		return plan, err
	}
	return plan, m.conn.Commit(ctx)
}

func (m *Migrator) carryOut(ctx context.Context, plan Plan) error {
	if m.Has(driver.GooseTable) {
		if err := m.conn.CheckReadable([]string{driver.GooseTable}); err != nil {
			return err
		}
	}
	for _, object := range plan.restore {
		if err := m.restore(ctx, object); err != nil {
			return err
		}
	}
	if err := m.runGoose(ctx, plan); err != nil {
		return err
	}
	if err := m.stateSchema(ctx, plan.To); err != nil {
		return err
	}
	return m.invalidate(ctx, plan)
}

func (m *Migrator) restore(ctx context.Context, object catalog.Object) error {
	statements := object.Create
	if object.Kind == catalog.View && m.Has(object.Name) {
		statements = slices.Concat([]string{"DROP VIEW " + object.Name}, statements)
		columns, err := m.conn.ColumnsByTable(ctx)
		if err != nil {
			return err
		}
		// Replacing it keeps the grants on it and the views that people built on it, but cannot change its columns.
		if m.cfg.Store == config.Postgres && slices.Equal(columns[object.Name], object.Columns) {
			statements = []string{"CREATE OR REPLACE" + object.Create[0][len("CREATE"):]}
		}
	}
	for _, statement := range statements {
		if err := m.conn.Execute(ctx, statement); err != nil {
			return err
		}
	}
	return nil
}

// stateSchema inspects the store again, and mends the row of schema_version if the steps did not.
func (m *Migrator) stateSchema(ctx context.Context, schema int64) error {
	var err error
	m.relations, err = m.conn.Relations(ctx)
	if err != nil {
		return err
	}
	if err := m.readVersions(ctx); err != nil || m.stated == schema {
		return err
	}
	if m.stated != 0 {
		if err := m.conn.DeleteSchemaVersion(ctx); err != nil {
			return err
		}
	}
	m.stated = schema
	return m.conn.InsertSchemaVersion(ctx, schema, register.Stamp(time.Now()))
}

// invalidate makes each source that a step or a dropped table touched derive again. Its
// provenance stays, so it cannot fall back. A dropped index or view costs no source anything.
func (m *Migrator) invalidate(ctx context.Context, plan Plan) error {
	if !m.Has("derivations") {
		return nil
	}
	sources, err := m.conn.ListProvenance(ctx)
	if err != nil {
		return err
	}
	for _, source := range sources {
		tables := record.TablesOf(source.Source)
		var rowsMissing int64
		if slices.ContainsFunc(plan.restore, func(missing catalog.Object) bool { return slices.Contains(tables, record.Table(missing.Name)) }) {
			rowsMissing = 1
		}
		if len(tables) == 0 || rowsMissing == 0 && len(plan.Steps) == 0 {
			continue
		}
		if err := m.conn.InvalidateDerivation(ctx, source.Source, rowsMissing); err != nil {
			return err
		}
	}
	return nil
}
