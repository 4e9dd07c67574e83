package reads

import (
	"maps"
	"regexp"
	"strings"
	"testing"

	"lanes-index/internal/testbed/story"
)

// These tests check that the stand-in toolkit behaves as the real toolkit does. Otherwise the remedy tests, which run
// against the stand-in, would prove nothing.

const standInStory = `
	row+ a LIVE
	row b LIVE
	archive/LANES-retired.md: | ` + "`gone`" + ` | ` + story.Session + ` | w | - | - | - | RETIRED |
	aliases.tsv: old\ta
	repos.tsv: was/r\to/r
	repos.tsv: short\to/r
	-3h a STARTED
	-3h rowless STARTED
	-3h b PAUSED
	-3h b CLAIMED o/r#1
	-3h b CLAIMED o/r#2
	-2h a TAKEOVER o/r#1 ← lane:b
	-2h a TAKEOVER o/r#2 ← lane:b
	-1h a OPENED o/r#2`

func TestStandInRefusesWhatTheToolkitDoes(t *testing.T) {
	t.Parallel()
	const handoff = " --force why --session " + story.Requester
	fixture := newToolkitFixture(t, standInStory)
	for call, exit := range map[string]int{
		"release o/r#9 why": 2, "LANES_LANE=b release o/r#9 why": 2, "LANES_LANE=gone release o/r#9 why": 2, "LANES_LANE=none release o/r#9 why": 2,
		"LANES_LANE=a LANES_SESSION=unknown release o/r#9 why": 2, "LANES_LANE=.a release o/r#9 why": 2,
		"LANES_LANE=a release for why": 2, "LANES_LANE=a release r#9 why": 2, "LANES_LANE=a release short:openspec/changes/x why": 2,
		"LANES_LANE=a release o/r#9 'a — b'": 2, "LANES_LANE=a release o/r#9 -why": 2, "LANES_LANE=a release o/r#9 '→ why'": 2, "LANES_LANE=a release o/r#9 'a\nb'": 2,
		"LANES_LANE=a claim o/r#2": 2, "LANES_LANE=a claim short#2": 2,
		"LANES_LANE=a log RELEASED o/r#1": 2, "LANES_LANE=a log LANDED o/r#1 '→ sha'": 2, "LANES_LANE=a log NOTED lane:b text": 2, "LANES_LANE=a log NOTED lane:a": 2,
		"LANES_LANE=a request-handoff a --force why": 2, "request-handoff a" + handoff: 2, "LANES_LANE=a EXAMPLE_MANAGED=a request-handoff a" + handoff: 2,
		"LANES_LANE=b request-handoff b" + handoff: 8, "LANES_LANE=none request-handoff none" + handoff: 8,
		"LANES_ROUTE_WRITES=1 append-line 'HOLD — lane rowless'": 2, "LANES_ROUTE_WRITES=1 append-line text": 2, "LANES_ROUTE_WRITES=1 LANES_LANE=none append-line 'HOLD — lane a'": 2,
		"LANES_REPO= append-line text": 2, "who o/r#1": 64,
	} {
		if got := fixture.run("", toolkitCommand(call)); got.exitCode != exit || !strings.Contains(got.output, "refused") || !maps.Equal(got.files[""], fixture.files[""]) {
			t.Errorf("%s: want exit %d and nothing written, got %d: %s", call, exit, got.exitCode, got.output)
		}
	}
}

// toolkitCommand inserts lanes-edit.sh after any leading variable assignments, so that "LANES_LANE=a claim o/r#2"
// becomes "LANES_LANE=a lanes-edit.sh claim o/r#2".
func toolkitCommand(call string) string {
	return regexp.MustCompile(`^(\w+=\S* )*`).ReplaceAllString(call, "${0}lanes-edit.sh ")
}

func TestStandInWritesWhatTheToolkitDoes(t *testing.T) {
	t.Parallel()
	fixture := newToolkitFixture(t, standInStory)
	written := func(t *testing.T, call string) (lines []string) {
		t.Helper()
		after := fixture.mustRun("", toolkitCommand(call)).files[""]
		for _, path := range []string{"lanes/log/a.md", "lanes/log/gone.md", "lanes/LANES.md"} {
			if line := strings.TrimSpace(strings.TrimPrefix(after[path], fixture.files[""][path])); line != "" {
				lines = append(lines, path[len("lanes/"):]+": "+regexp.MustCompile(`-[-0-9]{27}|, 20\S+Z`).ReplaceAllString(line, ""))
			}
		}
		return lines
	}
	story.Run(t, written, []story.Case{
		{"under the present names", "LANES_LANE=old release was/r#9 why", "log/a.md: RELEASED — lane a, session 11111111@example, o/r#9 — why"},
		{"with the session that is given", "LANES_LANE=gone LANES_SESSION=" + story.Requester + " release o/r#9 why", "log/gone.md: RELEASED — lane gone, session 22222222@example, o/r#9 — why"},
		{"a claim where the other lane is displaced", "LANES_LANE=a claim short#1", "log/a.md: CLAIMED — lane a, session 11111111@example, o/r#1"},
		{"a LANDED in both files", "LANES_LANE=a log LANDED o/r#2 → sha", `
			log/a.md: LANDED — lane a, session 11111111@example, o/r#2 → sha
			LANES.md: LANDED — lane a, session 11111111@example, PR #2 into o/r main → sha`},
		{"a WITHDRAWN in one", "LANES_LANE=a log WITHDRAWN o/r#2 why", "log/a.md: WITHDRAWN — lane a, session 11111111@example, o/r#2 — why"},
		{"a line as it is", "append-line 'HOLD — short main'", "LANES.md: HOLD — short main"},
		{"a routed line of a lane with a row", "LANES_ROUTE_WRITES=1 append-line 'HOLD — lane a, o/r main'", "LANES.md: HOLD — lane a, o/r main"},
		{"a routed line of a named lane with a log", "LANES_ROUTE_WRITES=1 LANES_LANE=rowless append-line text", "LANES.md: text"},
		{"a forced pause", "LANES_LANE=a request-handoff a --force why --session " + story.Requester, "log/a.md: PAUSED — lane a, session 22222222@example, " +
			"lane:a → on behalf of 11111111; forced by 22222222@example/none; why why; host example; os unknown; container none — forced release"},
	})
}
