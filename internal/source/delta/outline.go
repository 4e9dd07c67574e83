package delta

import (
	"strings"

	"github.com/cespare/xxhash/v2"

	"lanes-index/internal/register"
	"lanes-index/internal/rules"
)

// outline is a hash of LANES.md that ignores the content of the lanes' table rows. Nearly every write edits a row in
// place and appends a line. The start of the new file then has the old outline, so only the rest of the file needs to
// be derived.
type outline struct {
	Lines int64  `json:"lines"`
	Hash  uint64 `json:"hash"`
}

// outlineOf returns the outline of text. It also reports whether the text starts with lines that have the earlier
// outline, and if so how many bytes those lines cover.
func outlineOf(text string, earlier outline) (current outline, coveredBytes int, startsWithEarlier bool) {
	hash := xxhash.New()
	offset := 0
	for line := range strings.Lines(text) {
		offset += len(line)
		current.Lines++
		raw, ended := strings.CutSuffix(line, "\n")
		if ended && register.RowLane(raw) != "" && rules.PlainRow(raw) {
			line = "\xffrow\n" // This placeholder is not UTF-8, so it matches no real line.
		}
		_, _ = hash.WriteString(line) // Writing to a hash cannot fail.
		if current.Lines == earlier.Lines && hash.Sum64() == earlier.Hash {
			coveredBytes, startsWithEarlier = offset, true
		}
	}
	current.Hash = hash.Sum64()
	return current, coveredBytes, startsWithEarlier
}
