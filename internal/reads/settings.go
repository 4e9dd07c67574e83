package reads

import (
	"cmp"
	"math"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"lanes-index/internal/fault"
	"lanes-index/internal/finding"
	"lanes-index/internal/register"
	"lanes-index/internal/rules"
)

// Settings are how a reader sees time.
type Settings struct {
	finding.Limits
	// Zone is that of a typed time that names none. Nil is UTC.
	Zone *time.Location
}

// NewSettings reads them from the toolkit's own variables.
func NewSettings() (Settings, error) {
	var failure error
	threshold := func(variable string, usual float64, unit time.Duration) time.Duration {
		if text := os.Getenv(variable); text != "" {
			var err error
			usual, err = strconv.ParseFloat(text, 64)
			if err != nil || !(usual >= 0) {
				failure = fault.Refused.Errorf("%s=%q is not a number; correct or unset it", variable, text)
			}
		}
		const century = 100 * 365 * 24 * float64(time.Hour) // a larger one could overflow
		return time.Duration(min(usual*float64(unit), century))
	}
	limits := finding.Limits{
		StaleClaim:   threshold("LANES_STALE_HOURS", 4, time.Hour),
		StaleLanding: threshold("LANES_LANDING_MINUTES", 30, time.Minute),
		Silence:      threshold("LANES_SILENT_HOURS", 24, time.Hour),
		Freeze:       threshold("LANES_FREEZE_HOURS", 4, time.Hour),
	}
	return Settings{Limits: limits}, failure
}

// WhenForms lists what ParseWhen takes, for a message.
const WhenForms = "a stamp (2026-10-02T08:00Z), a date (2026-10-02), a date and a time (2026-10-02 08:00), today, yesterday or a duration (36h, 7d, 1w)"

// ParseWhen reads a time as a person types it, in a zone unless it names its own. A duration runs back from now.
func ParseWhen(text string, now time.Time, zone *time.Location) (time.Time, bool) {
	zone = cmp.Or(zone, time.UTC)
	if back := slices.Index([]string{"today", "yesterday"}, register.Fold(text)); back >= 0 {
		year, month, day := now.In(zone).Date()
		return time.Date(year, month, day-back, 0, 0, 0, 0, zone), true
	}
	for _, layout := range []string{time.RFC3339, "2006-01-02T15:04Z07:00", "2006-01-02T15:04:05", "2006-01-02T15:04", time.DateOnly} {
		t, err := time.ParseInLocation(layout, strings.Replace(text, " ", "T", 1), zone)
		if err == nil {
			return t, true
		}
	}
	ago, err := time.ParseDuration(text)
	for unit, days := range map[string]time.Duration{"d": 1, "w": 7} {
		if digits, found := strings.CutSuffix(text, unit); found {
			var count uint64
			count, err = strconv.ParseUint(digits, 10, 16)
			ago = min(time.Duration(count)*days, math.MaxUint16) * 24 * time.Hour
		}
	}
	return now.Add(-ago), err == nil && ago >= 0
}

// When reads the value of a flag that takes a time.
func (s Settings) When(now time.Time, flag, text string) (time.Time, error) {
	t, ok := ParseWhen(text, now, s.Zone)
	if !ok {
		return t, fault.BadInput.Errorf("--%s %s is not %s", flag, text, WhenForms)
	}
	return t, nil
}

// Window reads --since and --until. One that is empty sets no limit.
func (s Settings) Window(now time.Time, since, until string) (rules.Window, error) {
	window := rules.AllTime
	for _, limit := range []struct {
		flag, text string
		epoch      *int64
	}{{"since", since, &window.Since}, {"until", until, &window.Until}} {
		if limit.text == "" {
			continue
		}
		t, err := s.When(now, limit.flag, limit.text)
		if err != nil {
			return window, err
		}
		*limit.epoch = t.Unix()
	}
	if window.Since > window.Until {
		return window, fault.BadInput.Errorf("--since %s is later than --until %s; swap them", since, until)
	}
	return window, nil
}
