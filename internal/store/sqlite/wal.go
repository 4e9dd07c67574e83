package sqlite

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"time"

	"golang.org/x/sys/unix"
	sqlite3 "modernc.org/sqlite/lib"

	"lanes-index/internal/config"
	"lanes-index/internal/deadline"
	"lanes-index/internal/store/driver"
)

// pageSizeAndWALPragmas turns WAL on and chooses large pages. Larger pages mean fewer system calls, which are slow in
// this driver. The page size has an effect only on a new file.
const pageSizeAndWALPragmas = "PRAGMA page_size = 16384; PRAGMA journal_mode = WAL"

// BeforeMigrating turns WAL on, so that readers and the writer do not wait for each other. WAL is tried only here, so
// that a mount which cannot support it does not fail at every sync.
func (c *Conn) BeforeMigrating(ctx context.Context) error {
	return c.withFolderLock(ctx, func() error {
		err := c.Execute(ctx, pageSizeAndWALPragmas)
		for tries := 0; isBusy(err) && tries < 5; tries++ {
			// SQLite skips its busy handler when it changes the journal mode, so wait here.
			time.Sleep(10 * time.Millisecond)
			err = c.Execute(ctx, "PRAGMA journal_mode = WAL")
		}
		if err == nil {
			// Only a write shows whether the shared memory that WAL needs works on this mount.
			err = c.Execute(ctx, "BEGIN IMMEDIATE; ROLLBACK")
		}
		if c.isWALUnsupported(err) {
			c.Close()
			return c.leaveWAL(ctx)
		}
		return err
	})
}

func isBusy(err error) bool {
	code, _ := resultCode(err)
	return code == sqlite3.SQLITE_BUSY
}

// isWALUnsupported reports whether an error comes from a mount that cannot share memory, which WAL needs. Some mounts
// under WSL2 and in containers cannot.
func (c *Conn) isWALUnsupported(err error) bool {
	if err == nil || c.unwritableSidecar() != "" {
		return false
	}
	switch code, extended := resultCode(err); extended {
	case sqlite3.SQLITE_IOERR_SHMOPEN, sqlite3.SQLITE_IOERR_SHMSIZE, sqlite3.SQLITE_IOERR_SHMLOCK,
		sqlite3.SQLITE_IOERR_SHMMAP, sqlite3.SQLITE_READONLY_CANTINIT:
		return true
	default:
		return code == sqlite3.SQLITE_CANTOPEN || code == sqlite3.SQLITE_PROTOCOL
	}
}

// leaveWAL switches the file from WAL to the rollback journal, and reconnects. It first connects with exclusive
// locking, which needs no shared memory and so can read the WAL one last time.
func (c *Conn) leaveWAL(ctx context.Context) error {
	if err := c.connect(ctx, "locking_mode(exclusive)"); err != nil {
		return err
	}
	err := c.Execute(ctx, "PRAGMA journal_mode = DELETE")
	c.Close()
	if err != nil {
		return err
	}
	return c.connect(ctx)
}

// AfterWrite empties the WAL file if it has grown larger than the database file. By itself, SQLite starts its WAL
// afresh only at a moment with no reader, and a busy dashboard leaves no such moment.
func (c *Conn) AfterWrite(ctx context.Context, _ []string) {
	const toleratedWALSize, readersGrace = 4 << 20, 750 * time.Millisecond
	wal, err := os.Stat(config.RealPath(c.path) + "-wal")
	if err != nil || wal.Size() <= max(toleratedWALSize, c.fileInfo.Size()) {
		return
	}
	// If a reader takes longer than readersGrace, the WAL is left for the next write to empty.
	_ = c.Execute(ctx, fmt.Sprintf("PRAGMA busy_timeout = %d; PRAGMA wal_checkpoint(TRUNCATE); PRAGMA busy_timeout = %d",
		readersGrace.Milliseconds(), deadline.Or(driver.LockDeadline).Milliseconds()))
}

// unwritableSidecar returns the path of a -wal, -shm or -journal file that exists and that this process may not write,
// as after a run under sudo. It returns the empty string if there is none.
func (c *Conn) unwritableSidecar() string {
	for _, suffix := range sidecarSuffixes {
		path := config.RealPath(c.path) + suffix
		// Test the access without opening the file: closing any descriptor of a file drops SQLite's locks on it.
		if errors.Is(unix.Access(path, unix.R_OK|unix.W_OK), fs.ErrPermission) {
			return path
		}
	}
	return ""
}
