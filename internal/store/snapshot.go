package store

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"lanes-index/db"
	"lanes-index/internal/config"
	"lanes-index/internal/fault"
	"lanes-index/internal/lists"
	"lanes-index/internal/record"
	"lanes-index/internal/store/driver"
)

// Snapshot is the index as one read-only transaction sees it.
type Snapshot struct {
	store *Store
	// Engine is "sqlite" or "postgres".
	Engine string
	Contents
	// inTogether is true while Together runs, so that a nested call can be refused.
	inTogether bool
}

// Provenance says where a source's rows came from, and whether they can be believed.
type Provenance struct {
	Source, Commit, IndexedUTC string
	Generation                 *int64
	Schema                     int64
	// Current means that this binary's rules derived the rows at Commit. It is false after a repair, a change of
	// those rules or another program's write, until the source is synced again.
	Current bool
	// RowsMissing is true after one of the source's tables has been repaired, until the source is synced again.
	RowsMissing bool
	// Mirror is true for a register that the toolkit now keeps in SQL, so that its files are only a copy.
	Mirror bool
	// Origin names the git origin of the checkout from which a register was last read in full.
	Origin string
	// Register names the register that an inventory belongs to, or is empty.
	Register string
	Writer   Writer
	// Ancestors holds the indexed commits of other registers that are in this register's git history, as found at this
	// register's last sync. It shows which register supersedes which.
	Ancestors CommitSet
	// Revision changes with every write of the source.
	Revision          int64
	derivationVersion int64
}

// Writer identifies the workstation and the program version that last changed a source in a sync. It is zero if that
// sync was before schema 5.
type Writer struct{ Workstation, Version string }

// CanRederiveFromStore reports whether a register's rows are out of date, and can be derived again from the lines in
// the store, without a checkout.
func (p Provenance) CanRederiveFromStore() bool {
	const firstSchemaWithAliases = 3
	return p.IsRegister() && !p.Current && !p.RowsMissing && p.Schema >= firstSchemaWithAliases && p.derivationVersion <= record.Derivation
}

// IsRegister reports whether the source is a register.
func (p Provenance) IsRegister() bool { return strings.HasPrefix(p.Source, record.RegisterSource) }

// IsInventory reports whether the source is a workstation's inventory.
func (p Provenance) IsInventory() bool { return strings.HasPrefix(p.Source, record.InventorySource) }

// InventoryWorkstation returns the workstation in the name of an inventory's source: Osprey for inventory:Osprey.
func (p Provenance) InventoryWorkstation() string {
	workstation, _, _ := strings.Cut(strings.TrimPrefix(p.Source, record.InventorySource), "@")
	return workstation
}

// CheckNoRowsMissing fails if some of the source's rows are known to be missing.
func (p Provenance) CheckNoRowsMissing() error {
	if p.RowsMissing {
		return fault.Wiped.Errorf("a table or a column that %s needs was dropped, and is not refilled yet; run `lanes-index sync`", p.Source)
	}
	return nil
}

// CheckCurrent fails unless the source's rows are what this binary would derive.
func (p Provenance) CheckCurrent() error {
	if err := cmp.Or(refuseNewerDerivation(p.Source, p.derivationVersion), p.CheckNoRowsMissing()); err != nil || p.Current {
		return err
	}
	if p.CanRederiveFromStore() {
		return fault.UnknownSchema.Errorf("unknown-schema: %s has yet to be derived by this version's rules; run `lanes-index migrate`, or let the one that is running end", p.Source)
	}
	return fault.Wiped.Errorf("%s has not been derived again since the index was upgraded or repaired; run `lanes-index sync`", p.Source)
}

// CheckReliable fails unless reads can rely on the source's rows. No source may have rows missing, and a register's
// rows must also be what this binary would derive.
func (p Provenance) CheckReliable() error {
	if p.IsRegister() {
		return p.CheckCurrent()
	}
	return p.CheckNoRowsMissing()
}

// Read connects with the reader's login and calls use with one snapshot of the store. It fails unless the store has the
// schema that this binary reads, with no table missing. It creates nothing and sends no DDL.
func Read(ctx context.Context, cfg config.Config, use func(*Snapshot) error) error {
	s, err := Open(ctx, cfg, Options{Access: driver.AsReader})
	if err != nil {
		return err
	}
	defer s.Close()
	if err := s.CheckSchema(); err != nil {
		return err
	}
	contents, err := s.Contents(ctx)
	if err != nil {
		return err
	}
	return use(&Snapshot{store: s, Engine: cfg.Store, Contents: contents})
}

// Sources returns the provenance of every source that has one, sorted by source. The store must have this binary's
// schema.
func (s *Store) Sources(ctx context.Context) ([]Provenance, error) {
	rows, err := s.conn.ListSources(ctx)
	text := record.Value[string]
	sources := lists.Map(rows, func(row db.ListSourcesRow) Provenance {
		commit, derivation := text(row.CommitSHA), record.Value(row.Derivation)
		return Provenance{
			Source: row.Source, Commit: commit, IndexedUTC: row.IndexedUTC, Generation: row.Generation, Schema: row.SchemaVersion,
			Current: isCurrent(commit, text(row.DerivedSHA), derivation), RowsMissing: record.Value(row.RowsLost) != 0,
			Revision: record.Value(row.Revision), derivationVersion: derivation, Mirror: record.Value(row.Mirror) != 0, Origin: text(row.Origin),
			Register: text(row.Register), Ancestors: CommitSet(text(row.Ancestors)), Writer: Writer{text(row.Workstation), text(row.ProgramVersion)},
		}
	})
	slices.SortFunc(sources, func(a, b Provenance) int { return cmp.Compare(a.Source, b.Source) })
	return sources, s.explain(err)
}

// Find returns a source's provenance, or an error of kind fault.Wiped if the source has none.
func (c Contents) Find(source string) (Provenance, error) {
	at := slices.IndexFunc(c.Sources, func(p Provenance) bool { return p.Source == source })
	if at < 0 {
		return Provenance{}, fault.Wiped.Errorf("the index has no provenance for %s; run `lanes-index sync`", source)
	}
	return c.Sources[at], nil
}

// Records returns a loader of one source's rows, as this snapshot sees them.
func (s *Snapshot) Records(source string) Records { return s.store.Records(source) }

var errNestedTogether = errors.New("a read that shares its round trips tried to share them again, which is a fault in lanes-index")

// Together calls task(0) to task(count-1), which read the snapshot, and returns the first error. The calls share their
// round trips to the database, so they take only as many as the call that needs the most. A task must not call
// Together, since on Postgres the inner tasks would read the outer tasks' results. A nested call fails on both engines.
func (s *Snapshot) Together(ctx context.Context, count int, task func(i int) error) error {
	if s.inTogether {
		return errNestedTogether
	}
	s.inTogether = true
	defer func() { s.inTogether = false }()
	errs, tasks := make([]error, count), make([]func(), count)
	for i := range tasks {
		tasks[i] = func() { errs[i] = task(i) }
	}
	s.store.conn.Together(ctx, tasks)
	return cmp.Or(errs...)
}
