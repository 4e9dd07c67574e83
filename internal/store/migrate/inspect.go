// Package migrate brings a store to a schema. Goose's table decides which migrations are pending, and no migration is
// applied twice. A table, index or view that was dropped by hand is restored from its definition in db/catalog, never
// by replaying a migration.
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

// migrationFile is one of goose's files, with its version and the schema that a store has once the file is applied.
type migrationFile struct {
	name            string
	version, schema int64
}

// Migrator inspects, migrates and repairs one store. It keeps what the store held at the last inspection, and the
// catalog of what the store should hold.
type Migrator struct {
	conn    driver.Conn
	cfg     config.Config
	catalog catalog.Dialect
	files   []migrationFile

	relations []driver.Relation
	// statedSchema is the schema number in the table schema_version, or 0 if there is none.
	statedSchema int64
	// recordedVersions holds the applied versions in goose's table, in ascending order.
	recordedVersions []int64
	// canReadGooseTable is false for a role that may not select from goose's table. A reader does not need that table.
	canReadGooseTable bool
	// brokenVersionTables names whichever of schema_version and goose's table Check has found to lack a column. Such a
	// table is taken to have no rows.
	brokenVersionTables []string
	// attachments is loaded only for a plan that may drop a relation and make it again.
	attachments []driver.Attachment
}

// New returns a Migrator that has not looked at the store yet.
func New(conn driver.Conn, cfg config.Config) *Migrator {
	m := &Migrator{conn: conn, cfg: cfg, catalog: catalog.SQLite}
	if cfg.Store == config.Postgres {
		m.catalog = catalog.Postgres
	}
	paths, _ := fs.Glob(migrations.Files, cfg.Store+"/*.sql") // Glob fails only on a bad pattern.
	for _, name := range paths {
		version, err := goose.NumericComponent(name)
		if err != nil {
			continue // Goose skips a file without a version too.
		}
		f := migrationFile{name: path.Base(name), version: version}
		for _, known := range m.catalog.Migrations {
			if known.Version <= version {
				f.schema = known.Schema
			}
		}
		m.files = append(m.files, f)
	}
	slices.SortFunc(m.files, func(a, b migrationFile) int { return int(a.version - b.version) })
	return m
}

// Has reports whether the store held a relation with the given name when it was last inspected.
func (m *Migrator) Has(name string) bool {
	return slices.ContainsFunc(m.relations, func(r driver.Relation) bool { return r.Name == name })
}

// HasAllTablesAndViews reports whether the store has every table and view of this binary's schema.
func (m *Migrator) HasAllTablesAndViews() bool { return len(m.missingRelations()) == 0 }

// missingRelations returns the names of the tables and views of this binary's schema that the store lacks.
func (m *Migrator) missingRelations() []string { return slices.DeleteFunc(m.tablesAndViews(), m.Has) }

func (m *Migrator) tablesAndViews() []string { return m.tablesAndViewsOf(record.Schema) }

func (m *Migrator) tablesAndViewsOf(schema int64) []string {
	return namesOf(lists.Where(m.catalog.At(m.lastVersionOf(schema)), func(object catalog.Object) bool { return object.Kind != catalog.Index }))
}

func namesOf(objects []catalog.Object) []string {
	return lists.Map(objects, func(object catalog.Object) string { return object.Name })
}

// lastVersionOf returns the goose version of the last migration file that belongs to a schema. One schema may take
// several files.
func (m *Migrator) lastVersionOf(schema int64) (version int64) {
	for _, f := range m.files {
		if f.schema <= schema {
			version = f.version
		}
	}
	return version
}

// Inspect reads which relations and versions the store holds. It fails if the store belongs to another program or to a
// newer binary, or if this role cannot read the store.
func (m *Migrator) Inspect(ctx context.Context) error {
	if err := m.readRelationsAndVersions(ctx); err != nil {
		return err
	}
	return m.conn.CheckReadable(m.relationsOfStatedSchema())
}

// relationsOfStatedSchema returns the names of the tables and views of the schema whose number is in schema_version. It
// leaves out the names that later schemas add, since in this store a user's objects may have those names.
func (m *Migrator) relationsOfStatedSchema() []string {
	return m.tablesAndViewsOf(cmp.Or(m.statedSchema, record.Schema))
}

func (m *Migrator) readRelationsAndVersions(ctx context.Context) error {
	var err error
	m.relations, err = m.conn.Relations(ctx)
	if err != nil {
		return err
	}
	if !m.HasAllTablesAndViews() {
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
	return m.refuseForeignOrNewerVersions()
}

func (m *Migrator) readVersions(ctx context.Context) error {
	m.statedSchema, m.recordedVersions = 0, nil
	m.canReadGooseTable = m.conn.CheckReadable([]string{driver.GooseTable}) == nil
	// Both tables are read in one statement, to take one round trip. sqlc cannot generate that statement, since no
	// migration creates goose's table.
	var selects []string
	if m.Has(driver.VersionTable) && !slices.Contains(m.brokenVersionTables, driver.VersionTable) {
		selects = append(selects, "SELECT 'stated', version FROM "+driver.VersionTable)
	}
	if m.Has(driver.GooseTable) && m.canReadGooseTable && !slices.Contains(m.brokenVersionTables, driver.GooseTable) {
		selects = append(selects, "SELECT 'recorded', version_id FROM "+driver.GooseTable+" WHERE is_applied AND version_id > 0")
	}
	if len(selects) == 0 {
		return nil
	}
	rows, err := m.conn.Texts(ctx, strings.Join(selects, " UNION ALL "))
	for _, row := range rows {
		// A version that is not a number parses as 0, which stands for no version.
		if version, _ := strconv.ParseInt(row[1], 10, 64); row[0] == "stated" {
			m.statedSchema = max(m.statedSchema, version)
		} else {
			m.recordedVersions = append(m.recordedVersions, version)
		}
	}
	m.recordedVersions = slices.Compact(slices.Sorted(slices.Values(m.recordedVersions)))
	return err
}

// CheckReadable fails unless a reader can rely on every table of this binary's schema.
func (m *Migrator) CheckReadable() error {
	const advice = "run `lanes-index sync` to build it"
	storeName, missing := m.cfg.Describe(), m.missingRelations()
	switch {
	case len(missing) == len(m.tablesAndViews()):
		return fault.Wiped.Errorf("%s is absent or has no tables; %s", storeName, advice)
	case m.statedSchema == 0:
		return fault.Wiped.Errorf("%s has no %s row; %s", storeName, driver.VersionTable, advice)
	case m.statedSchema < record.Schema:
		return fault.UnknownSchema.Errorf("%s has schema %d and this lanes-index reads schema %d; run `lanes-index migrate`",
			storeName, m.statedSchema, record.Schema)
	case len(missing) > 0:
		return fault.Wiped.Errorf("%s lacks %s; %s", storeName, strings.Join(missing, ", "), advice)
	}
	return m.checkNoTableCanLoseRows()
}

// checkNoTableCanLoseRows fails if a table that a sync writes can lose rows with no error, since a read would take the
// remaining rows for the whole answer.
func (m *Migrator) checkNoTableCanLoseRows() error {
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

// writtenTables returns the names of the tables that a sync or a host writes.
var writtenTables = sync.OnceValue(func() []string {
	return append(lists.Map(record.Tables, func(table record.Table) string { return string(table) }), "provenance", "derivations", "source_checks")
})
