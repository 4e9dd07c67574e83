package derive

import (
	"strconv"

	"lanes-index/internal/record"
	"lanes-index/internal/register"
	"lanes-index/internal/rules"
	"lanes-index/internal/source"
)

// registerLine backs the nullable columns of one line of LANES.md with a single allocation.
type registerLine struct {
	register.Line
	register.Entry
}

// Register derives the new lines of LANES.md that are no rows. To go on from an earlier read, pass what that left open.
func (d *Deriver) Register(f *source.File, progress *rules.RegisterProgress, open record.Set) bool {
	d.Flaws(f)
	lines := rules.NewRegisterDeriver(d.namesFor(f), d.Want, progress, open)
	lines.FindTable(f.NewLines(), &d.Rows)
	for line := range d.sifted(f.NewLines(), &progress.SortEpoch, stampInRegister) {
		text := line.Clean()
		if line.Blank() {
			continue
		}
		entry, isEntry := register.ParseEntry(text)
		if isEntry {
			lines.AddEntry(line, entry, &d.Rows)
		} else {
			lines.AddNote(line, &d.Rows)
		}
		if d.Want.Lines && register.RowLane(text) == "" {
			d.addRegisterLine(&registerLine{line, entry})
		}
		if !d.lineDone() {
			return false
		}
	}
	lines.Finish(&d.Rows)
	return d.Flush()
}

func (d *Deriver) addRegisterLine(l *registerLine) {
	id := strconv.FormatInt(l.Ordinal, 10)
	if l.Kind == "" {
		d.Rows.RegisterNotes = append(d.Rows.RegisterNotes, record.RegisterNote{RecordID: id, Ordinal: &l.Ordinal, Raw: &l.Raw})
		return
	}
	null := func(column *string) *string {
		if *column == "" {
			return nil
		}
		return column
	}
	d.Rows.RegisterLines = append(d.Rows.RegisterLines, record.RegisterLine{
		RecordID: id, Kind: &l.Kind, Lane: null(&l.Lane), Repo: null(&l.Repo), PR: null(&l.PR),
		Tip: null(&l.Tip), UTC: null(&l.UTC), Session: null(&l.Session), Ordinal: &l.Ordinal, Raw: &l.Raw,
	})
}
