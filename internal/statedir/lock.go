// Package statedir keeps a workstation's files beside the store: the writer's lock,
// the marks of syncs that found it held, and the record of the last attempts.
//
// No nudge is lost and none waits. A sync that finds the lock held leaves a mark and
// tries the lock once more; a holder lets go and looks for marks once more.
// Whichever of the two comes second sees the other.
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

// Dir is the state folder.
type Dir string

// Lock is the right to write the index from this workstation. M is the type of its marks.
type Lock[M any] struct {
	dir         Dir
	file, alive *flock.Flock
	marks       string
}

// NewLock creates the state folder, and takes nothing yet.
func NewLock[M any](dir Dir) (*Lock[M], error) {
	if err := os.MkdirAll(string(dir), 0o700); err != nil {
		return nil, unusable(err)
	}
	return &Lock[M]{
		file: flock.New(filepath.Join(string(dir), "lanes-index.lock")),
		dir:  dir, alive: flock.New(dir.alivePath()),
		marks: filepath.Join(string(dir), "lanes-index.marks"),
	}, nil
}

func unusable(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("the state folder cannot be used: %w; check its free space and permissions, or set XDG_STATE_HOME", err)
}

// Path returns the lock's file.
func (l *Lock[M]) Path() string { return l.file.Path() }

// Try takes the lock if it is free.
func (l *Lock[M]) Try() (bool, error) {
	taken, err := l.file.TryLock()
	return taken, unusable(err)
}

// Wait takes the lock, or returns false once ctx ends.
func (l *Lock[M]) Wait(ctx context.Context) (bool, error) {
	taken, err := l.file.TryLockContext(ctx, 20*time.Millisecond)
	if !taken && ctx.Err() != nil {
		return false, nil //nolint:nilerr // the wait ran out
	}
	return taken, unusable(err)
}

// A mark is renamed while it is served: a new nudge then makes a new mark,
// and if the holder is killed, the next holder finds this one.
const waiting, serving = ".mark", ".serving"

// TryOrMark takes the lock, or leaves a mark that its holder is sure to see.
func (l *Lock[M]) TryOrMark(mark M) (taken bool, err error) {
	taken, err = l.Try()
	if taken || err != nil {
		return taken, err
	}
	text, err := json.Marshal(mark)
	if err != nil {
		return false, err
	}
	// Named by its content, so that a burst of equal nudges is one mark.
	path := filepath.Join(l.marks, fmt.Sprintf("%.12x", sha256.Sum256(text))+waiting)
	if err := errors.Join(os.MkdirAll(l.marks, 0o700), replaceFile(path, text)); err != nil {
		return false, unusable(err)
	}
	taken, err = l.Try()
	if taken {
		_ = os.Remove(path) // the caller serves it; if it stays, it is served twice
	}
	return taken, err
}

// Begin shows that the lock's new holder is alive, and returns the journal as earlier holders left it.
func (l *Lock[M]) Begin() (Journal, error) {
	journal := l.dir.Journal()
	return journal, unusable(l.alive.Lock())
}

// Claim is a mark that its holder has taken up.
type Claim[M any] struct {
	Name string
	Mark M
}

// Claim takes up the marks that are waiting. With leftovers it takes up those of a holder that was interrupted, too.
func (l *Lock[M]) Claim(leftovers bool) ([]Claim[M], error) {
	var claims []Claim[M]
	for _, name := range l.pending() {
		path := filepath.Join(l.marks, name)
		err := os.Rename(path+waiting, path+serving)
		if errors.Is(err, fs.ErrNotExist) && !leftovers {
			continue
		} else if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return claims, unusable(err)
		}
		claim := Claim[M]{Name: name}
		text, _ := os.ReadFile(path + serving)
		if json.Unmarshal(text, &claim.Mark) == nil {
			claims = append(claims, claim)
		} else if err := l.Served(name); err != nil { // damaged, so it can never be served
			return claims, err
		}
	}
	return claims, nil
}

// Served removes a claimed mark.
func (l *Lock[M]) Served(name string) error {
	return unusable(os.RemoveAll(filepath.Join(l.marks, name+serving)))
}

// Release lets go, and reports whether any mark is left. If one is, the caller must Try again:
// it may have been made just now, by a sync that found the lock held.
func (l *Lock[M]) Release() (marksLeft bool, err error) {
	err = errors.Join(l.alive.Unlock(), l.file.Unlock())
	return len(l.pending()) > 0, unusable(err)
}

func (l *Lock[M]) pending() []string {
	entries, _ := os.ReadDir(l.marks) // no folder: no marks
	var names []string
	for _, entry := range entries {
		if extension := filepath.Ext(entry.Name()); extension == waiting || extension == serving {
			names = append(names, strings.TrimSuffix(entry.Name(), extension))
		}
	}
	return slices.Compact(names)
}

// replaceFile is atomic for readers. It does not sync: these files are hints, and a damaged one is replaced.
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
