// Package source derives records from a commit of the register, or from the
// inventory. It never imports the store, so no stored row can change what the
// sources answer.
package source

import (
	"errors"
	"fmt"
	"iter"
	"path"
	"slices"
	"strings"

	"lanes-index/internal/fault"
	"lanes-index/internal/git"
	"lanes-index/internal/record"
	"lanes-index/internal/register"
	"lanes-index/internal/rules"
)

// file is one source file of a commit.
type file struct {
	path, kind, blob string
	lane             string // logs only
	order            int64  // logs only

	loaded bool
	text   string
	// The lines to derive start at the byte skipped, after skippedLines others. Both are 0 unless the file only grew.
	skipped      int
	skippedLines int64
	validTail    int // so many bytes at its end are known to need no sanitizing

	lineCount, unreadableCount int64
	memo                       fileMemo
}

// newText is the part of the file that is to be derived, and newLines its lines.
func (f *file) newText() string { return f.text[f.skipped:] }

func (f *file) newLines() iter.Seq[register.Line] {
	if f.newTextIsValid() {
		return register.LinesAsTheyAre(f.newText(), f.skippedLines+1)
	}
	return register.Lines(f.newText(), f.skippedLines+1)
}

// newTextIsValid remembers a yes, since a file is passed over several times.
func (f *file) newTextIsValid() bool {
	text := f.newText()
	if len(text) > f.validTail && register.IsText(text) {
		f.validTail = len(text)
	}
	return len(text) <= f.validTail
}

func (f *file) newFlaws(reported []string) []record.RegisterProblem {
	return rules.Flaws(f.path, f.newText(), f.newTextIsValid(), f.skippedLines+1, reported)
}

func (f *file) setText(text string) {
	f.text, f.loaded, f.lineCount = text, true, int64(strings.Count(text, "\n"))+1
}

// tree is the register's files at one commit. The archive and the aliases are nil if they are not there.
type tree struct {
	register, archive, aliases *file
	logs                       []*file // in git's order
	reposBlob                  string
	hasMirrorMark              bool
	// read fetches a file's text.
	read func(*file) (string, error)
}

// rosterFiles lists the files that hold rows and lane aliases.
func (t *tree) rosterFiles() []*file {
	return slices.DeleteFunc([]*file{t.register, t.archive, t.aliases}, func(f *file) bool { return f == nil })
}

func (t *tree) files() []*file { return append(t.rosterFiles(), t.logs...) }

func (t *tree) load(files ...*file) error {
	for _, f := range files {
		if f.loaded {
			continue
		}
		text, err := t.read(f)
		if err != nil {
			return err
		}
		f.setText(text)
	}
	return nil
}

var errNoRegister = errors.New("it is not a register")

func readTree(objects *git.Objects, commit git.Commit) (*tree, error) {
	root, err := objects.Tree(commit.Tree)
	// open lists the folder called name; a folder that is not there is empty.
	open := func(parent []git.Entry, name string) (entries []git.Entry) {
		at := slices.IndexFunc(parent, func(e git.Entry) bool { return e.Name == name && e.IsDir() })
		if at >= 0 && err == nil {
			entries, err = objects.Tree(parent[at].ID)
		}
		return entries
	}
	lanes := open(root, "lanes")
	archive, logs := open(lanes, "archive"), open(lanes, "log")
	if err != nil {
		return nil, err
	}
	t := &tree{
		register: findFile(lanes, register.RegisterPath, record.RegisterFile),
		archive:  findFile(archive, register.ArchivePath, record.ArchiveFile),
		aliases:  findFile(lanes, register.AliasesPath, record.AliasesFile),
		logs:     logFiles(logs),
		read:     func(f *file) (string, error) { return objects.Blob(f.blob, f.path) },

		hasMirrorMark: findFile(lanes, register.MirrorPath, "") != nil,
	}
	if repos := findFile(lanes, register.ReposPath, ""); repos != nil {
		t.reposBlob = repos.blob
	}
	if t.register == nil {
		return nil, fault.Unread.Errorf("commit %s has no file %s, so %w; restore the file, "+
			"or check the workspace and LANES_BRANCH", record.ShortSHA(commit.ID), register.RegisterPath, errNoRegister)
	}
	return t, nil
}

func findFile(folder []git.Entry, filePath, kind string) *file {
	at := slices.IndexFunc(folder, func(e git.Entry) bool { return e.Name == path.Base(filePath) && e.IsFile() })
	if at < 0 {
		return nil
	}
	return &file{path: filePath, kind: kind, blob: folder[at].ID}
}

// IsMirror reports whether a commit says that the estate has moved to the toolkit's own SQL register.
func IsMirror(objects *git.Objects, commit git.Commit) (bool, error) {
	t, err := readTree(objects, commit)
	return err == nil && t.hasMirrorMark, err
}

func logFiles(folder []git.Entry) []*file {
	var logs []*file
	taken := make(map[string]bool, len(folder))
	for _, entry := range folder {
		if !entry.IsFile() || entry.Name == "README.md" {
			continue
		}
		path := register.LogDir + register.Sanitize(entry.Name)
		lane := register.LaneOfLog(path)
		if taken[path] { // two names that differ only in invalid bytes
			path = fmt.Sprintf("%s~%x", path, entry.Name)
		}
		taken[path] = true
		logs = append(logs, &file{path: path, kind: record.LogFile, blob: entry.ID, lane: lane, order: int64(len(logs))})
	}
	return logs
}

func (f *file) record() record.SourceFile {
	row := record.SourceFile{RecordID: record.ID(f.path), Kind: &f.kind, BlobSHA: &f.blob, LineCount: &f.lineCount}
	if f.kind == record.LogFile {
		row.Lane, row.LsOrder, row.UnreadableCount = &f.lane, &f.order, &f.unreadableCount
	}
	return row
}

// byLane groups logs by their lane without case. The logs of a group share record ids and holds.
func byLane(logs []*file) [][]*file {
	return groupBy(logs, func(log *file) string { return register.Fold(log.lane) })
}

func groupBy(logs []*file, key func(*file) string) [][]*file {
	var groups [][]*file
	position := make(map[string]int, len(logs))
	for _, log := range logs {
		at, known := position[key(log)]
		if !known {
			at = len(groups)
			position[key(log)] = at
			groups = append(groups, nil)
		}
		groups[at] = append(groups[at], log)
	}
	return groups
}
