package migrate

import (
	"context"
	"fmt"
	"slices"
	"time"

	"lanes-index/db/catalog"
	"lanes-index/internal/record"
	"lanes-index/internal/register"
	"lanes-index/internal/store/driver"
)

// Repair puts back something that the store should have had. It holds SQL as text, since a script or a person may run
// that SQL instead of this program.
type Repair struct {
	Name string

	// object names the relation that the repair is about, or is empty. problem says what is wrong, for a person.
	object, problem string
	statements      []string
	// created names the tables and views that the repair builds, which then need an owner and grants. remade names the
	// other relations that the repair puts right.
	created, remade []string
}

// planRepairs returns the repairs that the store needs, in the order in which they must run: the table derivations, the
// other tables, the SQL indexes, the SQL views, and last the rows of schema_version and of goose's table.
func (m *Migrator) planRepairs(ctx context.Context, plan Plan, checkViews bool) (planRepairs []Repair, err error) {
	wanted := m.catalog.At(plan.currentVersion)
	var found []catalog.Object
	if checkViews && len(wanted) > 0 {
		found, err = m.conn.Describe(ctx)
		if err != nil {
			return nil, err
		}
	}
	for _, object := range wanted {
		view, _ := catalog.Find(found, object.Name)
		switch {
		case !m.Has(object.Name):
			planRepairs = append(planRepairs, m.repairByRestoring(object, wanted))
		case object.Kind == catalog.View && view.Kind == catalog.View:
			intact, err := m.conn.ViewIsIntact(ctx, object)
			if err != nil {
				return nil, err
			}
			if !intact || !sameColumns(view, object) {
				planRepairs = append(planRepairs, m.repairByReplacingView(view, object, wanted))
			}
		}
	}
	if plan.From > 0 && m.statedSchema != plan.From {
		planRepairs = append(planRepairs, m.repairOfSchemaVersionRow(plan.From))
	}
	// This repair has no statements, because runGoose inserts the missing rows.
	if len(plan.unrecordedVersions) > 0 {
		planRepairs = append(planRepairs, Repair{Name: "the rows of " + driver.GooseTable, problem: "some rows are missing"})
	}
	return planRepairs, nil
}

// repairByRestoring returns a repair that creates a missing table, index or view. For a table, the repair also records
// that the table's sources have lost rows.
func (m *Migrator) repairByRestoring(object catalog.Object, ours []catalog.Object) Repair {
	repair := Repair{Name: object.Name, object: object.Name, problem: "the " + string(object.Kind) + " is missing", statements: object.Statements()}
	if object.Kind != catalog.Index {
		repair.created = []string{object.Name}
	}
	if object.Kind == catalog.Table {
		repair.statements = append(repair.statements, m.rowsLostStatements(object, ours)...)
	}
	return repair
}

// rowsLostStatements returns the statement that records that a table may have lost rows. Reads then refuse each source
// that uses the table, until that source has been synced. The sources keep their provenance, so that a sync cannot take
// them back to an older commit. Schema 1 has nowhere to record the loss and gets no statement, but reads refuse that
// schema anyway.
func (m *Migrator) rowsLostStatements(table catalog.Object, ours []catalog.Object) []string {
	_, canNote := catalog.Find(ours, "derivations")
	for _, kind := range []string{record.RegisterSource, record.InventorySource} {
		if slices.Contains(record.TablesOf(kind), record.Table(table.Name)) && m.Has("provenance") && canNote {
			return []string{"INSERT INTO derivations (source, commit_sha, version, revision, rows_lost, memo) " +
				"SELECT source, '', 0, 1, 1, '' FROM provenance WHERE source LIKE '" + kind + "%' " +
				"ON CONFLICT (source) DO UPDATE SET commit_sha = '', revision = derivations.revision + 1, rows_lost = 1"}
		}
	}
	return nil
}

func sameColumns(a, b catalog.Object) bool {
	return slices.EqualFunc(a.Columns, b.Columns, func(x, y catalog.Column) bool { return x.Name == y.Name && x.Type == y.Type })
}

// repairByReplacingView returns a repair that gives an SQL view its right definition, and keeps its grants. On
// Postgres, a view whose columns are right is replaced in place, so that the views which users built on it stay. On
// SQLite, the view is always dropped and made again, which leaves the users' views alone.
func (m *Migrator) repairByReplacingView(found, view catalog.Object, ours []catalog.Object) Repair {
	repair := Repair{Name: "the definition of " + view.Name, object: view.Name, problem: "the view is defined otherwise"}
	if len(view.Columns) > 0 && sameColumns(found, view) {
		repair.statements = []string{"CREATE OR REPLACE" + view.Create[0][len("CREATE"):]}
		return repair
	}
	views := m.withDependentViews(view, ours)
	// Each view is listed after the views that it reads, so it is dropped before them and made after them.
	for _, each := range views {
		repair.statements = slices.Concat([]string{"DROP VIEW " + each.Name}, repair.statements, each.Statements(), m.regrantStatements(each))
	}
	repair.created = namesOf(views)
	return repair
}

// regrantStatements returns the statements that give the relations their present grants again, once they have been made
// anew.
func (m *Migrator) regrantStatements(relations ...catalog.Object) (statements []string) {
	for _, attachment := range m.attachments {
		relation, isAmong := catalog.Find(relations, attachment.Relation)
		if isAmong && attachment.Kind == driver.Privilege && (attachment.Part == "" || relation.Has(attachment.Part)) {
			statements = append(statements, attachment.PutBack)
		}
	}
	return statements
}

// withDependentViews returns the given SQL view, followed by each view in ours that the store has and that reads the
// given view, directly or not.
func (m *Migrator) withDependentViews(view catalog.Object, ours []catalog.Object) []catalog.Object {
	views := []catalog.Object{view}
	for _, other := range ours {
		readsOne := slices.ContainsFunc(views, func(read catalog.Object) bool { return mentions(other.Create[0], read.Name) })
		if other.Kind == catalog.View && other.Name != view.Name && readsOne && m.hasView(other.Name) {
			views = append(views, other)
		}
	}
	return views
}

func (m *Migrator) hasView(name string) bool {
	return slices.ContainsFunc(m.relations, func(r driver.Relation) bool { return r.Name == name && r.Kind == catalog.View })
}

// repairOfSchemaVersionRow returns a repair that makes schema_version hold the given schema number.
func (m *Migrator) repairOfSchemaVersionRow(schema int64) Repair {
	repair := Repair{Name: "the row of " + driver.VersionTable, problem: fmt.Sprint("it does not say ", schema)}
	// Delete only if there is a row, since a Postgres publication may refuse even a DELETE that matches nothing.
	if m.statedSchema != 0 {
		repair.statements = []string{"DELETE FROM " + driver.VersionTable}
	}
	repair.statements = append(repair.statements,
		fmt.Sprintf("INSERT INTO %s (version, applied_utc) VALUES (%d, '%s')", driver.VersionTable, schema, register.Stamp(time.Now())))
	return repair
}
