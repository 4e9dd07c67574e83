package delta

import (
	"strings"

	"github.com/cespare/xxhash/v2"

	"lanes-index/internal/register"
	"lanes-index/internal/rules"
)

// lanesFileHash is a hash of LANES.md that ignores the text of the rows in its table of lanes. Nearly every commit to
// that file edits a row in place and appends a line. The start of the new file then still has the old hash, so only the
// appended lines need to be derived.
type lanesFileHash struct {
	Lines int64  `json:"lines"`
	Hash  uint64 `json:"hash"`
}

// hashLanesFile hashes the text of LANES.md, ignoring what the rows of its table of lanes say. It also reports whether
// the first earlier.Lines lines still have the hash earlier.Hash, and if so how many bytes those lines cover.
func hashLanesFile(text string, earlier lanesFileHash) (current lanesFileHash, coveredBytes int, startsWithEarlier bool) {
	hash := xxhash.New()
	offset := 0
	for line := range strings.Lines(text) {
		offset += len(line)
		current.Lines++
		raw, ended := strings.CutSuffix(line, "\n")
		if ended && register.RowLane(raw) != "" && rules.IsFlawlessLaneRow(raw) {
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
