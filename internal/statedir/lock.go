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
	file  *flock.Flock
	marks string
}

// NewLock creates the state folder, and takes nothing yet.
func NewLock[M any](dir Dir) (*Lock[M], error) {
	if err := os.MkdirAll(string(dir), 0o700); err != nil {
		return nil, unusable(err)
	}
	return &Lock[M]{
		file:  flock.New(filepath.Join(string(dir), "lanes-index.lock")),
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
	if taken, err = l.Try(); taken || err != nil {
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
	if taken, err = l.Try(); taken {
		_ = os.Remove(path) // the caller serves it; if it stays, it is served twice
	}
	return taken, err
}

// Release serves every mark, even one made as it lets go, and leaves the lock free.
func (l *Lock[M]) Release(ctx context.Context, serve func(M)) error {
	for {
		err := errors.Join(l.serveMarks(ctx, serve), l.file.Unlock())
		if err != nil || ctx.Err() != nil || len(l.pending()) == 0 {
			return unusable(err)
		}
		if taken, err := l.Try(); !taken {
			return err // the new holder serves them
		}
	}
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

func (l *Lock[M]) serveMarks(ctx context.Context, serve func(M)) error {
	for _, name := range l.pending() {
		path := filepath.Join(l.marks, name)
		if err := os.Rename(path+waiting, path+serving); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		var mark M
		if text, err := os.ReadFile(path + serving); err == nil && json.Unmarshal(text, &mark) == nil {
			serve(mark)
		}
		if ctx.Err() != nil {
			return nil //nolint:nilerr // interrupted: the mark stays for the next holder
		}
		if err := os.RemoveAll(path + serving); err != nil {
			return err
		}
	}
	return nil
}

// replaceFile is atomic for readers. It does not sync: these files are hints, and a damaged one is replaced.
func replaceFile(path string, content []byte) error {
	temporary, err := os.CreateTemp(filepath.Dir(path), ".new-*")
	if err != nil {
		return err
	}
	_, err = temporary.Write(content)
	if err = errors.Join(err, temporary.Close()); err == nil {
		err = os.Rename(temporary.Name(), path)
	}
	if err != nil {
		_ = os.Remove(temporary.Name())
	}
	return err
}
