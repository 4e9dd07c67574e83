// Package deadline says how long to wait. Every time limit goes through the function Or, so that LANES_INDEX_TIMEOUT
// can change them all.
package deadline

import (
	"errors"
	"fmt"
	"os"
	"time"
)

// ErrPassed is wrapped by the error of anything that ran past its deadline.
var ErrPassed = errors.New("no answer")

// Or returns the time limit in LANES_INDEX_TIMEOUT if that is a positive duration, and otherwise usual.
func Or(usual time.Duration) time.Duration {
	chosen, err := time.ParseDuration(os.Getenv("LANES_INDEX_TIMEOUT"))
	if err != nil || chosen <= 0 {
		return usual
	}
	return chosen
}

// Passed returns the error for an operation that gave no answer within limit. The error wraps ErrPassed.
func Passed(limit time.Duration) error {
	return fmt.Errorf("timed out, %w within %s", ErrPassed, limit)
}
