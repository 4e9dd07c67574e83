package migrate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"lanes-index/db/catalog"
	"lanes-index/internal/lists"
	"lanes-index/internal/record"
	"lanes-index/internal/store/driver"
)

// Findings are how a store differs from what the migrations build.
type Findings struct {
	Plan
	// Drift has what is wrong with the schema that the store has, in the order in which to mend it. The steps that it lacks are in Plan.
	Drift []driver.Difference
	// Roles has what is wrong with the reader's privileges and the writer's.
	Roles []driver.Difference
	Notes []string
}

// Check inspects the store afresh and compares it with the catalog. It changes nothing, and needs no privilege that a reader lacks.
func (m *Migrator) Check(ctx context.Context, schema int64) (found Findings, err error) {
	found.To = schema
	failure := m.inspect(ctx)
	isBlind := errors.Is(failure, driver.ErrPrivilege)
	if failure != nil && !isBlind {
		return found, failure
	}
	written := append(lists.Map(record.Tables, func(table record.Table) string { return string(table) }), "provenance", "derivations", "source_checks")
	found.Roles, found.Notes, err = m.conn.CheckRoles(ctx, m.present(), written)
	if isBlind && len(found.Roles) > 0 {
		found.Notes = append(found.Notes, "the rest cannot be checked until the reader can read "+driver.VersionTable)
		return found, err
	}
	if err := cmp.Or(err, failure); err != nil {
		return found, err
	}
	found.Plan, err = m.plan(ctx, Goal{Schema: schema, CheckViews: true, Asked: true})
	if err != nil {
		return found, err
	}
	described, err := m.conn.Describe(ctx)
	c := comparison{m, described, m.catalog.At(found.version)}
	for _, wanted := range c.wanted {
		found.Drift = append(found.Drift, c.differences(wanted, found.Repairs)...)
	}
	for _, repair := range lists.Where(found.Repairs, func(r Repair) bool { return r.object == "" }) {
		found.Drift = append(found.Drift, driver.Difference{Object: repair.Name, Problem: repair.problem, Fix: Command(schema)})
	}
	return found, err
}

// Command is the one that takes a store to a schema.
func Command(schema int64) string {
	if schema != record.Schema {
		return fmt.Sprint("lanes-index migrate --to ", schema)
	}
	return "lanes-index migrate"
}

// comparison is a store's relations, and those that it should have.
type comparison struct {
	*Migrator
	found, wanted []catalog.Object
}

func (c comparison) difference(object, problem string, repair Repair) driver.Difference {
	return driver.Difference{Object: object, Problem: problem, Fix: c.conn.Fix(repair.statements, repair.created)}
}

func (c comparison) differences(wanted catalog.Object, repairs []Repair) []driver.Difference {
	if at := slices.IndexFunc(repairs, func(r Repair) bool { return r.object == wanted.Name }); at >= 0 {
		return []driver.Difference{c.difference(wanted.Name, repairs[at].problem, repairs[at])}
	}
	found, _ := catalog.Find(c.found, wanted.Name)
	again := c.restoring(wanted, c.wanted)
	switch {
	case found.Kind == "": // it has been dropped since it was listed
	case found.Kind != wanted.Kind:
		aside := "DROP " + strings.ToUpper(string(found.Kind)) + " " + found.Name
		if found.Kind == catalog.Table { // whose rows may be somebody's
			aside = "ALTER TABLE " + found.Name + " RENAME TO " + found.Name + "_set_aside"
		}
		again.statements = slices.Insert(again.statements, 0, aside)
		return []driver.Difference{c.difference(wanted.Name, fmt.Sprintf("it is a %s, and should be a %s", found.Kind, wanted.Kind), again)}
	case wanted.Kind == catalog.Index && !strings.EqualFold(bare(found.Create[0]), bare(wanted.Create[0])):
		again.statements = slices.Insert(again.statements, 0, "DROP INDEX "+found.Name)
		return []driver.Difference{c.difference(wanted.Name, "the index is defined otherwise: "+found.Create[0], again)}
	case wanted.Kind == catalog.Table:
		return c.tableDifferences(found, wanted)
	}
	return nil
}

// bare leaves out of a definition what only its typist chose.
func bare(definition string) string {
	return strings.Join(strings.Fields(strings.ReplaceAll(definition, `"`, "")), "")
}

func afterName(column catalog.Column) string {
	return strings.TrimPrefix(column.Definition(), column.Name+" ")
}

func (c comparison) tableDifferences(found, wanted catalog.Object) (differences []driver.Difference) {
	add := func(column, problem string) {
		drift := driver.Drift{Found: found, Wanted: wanted, Column: column}
		drift.Indexes = lists.Where(c.found, func(o catalog.Object) bool { return o.Table == wanted.Name })
		drift.Views = c.viewsOn(c.wanted, func(view catalog.Object) bool {
			return mentions(view.Create[0], wanted.Name) && mentions(view.Create[0], column)
		})
		repair := Repair{statements: c.conn.Mend(drift)}
		repair.created = lists.Where(namesOf(drift.Views), func(view string) bool { return slices.Contains(repair.statements, "DROP VIEW "+view) })
		if column != "" && !found.Has(column) {
			repair.statements = append(repair.statements, c.markRowsLost(wanted, c.wanted)...)
		}
		differences = append(differences, c.difference(strings.TrimSuffix(wanted.Name+"."+column, "."), problem, repair))
	}
	for _, column := range wanted.Columns {
		have, exists := found.Column(column.Name)
		if slices.Contains(found.Key, have.Name) && column.NotNull { // SQLite would allow NULL there, but nothing writes one
			have.NotNull = true
		}
		have.Name = column.Name
		switch {
		case !exists:
			add(column.Name, "the column is missing")
		case have.Definition() != column.Definition():
			add(column.Name, fmt.Sprintf("the column is %s, and should be %s", afterName(have), afterName(column)))
		}
	}
	for _, column := range lists.Where(found.Names(), func(name string) bool { return !wanted.Has(name) }) {
		add(column, "it is a column too many, whose values the fix drops")
	}
	if len(found.Key) == 0 && len(wanted.Key) > 0 {
		add("", "the primary key is missing")
	} else if !slices.EqualFunc(found.Key, wanted.Key, strings.EqualFold) {
		add("", fmt.Sprintf("the primary key is (%s), and should be (%s)", strings.Join(found.Key, ", "), strings.Join(wanted.Key, ", ")))
	}
	return differences
}
