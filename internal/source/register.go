package source

import (
	"bufio"
	"crypto/sha256"
	"encoding/hex"
	"strconv"
	"strings"

	"lanes-index/internal/record"
	"lanes-index/internal/register"
	"lanes-index/internal/rules"
)

// registerLine backs the nullable columns of one line of LANES.md with a single allocation.
type registerLine struct {
	register.Line
	register.Entry
}

// register derives the new lines of LANES.md that are no rows. To go on from an earlier read, pass what that left open.
func (d *deriver) register(f *file, progress *rules.RegisterProgress, open record.Set) bool {
	d.flaws(f)
	fold := rules.NewRegisterFold(d.names, d.want, progress, open)
	for line := range f.newLines() {
		text := line.Clean()
		if line.Blank() {
			continue
		}
		entry, isEntry := register.ParseEntry(text)
		if isEntry {
			fold.AddEntry(line, entry, &d.rows)
		} else {
			fold.AddNote(line, &d.rows)
		}
		if d.want.Lines && register.RowLane(text) == "" {
			d.addRegisterLine(&registerLine{line, entry})
		}
		if !d.lineDone() {
			return false
		}
	}
	fold.Finish(&d.rows)
	return d.flush()
}

func (d *deriver) addRegisterLine(l *registerLine) {
	id := strconv.FormatInt(l.Ordinal, 10)
	if l.Kind == "" {
		d.rows.RegisterNotes = append(d.rows.RegisterNotes, record.RegisterNote{RecordID: id, Ordinal: &l.Ordinal, Raw: &l.Raw})
		return
	}
	null := func(column *string) *string {
		if *column == "" {
			return nil
		}
		return column
	}
	d.rows.RegisterLines = append(d.rows.RegisterLines, record.RegisterLine{
		RecordID: id, Kind: &l.Kind, Lane: null(&l.Lane), Repo: null(&l.Repo), PR: null(&l.PR),
		Tip: null(&l.Tip), UTC: null(&l.UTC), Session: null(&l.Session), Ordinal: &l.Ordinal, Raw: &l.Raw,
	})
}

// outline identifies LANES.md up to some line, but for the text of its rows. Nearly every write edits
// a row in place and appends a line, and then the old outline is that of the start of the new file.
type outline struct {
	Lines int64  `json:"lines"`
	Hash  string `json:"hash"`
}

// outlineOf also returns how many bytes the earlier outline covers, and whether it fits the text at all.
func outlineOf(text string, earlier outline) (now outline, covered int, fits bool) {
	hash := sha256.New()
	buffered := bufio.NewWriterSize(hash, 32<<10) // or each line would be copied to the heap
	sum := func() string {
		_ = buffered.Flush() // a hash cannot fail
		return hex.EncodeToString(hash.Sum(nil)[:16])
	}
	offset := 0
	for line := range strings.Lines(text) {
		offset += len(line)
		now.Lines++
		raw, ended := strings.CutSuffix(line, "\n")
		if ended && register.RowLane(raw) != "" && rules.PlainRow(raw) {
			line = "\xffrow\n" // not UTF-8, so no line that anyone wrote
		}
		_, _ = buffered.WriteString(line)
		if now.Lines == earlier.Lines && sum() == earlier.Hash {
			covered, fits = offset, true
		}
	}
	now.Hash = sum()
	return now, covered, fits
}
