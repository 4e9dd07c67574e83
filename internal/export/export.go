// Package export writes the files that the toolkit's own `--index` reads use.
//
// The toolkit takes exit status 0 and a file called meta as success. So all the files come from one snapshot, any old
// meta file is removed first, and the new one is written last.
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

// timeLimit makes a slow export fail early enough to say why. At 30 s the toolkit would kill the export, and have no
// error message to show.
const timeLimit = 25 * time.Second

// gatherer is a function that passes an export's files to emit. It returns the lines for the file called meta, except
// for the first, store=, which writeExport adds.
type gatherer func(ctx context.Context, snapshot *open.Snapshot, emit func(filePart)) (meta []string, err error)

// Register writes to dir the export of the register that --source names, or else of the workspace's register.
func Register(ctx context.Context, dir, typedSource, chosenWorkspace string) error {
	return writeExport(ctx, dir, func(index open.Index) (open.Index, error) {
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

// gatherRegister is the gatherer for a register. It accepts rows that are still to be derived again after an upgrade,
// because the exported lines are the same in every schema.
func gatherRegister(ctx context.Context, snapshot *open.Snapshot, emit func(filePart)) ([]string, error) {
	provenance, err := snapshot.MemberProvenance()
	if err == nil {
		err = cmp.Or(snapshot.CheckHistory(provenance), provenance.CheckNoRowsMissing())
	}
	if err != nil {
		return nil, err
	}
	meta := []string{"source=" + provenance.Source, "sha=" + provenance.Commit, "indexed_utc=" + provenance.IndexedUTC}
	return meta, emitRegister(ctx, snapshot.Records(provenance.Source), emit)
}

// Worktrees writes to dir the export of every workstation's inventory.
func Worktrees(ctx context.Context, dir string) error {
	return writeExport(ctx, dir, func(index open.Index) (open.Index, error) { return index, nil }, gatherWorktrees)
}

func gatherWorktrees(ctx context.Context, snapshot *open.Snapshot, emit func(filePart)) ([]string, error) {
	sources, trees, err := snapshot.Inventories(ctx)
	if err != nil {
		return nil, err
	}
	var lines []string
	for i := range trees {
		lines = append(lines, source.InventoryLine(&trees[i]))
	}
	slices.Sort(lines)
	emit(filePart{name: "worktrees", lines: lines})
	return inventoryMeta(sources), nil
}

// inventoryMeta returns one line for each inventory, for the exported file called meta. The line ends with the error of
// this workstation's last attempt to sync that inventory, if the attempt failed.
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

// writeExport writes the files that gather emits, and then the meta file. If anything fails, it leaves no meta file,
// and puts the error in a file called why.
func writeExport(ctx context.Context, dir string, chooseIndex func(open.Index) (open.Index, error), gather gatherer) error {
	ctx, cancel := context.WithTimeout(ctx, timeLimit)
	defer cancel()
	removeMeta := filePart{name: "meta", absent: true}
	err := writeParts(dir, func(emit func(filePart)) error {
		emit(removeMeta)
		emit(filePart{name: "why", absent: true})
		index, err := chooseIndex(open.Index{Config: config.Locate(), ObeysOff: true})
		if err != nil {
			return err
		}
		return index.Read(ctx, func(snapshot *open.Snapshot) error {
			meta, err := gather(ctx, snapshot, emit)
			if err == nil {
				emit(filePart{name: "meta", lines: append([]string{"store=" + snapshot.Engine}, meta...)})
			}
			return err
		})
	})
	if err != nil {
		// A failure to write the reason is ignored, because the caller prints the reason too.
		_ = writeParts(dir, func(emit func(filePart)) error {
			emit(removeMeta)
			emit(filePart{name: "why", lines: []string{term.Visible(fault.WithKindPrefix(err).Error())}})
			return nil
		})
	}
	return err
}
