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

// Watcher is told how a migration fares.
type Watcher struct {
	// Locked is called once it has the store to itself, but for the readers.
	Locked func()
	// Blocked, if it is set, is told who has come to be in its way.
	Blocked func(who string)
}

// Apply brings the store to a goal and lets the reader read it, all in one transaction. While the store is busy it tries again.
func (m *Migrator) Apply(ctx context.Context, goal Goal, watcher Watcher) (Plan, error) {
	if err := m.conn.BeforeMigrating(ctx); err != nil {
		return Plan{}, err
	}
	if err := m.conn.IdentifyRoles(ctx); err != nil {
		return Plan{}, err
	}
	for wait := newWait(watcher); ; {
		plan, err := m.applyInTransaction(ctx, goal, wait)
		if err == nil {
			return plan, nil
		}
		m.conn.Rollback()
		err = m.conn.ExplainFailedMigration(ctx, err)
		if busy, isBusy := errors.AsType[*driver.Busy](err); isBusy {
			err = wait.after(ctx, m.conn, busy)
		}
		if err != nil {
			return Plan{}, err
		}
	}
}

func (m *Migrator) applyInTransaction(ctx context.Context, goal Goal, wait *wait) (Plan, error) {
	if err := m.conn.Begin(ctx, driver.Exclusive); err != nil {
		return Plan{}, err
	}
	// Another process may have migrated while we waited for our turn.
	if err := m.Inspect(ctx); err != nil {
		return Plan{}, err
	}
	wait.Locked()
	plan, err := m.Plan(ctx, goal)
	if err == nil && !plan.Empty() {
		err = m.change(ctx, plan, wait.missedFirst(m.locked(plan)))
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

func (m *Migrator) change(ctx context.Context, plan Plan, locked []string) error {
	if err := m.conn.Lock(ctx, locked); err != nil {
		return err
	}
	if err := m.sparingViews(ctx, func() error { return m.carryOut(ctx, plan, m.conn.Execute) }); err != nil {
		return err
	}
	var err error
	m.relations, err = m.conn.Relations(ctx)
	if err != nil {
		return err
	}
	return m.readVersions(ctx)
}

// executor runs a statement, or writes it down.
type executor func(ctx context.Context, statement string, args ...any) error

func (m *Migrator) carryOut(ctx context.Context, plan Plan, execute executor) error {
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

// Script has what Apply would send, for somebody else to run. It is empty if there is nothing to do.
func (m *Migrator) Script(ctx context.Context, goal Goal) (Plan, string, error) {
	plan, err := m.planForAnyRole(ctx, goal)
	if err != nil || plan.Empty() {
		return plan, "", err
	}
	if err := m.conn.IdentifyRoles(ctx); err != nil {
		return plan, "", err
	}
	var statements []string
	err = m.carryOut(ctx, plan, func(_ context.Context, statement string, args ...any) error {
		statements = append(statements, strings.TrimSuffix(strings.TrimSpace(withArguments(statement, args)), ";"))
		return nil
	})
	return plan, m.conn.Script(statements, m.locked(plan), m.tablesAndViewsOf(plan.To)), err
}

// withArguments serves goose's bookkeeping, whose only arguments are numbers and booleans.
func withArguments(statement string, args []any) string {
	for i, arg := range args {
		at := regexp.MustCompile(`\?|\$` + strconv.Itoa(i+1)).FindStringIndex(statement)
		statement = statement[:at[0]] + fmt.Sprint(arg) + statement[at[1]:]
	}
	return statement
}
