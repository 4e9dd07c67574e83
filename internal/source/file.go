package source

import (
	"iter"
	"strings"

	"lanes-index/internal/record"
	"lanes-index/internal/register"
	"lanes-index/internal/rules"
)

// File is one file of a register at one commit. Its text and state are filled in as it is loaded and derived.
type File struct {
	// Kind is one of record's kinds of file, such as record.LogFile. Blob is the id of the file's git blob.
	Path, Kind, Blob string
	// Lane is the lane that a log's file name gives, and Order is the log's position in git's listing. Neither is set
	// for a file that is not a log.
	Lane  string
	Order int64

	// Loaded means that Text holds the file's content.
	Loaded bool
	Text   string
	// Skipped is the length in bytes of the start of the file that an earlier sync derived, and that this sync passes
	// over. SkippedLines is its length in lines. Both are 0 unless the file only grew.
	Skipped        int
	SkippedLines   int64
	validTailBytes int // validTailBytes is how many bytes at the end of Text are known to need no sanitizing.

	// LineCount is the number of LFs in the file, plus one. UnreadableCount counts the lines of a log that fail the
	// grammar.
	LineCount, UnreadableCount int64
	State                      FileState
}

// FileState is what a sync remembers of a file, so that the next sync can derive only the file's new lines, or need not
// read the file at all.
type FileState struct {
	// Lane and LaneHome are the lane's present name and home repository as they were when the log was derived.
	Lane     string             `json:"lane,omitempty"`
	LaneHome string             `json:"lane_home,omitempty"`
	Standing rules.LogStanding  `json:"standing,omitzero"`
	Progress rules.FileProgress `json:"progress,omitzero"`
	Flaws    []string           `json:"flaws,omitempty"`
	// Repos is the set of repository names, in lower case, that were looked up among the aliases while the file was
	// derived.
	Repos map[string]bool `json:"repos,omitempty"`
}

// newText returns the part of the file that is to be derived.
func (f *File) newText() string { return f.Text[f.Skipped:] }

// NewLines yields the lines that are to be derived.
func (f *File) NewLines() iter.Seq[register.Line] {
	if f.newTextIsValid() {
		return register.LinesOfValidText(f.newText(), f.SkippedLines+1)
	}
	return register.Lines(f.newText(), f.SkippedLines+1)
}

// newTextIsValid reports whether the text to be derived needs no sanitizing. It caches a true answer, because a file is
// scanned several times.
func (f *File) newTextIsValid() bool {
	text := f.newText()
	if len(text) > f.validTailBytes && register.IsText(text) {
		f.validTailBytes = len(text)
	}
	return len(text) <= f.validTailBytes
}

// NewFlaws returns the ways in which the text to be derived was badly saved, such as with CRLF line endings. It leaves
// out the kinds of flaw that are listed in reported.
func (f *File) NewFlaws(reported []string) []record.RegisterProblem {
	return rules.Flaws(f.Path, f.newText(), f.newTextIsValid(), f.SkippedLines+1, reported)
}

// SetText stores the file's content, counts its lines and marks the file as loaded.
func (f *File) SetText(text string) {
	f.Text, f.Loaded, f.LineCount = text, true, int64(strings.Count(text, "\n"))+1
}

// StartOver resets the file so that it is derived from its first line. It keeps State.Lane, State.LaneHome and
// State.Standing.
func (f *File) StartOver() {
	f.Skipped, f.SkippedLines, f.UnreadableCount = 0, 0, 0
	f.State.Progress, f.State.Flaws, f.State.Repos = rules.FileProgress{}, nil, nil
}

// ReadStateLines updates a log's State.Standing from its new state lines, such as STARTED and PAUSED.
func (f *File) ReadStateLines() {
	for line := range f.NewLines() {
		f.State.Standing.Add(line, f.Lane)
	}
}

// Record returns the file's row in source_files.
func (f *File) Record() record.SourceFile {
	row := record.SourceFile{RecordID: record.ID(f.Path), Kind: &f.Kind, BlobSHA: &f.Blob, LineCount: &f.LineCount}
	if f.Kind == record.LogFile {
		row.Lane, row.LsOrder, row.UnreadableCount = &f.Lane, &f.Order, &f.UnreadableCount
	}
	return row
}
