package sqlite

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"lanes-index/internal/store/driver"

	"github.com/gofrs/flock"

	"lanes-index/internal/config"
	"lanes-index/internal/deadline"
	"lanes-index/internal/fault"
)

// The files that SQLite keeps beside a database.
var sidecars = []string{"-wal", "-shm", "-journal"}

// findFile notes which file we are about to open. Only a writer creates it, or changes its mode.
func (c *Conn) findFile(ctx context.Context) (err error) {
	c.file, err = os.Stat(c.path)
	if errors.Is(err, fs.ErrNotExist) {
		switch c.access {
		case driver.AsReader:
			return fault.Missing.Errorf("there is no store at %s; run `lanes-index sync` to build it", c.path)
		case driver.AsDryRun:
			return nil
		case driver.AsWriter:
			err = c.takingTurns(ctx, c.createFile)
			if err == nil {
				c.file, err = os.Stat(c.path)
			}
		}
	}
	if err == nil && c.access == driver.AsWriter && c.file.Mode().Perm()&0o077 != 0 {
		_ = os.Chmod(c.path, 0o600) // some mounts have no modes
	}
	if err != nil {
		return fault.Unreachable.Errorf("the store cannot be opened: %w; check that its folder can be written, or set sqlite=", err)
	}
	return nil
}

func (c *Conn) createFile() error {
	path := config.RealPath(c.path)
	if _, err := os.Stat(path); err == nil {
		return nil
	}
	// A deleted database's WAL must not be replayed into the new one.
	for _, suffix := range sidecars {
		_ = os.Remove(path + suffix)
	}
	file, err := os.OpenFile(path, os.O_CREATE|os.O_WRONLY, 0o600)
	if err != nil {
		return err
	}
	return file.Close()
}

// takingTurns locks the store's folder, since SQLite's own locks cover neither
// creating the file nor changing its journal mode.
func (c *Conn) takingTurns(ctx context.Context, work func() error) error {
	dir := filepath.Dir(c.path)
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, deadline.Or(driver.LockDeadline))
	defer cancel()
	lock := flock.New(dir, flock.SetFlag(os.O_RDONLY))
	defer lock.Close()
	_, _ = lock.TryLockContext(ctx, 2*time.Millisecond) // a mount without flock still gets a store
	return work()
}

// vanished reports that our file is no longer the one at the path: SQLite would go
// on writing to a deleted file without complaint.
func (c *Conn) vanished() error {
	now, err := os.Stat(c.path)
	if c.file == nil || err == nil && os.SameFile(c.file, now) {
		return nil
	}
	return fault.Missing.Errorf("the store %s was deleted or replaced while in use; run `lanes-index sync` to build it again", c.path)
}

// MoveAside renames a corrupt SQLite file, and returns its new path.
func MoveAside(path string) (string, error) {
	path = config.RealPath(path)
	aside := path + ".corrupt-" + time.Now().UTC().Format("20060102T150405.000Z")
	if err := os.Rename(path, aside); err != nil {
		return "", fault.Unreachable.Errorf("the corrupt store cannot be moved aside: %w; remove it by hand", err)
	}
	for _, suffix := range sidecars {
		_ = os.Rename(path+suffix, aside+suffix) // usually not there
	}
	return aside, nil
}
