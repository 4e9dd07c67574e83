package reads

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"lanes-index/internal/ident"
	"lanes-index/internal/incident"
	"lanes-index/internal/lists"
	"lanes-index/internal/term"
	"lanes-index/internal/testbed"
	"lanes-index/internal/testbed/story"
)

var historyCount = flag.Int("histories", 24, "how many seeded registers to paste every remedy into")

// alternativeRemedies groups an incident's remedies into the alternatives that a user chooses between. The remedies
// marked "(part 1 …", "(part 2 …" and so on make up one alternative, and every other remedy stands alone.
func alternativeRemedies(i incident.Incident) (all [][]incident.Remedy) {
	for _, remedy := range i.Remedies {
		if !strings.Contains(remedy.When, "(part ") || strings.Contains(remedy.When, "(part 1 ") {
			all = append(all, nil)
		}
		all[len(all)-1] = append(all[len(all)-1], remedy)
	}
	return all
}

// everyRemedyKind lists every remedy that the tests must try, as "kind of incident: when the remedy applies". L stands
// for any lane.
var everyRemedyKind = []string{
	"collision: if L keeps it", "collision: if nobody keeps it",
	"landing-in-freeze: if the landing should wait", "landing-in-freeze: if it merged", "landing-in-freeze: if the freeze is over",
	"long-freeze: if the work is over", "long-freeze: if it must go on",
	"stale-landing: if it merged", "stale-landing: if it did not", "ended-holder: to let others take it up",
	"stale-claim: if the work was dropped", "stale-claim: if it goes on",
	"handoff-unanswered: if its session is gone", "handoff-unanswered: if its session is gone, and its freeze is over",
	"lost-line: to end the hold, as it meant to", "lost-line: if the work goes on", "lost-line: if the work is over", "lost-line: if it merged",
	"lost-line: if it is still landing", "lost-line: if it is no longer landing", "lost-line: if the freeze is still wanted", "lost-line: if the freeze is over",
	"silent-holder: if the work was dropped", "silent-holder: if it goes on", "leftover: to tidy up",
}

// kindOfRemedy returns a remedy's entry in everyRemedyKind, by taking the names and counts out of its condition.
func kindOfRemedy(i incident.Incident, remedy incident.Remedy) string {
	when, _, _ := strings.Cut(remedy.When, " (part ")
	when = regexp.MustCompile(`^if (\w+/)?\w keeps`).ReplaceAllString(when, "if L keeps")
	when = regexp.MustCompile(`all \d freezes are`).ReplaceAllString(when, "the freeze is")
	return string(i.Kind) + ": " + regexp.MustCompile(`freeze of .* is`).ReplaceAllString(when, "freeze is")
}

// rareCasesStory adds the cases that few random seeds produce.
const rareCasesStory = `
	-1m g STARTED
	log/g.md: CLAIMED - o/u#1
	-9h e CLAIMED o/t#1
	-9h f CLAIMED o/t#1
	-8h e ENDED
	-8h f ENDED
	-3h g STARTED
	-2h g [HOLD] o/u main
	-1h g@ HANDOFF-REQUESTED
	-40h h CLAIMED o/t#2
	-40h h OPENED o/t#2
	LANES.md: HOLD – lane i: o/v main
`

// writesLandingPattern matches a command that writes a LANDING line. Only the remedy for a lost LANDING may do that.
var writesLandingPattern = regexp.MustCompile(`"LANDING —|log LANDING`)

func TestEachRemedyIsAcceptedAndEndsItsIncident(t *testing.T) {
	t.Parallel()
	var pastedKinds sync.Map
	t.Cleanup(func() {
		for _, kind := range everyRemedyKind {
			if _, found := pastedKinds.Load(kind); !found {
				t.Errorf("never pasted: %s", kind)
			}
		}
	})
	for seed := range *historyCount {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			random := rand.New(rand.NewPCG(uint64(seed), 21))
			text := story.Random(random, 10+seed%5*10)
			switch {
			case seed == 0:
				text += rareCasesStory
			case seed%4 == 3:
				text = story.Team(map[string]string{"dana": story.Random(random, 15), "eli": story.Random(random, 15), "fay": story.Random(random, 15)})
			}
			t.Log(text)
			fixture := newToolkitFixture(t, text)
			before := fixture.incidents()
			for _, i := range before {
				for _, parts := range alternativeRemedies(i) {
					kind := kindOfRemedy(i, parts[0])
					pastedKinds.Store(kind, true)
					if !slices.Contains(everyRemedyKind, kind) || writesLandingPattern.MatchString(parts[0].Command) != strings.HasSuffix(kind, "still landing") {
						t.Errorf("%s: %s", kind, parts[0].Command)
					}
					for _, remaining := range fixture.applyRemedy(parts...).incidents() {
						if remaining.ID == i.ID || !existedBeforeRemedy(remaining, before) {
							t.Fatalf("%s\n%s\nleaves: %s", i.Summary, story.Table(parts, "When Command"), remaining.Summary)
						}
					}
				}
			}
			applyRemediesUntilDone(t, fixture, 3*len(before))
		})
	}
}

