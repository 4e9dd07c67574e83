package finding

import (
	"cmp"
	"strings"

	"lanes-index/internal/ident"
	"lanes-index/internal/lists"
	"lanes-index/internal/register"
	"lanes-index/internal/rules"
)

// Unreadable is a line that was meant to say something, and that no tool acts on.
type Unreadable struct {
	ident.Line
	Text string
	// Cause is in a person's words. Why is the toolkit's reason, for a log's line.
	Cause, Why string
	// MereWord marks a hold on one, and WholeFile stands for a file whose lines cannot be told apart.
	MereWord, WholeFile bool
}

// LostLine is one that has not been made good.
type LostLine struct {
	Unreadable
	rules.IntendedLine
	// Log is the name of its log, if it is in one. PresentLane is no lane if the line has none.
	Log         string
	PresentLane ident.Lane
}

// LostLines keeps the order of Unreadable. A line that names nothing can never be made good.
func (f *Facts) LostLines() (found []*LostLine) {
	illegible := lists.Set(lists.Map(f.IllegibleFiles(), func(file Unreadable) ident.Line { return file.Register.Line(file.File, 0) }))
	for _, line := range f.Unreadable {
		own := line.Register
		// Saving the file again mends them all. A file that only lacks its table has lines of its own.
		if line.WholeFile || illegible[own.Line(line.File, 0)] && (register.LooksUTF16(line.Text) || strings.Contains(strings.TrimSuffix(line.Text, "\r"), "\r")) {
			continue
		}
		// Its own aliases, since those decided what would make it good.
		lost := &LostLine{Unreadable: line, IntendedLine: rules.IntendedBy(line.File, register.Line{Ordinal: line.Ordinal, Raw: line.Text}.Clean(), own.Own)}
		if _, stillLost := f.StillLost[line.Line]; lost.Subject != "" && !stillLost {
			continue
		}
		if line.MereWord && lost.Object.Key == "" {
			lost.Subject = ""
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

// IllegibleFiles has those whose lines cannot be told apart.
func (f *Facts) IllegibleFiles() []Unreadable {
	return lists.Where(f.Unreadable, func(line Unreadable) bool { return line.WholeFile })
}
