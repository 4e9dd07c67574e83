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

// part is some lines of one file of an export; every line gets an LF.
type part struct {
	name  string
	lines []string
	// absent files are removed, so that an earlier export's cannot pass for this one's.
	absent bool
	// continues adds the lines to the file, which an earlier part began.
	continues bool
}

// writeParts writes, in order, the parts that produce emits while it goes on reading.
// It writes none after the first that fails.
func writeParts(dir string, produce func(emit func(part)) error) error {
	parts, written := make(chan part, 4), make(chan error)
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
	err := produce(func(p part) { parts <- p })
	close(parts)
	if writeErr := <-written; writeErr != nil {
		return fmt.Errorf("cannot write the export: %w; check the folder's permissions and free space", writeErr)
	}
	return err
}

func (p part) write(path string, buffer *bufio.Writer) error {
	// Removed rather than truncated, so that a link left there is not followed.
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
		_, _ = buffer.WriteString(line) // Flush reports it
		_ = buffer.WriteByte('\n')
	}
	return errors.Join(buffer.Flush(), out.Close())
}
