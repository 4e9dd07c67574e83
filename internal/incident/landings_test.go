package incident_test

import (
	"fmt"
	"regexp"
	"testing"

	"lanes-index/internal/incident"
	"lanes-index/internal/lists"
	"lanes-index/internal/testbed/story"
)

// summariesAndRemedyCases prints each incident's kind, summary and blocked lanes, and then the When of each of its
// remedies.
func summariesAndRemedyCases(t *testing.T, text string) (lines []string) {
	t.Helper()
	for _, i := range incidentsOf(t, text) {
		lines = append(append(lines, story.Table([]incident.Incident{i}, "Kind Summary Blocks")...), story.Table(i.Remedies, "When")...)
	}
	return lines
}

func TestALandingOfAPullRequestThatIsOver(t *testing.T) {
	const stuck = "08:00 a [LANDING] PR #1 into o/r main\n"
	story.Run(t, summariesAndRemedyCases, []story.Case{
		{"landed by another lane, it is in no freeze", stuck + "09:00 b [LANDED] PR #1 into o/r main\n11:00 z [HOLD] o/r main", `
			stale-landing|o/r#1 was landed by b 3 h ago, and the toolkit still lists a as landing it|
			if it merged`},
		{"landed by a log", stuck + "09:00 a LANDED o/r#1", `
			stale-landing|o/r#1 was landed by a 3 h ago, and the toolkit still lists a as landing it|
			if it merged`},
		{"closed, in another register", "@dana " + stuck + "@eli 09:00 b CLOSED o/r#1", `
			stale-landing|o/r#1 was closed by eli/b 3 h ago, and the toolkit still lists dana/a as landing it|
			if it did not merge`},
		{"and taken up again", stuck + "09:00 b CLOSED o/r#1\n10:00 b OPENED o/r#1", `
			stale-landing|a has been landing o/r#1 for 4 h|b (PR #1)
			if it merged
			if it did not`},
		{"it is no incident until it is stale, and its lane waits for nothing", `
			11:40 a LANDING o/r#1
			11:40 a [LANDING] PR #1 into o/r main
			06:00 z [HOLD] o/r main
			11:50 z [LANDED] PR #1 into o/r main`, `
			long-freeze|o/r has been frozen by z for 6 h|
			if the work is over
			if it must go on`},
	})
}

func TestALaneThatHasFrozenARepositoryTwiceIsNamedOnce(t *testing.T) {
	const twice = `
		11:00 a [HOLD] acme/kiln main
		11:10 a [HOLD] acme/dock main and acme/kiln main
		11:20 a OPENED acme/kiln#7
		11:50 b [LANDING] PR #8 into acme/kiln main`
	story.Expect(t, "b,a|0", incidentFields("Lanes BlocksCount")(t, twice))
	story.Expect(t, "b is landing acme/kiln#8 into a main that a has frozen|c (queued)", incidentFields("Summary Blocks")(t, twice+"\n11:55 c [QUEUED-HOLD] acme/kiln main"))
	releaseRemedy := incidentsOf(t, twice)[0].Remedies[1]
	story.Expect(t, "acme/kiln main\nacme/dock main", regexp.MustCompile(`acme/\w+ main`).FindAllString(releaseRemedy.Command, -1))
}

func TestAForcedHandoffReleasesTheFreezesThatThePauseWouldMakeLong(t *testing.T) {
	all := incidentsOf(t, `
		05:00 a STARTED
		06:00 a [HOLD] o/long main
		10:00 a [HOLD] o/young main
		10:00 b [HOLD] o/others main
		11:00 a@ HANDOFF-REQUESTED`)
	remedy := lists.Where(all, func(i incident.Incident) bool { return i.Kind == incident.HandoffUnanswered })[0].Remedies[0]
	story.Expect(t, "if its session is gone, and its freeze of o/young is over", []string{remedy.When})
	story.Expect(t, "o/young main", regexp.MustCompile(`o/\w+ main`).FindAllString(remedy.Command, -1))
}

func TestARemedyNamesOnlyAFewOfALanesOldLogs(t *testing.T) {
	text := "row new LIVE\n"
	for n := range 7 {
		text += fmt.Sprintf("aliases.tsv: old%d\\tnew\n06:00 old%[1]d CLAIMED o/r#1\n", n)
	}
	effects := incidentsOf(t, text)[0].Remedies[0].Effects
	story.Expect(t, `
		The toolkit goes on listing o/r#1 under the old name old3, to whose log it no longer writes.
		It goes on listing 3 more lines on o/r#1 in the same way.`, effects[4:])
}
