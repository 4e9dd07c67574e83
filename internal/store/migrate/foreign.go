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

// firstDefinition returns one of our objects as the migration that introduced it made it.
func (m *Migrator) firstDefinition(name string) (catalog.Object, bool) {
	return catalog.Find(m.catalog.Objects, name)
}

func (m *Migrator) isOurs(name string) bool {
	_, named := m.firstDefinition(name)
	return named
}

// census sorts the store's tables, leaving out the two that only hold versions.
type census struct {
	ours, others int
	// newest is the goose version that introduced the latest of ours.
	newest int64
}

func (m *Migrator) takeCensus() census {
	var c census
	for _, relation := range m.relations {
		object, named := m.firstDefinition(relation.Name)
		switch {
		case relation.Kind != catalog.Table, relation.Name == driver.VersionTable, relation.Name == driver.GooseTable:
		case named:
			c.ours++
			c.newest = max(c.newest, object.Since)
		default:
			c.others++
		}
	}
	return c
}

func (m *Migrator) elsewhere() string {
	if m.cfg.Store == config.Postgres {
		return "nothing was changed. Choose another schema for the index, with schema="
	}
	return "nothing was changed. Choose another file for the index's schema, with sqlite="
}

// refuseForeignTables finds another program's relations under our names. Beside our own bookkeeping they are ours, and were altered.
func (m *Migrator) refuseForeignTables(ctx context.Context) error {
	if len(m.relations) == 0 || m.Has("provenance") && m.Has("derivations") && m.Has(driver.VersionTable) {
		return nil
	}
	described, err := m.conn.Describe(ctx)
	if err != nil {
		return err
	}
	var foreign []string
	hasOurTables := m.takeCensus().ours > 0
	for _, relation := range m.relations {
		object, named := m.firstDefinition(relation.Name)
		found, _ := catalog.Find(described, relation.Name) // it has no columns if it has been dropped since it was listed
		lacksColumn := object.Kind == catalog.Table && len(found.Columns) > 0 &&
			slices.ContainsFunc(object.Names(), func(name string) bool { return !found.Has(name) })
		if named && (relation.Kind != object.Kind || lacksColumn || object.Kind != catalog.Table && !hasOurTables) {
			foreign = append(foreign, relation.Name)
		}
	}
	if len(foreign) == 0 {
		return nil
	}
	slices.Sort(foreign)
	return fault.Refused.Errorf("%s holds another program's %s, under a name that the index needs; %s",
		m.cfg.Describe(), strings.Join(foreign, ", "), m.elsewhere())
}

// refuseForeignHistory finds versions that another application or a newer binary wrote.
func (m *Migrator) refuseForeignHistory() error {
	const unknown, untouched = "unknown-schema: the store", "so it was neither read nor written"
	tables, lastOfFirst := m.takeCensus(), m.lastOf(1)
	strange := slices.DeleteFunc(slices.Clone(m.recorded), func(version int64) bool {
		return slices.ContainsFunc(m.files, func(f file) bool { return f.version == version })
	})
	// The Python indexer never had goose's table, nor any that came after schema 1.
	onlyOurs := tables.newest > lastOfFirst
	recordsUpTo := func(last int64) bool { return slices.Equal(m.recorded, m.versionsUpTo(last)) }
	var foreign bool
	switch {
	case onlyOurs, !m.Has(driver.GooseTable), !m.sawRecords:
	case tables.ours > 0:
		foreign = m.stated <= 1 && (len(strange) > 0 || tables.others > 0 && !recordsUpTo(lastOfFirst))
	default: // ours only if it is what emptying our store by hand leaves
		foreign = tables.others > 0 || len(m.recorded) > 0 && !recordsUpTo(max(slices.Max(m.recorded), m.lastOf(2)))
	}
	switch {
	case m.stated > record.Schema:
		return fault.UnknownSchema.Errorf("%s has schema %d and this lanes-index knows schema %d, %s; upgrade lanes-index",
			unknown, m.stated, record.Schema, untouched)
	case m.stated > 1 && (tables.ours == 0 || !onlyOurs && len(m.recorded) == 0):
		return fault.UnknownSchema.Errorf("%s says that it has schema %d, and has none of that schema's tables, %s; "+
			"another program wrote it, so give the index a store of its own", unknown, m.stated, untouched)
	case foreign:
		return fault.Refused.Errorf("%s has another application's %s, to which the index would add its own versions; %s",
			m.cfg.Describe(), driver.GooseTable, m.elsewhere())
	case len(strange) > 0:
		return fault.UnknownSchema.Errorf("%s has migration %d, which this lanes-index lacks, %s; upgrade lanes-index", unknown, strange[0], untouched)
	}
	return nil
}

func (m *Migrator) versionsUpTo(last int64) []int64 {
	var versions []int64
	for _, f := range m.files {
		if f.version <= last {
			versions = append(versions, f.version)
		}
	}
	return versions
}
