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

// Add records one stored row, trusting its digest column. An empty digest matches no derived row.
func (d Digests) Add(table Table, id, storedDigest string) {
	d.add(table, id, parseDigest(storedDigest))
}

// AddRows records stored rows, and computes each digest afresh from the row's columns. A row whose stored digest is
// wrong, or whose schema version is not the current one, matches no derived row and so is rewritten.
func (d Digests) AddRows(stored Set) { d.addRows(stored, false) }

// AddRowsOfAnySchema is like AddRows, but a row is not rewritten merely because it has another schema version.
func (d Digests) AddRowsOfAnySchema(stored Set) { d.addRows(stored, true) }

func (d Digests) addRows(stored Set, ofAnySchema bool) {
	for _, table := range stored.tables() {
		table.filter(func(row envelope, content digest) bool {
			if row.digest != nil && (parseDigest(*row.digest) != content || !ofAnySchema && *row.schemaVersion != Schema) {
				content = digest{}
			}
			d.add(table.name(), *row.id, content)
			return true
		})
	}
}

// Scope is the part of a register that one sync derived afresh, rather than added to. A stored row inside the scope
// that was not derived again is deleted.
type Scope struct {
	Everything bool
	LogLanes   []string // LogLanes covers the log lines and PAUSED pointers of the lanes with exactly these spellings.
	Files      []string // Files covers the rows, such as events, that were derived from these files' lines.
	Register   bool     // Register covers the lines and notes of LANES.md.
	Cells      bool     // Cells covers the transcript pointers from the session cells of LANES.md.
}

// Counts says how many rows of one table a write keeps, upserts and removes.
type Counts struct{ Kept, Upserted, Removed int }

// WriteStamp is what every written row records about the write.
type WriteStamp struct{ Source, Commit, UTC string }

// Diff compares derived rows, a set at a time, with the stored digests of the same scope.
type Diff struct {
	stamp  WriteStamp
	stored Digests
	counts map[Table]Counts
}

// NewDiff starts a comparison with the stored digests. The Diff modifies stored, so the caller must not reuse it.
func NewDiff(stored Digests, stamp WriteStamp) *Diff {
	return &Diff{stamp: stamp, stored: stored, counts: map[Table]Counts{}}
}

// Changed returns the rows of derived that are new or differ from the stored rows, with the write's stamp on them. It
// reuses derived's slices.
func (d *Diff) Changed(derived Set) Set {
	for _, table := range derived.tables() {
		if table.len() == 0 {
			continue
		}
		stored, counts := d.stored[table.name()], d.counts[table.name()]
		table.filter(func(row envelope, content digest) bool {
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

// Finish returns the ids of the stored rows that were not derived again, and the counts for each table.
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
