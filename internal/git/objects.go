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

// A file of the register is refused if it has more bytes or lines than these limits.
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
	repo           Repo
	cmd            *exec.Cmd
	requests       io.WriteCloser
	answers        *bufio.Reader
	stderr         strings.Builder
	stopCause      func() error // stopCause returns why the process was killed, or nil if it was not.
	stop           context.CancelCauseFunc
	isPartialClone func() bool
	// gitDirAtStart describes the repository's .git as it was when the git process started. It is nil if there was no
	// .git.
	gitDirAtStart os.FileInfo
}

// Objects starts a git process that reads the repository's objects. The caller must Close the result.
func (r Repo) Objects(ctx context.Context) (*Objects, error) {
	running, stop := context.WithCancelCause(ctx)
	o := &Objects{
		repo: r, stop: stop, stopCause: func() error { return context.Cause(running) }, isPartialClone: func() bool { return r.isPartialClone(ctx) },
	}
	o.gitDirAtStart, _ = os.Stat(filepath.Join(string(r), ".git"))
	o.cmd = proc.Command(running, readOnlyEnv, "git", "-C", string(r), "cat-file", "--batch")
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

// WasReplaced reports whether the checkout has been moved or removed since the git process started. If so, the process
// would go on reading the old checkout.
func (o *Objects) WasReplaced() bool {
	now, err := os.Stat(filepath.Join(string(o.repo), ".git"))
	return o.gitDirAtStart != nil && (err != nil || !os.SameFile(o.gitDirAtStart, now))
}

// Close ends the git process. The process only reads, so it is killed rather than waited for. If this program exits
// before the kill, git exits when its input closes.
func (o *Objects) Close() {
	o.stop(nil)
	go func() { _ = o.cmd.Wait() }() // The error is expected: git was killed, or explainExit already waited for it.
}

// read returns the id and content of the named object, which must be of type wantType.
func (o *Objects) read(name, wantType string) (id, content string, err error) {
	limit := deadline.Or(gitCallTimeLimit)
	watchdog := time.AfterFunc(limit, func() { o.stop(deadline.Passed(limit)) })
	defer watchdog.Stop()
	if _, err := io.WriteString(o.requests, name+"\n"); err != nil {
		return "", "", o.explainExit(err)
	}
	header, err := o.answers.ReadString('\n')
	if err != nil {
		return "", "", o.explainExit(err)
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
	for body.Len() <= size { // Git sends the content and then one newline.
		if _, err := o.answers.Peek(1); err != nil {
			return "", "", o.explainExit(err)
		}
		ready, _ := o.answers.Peek(min(o.answers.Buffered(), size+1-body.Len()))
		body.Write(ready)
		_, _ = o.answers.Discard(len(ready)) // Discarding buffered bytes cannot fail.
	}
	return fields[0], body.String()[:size], nil
}

// explainExit waits for git after its pipe broke, and returns the most helpful cause: why git was killed, what it
// printed, or how it exited.
func (o *Objects) explainExit(pipeErr error) error {
	waitErr := o.cmd.Wait()
	if cause := o.stopCause(); cause != nil {
		return cause
	}
	if stderr := quote.Excerpt(o.stderr.String()); stderr != "" {
		return errors.New(stderr)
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
	Time     time.Time // Time is the committer's date.
}

// CommittedWellAfter reports whether c was committed more than five minutes after the index was written. The margin
// allows for clocks that differ. Such a commit cannot be an ancestor of the indexed commit, so a clone whose tip it is
// cannot simply be behind the index.
func (c Commit) CommittedWellAfter(written time.Time) bool {
	const clockSkew = 5 * time.Minute
	return !written.IsZero() && c.Time.Sub(written) > clockSkew
}

// Has reports whether the clone is known to have a commit.
func (o *Objects) Has(commit string) bool {
	if !isObjectID(commit) {
		return false
	}
	_, _, err := o.read(commit, "commit")
	return err == nil
}

// Tip returns the latest commit of origin/<branch>, as the checkout last saw it.
func (o *Objects) Tip(branch string) (Commit, error) {
	commit, err := o.Commit(originRef(branch))
	if errors.Is(err, errMissing) {
		return Commit{}, o.repo.noBranchError(branch)
	}
	return commit, err
}

// Commit reads a commit by its id, or by the full name of a ref.
func (o *Objects) Commit(name string) (Commit, error) {
	id, content, err := o.read(name+"^{commit}", "commit")
	if err != nil {
		return Commit{}, o.repo.commandError("cat-file", err)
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
			// A garbled date counts as 0, as it does in git.
			_, _ = fmt.Sscan(value[strings.LastIndex(value, ">")+1:], &seconds)
			commit.Time = time.Unix(seconds, 0)
		}
	}
	return commit, nil
}

// Entry is one file or folder in a git tree.
type Entry struct{ Mode, Name, ID string }

// IsFile reports whether the entry is a regular file, rather than a link or a submodule.
func (e Entry) IsFile() bool { return strings.HasPrefix(e.Mode, "100") }

// IsDir reports whether the entry is a tree.
func (e Entry) IsDir() bool { return strings.TrimPrefix(e.Mode, "0") == "40000" }

// Tree lists the entries of the git tree with this id, in git's order. It never asks git for commit:path, because git
// then answers "missing" both when there is no such path and when the clone is damaged.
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
		return nil, o.readError("tree "+id, err)
	}
	return entries, nil
}

// Blob returns the content of the file with this blob id. The path is used only in errors.
func (o *Objects) Blob(id, path string) (string, error) {
	const refused = "so it was not read; archive or remove part of it"
	_, content, err := o.read(id, "blob")
	switch {
	case errors.Is(err, errTooLarge):
		return "", fault.Unread.Errorf("%s is over 256 MiB, %s", path, refused)
	case err != nil:
		return "", o.readError(fmt.Sprintf("%s (blob %s)", path, id), err)
	case len(content) > maxFileLines && strings.Count(content[:len(content)-1], "\n") >= maxFileLines:
		return "", fault.Unread.Errorf("%s has over 2,000,000 lines, %s", path, refused)
	}
	return content, nil
}

// readError explains why an object could not be read, with special advice for a partial clone.
func (o *Objects) readError(what string, cause error) error {
	if o.stopCause() == nil && o.isPartialClone() {
		return fault.Unread.Errorf("%s is missing from the partial clone %s, and lanes-index never fetches; "+
			"run `git fetch --refetch --no-filter origin` there", what, string(o.repo))
	}
	return o.repo.commandError("cat-file", fmt.Errorf("%s: %w", what, cause))
}

// MatchesBlobID reports whether content hashes to this git blob id.
func MatchesBlobID(id, content string) bool {
	hash := sha256.New()
	if len(id) == 2*sha1.Size {
		hash = sha1.New()
	}
	buffered := bufio.NewWriterSize(hash, 32<<10) // Without the buffer, the whole of content would be copied.
	_, _ = fmt.Fprintf(buffered, "blob %d\x00", len(content))
	_, _ = buffered.WriteString(content)
	_ = buffered.Flush() // Writing to a hash cannot fail.
	return hex.EncodeToString(hash.Sum(nil)) == id
}
