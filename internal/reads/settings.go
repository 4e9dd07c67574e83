package reads

import (
	"os"
	"strconv"
	"time"

	"lanes-index/internal/fault"
	"lanes-index/internal/finding"
	"lanes-index/internal/register"
	"lanes-index/internal/rules"
	"lanes-index/internal/when"
)

// Settings holds a reader's time settings: the ages at which things need attention, and the time zone.
type Settings struct {
	finding.Limits
	// Zone is the time zone for a typed time that names no zone. Nil means UTC.
	Zone *time.Location
}

// NewSettings reads the age limits from the toolkit's environment variables, such as LANES_STALE_HOURS. It fails if a
// variable is negative or is not a number.
func NewSettings() (Settings, error) {
	var failure error
	threshold := func(variable string, value float64, unit time.Duration) time.Duration {
		if text := os.Getenv(variable); text != "" {
			var err error
			value, err = strconv.ParseFloat(text, 64)
			if err != nil || !(value >= 0) {
				failure = fault.Refused.Errorf("%s=%q is not a number; correct or unset it", variable, text)
			}
		}
		// Limits are capped at a century, since a much larger value would overflow a time.Duration.
		const century = 100 * 365 * 24 * float64(time.Hour)
		return time.Duration(min(value*float64(unit), century))
	}
	limits := finding.Limits{
		StaleClaim:   threshold("LANES_STALE_HOURS", 4, time.Hour),
		StaleLanding: threshold("LANES_LANDING_MINUTES", 30, time.Minute),
		Silence:      threshold("LANES_SILENT_HOURS", 24, time.Hour),
		Freeze:       threshold("LANES_FREEZE_HOURS", 4, time.Hour),
	}
	return Settings{Limits: limits}, failure
}

// When parses the value of a flag that takes a time. For --until, pass the time of --since as start, so that a weekday
// or a time of day means the first one after it. For any other flag, pass the zero time.
func (s Settings) When(now, start time.Time, flag, text string) (time.Time, error) {
	t, ok := when.ParseEnd(text, start, now, s.Zone)
	if !ok {
		return t, fault.BadInput.Errorf("--%s %s %s", flag, text, when.WhyRefused(text))
	}
	return t, nil
}

// Window parses the values of --since and --until. An empty value leaves that end of the window open.
func (s Settings) Window(now time.Time, since, until string) (rules.Window, error) {
	window := rules.AllTime
	var start time.Time
	for _, limit := range []struct {
		flag, text string
		epoch      *int64
	}{{"since", since, &window.Since}, {"until", until, &window.Until}} {
		if limit.text == "" {
			continue
		}
		t, err := s.When(now, start, limit.flag, limit.text)
		if err != nil {
			return window, err
		}
		*limit.epoch, start = t.Unix(), t
	}
	if window.Since > window.Until {
		return window, fault.BadInput.Errorf("--since %s (%s) is later than --until %s (%s); give the date that you mean, or swap them",
			since, register.Stamp(time.Unix(window.Since, 0)), until, register.Stamp(time.Unix(window.Until, 0)))
	}
	return window, nil
}
