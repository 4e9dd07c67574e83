// Package migrate brings a store to a schema. Goose's table decides what is pending, and each
// Up runs once. What was dropped by hand is restored from the generated catalog, never by a replay.
package migrate

import (
	"cmp"
	"context"
	"io/fs"
	"path"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/pressly/goose/v3"

	"lanes-index/db/catalog"
	"lanes-index/internal/config"
	"lanes-index/internal/fault"
	"lanes-index/internal/lists"
	"lanes-index/internal/record"
	"lanes-index/internal/store/driver"
	"lanes-index/migrations"
)

// file is a goose file, and the schema that a store has once it is applied.
type file struct {
	name            string
	version, schema int64
}

// Migrator knows what one store holds, and what it should.
type Migrator struct {
	conn    driver.Conn
	cfg     config.Config
	catalog catalog.Dialect
	files   []file

	relations []driver.Relation
	stated    int64   // what schema_version says, or 0
	recorded  []int64 // the versions in goose's table, ascending
	// sawRecords is false for a reader that may not select from goose's table, which it does not need.
	sawRecords bool
	// unreadable has those of the two tables of versions that a check found to lack a column. Their rows are taken to be missing.
	unreadable []string
	// attachments are loaded by a plan that may drop a relation and make it again.
	attachments []driver.Attachment
}

// New returns a Migrator that has not looked at the store yet.
func New(conn driver.Conn, cfg config.Config) *Migrator {
	m := &Migrator{conn: conn, cfg: cfg, catalog: catalog.SQLite}
	if cfg.Store == config.Postgres {
		m.catalog = catalog.Postgres
	}
	paths, _ := fs.Glob(migrations.Files, cfg.Store+"/*.sql") // the pattern is valid
	for _, name := range paths {
		version, err := goose.NumericComponent(name)
		if err != nil {
			continue // goose passes over it too
		}
		f := file{name: path.Base(name), version: version}
		for _, known := range m.catalog.Migrations {
			if known.Version <= version {
				f.schema = known.Schema
			}
		}
		m.files = append(m.files, f)
	}
	slices.SortFunc(m.files, func(a, b file) int { return int(a.version - b.version) })
	return m
}

// Has reports whether the store held a relation when it was last inspected.
func (m *Migrator) Has(name string) bool {
	return slices.ContainsFunc(m.relations, func(r driver.Relation) bool { return r.Name == name })
}

// Complete reports whether the store has every table and view of this binary's schema.
func (m *Migrator) Complete() bool { return len(m.lacking()) == 0 }

func (m *Migrator) lacking() []string { return slices.DeleteFunc(m.tablesAndViews(), m.Has) }

func (m *Migrator) tablesAndViews() []string { return m.tablesAndViewsOf(record.Schema) }

func (m *Migrator) tablesAndViewsOf(schema int64) []string {
	return namesOf(lists.Where(m.catalog.At(m.lastOf(schema)), func(object catalog.Object) bool { return object.Kind != catalog.Index }))
}

func namesOf(objects []catalog.Object) []string {
	return lists.Map(objects, func(object catalog.Object) string { return object.Name })
}

// lastOf returns the last goose version of a schema.
func (m *Migrator) lastOf(schema int64) (version int64) {
	for _, f := range m.files {
		if f.schema <= schema {
			version = f.version
		}
	}
	return version
}

// Inspect reads what the store holds. It refuses one that is another program's, or a newer binary's, or that this role cannot read.
func (m *Migrator) Inspect(ctx context.Context) error {
	if err := m.readRelationsAndVersions(ctx); err != nil {
		return err
	}
	return m.conn.CheckReadable(m.present())
}

// present lists the tables and views of the schema that the store says it has. A later schema's names may be a user's here.
func (m *Migrator) present() []string { return m.tablesAndViewsOf(cmp.Or(m.stated, record.Schema)) }

func (m *Migrator) readRelationsAndVersions(ctx context.Context) error {
	var err error
	m.relations, err = m.conn.Relations(ctx)
	if err != nil {
		return err
	}
	if !m.Complete() {
		if err := m.refuseForeignTables(ctx); err != nil {
			return err
		}
	}
	if err := m.conn.CheckReadable([]string{driver.VersionTable}); err != nil {
		return err
	}
	if err := m.readVersions(ctx); err != nil {
		return err
	}
	return m.refuseForeignHistory()
}

func (m *Migrator) readVersions(ctx context.Context) error {
	m.stated, m.recorded = 0, nil
	m.sawRecords = m.conn.CheckReadable([]string{driver.GooseTable}) == nil
	// One statement, and so one round trip. sqlc cannot hold it, since no migration creates goose's table.
	var selects []string
	if m.Has(driver.VersionTable) && !slices.Contains(m.unreadable, driver.VersionTable) {
		selects = append(selects, "SELECT 'stated', version FROM "+driver.VersionTable)
	}
	if m.Has(driver.GooseTable) && m.sawRecords && !slices.Contains(m.unreadable, driver.GooseTable) {
		selects = append(selects, "SELECT 'recorded', version_id FROM "+driver.GooseTable+" WHERE is_applied AND version_id > 0")
	}
	if len(selects) == 0 {
		return nil
	}
	rows, err := m.conn.Texts(ctx, strings.Join(selects, " UNION ALL "))
	for _, row := range rows {
		if version, _ := strconv.ParseInt(row[1], 10, 64); row[0] == "stated" { // anything but a number states none
			m.stated = max(m.stated, version)
		} else {
			m.recorded = append(m.recorded, version)
		}
	}
	m.recorded = slices.Compact(slices.Sorted(slices.Values(m.recorded)))
	return err
}

// CheckReadable fails unless a reader can rely on every table of this binary's schema.
func (m *Migrator) CheckReadable() error {
	const mend = "run `lanes-index sync` to build it"
	place, missing := m.cfg.Describe(), m.lacking()
	switch {
	case len(missing) == len(m.tablesAndViews()):
		return fault.Wiped.Errorf("%s is absent or has no tables; %s", place, mend)
	case m.stated == 0:
		return fault.Wiped.Errorf("%s has no %s row; %s", place, driver.VersionTable, mend)
	case m.stated < record.Schema:
		return fault.UnknownSchema.Errorf("%s has schema %d and this lanes-index reads schema %d; run `lanes-index migrate`",
			place, m.stated, record.Schema)
	case len(missing) > 0:
		return fault.Wiped.Errorf("%s lacks %s; %s", place, strings.Join(missing, ", "), mend)
	}
	return m.checkRowsAreSafe()
}

// checkRowsAreSafe fails if a table that a sync writes can lose rows with no error, since a read would take the loss for an answer.
func (m *Migrator) checkRowsAreSafe() error {
	for _, relation := range m.relations {
		hazard := relation.Hazard
		if relation.Kind != catalog.Table {
			hazard = "is a " + string(relation.Kind) + ", and should be a table"
		}
		if hazard != "" && slices.Contains(writtenTables(), relation.Name) {
			return fault.Wiped.Errorf("in %s, %s %s. Rows may be missing already, so run the fix that `lanes-index migrate --check` prints, which has them written again",
				m.cfg.Describe(), relation.Name, hazard)
		}
	}
	return nil
}

// writtenTables lists the tables that a sync or a host writes.
var writtenTables = sync.OnceValue(func() []string {
	return append(lists.Map(record.Tables, func(table record.Table) string { return string(table) }), "provenance", "derivations", "source_checks")
})
