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

// Larger pages mean fewer system calls, which this driver pays dearly for. Only a new file takes them.
const chooseLayout = "PRAGMA page_size = 16384; PRAGMA journal_mode = WAL"

// BeforeMigrating turns WAL on, so that readers and the writer do not wait for each other.
// It is tried only here, which keeps a mount that lacks WAL from failing at every sync.
func (c *Conn) BeforeMigrating(ctx context.Context) error {
	return c.takingTurns(ctx, func() error {
		err := c.Execute(ctx, chooseLayout)
		for tries := 0; isBusy(err) && tries < 5; tries++ {
			time.Sleep(10 * time.Millisecond) // SQLite skips its busy handler for this one
			err = c.Execute(ctx, "PRAGMA journal_mode = WAL")
		}
		if err == nil {
			// Only a write shows whether the shared memory works.
			err = c.Execute(ctx, "BEGIN IMMEDIATE; ROLLBACK")
		}
		if c.walFailed(err) {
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

// walFailed recognises a mount that cannot share memory, as some under WSL2 and containers cannot.
func (c *Conn) walFailed(err error) bool {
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

// leaveWAL reconnects with the rollback journal. Exclusive locking needs no shared
// memory, so it can read the WAL one last time.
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

// AfterWrite implements driver.Conn. SQLite starts its WAL afresh only at a moment with no
// reader, and a busy dashboard leaves none. So a WAL that has outgrown the store is emptied here.
func (c *Conn) AfterWrite(ctx context.Context, _ []string) {
	const smallEnough, readersGrace = 4 << 20, 750 * time.Millisecond
	wal, err := os.Stat(config.RealPath(c.path) + "-wal")
	if err != nil || wal.Size() <= max(smallEnough, c.file.Size()) {
		return
	}
	// A reader that outlasts the grace leaves it to the next write.
	_ = c.Execute(ctx, fmt.Sprintf("PRAGMA busy_timeout = %d; PRAGMA wal_checkpoint(TRUNCATE); PRAGMA busy_timeout = %d",
		readersGrace.Milliseconds(), deadline.Or(driver.LockDeadline).Milliseconds()))
}

// unwritableSidecar returns the -wal or -shm file that is there and that we may not write, as after a run under sudo.
func (c *Conn) unwritableSidecar() string {
	for _, suffix := range sidecars {
		path := config.RealPath(c.path) + suffix
		// Not by opening it: closing any descriptor of a file drops SQLite's locks on it.
		if errors.Is(unix.Access(path, unix.R_OK|unix.W_OK), fs.ErrPermission) {
			return path
		}
	}
	return ""
}
