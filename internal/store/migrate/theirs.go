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

func mentions(definition, name string) bool {
	return regexp.MustCompile(`(?i)\b` + regexp.QuoteMeta(name) + `\b`).MatchString(definition)
}

// refuseWhatIsInTheWay finds a user's object under a name that the steps need, and whatever of theirs rests on a relation or a column that would go.
func (m *Migrator) refuseWhatIsInTheWay(ctx context.Context, plan Plan) error {
	if plan.From == 0 || len(plan.Steps) == 0 {
		return nil
	}
	found, err := m.conn.Describe(ctx)
	if err != nil {
		return err
	}
	before, after := m.catalog.At(plan.version), m.catalog.At(m.lastOf(plan.To))
	var theirs []string
	for _, object := range found {
		_, wasOurs := catalog.Find(before, object.Name)
		needed, isNeeded := catalog.Find(after, object.Name)
		switch {
		case wasOurs:
		case isNeeded && needed.Since > m.lastOf(2): // schema 2 adopts what it finds
			theirs = append(theirs, string(object.Kind)+" "+object.Name+", whose name the new schema needs, unless you rename it")
		case object.Kind == catalog.Index && !m.isOurs(object.Name) && goes(object.Table, before, after, isIndexedBy(object)):
			theirs = append(theirs, "index "+object.Name+" on "+object.Table)
		}
	}
	dependents, err := m.conn.Dependents(ctx)
	for _, d := range dependents {
		_, isOurs := catalog.Find(before, d.View)
		if !isOurs && goes(d.Relation, before, after, func(column string) bool { return column == d.Column }) {
			theirs = append(theirs, d.Description+", which depends on "+d.Relation)
		}
	}
	if len(theirs) > 0 {
		return driver.InTheWay(strings.Join(slices.Compact(theirs), "; "))
	}
	return err
}

// goes reports whether a relation of ours is dropped, or a column of it that is in use.
func goes(relation string, before, after []catalog.Object, inUse func(column string) bool) bool {
	had, wasOurs := catalog.Find(before, relation)
	left, stays := catalog.Find(after, relation)
	return wasOurs && (!stays || slices.ContainsFunc(had.Names(), func(name string) bool { return !left.Has(name) && inUse(name) }))
}

func isIndexedBy(index catalog.Object) func(column string) bool {
	_, columns, _ := strings.Cut(index.Create[0], "(")
	return func(column string) bool { return mentions(columns, column) }
}

// sparingViews fails if some work breaks a user's view. Postgres would have refused the statement itself.
func (m *Migrator) sparingViews(ctx context.Context, work func() error) error {
	theirs := lists.Where(m.relations, func(r driver.Relation) bool { return r.Kind == catalog.View && !m.isOurs(r.Name) })
	names := lists.Map(theirs, func(r driver.Relation) string { return r.Name })
	wasBroken := lists.Set(m.conn.BrokenViews(ctx, names))
	if err := work(); err != nil {
		return err
	}
	if broken := lists.Where(m.conn.BrokenViews(ctx, names), func(name string) bool { return !wasBroken[name] }); len(broken) > 0 {
		return driver.InTheWay("view " + strings.Join(broken, ", view "))
	}
	return nil
}

// whatBecomesOfViews returns the sentences that tell a user which of their views a repair cannot keep, and which it redefines.
func (c *comparison) whatBecomesOfViews(repair Repair) (sentences string) {
	var lost, redefined []string
	for _, d := range slices.Concat(c.dependents, c.viewsByTheirText()) {
		found, _ := catalog.Find(c.found, d.Relation)
		wanted, _ := catalog.Find(c.wanted, d.Relation)
		had, _ := found.Column(d.Column)
		gets, _ := wanted.Column(d.Column)
		isRebuilt := slices.Contains(repair.statements, "DROP TABLE "+d.Relation)
		switch {
		case c.isOurs(d.View) || !strings.Contains(d.Description, "view "):
		case slices.Contains(repair.statements, "DROP VIEW "+d.Relation), isRebuilt && (strings.HasPrefix(d.Description, "materialized") || had.Type != gets.Type):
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

// viewsByTheirText finds the views that name one of our tables and a column that it should not have.
// It stands in for the record of dependencies that SQLite lacks. Postgres gives no text for a view.
func (c *comparison) viewsByTheirText() (dependents []driver.Dependent) {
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
