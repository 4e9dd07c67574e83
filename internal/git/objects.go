package git

import (
	"bufio"
	"context"
	"crypto/sha1"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"lanes-index/internal/deadline"
	"lanes-index/internal/fault"
	"lanes-index/internal/proc"
	"lanes-index/internal/quote"
)

// The limits above which a source file is refused.
const (
	maxFileSize  = 256 << 20
	maxFileLines = 2_000_000
)

var (
	errMissing  = errors.New("the object is missing")
	errTooLarge = errors.New("the object is too large")
)

// Objects reads refs, trees and blobs through one git process, since starting
// git costs more than most reads. It is not safe for concurrent use.
type Objects struct {
	repo     Repo
	cmd      *exec.Cmd
	requests io.WriteCloser
	answers  *bufio.Reader
	stderr   strings.Builder
	stopped  func() error // the reason that the process was killed, if it was
	stop     context.CancelCauseFunc
	partial  func() bool // whether this is a partial clone
	// opened is the repository's .git as it was at the start, or is nil if it has none.
	opened os.FileInfo
}

// Objects starts the reader. The caller must Close it.
func (r Repo) Objects(ctx context.Context) (*Objects, error) {
	running, stop := context.WithCancelCause(ctx)
	o := &Objects{
		repo: r, stop: stop, stopped: func() error { return context.Cause(running) }, partial: func() bool { return r.isPartialClone(ctx) },
	}
	o.opened, _ = os.Stat(filepath.Join(string(r), ".git"))
	o.cmd = proc.Command(running, environment, "git", "-C", string(r), "cat-file", "--batch")
	o.cmd.Stderr = &o.stderr
	requests, inErr := o.cmd.StdinPipe()
	answers, outErr := o.cmd.StdoutPipe()
	err := errors.Join(inErr, outErr)
	if err == nil {
		err = o.cmd.Start()
	}
	if err != nil {
		stop(nil)
		return nil, fault.Unread.Errorf("cannot start git: %w; install git, or put it on PATH", err)
	}
	o.requests, o.answers = requests, bufio.NewReaderSize(answers, 64<<10)
	return o, nil
}

// WasReplaced reports whether the checkout has been moved or removed since the start. The process would go on reading the old one.
func (o *Objects) WasReplaced() bool {
	now, err := os.Stat(filepath.Join(string(o.repo), ".git"))
	return o.opened != nil && (err != nil || !os.SameFile(o.opened, now))
}

// Close ends the process. It only reads, so it is killed rather than waited for;
// if we exit first, the end of its input ends it.
func (o *Objects) Close() {
	o.stop(nil)
	go func() { _ = o.cmd.Wait() }() // killed, or already waited for by died
}

func (o *Objects) read(name, wantType string) (id, content string, err error) {
	limit := deadline.Or(callDeadline)
	watchdog := time.AfterFunc(limit, func() { o.stop(deadline.Passed(limit)) })
	defer watchdog.Stop()
	if _, err := io.WriteString(o.requests, name+"\n"); err != nil {
		return "", "", o.died(err)
	}
	header, err := o.answers.ReadString('\n')
	if err != nil {
		return "", "", o.died(err)
	}
	if strings.HasSuffix(header, " missing\n") {
		return "", "", errMissing
	}
	fields := strings.Fields(header)
	if len(fields) != 3 || fields[1] != wantType {
		return "", "", fmt.Errorf("expected a %s, got %q", wantType, quote.Excerpt(header))
	}
	size, err := strconv.Atoi(fields[2])
	if err != nil || size < 0 || size > maxFileSize {
		return "", "", errTooLarge
	}
	var body strings.Builder
	body.Grow(size + 1)
	for body.Len() <= size { // the content, then one LF
		if _, err := o.answers.Peek(1); err != nil {
			return "", "", o.died(err)
		}
		ready, _ := o.answers.Peek(min(o.answers.Buffered(), size+1-body.Len()))
		body.Write(ready)
		_, _ = o.answers.Discard(len(ready)) // already buffered
	}
	return fields[0], body.String()[:size], nil
}

// died explains a broken pipe by what git said as it went.
func (o *Objects) died(pipeErr error) error {
	waitErr := o.cmd.Wait()
	if cause := o.stopped(); cause != nil {
		return cause
	}
	if said := quote.Excerpt(o.stderr.String()); said != "" {
		return errors.New(said)
	}
	if waitErr != nil {
		return waitErr
	}
	return fmt.Errorf("its answer was cut short: %w", pipeErr)
}

// Commit is the part of a commit that locates its files and its history.
type Commit struct {
	ID, Tree string
	Parents  []string
	Time     time.Time // the committer's
}

