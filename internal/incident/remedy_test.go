package incident_test

import (
	"regexp"
	"strings"
	"testing"

	"lanes-index/internal/incident"
	"lanes-index/internal/testbed/story"
)

var (
	guardPattern = regexp.MustCompile(`\{ git .* for the register acme/(\w+),.*false; }; }`)
	boilerplate  = strings.NewReplacer("lanes-edit.sh ", "", "LANES_LANE=", "", " LANES_SESSION="+story.Session, "", ", $(date -u +%Y-%m-%dT%H:%M:%SZ)", "", " (Osprey)", "", " (remedy)", "")
)

// withoutBoilerplate shortens a remedy's command by removing the parts that most commands share.
func withoutBoilerplate(command string) string {
	return boilerplate.Replace(guardPattern.ReplaceAllString(command, "GUARD $1"))
}

// remediesOf prints the kind of each incident in a story, and then a line for each remedy, effect and piece of advice.
func remediesOf(t *testing.T, text string) (lines []string) {
	t.Helper()
	for _, i := range incidentsOf(t, text) {
		lines = append(lines, string(i.Kind))
		for _, remedy := range i.Remedies {
			lines = append(lines, remedy.When+": "+withoutBoilerplate(remedy.Command))
			for _, effect := range remedy.Effects {
				lines = append(lines, "+ "+effect)
			}
		}
		if i.Advice != "" {
			lines = append(lines, "! "+i.Advice)
		}
	}
	return lines
}

func TestASessionIsGivenOnlyWhereTheRowHasNone(t *testing.T) {
	const ended = "\n08:00 a CLAIMED o/r:openspec/changes/x\n09:00 a ENDED"
	const release = "lanes-edit.sh release o/r:openspec/changes/x 'its lane has ended (remedy)'"
	firstCommand := func(t *testing.T, text string) []string {
		t.Helper()
		return story.Table(incidentsOf(t, text)[0].Remedies, "Command Effects")
	}
	story.Run(t, firstCommand, []story.Case{
		{"a row with one", "row+ a ENDED" + ended, "LANES_LANE=a " + release + "|"},
		{"a row with none", "row a ENDED" + ended, "LANES_LANE=a LANES_SESSION=" + story.Session + " " + release + "|"},
		{"an archived row", "archive/LANES-retired.md: | `a` | " + story.Requester + " | w | - | - | - | RETIRED |" + ended, "LANES_LANE=a LANES_SESSION=" + story.Session + " " + release + "|"},
		{"never a requester's", ended + "\n11:59 a@ HANDOFF-REQUESTED", "LANES_LANE=a LANES_SESSION=" + story.Session + " " + release + "|"},
		{"all zeros where no line has one", `
			row a ENDED · 2026-10-05T09:00Z · done
			log/a.md: CLAIMED — lane a, session unknown@w, 2026-10-05T08:00Z, o/r:openspec/changes/x`,
			"LANES_LANE=a LANES_SESSION=00000000-0000-0000-0000-000000000000 " + release + "|"},
	})
}

