// Package steps times the parts of a command for --verbose. Without that flag, slog drops this package's messages.
package steps

import (
	"context"
	"log/slog"
	"time"
)

// Start begins a step. The function that it returns logs the step, with how long it took.
func Start(name string, details ...slog.Attr) (end func()) {
	started := time.Now()
	return func() {
		took := slog.Duration("duration", time.Since(started).Round(time.Microsecond))
		slog.LogAttrs(context.Background(), slog.LevelDebug, name, append(details, took)...)
	}
}
