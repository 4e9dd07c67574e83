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

// Repair puts back something that the store should have had. It is SQL as text, since a script or a person may be the one to run it.
type Repair struct {
	Name string

	// object is the relation that it is about, if it is about one.
	object, problem string
	statements      []string
	// created has the tables and views that it builds, which then need an owner and grants. remade has the other relations that it puts right.
	created, remade []string
}

// repairs lists tables, of which derivations is the first, then indexes, then views, and then rows.
func (m *Migrator) repairs(ctx context.Context, plan Plan, checkViews bool) (repairs []Repair, err error) {
	wanted := m.catalog.At(plan.version)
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
			repairs = append(repairs, m.restoring(object, wanted))
		case object.Kind == catalog.View && view.Kind == catalog.View:
			intact, err := m.conn.ViewIsIntact(ctx, object)
			if err != nil {
				return nil, err
			}
			if !intact || !sameColumns(view, object) {
				repairs = append(repairs, m.replacing(view, object, wanted))
			}
		}
	}
	if plan.From > 0 && m.stated != plan.From {
		repairs = append(repairs, m.restating(plan.From))
	}
	if len(plan.unrecorded) > 0 { // goose writes these
		repairs = append(repairs, Repair{Name: "the rows of " + driver.GooseTable, problem: "some rows are missing"})
	}
	return repairs, nil
}

func (m *Migrator) restoring(object catalog.Object, ours []catalog.Object) Repair {
	repair := Repair{Name: object.Name, object: object.Name, problem: "the " + string(object.Kind) + " is missing", statements: object.Statements()}
	if object.Kind != catalog.Index {
		repair.created = []string{object.Name}
	}
	if object.Kind == catalog.Table {
		repair.statements = append(repair.statements, m.markRowsLost(object, ours)...)
	}
	return repair
}

// markRowsLost keeps a table that may have lost rows from being believed until each of its sources has been synced.
// Their provenance stays, so they cannot fall back. A store of schema 1 has nowhere to note it, and no source there is believed.
func (m *Migrator) markRowsLost(table catalog.Object, ours []catalog.Object) []string {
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

// replacing gives a view its right definition, and keeps its grants. Where its columns are right it is not dropped,
// so that views which people built on it stay. SQLite lists no columns for a view, and lets those stay anyway.
func (m *Migrator) replacing(found, view catalog.Object, ours []catalog.Object) Repair {
	repair := Repair{Name: "the definition of " + view.Name, object: view.Name, problem: "the view is defined otherwise"}
	if len(view.Columns) > 0 && sameColumns(found, view) {
		repair.statements = []string{"CREATE OR REPLACE" + view.Create[0][len("CREATE"):]}
		return repair
	}
	views := m.withViewsOnIt(view, ours)
	for _, each := range views { // Each comes after the views that it reads, so it is dropped before them and made after them.
		repair.statements = slices.Concat([]string{"DROP VIEW " + each.Name}, repair.statements, each.Statements(), m.grantsOn(each))
	}
	repair.created = namesOf(views)
	return repair
}

// grantsOn returns the statements that give some relations the grants that they have now, once they have been made anew.
func (m *Migrator) grantsOn(relations ...catalog.Object) (statements []string) {
	for _, attachment := range m.attachments {
		relation, isAmong := catalog.Find(relations, attachment.Relation)
		if isAmong && attachment.Kind == driver.Privilege && (attachment.Part == "" || relation.Has(attachment.Part)) {
			statements = append(statements, attachment.PutBack)
		}
	}
	return statements
}

// withViewsOnIt lists one of our views, and those of ours in the store that read it.
func (m *Migrator) withViewsOnIt(view catalog.Object, ours []catalog.Object) []catalog.Object {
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

func (m *Migrator) restating(schema int64) Repair {
	repair := Repair{Name: "the row of " + driver.VersionTable, problem: fmt.Sprint("it does not say ", schema)}
	if m.stated != 0 { // a publication may refuse even a DELETE of nothing
		repair.statements = []string{"DELETE FROM " + driver.VersionTable}
	}
	repair.statements = append(repair.statements,
		fmt.Sprintf("INSERT INTO %s (version, applied_utc) VALUES (%d, '%s')", driver.VersionTable, schema, register.Stamp(time.Now())))
	return repair
}