func TestRemediesOfHolds(t *testing.T) {
	story.Run(t, remediesOf, []story.Case{
		{"a claim is refused beside a leftover, so that goes first", `
			01T06:00 b CLAIMED o/r#1
			01T06:30 a TAKEOVER o/r#1 ← lane:b
			07:00 a CLAIMED o/r#1`, `
			stale-claim
			if the work was dropped: a release 'o/r#1' 'stale claim'
			+ It comments on o/r#1 on GitHub.
			if it goes on: b release 'o/r#1' 'kept by a' && a claim 'o/r#1'
			+ It comments on o/r#1 on GitHub.
			leftover
			to tidy up: b release 'o/r#1' 'taken over by a'
			+ It comments on o/r#1 on GitHub.`},
		{"a silent lane writes a note, in its log", `04T08:00 a OPENED o/r#1`, `
			silent-holder
			if the work was dropped: a release 'o/r#1' 'its lane has gone silent'
			+ It comments on o/r#1 on GitHub.
			if it goes on: a log NOTED lane:a 'still at work'`},
		{"the winner of a collision claims nothing, though its claim is stale", `
			06:00 a CLAIMED o/r#1
			11:00 b CLAIMED o/r#1
			11:30 b ENDED`, `
			collision
			if a keeps it: b release 'o/r#1' 'kept by a'
			+ It comments on o/r#1 on GitHub.`},
		{"the winner of a cycle must, since its own line was taken over", `
			09:00 a TAKEOVER o/r#1 ← lane:c
			10:00 b TAKEOVER o/r#1 ← lane:a
			11:00 c TAKEOVER o/r#1 ← lane:b
			11:30 b ENDED
			11:30 c ENDED`, `
			collision
			if a keeps it: b release 'o/r#1' 'kept by a' && c release 'o/r#1' 'kept by a' && a claim 'o/r#1'
			+ It comments on o/r#1 on GitHub.`},
		{"a takeover goes with the later claim that it keeps down", `
			08:00 a TAKEOVER o/r#1
			09:00 b CLAIMED o/r#1
			10:00 a ENDED`, `
			ended-holder
			to let others take it up: a release 'o/r#1' 'its lane has ended' && b release 'o/r#1' 'displaced by a'
			+ It comments on o/r#1 on GitHub.
			+ It releases o/r#1 for b too, whose displaced line would otherwise count again.`},
		{"an alias", `
			repos.tsv: old/r\tnew/r
			07:00 a CLAIMED old/r#1`, `
			stale-claim
			if the work was dropped: a release 'old/r#1' 'stale claim'
			+ It comments on new/r#1 on GitHub.
			+ The toolkit goes on listing old/r#1, since it can write only new/r#1.
			if it goes on: a release 'old/r#1' 'to be claimed again' && a claim 'old/r#1'
			+ It comments on new/r#1 on GitHub.
			+ The toolkit goes on listing old/r#1, since it can write only new/r#1.`},
		{"a log under an old name", `
			aliases.tsv: old\ta
			07:00 old CLAIMED o/r#1`, `
			stale-claim
			if the work was dropped: a release 'o/r#1' 'stale claim'
			+ It comments on o/r#1 on GitHub.
			+ The toolkit goes on listing o/r#1 under the old name old, to whose log it no longer writes.
			! The toolkit refuses a claim of o/r#1 while lanes/log/old.md:1 has it open, and cannot close that line. Release it there by hand, then commit and push it. Then ask again, for the rest.`},
		{"tidying must not end the hold that the lane really has", `
			repos.tsv: short\to/r
			09:00 a CLAIMED short#1
			09:10 b TAKEOVER short#1
			09:20 b RELEASED short#1
			10:00 a CLAIMED o/r#1`, `
			leftover
			! Leave it until a lets go of o/r#1, since the toolkit can release only the two together.`},
		{"objects that the toolkit refuses", `
			06:00 a CLAIMED #41
			06:10 b CLAIMED unknown#1`, `
			stale-claim
			! The toolkit refuses "#41" as an object: by hand, append a RELEASED line on exactly that text to the log of a, and push it.
			stale-claim
			! The toolkit refuses "unknown#1" as an object: by hand, append a RELEASED line on exactly that text to the log of b, and push it.`},
		{"a change under an alias, and a lane's name that starts with a dot", `
			repos.tsv: short\to/r
			06:00 a CLAIMED short:openspec/changes/x
			06:10 .b CLAIMED o/r#1`, `
			stale-claim
			! The toolkit refuses "short:openspec/changes/x" as an object: by hand, append a RELEASED line on exactly that text to the log of a, and push it.
			stale-claim
			! The toolkit refuses ".b" as a lane's name: append the line to its log by hand, and push it.`},
		{"each of them, among a lane's other holds", `
			11:00 a CLAIMED #41
			11:00 a CLAIMED o/r#1
			11:00 a CLAIMED #42
			11:30 a ENDED`, `
			ended-holder
			! The toolkit refuses "#41" as an object: by hand, append a RELEASED line on exactly that text to the log of a, and push it. ` +
			`The toolkit refuses "#42" as an object: by hand, append a RELEASED line on exactly that text to the log of a, and push it. Then ask again, for the rest.`},
	})
}

