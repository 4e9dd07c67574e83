package sync

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"lanes-index/db"
	"lanes-index/internal/config"
	"lanes-index/internal/fault"
	"lanes-index/internal/record"
	"lanes-index/internal/store"
	"lanes-index/internal/store/driver"
	"lanes-index/internal/workspace"
)

// ForgetPlan describes what Forget would remove from the store, and which related sources it would leave.
type ForgetPlan struct {
	// Source is the name that the source has in the store.
	Source string
	// Counts holds the number of the source's rows in each table that has any.
	Counts []db.RowsPerTableRow
	// Register is set for an inventory, and names the register that it belongs to. Inventories is set for a register,
	// and names the inventories that belong to it.
	Register    string
	Inventories []string
}

// PlanForget finds the source that the user typed, and returns what Forget would remove. It creates and changes
// nothing.
func PlanForget(ctx context.Context, cfg config.Config, typed string) (plan ForgetPlan, _ error) {
	if !workspace.MayNameRegister(typed) && len(record.TablesOf(typed)) == 0 {
		return plan, fault.Refused.Errorf("forget takes a register's name or inventory:<Workstation>, as `lanes-index status` names them; " +
			"a ledger belongs to another writer, and nothing could rebuild its rows")
	}
	s, err := store.Open(ctx, cfg, store.Options{Access: driver.AsDryRun})
	if err != nil {
		return plan, err
	}
	defer s.Close()
	commits, err := s.IndexedCommits(ctx)
	if err != nil {
		return plan, err
	}
	// Contents needs a current schema. If the schema is not current and the typed source is not in the store either,
	// the missing source is the error to report.
	contents, schemaErr := store.Contents{}, s.CheckSchema()
	if schemaErr == nil {
		contents, schemaErr = s.Contents(ctx)
	}
	source, err := sourceNamed(typed, slices.Compact(slices.Sorted(slices.Values(slices.AppendSeq(contents.Names(), maps.Keys(commits))))))
	if err = cmp.Or(err, schemaErr); err != nil {
		return plan, err
	}
	plan.Source = source
	for _, other := range contents.Sources {
		if other.Source == source {
			plan.Register = other.Register
		} else if other.Register == source {
			plan.Inventories = append(plan.Inventories, other.Source)
		}
	}
	counts, err := s.Records(source).RowsPerTable(ctx)
	plan.Counts = slices.DeleteFunc(counts, func(count db.RowsPerTableRow) bool {
		return count.RowCount == 0 || !slices.Contains(record.TablesOf(source), record.Table(count.TableName))
	})
	return plan, err
}

// sourceNamed returns the stored source that a typed name refers to. It fails if the name matches no source, or matches
// several.
func sourceNamed(typed string, stored []string) (string, error) {
	if slices.Contains(stored, typed) && len(record.TablesOf(typed)) > 0 {
		return typed, nil
	}
	switch fitting := workspace.SourcesNamedBy(typed, stored); len(fitting) {
	case 0:
		return "", fault.NotFound.Errorf("the store has no such source; it has: %s", cmp.Or(strings.Join(stored, ", "), "none"))
	case 1:
		return fitting[0], nil
	default:
		return "", workspace.SeveralRegistersError(typed, fitting)
	}
}

// Forget waits for the lock, removes a source from the store, and removes this workstation's record of the source's
// last syncs.
func (w Writer) Forget(ctx context.Context, cfg config.Config, source string) error {
	l, err := w.waitForLock(ctx)
	if err != nil {
		return err
	}
	err = w.forget(ctx, cfg, source)
	return cmp.Or(err, w.runAndRelease(ctx, l, nil))
}

func (w Writer) forget(ctx context.Context, cfg config.Config, source string) error {
	s, err := store.Open(ctx, cfg, store.Options{Access: driver.AsWriter, OnWait: func() { w.Warn(store.Waiting) }})
	if err != nil {
		return err
	}
	defer s.Close()
	if err := s.Forget(ctx, source); err != nil {
		return err
	}
	journal := stateDir().Journal()
	delete(journal, source)
	return stateDir().Save(journal)
}
