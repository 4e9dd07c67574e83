package delta

import (
	"strings"

	"github.com/cespare/xxhash/v2"

	"lanes-index/internal/register"
	"lanes-index/internal/rules"
)

// outline is a hash of LANES.md that ignores what its rows say. Nearly every write edits a row in place
// and appends a line. The start of the new file then has the old outline, so only the rest is derived.
type outline struct {
	Lines int64  `json:"lines"`
	Hash  uint64 `json:"hash"`
}

// outlineOf also returns how many bytes the earlier outline covers, and whether it fits the text at all.
func outlineOf(text string, earlier outline) (now outline, covered int, fits bool) {
	hash := xxhash.New()
	offset := 0
	for line := range strings.Lines(text) {
		offset += len(line)
		now.Lines++
		raw, ended := strings.CutSuffix(line, "\n")
		if ended && register.RowLane(raw) != "" && rules.PlainRow(raw) {
			line = "\xffrow\n" // not UTF-8, so no line that anyone wrote
		}
		_, _ = hash.WriteString(line) // a hash cannot fail
		if now.Lines == earlier.Lines && hash.Sum64() == earlier.Hash {
			covered, fits = offset, true
		}
	}
	now.Hash = hash.Sum64()
	return now, covered, fits
}
