// Package upgrade is the migrate command: it takes a store to a schema and leaves it answering, or says what that would take.
package upgrade

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"lanes-index/internal/config"
	"lanes-index/internal/fault"
	"lanes-index/internal/lists"
	"lanes-index/internal/record"
	"lanes-index/internal/source/delta"
	"lanes-index/internal/store"
	"lanes-index/internal/store/driver"
	"lanes-index/internal/store/migrate"
	"lanes-index/internal/sync"
	"lanes-index/internal/term"
)

// Run is one store, the schema that is wanted of it, and a person to tell.
type Run struct {
	Config config.Config
	Schema int64
	// Note must be safe for concurrent use.
	Note     func(string)
	Progress *term.Progress
}

func (r Run) goal() migrate.Goal {
	return migrate.Goal{Schema: r.Schema, CheckViews: true, Asked: true}
}

func (r Run) open(ctx context.Context, options store.Options) (*store.Store, error) {
	options.OnWait = func() { r.Note(store.Waiting) }
	options.OnBlocked = func(who string) { r.Note("waiting for " + who + "; readers go on meanwhile") }
	return store.Open(ctx, r.Config, options)
}

// Apply migrates, derives again what older rules derived, and checks the result. A store that is altered so that
// it cannot be migrated gives a report of that, as well as the error.
func (r Run) Apply(ctx context.Context) (*Report, error) {
	s, err := r.open(ctx, store.Options{Access: driver.AsWriter})
	if err != nil {
		return nil, err
	}
	defer s.Close()
	r.Progress.Step("migrating")
	plan, failure := s.Migrate(ctx, r.goal())
	if fault.KindOf(failure) == fault.Refused || ctx.Err() != nil {
		return nil, failure
	}
	findings, err := s.Check(ctx, r.Schema)
	if failure != nil && (err != nil || len(findings.Drift) == 0) {
		return nil, failure
	}
	if failure != nil {
		return r.checked(findings), failure
	}
	report := r.newReport(applying, plan)
	report.Applied, report.Differences = filesOf(plan), append(report.Differences, findings.Drift...)
	report.Warnings = append(append(report.Warnings, plan.Warnings...), findings.Notes...)
	for _, d := range findings.Roles {
		if len(plan.Warnings) == 0 || !lacksAGrant(d) { // those that could not be granted are told already
			report.Warnings = append(report.Warnings, fmt.Sprintf("%s: %s; an administrator must run: %s", d.Object, d.Problem, d.Fix))
		}
	}
	if err == nil && r.Schema == record.Schema {
		err = r.derive(ctx, s, report)
	}
	return report, err
}

func lacksAGrant(d driver.Difference) bool { return strings.HasPrefix(d.Fix, "GRANT ") }

// derive takes one register at a time, each in a transaction of its own, so a second run goes on where one was cut short.
func (r Run) derive(ctx context.Context, s *store.Store, report *Report) error {
	sources, err := s.Sources(ctx)
	if err != nil {
		return err
	}
	stale := lists.Where(sources, func(p store.Provenance) bool { return p.IsRegister() && !p.Current })
	for n, register := range stale {
		err = register.CheckCurrent()
		if register.Derivable() {
			r.Progress.Clear()
			r.Note(fmt.Sprintf("deriving %s again (%d of %d)", register.Source, n+1, len(stale)))
			err = sync.DeriveStored(ctx, s, register.Source, sync.Options{Progress: r.Progress})
		}
		switch {
		case err == nil:
			report.Derived = append(report.Derived, register.Source)
		case !register.Derivable():
			report.Warnings = append(report.Warnings, err.Error())
		case errors.Is(err, delta.ErrIncomplete):
			report.Warnings = append(report.Warnings, fmt.Sprintf("%s: %v; run `lanes-index sync` in its checkout", register.Source, err))
		default:
			return fmt.Errorf("%s was not derived again, and a second run will go on from there: %w", register.Source, err)
		}
	}
	return nil
}

// DryRun lists what Apply would do.
func (r Run) DryRun(ctx context.Context) (*Report, error) {
	s, err := r.open(ctx, store.Options{Access: driver.AsDryRun, Snapshot: true})
	if err != nil {
		return nil, err
	}
	defer s.Close()
	plan, err := s.Plan(ctx, r.goal())
	if err != nil {
		return nil, err
	}
	report := r.newReport(planning, plan)
	report.Pending = filesOf(plan)
	if plan.Empty() && r.Schema == record.Schema {
		err = noteWhoCannotAnswer(ctx, s, report)
	}
	return report, err
}

// noteWhoCannotAnswer keeps a sound schema from passing for a store that answers.
func noteWhoCannotAnswer(ctx context.Context, s *store.Store, report *Report) error {
	sources, err := s.Sources(ctx)
	for _, source := range sources {
		if source.Derivable() {
			report.ToDerive = append(report.ToDerive, source.Source)
		}
		if why := source.CheckAnswers(); why != nil {
			report.Warnings = append(report.Warnings, why.Error())
		}
	}
	return err
}

// Check compares the store with what the migrations build, as the reader.
func (r Run) Check(ctx context.Context) (*Report, error) {
	access := driver.AsReader
	if r.Config.Store == config.SQLite { // it has no roles, and a missing file is then one with everything pending
		access = driver.AsDryRun
	}
	s, err := r.open(ctx, store.Options{Access: access, Snapshot: true, ToCheck: true})
	if err != nil {
		return nil, err
	}
	defer s.Close()
	findings, err := s.Check(ctx, r.Schema)
	if err != nil {
		return nil, err
	}
	report := r.checked(findings)
	if len(report.Differences) == 0 && r.Schema == record.Schema {
		err = noteWhoCannotAnswer(ctx, s, report)
	}
	return report, err
}

func (r Run) checked(findings migrate.Findings) *Report {
	report := r.newReport(checking, findings.Plan)
	report.Pending, report.Repairs, report.Warnings = filesOf(findings.Plan), []string{}, append(report.Warnings, findings.Notes...)
	report.Differences = append(append(report.Differences, findings.Drift...), findings.Roles...)
	for _, step := range findings.Steps {
		problem := "the migration is pending"
		if step.Down {
			problem = "its rollback is pending"
		}
		report.Differences = append(report.Differences, driver.Difference{Object: step.File, Problem: problem, Fix: migrate.Command(r.Schema)})
	}
	return report
}

// Script has what is pending as SQL for somebody else to run.
func (r Run) Script(ctx context.Context) (string, error) {
	s, err := r.open(ctx, store.Options{Access: driver.AsDryRun, Snapshot: true})
	if err != nil {
		return "", err
	}
	defer s.Close()
	plan, script, err := s.Script(ctx, r.goal())
	switch {
	case err != nil:
		return "", err
	case plan.Empty():
		return fmt.Sprintf("-- The store is at schema %d; nothing is pending.\n", plan.To), nil
	case plan.From > 0 && plan.To == record.Schema:
		script += "-- Now run `lanes-index migrate`, which needs no DDL to derive the registers again.\n"
	}
	return fmt.Sprintf("-- This takes the store of lanes-index from %s to schema %d.\n", schemaName(plan.From), plan.To) + script, nil
}
