// Package query answers questions about a register. Each answer is written once,
// over records, so the sources and the index cannot give different ones.
// The JSON fields of its types are a contract, and are only ever added to.
package query

import (
	"cmp"
	"context"
	"os"
	"slices"
	"strconv"
	"time"

	"lanes-index/internal/fault"
	"lanes-index/internal/record"
	"lanes-index/internal/register"
)

// Records supplies a register's rows in any order. A method may return more rows
// than it is asked for, never fewer: every rule of order and filtering is applied here.
type Records interface {
	Tables(ctx context.Context, tables ...record.Table) (record.Set, error)
	LaneNames(ctx context.Context) ([]record.LaneName, error)
	LinesOfLane(ctx context.Context, exactLane string) ([]record.LogLine, error)
	LinesOnObject(ctx context.Context, object string) ([]record.LogLine, error)
	LinesWithVerb(ctx context.Context, verb string) ([]record.LogLine, error)
	LinesOnHeldObjects(ctx context.Context) ([]record.LogLine, error)
	UnreadableLines(ctx context.Context) ([]record.LogLine, error)
	LastStateLines(ctx context.Context) ([]record.LogLine, error)
	Entries(ctx context.Context) ([]record.Entry, error)
	TextLines(ctx context.Context) ([]record.TextLine, error)
}

// Settings are what an answer depends on besides the records.
type Settings struct {
	Repos                    register.Repos
	Now                      time.Time
	StaleClaim, StaleLanding time.Duration
}

// NewSettings reads the shell's own thresholds from the environment.
func NewSettings(repos register.Repos) (Settings, error) {
	var failure error
	threshold := func(variable string, usual float64, unit time.Duration) time.Duration {
		if text := os.Getenv(variable); text != "" {
			var err error
			if usual, err = strconv.ParseFloat(text, 64); err != nil || !(usual >= 0) {
				failure = fault.Refused.Errorf("%s=%q is not a number; correct or unset it", variable, text)
			}
		}
		const century = 100 * 365 * 24 * float64(time.Hour) // a larger one could overflow
		return time.Duration(min(usual*float64(unit), century))
	}
	settings := Settings{
		Repos: repos, Now: time.Now(),
		StaleClaim:   threshold("LANES_STALE_HOURS", 4, time.Hour),
		StaleLanding: threshold("LANES_LANDING_MINUTES", 30, time.Minute),
	}
	return settings, failure
}

// olderThan is false for a stamp that is not in the calendar.
func (s Settings) olderThan(stamp string, limit time.Duration) bool {
	t, ok := register.StampTime(stamp)
	return ok && s.Now.Sub(t) > limit
}

// Register is one register, from either its sources or the index.
type Register struct {
	Records Records
	Settings
}

// Event is a readable log line.
type Event struct {
	UTC         string `json:"utc"`
	Lane        string `json:"lane"`
	Verb        string `json:"verb"`
	Object      string `json:"object"`
	Ref         string `json:"ref"`
	Payload     string `json:"payload"`
	FreeText    string `json:"free_text"`
	Session     string `json:"session"`
	Workstation string `json:"workstation"`
	File        string `json:"file"`
	Ordinal     int64  `json:"ordinal"`
}

// events returns the readable lines that pass, in file order.
func events(lines []record.LogLine, pass func(*Event) bool) []Event {
	var kept []Event
	text := record.Value[string]
	for i := range lines {
		line := &lines[i]
		event := Event{
			UTC: text(line.UTC), Lane: text(line.Lane), Verb: text(line.Verb), Object: text(line.Object), Ref: text(line.Ref),
			Payload: text(line.Payload), FreeText: text(line.FreeText), Session: text(line.Session),
			Workstation: text(line.Workstation), File: text(line.File), Ordinal: record.Value(line.Ordinal),
		}
		if line.Readable() && pass(&event) {
			kept = append(kept, event)
		}
	}
	slices.SortFunc(kept, inFileOrder)
	return kept
}

func inFileOrder(a, b Event) int {
	return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Ordinal, b.Ordinal))
}

func byStamp(a, b Event) int {
	return cmp.Or(cmp.Compare(register.PadStamp(a.UTC), register.PadStamp(b.UTC)), inFileOrder(a, b))
}

func sameName(a, b string) bool { return register.Fold(a) == register.Fold(b) }
