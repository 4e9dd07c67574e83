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

// Step is one goose file, run in one direction.
type Step struct {
	File string
	Down bool
}

// Plan is what brings a store to a schema.
type Plan struct {
	From, To int64 // From is 0 for a store with no schema
	// Repairs are made before any step.
	Repairs  []Repair
	Steps    []Step
	Warnings []string

	version    int64   // goose's, as the store has it now
	unrecorded []int64 // versions that were applied, and that goose's table has lost
}

// Empty reports whether there is nothing to do.
func (p Plan) Empty() bool { return len(p.Repairs)+len(p.Steps) == 0 }

// Repaired names what the store should have had.
func (p Plan) Repaired() []string {
	return lists.Map(p.Repairs, func(r Repair) string { return r.Name })
}

// Goal is what a caller wants of the store.
type Goal struct {
	Schema int64
	// CheckViews compares each view with its definition, which a sync has no time for.
	CheckViews bool
	// Asked means that a person ran migrate. Nothing else may change the schema of a store that is everybody's.
	Asked bool
}

// Plan says what Apply would do, or why it would refuse. It changes nothing.
func (m *Migrator) Plan(ctx context.Context, goal Goal) (Plan, error) {
	plan, err := m.planForAnyRole(ctx, goal)
	if err == nil && !goal.Asked { // A person's migrate ends with the check, which says more.
		err = m.checkRowsAreSafe()
	}
	if err != nil || plan.Empty() {
		return plan, err
	}
	return plan, m.conn.CheckMayMigrate(m.altered())
}

// planForAnyRole is Plan for a role that need not be the one to carry it out.
func (m *Migrator) planForAnyRole(ctx context.Context, goal Goal) (Plan, error) {
	plan := Plan{To: goal.Schema}
	if m.sawRecords {
		plan.unrecorded = slices.DeleteFunc(m.versionsUpTo(m.evidentVersion()), func(v int64) bool { return slices.Contains(m.recorded, v) })
	}
	applied := slices.Concat(m.recorded, m.versionsUpTo(m.evidentVersion()))
	plan.version = slices.Max(append(applied, 0))
	if plan.version == 0 && m.Has("provenance") {
		plan.version = m.lastOf(1) // the Python indexer's store, which schema 1's files adopt
	}
	for _, f := range m.files {
		if f.version <= plan.version {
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
	if m.cfg.Store == config.Postgres && !goal.Asked && plan.From > 0 && plan.From != plan.To && m.takeCensus().ours > 0 {
		return plan, fault.Refused.Errorf("%s has schema %d and this lanes-index writes schema %d, so nothing was written. The store is shared, so only "+
			"`lanes-index migrate` upgrades it: have its operator run that. The other workstations then need this version", m.cfg.Describe(), plan.From, plan.To)
	}
	if err := m.refuseWhatIsInTheWay(ctx, plan); err != nil {
		return plan, err
	}
	var err error
	if plan.From > 0 && goal.CheckViews {
		m.attachments, err = m.conn.Attachments(ctx)
		if err != nil {
			return plan, err
		}
	}
	plan.Repairs, err = m.repairs(ctx, plan, goal.CheckViews)
	return plan, err
}

// evidentVersion is the goose version that the store's own tables show it to have reached
// after schema 1. No Up to there may run again, whatever became of goose's record of it.
func (m *Migrator) evidentVersion() int64 {
	version := m.takeCensus().newest
	if first := slices.IndexFunc(m.files, func(f file) bool { return f.schema == m.stated }); first >= 0 {
		version = max(version, m.files[first].version)
	}
	if version <= m.lastOf(1) {
		return 0
	}
	return version
}

// altered lists what a migration may change. The ledger's tables may have their own writer for an owner.
func (m *Migrator) altered() []string {
	names := slices.DeleteFunc(m.tablesAndViews(), func(name string) bool {
		object, _ := m.firstDefinition(name)
		return object.Has("record_id") && !slices.Contains(record.Tables, record.Table(name))
	})
	return append(names, driver.GooseTable)
}

// locked lists what a plan must have to itself, in the order in which readers take them: our own start
// with the version, and a view comes before its tables. Restoring what is missing holds up no reader.
func (m *Migrator) locked(plan Plan) []string {
	var first, then []string
	altered := m.altered()
	for _, object := range m.catalog.At(plan.version) {
		redefined := slices.ContainsFunc(plan.Repairs, func(r Repair) bool { return r.object == object.Name })
		switch {
		case !m.Has(object.Name) || !slices.Contains(altered, object.Name) || len(plan.Steps) == 0 && !redefined:
		case object.Name == driver.VersionTable, object.Kind == catalog.View:
			first = append(first, object.Name)
		default:
			then = append(then, object.Name)
		}
	}
	return append(first, then...)
}