// existedBeforeRemedy reports whether an incident that is open after a remedy was there already, and so was not caused
// by the remedy. That is so if it has the id of an incident in before, or shares a line with one. For a stale claim,
// sharing both a lane and an object is enough too.
func existedBeforeRemedy(remaining incident.Incident, before []incident.Incident) bool {
	return slices.ContainsFunc(before, func(i incident.Incident) bool {
		sameHold := remaining.Kind == incident.StaleClaim && shareAnyString(remaining.Objects, i.Objects) && shareAnyString(ident.Names(remaining.Lanes), ident.Names(i.Lanes))
		return i.ID == remaining.ID || sameHold || shareAnyString(lists.Map(remaining.Lines, ident.Line.String), lists.Map(i.Lines, ident.Line.String))
	})
}

// shareAnyString reports whether two lists share a string, ignoring case.
func shareAnyString(a, b []string) bool {
	return slices.ContainsFunc(a, func(x string) bool {
		return slices.ContainsFunc(b, func(y string) bool { return strings.EqualFold(x, y) })
	})
}

// applyRemediesUntilDone applies up to maxRemedies remedies, until no incident has one. It then checks that the
// remaining incidents are of the few sorts that the toolkit cannot end.
func applyRemediesUntilDone(t *testing.T, fixture toolkitFixture, maxRemedies int) {
	t.Helper()
	hasRemedy := func(i incident.Incident) bool { return len(i.Remedies) > 0 }
	for range maxRemedies {
		open := lists.Where(fixture.incidents(), hasRemedy)
		if len(open) == 0 {
			break
		}
		fixture = fixture.applyRemedy(alternativeRemedies(open[0])[0]...)
	}
	beyondTheToolkit := regexp.MustCompile(`^(landed-in-freeze Tell|lost-line What it meant|lost-line Have its lane|lost-line The toolkit no longer|handoff-unanswered The toolkit forces no|leftover Leave it|stale-landing Its LANDING names no)`)
	for _, i := range fixture.incidents() {
		if hasRemedy(i) || !beyondTheToolkit.MatchString(string(i.Kind)+" "+i.Advice) {
			t.Errorf("left: %s: %s", i.Summary, i.Advice)
		}
	}
}

func TestARemedyDoesNotMakeADeadLaneLookAlive(t *testing.T) {
	t.Parallel()
	fixture := newToolkitFixture(t, `
		-50h a STARTED
		-49h a OPENED o/r#6
		-49h a CLAIMED o/r#7
		-49h a [HOLD] o/s main
		-49h a LANDING o/r#8
		-49h a [LANDING] PR #8 into o/r main
		-49h a LANDING o/r#9
		-48h a [LANDING] PR #9 into o/r main
		-30h b NOTED → o/r#6 — found the bug
		-20m a@ HANDOFF-REQUESTED`)
	for _, i := range lists.Where(fixture.incidents(), func(i incident.Incident) bool { return i.Level == incident.Act }) {
		remedy := i.Remedies[0]
		if slices.Contains(i.Objects, "o/r#9") {
			// This pull request did not merge, which is the case of the second remedy.
			remedy = i.Remedies[1]
		}
		fixture = fixture.applyRemedy(remedy)
	}
	story.Expect(t, "silent-holder", story.Table(fixture.incidents(), "Kind"))
	brief, err := Brief{Lane: "a"}.Ask(t.Context(), fixture.view())
	testbed.Must(t, err)
	story.Expect(t, "b|NOTED", story.Table(brief.Items[0].Events, "Lane Verb"))
}

