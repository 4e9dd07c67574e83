// Package sync moves a source forward in the index. There is one write path, which
// reconcile shares: all git and helper work ends, then one transaction swaps the
// provenance and writes the rows that differ.
package sync

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"lanes-index/internal/store/driver"
	"lanes-index/internal/store/migrate"

	"lanes-index/internal/config"
	"lanes-index/internal/fault"
	"lanes-index/internal/git"
	"lanes-index/internal/helper"
	"lanes-index/internal/record"
	"lanes-index/internal/store"
	"lanes-index/internal/term"
	"lanes-index/internal/workspace"
)

// ThisInventory is the source of a Request before the helper has named the workstation.
const ThisInventory = "inventory"

// Request names a source and all that is needed to index it. It is also the mark
// that a sync leaves, so it must mean the same to another process.
type Request struct {
	Source         string              `json:"source"`
	Workspace      workspace.Workspace `json:"workspace"`
	Helper         helper.Helper       `json:"helper"`
	Config         config.Location     `json:"config"`
	ToolkitAliases string              `json:"toolkit_aliases,omitempty"`
}

// IsInventory tells the two kinds of source apart.
func (r Request) IsInventory() bool { return strings.HasPrefix(r.Source, ThisInventory) }

// NewRequest resolves the value of --source. It refuses any that is not this workstation's to write.
func NewRequest(ctx context.Context, source, chosenWorkspace string) (req Request, err error) {
	if err := CheckSourceKind(source); err != nil {
		return req, err
	}
	req = Request{Source: source, Helper: helper.Find(), Config: config.Locate()}
	switch {
	case source == ThisInventory:
		return req, nil
	case req.IsInventory():
		req.Source, err = inventorySource(ctx, req.Helper)
	default:
		req.Workspace, err = workspace.Find(ctx, chosenWorkspace, req.Helper)
		req.Source, req.ToolkitAliases = req.Workspace.Source, workspace.ToolkitAliasPath(req.Helper)
	}
	if err == nil && source != "register" && !strings.EqualFold(source, req.Source) {
		err = foreign(source, "; this workstation's is "+req.Source)
	}
	return req, err
}

// CheckSourceKind refuses, without starting anything, a source that can never be ours.
func CheckSourceKind(source string) error {
	if kind, _, _ := strings.Cut(source, ":"); kind != "register" && kind != ThisInventory {
		return foreign(source, "")
	}
	return nil
}

func foreign(source, ours string) error {
	if kind, name, ok := strings.Cut(source, ":"); ok && strings.Contains(name, "@") {
		name, _ = git.RepositoryName(name) // a pasted remote URL may hold a token
		source = kind + ":" + name
	}
	return fault.Refused.Errorf("%s is not this workstation's to write%s; use --source register or --source inventory", source, ours)
}

func inventorySource(ctx context.Context, h helper.Helper) (string, error) {
	workstation, err := h.Workstation(ctx)
	if err != nil {
		return ThisInventory, err
	}
	return record.ID(record.InventorySource + workstation), nil
}

// Options turn a sync into a reconcile.
type Options struct {
	Verify   bool // trust nothing stored: read everything, ask about everything, compare every column
	DryRun   bool
	Reset    bool // accept a commit that does not descend from the indexed one
	Progress *term.Progress
}

// Outcome is how a run ended that did not fail.
type Outcome struct {
	Source, Store string
	Commit        string // registers only
	Wrote         bool
	// Declined explains why a checkout was not allowed to move the index.
	Declined string
	Counts   map[record.Table]record.Counts
	Repairs  []string // of the schema
	Notes    []string // part of the answer
	Warnings []string
	// OwnerTrouble is why some owners stayed unknown. It is for status, since every sync would repeat it.
	OwnerTrouble string
}

// Total sums the counts of every table.
func (o Outcome) Total() (total record.Counts) {
	for _, counts := range o.Counts {
		total.Kept += counts.Kept
		total.Upserted += counts.Upserted
		total.Removed += counts.Removed
	}
	return total
}

// Subject names the source, its commit and the store.
func (o Outcome) Subject() string {
	if o.Commit == "" {
		return fmt.Sprintf("%s (%s)", o.Source, o.Store)
	}
	return fmt.Sprintf("%s at register@%s (%s)", o.Source, record.ShortSHA(o.Commit), o.Store)
}

// Summary says what a sync did.
func (o Outcome) Summary() string {
	switch total := o.Total(); {
	case o.Declined != "":
		return o.Declined
	case o.Wrote:
		return fmt.Sprintf("%d upserted, %d removed", total.Upserted, total.Removed)
	case o.Commit == "":
		return "the index is current; nothing to write"
	}
	return "the index is at the tip; nothing to write"
}

// job is one attempt on one source.
type job struct {
	Request
	Options
	cfg     config.Config
	store   *store.Store
	outcome Outcome
}

// attempts bounds the rereads after another writer, or the ref, moved.
const attempts = 4

// Run indexes one source. Unless it is a dry run, the caller holds the lock.
// The outcome names the source even when there is an error.
func Run(ctx context.Context, req Request, options Options) (Outcome, error) {
	defer options.Progress.Clear()
	cfg, err := req.Config.Load()
	if err == nil && req.Source == ThisInventory {
		req.Source, err = inventorySource(ctx, req.Helper)
	}
	j := job{Request: req, Options: options, cfg: cfg, outcome: Outcome{Source: req.Source, Store: cfg.Store}}
	if err != nil {
		return j.outcome, err
	}
	defer j.closeStore()
	for range attempts {
		if req.IsInventory() {
			err = j.inventory(ctx)
		} else {
			err = j.register(ctx)
		}
		if !errors.Is(err, store.ErrMoved) && !errors.Is(err, errRefMoved) {
			return j.outcome, err
		}
		j.closeStore() // what moved may have been the schema
		j.outcome = Outcome{Source: req.Source, Store: cfg.Store}
	}
	return j.outcome, fmt.Errorf("%s: %w under this sync %d times; nothing written, so run it again", req.Source, err, attempts)
}

// openStore connects, migrates if that is due, and reads where the source stands.
// That comes before the source is read, so what is read is never older than the state.
func (j *job) openStore(ctx context.Context) (state store.Checkpoint, err error) {
	j.Progress.Step("opening the store")
	access := driver.AsWriter
	if j.DryRun {
		access = driver.AsDryRun
	}
	if j.store, err = store.Open(ctx, j.cfg, store.Options{Access: access}); err != nil {
		return state, err
	}
	prepare := j.store.Prepare
	if j.DryRun {
		prepare = j.store.Plan
	}
	plan, err := prepare(ctx, migrate.Goal{Schema: record.Schema, CheckViews: j.Verify})
	if err != nil {
		return state, err
	}
	j.outcome.Repairs, j.outcome.Warnings = plan.Repairs, append(j.outcome.Warnings, plan.Warnings...)
	if j.Reset {
		if err := j.store.CheckIntegrity(ctx); err != nil {
			return state, err
		}
	}
	return j.store.Checkpoint(ctx, j.Source)
}

func (j *job) closeStore() {
	if j.store != nil {
		j.store.Close()
		j.store = nil
	}
}