func TestAHoldOutOfTheToolkitsReachCanBeLetGo(t *testing.T) {
	const aliased, renamed = "repos.tsv: old/r\\tnew/r\n", "aliases.tsv: old\\ta\n"
	story.Run(t, incidentFields("Kind"), []story.Case{
		{"by a closing line as the alias spells it", aliased + "06:00 a CLAIMED old/r#1\n07:00 a CLOSED new/r#1", ""},
		{"and then collides with nobody", aliased + "06:00 a CLAIMED old/r#1\n07:00 a RELEASED new/r#1\n11:00 b CLAIMED new/r#1", ""},
		{"not by an earlier one", aliased + "07:00 a RELEASED new/r#1\n06:00 a CLAIMED old/r#1", "stale-claim"},
		{"not by another lane's", aliased + "06:00 a CLAIMED old/r#1\n07:00 b RELEASED new/r#1", "stale-claim"},
		{"not by a line of LANES.md", aliased + "06:00 a CLAIMED old/r#1\n07:00 a [LANDED] PR #1 into new/r main", "stale-claim"},
		{"not by one under the alias, where the hold is spelled out", aliased + "06:00 a CLAIMED new/r#1\n07:00 a RELEASED old/r#1", "stale-claim"},
		{"in the lane's present log", renamed + "06:00 old CLAIMED o/r#1\n07:00 a RELEASED o/r#1", ""},
		{"but not with an earlier stamp", renamed + "06:00 old CLAIMED o/r#1\n05:00 a RELEASED o/r#1", "stale-claim"},
		{"unless the hold's cannot be believed", renamed + "900h old CLAIMED o/r#1\n05:00 a RELEASED o/r#1", ""},
	})
}

