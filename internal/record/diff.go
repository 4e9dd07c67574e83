package record

import (
	"maps"
	"slices"
)

// Digests maps the stored rows of a source, by table and record id, to their digests.
type Digests map[Table]map[string]digest

func (d Digests) add(table Table, id string, content digest) {
	if d[table] == nil {
		d[table] = map[string]digest{}
	}
	d[table][id] = content
}

// Add notes one stored row by its digest column. An empty digest matches nothing.
func (d Digests) Add(table Table, id, storedDigest string) {
	d.add(table, id, parseDigest(storedDigest))
}

// AddRows notes stored rows by their columns, trusting no stored digest: a row whose
// digest or schema is not what its columns give matches nothing, and is rewritten.
func (d Digests) AddRows(stored Set) { d.addRows(stored, false) }

// AddRowsOfAnySchema is AddRows for a write that leaves a row alone if only its schema is another.
func (d Digests) AddRowsOfAnySchema(stored Set) { d.addRows(stored, true) }

func (d Digests) addRows(stored Set, ofAnySchema bool) {
	for _, table := range stored.tables() {
		table.keep(func(row envelope, content digest) bool {
			if row.digest != nil && (parseDigest(*row.digest) != content || !ofAnySchema && *row.schemaVersion != Schema) {
				content = digest{}
			}
			d.add(table.name(), *row.id, content)
			return true
		})
	}
}

// Scope is the part of a register that one read derived afresh, rather than added to.
// A stored row inside it that was not derived is gone.
type Scope struct {
	Everything bool
	LogLanes   []string // the log lines and PAUSED pointers of these exact spellings
	Files      []string // the answers that came from the lines of these paths
	Register   bool     // the lines and notes of LANES.md
	Cells      bool     // the session-cell pointers
}

// Counts says what a write does to one table.
type Counts struct{ Kept, Upserted, Removed int }

// Stamp is what every written row records about the write.
type Stamp struct{ Source, Commit, UTC string }

// Diff compares derived rows, a set at a time, with the stored digests of the same scope.
type Diff struct {
	stamp  Stamp
	stored Digests
	counts map[Table]Counts
}

// NewDiff starts a comparison. It consumes stored.
func NewDiff(stored Digests, stamp Stamp) *Diff {
	return &Diff{stamp: stamp, stored: stored, counts: map[Table]Counts{}}
}

// Changed returns the rows of derived that must be written, stamped. It reuses derived's slices.
func (d *Diff) Changed(derived Set) Set {
	for _, table := range derived.tables() {
		if table.len() == 0 {
			continue
		}
		stored, counts := d.stored[table.name()], d.counts[table.name()]
		table.keep(func(row envelope, content digest) bool {
			differs := stored[*row.id] != content
			delete(stored, *row.id)
			if differs {
				counts.Upserted++
				d.stampRow(row, content)
			} else {
				counts.Kept++
			}
			return differs
		})
		d.counts[table.name()] = counts
	}
	return derived
}

func (d *Diff) stampRow(row envelope, content digest) {
	*row.source = d.stamp.Source
	if row.digest != nil {
		*row.digest, *row.indexedUTC, *row.schemaVersion = content.String(), d.stamp.UTC, Schema
	}
	if row.provenance != nil {
		*row.provenance = &d.stamp.Commit
	}
}

// Finish returns the ids of the stored rows that nothing derived, and the counts.
func (d *Diff) Finish() (gone map[Table][]string, counts map[Table]Counts) {
	gone = map[Table][]string{}
	for table, ids := range d.stored {
		if len(ids) > 0 {
			gone[table] = slices.Sorted(maps.Keys(ids))
			tally := d.counts[table]
			tally.Removed = len(ids)
			d.counts[table] = tally
		}
	}
	return gone, d.counts
}
