package derive

import (
	"iter"
	"slices"

	"lanes-index/internal/register"
)

// sifted has the lines that pass the sieve. An undated event sorts with the one before it,
// so before each line sortEpoch catches up with those that were passed over. stampOf is empty for a line that is no event.
func (d *Deriver) sifted(lines iter.Seq[register.Line], sortEpoch *int64, stampOf func(register.Line) string) iter.Seq[register.Line] {
	if d.Sieve == nil {
		return lines
	}
	return func(yield func(register.Line) bool) {
		var passedOver []register.Line
		for line := range lines {
			if !d.Sieve(line.Clean()) {
				passedOver = append(passedOver, line)
				continue
			}
			for _, earlier := range slices.Backward(passedOver) {
				if epoch := register.Epoch(stampOf(earlier)); epoch != nil {
					*sortEpoch = *epoch
					break
				}
			}
			passedOver = passedOver[:0]
			if !yield(line) {
				return
			}
		}
	}
}

func stampInRegister(line register.Line) string {
	entry, _ := register.ParseEntry(line.Clean())
	return entry.UTC
}

func stampInLogOf(lane string) func(register.Line) string {
	return func(line register.Line) string {
		fields, why := line.Parse(lane)
		if line.YieldsNothing() || why != "" {
			return ""
		}
		return fields.UTC
	}
}
