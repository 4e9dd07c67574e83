package source

import (
	"crypto/sha256"
	"encoding/hex"
	"math"
	"strconv"
	"strings"

	"lanes-index/internal/record"
	"lanes-index/internal/register"
)

// LANES.md is most of the register, and a write edits one row or appends one line.
// Hashing it in chunks finds those lines without parsing or loading the rest.
const chunkLines = 256

// chunk is up to chunkLines lines of LANES.md.
type chunk struct {
	first int64
	text  string
}

// noteChunks puts in scope the chunks whose hashes are not the previous ones.
func (im *Image) noteChunks(text string, previous []string) {
	im.memo.Chunks = nil
	var scratch []byte
	first := int64(1)
	for ; text != ""; first += chunkLines {
		var part string
		part, text = cutLines(text, chunkLines)
		scratch = append(scratch[:0], part...)
		hash, n := shortHash(scratch), len(im.memo.Chunks)
		im.memo.Chunks = append(im.memo.Chunks, hash)
		if n >= len(previous) || previous[n] != hash {
			im.chunks = append(im.chunks, chunk{first, part})
			im.addRange(first, first+chunkLines-1)
		}
	}
	if len(previous) > len(im.memo.Chunks) {
		im.addRange(first, math.MaxInt64)
	}
}

func (im *Image) addRange(first, last int64) {
	if ranges := im.Scope.Register; len(ranges) > 0 && ranges[len(ranges)-1].Last+1 == first {
		ranges[len(ranges)-1].Last = last
		return
	}
	im.Scope.Register = append(im.Scope.Register, record.LineRange{First: first, Last: last})
}

func cutLines(text string, count int) (head, rest string) {
	rest, more := text, true
	for ; more && count > 0; count-- {
		_, rest, more = strings.Cut(rest, "\n")
	}
	return text[:len(text)-len(rest)], rest
}

func shortHash(content []byte) string {
	sum := sha256.Sum256(content)
	return hex.EncodeToString(sum[:12])
}

func (c chunk) derive() record.Set {
	var set record.Set
	for line := range register.Lines(c.text, c.first) {
		text := line.Clean()
		if line.Blank() || register.RowLane(text) != "" {
			continue
		}
		id := strconv.FormatInt(line.Ordinal, 10)
		entry, ok := register.ParseEntry(text)
		if !ok {
			set.RegisterNotes = append(set.RegisterNotes, record.RegisterNote{RecordID: id, Ordinal: &line.Ordinal, Raw: &line.Raw})
			continue
		}
		null := record.NullIfEmpty
		set.RegisterLines = append(set.RegisterLines, record.RegisterLine{
			RecordID: id, Kind: null(entry.Kind), Lane: null(entry.Lane), Repo: null(entry.Repo), PR: null(entry.PR),
			Tip: null(entry.Tip), UTC: null(entry.UTC), Session: null(entry.Session), Ordinal: &line.Ordinal, Raw: &line.Raw,
		})
	}
	return set
}
