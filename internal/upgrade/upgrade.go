// Package upgrade is the migrate command. It takes a store to a schema and leaves the store able to answer reads, or
// reports what that would take.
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

// Run is one run of the migrate command: the store, the schema that it should get, and where to report progress.
type Run struct {
	Config config.Config
	Schema int64
	// Note shows a message to the user. It must be safe for concurrent use.
	Note     func(string)
	Progress *term.Progress
}

func (r Run) goal() migrate.Goal {
	return migrate.Goal{Schema: r.Schema, CheckViews: true, ByPerson: true}
}

func (r Run) open(ctx context.Context, options store.Options) (*store.Store, error) {
	options.OnWait = func() { r.Note(store.Waiting) }
	options.OnBlocked = func(who string) { r.Note("waiting for " + who + "; readers go on meanwhile") }
	return store.Open(ctx, r.Config, options)
}

// Apply migrates the store, checks the result, and derives again the registers that older rules derived. If the
// migration fails in a store that has been altered, Apply returns a report of the alterations as well as the error.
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
		return r.reportOfCheck(findings), failure
	}
	report := r.newReport(modeApply, plan)
	report.Applied, report.Differences = stepFiles(plan), append(report.Differences, findings.Drift...)
	report.Warnings = append(append(report.Warnings, plan.Warnings...), findings.Notes...)
	for _, d := range findings.Roles {
		// The plan's warnings already name the grants that could not be made.
		if len(plan.Warnings) == 0 || !lacksAGrant(d) {
			report.Warnings = append(report.Warnings, fmt.Sprintf("%s: %s; an administrator must run: %s", d.Object, d.Problem, d.Fix))
		}
	}
	if err == nil && r.Schema == record.Schema {
		err = r.rederiveOutdatedRegisters(ctx, s, report)
	}
	return report, err
}

func lacksAGrant(d driver.Difference) bool { return strings.HasPrefix(d.Fix, "GRANT ") }

// rederiveOutdatedRegisters derives again each register whose rows are not current. Each register gets a transaction of
// its own, so a second run goes on where an interrupted run stopped.
func (r Run) rederiveOutdatedRegisters(ctx context.Context, s *store.Store, report *Report) error {
	sources, err := s.Sources(ctx)
	if err != nil {
		return err
	}
	stale := lists.Where(sources, func(p store.Provenance) bool { return p.IsRegister() && !p.Current })
	for n, register := range stale {
		err = register.CheckCurrent()
		if register.CanRederiveFromStore() {
			r.Progress.Clear()
			r.Note(fmt.Sprintf("deriving %s again (%d of %d)", register.Source, n+1, len(stale)))
			err = sync.DeriveStored(ctx, s, register.Source, sync.Options{Progress: r.Progress})
		}
		switch {
		case err == nil:
			report.Derived = append(report.Derived, register.Source)
		case !register.CanRederiveFromStore():
			report.Warnings = append(report.Warnings, err.Error())
		case errors.Is(err, delta.ErrIncomplete):
			report.Warnings = append(report.Warnings, fmt.Sprintf("%s: %v; run `lanes-index sync` in its checkout", register.Source, err))
		default:
			return fmt.Errorf("%s was not derived again, and a second run will go on from there: %w", register.Source, err)
		}
	}
	return nil
}

// DryRun reports what Apply would do, and changes nothing.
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
	report := r.newReport(modeDryRun, plan)
	report.Pending = stepFiles(plan)
	if plan.Empty() && r.Schema == record.Schema {
		err = noteUnreadySources(ctx, s, report)
	}
	return report, err
}

// noteUnreadySources adds to the report each source that cannot answer reads yet, so that a sound schema is not
// mistaken for a store that is ready.
func noteUnreadySources(ctx context.Context, s *store.Store, report *Report) error {
	sources, err := s.Sources(ctx)
	for _, source := range sources {
		if source.CanRederiveFromStore() {
			report.ToDerive = append(report.ToDerive, source.Source)
		}
		if why := source.CheckReliable(); why != nil {
			report.Warnings = append(report.Warnings, why.Error())
		}
	}
	return err
}

// Check compares the store with what the migrations build. On Postgres it uses the reader's login.
func (r Run) Check(ctx context.Context) (*Report, error) {
	access := driver.AsReader
	// SQLite has no roles, and a dry run reports a missing file as a store with every migration pending.
	if r.Config.Store == config.SQLite {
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
	report := r.reportOfCheck(findings)
	if len(report.Differences) == 0 && r.Schema == record.Schema {
		err = noteUnreadySources(ctx, s, report)
	}
	return report, err
}

// reportOfCheck turns the findings of `migrate --check` into a Report, in which each pending migration is a difference
// too.
func (r Run) reportOfCheck(findings migrate.Findings) *Report {
	report := r.newReport(modeCheck, findings.Plan)
	report.Pending, report.Repairs, report.Warnings = stepFiles(findings.Plan), []string{}, append(report.Warnings, findings.Notes...)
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

// Script returns the pending migrations and repairs as SQL, for somebody else to run.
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
