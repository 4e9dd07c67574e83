package derive

import (
	"iter"
	"slices"

	"lanes-index/internal/register"
)

// linesPassingSieve yields the lines for which d.Sieve returns true. An undated event sorts with the event before it,
// even if that one was skipped. So before it yields a line, it sets sortEpoch to the last usable stamp among the lines
// that it has just skipped. stampOf must return the empty string for a line that is not an event.
func (d *Deriver) linesPassingSieve(lines iter.Seq[register.Line], sortEpoch *int64, stampOf func(register.Line) string) iter.Seq[register.Line] {
	if d.Sieve == nil {
		return lines
	}
	return func(yield func(register.Line) bool) {
		var skipped []register.Line
		for line := range lines {
			if !d.Sieve(line.Clean()) {
				skipped = append(skipped, line)
				continue
			}
			for _, earlier := range slices.Backward(skipped) {
				if epoch := register.Epoch(stampOf(earlier)); epoch != nil {
					*sortEpoch = *epoch
					break
				}
			}
			skipped = skipped[:0]
			if !yield(line) {
				return
			}
		}
	}
}

// stampInLanesFile returns the stamp of a landing or freeze line of LANES.md, or the empty string for any other line.
func stampInLanesFile(line register.Line) string {
	entry, _ := register.ParseEntry(line.Clean())
	return entry.UTC
}

// stampInLogOf returns a function that gives the stamp of a line in the lane's log, or the empty string if the line is
// not an event.
func stampInLogOf(lane string) func(register.Line) string {
	return func(line register.Line) string {
		fields, why := line.Parse(lane)
		if line.IsBlankOrComment() || why != "" {
			return ""
		}
		return fields.UTC
	}
}
