package finding

import (
	"lanes-index/internal/lists"
	"lanes-index/internal/record"
	"lanes-index/internal/register"
	"lanes-index/internal/rules"
)

// ObjectSpelledOut returns the hold's object as the toolkit would write it now, with the register's aliases resolved.
func (h *Hold) ObjectSpelledOut() string { return h.Register.OwnAliases.ResolveInObject(h.Object) }

// InFormerLog reports whether the hold is in a log that its lane left behind when it was renamed.
func (h *Hold) InFormerLog() bool { return !rules.SameName(h.Lane, h.PresentLane.Name) }

// ToolkitCannotClose reports whether no call of the toolkit can close the hold, because the toolkit would write another
// spelling of the object, or would write to another log.
func (h *Hold) ToolkitCannotClose() bool { return h.InFormerLog() || h.ObjectSpelledOut() != h.Object }

// MarkLetGo sets LetGo on each hold that its lane has since closed, with a line that uses the present names of the lane
// and the repository. holds are the holds that the toolkit cannot close, and closings are the closing lines, such as
// RELEASED, on their objects.
func MarkLetGo(holds []*Hold, closings []record.Event, clock Clock) {
	type laneOnSpelling struct {
		source, lane, object string
	}
	inLogs := lists.Where(closings, func(line record.Event) bool { return line.File != register.RegisterPath })
	closingsByLane := lists.GroupBy(inLogs, func(line record.Event) laneOnSpelling {
		return laneOnSpelling{line.Source, record.Value(line.Lane), register.Fold(record.Value(line.Object))}
	})
	for _, hold := range holds {
		for _, closing := range closingsByLane[laneOnSpelling{hold.Source, hold.PresentLane.Name, register.Fold(hold.ObjectSpelledOut())}] {
			hold.LetGo = hold.LetGo || hold.isFollowedBy(closing, clock)
		}
	}
}

// isFollowedBy reports whether a line was written after the hold. Lines in two different logs are compared by their
// stamps. If the hold's stamp cannot be believed, every line of another log counts as later, since otherwise none ever
// would.
func (h *Hold) isFollowedBy(line record.Event, clock Clock) bool {
	if line.File == h.File {
		return line.Ordinal > h.Ordinal
	}
	return !clock.Believes(h.UTC) || register.PadStamp(record.Value(line.UTC)) >= register.PadStamp(h.UTC)
}
