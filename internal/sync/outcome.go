package sync

import (
	"fmt"

	"lanes-index/internal/record"
)

// Outcome is the result of a run that did not fail.
type Outcome struct {
	Source, Store string
	Commit        string // Commit is empty for an inventory.
	Workstation   string
	Wrote         bool
	// Declined says why the sync would not write, as when the checkout is behind the index. It is empty otherwise.
	Declined string
	// Uncompared means that the clone lacks the indexed commit, so it is not known whether the index is current.
	Uncompared bool
	// AmongOthers means that the store has other registers too.
	AmongOthers bool
	Counts      map[record.Table]record.Counts
	// Repairs lists the repairs to the schema that were made, or that a dry run would make.
	Repairs []string
	// Notes holds remarks that are printed as part of the result, and not as warnings.
	Notes    []string
	Warnings []string
	// OwnerTrouble says why the owners of some lanes stayed unknown. Only the status command shows it, because every
	// sync would repeat the same warning.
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

// Subject returns a heading that names the source, its commit and the store.
func (o Outcome) Subject() string {
	if o.Commit == "" {
		return fmt.Sprintf("%s (%s)", o.Source, o.Store)
	}
	return fmt.Sprintf("%s at register@%s (%s)", o.Source, record.ShortSHA(o.Commit), o.Store)
}

// Summary returns one line that says what the sync did.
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

// addPass adds to o the outcome of a later pass, which is a further read and write within the same sync.
func (o *Outcome) addPass(later Outcome) {
	if later.Declined != "" && o.Wrote {
		return // The earlier write matters more than a later pass being declined.
	}
	o.Source, o.Commit, o.Declined, o.Wrote = later.Source, later.Commit, later.Declined, o.Wrote || later.Wrote
	o.Uncompared, o.AmongOthers = later.Uncompared, later.AmongOthers
	o.Repairs, o.Notes, o.Warnings = append(o.Repairs, later.Repairs...), append(o.Notes, later.Notes...), append(o.Warnings, later.Warnings...)
	if o.Counts == nil {
		o.Counts = later.Counts
		return
	}
	for table, more := range later.Counts {
		counts := o.Counts[table]
		o.Counts[table] = record.Counts{
			Kept: max(counts.Kept-more.Upserted-more.Removed, 0), Upserted: counts.Upserted + more.Upserted, Removed: counts.Removed + more.Removed,
		}
	}
}
