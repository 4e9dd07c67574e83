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

// tableFlaw is one thing that is wrong with the definition of a table. Its object is the name of the table, such as
// lanes, or of a column, such as lanes.owner.
type tableFlaw struct{ object, problem string }

// compareTableDefinitions reports the flaws of the given tables. All the flawed tables share one fix, since a view that
// reads two of them cannot be made until both are right.
func (c *comparison) compareTableDefinitions(tables []catalog.Object) {
	var flaws []tableFlaw
	var flawed []catalog.Object
	for _, wanted := range tables {
		if tableFlaws := c.flawsOf(wanted); len(tableFlaws) > 0 {
			tableFlaws[0].problem += c.describeEffectOnRows(wanted)
			flaws, flawed = append(flaws, tableFlaws...), append(flawed, wanted)
		}
	}
	repair := c.repairByRebuilding(flawed)
	for _, each := range flaws {
		c.report(each.object, each.problem, repair)
	}
}

// flawsOf returns how the store's table differs from the wanted definition, or nil if the store has no such table.
func (c *comparison) flawsOf(wanted catalog.Object) (flaws []tableFlaw) {
	found, _ := catalog.Find(c.found, wanted.Name)
	if found.Kind != catalog.Table {
		return nil
	}
	for _, column := range wanted.Columns {
		actual, exists := found.Column(column.Name)
		// A key column counts as NOT NULL: SQLite would allow NULL there, but nothing writes a NULL key.
		if slices.Contains(found.Key, actual.Name) && column.NotNull {
			actual.NotNull = true
		}
		switch object := wanted.Name + "." + column.Name; {
		case !exists:
			flaws = append(flaws, tableFlaw{object, "the column is missing"})
		case definitionWithoutName(actual) != definitionWithoutName(column):
			flaws = append(flaws, tableFlaw{object, fmt.Sprintf("the column is %s, and should be %s", definitionWithoutName(actual), definitionWithoutName(column))})
		}
	}
	for _, column := range extraColumns(found, wanted) {
		flaws = append(flaws, tableFlaw{wanted.Name + "." + column, "it is a column too many"})
	}
	if len(found.Key) == 0 && len(wanted.Key) > 0 {
		flaws = append(flaws, tableFlaw{wanted.Name, "the primary key is missing"})
	} else if !slices.EqualFunc(found.Key, wanted.Key, strings.EqualFold) {
		flaws = append(flaws, tableFlaw{wanted.Name, fmt.Sprintf("the primary key is (%s), and should be (%s)", strings.Join(found.Key, ", "), strings.Join(wanted.Key, ", "))})
	}
	for _, addition := range c.additions {
		if addition.Table == wanted.Name && addition.Undo == "" {
			flaws = append(flaws, tableFlaw{wanted.Name, addition.Problem})
		}
	}
	return flaws
}

func definitionWithoutName(column catalog.Column) string {
	return strings.TrimPrefix(column.Definition(), column.Name+" ")
}

// extraColumns returns the names of the columns that the found table has and the wanted table lacks.
func extraColumns(found, wanted catalog.Object) []string {
	return lists.Where(found.Names(), func(name string) bool { return !wanted.Has(name) })
}

// isDerived reports whether a sync can write all of a table's rows again. A sync cannot do so for bookkeeping tables
// such as provenance, nor for the tables in which another program, the ledger, writes rows. transcript_pointers is one
// of the latter.
func isDerived(table catalog.Object) bool {
	return slices.Contains(record.Tables, record.Table(table.Name)) && record.Table(table.Name) != record.TranscriptPointers
}

// describeEffectOnRows returns the sentence that tells a user what rebuilding a table does to its rows.
func (c *comparison) describeEffectOnRows(table catalog.Object) string {
	if isDerived(table) {
		return ". The fix empties the table, and the next sync of each source fills it"
	}
	return ". The fix keeps the rows, and leaves a copy of the old table as " + c.nameToSetAside(table.Name) + ", which you may drop"
}