func TestRegisterTextStaysTextInARemedy(t *testing.T) {
	t.Parallel()
	fixture := newToolkitFixture(t, "-9h a CLAIMED o/r:openspec/changes/$(touch${IFS}ran)`touch${IFS}ran`'\"\\\x1b[2J! — $(touch ran) `touch ran` '\n"+
		"repos.tsv: short\\t$(touch ran)\n-9h a [HOLD] short main $(touch ran)\n"+
		"log/$(touch${IFS}ran).md: TAKEOVER — lane x, session s@w, 2026-01-02T00:00Z, o/r#2 ← lane:b\n"+
		"log/b.md: CLAIMED — lane b, session s@w, 2026-01-01T00:00Z, o/r#2")
	pastedCount := 0
	for _, i := range fixture.incidents() {
		for _, remedy := range lists.First(i.Remedies, 1) {
			if term.Visible(remedy.Command) != remedy.Command {
				t.Errorf("a terminal would alter %q", remedy.Command)
			}
			fixture, pastedCount = fixture.applyRemedy(remedy), pastedCount+1
		}
	}
	if _, err := os.Stat(filepath.Join(fixture.root, "ran")); err == nil || pastedCount != 3 {
		t.Errorf("of %d remedies, one ran the register's text: %v", pastedCount, err == nil)
	}
	story.Expect(t, "silent-holder|The toolkit refuses \"$(touch${IFS}ran)\" as a lane's name: append the line to its log by hand, and push it.", story.Table(fixture.incidents(), "Kind Advice"))
}

func TestNoRemedyRunsUnderANameThatTheToolkitMayTakeForAnotherLanes(t *testing.T) {
	t.Parallel()
	const renamedLaneStory = `
		row+ new LIVE
		aliases.tsv: old\tnew
		-2h new CLAIMED o/r#1
		-1h old CLAIMED o/r#1
		-9h old [HOLD] o/r main
		`
	const mayTake = "The toolkit may take the name old for new, to which it was once renamed: "
	archived := newToolkitFixture(t, renamedLaneStory+"archive/LANES-retired.md: | `old` | "+story.Session+" | w | - | - | - | RETIRED |").incidents()
	story.Expect(t, `
		long-freeze|`+mayTake+`append a HOLD RELEASED line to LANES.md by hand, and push it.
		collision|`+mayTake+`append the line to its log by hand, and push it.`, story.Table(archived, "Kind Advice"))
	if slices.ContainsFunc(archived, func(i incident.Incident) bool { return len(i.Remedies) > 0 }) {
		t.Errorf("a command is offered: %+v", archived)
	}

	// A name with a row of its own in LANES.md is not taken for the lane that it was once renamed to.
	live := newToolkitFixture(t, renamedLaneStory+"row+ old LIVE")
	after := live.applyRemedy(live.incidents()[1].Remedies[0])
	story.Expect(t, "long-freeze", story.Table(after.incidents(), "Kind"))
	story.Expect(t, live.files[""]["lanes/log/new.md"], strings.Split(strings.TrimSpace(after.files[""]["lanes/log/new.md"]), "\n"))
}

func TestARemedyOfALaneWithNoRowIsAcceptedUnderRoutedWrites(t *testing.T) {
	t.Parallel()
	fixture := newToolkitFixture(t, "-9h a STARTED\n-9h a [HOLD] o/r main")
	after := fixture.mustRun("", "export LANES_ROUTE_WRITES=1; "+fixture.incidents()[0].Remedies[0].Command)
	story.Expect(t, "", story.Table(after.incidents(), "Kind"))
}

func TestAForcedHandoffIsSignedByWhoeverPastesIt(t *testing.T) {
	t.Parallel()
	const agent, person = "aaaaaaaa-1111-4111-8111-111111111111", "bbbbbbbb-1111-4111-8111-111111111111"
	fixture := newToolkitFixture(t, "-3h a STARTED\n-1h a@ HANDOFF-REQUESTED")
	for settings, signer := range map[string]string{
		"X=1": "00000000-0000-0000-0000-000000000000", "CLAUDE_CODE_SESSION_ID=" + agent: agent, "CLAUDE_CODE_SESSION_ID=" + agent + " LANES_SESSION=" + person: person,
	} {
		log := fixture.mustRun("", "export "+settings+"; "+fixture.incidents()[0].Remedies[0].Command).files[""]["lanes/log/a.md"]
		if !strings.Contains(log, "forced by "+signer) {
			t.Errorf("with %s:\n%s", settings, log)
		}
	}
}
