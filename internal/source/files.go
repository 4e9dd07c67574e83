// Package source derives records from a commit of the register, or from the
// inventory. It never imports the store, so no stored row can change what the
// sources answer.
package source

import (
	"fmt"
	"slices"

	"lanes-index/internal/fault"
	"lanes-index/internal/git"
	"lanes-index/internal/record"
	"lanes-index/internal/register"
)

// file is one source file of a commit.
type file struct {
	path, kind, blob string
	lane             string // logs only
	order            int64  // logs only

	loaded                     bool
	text                       string
	lineCount, unreadableCount int64
}

// listFiles finds the register, the archive, the aliases and the logs, in that order.
func listFiles(objects *git.Objects, commit git.Commit) ([]*file, error) {
	var err error
	// open lists the folder called name; a folder that is not there is empty.
	open := func(parent []git.Entry, name string) (entries []git.Entry) {
		if at := slices.IndexFunc(parent, func(e git.Entry) bool { return e.Name == name && e.IsDir() }); at >= 0 && err == nil {
			entries, err = objects.Tree(parent[at].ID)
		}
		return entries
	}
	root, err := objects.Tree(commit.Tree)
	lanes := open(root, "lanes")
	archive, logs := open(lanes, "archive"), open(lanes, "log")
	if err != nil {
		return nil, err
	}

	var files []*file
	add := func(folder []git.Entry, name, path, kind string) bool {
		at := slices.IndexFunc(folder, func(e git.Entry) bool { return e.Name == name && e.IsFile() })
		if at >= 0 {
			files = append(files, &file{path: path, kind: kind, blob: folder[at].ID})
		}
		return at >= 0
	}
	if !add(lanes, "LANES.md", register.RegisterPath, record.RegisterFile) {
		return nil, fault.Unread.Errorf("commit %s has no file %s, so it is not a register; restore the file, "+
			"or check the workspace and LANES_BRANCH", record.ShortSHA(commit.ID), register.RegisterPath)
	}
	add(archive, "LANES-retired.md", register.ArchivePath, record.ArchiveFile)
	add(lanes, "aliases.tsv", register.AliasesPath, record.AliasesFile)
	return append(files, logFiles(logs)...), nil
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
