package command

import (
	"time"

	"lanes-index/internal/ident"
	"lanes-index/internal/reads"
	"lanes-index/internal/record"
	"lanes-index/internal/register"
	"lanes-index/internal/rules"
	"lanes-index/internal/term"
)

// tableRenderer returns a renderer that prints a header and one row for each item, or nothing if there are no items.
func tableRenderer[T any](header []string, row func(item T, now time.Time) []term.Cell) renderer[T] {
	return func(out *term.Screen, answer reads.Answer[T]) {
		rows := make([][]term.Cell, len(answer.Items))
		for i, item := range answer.Items {
			rows[i] = row(item, answer.Now)
		}
		if len(rows) > 0 {
			out.Table(header, rows)
		}
	}
}

// textOrDash returns a cell with the text, or with a dim dash if the text is nil or empty.
func textOrDash(text *string) term.Cell {
	if record.Value(text) == "" {
		return term.Dim.Cell("-")
	}
	return term.Plain.Cell(*text)
}

func laneCell(lane *ident.Lane) term.Cell {
	if lane == nil {
		return textOrDash(nil)
	}
	return term.Cyan.Cell(lane.String())
}

// ageCell returns a cell with the time that has passed since a stamp, or with a dash if the stamp is nil or invalid.
func ageCell(now time.Time, stamp *string) term.Cell {
	t, ok := register.StampTime(record.Value(stamp))
	if !ok {
		return textOrDash(nil)
	}
	return term.Plain.Cell(term.Age(now.Sub(t)))
}

// staleNoteCell returns a cell with the note. If stale is set, the cell is yellow and starts with "stale".
func staleNoteCell(stale bool, note string) term.Cell {
	if stale {
		return term.Yellow.Cell(rules.JoinNonEmpty("; ", "stale", note))
	}
	return term.Plain.Cell(note)
}
