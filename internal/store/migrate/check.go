package migrate

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"lanes-index/db/catalog"
	"lanes-index/internal/lists"
	"lanes-index/internal/record"
	"lanes-index/internal/store/driver"
)

// Findings describes how a store differs from what the migrations build.
type Findings struct {
	Plan
	// Drift lists what is wrong with the schema that the store has, in the order in which to mend it. The migrations
	// that the store lacks are in Plan instead.
	Drift []driver.Difference
	// Roles lists what is wrong with the privileges of the reader and the writer.
	Roles []driver.Difference
	Notes []string
}

// Check inspects the store afresh and compares it with what the migrations build. It changes nothing, and needs no
// privilege that a reader lacks. It must run inside a snapshot, or a concurrent migration would make the store look
// altered.
func (m *Migrator) Check(ctx context.Context, schema int64) (found Findings, err error) {
	found.To = schema
	if err := m.recordBrokenVersionTables(ctx); err != nil {
		return found, err
	}
	failure := m.readRelationsAndVersions(ctx)
	lacksPrivilege := errors.Is(failure, driver.ErrPrivilege)
	if failure != nil && !lacksPrivilege {
		return found, failure
	}
	if err := m.conn.IdentifyRoles(ctx); err != nil {
		return found, err
	}
	found.Roles, found.Notes, err = m.conn.CheckRoles(ctx, m.relationsOfStatedSchema(), writtenTables())
	if lacksPrivilege && len(found.Roles) > 0 {
		found.Notes = append(found.Notes, "the rest cannot be checked until the reader can read "+driver.VersionTable)
		return found, err
	}
	if err := cmp.Or(err, failure); err != nil {
		return found, err
	}
	found.Plan, err = m.planWithoutPrivilegeCheck(ctx, Goal{Schema: schema, CheckViews: true, ByPerson: true})
	if err != nil {
		return found, err
	}
	found.Drift, err = m.compare(ctx, found.Plan)
	return found, err
}

// Command returns the command line that takes a store to the given schema.
func Command(schema int64) string {
	if schema != record.Schema {
		return fmt.Sprint("lanes-index migrate --to ", schema)
	}
	return "lanes-index migrate"
}

// recordBrokenVersionTables records in the Migrator whether schema_version or goose's table lacks a column. Check then
// skips reading such a table, instead of failing on it.
func (m *Migrator) recordBrokenVersionTables(ctx context.Context) error {
	// Relations must be the first query of a snapshot, since only Relations copes with a store that has no tables.
	if _, err := m.conn.Relations(ctx); err != nil && !errors.Is(err, driver.ErrPrivilege) {
		return err
	}
	described, err := m.conn.Describe(ctx)
	m.brokenVersionTables = namesOf(lists.Where(described, func(table catalog.Object) bool {
		return table.Name == driver.VersionTable && !table.Has("version") || table.Name == driver.GooseTable && (!table.Has("version_id") || !table.Has("is_applied"))
	}))
	return err
}
