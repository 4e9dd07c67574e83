package store

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
	sqlite3 "modernc.org/sqlite/lib"

	"lanes-index/internal/config"
	"lanes-index/internal/deadline"
	"lanes-index/internal/fault"
)

// The files that SQLite keeps beside a database.
var sidecars = []string{"-wal", "-shm", "-journal"}

// findFile notes which file we are about to open. Only a writer creates it, or changes its mode.
func (s *sqliteStore) findFile(ctx context.Context) (err error) {
	s.file, err = os.Stat(s.path)
	if errors.Is(err, fs.ErrNotExist) {
		switch s.access {
		case asReader:
			return fault.Missing.Errorf("there is no store at %s; run `lanes-index sync` to build it", s.path)
		case AsDryRun:
			return nil
		case AsWriter:
			if err = s.takingTurns(ctx, s.createFile); err == nil {
				s.file, err = os.Stat(s.path)
			}
		}
	}
	if err == nil && s.access == AsWriter && s.file.Mode().Perm()&0o077 != 0 {
		_ = os.Chmod(s.path, 0o600) // some mounts have no modes
	}
	if err != nil {
		return fault.Unreachable.Errorf("the store cannot be opened: %w; check that its folder can be written, or set sqlite=", err)
	}
	return nil
}

func (s *sqliteStore) createFile() error {
	path := config.RealPath(s.path)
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
func (s *sqliteStore) takingTurns(ctx context.Context, work func() error) error {
	dir := filepath.Dir(s.path)
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, deadline.Or(lockDeadline))
	defer cancel()
	lock := flock.New(dir, flock.SetFlag(os.O_RDONLY))
	defer lock.Close()
	_, _ = lock.TryLockContext(ctx, 2*time.Millisecond) // a mount without flock still gets a store
	return work()
}

// vanished reports that our file is no longer the one at the path: SQLite would go
// on writing to a deleted file without complaint.
func (s *sqliteStore) vanished() error {
	if now, err := os.Stat(s.path); s.file == nil || err == nil && os.SameFile(s.file, now) {
		return nil
	}
	return fault.Missing.Errorf("the store %s was deleted or replaced while in use; run `lanes-index sync` to build it again", s.path)
}

// beforeMigrating turns WAL on, so that readers and the writer do not wait for each other.
// It is tried only here, which keeps a mount that lacks WAL from failing at every sync.
func (s *sqliteStore) beforeMigrating(ctx context.Context) error {
	return s.takingTurns(ctx, func() error {
		// Larger pages mean fewer system calls, which this driver pays dearly for. Only a new file takes them.
		err := s.execDDL(ctx, "PRAGMA page_size = 16384; PRAGMA journal_mode = WAL")
		for tries := 0; isBusy(err) && tries < 5; tries++ {
			time.Sleep(10 * time.Millisecond) // SQLite skips its busy handler for this one
			err = s.execDDL(ctx, "PRAGMA journal_mode = WAL")
		}
		if err == nil {
			// Only a write shows whether the shared memory works.
			err = s.execDDL(ctx, "BEGIN IMMEDIATE; ROLLBACK")
		}
		if walFailed(err) {
			s.close()
			return s.leaveWAL(ctx)
		}
		return err
	})
}

func isBusy(err error) bool {
	code, _ := sqliteCode(err)
	return code == sqlite3.SQLITE_BUSY
}

// walFailed recognises a mount that cannot share memory, as some under WSL2 and containers cannot.
func walFailed(err error) bool {
	switch code, extended := sqliteCode(err); extended {
	case sqlite3.SQLITE_IOERR_SHMOPEN, sqlite3.SQLITE_IOERR_SHMSIZE, sqlite3.SQLITE_IOERR_SHMLOCK,
		sqlite3.SQLITE_IOERR_SHMMAP, sqlite3.SQLITE_READONLY_CANTINIT:
		return true
	default:
		return code == sqlite3.SQLITE_CANTOPEN || code == sqlite3.SQLITE_PROTOCOL
	}
}

// leaveWAL reconnects with the rollback journal. Exclusive locking needs no shared
// memory, so it can read the WAL one last time.
func (s *sqliteStore) leaveWAL(ctx context.Context) error {
	if err := s.connect(ctx, "locking_mode(exclusive)"); err != nil {
		return err
	}
	err := s.execDDL(ctx, "PRAGMA journal_mode = DELETE")
	s.close()
	if err != nil {
		return err
	}
	return s.connect(ctx)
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
