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

// table renders one row for each item, under a header, or nothing if there is none.
func table[T any](header []string, row func(item T, now time.Time) []term.Cell) renderer[T] {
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

func orDash(text *string) term.Cell {
	if record.Value(text) == "" {
		return term.Dim.Cell("-")
	}
	return term.Plain.Cell(*text)
}

func laneCell(lane *ident.Lane) term.Cell {
	if lane == nil {
		return orDash(nil)
	}
	return term.Cyan.Cell(lane.String())
}

func age(now time.Time, stamp *string) term.Cell {
	t, ok := register.StampTime(record.Value(stamp))
	if !ok {
		return orDash(nil)
	}
	return term.Plain.Cell(term.Age(now.Sub(t)))
}

func staleNote(stale bool, note string) term.Cell {
	if stale {
		return term.Yellow.Cell(rules.JoinPresent("; ", "stale", note))
	}
	return term.Plain.Cell(note)
}
