package source

import (
	"iter"
	"strings"

	"lanes-index/internal/record"
	"lanes-index/internal/register"
	"lanes-index/internal/rules"
)

// File is one source file of a commit.
type File struct {
	Path, Kind, Blob string
	Lane             string // logs only
	Order            int64  // logs only

	Loaded bool
	Text   string
	// The lines to derive start at the byte Skipped, after SkippedLines others. Both are 0 unless the file only grew.
	Skipped      int
	SkippedLines int64
	validTail    int // so many bytes at its end are known to need no sanitizing

	LineCount, UnreadableCount int64
	State                      FileState
}

// FileState lets a file be derived from where it ended, or not be read at all.
type FileState struct {
	// Lane and LaneHome are the present name and the home under which a log's lines were taken.
	Lane     string         `json:"lane,omitempty"`
	LaneHome string         `json:"lane_home,omitempty"`
	Standing rules.Standing `json:"standing,omitzero"`
	Progress rules.Progress `json:"progress,omitzero"`
	Flaws    []string       `json:"flaws,omitempty"`
	// Repos has the folded names that were looked up among the repository aliases for its lines.
	Repos map[string]bool `json:"repos,omitempty"`
}

// newText is the part of the file that is to be derived.
func (f *File) newText() string { return f.Text[f.Skipped:] }

// NewLines yields the lines that are to be derived.
func (f *File) NewLines() iter.Seq[register.Line] {
	if f.newTextIsValid() {
		return register.LinesOfValidText(f.newText(), f.SkippedLines+1)
	}
	return register.Lines(f.newText(), f.SkippedLines+1)
}

// newTextIsValid remembers a yes, since a file is passed over several times.
func (f *File) newTextIsValid() bool {
	text := f.newText()
	if len(text) > f.validTail && register.IsText(text) {
		f.validTail = len(text)
	}
	return len(text) <= f.validTail
}

// NewFlaws reports how those lines were badly saved, but for the kinds that are reported already.
func (f *File) NewFlaws(reported []string) []record.RegisterProblem {
	return rules.Flaws(f.Path, f.newText(), f.newTextIsValid(), f.SkippedLines+1, reported)
}

// SetText makes the file loaded.
func (f *File) SetText(text string) {
	f.Text, f.Loaded, f.LineCount = text, true, int64(strings.Count(text, "\n"))+1
}

// StartOver has a file derived from its first line. What its state lines said still holds.
func (f *File) StartOver() {
	f.Skipped, f.SkippedLines, f.UnreadableCount = 0, 0, 0
	f.State.Progress, f.State.Flaws, f.State.Repos = rules.Progress{}, nil, nil
}

// ReadStateLines reads a log's new state lines.
func (f *File) ReadStateLines() {
	for line := range f.NewLines() {
		f.State.Standing.Add(line, f.Lane)
	}
}

// Record is the file's row in source_files.
func (f *File) Record() record.SourceFile {
	row := record.SourceFile{RecordID: record.ID(f.Path), Kind: &f.Kind, BlobSHA: &f.Blob, LineCount: &f.LineCount}
	if f.Kind == record.LogFile {
		row.Lane, row.LsOrder, row.UnreadableCount = &f.Lane, &f.Order, &f.UnreadableCount
	}
	return row
}
