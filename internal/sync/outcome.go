package sync

import (
	"fmt"

	"lanes-index/internal/record"
)

// Outcome is how a run ended that did not fail.
type Outcome struct {
	Source, Store string
	Commit        string // registers only
	Workstation   string
	Wrote         bool
	// Declined explains why a checkout was not allowed to move the index.
	Declined string
	// Uncompared means that its clone lacks the indexed commit, so that nothing says whether the index is current.
	Uncompared bool
	// AmongOthers means that the store has other registers too.
	AmongOthers bool
	Counts      map[record.Table]record.Counts
	Repairs     []string // of the schema
	Notes       []string // part of the answer
	Warnings    []string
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

// add takes in a later pass of the same run.
func (o *Outcome) add(later Outcome) {
	if later.Declined != "" && o.Wrote {
		return // what this run wrote is still the news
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
