package finding

import (
	"cmp"

	"lanes-index/internal/ident"
	"lanes-index/internal/register"
	"lanes-index/internal/rules"
)

// Unreadable is a line that was meant to say something, and that no tool acts on.
type Unreadable struct {
	ident.Line
	Text string
	// Cause is in a person's words. Why is the toolkit's reason, for a log's line.
	Cause, Why string
}

// LostLine is one that has not been made good.
type LostLine struct {
	Unreadable
	rules.Meaning
	// Log is the name of its log, if it is in one. PresentLane is no lane if the line has none.
	Log         string
	PresentLane ident.Lane
}

// LostLines keeps the order of Unreadable. A line that names nothing can never be made good.
func (f *Facts) LostLines() (found []*LostLine) {
	for _, line := range f.Unreadable {
		own := line.Register
		// Its own aliases, since those decided what would make it good.
		lost := &LostLine{Unreadable: line, Meaning: rules.MeaningOf(line.File, register.Line{Ordinal: line.Ordinal, Raw: line.Text}.Clean(), own.Own)}
		if _, stillLost := f.StillLost[line.Line]; lost.Subject != "" && !stillLost {
			continue
		}
		lost.Subject, lost.Object = own.SharedSubject(lost.Subject), own.Object(lost.Object.Written)
		if line.File != register.RegisterPath {
			lost.Log = register.LaneOfLog(line.File)
		}
		if written := cmp.Or(lost.Log, lost.Lane); written != "" {
			lost.PresentLane = f.Directories.Present(own, written)
		}
		found = append(found, lost)
	}
	return found
}
