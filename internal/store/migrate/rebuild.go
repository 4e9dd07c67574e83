package migrate

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"lanes-index/db/catalog"
	"lanes-index/internal/lists"
	"lanes-index/internal/record"
	"lanes-index/internal/store/driver"
)

// This file finds tables whose columns or key are wrong. Whatever is wrong, the fix builds the table again.

// flaw is one thing that is wrong with the definition of a table. Its object is the table or a column of it.
type flaw struct{ object, problem string }

// compareTableDefinitions gives all the flawed tables one fix, since a view that reads two of them cannot be made until both are right.
func (c *comparison) compareTableDefinitions(tables []catalog.Object) {
	var flaws []flaw
	var flawed []catalog.Object
	for _, wanted := range tables {
		if own := c.flawsOf(wanted); len(own) > 0 {
			own[0].problem += c.whatBecomesOfRows(wanted)
			flaws, flawed = append(flaws, own...), append(flawed, wanted)
		}
	}
	repair := c.rebuilding(flawed)
	for _, each := range flaws {
		c.report(each.object, each.problem, repair)
	}
}

func (c *comparison) flawsOf(wanted catalog.Object) (flaws []flaw) {
	found, _ := catalog.Find(c.found, wanted.Name)
	if found.Kind != catalog.Table {
		return nil
	}
	for _, column := range wanted.Columns {
		have, exists := found.Column(column.Name)
		if slices.Contains(found.Key, have.Name) && column.NotNull { // SQLite would allow NULL there, but nothing writes one.
			have.NotNull = true
		}
		switch object := wanted.Name + "." + column.Name; {
		case !exists:
			flaws = append(flaws, flaw{object, "the column is missing"})
		case afterName(have) != afterName(column):
			flaws = append(flaws, flaw{object, fmt.Sprintf("the column is %s, and should be %s", afterName(have), afterName(column))})
		}
	}
	for _, column := range extraColumns(found, wanted) {
		flaws = append(flaws, flaw{wanted.Name + "." + column, "it is a column too many"})
	}
	if len(found.Key) == 0 && len(wanted.Key) > 0 {
		flaws = append(flaws, flaw{wanted.Name, "the primary key is missing"})
	} else if !slices.EqualFunc(found.Key, wanted.Key, strings.EqualFold) {
		flaws = append(flaws, flaw{wanted.Name, fmt.Sprintf("the primary key is (%s), and should be (%s)", strings.Join(found.Key, ", "), strings.Join(wanted.Key, ", "))})
	}
	for _, addition := range c.additions {
		if addition.Table == wanted.Name && addition.Undo == "" {
			flaws = append(flaws, flaw{wanted.Name, addition.Problem})
		}
	}
	return flaws
}

func afterName(column catalog.Column) string {
	return strings.TrimPrefix(column.Definition(), column.Name+" ")
}

func extraColumns(found, wanted catalog.Object) []string {
	return lists.Where(found.Names(), func(name string) bool { return !wanted.Has(name) })
}

// isDerived reports whether a sync can write all of a table's rows again. That is not so for the bookkeeping,
// for the ledger's tables, or for transcript_pointers, in which the ledger has rows too.
func isDerived(table catalog.Object) bool {
	return slices.Contains(record.Tables, record.Table(table.Name)) && record.Table(table.Name) != record.TranscriptPointers
}

func (c *comparison) whatBecomesOfRows(table catalog.Object) string {
	if isDerived(table) {
		return ". The fix empties the table, and the next sync of each source fills it"
	}
	return ". The fix keeps the rows, and leaves a copy of the old table as " + c.nameToSetAside(table.Name) + ", which you may drop"
}

// rebuilding drops some tables and makes them again, with their owners, grants and indexes, and the views that read them.
func (c *comparison) rebuilding(tables []catalog.Object) Repair {
	repair := Repair{remade: namesOf(tables)}
	var takeOff, putBack, marks []string
	for _, attachment := range c.attachments {
		if slices.Contains(repair.remade, attachment.Relation) && attachment.Kind != driver.Privilege {
			takeOff = append(takeOff, attachment.TakeOff)
			if !c.isOurs(attachment.Part) { // Our own views get their definitions from the catalog.
				putBack = append(putBack, attachment.PutBack)
			}
		}
	}
	repair.statements = lists.Where(lists.WithoutRepeats(takeOff), func(statement string) bool { return statement != "" })
	for _, wanted := range tables {
		found, _ := catalog.Find(c.found, wanted.Name)
		again := slices.Insert(wanted.Statements(), 0, "DROP TABLE "+wanted.Name)
		if !isDerived(wanted) {
			aside := c.nameToSetAside(wanted.Name)
			again = slices.Concat([]string{"CREATE TABLE " + aside + " AS SELECT * FROM " + wanted.Name}, again, []string{copyingBack(aside, found, wanted)})
			repair.created = append(repair.created, aside)
		}
		repair.statements = append(repair.statements, again...)
		for _, index := range c.indexesFor(found, wanted) {
			repair.statements, repair.remade = append(repair.statements, index.Create[0]), append(repair.remade, index.Name)
		}
		marks = append(marks, c.markRowsLost(wanted, c.wanted)...)
	}
	repair.statements = slices.Concat(repair.statements, c.grantsOn(tables...))
	c.remakeViewsThatRead(&repair, namesOf(tables)...)
	repair.statements = slices.Concat(repair.statements, lists.WithoutRepeats(putBack), lists.WithoutRepeats(marks))
	return repair
}

// indexesFor lists the indexes that a rebuilt table gets: ours, and the user's plain ones whose columns stay.
// One of ours whose name another table's index has is left to its own fix.
func (c *comparison) indexesFor(found, wanted catalog.Object) []catalog.Object {
	ours := lists.Where(c.wanted, func(index catalog.Object) bool {
		present, exists := catalog.Find(c.found, index.Name)
		return index.Table == wanted.Name && (!exists || present.Table == wanted.Name)
	})
	return append(ours, lists.Where(c.found, func(index catalog.Object) bool {
		return index.Table == wanted.Name && !c.isOurs(index.Name) && isPlain(index) && !slices.ContainsFunc(extraColumns(found, wanted), isIndexedBy(index))
	})...)
}

// copyingBack fills a table from the copy of its old self. Of rows that have come to share a key, it takes one.
func copyingBack(aside string, found, wanted catalog.Object) string {
	var values []string
	for place, column := range wanted.Columns {
		old, exists := found.Column(column.Name)
		// A column that has the place and the definition of a missing one is that one, under a new name.
		if !exists && place < len(found.Columns) && !wanted.Has(found.Columns[place].Name) && afterName(found.Columns[place]) == afterName(column) {
			old, exists = found.Columns[place], true
		}
		value := "NULL"
		if exists {
			value = catalog.Identifier(old.Name)
		}
		if old.Type != column.Type {
			withoutCollation, _, _ := strings.Cut(column.Type, " COLLATE ")
			value = "CAST(" + value + " AS " + withoutCollation + ")"
		}
		if column.NotNull && !old.NotNull {
			value = "coalesce(" + value + ", " + cmp.Or(column.Default, "'0'") + ")" // Either engine takes '0' for text and for a number.
		}
		values = append(values, value)
	}
	// Without a WHERE, SQLite would read ON as the start of a join's condition.
	return fmt.Sprintf("INSERT INTO %s SELECT %s FROM %s WHERE true ON CONFLICT DO NOTHING", wanted.Name, strings.Join(values, ", "), aside)
}
