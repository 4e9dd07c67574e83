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

var histories = flag.Int("histories", 24, "how many seeded registers to paste every remedy into")

// alternatives has an incident's remedies, each with all its parts.
func alternatives(i incident.Incident) (all [][]incident.Remedy) {
	for _, remedy := range i.Remedies {
		if !strings.Contains(remedy.When, "(part ") || strings.Contains(remedy.When, "(part 1 ") {
			all = append(all, nil)
		}
		all[len(all)-1] = append(all[len(all)-1], remedy)
	}
	return all
}

// everyRemedy has each kind of incident with each case that it has a remedy for.
var everyRemedy = []string{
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

func kindOfRemedy(i incident.Incident, remedy incident.Remedy) string {
	when, _, _ := strings.Cut(remedy.When, " (part ")
	when = regexp.MustCompile(`^if (\w+/)?\w keeps`).ReplaceAllString(when, "if L keeps")
	when = regexp.MustCompile(`all \d freezes are`).ReplaceAllString(when, "the freeze is")
	return string(i.Kind) + ": " + regexp.MustCompile(`freeze of .* is`).ReplaceAllString(when, "freeze is")
}

// rareCases adds what few seeds come upon.
const rareCases = `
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

// untimely finds what no remedy but that of a lost LANDING may write.
var untimely = regexp.MustCompile(`"LANDING —|log LANDING`)

func TestEachRemedyIsAcceptedAndEndsItsIncident(t *testing.T) {
	t.Parallel()
	var pasted sync.Map
	t.Cleanup(func() {
		for _, kind := range everyRemedy {
			if _, found := pasted.Load(kind); !found {
				t.Errorf("never pasted: %s", kind)
			}
		}
	})
	for seed := range *histories {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			random := rand.New(rand.NewPCG(uint64(seed), 21))
			text := story.Random(random, 10+seed%5*10)
			switch {
			case seed == 0:
				text += rareCases
			case seed%4 == 3:
				text = story.Team(map[string]string{"dana": story.Random(random, 15), "eli": story.Random(random, 15), "fay": story.Random(random, 15)})
			}
			t.Log(text)
			d := newDesk(t, text)
			before := d.incidents()
			for _, i := range before {
				for _, parts := range alternatives(i) {
					kind := kindOfRemedy(i, parts[0])
					pasted.Store(kind, true)
					if !slices.Contains(everyRemedy, kind) || untimely.MatchString(parts[0].Command) != strings.HasSuffix(kind, "still landing") {
						t.Errorf("%s: %s", kind, parts[0].Command)
					}
					for _, left := range d.apply(parts...).incidents() {
						if left.ID == i.ID || !wasKnown(left, before) {
							t.Fatalf("%s\n%s\nleaves: %s", i.Summary, story.Table(parts, "When Command"), left.Summary)
						}
					}
				}
			}
			pasteOn(t, d, 3*len(before))
		})
	}
}

// wasKnown is true of an incident that there was, and of one that is uncovered: one of its lines was in another,
// or it is a stale claim on what its lane was left with.
func wasKnown(left incident.Incident, before []incident.Incident) bool {
	return slices.ContainsFunc(before, func(i incident.Incident) bool {
		sameHold := left.Kind == incident.StaleClaim && overlap(left.Objects, i.Objects) && overlap(ident.Names(left.Lanes), ident.Names(i.Lanes))
		return i.ID == left.ID || sameHold || overlap(lists.Map(left.Lines, ident.Line.String), lists.Map(i.Lines, ident.Line.String))
	})
}

func overlap(a, b []string) bool {
	return slices.ContainsFunc(a, func(x string) bool {
		return slices.ContainsFunc(b, func(y string) bool { return strings.EqualFold(x, y) })
	})
}

// pasteOn ends every incident that has a remedy. What is left must be of the few sorts that the toolkit cannot end.
func pasteOn(t *testing.T, d desk, most int) {
	t.Helper()
	hasRemedy := func(i incident.Incident) bool { return len(i.Remedies) > 0 }
	for range most {
		open := lists.Where(d.incidents(), hasRemedy)
		if len(open) == 0 {
			break
		}
		d = d.apply(alternatives(open[0])[0]...)
	}
	beyondTheToolkit := regexp.MustCompile(`^(landed-in-freeze Tell|lost-line What it meant|lost-line Have its lane|lost-line The toolkit no longer|handoff-unanswered The toolkit forces no|leftover Leave it|stale-landing Its LANDING names no)`)
	for _, i := range d.incidents() {
		if hasRemedy(i) || !beyondTheToolkit.MatchString(string(i.Kind)+" "+i.Advice) {
			t.Errorf("left: %s: %s", i.Summary, i.Advice)
		}
	}
}

