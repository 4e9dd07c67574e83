package migrate

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"lanes-index/internal/store/driver"
)

// Watcher holds the callbacks through which a migration reports on its wait for locks.
type Watcher struct {
	// Locked is called once the migration has locked out every other writer. Readers may still be active.
	Locked func()
	// Blocked, if set, is called with a description of the sessions that have begun to block the migration.
	Blocked func(who string)
}

// Apply brings the store to a goal and grants the reader's role access to it, all in one transaction. While the store
// is busy it tries again, up to a time limit.
func (m *Migrator) Apply(ctx context.Context, goal Goal, watcher Watcher) (Plan, error) {
	if err := m.conn.BeforeMigrating(ctx); err != nil {
		return Plan{}, err
	}
	if err := m.conn.IdentifyRoles(ctx); err != nil {
		return Plan{}, err
	}
	for wait := newLockWait(watcher); ; {
		plan, err := m.applyInTransaction(ctx, goal, wait)
		if err == nil {
			return plan, nil
		}
		m.conn.Rollback()
		err = m.conn.ExplainFailedMigration(ctx, err)
		if busy, isBusy := errors.AsType[*driver.LockTimeoutError](err); isBusy {
			err = wait.pauseOrGiveUp(ctx, m.conn, busy)
		}
		if err != nil {
			return Plan{}, err
		}
	}
}

func (m *Migrator) applyInTransaction(ctx context.Context, goal Goal, wait *lockWait) (Plan, error) {
	if err := m.conn.Begin(ctx, driver.Exclusive); err != nil {
		return Plan{}, err
	}
	// Inspect again, since another process may have migrated the store while this process waited for the lock.
	if err := m.Inspect(ctx); err != nil {
		return Plan{}, err
	}
	wait.Locked()
	plan, err := m.Plan(ctx, goal)
	if err == nil && !plan.Empty() {
		err = m.lockAndMigrate(ctx, plan, wait.withMissedLocksFirst(m.relationsToLock(plan)))
	}
	if err != nil {
		return plan, err
	}
	plan.Warnings, err = m.conn.GrantReader(ctx, m.tablesAndViewsOf(plan.To))
	if err != nil {
		return plan, err
	}
	return plan, m.conn.Commit(ctx)
}

// lockAndMigrate locks the given relations, runs the plan, and reads the store's relations and versions again.
func (m *Migrator) lockAndMigrate(ctx context.Context, plan Plan, toLock []string) error {
	if err := m.conn.Lock(ctx, toLock); err != nil {
		return err
	}
	if err := m.failIfViewsBreak(ctx, func() error { return m.runPlan(ctx, plan, m.conn.Execute) }); err != nil {
		return err
	}
	var err error
	m.relations, err = m.conn.Relations(ctx)
	if err != nil {
		return err
	}
	return m.readVersions(ctx)
}

// executor runs a statement, or records it for a script.
type executor func(ctx context.Context, statement string, args ...any) error

// runPlan passes the statements of the plan's repairs, and then of its migrations, to execute.
func (m *Migrator) runPlan(ctx context.Context, plan Plan, execute executor) error {
	if m.Has(driver.GooseTable) {
		if err := m.conn.CheckReadable([]string{driver.GooseTable}); err != nil {
			return err
		}
	}
	for _, repair := range plan.Repairs {
		for _, statement := range repair.statements {
			if err := execute(ctx, statement); err != nil {
				return err
			}
		}
	}
	return m.runGoose(ctx, plan, execute)
}

// Script returns the plan and the SQL that Apply would send, for somebody else to run. The SQL is empty if there is
// nothing to do.
func (m *Migrator) Script(ctx context.Context, goal Goal) (Plan, string, error) {
	plan, err := m.planWithoutPrivilegeCheck(ctx, goal)
	if err != nil || plan.Empty() {
		return plan, "", err
	}
	if err := m.conn.IdentifyRoles(ctx); err != nil {
		return plan, "", err
	}
	var statements []string
	err = m.runPlan(ctx, plan, func(_ context.Context, statement string, args ...any) error {
		statements = append(statements, strings.TrimSuffix(strings.TrimSpace(withArguments(statement, args)), ";"))
		return nil
	})
	return plan, m.conn.Script(statements, m.relationsToLock(plan), m.tablesAndViewsOf(plan.To)), err
}

// withArguments writes a statement's arguments into its placeholders. It quotes nothing, because only goose's
// bookkeeping has arguments, and those are numbers and booleans.
func withArguments(statement string, args []any) string {
	for i, arg := range args {
		at := regexp.MustCompile(`\?|\$` + strconv.Itoa(i+1)).FindStringIndex(statement)
		statement = statement[:at[0]] + fmt.Sprint(arg) + statement[at[1]:]
	}
	return statement
}
