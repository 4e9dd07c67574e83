package migrate

import (
	"context"
	"slices"
	"strings"

	"lanes-index/db/catalog"
	"lanes-index/internal/config"
	"lanes-index/internal/fault"
	"lanes-index/internal/record"
	"lanes-index/internal/store/driver"
)

// firstDefinition returns the named object as the migration that introduced it defined it. It reports false if no
// migration builds an object of that name.
func (m *Migrator) firstDefinition(name string) (catalog.Object, bool) {
	return catalog.Find(m.catalog.Objects, name)
}

// isBuiltByMigrations reports whether any migration builds a relation with the given name.
func (m *Migrator) isBuiltByMigrations(name string) bool {
	_, found := m.firstDefinition(name)
	return found
}

// tableCounts counts the store's tables by whether the migrations build them. It leaves out schema_version and goose's
// table.
type tableCounts struct {
	ours, others int
	// newestVersion is the goose version that introduced the newest of our tables in the store.
	newestVersion int64
}

func (m *Migrator) countTables() tableCounts {
	var c tableCounts
	for _, relation := range m.relations {
		object, isOurs := m.firstDefinition(relation.Name)
		switch {
		case relation.Kind != catalog.Table, relation.Name == driver.VersionTable, relation.Name == driver.GooseTable:
		case isOurs:
			c.ours++
			c.newestVersion = max(c.newestVersion, object.Since)
		default:
			c.others++
		}
	}
	return c
}

// adviceToUseAnotherStore returns the end of the message that refuses another program's store.
func (m *Migrator) adviceToUseAnotherStore() string {
	if m.cfg.Store == config.Postgres {
		return "nothing was changed. Choose another schema for the index, with schema="
	}
	return "nothing was changed. Choose another file for the index's schema, with sqlite="
}

// refuseForeignTables fails if another program's relations have names that the migrations need. It never fails in a
// store that has the tables provenance, derivations and schema_version: an unexpected relation there is taken to be
// ours, altered by hand.
func (m *Migrator) refuseForeignTables(ctx context.Context) error {
	if len(m.relations) == 0 || m.Has("provenance") && m.Has("derivations") && m.Has(driver.VersionTable) {
		return nil
	}
	described, err := m.conn.Describe(ctx)
	if err != nil {
		return err
	}
	var foreign []string
	hasOurTables := m.countTables().ours > 0
	for _, relation := range m.relations {
		object, hasOurName := m.firstDefinition(relation.Name)
		// found has no columns if the relation has been dropped since it was listed.
		found, _ := catalog.Find(described, relation.Name)
		lacksColumn := object.Kind == catalog.Table && len(found.Columns) > 0 &&
			slices.ContainsFunc(object.Names(), func(name string) bool { return !found.Has(name) })
		if hasOurName && (relation.Kind != object.Kind || lacksColumn || object.Kind != catalog.Table && !hasOurTables) {
			foreign = append(foreign, relation.Name)
		}
	}
	if len(foreign) == 0 {
		return nil
	}
	slices.Sort(foreign)
	return fault.Refused.Errorf("%s holds another program's %s, under a name that the index needs; %s",
		m.cfg.Describe(), strings.Join(foreign, ", "), m.adviceToUseAnotherStore())
}

// refuseForeignOrNewerVersions fails if schema_version or goose's table was written by another application, or by a
// newer lanes-index.
func (m *Migrator) refuseForeignOrNewerVersions() error {
	const unknown, untouched = "unknown-schema: the store", "so it was neither read nor written"
	tables, lastOfSchema1 := m.countTables(), m.lastVersionOf(1)
	unknownVersions := slices.DeleteFunc(slices.Clone(m.recordedVersions), func(version int64) bool {
		return slices.ContainsFunc(m.files, func(f migrationFile) bool { return f.version == version })
	})
	// The Python indexer never had goose's table, nor any table that came after schema 1. So only this program can have
	// built a store with a later table.
	hasLaterTable := tables.newestVersion > lastOfSchema1
	recordsUpTo := func(last int64) bool { return slices.Equal(m.recordedVersions, m.versionsUpTo(last)) }
	var foreign bool
	switch {
	case hasLaterTable, !m.Has(driver.GooseTable), !m.canReadGooseTable:
	case tables.ours > 0:
		foreign = m.statedSchema <= 1 && (len(unknownVersions) > 0 || tables.others > 0 && !recordsUpTo(lastOfSchema1))
	default:
		// With none of our tables, the store is ours only if it looks like our store with its tables dropped by hand.
		foreign = tables.others > 0 || len(m.recordedVersions) > 0 && !recordsUpTo(max(slices.Max(m.recordedVersions), m.lastVersionOf(2)))
	}
	switch {
	case m.statedSchema > record.Schema:
		return fault.UnknownSchema.Errorf("%s has schema %d and this lanes-index knows schema %d, %s; upgrade lanes-index",
			unknown, m.statedSchema, record.Schema, untouched)
	case m.statedSchema > 1 && (tables.ours == 0 || !hasLaterTable && len(m.recordedVersions) == 0):
		return fault.UnknownSchema.Errorf("%s says that it has schema %d, and has none of that schema's tables, %s; "+
			"another program wrote it, so give the index a store of its own", unknown, m.statedSchema, untouched)
	case foreign:
		return fault.Refused.Errorf("%s has another application's %s, to which the index would add its own versions; %s",
			m.cfg.Describe(), driver.GooseTable, m.adviceToUseAnotherStore())
	case len(unknownVersions) > 0:
		return fault.UnknownSchema.Errorf("%s has migration %d, which this lanes-index lacks, %s; upgrade lanes-index", unknown, unknownVersions[0], untouched)
	}
	return nil
}

// versionsUpTo returns the goose versions of the migration files, in ascending order, up to and including last.
func (m *Migrator) versionsUpTo(last int64) []int64 {
	var versions []int64
	for _, f := range m.files {
		if f.version <= last {
			versions = append(versions, f.version)
		}
	}
	return versions
}
