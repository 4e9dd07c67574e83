// Package record defines the rows of the index, their digests, and the difference between two sets of rows. It does no
// I/O. The sources and the store both yield these types, so the code for each answer is written only once. The row
// types are generated from the migrations, into rows.gen.go.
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

// Each source's name starts with one of these prefixes.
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

// These are the values of the column source_files.kind.
const (
	RegisterFile = "register"
	ArchiveFile  = "archive"
	AliasesFile  = "aliases"
	LogFile      = "log"
)

// These are the values of the column transcript_pointers.kind.
const (
	CellPointer   = "session-cell"
	PausedPointer = "paused"
)

// These are the values of the columns landings.state and freezes.state.
const (
	Open      = "open"
	Landed    = "landed"
	Unpaired  = "unpaired"
	Released  = "released"
	Withdrawn = "withdrawn"
	Expired   = "expired"
)

// These are the values of the column repo_aliases.origin.
const (
	FromRegister = "register"
	FromToolkit  = "toolkit"
)

// UnknownOwner is stored as a lane's owner when the toolkit gave no answer about the lane.
const UnknownOwner = "unknown"

// UnitSeparator is the ASCII unit separator, which separates the fields of an inventory or export line.
const UnitSeparator = "\x1f"

// ID returns key as a record id that fits in any database index. A key of over 1,000 bytes is cut short, and ends in a
// hash of the whole key.
func ID(key string) string { return shortenWithHash(key, 1000) }

// Key is like ID with a limit of 200 bytes, for text that shares a database index with other long columns.
func Key(text string) string { return shortenWithHash(text, 200) }

func shortenWithHash(text string, longest int) string {
	const roomForHash = 100
	if len(text) <= longest {
		return text
	}
	sum := sha256.Sum256([]byte(text))
	return strings.ToValidUTF8(text[:longest-roomForHash], "") + "~" + hex.EncodeToString(sum[:])
}

// FileKey returns the prefix that LineID gives to the record ids of one file. Each colon in the path becomes a slash.
// LineID puts a colon after the prefix, so the ids of a.md:old would otherwise sort among those of a.md.
func FileKey(path string) string { return Key(strings.ReplaceAll(path, ":", "/")) }

// LineID returns the record id of a row, such as an event, that was derived from one line of a file. A file's ids sort
// together, in the order of its lines.
func LineID(path string, ordinal int64) string {
	const zeros = "0000000" // There are enough digits for the most lines that a file may have.
	number := strconv.FormatInt(ordinal, 10)
	return FileKey(path) + ":" + zeros[min(len(number), len(zeros)):] + number
}

// Flag returns 1 for true and 0 for false, which is how a boolean column is stored.
func Flag(set bool) int64 {
	if set {
		return 1
	}
	return 0
}

// Value returns the value of a nullable column, or the zero value for NULL.
func Value[T any](column *T) (value T) {
	if column != nil {
		value = *column
	}
	return value
}

// NullIfEmpty returns text as a nullable column, which is nil if text is empty.
func NullIfEmpty(text string) *string {
	if text == "" {
		return nil
	}
	return &text
}

// Readable reports whether the log line could be parsed, and so has its parsed columns.
func (r *LogLine) Readable() bool { return Value(r.Unreadable) == 0 }

// Path returns the file's path. That is the same as its record id, unless the id was shortened.
func (r *SourceFile) Path() string {
	for _, path := range register.PathsOfLog(Value(r.Lane)) {
		if ID(path) == r.RecordID {
			return path
		}
	}
	return r.RecordID
}

// ShortSHA returns the first twelve hex digits of a commit id, or of an inventory's hash.
func ShortSHA(sha string) string { return sha[:min(len(sha), 12)] }

const unreadPrefix, unreadSuffix = "unreadable inventory (", ")"

func unreadWorktreesRowID(lane string) string { return ID(lane + ":" + UnitSeparator + "unread") }

// UnreadWorktreesRow returns the placeholder row for a lane whose worktrees could not be read.
func UnreadWorktreesRow(workstation, lane, why string) Worktree {
	return Worktree{
		RecordID: unreadWorktreesRowID(lane), Workstation: NullIfEmpty(workstation), Lane: &lane,
		Path: new(""), Branch: new(unreadPrefix + why + unreadSuffix),
	}
}

// Unread reports whether the row is the placeholder for a lane whose worktrees could not be read, and returns the
// reason. It goes by the record id alone, since a real branch could be named like the placeholder's Branch.
func (r *Worktree) Unread() (why string, ok bool) {
	if r.RecordID != unreadWorktreesRowID(Value(r.Lane)) {
		return "", false
	}
	return strings.TrimSuffix(strings.TrimPrefix(Value(r.Branch), unreadPrefix), unreadSuffix), true
}
