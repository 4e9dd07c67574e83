package derive

import (
	"strconv"

	"lanes-index/internal/record"
	"lanes-index/internal/register"
	"lanes-index/internal/rules"
	"lanes-index/internal/source"
)

// registerLine is a parsed line of LANES.md. The nullable columns of the line's row point into it, so the row costs a
// single allocation.
type registerLine struct {
	register.Line
	register.Entry
}

// Register derives the new lines of LANES.md, apart from the rows of its table of lanes, and reports whether Yield
// wants more. To resume from an earlier sync, pass that sync's progress, and its open landings and freezes and its lost
// lines.
func (d *Deriver) Register(f *source.File, progress *rules.RegisterProgress, open record.Set) bool {
	d.AddFileFlaws(f)
	lineRules := rules.NewRegisterDeriver(d.namesFor(f), d.Want, progress, open)
	lineRules.FindTable(f.NewLines(), &d.Rows)
	for line := range d.linesPassingSieve(f.NewLines(), &progress.SortEpoch, stampInLanesFile) {
		text := line.Clean()
		if line.Blank() {
			continue
		}
		entry, isEntry := register.ParseEntry(text)
		if isEntry {
			lineRules.AddEntry(line, entry, &d.Rows)
		} else {
			lineRules.AddNote(line, &d.Rows)
		}
		if d.Want.Lines && register.RowLane(text) == "" {
			d.addRegisterLine(&registerLine{line, entry})
		}
		if !d.finishLine() {
			return false
		}
	}
	lineRules.Finish(&d.Rows)
	return d.Flush()
}

// addRegisterLine adds a landing or freeze line to register_lines, and any other line to register_notes.
func (d *Deriver) addRegisterLine(l *registerLine) {
	id := strconv.FormatInt(l.Ordinal, 10)
	if l.Kind == "" {
		d.Rows.RegisterNotes = append(d.Rows.RegisterNotes, record.RegisterNote{RecordID: id, Ordinal: &l.Ordinal, Raw: &l.Raw})
		return
	}
	nullIfEmpty := func(column *string) *string {
		if *column == "" {
			return nil
		}
		return column
	}
	d.Rows.RegisterLines = append(d.Rows.RegisterLines, record.RegisterLine{
		RecordID: id, Kind: &l.Kind, Lane: nullIfEmpty(&l.Lane), Repo: nullIfEmpty(&l.Repo), PR: nullIfEmpty(&l.PR),
		Tip: nullIfEmpty(&l.Tip), UTC: nullIfEmpty(&l.UTC), Session: nullIfEmpty(&l.Session), Ordinal: &l.Ordinal, Raw: &l.Raw,
	})
}
