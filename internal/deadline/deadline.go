// Package deadline says how long to wait. Every wait goes through Or, so one variable can change them all.
package deadline

import (
	"errors"
	"fmt"
	"os"
	"time"
)

// ErrPassed is wrapped by the error of anything that ran past its deadline.
var ErrPassed = errors.New("no answer")

// Or returns usual, unless LANES_INDEX_TIMEOUT sets every deadline instead.
func Or(usual time.Duration) time.Duration {
	chosen, err := time.ParseDuration(os.Getenv("LANES_INDEX_TIMEOUT"))
	if err != nil || chosen <= 0 {
		return usual
	}
	return chosen
}

// Passed returns the error for something that said nothing within limit.
func Passed(limit time.Duration) error {
	return fmt.Errorf("timed out, %w within %s", ErrPassed, limit)
}
