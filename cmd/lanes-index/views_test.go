package main

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"lanes-index/internal/config"
	"lanes-index/internal/testbed"
	"lanes-index/internal/testbed/story"
)

const storyForSQLViews = `
	repos.tsv: kiln\tacme/kiln
	aliases.tsv: old\tb
	01T06:00 a CLAIMED kiln#20
	01T08:00 a CLOSED kiln#20
	06:00 a CLAIMED kiln#20
	06:30 a CLAIMED acme/kiln#19
	06:45 a CLAIMED kiln#20
	07:00 a OPENED Acme/Kiln#021 ← acme/kiln#20
	07:30 a OPENED Acme/Kiln#021
	05:00 old CLAIMED acme/kiln#20
	05:00 old CLAIMED acme/kiln#30
	05:30 old OPENED acme/kiln#30
	41T00:00 old CLAIMED acme/kiln#31
	06:00 c TAKEOVER acme/kiln#20 ← lane:old
	06:10 c OPENED acme/kiln#32
	06:20 c CLAIMED acme/kiln#32
	08:00 a [LANDING] PR #21 into kiln main
	08:10 a [LANDING WITHDRAWN] PR #21
	09:00 a [LANDING] PR #21 into kiln main
	09:10 a [LANDING] PR #21 into kiln main
	09:30 a [LANDED] PR #21
	09:00 b [LANDING] PR #30 into acme/kiln main
	11:00 b [LANDED] PR #30 into acme/kiln main → recorded late
	10:00 c [LANDING] PR #32 into acme/kiln main
	10:10 c [LANDED] PR #32 into acme/other main
	10:20 c [LANDING] PR #33
	07:00 old [HOLD] kiln main for the upgrade
	07:45 b [HOLD RELEASED] kiln main
	11:00 c [HOLD] acme/dock main
	10:00 c [HOLD EXPIRED] acme/dock main
	41T00:00 a [HOLD] acme/mill main`

func TestViewsHaveRealTimesAndPresentNames(t *testing.T) {
	t.Parallel()
	testbed.EachStore(t, func(t *testing.T, e *testbed.Estate) {
		testbed.Must(t, os.RemoveAll(filepath.Join(e.Workspace, "lanes")))
		story.Land(e, storyForSQLViews, story.Now)
		e.Expect(0, "upserted", "sync")
		rows := func(columns, view string) []string {
			lines := e.Store.Query("SELECT " + columns + " FROM " + view + " WHERE source = '" + testbed.Source + "'").Lines()
			return slices.Sorted(strings.SplitSeq(story.ShortenStamps(strings.Join(lines, "\n")), "\n"))
		}
		story.Expect(t, `
			a|Acme/Kiln#021|acme/kiln#21|acme/kiln|OPENED|07:30|07:00
			a|acme/kiln#19|acme/kiln#19|acme/kiln|CLAIMED|06:30|06:30
			a|kiln#20|acme/kiln#20|acme/kiln|CLAIMED|06:45|06:00
			b|acme/kiln#30|acme/kiln#30|acme/kiln|OPENED|05:30|05:00
			b|acme/kiln#31|acme/kiln#31|acme/kiln|CLAIMED|NULL|NULL
			c|acme/kiln#20|acme/kiln#20|acme/kiln|TAKEOVER|06:00|06:00
			c|acme/kiln#32|acme/kiln#32|acme/kiln|CLAIMED|06:20|06:10`, rows("lane, object, object_key, repo, verb, since_at, first_at", "current_holds"))
		story.Expect(t, `
			a|acme/mill|open|NULL|NULL|NULL|NULL
			b|acme/kiln|released|for the upgrade|07:00|07:45|2700
			c|acme/dock|expired|NULL|11:00|10:00|0`, rows("lane, repo, state, reason, opened_at, closed_at, seconds", "freeze_history"))
		story.Expect(t, `
			a|acme/kiln|21|landed|3|06:00|07:00|09:00|09:30
			b|acme/kiln|30|landed|1|05:00|05:30|09:00|NULL
			c|NULL|33|open|1|NULL|NULL|10:20|NULL
			c|acme/kiln|32|open|1|NULL|06:10|10:00|NULL`, rows("lane, repo, pr, state, attempts, claimed_at, opened_at, landing_at, landed_at", "pull_requests"))
		if e.Store.Kind == config.Postgres {
			expectEqual(t, "the type", "timestamp with time zone", e.Store.Text(`SELECT DISTINCT data_type FROM information_schema.columns WHERE table_schema = 'lanes_index' AND column_name LIKE '%\_at'`))
		}
	})
}