func TestRemediesOfLandingsAndFreezes(t *testing.T) {
	const stillListed = "\n+ The toolkit goes on listing the landing, since only a LANDED closes one for it."
	story.Run(t, remediesOf, []story.Case{
		{"both files, where the lane holds the pull request", `
			10:00 a LANDING o/r#7
			10:00 a [LANDING] PR #7 into o/r main`, `
			stale-landing
			if it merged: a log LANDED 'o/r#7' '→' 'recorded late'
			if it did not: a append-line "LANDING WITHDRAWN — lane a, PR #7 into o/r main" && a log WITHDRAWN 'o/r#7' 'the landing is withdrawn'` + stillListed},
		{"a withdrawal starts no hold", `
			row+ a LIVE
			10:00 a [LANDING] PR #7 into o/r main`, `
			stale-landing
			if it merged: a log LANDED 'o/r#7' '→' 'recorded late'
			if it did not: a append-line "LANDING WITHDRAWN — lane a, PR #7 into o/r main"` + stillListed},
		{"nor renews one that was taken over", `
			09:00 a OPENED o/r#7
			10:00 a [LANDING] PR #7 into o/r main
			11:00 b TAKEOVER o/r#7
			11:10 b RELEASED o/r#7`, `
			stale-landing
			if it merged: a log LANDED 'o/r#7' '→' 'recorded late'
			if it did not: a append-line "LANDING WITHDRAWN — lane a, PR #7 into o/r main"` + stillListed + `
			leftover
			to tidy up: a release 'o/r#7' 'taken over by b'
			+ It comments on o/r#7 on GitHub.`},
		{"a LANDED that would miss another landing of that number is not written", `
			aliases.tsv: old\ta
			10:00 a OPENED o/r#7
			10:00 old [LANDING] PR #7 into o/r main
			11:55 old [LANDING] PR #7 into o/s main`, `
			stale-landing
			if it merged: a append-line "LANDED — lane old, PR #7 into o/r main → recorded late" && a release 'o/r#7' 'it merged'
			+ It comments on o/r#7 on GitHub.
			if it did not: a append-line "LANDING WITHDRAWN — lane old, PR #7 into o/r main" && a log WITHDRAWN 'o/r#7' 'the landing is withdrawn'` + stillListed},
		{"log cannot close a LANDING under an old name", `
			aliases.tsv: old\ta
			10:00 a OPENED o/r#7
			10:00 old [LANDING] PR #7 into o/r main`, `
			stale-landing
			if it merged: a append-line "LANDED — lane old, PR #7 into o/r main → recorded late" && a log LANDED 'o/r#7' '→' 'recorded late'
			if it did not: a append-line "LANDING WITHDRAWN — lane old, PR #7 into o/r main" && a log WITHDRAWN 'o/r#7' 'the landing is withdrawn'` + stillListed},
		{"no line can name a landing with no repository, behind another", `
			10:00 a [LANDING] PR #7
			11:55 a [LANDING] PR #7 into o/r main`, `
			stale-landing
			! Its LANDING names no repository, so a LANDED for it would be taken for that of o/r#7. Settle that landing first.`},
		{"a freeze ends by itself, though a dead landing is then uncovered", `
			04T16:00 b [LANDING] PR #7 into o/r main
			04T17:00 a [HOLD] o/r main`, `
			long-freeze
			if the work is over: a append-line "HOLD RELEASED — lane a: o/r main"
			if it must go on: a append-line "HOLD (refresh) — lane a: o/r main"
			+ The freeze stays, and is an incident again in 4 h.
			landing-in-freeze
			if the landing should wait: b append-line "LANDING WITHDRAWN — lane b, PR #7 into o/r main"` + stillListed + `
			if it merged: b LANES_SESSION=00000000-0000-0000-0000-000000000000 log LANDED 'o/r#7' '→' 'recorded late'
			if the freeze is over: a append-line "HOLD RELEASED — lane a: o/r main"`},
		{"a freeze of no repository, behind a later one", `
			06:00 a [HOLD] everything
			11:00 a [HOLD] o/r main`, `
			long-freeze
			if the work is over: a append-line "HOLD — lane a: the open one, repeated for the next line" && a append-line "HOLD RELEASED — lane a"
			+ It first repeats the open HOLD, since a line that names no repository is about the lane's latest freeze.
			if it must go on: a append-line "HOLD — lane a: the open one, repeated for the next line" && a append-line "HOLD (refresh) — lane a"
			+ It first repeats the open HOLD, since a line that names no repository is about the lane's latest freeze.
			+ The freeze stays, and is an incident again in 4 h.`},
		{"and after an earlier one", `
			11:00 a [HOLD] o/r main
			06:00 a [HOLD] everything`, `
			long-freeze
			if the work is over: a append-line "HOLD RELEASED — lane a"
			if it must go on: a append-line "HOLD (refresh) — lane a"
			+ The freeze stays, and is an incident again in 4 h.`},
		{"a LANDING that leaves out the owner", `
			10:00 a OPENED o/r#7
			10:00 a OPENED o/s#7
			10:00 a [LANDING] PR #7 into r main`, `
			stale-landing
			if it merged: a append-line "LANDED — lane a, PR #7 into r main → recorded late" && a log LANDED 'o/r#7' '→' 'recorded late'
			if it did not: a append-line "LANDING WITHDRAWN — lane a, PR #7 into r main" && a log WITHDRAWN 'o/r#7' 'the landing is withdrawn'` + stillListed},
		{"one that fits two pull requests", `
			10:00 a OPENED o/r#7
			10:00 a OPENED o/s#7
			10:00 a [LANDING] PR #7`, `
			stale-landing
			if it merged: a append-line "LANDED — lane a, PR #7 → recorded late"
			+ The lane goes on holding o/r#7 and o/s#7, since its LANDING does not say which it was. Release that one.
			if it did not: a append-line "LANDING WITHDRAWN — lane a, PR #7"` + stillListed},
		{"a merge during a freeze has none, and one that was recorded late is no incident", `
			11:00 a [HOLD] o/r main
			11:10 b [LANDED] PR #7 into o/r main
			11:20 b [LANDED] PR #8 into o/r main → recorded late`, `
			landed-in-freeze
			! Tell a, whose work the merge may have disturbed. No line undoes it.`},
	})
}

