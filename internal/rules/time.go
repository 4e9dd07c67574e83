package rules

import (
	"math"
	"time"
)

// Window is a span of time in Unix seconds. It includes Since, and not Until.
type Window struct{ Since, Until int64 }

// ClockSlack is how far in the future a stamp may be and still be believed.
const ClockSlack = time.Hour

// AllTime is the window that contains every time.
var AllTime = Window{math.MinInt64, math.MaxInt64}

// Holds reports whether a time is inside the window.
func (w Window) Holds(epoch int64) bool { return w.Since <= epoch && epoch < w.Until }

// Intersect returns the part of the window that lies inside another window. If they do not overlap, the result ends no
// later than it starts.
func (w Window) Intersect(other Window) Window {
	return Window{max(w.Since, other.Since), min(w.Until, other.Until)}
}
