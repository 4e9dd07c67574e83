package migrate

import (
	"context"
	"slices"

	"lanes-index/db/catalog"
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
	// Repairs names what the store should have had, and is restored before any step.
	Repairs  []string
	Steps    []Step
	Warnings []string

	restore    []catalog.Object
	unrecorded []int64 // versions that were applied, and that goose's table has lost
}

// Empty reports whether there is nothing to do.
func (p Plan) Empty() bool { return len(p.Repairs)+len(p.Steps) == 0 }

// Goal is what a caller wants of the store.
type Goal struct {
	Schema int64
	// CheckViews compares each view with its definition, which a sync has no time for.
	CheckViews bool
}

// Plan says what Apply would do, or why it would refuse. It changes nothing.
func (m *Migrator) Plan(ctx context.Context, goal Goal) (Plan, error) {
	plan := Plan{To: goal.Schema}
	if m.sawRecords {
		plan.unrecorded = slices.DeleteFunc(m.versionsUpTo(m.evidentVersion()), func(v int64) bool { return slices.Contains(m.recorded, v) })
	}
	applied := slices.Concat(m.recorded, m.versionsUpTo(m.evidentVersion()))
	at := slices.Max(append(applied, 0))
	if at == 0 && m.Has("provenance") {
		at = m.lastOf(1) // the Python indexer's store, which schema 1's files adopt
	}
	for _, f := range m.files {
		if f.version <= at {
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
	if err := m.planRepairs(ctx, &plan, at, goal.CheckViews); err != nil || plan.Empty() {
		return plan, err
	}
	return plan, m.conn.CheckMayMigrate(m.altered())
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

func (m *Migrator) planRepairs(ctx context.Context, plan *Plan, version int64, checkViews bool) error {
	var indexes []string
	for _, object := range m.catalog.At(version) {
		name, intact := object.Name, m.Has(object.Name)
		if intact && checkViews && object.Kind == catalog.View && len(plan.restore) == 0 {
			var err error
			intact, err = m.conn.ViewIsIntact(ctx, object)
			if err != nil {
				return err
			}
			name = "the definition of " + name
		}
		if intact {
			continue
		}
		plan.restore = append(plan.restore, object)
		if object.Kind == catalog.Index {
			indexes = append(indexes, name)
		} else {
			plan.Repairs = append(plan.Repairs, name)
		}
	}
	plan.Repairs = append(plan.Repairs, indexes...)
	if m.Has(versionTable) && m.stated != plan.From {
		plan.Repairs = append(plan.Repairs, "the row of "+versionTable)
	}
	if len(plan.unrecorded) > 0 {
		plan.Repairs = append(plan.Repairs, "the rows of "+driver.GooseTable)
	}
	return nil
}

// altered lists what a migration may change. The ledger's tables may have their own writer for an owner.
func (m *Migrator) altered() []string {
	names := slices.DeleteFunc(m.tablesAndViews(), func(name string) bool {
		object, _ := m.firstDefinition(name)
		return slices.Contains(object.Columns, "record_id") && !slices.Contains(record.Tables, record.Table(name))
	})
	return append(names, driver.GooseTable)
}
