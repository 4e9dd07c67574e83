// Package record defines the rows of the index, their digests, and the difference
// between two sets of them. It does no I/O. The sources and the store both yield
// these types, which is what lets each answer be written once. The row types are
// generated from the migrations, into rows.gen.go.
package record

import (
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strings"

	"lanes-index/internal/register"
)

// Derivation is the version of the rules that turn sources into rows. Raise it with
// any change to what a parser yields: the next sync then re-derives at the same commit.
const Derivation = 1

// Table is the name of a record table.
type Table string

// The prefixes of source names.
const (
	RegisterSource  = "register:"
	InventorySource = "inventory:"
)

// TablesOf lists the tables that this indexer writes for a source.
func TablesOf(source string) []Table {
	switch {
	case strings.HasPrefix(source, RegisterSource):
		return slices.DeleteFunc(slices.Clone(Tables), func(table Table) bool { return table == Worktrees })
	case strings.HasPrefix(source, InventorySource):
		return []Table{Worktrees}
	}
	return nil
}

// The values of source_files.kind.
const (
	RegisterFile = "register"
	ArchiveFile  = "archive"
	AliasesFile  = "aliases"
	LogFile      = "log"
)

// The values of transcript_pointers.kind.
const (
	CellPointer   = "session-cell"
	PausedPointer = "paused"
)

// UnknownOwner is the owner of a lane that the helper did not answer for.
const UnknownOwner = "unknown"

// US separates the fields of an inventory or export line.
const US = "\x1f"

// ID returns a key that fits any index: one over 1,000 bytes ends in a hash of itself.
func ID(key string) string {
	const longest, kept = 1000, 900
	if len(key) <= longest {
		return key
	}
	sum := sha256.Sum256([]byte(key))
	return strings.ToValidUTF8(key[:kept], "") + "~" + hex.EncodeToString(sum[:])
}

// Value reads a nullable column, with NULL as the zero value.
func Value[T any](column *T) (value T) {
	if column != nil {
		value = *column
	}
	return value
}

// NullIfEmpty makes a nullable column.
func NullIfEmpty(text string) *string {
	if text == "" {
		return nil
	}
	return &text
}

// Readable reports whether the line has its parsed columns.
func (r *LogLine) Readable() bool { return Value(r.Unreadable) == 0 }

// Path returns the file's path, which is its record id unless that was shortened.
func (r *SourceFile) Path() string {
	for _, suffix := range []string{".md", "", ".MD", ".Md", ".mD"} {
		path := register.LogDir + Value(r.Lane) + suffix
		if ID(path) == r.RecordID {
			return path
		}
	}
	return r.RecordID
}

// ShortSHA returns the first twelve digits of a commit or a fingerprint.
func ShortSHA(sha string) string { return sha[:min(len(sha), 12)] }

const unreadOpen, unreadClose = "unreadable inventory (", ")"

func unreadID(lane string) string { return ID(lane + ":" + US + "unread") }

// UnreadMarker returns the row that stands for a lane whose trees could not be read.
func UnreadMarker(workstation, lane, why string) Worktree {
	return Worktree{
		RecordID: unreadID(lane), Workstation: NullIfEmpty(workstation), Lane: &lane,
		Path: new(""), Branch: new(unreadOpen + why + unreadClose),
	}
}

// Unread reports whether the row is an UnreadMarker, and its reason. Only the id
// decides, since a real branch could be named like a marker's.
func (r *Worktree) Unread() (why string, ok bool) {
	if r.RecordID != unreadID(Value(r.Lane)) {
		return "", false
	}
	return strings.TrimSuffix(strings.TrimPrefix(Value(r.Branch), unreadOpen), unreadClose), true
}

// TextLine is any kept line of a log, the register or the archive.
type TextLine struct {
	File    *string
	Ordinal *int64
	Raw     *string
}

// Entry is the part of a RegisterLine that pairs landings and freezes.
type Entry struct {
	Kind, Lane, Repo, PR, UTC *string
	Ordinal                   *int64
}

// LaneName is one spelling of a lane, from a row or from a log's file name.
type LaneName struct {
	Origin string // FromRow or FromLog
	Lane   *string
}

// The origins of a LaneName.
const (
	FromRow = "row"
	FromLog = "log"
)
