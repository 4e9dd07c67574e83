// Package export writes the files behind the shell's own `--index` reads.
//
// The shell takes exit 0 and a meta file as success, so everything comes from
// one snapshot, an old meta goes first, and the new one is written last.
package export

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"lanes-index/internal/config"
	"lanes-index/internal/fault"
	"lanes-index/internal/record"
	"lanes-index/internal/source"
	"lanes-index/internal/state"
	"lanes-index/internal/store"
	"lanes-index/internal/term"
)

// The shell kills an export at 30 s, and then has no reason to show.
const deadline = 25 * time.Second

// file is one file of an export; every line gets an LF.
type file struct {
	name  string
	lines []string
	// absent files are removed, so that an earlier export's cannot pass for this one's.
	absent bool
}

// Register exports the register that findSource names.
func Register(ctx context.Context, dir string, findSource func() (string, error)) error {
	return run(ctx, dir, func(ctx context.Context, cfg config.Config) (files []file, err error) {
		name, err := findSource()
		if err != nil {
			return nil, err
		}
		err = store.Read(ctx, cfg, func(snapshot *store.Snapshot) error {
			records, err := snapshot.Records(name)
			if err == nil {
				files, err = registerFiles(ctx, cfg.Store, records)
			}
			return err
		})
		return files, err
	})
}

// Worktrees exports every workstation's inventory.
func Worktrees(ctx context.Context, dir string) error {
	return run(ctx, dir, func(ctx context.Context, cfg config.Config) (files []file, err error) {
		err = store.Read(ctx, cfg, func(snapshot *store.Snapshot) error {
			sources, trees, err := snapshot.Inventories(ctx)
			if err != nil || len(sources) == 0 {
				return cmp.Or(err, store.NoInventory())
			}
			files = worktreeFiles(cfg.Store, sources, trees)
			return nil
		})
		return files, err
	})
}

func worktreeFiles(storeName string, sources []store.Source, trees []record.Worktree) []file {
	var lines []string
	for i := range trees {
		lines = append(lines, source.InventoryLine(&trees[i]))
	}
	slices.Sort(lines)
	meta := []string{"store=" + storeName}
	journal := state.Dir(config.StateDir()).Journal()
	for _, s := range sources {
		line := fmt.Sprintf("inventory\t%s\t%s\t%d", s.Name, s.IndexedUTC, record.Value(s.Generation))
		if failure := journal[s.Name].LastError; failure != "" {
			line += "\t" + term.Visible(failure)
		}
		meta = append(meta, line)
	}
	return []file{{name: "worktrees", lines: lines}, {name: "meta", lines: meta}}
}

// run writes the files that gather returns, in order, or else why. Its error has a fault.Kind.
func run(ctx context.Context, dir string, gather func(context.Context, config.Config) ([]file, error)) error {
	ctx, cancel := context.WithTimeout(ctx, deadline)
	defer cancel()
	noMeta := file{name: "meta", absent: true}
	err := write(dir, noMeta, file{name: "why", absent: true})
	var cfg config.Config
	if err == nil {
		cfg, err = config.LoadIfOn()
	}
	var files []file
	if err == nil {
		files, err = gather(ctx, cfg)
	}
	if err == nil {
		err = write(dir, files...)
	}
	if err != nil {
		why := term.Visible(fmt.Sprintf("%s: %v", fault.KindOf(err), err))
		_ = write(dir, noMeta, file{name: "why", lines: []string{why}}) // the caller prints it too
	}
	return err
}

func write(dir string, files ...file) error {
	for _, f := range files {
		if err := f.write(filepath.Join(dir, f.name)); err != nil {
			return fmt.Errorf("cannot write the export: %w; check the folder's permissions and free space", err)
		}
	}
	return nil
}

func (f file) write(path string) error {
	// Removed rather than truncated, so that a symlink left there is not followed.
	if err := os.Remove(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if f.absent {
		return nil
	}
	out, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	buffered := bufio.NewWriterSize(out, 256<<10)
	for _, line := range f.lines {
		_, _ = buffered.WriteString(line) // Flush reports it
		_ = buffered.WriteByte('\n')
	}
	return errors.Join(buffered.Flush(), out.Close())
}
