package web

import (
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/prometheus/common/expfmt"
	"github.com/prometheus/common/model"

	"lanes-index/internal/config"
	"lanes-index/internal/finding"
	"lanes-index/internal/register"
	"lanes-index/internal/sync"
	"lanes-index/internal/testbed"
	"lanes-index/internal/testbed/story"
)

func TestMetrics(t *testing.T) {
	t.Parallel()
	testbed.EachStore(t, func(t *testing.T, e *testbed.Estate) {
		d := newDashboard(t, e)
		d.sync(testbed.Source, sync.ThisInventory)
		e.Land()
		anHourAgo := time.Now().UTC().Add(-time.Hour).Format(time.RFC3339)
		e.Store.Exec(`INSERT INTO provenance VALUES ('ledger:"odd"\', NULL, 1, '', 1); UPDATE provenance SET indexed_utc = '` + anHourAgo + `'`)
		parser := expfmt.NewTextParser(model.LegacyValidation)
		families, err := parser.TextToMetricFamilies(d.request(http.MethodGet, "http://localhost/metrics").Body)
		testbed.Must(t, err)
		got := map[string]int{}
		for name, family := range families {
			if strings.Contains(name, "incident") { // The incident metrics have a separate test.
				continue
			}
			for _, metric := range family.GetMetric() {
				key, value := strings.TrimPrefix(name, "lanes_index_"), int(metric.GetGauge().GetValue())
				for _, label := range metric.GetLabel() {
					key += " " + label.GetValue()
				}
				if got[key] = value; strings.HasSuffix(name, "_seconds") {
					got[key] = value / 3600
				}
			}
		}
		want := map[string]int{
			"up": 1, "source_up register:acme/wip": 1, "source_up inventory:Osprey": 1, "lag_commits register:acme/wip": 1, "unreadable_lines register:acme/wip": 4,
			"last_sync_age_seconds register:acme/wip": 1, "last_sync_age_seconds inventory:Osprey": 1, `last_sync_age_seconds ledger:"odd"\`: 1,
			"rows inventory:Osprey worktrees": 4, "source_out_of_touch register:acme/wip": 0,
			"holds register:acme/wip": 7, "open_landings register:acme/wip": 2,
		}
		for table, rows := range map[string]int{
			"source_files": 8, "lanes": 9, "log_lines": 34, "register_lines": 18, "register_notes": 6, "lane_aliases": 3, "transcript_pointers": 9,
			"events": 48, "freezes": 3, "hold_spans": 12, "landings": 6, "lane_sessions": 8, "queued_freezes": 1, "lane_states": 9, "repo_aliases": 2,
			"links": 3, "lost_lines": 1, "stray_landings": 1,
		} {
			want["rows register:acme/wip "+table] = rows
		}
		raised := map[finding.Kind]int{"stale-landing": 2, "stale-claim": 3, "ended-holder": 1, "silent-holder": 3, "freeze": 1, "unreadable": 4}
		for _, kind := range finding.Kinds {
			want["attention register:acme/wip "+string(kind)] = raised[kind]
		}
		if !maps.Equal(got, want) {
			t.Errorf("got %v\nwant %v", got, want)
		}
	})
}

func TestOldestFreezeHasAnAgeOnceOneHasAStamp(t *testing.T) {
	t.Parallel()
	d := newDashboard(t, testbed.New(t, config.SQLite))
	twoHoursAgo := register.Stamp(time.Now().Add(-2*time.Hour - time.Minute))
	d.Write(register.RegisterPath, "HOLD — lane widget-1, session s@Osprey, "+twoHoursAgo+": acme/kit main\n")
	d.Land()
	d.sync(testbed.Source)
	d.expectPage("/metrics", 200, `lanes_index_oldest_freeze_age_seconds{source="register:acme/wip"} 72`)
}

func TestMetricsListALimitedNumberOfIncidents(t *testing.T) {
	t.Parallel()
	d := newDashboard(t, testbed.New(t, config.SQLite))
	text := "-20h a [HOLD] o/r main\n-1m b [QUEUED-HOLD] o/r main\n-30h q\"\\x CLAIMED o/s#0\n"
	for n := range 60 {
		text += fmt.Sprintf("-9h c CLAIMED o/s#%d\n", n+1)
	}
	d.replaceWithStory(text)
	parser := expfmt.NewTextParser(model.LegacyValidation)
	families, err := parser.TextToMetricFamilies(d.request(http.MethodGet, "http://localhost/metrics").Body)
	testbed.Must(t, err)
	samples := func(name string, unit int) (lines []string) {
		for _, metric := range families[name].GetMetric() {
			line := fmt.Sprint(int(metric.GetGauge().GetValue()) / unit)
			for _, label := range metric.GetLabel() {
				if label.GetName() != "id" && label.GetName() != "source" {
					line += " " + label.GetValue()
				}
			}
			lines = append(lines, line)
		}
		return slices.DeleteFunc(lines, func(line string) bool { return line[0] == '0' })
	}
	story.Expect(t, "1 long-freeze act\n61 stale-claim act", samples("lanes_index_incidents", 1))
	story.Expect(t, "20 long-freeze o/r a\n30 stale-claim o/s q\"\\x\n"+strings.Repeat("9 stale-claim o/s c\n", 48), samples("lanes_index_incident_age_seconds", 3600))
}

func TestMetricsLeaveOutWhatAnIllegibleFileHides(t *testing.T) {
	t.Parallel()
	d := newDashboard(t, testbed.New(t, config.SQLite))
	d.replaceWithStory("-1h a CLAIMED o/r#1\nLANES.md: # Lanes\rHOLD — lane b: o/r main")
	d.expectPage("/metrics", 200, "lanes_index_holds", "!lanes_index_open_landings", "!lanes_index_oldest_freeze_age_seconds")
	d.replaceWithStory("log/a.md: # a\r# b")
	d.expectPage("/metrics", 200, "!lanes_index_holds", "lanes_index_open_landings", "lanes_index_oldest_freeze_age_seconds")
}
