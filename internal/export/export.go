// Package export writes the files behind the toolkit's own `--index` reads.
//
// The toolkit takes exit 0 and a meta file as success, so everything comes from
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
	"lanes-index/internal/helper"
	"lanes-index/internal/reads/open"
	"lanes-index/internal/record"
	"lanes-index/internal/source"
	"lanes-index/internal/statedir"
	"lanes-index/internal/store"
	"lanes-index/internal/term"
	"lanes-index/internal/workspace"
)

// The toolkit kills an export at 30 s, and then has no reason to show.
const deadline = 25 * time.Second

// gatherer emits an export's files, and returns the lines of meta that follow store=.
type gatherer func(ctx context.Context, snapshot *open.Snapshot, emit func(part)) (meta []string, err error)

// Register exports the register that --source names, or else the workspace's.
func Register(ctx context.Context, dir, typedSource, chosenWorkspace string) error {
	return run(ctx, dir, func(index open.Index) (open.Index, error) {
		index, err := index.WithSource(typedSource)
		if index.All {
			return index, fault.Refused.Errorf("export writes one register; name it with --source")
		}
		if err != nil || index.Source != "" || config.IndexIsOff() {
			return index, err
		}
		ws, err := workspace.Find(ctx, chosenWorkspace, helper.Find())
		return index.WithCheckout(ws), err
	}, gatherRegister)
}

// gatherRegister takes rows that an upgrade has left to be derived again too: the lines are the same in every schema.
func gatherRegister(ctx context.Context, snapshot *open.Snapshot, emit func(part)) ([]string, error) {
	provenance, err := snapshot.MemberProvenance()
	if err == nil {
		err = cmp.Or(snapshot.CheckHistory(provenance), provenance.CheckWhole())
	}
	if err != nil {
		return nil, err
	}
	meta := []string{"source=" + provenance.Source, "sha=" + provenance.Commit, "indexed_utc=" + provenance.IndexedUTC}
	return meta, emitRegister(ctx, snapshot.Records(provenance.Source), emit)
}

// Worktrees exports every workstation's inventory.
func Worktrees(ctx context.Context, dir string) error {
	return run(ctx, dir, func(index open.Index) (open.Index, error) { return index, nil }, gatherWorktrees)
}

func gatherWorktrees(ctx context.Context, snapshot *open.Snapshot, emit func(part)) ([]string, error) {
	sources, trees, err := snapshot.Inventories(ctx)
	if err != nil {
		return nil, err
	}
	var lines []string
	for i := range trees {
		lines = append(lines, source.InventoryLine(&trees[i]))
	}
	slices.Sort(lines)
	emit(part{name: "worktrees", lines: lines})
	return inventoryMeta(sources), nil
}

func inventoryMeta(sources []store.Provenance) (meta []string) {
	journal := statedir.Dir(config.StateDir()).Journal()
	for _, s := range sources {
		line := fmt.Sprintf("inventory\t%s\t%s\t%d", s.Source, s.IndexedUTC, record.Value(s.Generation))
		if entry := journal[s.Source]; entry.LastError != "" {
			line += "\t" + entry.LastAttempt + " " + term.Visible(entry.LastError)
		}
		meta = append(meta, line)
	}
	return meta
}

// run writes what gather emits and then meta, or else why.
func run(ctx context.Context, dir string, choose func(open.Index) (open.Index, error), gather gatherer) error {
	ctx, cancel := context.WithTimeout(ctx, deadline)
	defer cancel()
	noMeta := part{name: "meta", absent: true}
	err := writeParts(dir, func(emit func(part)) error {
		emit(noMeta)
		emit(part{name: "why", absent: true})
		index, err := choose(open.Index{Config: config.Locate(), ObeysOff: true})
		if err != nil {
			return err
		}
		return index.Read(ctx, func(snapshot *open.Snapshot) error {
			meta, err := gather(ctx, snapshot, emit)
			if err == nil {
				emit(part{name: "meta", lines: append([]string{"store=" + snapshot.Engine}, meta...)})
			}
			return err
		})
	})
	if err != nil {
		_ = writeParts(dir, func(emit func(part)) error { // the caller prints it too
			emit(noMeta)
			emit(part{name: "why", lines: []string{term.Visible(fault.WithKindPrefix(err).Error())}})
			return nil
		})
	}
	return err
}
