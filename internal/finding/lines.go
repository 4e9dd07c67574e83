package finding

import (
	"cmp"
	"strings"

	"lanes-index/internal/ident"
	"lanes-index/internal/lists"
	"lanes-index/internal/register"
	"lanes-index/internal/rules"
)

// Unreadable is a line that was meant to record something, but is written so that the toolkit does not count it.
type Unreadable struct {
	ident.Line
	Text string
	// Cause explains the flaw in plain words. Why is the toolkit's reason, and is set only for a log line that fails
	// the grammar.
	Cause, Why string
	// MereWord marks a line that holds a mere word in place of an object. WholeFile marks an item that stands for a
	// whole file whose lines cannot be told apart.
	MereWord, WholeFile bool
}

// LostLine is a line that does not count and that no later line has replaced, together with what it probably meant.
type LostLine struct {
	Unreadable
	rules.IntendedLine
	// Log is the name of the log that the line is in, or "" for a line of LANES.md. PresentLane is zero if the line
	// belongs to no lane.
	Log         string
	PresentLane ident.Lane
}

// LostLines returns the lines that do not count, in the order of f.Unreadable. It leaves out a line that a later
// readable line on the same subject, such as the same object, has replaced. A line with no subject is never replaced.
func (f *Facts) LostLines() (found []*LostLine) {
	illegible := lists.Set(lists.Map(f.IllegibleFiles(), func(file Unreadable) ident.Line { return file.Register.Line(file.File, 0) }))
	for _, line := range f.Unreadable {
		reg := line.Register
		// Skip the lines that a file's encoding or line endings spoiled, since saving the file again mends them all.
		// Keep the other lines of an illegible file, such as a LANES.md that only lacks its lanes table.
		if line.WholeFile || illegible[reg.Line(line.File, 0)] && (register.LooksUTF16(line.Text) || strings.Contains(strings.TrimSuffix(line.Text, "\r"), "\r")) {
			continue
		}
		// Read the line with its own register's aliases, since those also decide which later line would replace it.
		lost := &LostLine{Unreadable: line, IntendedLine: rules.IntendedBy(line.File, register.Line{Ordinal: line.Ordinal, Raw: line.Text}.Clean(), reg.OwnAliases)}
		if _, stillLost := f.StillLost[line.Line]; lost.Subject != "" && !stillLost {
			continue
		}
		if line.MereWord && lost.Object.Key == "" {
			lost.Subject = ""
		}
		lost.Subject, lost.Object = reg.SharedSubject(lost.Subject), reg.Object(lost.Object.Written)
		if line.File != register.RegisterPath {
			lost.Log = register.LaneOfLog(line.File)
		}
		if writtenLane := cmp.Or(lost.Log, lost.Lane); writtenLane != "" {
			lost.PresentLane = f.Directories.Present(reg, writtenLane)
		}
		found = append(found, lost)
	}
	return found
}

// IllegibleFiles returns one item for each file whose lines cannot be told apart.
func (f *Facts) IllegibleFiles() []Unreadable {
	return lists.Where(f.Unreadable, func(line Unreadable) bool { return line.WholeFile })
}
