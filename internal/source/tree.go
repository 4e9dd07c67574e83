// Package source reads a register's files at one commit, and a workstation's inventory of worktrees. Neither this
// package nor its subpackages import the store, so no stored row can change an answer that comes from the files.
package source

import (
	"errors"
	"fmt"
	"path"
	"slices"

	"lanes-index/internal/fault"
	"lanes-index/internal/git"
	"lanes-index/internal/record"
	"lanes-index/internal/register"
)

// Tree holds a register's files at one commit.
type Tree struct {
	// Register is LANES.md, Archive is the file of archived rows, and Aliases is aliases.tsv. Archive and Aliases are
	// nil if the commit lacks those files.
	Register, Archive, Aliases *File
	Logs                       []*File // The logs are in git's order.
	// ReposBlob is the id of the git blob of repos.tsv, or is empty if the commit lacks that file.
	ReposBlob string
	// HasMirrorMark means that the commit has lanes/STORE, so the files only mirror the toolkit's SQL register.
	HasMirrorMark bool
	// Read returns a file's text.
	Read func(*File) (string, error)
}

// RowAndAliasFiles returns LANES.md, followed by the archive and aliases.tsv if they exist. These files hold the lanes
// table, its archived rows and the lanes' renames.
func (t *Tree) RowAndAliasFiles() []*File {
	return slices.DeleteFunc([]*File{t.Register, t.Archive, t.Aliases}, func(f *File) bool { return f == nil })
}

// Files returns LANES.md, the archive and aliases.tsv if they exist, and then the logs.
func (t *Tree) Files() []*File { return append(t.RowAndAliasFiles(), t.Logs...) }

// Load reads the text of each given file that is not loaded yet.
func (t *Tree) Load(files ...*File) error {
	for _, f := range files {
		if f.Loaded {
			continue
		}
		text, err := t.Read(f)
		if err != nil {
			return err
		}
		f.SetText(text)
	}
	return nil
}

// ErrNoRegister is wrapped in the error that ReadTree returns for a commit with no LANES.md.
var ErrNoRegister = errors.New("it is not a register")

// ReadTree lists the register's files at a commit, without loading their text.
func ReadTree(objects *git.Objects, commit git.Commit) (*Tree, error) {
	root, err := objects.Tree(commit.Tree)
	// listFolder returns the entries of the subfolder called name, or nil if there is no such folder.
	listFolder := func(parent []git.Entry, name string) (entries []git.Entry) {
		at := slices.IndexFunc(parent, func(e git.Entry) bool { return e.Name == name && e.IsDir() })
		if at >= 0 && err == nil {
			entries, err = objects.Tree(parent[at].ID)
		}
		return entries
	}
	lanes := listFolder(root, "lanes")
	archive, logs := listFolder(lanes, "archive"), listFolder(lanes, "log")
	if err != nil {
		return nil, err
	}
	t := &Tree{
		Register: findFile(lanes, register.RegisterPath, record.RegisterFile),
		Archive:  findFile(archive, register.ArchivePath, record.ArchiveFile),
		Aliases:  findFile(lanes, register.AliasesPath, record.AliasesFile),
		Logs:     logFiles(logs),
		Read:     func(f *File) (string, error) { return objects.Blob(f.Blob, f.Path) },

		HasMirrorMark: findFile(lanes, register.MirrorPath, "") != nil,
	}
	if repos := findFile(lanes, register.ReposPath, ""); repos != nil {
		t.ReposBlob = repos.Blob
	}
	if t.Register == nil {
		return nil, fault.Unread.Errorf("commit %s has no file %s, so %w; restore the file, "+
			"or check the workspace and LANES_BRANCH", record.ShortSHA(commit.ID), register.RegisterPath, ErrNoRegister)
	}
	return t, nil
}

// findFile returns the file in folder that has the base name of filePath, or nil if there is none.
func findFile(folder []git.Entry, filePath, kind string) *File {
	at := slices.IndexFunc(folder, func(e git.Entry) bool { return e.Name == path.Base(filePath) && e.IsFile() })
	if at < 0 {
		return nil
	}
	return &File{Path: filePath, Kind: kind, Blob: folder[at].ID}
}

// IsMirror reports whether a commit has lanes/STORE, which says that the register has moved to the toolkit's own SQL
// register.
func IsMirror(objects *git.Objects, commit git.Commit) (bool, error) {
	t, err := ReadTree(objects, commit)
	return err == nil && t.HasMirrorMark, err
}

// logFiles returns a File for each log in the log folder, each with a distinct path.
func logFiles(folder []git.Entry) []*File {
	var logs []*File
	taken := make(map[string]bool, len(folder))
	for _, entry := range folder {
		if !entry.IsFile() || entry.Name == "README.md" {
			continue
		}
		path := register.LogDir + register.Sanitize(entry.Name)
		lane := register.LaneOfLog(path)
		if taken[path] { // Two file names differ only in their invalid bytes.
			path = fmt.Sprintf("%s~%x", path, entry.Name)
		}
		taken[path] = true
		logs = append(logs, &File{Path: path, Kind: record.LogFile, Blob: entry.ID, Lane: lane, Order: int64(len(logs))})
	}
	return logs
}

// ByLane groups logs by the lane in their file names, ignoring case, so Kiln-1.md and kiln-1.md are in one group. The
// logs of a group must be derived together, since their record ids can clash and they share the lane's holds.
func ByLane(logs []*File) [][]*File {
	return GroupLogs(logs, func(log *File) string { return register.Fold(log.Lane) })
}

// GroupLogs groups logs by a key. The groups, and the logs in each, stay in the order given.
func GroupLogs(logs []*File, key func(*File) string) [][]*File {
	var groups [][]*File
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

// ReadRepoAliases returns the text of repos.tsv at the commit, or the empty string if the commit lacks that file.
func (t *Tree) ReadRepoAliases() (string, error) {
	if t.ReposBlob == "" {
		return "", nil
	}
	return t.Read(&File{Path: register.ReposPath, Blob: t.ReposBlob})
}
