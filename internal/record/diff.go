package record

import (
	"maps"
	"slices"
)

// Set holds some rows of any of the record tables.
type Set struct {
	Files         []SourceFile
	Lanes         []Lane
	LogLines      []LogLine
	RegisterLines []RegisterLine
	Notes         []RegisterNote
	Aliases       []LaneAlias
	Pointers      []TranscriptPointer
	Worktrees     []Worktree
}

// Len counts the rows of every table.
func (s *Set) Len() int {
	n := 0
	for _, table := range s.tables() {
		n += table.len()
	}
	return n
}

// Append adds the rows of other.
func (s *Set) Append(other Set) {
	s.Files = append(s.Files, other.Files...)
	s.Lanes = append(s.Lanes, other.Lanes...)
	s.LogLines = append(s.LogLines, other.LogLines...)
	s.RegisterLines = append(s.RegisterLines, other.RegisterLines...)
	s.Notes = append(s.Notes, other.Notes...)
	s.Aliases = append(s.Aliases, other.Aliases...)
	s.Pointers = append(s.Pointers, other.Pointers...)
	s.Worktrees = append(s.Worktrees, other.Worktrees...)
}

// anyTable is what a diff needs of one of a Set's slices.
type anyTable interface {
	len() int
	each(visit func(table Table, row envelope))
	// keep drops the rows for which test is false; digest is the hash of their content.
	keep(test func(table Table, row envelope, digest string) bool)
}

func (s *Set) tables() []anyTable {
	return []anyTable{
		tableOf(SourceFiles, &s.Files), tableOf(Lanes, &s.Lanes), tableOf(LogLines, &s.LogLines),
		tableOf(RegisterLines, &s.RegisterLines), tableOf(RegisterNotes, &s.Notes),
		tableOf(LaneAliases, &s.Aliases), tableOf(TranscriptPointers, &s.Pointers),
		tableOf(Worktrees, &s.Worktrees),
	}
}

type typedTable[R any, P Row[R]] struct {
	name Table
	rows *[]R
}

func tableOf[R any, P Row[R]](name Table, rows *[]R) anyTable { return typedTable[R, P]{name, rows} }

func (t typedTable[R, P]) len() int { return len(*t.rows) }

func (t typedTable[R, P]) each(visit func(Table, envelope)) {
	for i := range *t.rows {
		visit(t.name, P(&(*t.rows)[i]).envelope())
	}
}

func (t typedTable[R, P]) keep(test func(Table, envelope, string) bool) {
	var d digester
	rows, kept := *t.rows, 0
	for i := range rows {
		P(&rows[i]).content(&d)
		if test(t.name, P(&rows[i]).envelope(), d.sum()) {
			rows[kept] = rows[i]
			kept++
		}
	}
	*t.rows = rows[:kept]
}

// Digests maps the stored rows of a source, by table and record id, to their digests.
type Digests map[Table]map[string]string

// Add notes one stored row.
func (d Digests) Add(table Table, id, digest string) {
	if d[table] == nil {
		d[table] = map[string]string{}
	}
	d[table][id] = digest
}

// AddTrusted notes stored rows by their digest column.
func (d Digests) AddTrusted(stored Set) {
	for _, table := range stored.tables() {
		table.each(func(name Table, row envelope) { d.Add(name, *row.id, *row.digest) })
	}
}

// AddVerified notes stored rows by their columns, trusting no stored digest: a row whose
// digest or schema is not what its columns give matches nothing, and is rewritten.
func (d Digests) AddVerified(stored Set) {
	for _, table := range stored.tables() {
		table.keep(func(name Table, row envelope, digest string) bool {
			if digest != *row.digest || *row.schemaVersion != Schema {
				digest = ""
			}
			d.Add(name, *row.id, digest)
			return true
		})
	}
}

// Scope is the part of a register's line tables that one read derived afresh.
// A stored row inside it that was not derived is gone.
type Scope struct {
	Everything bool
	LogLanes   []string    // the log lines and PAUSED pointers of these exact spellings
	Register   []LineRange // these lines of LANES.md
	Lanes      bool        // lanes, lane_aliases and the session-cell pointers
}

// LineRange is an inclusive range of ordinals.
type LineRange struct{ First, Last int64 }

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
		table.keep(d.differs)
	}
	return derived
}

func (d *Diff) differs(table Table, row envelope, digest string) bool {
	counts := d.counts[table]
	differs := d.stored[table][*row.id] != digest
	delete(d.stored[table], *row.id)
	if differs {
		counts.Upserted++
		*row.source, *row.digest, *row.indexedUTC, *row.schemaVersion = d.stamp.Source, digest, d.stamp.UTC, Schema
		if row.provenance != nil {
			*row.provenance = &d.stamp.Commit
		}
	} else {
		counts.Kept++
	}
	d.counts[table] = counts
	return differs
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
