package figures

import (
	"fmt"
	"testing"
	"time"

	"lanes-index/internal/lists"
	"lanes-index/internal/rules"
	"lanes-index/internal/testbed"
	"lanes-index/internal/testbed/story"
)

func TestAWeekStartsOnMondayInItsZone(t *testing.T) {
	berlin, err := time.LoadLocation("Europe/Berlin")
	testbed.Must(t, err)
	// At this time it is still Sunday in UTC but already Monday in Berlin, where the clocks go back during that week.
	since := time.Date(2026, 10, 18, 23, 0, 0, 0, time.UTC).Unix()
	hours := func(zone *time.Location) []string {
		return lists.Map(WeeksOf(rules.Window{Since: since, Until: since + 200*3600}, zone), func(w Week) string { return fmt.Sprint(w.Name, " ", (w.Until-w.Since)/3600) })
	}
	story.Expect(t, "2026-10-12 1\n2026-10-19 168\n2026-10-26 31", hours(time.UTC))
	story.Expect(t, "2026-10-19 168\n2026-10-26 32", hours(berlin))
}
