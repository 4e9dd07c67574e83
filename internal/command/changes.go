package command

import (
	"fmt"

	"lanes-index/internal/follow"
	"lanes-index/internal/term"
)

// This file prints the changes that `incidents --follow` reports.

var changeStyles = map[string]term.Style{follow.Resolved: term.Green, follow.Known: term.Green, follow.Unknown: term.BoldRed}

// RenderChange prints one line for a change to an incident, or to whether a source can be read.
func RenderChange(out *term.Screen, change follow.Change) {
	word := change.Change
	if change.Successor != nil {
		word = "replaced"
	}
	cells := []term.Cell{term.Dim.Cell(change.UTC), changeStyles[word].Cell(fmt.Sprintf("  %-8s  ", word))}
	switch i := change.Incident; {
	case change.Successor != nil:
		cells = append(cells, levelCell(i.Level), term.Plain.Cell("  "+i.Summary+"; it has become "), levelCell(change.Successor.Level), term.Plain.Cell("  "+change.Successor.Summary))
	case change.Change == follow.Known:
		cells = append(cells, term.Plain.Cell(change.Source+" can be read again"))
	case i == nil:
		cells = append(cells, term.Plain.Cell(change.Source+" cannot be read: "+change.Cause))
	case i.Blocks.Len() > 0 && change.Change != follow.Resolved:
		cells = append(cells, levelCell(i.Level), term.Plain.Cell("  "+i.Summary), term.Yellow.Cell("; blocks "+i.Blocks.String()))
	default:
		cells = append(cells, levelCell(i.Level), term.Plain.Cell("  "+i.Summary))
	}
	out.Cells(cells...)
}
