// Package record defines the rows of the index, their digests, and the difference
// between two sets of them. It does no I/O. The sources and the store both yield
// these types, which is what lets each answer be written once. The row types are
// generated from the migrations, into rows.gen.go.
package record

import (
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strconv"
	"strings"

	"lanes-index/internal/register"
)

// Derivation is the version of the rules that turn sources into rows. Raise it with
// any change to what a parser yields: the next sync then re-derives at the same commit.
const Derivation = 5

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

// The values of landings.state and freezes.state.
const (
	Open      = "open"
	Landed    = "landed"
	Unpaired  = "unpaired"
	Released  = "released"
	Withdrawn = "withdrawn"
	Expired   = "expired"
)

// The values of repo_aliases.origin.
const (
	FromRegister = "register"
	FromToolkit  = "toolkit"
)

// UnknownOwner is the owner of a lane that the toolkit did not answer for.
const UnknownOwner = "unknown"

// US separates the fields of an inventory or export line.
const US = "\x1f"

// ID returns a key that fits any index: one over 1,000 bytes ends in a hash of itself.
func ID(key string) string { return shorten(key, 1000) }

// Key bounds text that shares an index with other long columns.
func Key(text string) string { return shorten(text, 200) }

func shorten(text string, longest int) string {
	const forHash = 100
	if len(text) <= longest {
		return text
	}
	sum := sha256.Sum256([]byte(text))
	return strings.ToValidUTF8(text[:longest-forHash], "") + "~" + hex.EncodeToString(sum[:])
}

// FileKey starts the ids of a file's answers. It has no colon, or one file's ids could lie among those of
// another, as in a.md and a.md:old. A slash stands for it, since no file's own name has one.
func FileKey(path string) string { return Key(strings.ReplaceAll(path, ":", "/")) }

// LineID is the record id of an answer that one line gave. A file's ids sort together, in its order.
func LineID(path string, ordinal int64) string {
	const zeros = "0000000" // as many as the most lines that a file may have
	number := strconv.FormatInt(ordinal, 10)
	return FileKey(path) + ":" + zeros[min(len(number), len(zeros)):] + number
}

// Flag makes a column that is 0 or 1.
func Flag(set bool) int64 {
	if set {
		return 1
	}
	return 0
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
	for _, path := range register.PathsOfLog(Value(r.Lane)) {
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
