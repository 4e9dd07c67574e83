package migrate

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"lanes-index/db/catalog"
	"lanes-index/internal/lists"
	"lanes-index/internal/store/driver"
)

// comparison holds the relations found in a store beside the relations that the store should have, and collects the
// differences.
type comparison struct {
	*Migrator
	found, wanted []catalog.Object
	repairs       []Repair
	additions     []driver.TableAddition
	dependents    []driver.Dependent

	differences []driver.Difference
	// mendedBy maps the name of a relation to the Object of an earlier difference whose fix makes that relation anew.
	mendedBy map[string]string
}

// compare returns how the store differs from what the migrations build, in an order in which each fix can run once the
// earlier fixes have run.
func (m *Migrator) compare(ctx context.Context, plan Plan) ([]driver.Difference, error) {
	c := &comparison{Migrator: m, wanted: m.catalog.At(plan.currentVersion), repairs: plan.Repairs, mendedBy: map[string]string{}}
	var describeErr, additionsErr, dependentsErr error
	c.found, describeErr = m.conn.Describe(ctx)
	c.additions, additionsErr = m.conn.Additions(ctx, c.wanted)
	c.dependents, dependentsErr = m.conn.Dependents(ctx)
	if err := errors.Join(describeErr, additionsErr, dependentsErr); err != nil {
		return nil, err
	}
	c.additions = append(c.additions, c.riskyUserIndexes()...)

	tables := lists.Where(c.wanted, func(object catalog.Object) bool { return object.Kind == catalog.Table })
	for _, table := range tables {
		c.compareRelation(table)
	}
	for _, addition := range c.additions {
		c.reportAddition(addition, tables)
	}
	c.compareTableDefinitions(tables)
	for _, indexOrView := range c.wanted[len(tables):] {
		c.compareRelation(indexOrView)
	}
	if slices.Contains(c.brokenVersionTables, driver.GooseTable) {
		c.report(driver.GooseTable, "it lacks a column that goose needs", Repair{statements: []string{"DROP TABLE " + driver.GooseTable}})
	}
	for _, repair := range lists.Where(plan.Repairs, func(r Repair) bool { return r.object == "" }) {
		c.differences = append(c.differences, driver.Difference{Object: repair.Name, Problem: repair.problem, Fix: Command(plan.To)})
	}
	return c.differences, nil
}

// report adds a difference about a relation or one of its columns. If an earlier fix makes that relation anew, the new
// difference only refers to that fix.
func (c *comparison) report(object, problem string, repair Repair) {
	relation, _, _ := strings.Cut(object, ".")
	if earlier, isMended := c.mendedBy[relation]; isMended {
		c.differences = append(c.differences, driver.Difference{Object: object, Problem: problem, Fix: "-- The fix of " + earlier + " mends this too."})
		return
	}
	problem += c.describeEffectOnViews(repair)
	c.differences = append(c.differences, driver.Difference{Object: object, Problem: problem, Fix: c.conn.Fix(repair.statements, repair.created)})
	for _, name := range slices.Concat(repair.created, repair.remade) {
		c.mendedBy[name] = object
	}
}

// compareRelation reports a relation that is missing or of the wrong kind, and an index or a view whose definition is
// wrong.
func (c *comparison) compareRelation(wanted catalog.Object) {
	if at := slices.IndexFunc(c.repairs, func(r Repair) bool { return r.object == wanted.Name }); at >= 0 {
		c.report(wanted.Name, c.repairs[at].problem, c.repairs[at])
		return
	}
	found, exists := catalog.Find(c.found, wanted.Name)
	repair := c.repairByRestoring(wanted, c.wanted)
	switch {
	case !exists:
		// The name belongs to the SQL index behind a user's constraint. That constraint is reported separately.
	case found.Kind != wanted.Kind:
		repair.statements = append(c.conn.SetAside(found, c.nameToSetAside(found.Name)), repair.statements...)
		// The views that read the relation would otherwise follow it to its new name.
		c.remakeViewsThatRead(&repair, wanted.Name)
		c.report(wanted.Name, fmt.Sprintf("it is a %s, and should be a %s", found.Kind, wanted.Kind), repair)
	case wanted.Kind == catalog.Index && !strings.EqualFold(withoutQuotesAndSpaces(found.Create[0]), withoutQuotesAndSpaces(wanted.Create[0])):
		repair.statements = slices.Insert(repair.statements, 0, "DROP INDEX "+found.Name)
		if table, isOurs := catalog.Find(c.wanted, found.Table); isOurs && isUnique(found) {
			repair.statements = append(repair.statements, c.rowsLostStatements(table, c.wanted)...)
		}
		c.report(wanted.Name, "the index is defined otherwise: "+found.Create[0], repair)
	}
}

// nameToSetAside returns an unused name, such as lanes_set_aside, under which to keep an old relation.
func (c *comparison) nameToSetAside(relation string) string {
	name := relation + "_set_aside"
	for n := 2; c.Has(name); n++ {
		name = fmt.Sprint(relation, "_set_aside_", n)
	}
	return name
}

// remakeViewsThatRead extends a repair so that each of our SQL views which reads one of the given relations gets its
// right definition again.
func (c *comparison) remakeViewsThatRead(repair *Repair, relations ...string) {
	for _, view := range c.wanted {
		reads := func(relation string) bool {
			isAttached := func(a driver.Attachment) bool {
				return a.Kind == driver.ReadingView && a.Relation == relation && a.Part == view.Name
			}
			return relation != view.Name && mentions(view.Create[0], relation) || slices.ContainsFunc(c.attachments, isAttached)
		}
		if view.Kind == catalog.View && c.hasView(view.Name) && !slices.Contains(repair.created, view.Name) && slices.ContainsFunc(relations, reads) {
			found, _ := catalog.Find(c.found, view.Name)
			replaced := c.repairByReplacingView(found, view, c.wanted)
			repair.statements = append(repair.statements, replaced.statements...)
			repair.created, repair.remade = append(repair.created, replaced.created...), append(repair.remade, view.Name)
		}
	}
}

// withoutQuotesAndSpaces returns a definition without its double quotes and white space, which do not affect its
// meaning.
func withoutQuotesAndSpaces(definition string) string {
	return strings.Join(strings.Fields(strings.ReplaceAll(definition, `"`, "")), "")
}