func TestReportAgreesWithTheViewOfPullRequests(t *testing.T) {
	t.Parallel()
	testbed.EachStore(t, func(t *testing.T, e *testbed.Estate) {
		testbed.Must(t, os.RemoveAll(filepath.Join(e.Workspace, "lanes")))
		random, text := rand.New(rand.NewPCG(1, 32)), "repos.tsv: kiln\\tacme/kiln\n"
		// The SQL view pull_requests has a row for each landing, so it agrees with the report only if each pull request
		// has a single landing.
		const pullRequests = 30
		for left := 900; left > 0; left-- {
			who, pr := fmt.Sprintf("-%dm %c ", left+60, 'a'+random.IntN(3)), 1+random.IntN(pullRequests)
			text += []string{
				fmt.Sprintf("%sCLAIMED kiln#%d\n", who, pr), fmt.Sprintf("%sCLAIMED kiln#%d\n", who, pr), fmt.Sprintf("%sTAKEOVER acme/kiln#0%d\n", who, pr),
				fmt.Sprintf("%s%s acme/kiln#%d\n", who, []string{"RELEASED", "RELEASED", "LANDED"}[random.IntN(3)], pr),
				fmt.Sprintf("%s%s acme/kiln#%d ← kiln#%d\n", who, []string{"OPENED", "CLOSED"}[random.IntN(2)], pr, 1+random.IntN(pullRequests)),
			}[random.IntN(5)]
		}
		for pr := 1; pr <= pullRequests; pr++ {
			text += fmt.Sprintf("-50m %c [LANDING] PR #%d into kiln main\n-40m %[1]c [LANDED] PR #%[2]d\n", 'a'+random.IntN(3), pr)
		}
		story.Land(e, text, story.Now)
		e.Expect(0, "upserted", "sync")
		var pulls []struct {
			Name, Lane string
			Attempts   int
			Claimed    *string `json:"claimed_utc"`
			Opened     *string `json:"opened_utc"`
			Landing    *string `json:"landing_utc"`
			Landed     *string `json:"landed_utc"`
		}
		testbed.Must(t, json.Unmarshal([]byte(e.Expect(0, "", "report", "--by", "pr", "--since", "2026-01-01", "--index", "--json").Stdout), &pulls))
		view := e.Store.Query("SELECT repo || '#' || pr, lane, attempts, claimed_at, opened_at, landing_at, landed_at FROM pull_requests WHERE state = 'landed'").Lines()
		want := strings.ReplaceAll(story.ShortenStamps(strings.Join(view, "\n")), "NULL", "-")
		expectEqual(t, "the report", slices.Sorted(strings.SplitSeq(want, "\n")), slices.Sorted(slices.Values(story.Table(pulls, "Name Lane Attempts Claimed Opened Landing Landed"))))
		if len(pulls) < 20 {
			t.Errorf("only %d landed", len(pulls))
		}
	})
}

func TestCommentsSpareTheLedgersOwnTables(t *testing.T) {
	t.Parallel()
	e := testbed.New(t, config.Postgres)
	e.Expect(0, "applied", "migrate", "--to", "4")
	e.Store.Exec("ALTER TABLE swap_states OWNER TO postgres; GRANT SELECT ON swap_states TO " + e.Store.Writer)
	e.Expect(0, "applied", "migrate")
	e.Store.Exec("DROP TABLE lost_lines")
	e.Expect(0, "restored lost_lines", "migrate")
	expectEqual(t, "relations with a column that has no comment", "goose_db_version\nswap_states", e.Store.Text(`SELECT DISTINCT table_name FROM information_schema.columns
		WHERE table_schema = 'lanes_index' AND col_description(format('%I.%I', table_schema, table_name)::regclass, ordinal_position) IS NULL ORDER BY 1`))
}