// repairByRebuilding returns a repair that drops the given tables and makes them again, with their owners, grants and
// indexes, and the views that read them.
func (c *comparison) repairByRebuilding(tables []catalog.Object) Repair {
	repair := Repair{remade: namesOf(tables)}
	var takeOff, putBack, rowsLostMarks []string
	for _, attachment := range c.attachments {
		if slices.Contains(repair.remade, attachment.Relation) && attachment.Kind != driver.Privilege {
			takeOff = append(takeOff, attachment.TakeOff)
			// A view that the migrations build gets its definition from db/catalog instead.
			if !c.isBuiltByMigrations(attachment.Part) {
				putBack = append(putBack, attachment.PutBack)
			}
		}
	}
	repair.statements = lists.Where(lists.WithoutRepeats(takeOff), func(statement string) bool { return statement != "" })
	for _, wanted := range tables {
		found, _ := catalog.Find(c.found, wanted.Name)
		recreate := slices.Insert(wanted.Statements(), 0, "DROP TABLE "+wanted.Name)
		if !isDerived(wanted) {
			copyName := c.nameToSetAside(wanted.Name)
			recreate = slices.Concat([]string{"CREATE TABLE " + copyName + " AS SELECT * FROM " + wanted.Name}, recreate, []string{copyBackStatement(copyName, found, wanted)})
			repair.created = append(repair.created, copyName)
		}
		repair.statements = append(repair.statements, recreate...)
		for _, index := range c.indexesAfterRebuild(found, wanted) {
			repair.statements, repair.remade = append(repair.statements, index.Create[0]), append(repair.remade, index.Name)
		}
		rowsLostMarks = append(rowsLostMarks, c.rowsLostStatements(wanted, c.wanted)...)
	}
	repair.statements = slices.Concat(repair.statements, c.regrantStatements(tables...))
	c.remakeViewsThatRead(&repair, namesOf(tables)...)
	repair.statements = slices.Concat(repair.statements, lists.WithoutRepeats(putBack), lists.WithoutRepeats(rowsLostMarks))
	return repair
}

// indexesAfterRebuild returns the SQL indexes to create on a rebuilt table. Those that the migrations build are
// included, unless an index on another table has taken the name, which a separate fix mends. A user's index is included
// if it can refuse no row, and the table keeps all the columns that it uses.
func (c *comparison) indexesAfterRebuild(found, wanted catalog.Object) []catalog.Object {
	ours := lists.Where(c.wanted, func(index catalog.Object) bool {
		present, exists := catalog.Find(c.found, index.Name)
		return index.Table == wanted.Name && (!exists || present.Table == wanted.Name)
	})
	return append(ours, lists.Where(c.found, func(index catalog.Object) bool {
		return index.Table == wanted.Name && !c.isBuiltByMigrations(index.Name) && acceptsEveryRow(index) && !slices.ContainsFunc(extraColumns(found, wanted), columnMatcherOfIndex(index))
	})...)
}

// copyBackStatement returns the INSERT that fills a rebuilt table from the copy of the old table. If several rows now
// share a key, the INSERT keeps one of them.
func copyBackStatement(copyName string, found, wanted catalog.Object) string {
	var values []string
	for position, column := range wanted.Columns {
		old, exists := found.Column(column.Name)
		// If a column is missing, and the old table has an unknown column with the same position and definition, take
		// it that the column was renamed.
		if !exists && position < len(found.Columns) && !wanted.Has(found.Columns[position].Name) && definitionWithoutName(found.Columns[position]) == definitionWithoutName(column) {
			old, exists = found.Columns[position], true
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
			// Both engines accept '0' as text and as a number.
			value = "coalesce(" + value + ", " + cmp.Or(column.Default, "'0'") + ")"
		}
		values = append(values, value)
	}
	// Without a WHERE, SQLite would read ON as the start of a join's condition.
	return fmt.Sprintf("INSERT INTO %s SELECT %s FROM %s WHERE true ON CONFLICT DO NOTHING", wanted.Name, strings.Join(values, ", "), copyName)
}
