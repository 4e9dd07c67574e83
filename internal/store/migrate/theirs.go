package migrate

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"lanes-index/db/catalog"
	"lanes-index/internal/lists"
	"lanes-index/internal/store/driver"
)

// This file keeps a migration from dropping or breaking what users have built in the store.

// mentions reports whether an SQL definition contains a name as a whole word, ignoring case.
func mentions(definition, name string) bool {
	return regexp.MustCompile(`(?i)\b` + regexp.QuoteMeta(name) + `\b`).MatchString(definition)
}

// refuseIfUserObjectsInTheWay fails if a user's object has a name that the plan's steps need, or depends on a relation
// or a column that the steps would drop.
func (m *Migrator) refuseIfUserObjectsInTheWay(ctx context.Context, plan Plan) error {
	if plan.From == 0 || len(plan.Steps) == 0 {
		return nil
	}
	found, err := m.conn.Describe(ctx)
	if err != nil {
		return err
	}
	before, after := m.catalog.At(plan.currentVersion), m.catalog.At(m.lastVersionOf(plan.To))
	var obstacles []string
	for _, object := range found {
		_, wasOurs := catalog.Find(before, object.Name)
		needed, isNeeded := catalog.Find(after, object.Name)
		switch {
		case wasOurs:
		case isNeeded && needed.Since > m.lastVersionOf(2):
			// The migrations of schemas 1 and 2 adopt an object that already has a name which they need. So only a name
			// that a later schema needs can clash.
			obstacles = append(obstacles, string(object.Kind)+" "+object.Name+", whose name the new schema needs, unless you rename it")
		case object.Kind == catalog.Index && !m.isBuiltByMigrations(object.Name) && dropsRelationOrUsedColumn(object.Table, before, after, columnMatcherOfIndex(object)):
			obstacles = append(obstacles, "index "+object.Name+" on "+object.Table)
		}
	}
	dependents, err := m.conn.Dependents(ctx)
	for _, d := range dependents {
		_, isOurs := catalog.Find(before, d.View)
		if !isOurs && dropsRelationOrUsedColumn(d.Relation, before, after, func(column string) bool { return column == d.Column }) {
			obstacles = append(obstacles, d.Description+", which depends on "+d.Relation)
		}
	}
	if len(obstacles) > 0 {
		return driver.UserObjectsInTheWayError(strings.Join(slices.Compact(obstacles), "; "))
	}
	return err
}

// dropsRelationOrUsedColumn reports whether a migration drops the named relation, or a column of it for which inUse is
// true.
// before and after hold the relations that the migrations build, at the old and at the new schema.
func dropsRelationOrUsedColumn(relation string, before, after []catalog.Object, inUse func(column string) bool) bool {
	oldRelation, wasOurs := catalog.Find(before, relation)
	newRelation, stays := catalog.Find(after, relation)
	return wasOurs && (!stays || slices.ContainsFunc(oldRelation.Names(), func(name string) bool { return !newRelation.Has(name) && inUse(name) }))
}

// columnMatcherOfIndex returns a function that reports whether the given SQL index mentions a column in its definition.
func columnMatcherOfIndex(index catalog.Object) func(column string) bool {
	_, columns, _ := strings.Cut(index.Create[0], "(")
	return func(column string) bool { return mentions(columns, column) }
}

// failIfViewsBreak runs work, and fails if work has broken a user's view. Only SQLite needs this, since Postgres
// refuses the offending statement itself.
func (m *Migrator) failIfViewsBreak(ctx context.Context, work func() error) error {
	userViews := lists.Where(m.relations, func(r driver.Relation) bool { return r.Kind == catalog.View && !m.isBuiltByMigrations(r.Name) })
	names := lists.Map(userViews, func(r driver.Relation) string { return r.Name })
	wasBroken := lists.Set(m.conn.BrokenViews(ctx, names))
	if err := work(); err != nil {
		return err
	}
	if broken := lists.Where(m.conn.BrokenViews(ctx, names), func(name string) bool { return !wasBroken[name] }); len(broken) > 0 {
		return driver.UserObjectsInTheWayError("view " + strings.Join(broken, ", view "))
	}
	return nil
}

// describeEffectOnViews returns the sentences that tell a user which of their views a repair cannot keep, and which it
// redefines.
func (c *comparison) describeEffectOnViews(repair Repair) (sentences string) {
	var lost, redefined []string
	for _, d := range slices.Concat(c.dependents, c.viewsOnExtraColumns()) {
		found, _ := catalog.Find(c.found, d.Relation)
		wanted, _ := catalog.Find(c.wanted, d.Relation)
		oldColumn, _ := found.Column(d.Column)
		newColumn, _ := wanted.Column(d.Column)
		isRebuilt := slices.Contains(repair.statements, "DROP TABLE "+d.Relation)
		switch {
		case c.isBuiltByMigrations(d.View) || !strings.Contains(d.Description, "view "):
		case slices.Contains(repair.statements, "DROP VIEW "+d.Relation), isRebuilt && (strings.HasPrefix(d.Description, "materialized") || oldColumn.Type != newColumn.Type):
			lost = append(lost, d.Description)
		case isRebuilt:
			redefined = append(redefined, d.Description)
		}
	}
	if len(lost) > 0 {
		sentences += ". The fix cannot keep " + strings.Join(lists.WithoutRepeats(lost), " or ") + ": drop that first, and make it again afterwards"
	}
	if redefined = lists.Where(redefined, func(view string) bool { return !slices.Contains(lost, view) }); len(redefined) > 0 {
		sentences += ". The fix points " + strings.Join(lists.WithoutRepeats(redefined), " and ") + " at the new table, which only a member of the view's owner may do"
	}
	return sentences
}

// viewsOnExtraColumns returns the SQL views that seem to read a column which a user has added to one of our tables. It
// searches each view's text for both names, since SQLite keeps no record of dependencies. On Postgres it finds nothing,
// since Describe gives no text for a view there.
func (c *comparison) viewsOnExtraColumns() (dependents []driver.Dependent) {
	for _, table := range lists.Where(c.wanted, func(object catalog.Object) bool { return object.Kind == catalog.Table }) {
		found, _ := catalog.Find(c.found, table.Name)
		for _, column := range extraColumns(found, table) {
			for _, view := range c.found {
				if view.Kind == catalog.View && mentions(view.Create[0], table.Name) && mentions(view.Create[0], column) {
					dependents = append(dependents, driver.Dependent{Description: "view " + view.Name, View: view.Name, Relation: table.Name, Column: column})
				}
			}
		}
	}
	return dependents
}
