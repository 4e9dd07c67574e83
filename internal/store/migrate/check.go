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

// Findings are how a store differs from what the migrations build.
type Findings struct {
	Plan
	// Drift has what is wrong with the schema that the store has, in the order in which to mend it. The steps that it lacks are in Plan.
	Drift []driver.Difference
	// Roles has what is wrong with the reader's privileges and the writer's.
	Roles []driver.Difference
	Notes []string
}

// Check inspects the store afresh and compares it with the catalog. It changes nothing, and needs no privilege that a reader lacks.
// It must run inside a snapshot, or a migration beside it would look like drift.
func (m *Migrator) Check(ctx context.Context, schema int64) (found Findings, err error) {
	found.To = schema
	if err := m.findUnreadableVersions(ctx); err != nil {
		return found, err
	}
	failure := m.readRelationsAndVersions(ctx)
	isBlind := errors.Is(failure, driver.ErrPrivilege)
	if failure != nil && !isBlind {
		return found, failure
	}
	if err := m.conn.IdentifyRoles(ctx); err != nil {
		return found, err
	}
	found.Roles, found.Notes, err = m.conn.CheckRoles(ctx, m.present(), writtenTables())
	if isBlind && len(found.Roles) > 0 {
		found.Notes = append(found.Notes, "the rest cannot be checked until the reader can read "+driver.VersionTable)
		return found, err
	}
	if err := cmp.Or(err, failure); err != nil {
		return found, err
	}
	found.Plan, err = m.planForAnyRole(ctx, Goal{Schema: schema, CheckViews: true, Asked: true})
	if err != nil {
		return found, err
	}
	found.Drift, err = m.compare(ctx, found.Plan)
	return found, err
}

// Command is the one that takes a store to a schema.
func Command(schema int64) string {
	if schema != record.Schema {
		return fmt.Sprint("lanes-index migrate --to ", schema)
	}
	return "lanes-index migrate"
}

// findUnreadableVersions lets a check go on where the query for the versions would fail.
func (m *Migrator) findUnreadableVersions(ctx context.Context) error {
	// Listing the relations comes first in a snapshot, since that copes with a store that has none.
	if _, err := m.conn.Relations(ctx); err != nil && !errors.Is(err, driver.ErrPrivilege) {
		return err
	}
	described, err := m.conn.Describe(ctx)
	m.unreadable = namesOf(lists.Where(described, func(table catalog.Object) bool {
		return table.Name == driver.VersionTable && !table.Has("version") || table.Name == driver.GooseTable && (!table.Has("version_id") || !table.Has("is_applied"))
	}))
	return err
}
