// Package statedir keeps a workstation's files beside the store: the writer's lock, the marks, and the journal of the
// last attempts. A mark is a file by which a sync that found the lock held asks the holder to do its work.
//
// No nudge (a request to sync) is lost, and none waits. A sync that finds the lock held leaves a mark and tries the
// lock once more; a holder releases the lock and looks for marks once more. Whichever of the two comes second sees the
// other.
package statedir

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"
)

// Dir is the path of the state folder.
type Dir string

// Lock is the right to write the index from this workstation. M is the type of the request that a mark holds.
type Lock[M any] struct {
	dir                   Dir
	writerLock, aliveLock *flock.Flock
	marksDir              string
}

// NewLock creates the state folder and returns its lock, without taking the lock.
func NewLock[M any](dir Dir) (*Lock[M], error) {
	if err := os.MkdirAll(string(dir), 0o700); err != nil {
		return nil, explainFolderError(err)
	}
	return &Lock[M]{
		writerLock: flock.New(filepath.Join(string(dir), "lanes-index.lock")),
		dir:        dir, aliveLock: flock.New(dir.alivePath()),
		marksDir: filepath.Join(string(dir), "lanes-index.marks"),
	}, nil
}

// explainFolderError adds advice to an error from the state folder. It returns nil for nil.
func explainFolderError(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("the state folder cannot be used: %w; check its free space and permissions, or set XDG_STATE_HOME", err)
}

// Path returns the path of the lock file.
func (l *Lock[M]) Path() string { return l.writerLock.Path() }

// Try takes the lock if it is free, and reports whether it did.
func (l *Lock[M]) Try() (bool, error) {
	taken, err := l.writerLock.TryLock()
	return taken, explainFolderError(err)
}

// Wait blocks until it has taken the lock. It returns false if ctx ends first.
func (l *Lock[M]) Wait(ctx context.Context) (bool, error) {
	taken, err := l.writerLock.TryLockContext(ctx, 20*time.Millisecond)
	if !taken && ctx.Err() != nil {
		return false, nil //nolint:nilerr // Running out of time is not an error.
	}
	return taken, explainFolderError(err)
}

// A mark's file is renamed from NAME.mark to NAME.serving while its work is being done. A new request to sync then
// makes a new NAME.mark. If the lock's holder is killed, the next holder still finds NAME.serving.
const waitingSuffix, servingSuffix = ".mark", ".serving"

// TryOrMark takes the lock if it is free. Otherwise it leaves a mark that the lock's holder is sure to see.
func (l *Lock[M]) TryOrMark(mark M) (taken bool, err error) {
	taken, err = l.Try()
	if taken || err != nil {
		return taken, err
	}
	text, err := json.Marshal(mark)
	if err != nil {
		return false, err
	}
	// A mark's file is named after its content, so that a burst of equal requests leaves only one mark.
	path := filepath.Join(l.marksDir, fmt.Sprintf("%.12x", sha256.Sum256(text))+waitingSuffix)
	if err := errors.Join(os.MkdirAll(l.marksDir, 0o700), replaceFile(path, text)); err != nil {
		return false, explainFolderError(err)
	}
	taken, err = l.Try()
	if taken {
		// The caller has the lock after all and does the work itself, so the mark is not needed. If the removal fails,
		// the work is merely done twice.
		_ = os.Remove(path)
	}
	return taken, err
}

// Begin signals that the lock's new holder is alive, and returns the journal as earlier holders left it.
func (l *Lock[M]) Begin() (Journal, error) {
	journal := l.dir.Journal()
	return journal, explainFolderError(l.aliveLock.Lock())
}

// Claim is a mark whose work the lock's holder has taken on. The holder removes it by Name once the work is done.
type Claim[M any] struct {
	Name string
	Mark M
}

// Claim claims and returns the marks that are waiting. With includeAbandoned, it also returns the marks that an
// interrupted holder claimed and never finished.
func (l *Lock[M]) Claim(includeAbandoned bool) ([]Claim[M], error) {
	var claims []Claim[M]
	for _, name := range l.markNames() {
		path := filepath.Join(l.marksDir, name)
		err := os.Rename(path+waitingSuffix, path+servingSuffix)
		if errors.Is(err, fs.ErrNotExist) && !includeAbandoned {
			continue
		} else if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return claims, explainFolderError(err)
		}
		claim := Claim[M]{Name: name}
		text, _ := os.ReadFile(path + servingSuffix)
		if json.Unmarshal(text, &claim.Mark) == nil {
			claims = append(claims, claim)
		} else if err := l.RemoveServedMark(name); err != nil { // A damaged mark can never be served.
			return claims, err
		}
	}
	return claims, nil
}

// RemoveServedMark removes a claimed mark whose work is done.
func (l *Lock[M]) RemoveServedMark(name string) error {
	return explainFolderError(os.RemoveAll(filepath.Join(l.marksDir, name+servingSuffix)))
}

// Release releases the lock, and reports whether any mark is left. If one is, the caller must Try again: the mark may
// have been made just now, by a sync that found the lock held.
func (l *Lock[M]) Release() (marksLeft bool, err error) {
	err = errors.Join(l.aliveLock.Unlock(), l.writerLock.Unlock())
	return len(l.markNames()) > 0, explainFolderError(err)
}

// markNames returns the names of the marks that are waiting or being served, without their suffixes.
func (l *Lock[M]) markNames() []string {
	entries, _ := os.ReadDir(l.marksDir) // If the folder is missing, there are no marks.
	var names []string
	for _, entry := range entries {
		if extension := filepath.Ext(entry.Name()); extension == waitingSuffix || extension == servingSuffix {
			names = append(names, strings.TrimSuffix(entry.Name(), extension))
		}
	}
	return slices.Compact(names)
}

// replaceFile replaces a file so that readers see either the old content or the new. It does not flush to disk, because
// these files are only hints, and a damaged one is replaced.
func replaceFile(path string, content []byte) error {
	temporary, err := os.CreateTemp(filepath.Dir(path), ".new-*")
	if err != nil {
		return err
	}
	_, err = temporary.Write(content)
	err = errors.Join(err, temporary.Close())
	if err == nil {
		err = os.Rename(temporary.Name(), path)
	}
	if err != nil {
		_ = os.Remove(temporary.Name())
	}
	return err
}
