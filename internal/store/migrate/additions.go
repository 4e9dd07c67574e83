package migrate

import (
	"regexp"
	"slices"
	"strings"

	"lanes-index/db/catalog"
	"lanes-index/internal/config"
	"lanes-index/internal/store/driver"
)

// This file finds what users have put on the index's tables that can refuse, change or lose a row.

// reportAddition reports something that a user has put on one of the given tables, such as a trigger, if a statement
// can remove it. What only rebuilding the table can remove is reported by compareTableDefinitions instead.
func (c *comparison) reportAddition(addition driver.TableAddition, tables []catalog.Object) {
	table, isOurs := catalog.Find(tables, addition.Table)
	if !isOurs || addition.Undo == "" {
		return
	}
	repair := Repair{statements: []string{addition.Undo}}
	if addition.LosesRows {
		repair.statements = append(repair.statements, c.rowsLostStatements(table, c.wanted)...)
	}
	c.report(table.Name, addition.Problem, repair)
}

// riskyUserIndexes returns an addition for each index that a user has created and that can refuse a row.
func (c *comparison) riskyUserIndexes() (additions []driver.TableAddition) {
	for _, index := range c.found {
		if _, isOurs := catalog.Find(c.wanted, index.Name); !isOurs && index.Kind == catalog.Index && !acceptsEveryRow(index) {
			additions = append(additions, driver.TableAddition{
				Table: index.Table, Problem: "the index " + index.Name + " can refuse rows: " + index.Create[0], Undo: "DROP INDEX " + catalog.Identifier(index.Name),
				// On SQLite, earlier releases of lanes-index silently deleted an old row that clashed with a new row in
				// a unique index.
				LosesRows: c.cfg.Store == config.SQLite && isUnique(index),
			})
		}
	}
	return additions
}

func isUnique(index catalog.Object) bool {
	return strings.HasPrefix(strings.ToUpper(catalog.Skeleton(index.Create[0])), "CREATE UNIQUE")
}

// safeWordsBeforeParenthesis holds the words that may come before a parenthesis in an SQL index's definition without
// making it able to refuse a row: functions that never fail, such as lower, and keywords, such as where.
var safeWordsBeforeParenthesis = strings.Fields("lower upper length substr substring left right trim btrim ltrim rtrim replace coalesce nullif md5 to_tsvector " +
	"where and or not in any all include with case when then else")

// acceptsEveryRow reports whether an index can never refuse a row: it is not unique, and computes nothing that can
// fail, as a cast or a division can.
func acceptsEveryRow(index catalog.Object) bool {
	_, keys, _ := strings.Cut(strings.ToLower(catalog.Skeleton(index.Create[0])), "(")
	// Ignore the casts that cannot fail: the cast that Postgres prints after each constant, and any cast to text.
	keys = regexp.MustCompile(`(''|\(\d+\)|\])::[\w\[\]]+|::text\b|"`).ReplaceAllString(keys, "")
	canFail := func(call []string) bool { return !slices.Contains(safeWordsBeforeParenthesis, call[1]) }
	return !isUnique(index) && !regexp.MustCompile(`::|->|[/%]`).MatchString(keys) &&
		!slices.ContainsFunc(regexp.MustCompile(`(\w+) ?\(`).FindAllStringSubmatch(keys, -1), canFail)
}