func TestARemedyDoesNotMakeADeadLaneLookAlive(t *testing.T) {
	t.Parallel()
	d := newDesk(t, `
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
	for _, i := range lists.Where(d.incidents(), func(i incident.Incident) bool { return i.Level == incident.Act }) {
		remedy := i.Remedies[0]
		if slices.Contains(i.Objects, "o/r#9") { // which did not merge
			remedy = i.Remedies[1]
		}
		d = d.apply(remedy)
	}
	story.Expect(t, "silent-holder", story.Table(d.incidents(), "Kind"))
	brief, err := Brief{Lane: "a"}.Ask(t.Context(), d.view())
	testbed.Must(t, err)
	story.Expect(t, "b|NOTED", story.Table(brief.Items[0].Events, "Lane Verb"))
}

func TestRegisterTextStaysTextInARemedy(t *testing.T) {
	t.Parallel()
	d := newDesk(t, "-9h a CLAIMED o/r:openspec/changes/$(touch${IFS}ran)`touch${IFS}ran`'\"\\\x1b[2J! — $(touch ran) `touch ran` '\n"+
		"repos.tsv: short\\t$(touch ran)\n-9h a [HOLD] short main $(touch ran)\n"+
		"log/$(touch${IFS}ran).md: TAKEOVER — lane x, session s@w, 2026-01-02T00:00Z, o/r#2 ← lane:b\n"+
		"log/b.md: CLAIMED — lane b, session s@w, 2026-01-01T00:00Z, o/r#2")
	pasted := 0
	for _, i := range d.incidents() {
		for _, remedy := range lists.First(i.Remedies, 1) {
			if term.Visible(remedy.Command) != remedy.Command {
				t.Errorf("a terminal would alter %q", remedy.Command)
			}
			d, pasted = d.apply(remedy), pasted+1
		}
	}
	if _, err := os.Stat(filepath.Join(d.root, "ran")); err == nil || pasted != 3 {
		t.Errorf("of %d remedies, one ran the register's text: %v", pasted, err == nil)
	}
	story.Expect(t, "silent-holder|The toolkit refuses \"$(touch${IFS}ran)\" as a lane's name: append the line to its log by hand, and push it.", story.Table(d.incidents(), "Kind Advice"))
}

func TestNoRemedyRunsUnderANameThatTheToolkitMayTakeForAnotherLanes(t *testing.T) {
	t.Parallel()
	const clash = `
		row+ new LIVE
		aliases.tsv: old\tnew
		-2h new CLAIMED o/r#1
		-1h old CLAIMED o/r#1
		-9h old [HOLD] o/r main
		`
	const mayTake = "The toolkit may take the name old for new, to which it was once renamed: "
	archived := newDesk(t, clash+"archive/LANES-retired.md: | `old` | "+story.Session+" | w | - | - | - | RETIRED |").incidents()
	story.Expect(t, `
		long-freeze|`+mayTake+`append a HOLD RELEASED line to LANES.md by hand, and push it.
		collision|`+mayTake+`append the line to its log by hand, and push it.`, story.Table(archived, "Kind Advice"))
	if slices.ContainsFunc(archived, func(i incident.Incident) bool { return len(i.Remedies) > 0 }) {
		t.Errorf("a command is offered: %+v", archived)
	}

	// A name that has a row in LANES.md is itself.
	live := newDesk(t, clash+"row+ old LIVE")
	after := live.apply(live.incidents()[1].Remedies[0])
	story.Expect(t, "long-freeze", story.Table(after.incidents(), "Kind"))
	story.Expect(t, live.files[""]["lanes/log/new.md"], strings.Split(strings.TrimSpace(after.files[""]["lanes/log/new.md"]), "\n"))
}

func TestARemedyOfALaneWithNoRowIsAcceptedUnderRoutedWrites(t *testing.T) {
	t.Parallel()
	d := newDesk(t, "-9h a STARTED\n-9h a [HOLD] o/r main")
	after := d.mustRun("", "export LANES_ROUTE_WRITES=1; "+d.incidents()[0].Remedies[0].Command)
	story.Expect(t, "", story.Table(after.incidents(), "Kind"))
}

func TestAForcedHandoffIsSignedByWhoeverPastesIt(t *testing.T) {
	t.Parallel()
	const agent, person = "aaaaaaaa-1111-4111-8111-111111111111", "bbbbbbbb-1111-4111-8111-111111111111"
	d := newDesk(t, "-3h a STARTED\n-1h a@ HANDOFF-REQUESTED")
	for settings, signer := range map[string]string{
		"X=1": "00000000-0000-0000-0000-000000000000", "CLAUDE_CODE_SESSION_ID=" + agent: agent, "CLAUDE_CODE_SESSION_ID=" + agent + " LANES_SESSION=" + person: person,
	} {
		log := d.mustRun("", "export "+settings+"; "+d.incidents()[0].Remedies[0].Command).files[""]["lanes/log/a.md"]
		if !strings.Contains(log, "forced by "+signer) {
			t.Errorf("with %s:\n%s", settings, log)
		}
	}
}
