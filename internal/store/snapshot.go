package store

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"lanes-index/internal/config"
	"lanes-index/internal/fault"
	"lanes-index/internal/record"
)

// Snapshot is one image of the index, as the reader sees it.
type Snapshot struct {
	store *Store
	// Sources has every source with a provenance, by name.
	Sources []Source
}

// Source is a source's provenance, and whether its rows can be believed.
type Source struct {
	Name, Commit, IndexedUTC string
	Generation               *int64
	Schema                   int64
	// Current is false from an upgrade or a repair until the source's next sync.
	Current bool
	// RowsLost is true from the repair of one of its tables until its next sync.
	RowsLost bool
}

// Read connects as the reader and calls use with one snapshot of a whole, current
// schema. It creates nothing and sends no DDL.
func Read(ctx context.Context, cfg config.Config, use func(*Snapshot) error) error {
	s, err := Open(ctx, cfg, asReader)
	if err != nil {
		return err
	}
	defer s.Close()
	if err := s.readable(cfg.Describe()); err != nil {
		return err
	}
	sources, err := s.sources(ctx)
	if err != nil {
		return s.explain(err)
	}
	return use(&Snapshot{s, sources})
}

func (s *Store) readable(place string) error {
	const mend = "run `lanes-index sync` to build it"
	tables := tablesOf(record.Schema)
	switch missing := s.catalog.lacks(tables); {
	case len(missing) == len(tables):
		return fault.Wiped.Errorf("%s is absent or has no tables; %s", place, mend)
	case s.catalog.version <= 0:
		return fault.Wiped.Errorf("%s has no %s row; %s", place, versionTable, mend)
	case s.catalog.version < record.Schema:
		return fault.UnknownSchema.Errorf("%s has schema %d and this lanes-index reads schema %d; run `lanes-index migrate`",
			place, s.catalog.version, record.Schema)
	case len(missing) > 0:
		return fault.Wiped.Errorf("%s lacks %s; %s", place, strings.Join(missing, ", "), mend)
	}
	return s.engine.mayRead(tables)
}

func (s *Store) sources(ctx context.Context) ([]Source, error) {
	provenance, err := s.q.provenance(ctx)
	if err != nil {
		return nil, err
	}
	derivations, err := s.q.derivations(ctx)
	sources := convert(provenance, func(row provenanceRow) Source {
		source := Source{
			Name: row.Source, Commit: record.Value(row.CommitSHA), IndexedUTC: row.IndexedUTC,
			Generation: row.Generation, Schema: row.SchemaVersion,
		}
		if at := slices.IndexFunc(derivations, func(d derivationRow) bool { return d.Source == row.Source }); at >= 0 {
			d := derivations[at]
			source.Current, source.RowsLost = isCurrent(source.Commit, d.CommitSHA, d.Version), d.RowsLost != 0
		}
		return source
	})
	slices.SortFunc(sources, func(a, b Source) int { return cmp.Compare(a.Name, b.Name) })
	return sources, err
}

// Records returns a source's rows, even if an upgrade has left them to be re-derived.
func (s *Snapshot) Records(source string) (*Records, error) {
	at := slices.IndexFunc(s.Sources, func(known Source) bool { return known.Name == source })
	switch {
	case at < 0:
		return nil, fault.Wiped.Errorf("the index has no provenance for %s; run `lanes-index sync`", source)
	case s.Sources[at].RowsLost:
		return nil, fault.Wiped.Errorf("a dropped table of %s was recreated and is not refilled yet; run `lanes-index sync`", source)
	}
	return &Records{s.store, s.Sources[at]}, nil
}

// CurrentRecords returns a register's rows if they are what this binary would derive.
func (s *Snapshot) CurrentRecords(source string) (*Records, error) {
	records, err := s.Records(source)
	if err == nil && !records.Source.Current {
		return nil, fault.Wiped.Errorf("%s has not been derived again since the index was upgraded or repaired; run `lanes-index sync`", source)
	}
	return records, err
}

// Inventories returns the inventory sources whose rows are whole, and all their rows.
func (s *Snapshot) Inventories(ctx context.Context) ([]Source, []record.Worktree, error) {
	var sources []Source
	var trees []record.Worktree
	for _, source := range s.Sources {
		if !strings.HasPrefix(source.Name, record.InventorySource) || source.RowsLost {
			continue
		}
		rows, err := s.store.Rows(ctx, source.Name, record.Worktrees)
		if err != nil {
			return nil, nil, err
		}
		sources, trees = append(sources, source), append(trees, rows.Worktrees...)
	}
	return sources, trees, nil
}

// NoInventory is the failure of a reader that needs an inventory and finds none.
func NoInventory() error {
	return fault.Wiped.Errorf("the index holds no inventory; run `lanes-index sync --source inventory`")
}
