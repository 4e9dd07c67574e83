package incident_test

import (
	"encoding/json"
	"strings"
	"testing"

	"lanes-index/internal/incident"
	"lanes-index/internal/lists"
	"lanes-index/internal/testbed"
	"lanes-index/internal/testbed/story"
)

func TestEachThingIsInOneIncidentAmongRegisters(t *testing.T) {
	story.Run(t, incidentFields("Register Kind Names Blocks"), []story.Case{
		{"two lanes of one register and one of another are one collision, and no stale claim", `
			@dana 06:00 a CLAIMED o/r#1
			@dana 07:00 b CLAIMED o/r#1
			@eli 06:30 a CLAIMED o/r#1`, `-|collision|dana/a,eli/a,dana/b|`},
		{"a collision within one register is that register's", `
			@dana 11:00 a CLAIMED o/r#1
			@dana 11:01 b CLAIMED o/r#1
			@eli 11:00 a NOTED`, `dana|collision|a,b|`},
		{"a leftover collides with no other register's hold", `
			@dana 10:00 a CLAIMED o/r#1
			@dana 10:30 b TAKEOVER o/r#1
			@dana 10:40 b LANDED o/r#1
			@eli 11:00 c CLAIMED o/r#1`, `dana|leftover|a|`},
		{"a landing in another register's freeze is not stale too", `
			@dana 11:00 a [HOLD] o/r main
			@eli 09:00 b [LANDING] PR #1 into o/r main
			@eli 11:00 c [QUEUED-HOLD] o/r main`, `-|landing-in-freeze|eli/b,dana/a|eli/c (queued)`},
		{"what waits in any register is blocked, and that decides the order", `
			@dana 06:00 a [HOLD] o/s main
			@dana 07:00 a [HOLD] o/r main
			@eli 11:00 a [QUEUED-HOLD] o/r main
			@dana 11:01 b [QUEUED-HOLD] o/r main
			@fay 11:00 c OPENED o/r#3
			@fay 11:00 d OPENED o/r#4
			@fay 11:01 d ENDED`, `
			dana|long-freeze|a|eli/a (queued), dana/b (queued) and fay/c (PR #3)
			dana|long-freeze|a|
			fay|ended-holder|d|`},
	})
}

func TestALaneOfAnotherRegisterHasItsLabelInJSON(t *testing.T) {
	text, err := json.Marshal(incidentsOf(t, `
		@dana 07:00 a [HOLD] o/r main
		@dana 11:00 b [QUEUED-HOLD] o/r main
		@eli 11:01 b [QUEUED-HOLD] o/r main`)[0])
	testbed.Must(t, err)
	for _, want := range []string{
		`"source":"register:acme/dana","kind"`, `"lanes":["a"]`, `"blocks":["b","eli/b"]`,
		`"ordinal":1,"source":"register:acme/dana"}`, `"effects":[],"source":"register:acme/dana"}`,
	} {
		if !strings.Contains(string(text), want) {
			t.Errorf("want %s in %s", want, text)
		}
	}
}

func TestACollisionKeepsItsIDAsRegistersJoinIt(t *testing.T) {
	const within = "@eli 11:00 a CLAIMED o/r#1\n@eli 11:00 b CLAIMED o/r#1\n@dana 09:00 c NOTED\n"
	ids := incidentFields("ID")
	story.Expect(t, ids(t, within)[0], ids(t, within+"@dana 10:00 c CLAIMED o/r#1"))
	same := ids(t, "07:00 a [HOLD] o/r main\n@dana 09:00 c NOTED\n@eli 09:00 c NOTED")
	if len(same) != 2 || same[0] == same[1] {
		t.Errorf("the same freeze in two registers has the ids %q", same)
	}
}

func TestRemediesRunInOneRegister(t *testing.T) {
	remedies := func(t *testing.T, text string) []string {
		t.Helper()
		return lists.Map(story.Table(incidentsOf(t, text)[0].Remedies, "Register When Command"), withoutBoilerplate)
	}
	story.Run(t, remedies, []story.Case{
		{"each in the register that must give way", `
			@dana 06:00 a CLAIMED o/r#1
			@eli 06:00 c CLAIMED o/r#1
			@eli 07:00 b TAKEOVER o/r#1`, `
			eli|if dana/a keeps it|GUARD eli && b release 'o/r#1' 'kept by dana/a'
			dana|if eli/b keeps it|GUARD dana && a release 'o/r#1' 'kept by eli/b'`},
		{"in parts, if several must", `
			@dana 11:00 a CLAIMED o/r#1
			@dana 11:01 b CLAIMED o/r#1
			@eli 11:02 c CLAIMED o/r#1`, `
			dana|if dana/a keeps it (part 1 of 2)|GUARD dana && b release 'o/r#1' 'kept by a'
			eli|if dana/a keeps it (part 2 of 2)|GUARD eli && c release 'o/r#1' 'kept by dana/a'
			dana|if dana/b keeps it (part 1 of 2)|GUARD dana && a release 'o/r#1' 'kept by b'
			eli|if dana/b keeps it (part 2 of 2)|GUARD eli && c release 'o/r#1' 'kept by dana/b'
			dana|if eli/c keeps it|GUARD dana && a release 'o/r#1' 'kept by eli/c' && b release 'o/r#1' 'kept by eli/c'`},
		{"a repository is spelled as that register's toolkit knows it", `
			@dana repos.tsv: short\to/r
			@dana 11:00 a [HOLD] short main
			@eli 11:50 b [LANDING] PR #1 into short main`, `
			eli|if the landing should wait|GUARD eli && b append-line "LANDING WITHDRAWN — lane b, PR #1 into short main"
			dana|if the freeze is over|GUARD dana && a append-line "HOLD RELEASED — lane a: o/r main"`},
	})
}

func TestGivingUpATakeoverReleasesOnlyWhatItKeepsDown(t *testing.T) {
	// Each takeover is older than the claim that it displaces, so that claim is not a leftover.
	found := incidentsOf(t, `
		10:00 a TAKEOVER o/r#1
		11:00 b CLAIMED o/r#1
		@dana log/a.md: RELEASED - o/r#1
		@eli 11:00 c NOTED`)
	lost := lists.Where(found, func(i incident.Incident) bool { return i.Kind == incident.LostLine })
	story.Expect(t, "dana|to end the hold, as it meant to", story.Table(lost[0].Remedies, "Register When"))
}

func TestALostLineIsAboutTheObjectThatAllKnow(t *testing.T) {
	story.Expect(t, "o/new|o/new#1", incidentFields("Repo Objects")(t, `
		@dana repos.tsv: o/old\to/new
		@eli log/a.md: CLAIMED - o/old#1`))
}