func TestRemediesOfHandoffs(t *testing.T) {
	const force = `a request-handoff a --force 'no answer to the handoff request' --session "${LANES_SESSION:-${CLAUDE_CODE_SESSION_ID:-00000000-0000-0000-0000-000000000000}}"`
	const effects = `
		+ It locks out whichever session is bound to a by then, even a live one.
		+ A managed lane refuses it; ask its manager instead.`
	const unbound = "handoff-unanswered\n! The toolkit forces no handoff of a, since no session is bound to it. Start or resume the lane, which answers the request."
	story.Run(t, remediesOf, []story.Case{
		{"a bound lane", "08:00 a STARTED\n11:00 a@ HANDOFF-REQUESTED", "handoff-unanswered\nif its session is gone: " + force + effects},
		{"with a freeze, which a pause would turn into an incident", "08:00 a RESUMED\n10:00 a [HOLD] o/r main\n11:00 a@ HANDOFF-REQUESTED",
			"handoff-unanswered\nif its session is gone, and its freeze of o/r is over: " + force + ` && a append-line "HOLD RELEASED — lane a: o/r main"` + effects +
				"\n+ It releases the freeze too, since that of a paused lane is an incident. To keep the freeze, leave out append-line."},
		{"a paused one", "08:00 a PAUSED\n11:00 a@ HANDOFF-REQUESTED", unbound},
		{"one that only its row calls live", "row+ a LIVE\n11:00 a@ HANDOFF-REQUESTED", unbound},
		{"one that started under another name", "aliases.tsv: old\\ta\n08:00 old STARTED\n11:00 a@ HANDOFF-REQUESTED", unbound},
	})
	story.Expect(t, "a has not answered a request to hand off for 60 min; session "+story.Requester+" on heron asked", incidentFields("Summary")(t, "11:00 a@ HANDOFF-REQUESTED"))
}

func TestLinesOfOthersDoNotEndASilence(t *testing.T) {
	const silent = "04T06:00 a STARTED\n04T06:00 a OPENED o/r#1\n"
	story.Run(t, incidentFields("Kind UTC Cause"), []story.Case{
		{"a request", silent + "11:58 a@ HANDOFF-REQUESTED", "silent-holder|04T06:00|"},
		{"a forced pause, which earns no longer limit", silent + "11:00 a@ PAUSED no answer; host is down", "silent-holder|04T06:00|a was paused by force 60 min ago: no answer; host is down"},
		{"its own pause does", silent + "04T07:00 a PAUSED", ""},
	})
}

func TestRemediesOfLostLines(t *testing.T) {
	story.Run(t, remediesOf, []story.Case{
		{"a LANDED is written as the lane would have", `
			11:00 a OPENED o/r#1
			log/a.md: LANDED - o/r#1`, `
			lost-line
			if it merged: a log LANDED 'o/r#1' '→' 'recorded late'`},
		{"and a CLOSED", `
			11:00 a CLAIMED o/r#1
			log/a.md: CLOSED - o/r#1 → o/r#2 — see o/r#3`, `
			lost-line
			to end the hold, as it meant to: a log CLOSED 'o/r#1' '→' 'o/r#2' 'its earlier line could not be read'`},
		{"one whose meaning is not plain", `log/a.md: TAKEOVER - o/r#1`, `
			lost-line
			! What it meant is not plain. Have its lane write it again with the toolkit: a readable line on the same thing, in the same file, makes it good.`},
		{"one that names nothing", `log/a.md: back soon`, `
			lost-line
			! Correct or remove the line by hand, then commit and push it.`},
	})
}

func TestAMirrorHasNoRemedies(t *testing.T) {
	found := incidentsOf(t, `
		STORE: moved
		06:00 a CLAIMED o/r#1
		06:00 a [HOLD] o/s main
		06:00 a [LANDING] PR #2 into o/r main`)
	for _, i := range found {
		if len(i.Remedies) > 0 || !strings.Contains(i.Advice, "lanes/STORE") {
			t.Errorf("%s has %v, and the advice %q", i.Kind, i.Remedies, i.Advice)
		}
	}
	story.Expect(t, string(incident.LongFreeze+"\n"+incident.StaleClaim+"\n"+incident.StaleLanding), story.Table(found, "Kind"))
}