// CommittedWellAfter reports whether a tip was committed well after an index was written. A clone that has such a tip, and
// lacks the indexed commit, is not merely behind: the commits that lead up to that one were all made before.
func (c Commit) CommittedWellAfter(written time.Time) bool {
	const clocksDiffer = 5 * time.Minute
	return !written.IsZero() && c.Time.Sub(written) > clocksDiffer
}

// Has reports whether the clone is known to have a commit.
func (o *Objects) Has(commit string) bool {
	if !isObjectID(commit) {
		return false
	}
	_, _, err := o.read(commit, "commit")
	return err == nil
}

// Tip reads the commit that has landed on a branch.
func (o *Objects) Tip(branch string) (Commit, error) {
	commit, err := o.Commit(landedRef(branch))
	if errors.Is(err, errMissing) {
		return Commit{}, o.repo.noBranch(branch)
	}
	return commit, err
}

// Commit reads a commit by its id, or by the full name of a ref.
func (o *Objects) Commit(name string) (Commit, error) {
	id, content, err := o.read(name+"^{commit}", "commit")
	if err != nil {
		return Commit{}, o.repo.failed("cat-file", err)
	}
	commit := Commit{ID: id}
	header, _, _ := strings.Cut(content, "\n\n")
	for line := range strings.SplitSeq(header, "\n") {
		switch key, value, _ := strings.Cut(line, " "); key {
		case "tree":
			commit.Tree = value
		case "parent":
			commit.Parents = append(commit.Parents, value)
		case "committer":
			var seconds int64
			_, _ = fmt.Sscan(value[strings.LastIndex(value, ">")+1:], &seconds) // git takes a garbled date for 0 too
			commit.Time = time.Unix(seconds, 0)
		}
	}
	return commit, nil
}

// Entry is one name in a tree.
type Entry struct{ Mode, Name, ID string }

// IsFile reports whether the entry is a regular file, rather than a link or a submodule.
func (e Entry) IsFile() bool { return strings.HasPrefix(e.Mode, "100") }

// IsDir reports whether the entry is a tree.
func (e Entry) IsDir() bool { return strings.TrimPrefix(e.Mode, "0") == "40000" }

// Tree lists a tree in git's order. Trees are read by id, never as commit:path,
// because that form answers "missing" both for no such file and for a damaged clone.
func (o *Objects) Tree(id string) ([]Entry, error) {
	_, content, err := o.read(id, "tree")
	var entries []Entry
	for idSize := len(id) / 2; err == nil && content != ""; {
		head, rest, ok := strings.Cut(content, "\x00")
		if !ok || len(rest) < idSize {
			err = errors.New("it is malformed")
			break
		}
		mode, name, _ := strings.Cut(head, " ")
		entries = append(entries, Entry{mode, name, hex.EncodeToString([]byte(rest[:idSize]))})
		content = rest[idSize:]
	}
	if err != nil {
		return nil, o.unread("tree "+id, err)
	}
	return entries, nil
}

// Blob reads a file; path only names it in errors.
func (o *Objects) Blob(id, path string) (string, error) {
	const refused = "so it was not read; archive or remove part of it"
	_, content, err := o.read(id, "blob")
	switch {
	case errors.Is(err, errTooLarge):
		return "", fault.Unread.Errorf("%s is over 256 MiB, %s", path, refused)
	case err != nil:
		return "", o.unread(fmt.Sprintf("%s (blob %s)", path, id), err)
	case len(content) > maxFileLines && strings.Count(content[:len(content)-1], "\n") >= maxFileLines:
		return "", fault.Unread.Errorf("%s has over 2,000,000 lines, %s", path, refused)
	}
	return content, nil
}

func (o *Objects) unread(what string, cause error) error {
	if o.stopped() == nil && o.partial() {
		return fault.Unread.Errorf("%s is missing from the partial clone %s, and lanes-index never fetches; "+
			"run `git fetch --refetch --no-filter origin` there", what, string(o.repo))
	}
	return o.repo.failed("cat-file", fmt.Errorf("%s: %w", what, cause))
}

// IsBlob reports whether content is what the blob with this id holds.
func IsBlob(id, content string) bool {
	hash := sha256.New()
	if len(id) == 2*sha1.Size {
		hash = sha1.New()
	}
	buffered := bufio.NewWriterSize(hash, 32<<10) // or the whole of content would be copied
	_, _ = fmt.Fprintf(buffered, "blob %d\x00", len(content))
	_, _ = buffered.WriteString(content)
	_ = buffered.Flush() // a hash cannot fail
	return hex.EncodeToString(hash.Sum(nil)) == id
}
