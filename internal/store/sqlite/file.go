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

// sidecarSuffixes holds the suffixes of the files that SQLite keeps beside a database.
var sidecarSuffixes = []string{"-wal", "-shm", "-journal"}

// statOrCreateFile records which file is about to be opened, so that a later replacement can be noticed. Only a writer
// creates a missing file, or makes the file's permissions private.
func (c *Conn) statOrCreateFile(ctx context.Context) (err error) {
	c.fileInfo, err = os.Stat(c.path)
	if errors.Is(err, fs.ErrNotExist) {
		switch c.access {
		case driver.AsReader:
			return fault.Missing.Errorf("there is no store at %s; run `lanes-index sync` to build it", c.path)
		case driver.AsDryRun:
			return nil
		case driver.AsWriter:
			err = c.withFolderLock(ctx, c.createFile)
			if err == nil {
				c.fileInfo, err = os.Stat(c.path)
			}
		}
	}
	if err == nil && c.access == driver.AsWriter && c.fileInfo.Mode().Perm()&0o077 != 0 {
		_ = os.Chmod(c.path, 0o600) // Some mounts do not support permissions.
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
	for _, suffix := range sidecarSuffixes {
		_ = os.Remove(path + suffix)
	}
	file, err := os.OpenFile(path, os.O_CREATE|os.O_WRONLY, 0o600)
	if err != nil {
		return err
	}
	return file.Close()
}

// withFolderLock runs work while holding a lock on the store's folder, since SQLite's own locks cover neither creating
// the file nor changing its journal mode.
func (c *Conn) withFolderLock(ctx context.Context, work func() error) error {
	dir := filepath.Dir(c.path)
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, deadline.Or(driver.LockDeadline))
	defer cancel()
	lock := flock.New(dir, flock.SetFlag(os.O_RDONLY))
	defer lock.Close()
	// Go on without the lock if it cannot be had, so that a mount without flock still gets a store.
	_, _ = lock.TryLockContext(ctx, 2*time.Millisecond)
	return work()
}

// checkFileStillThere fails if the open file is no longer the file at the store's path. SQLite would go on writing to a
// deleted file without complaint.
func (c *Conn) checkFileStillThere() error {
	now, err := os.Stat(c.path)
	if c.fileInfo == nil || err == nil && os.SameFile(c.fileInfo, now) {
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
	for _, suffix := range sidecarSuffixes {
		_ = os.Rename(path+suffix, aside+suffix) // These files usually do not exist.
	}
	return aside, nil
}
