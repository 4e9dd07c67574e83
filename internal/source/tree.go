// Package source reads the files of a commit of the register, and the inventory. Neither it nor
// the packages below it import the store, so no stored row can change what the sources answer.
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

// Tree is the register's files at one commit. The archive and the aliases are nil if they are not there.
type Tree struct {
	Register, Archive, Aliases *File
	Logs                       []*File // in git's order
	ReposBlob                  string
	HasMirrorMark              bool
	// Read fetches a file's text.
	Read func(*File) (string, error)
}

// RosterFiles lists the files that hold rows and lane aliases.
func (t *Tree) RosterFiles() []*File {
	return slices.DeleteFunc([]*File{t.Register, t.Archive, t.Aliases}, func(f *File) bool { return f == nil })
}

// Files lists them all.
func (t *Tree) Files() []*File { return append(t.RosterFiles(), t.Logs...) }

// Load reads the files that are not loaded yet.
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

// ErrNoRegister is wrapped by the error of a commit that has no LANES.md.
var ErrNoRegister = errors.New("it is not a register")

// ReadTree lists a commit's files, and loads none.
func ReadTree(objects *git.Objects, commit git.Commit) (*Tree, error) {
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

func findFile(folder []git.Entry, filePath, kind string) *File {
	at := slices.IndexFunc(folder, func(e git.Entry) bool { return e.Name == path.Base(filePath) && e.IsFile() })
	if at < 0 {
		return nil
	}
	return &File{Path: filePath, Kind: kind, Blob: folder[at].ID}
}

// IsMirror reports whether a commit says that the estate has moved to the toolkit's own SQL register.
func IsMirror(objects *git.Objects, commit git.Commit) (bool, error) {
	t, err := ReadTree(objects, commit)
	return err == nil && t.HasMirrorMark, err
}

func logFiles(folder []git.Entry) []*File {
	var logs []*File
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
		logs = append(logs, &File{Path: path, Kind: record.LogFile, Blob: entry.ID, Lane: lane, Order: int64(len(logs))})
	}
	return logs
}

// ByLane groups logs by their lane without case. The logs of a group share record ids and holds.
func ByLane(logs []*File) [][]*File {
	return GroupLogs(logs, func(log *File) string { return register.Fold(log.Lane) })
}

// GroupLogs groups logs by a key, and keeps their order.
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

// LandedAliases reads the commit's repos.tsv, which may be absent.
func (t *Tree) LandedAliases() (string, error) {
	if t.ReposBlob == "" {
		return "", nil
	}
	return t.Read(&File{Path: register.ReposPath, Blob: t.ReposBlob})
}
