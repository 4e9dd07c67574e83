// Package export writes the files behind the shell's own `--index` reads.
//
// The shell takes exit 0 and a meta file as success, so everything comes from
// one snapshot, an old meta goes first, and the new one is written last.
package export

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"lanes-index/internal/config"
	"lanes-index/internal/fault"
	"lanes-index/internal/record"
	"lanes-index/internal/source"
	"lanes-index/internal/statedir"
	"lanes-index/internal/store"
	"lanes-index/internal/term"
)

// The shell kills an export at 30 s, and then has no reason to show.
const deadline = 25 * time.Second

// gatherer emits an export's files, and returns the lines of meta that follow store=.
type gatherer func(ctx context.Context, snapshot *store.Snapshot, emit func(part)) (meta []string, err error)

// Register exports the register that findSource names.
func Register(ctx context.Context, dir string, findSource func() (string, error)) error {
	return run(ctx, dir, func(ctx context.Context, snapshot *store.Snapshot, emit func(part)) ([]string, error) {
		name, err := findSource()
		if err != nil {
			return nil, err
		}
		records, err := snapshot.Whole(name)
		if err != nil {
			return nil, err
		}
		meta := []string{"source=" + name, "sha=" + records.Source.Commit, "indexed_utc=" + records.Source.IndexedUTC}
		return meta, emitRegister(ctx, records, emit)
	})
}

// Worktrees exports every workstation's inventory.
func Worktrees(ctx context.Context, dir string) error {
	return run(ctx, dir, func(ctx context.Context, snapshot *store.Snapshot, emit func(part)) ([]string, error) {
		sources, trees, err := snapshot.Inventories(ctx)
		if err != nil || len(sources) == 0 {
			return nil, cmp.Or(err, store.NoInventory())
		}
		var lines []string
		for i := range trees {
			lines = append(lines, source.InventoryLine(&trees[i]))
		}
		slices.Sort(lines)
		emit(part{name: "worktrees", lines: lines})
		return inventoryMeta(sources), nil
	})
}

func inventoryMeta(sources []store.Provenance) (meta []string) {
	journal := statedir.Dir(config.StateDir()).Journal()
	for _, s := range sources {
		line := fmt.Sprintf("inventory\t%s\t%s\t%d", s.Source, s.IndexedUTC, record.Value(s.Generation))
		if failure := journal[s.Source].LastError; failure != "" {
			line += "\t" + term.Visible(failure)
		}
		meta = append(meta, line)
	}
	return meta
}

// run writes what gather emits and then meta, or else why.
func run(ctx context.Context, dir string, gather gatherer) error {
	ctx, cancel := context.WithTimeout(ctx, deadline)
	defer cancel()
	noMeta := part{name: "meta", absent: true}
	err := writeParts(dir, func(emit func(part)) error {
		emit(noMeta)
		emit(part{name: "why", absent: true})
		cfg, err := config.LoadIfOn()
		if err != nil {
			return err
		}
		return store.Read(ctx, cfg, func(snapshot *store.Snapshot) error {
			meta, err := gather(ctx, snapshot, emit)
			if err == nil {
				emit(part{name: "meta", lines: append([]string{"store=" + cfg.Store}, meta...)})
			}
			return err
		})
	})
	if err != nil {
		_ = writeParts(dir, func(emit func(part)) error { // the caller prints it too
			emit(noMeta)
			emit(part{name: "why", lines: []string{term.Visible(fmt.Sprintf("%s: %v", fault.KindOf(err), err))}})
			return nil
		})
	}
	return err
}
