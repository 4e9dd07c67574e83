package migrate

import (
	"regexp"
	"slices"
	"strings"

	"lanes-index/db/catalog"
	"lanes-index/internal/config"
	"lanes-index/internal/store/driver"
)

// This file finds what people have put on our tables that can refuse, change or lose a row.

// reportAddition reports an addition to one of some tables, if a statement removes it. The others go with their table's definition.
func (c *comparison) reportAddition(addition driver.Addition, tables []catalog.Object) {
	table, isOurs := catalog.Find(tables, addition.Table)
	if !isOurs || addition.Undo == "" {
		return
	}
	repair := Repair{statements: []string{addition.Undo}}
	if addition.LosesRows {
		repair.statements = append(repair.statements, c.markRowsLost(table, c.wanted)...)
	}
	c.report(table.Name, addition.Problem, repair)
}

// addedIndexes lists the users' indexes that are not plain.
func (c *comparison) addedIndexes() (additions []driver.Addition) {
	for _, index := range c.found {
		if _, isOurs := catalog.Find(c.wanted, index.Name); !isOurs && index.Kind == catalog.Index && !isPlain(index) {
			additions = append(additions, driver.Addition{
				Table: index.Table, Problem: "the index " + index.Name + " can refuse rows: " + index.Create[0], Undo: "DROP INDEX " + catalog.Identifier(index.Name),
				// On SQLite, earlier releases replaced the row that a unique index had in the way.
				LosesRows: c.cfg.Store == config.SQLite && isUnique(index),
			})
		}
	}
	return additions
}

func isUnique(index catalog.Object) bool {
	return strings.HasPrefix(strings.ToUpper(catalog.Skeleton(index.Create[0])), "CREATE UNIQUE")
}

// harmlessCalls are the functions that have a result for every value, and the keywords that a parenthesis may follow.
var harmlessCalls = strings.Fields("lower upper length substr substring left right trim btrim ltrim rtrim replace coalesce nullif md5 to_tsvector " +
	"where and or not in any all include with case when then else")

// isPlain reports whether an index takes every row: it is not unique, and computes nothing that can fail, as a cast or a division can.
func isPlain(index catalog.Object) bool {
	_, keys, _ := strings.Cut(strings.ToLower(catalog.Skeleton(index.Create[0])), "(")
	// Postgres prints a cast after each constant, and a cast to text always succeeds.
	keys = regexp.MustCompile(`(''|\(\d+\)|\])::[\w\[\]]+|::text\b|"`).ReplaceAllString(keys, "")
	canFail := func(call []string) bool { return !slices.Contains(harmlessCalls, call[1]) }
	return !isUnique(index) && !regexp.MustCompile(`::|->|[/%]`).MatchString(keys) &&
		!slices.ContainsFunc(regexp.MustCompile(`(\w+) ?\(`).FindAllStringSubmatch(keys, -1), canFail)
}
