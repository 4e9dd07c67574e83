package sqlite

import (
	"context"
	"errors"
	"fmt"

	engine "modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"

	"lanes-index/internal/fault"
	"lanes-index/internal/store/driver"
)

// resultCode returns SQLite's primary and extended result codes for an error, or zeros if it is not SQLite's error.
func resultCode(err error) (primary, extended int) {
	if e, ok := errors.AsType[*engine.Error](err); ok {
		return e.Code() & 0xff, e.Code()
	}
	return 0, 0
}

// Explain turns an error of SQLite into an error that has a fault.Kind, and names the cause and the next step.
func (c *Conn) Explain(err error) error {
	if gone := c.checkFileStillThere(); gone != nil {
		return gone
	}
	switch code, _ := resultCode(err); code {
	case sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB:
		return c.corruptError(err)
	case sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED:
		return fault.Unreachable.Errorf("the store %s is locked by another program: %w; end that program's transaction and try again", c.path, err)
	case sqlite3.SQLITE_CONSTRAINT:
		return fault.Unreachable.Errorf("the store %s refused a row, so nothing was written: %w; %s", c.path, err, driver.AlteredTableAdvice)
	case sqlite3.SQLITE_FULL:
		return fault.Unreachable.Errorf("the disk that holds %s is full: %w; free some space and try again", c.path, err)
	case sqlite3.SQLITE_IOERR, sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_READONLY, sqlite3.SQLITE_PERM:
		if sidecar := c.unwritableSidecar(); sidecar != "" {
			return fault.Unreachable.Errorf("%s cannot be written, and the store needs it: %w; make yourself its owner and run `chmod 600` on it", sidecar, err)
		}
		return fault.Unreachable.Errorf("the store %s cannot be read or written: %w; check its disk's free space, "+
			"and the permissions of the file and its folder", c.path, err)
	}
	if errors.Is(err, context.DeadlineExceeded) || errors.Is(err, context.Canceled) {
		return fault.Unreachable.Errorf("the store %s did not answer in time: %w; it may be locked, so try again", c.path, err)
	}
	if code, _ := resultCode(err); code == 0 {
		// The only failure without a result code is that of scanning a row into its struct.
		err = fmt.Errorf("%w: %w", driver.ErrBadValue, err)
	}
	return fault.Unreachable.Errorf("the store %s failed: %w; %s", c.path, err, driver.AlteredTableAdvice)
}

func (c *Conn) corruptError(cause error) error {
	return fault.Unreachable.Errorf("the store %s %w: %w; `lanes-index reconcile --reset` moves it aside and builds a new one",
		c.path, driver.ErrCorrupt, cause)
}
