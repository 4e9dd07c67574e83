package finding

import (
	"lanes-index/internal/lists"
	"lanes-index/internal/record"
	"lanes-index/internal/register"
	"lanes-index/internal/rules"
)

// SpelledOut is its object as the toolkit would write it now.
func (h *Hold) SpelledOut() string { return h.Register.Own.SpellOut(h.Object) }

// InFormerLog is true if its lane has been renamed, and has left this log behind.
func (h *Hold) InFormerLog() bool { return !rules.SameName(h.Lane, h.PresentLane.Name) }

// ToolkitCannotClose is true of a line that no call of the toolkit can close, since that writes another spelling or to another log.
func (h *Hold) ToolkitCannotClose() bool { return h.InFormerLog() || h.SpelledOut() != h.Object }

// MarkLetGo takes the closing lines on the holds that are out of reach.
func MarkLetGo(holds []*Hold, closings []record.Event, clock Clock) {
	type laneOnObject struct {
		source, lane, object string
	}
	inLogs := lists.Where(closings, func(line record.Event) bool { return line.File != register.RegisterPath })
	written := lists.GroupBy(inLogs, func(line record.Event) laneOnObject {
		return laneOnObject{line.Source, record.Value(line.Lane), register.Fold(record.Value(line.Object))}
	})
	for _, hold := range holds {
		for _, closing := range written[laneOnObject{hold.Source, hold.PresentLane.Name, register.Fold(hold.SpelledOut())}] {
			hold.LetGo = hold.LetGo || hold.isFollowedBy(closing, clock)
		}
	}
}

// isFollowedBy goes by the stamps between two logs. A stamp that cannot be believed would otherwise never be passed.
func (h *Hold) isFollowedBy(line record.Event, clock Clock) bool {
	if line.File == h.File {
		return line.Ordinal > h.Ordinal
	}
	return !clock.Believes(h.UTC) || register.PadStamp(record.Value(line.UTC)) >= register.PadStamp(h.UTC)
}
