package migrate

import (
	"context"
	"slices"

	"lanes-index/db/catalog"
	"lanes-index/internal/config"
	"lanes-index/internal/fault"
	"lanes-index/internal/lists"
	"lanes-index/internal/record"
	"lanes-index/internal/store/driver"
)

// Step is one of goose's migration files, run up or down.
type Step struct {
	File string
	Down bool
}

// Plan lists the repairs and the migration steps that bring a store to a schema.
type Plan struct {
	// From is the schema that the store has, or 0 if it has none. To is the schema that the plan leads to.
	From, To int64
	// Repairs are made before any of the Steps run.
	Repairs  []Repair
	Steps    []Step
	Warnings []string

	// currentVersion is the goose version that the store has before the plan runs.
	currentVersion int64
	// unrecordedVersions holds the goose versions that were applied, but whose rows goose's table has lost.
	unrecordedVersions []int64
}

// Empty reports whether the plan has no repairs and no steps.
func (p Plan) Empty() bool { return len(p.Repairs)+len(p.Steps) == 0 }

// Repaired returns the name of each thing that the plan's repairs put back.
func (p Plan) Repaired() []string {
	return lists.Map(p.Repairs, func(r Repair) string { return r.Name })
}

// Goal is the schema that a caller wants the store to have, with options for getting there.
type Goal struct {
	Schema int64
	// CheckViews has the plan compare each SQL view with the definition that the migrations give it. That takes too
	// long for a sync.
	CheckViews bool
	// ByPerson means that a person ran migrate. Nothing else may change the schema of a shared Postgres store.
	ByPerson bool
}

// Plan returns what Apply would do, or the error with which Apply would refuse. It changes nothing.
func (m *Migrator) Plan(ctx context.Context, goal Goal) (Plan, error) {
	plan, err := m.planWithoutPrivilegeCheck(ctx, goal)
	// The migrate command skips the search for tables that can lose rows, because it ends by comparing the whole store
	// with the migrations, which says more.
	if err == nil && !goal.ByPerson {
		err = m.checkNoTableCanLoseRows()
	}
	if err != nil || plan.Empty() {
		return plan, err
	}
	return plan, m.conn.CheckMayMigrate(m.alterableRelations())
}

// planWithoutPrivilegeCheck works out the plan for a goal, without checking that this connection's role may carry it
// out.
func (m *Migrator) planWithoutPrivilegeCheck(ctx context.Context, goal Goal) (Plan, error) {
	plan := Plan{To: goal.Schema}
	if m.canReadGooseTable {
		plan.unrecordedVersions = slices.DeleteFunc(m.versionsUpTo(m.versionShownByTables()), func(v int64) bool { return slices.Contains(m.recordedVersions, v) })
	}
	applied := slices.Concat(m.recordedVersions, m.versionsUpTo(m.versionShownByTables()))
	plan.currentVersion = slices.Max(append(applied, 0))
	if plan.currentVersion == 0 && m.Has("provenance") {
		// The Python indexer built this store, and the migration files of schema 1 adopt it.
		plan.currentVersion = m.lastVersionOf(1)
	}
	for _, f := range m.files {
		if f.version <= plan.currentVersion {
			plan.From = f.schema
		}
		if f.schema <= goal.Schema && !slices.Contains(applied, f.version) {
			plan.Steps = append(plan.Steps, Step{File: f.name})
		}
	}
	for _, f := range slices.Backward(m.files) {
		if f.schema > goal.Schema && slices.Contains(applied, f.version) {
			plan.Steps = append(plan.Steps, Step{File: f.name, Down: true})
		}
	}
	if m.cfg.Store == config.Postgres && !goal.ByPerson && plan.From > 0 && plan.From != plan.To && m.countTables().ours > 0 {
		return plan, fault.Refused.Errorf("%s has schema %d and this lanes-index writes schema %d, so nothing was written. The store is shared, so only "+
			"`lanes-index migrate` upgrades it: have its operator run that. The other workstations then need this version", m.cfg.Describe(), plan.From, plan.To)
	}
	if err := m.refuseIfUserObjectsInTheWay(ctx, plan); err != nil {
		return plan, err
	}
	var err error
	if plan.From > 0 && goal.CheckViews {
		m.attachments, err = m.conn.Attachments(ctx)
		if err != nil {
			return plan, err
		}
	}
	plan.Repairs, err = m.planRepairs(ctx, plan, goal.CheckViews)
	return plan, err
}

// versionShownByTables returns the goose version that the store must have reached, judging by which tables exist and by
// schema_version. It returns 0 if that is no later than schema 1. No migration up to that version may be applied again,
// even if goose's table has lost its row.
func (m *Migrator) versionShownByTables() int64 {
	version := m.countTables().newestVersion
	if first := slices.IndexFunc(m.files, func(f migrationFile) bool { return f.schema == m.statedSchema }); first >= 0 {
		version = max(version, m.files[first].version)
	}
	if version <= m.lastVersionOf(1) {
		return 0
	}
	return version
}

// alterableRelations returns the names of the tables and views that a migration may change. It leaves out the tables
// that only another program, the ledger, writes, since that program's role may own them.
func (m *Migrator) alterableRelations() []string {
	names := slices.DeleteFunc(m.tablesAndViews(), func(name string) bool {
		object, _ := m.firstDefinition(name)
		return object.Has("record_id") && !slices.Contains(record.Tables, record.Table(name))
	})
	return append(names, driver.GooseTable)
}

// relationsToLock returns the relations that a plan must lock, in the order in which readers lock them: schema_version,
// then the SQL views, then the other tables. A plan that only restores missing objects locks nothing, and so holds up
// no reader.
func (m *Migrator) relationsToLock(plan Plan) []string {
	var first, rest []string
	alterable := m.alterableRelations()
	for _, object := range m.catalog.At(plan.currentVersion) {
		redefined := slices.ContainsFunc(plan.Repairs, func(r Repair) bool { return r.object == object.Name })
		switch {
		case !m.Has(object.Name) || !slices.Contains(alterable, object.Name) || len(plan.Steps) == 0 && !redefined:
		case object.Name == driver.VersionTable, object.Kind == catalog.View:
			first = append(first, object.Name)
		default:
			rest = append(rest, object.Name)
		}
	}
	return append(first, rest...)
}
