package export

import (
	"bufio"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
)

// filePart is some or all of the lines of one exported file. Each line is written with an LF.
type filePart struct {
	name  string
	lines []string
	// absent means that the file is removed, so that a file from an earlier export cannot pass for part of this one.
	absent bool
	// continues means that the lines are appended to a file that an earlier part began.
	continues bool
}

// writeParts writes the parts that produce emits, in order, on another goroutine so that produce can go on reading.
// After a write fails, it writes no further part.
func writeParts(dir string, produce func(emit func(filePart)) error) error {
	parts, written := make(chan filePart, 4), make(chan error)
	go func() {
		var err error
		buffer := bufio.NewWriterSize(nil, 128<<10)
		for p := range parts {
			if err == nil {
				err = p.write(filepath.Join(dir, p.name), buffer)
			}
		}
		written <- err
	}()
	err := produce(func(p filePart) { parts <- p })
	close(parts)
	if writeErr := <-written; writeErr != nil {
		return fmt.Errorf("cannot write the export: %w; check the folder's permissions and free space", writeErr)
	}
	return err
}

func (p filePart) write(path string, buffer *bufio.Writer) error {
	// An old file is removed rather than truncated, so that a link left in its place is not followed.
	if !p.continues {
		if err := os.Remove(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	if p.absent {
		return nil
	}
	out, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND|syscall.O_NOFOLLOW, 0o600)
	if err != nil {
		return err
	}
	buffer.Reset(out)
	for _, line := range p.lines {
		_, _ = buffer.WriteString(line) // Flush reports any write error.
		_ = buffer.WriteByte('\n')
	}
	return errors.Join(buffer.Flush(), out.Close())
}
