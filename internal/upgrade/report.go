package upgrade

import (
	"fmt"
	"strings"

	"lanes-index/internal/lists"
	"lanes-index/internal/store/driver"
	"lanes-index/internal/store/migrate"
	"lanes-index/internal/term"
)

// reportMode says which form of the migrate command made a Report.
type reportMode int

const (
	modeApply reportMode = iota
	modeDryRun
	modeCheck
)

// Report is what a run of migrate did or found. Users' scripts rely on its JSON fields, in which no list is null.
type Report struct {
	// From is the schema that the store had, or 0 if it had none. To is the schema that was asked for.
	From int64 `json:"from"`
	To   int64 `json:"to"`
	// Applied and Pending name goose's migration files, in the order in which they run. If To is below From, the files
	// are rolled back.
	Applied []string `json:"applied"`
	Pending []string `json:"pending"`
	// Repairs names what was restored or, in a dry run, would be.
	Repairs []string `json:"repairs"`
	// Derived names the registers whose rows were derived again.
	Derived []string `json:"derived"`
	// ToDerive names the registers that migrate has yet to derive again, in a store that already has the right schema.
	ToDerive    []string            `json:"to_derive"`
	Differences []driver.Difference `json:"differences"`
	Warnings    []string            `json:"warnings"`

	mode      reportMode
	storeName string
	steps     []migrate.Step
}

func (r Run) newReport(mode reportMode, plan migrate.Plan) *Report {
	return &Report{
		From: plan.From, To: plan.To, Repairs: append([]string{}, plan.Repaired()...), mode: mode, storeName: r.Config.Describe(), steps: plan.Steps,
		Applied: []string{}, Pending: []string{}, Derived: []string{}, ToDerive: []string{}, Differences: []driver.Difference{}, Warnings: []string{},
	}
}

// stepFiles returns the name of the migration file of each step in a plan. The result is never nil.
func stepFiles(plan migrate.Plan) []string {
	return append([]string{}, lists.Map(plan.Steps, func(step migrate.Step) string { return step.File })...)
}

func schemaName(schema int64) string {
	if schema == 0 {
		return "no schema"
	}
	return fmt.Sprint("schema ", schema)
}

// Notes returns the report's warnings, to be shown beside the answer whether that is text or JSON.
func (r *Report) Notes() []string {
	return lists.Map(r.Warnings, func(warning string) string { return "warning: " + warning })
}

// Print writes the report as text for a person.
func (r *Report) Print(out *term.Screen) {
	switch {
	case r.mode == modeCheck && len(r.Differences) == 0:
		out.Linef("lanes-index migrate: %s is at schema %d, as the migrations build it", r.storeName, r.To)
	case r.mode == modeCheck:
		out.Linef("lanes-index migrate: %s, compared with schema %d", r.storeName, r.To)
	case len(r.Repairs)+len(r.steps)+len(r.Derived)+len(r.ToDerive) > 0:
		r.printChanges(out)
	case len(r.Differences) > 0:
		out.Linef("lanes-index migrate: %s is at schema %d, and has been altered", r.storeName, r.To)
	default:
		out.Linef("lanes-index migrate: %s is at schema %d; nothing to apply", r.storeName, r.To)
	}
	for _, d := range r.Differences {
		out.Linef("  %s: %s", d.Object, d.Problem)
		for line := range strings.SplitSeq(d.Fix, "\n") {
			out.Linef("    %s", line)
		}
	}
	if len(r.Differences) > 0 {
		out.Linef("%d difference(s), each with what mends it; take them in that order", len(r.Differences))
	}
}

func (r *Report) printChanges(out *term.Screen) {
	from := schemaName(r.From)
	if len(r.Repairs) > 0 {
		from += " without " + strings.Join(r.Repairs, ", ")
	}
	out.Linef("lanes-index migrate: %s, found with %s", r.storeName, from)
	restored, applied, rolledBack := "restored", "applied", "rolled back"
	if r.mode == modeDryRun {
		restored, applied, rolledBack = "pending repair of", "pending", "pending rollback of"
	}
	for _, repair := range r.Repairs {
		out.Linef("  %s %s", restored, repair)
	}
	for _, step := range r.steps {
		if step.Down {
			out.Linef("  %s %s", rolledBack, step.File)
		} else {
			out.Linef("  %s %s", applied, step.File)
		}
	}
	for _, source := range r.Derived {
		out.Linef("  derived %s", source)
	}
	for _, source := range r.ToDerive {
		out.Linef("  pending derivation of %s", source)
	}
	if r.mode == modeDryRun {
		out.Linef("%d pending to reach schema %d - nothing written (--dry-run)", len(r.Repairs)+len(r.steps)+len(r.ToDerive), r.To)
	} else {
		out.Linef("now at schema %d", r.To)
	}
}
