package reads

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"testing"

	"lanes-index/internal/testbed"
	"lanes-index/internal/testbed/story"
)

func TestUnsavedWork(t *testing.T) {
	tree := func(lane string, dirty, unpushed int64) Worktree {
		return Worktree{Workstation: "w", Lane: lane, Path: "/" + lane, Dirty: &dirty, Unpushed: &unpushed}
	}
	trees := &Trees{Items: []Worktree{tree("old", 0, 2), tree("b", 1, 0), tree("c", 1, 1), tree("d", 0, 0), {Lane: "d", Unread: new("why")}}, Workstations: []string{"osprey.local"}}
	story.Expect(t, `
		b paused 25 h ago, and left 1 changed file|in w:/b
		a ended 60 min ago, and left 2 unpushed commits|in w:/old
		whether d left unsaved work is not known; see `+"`lanes-index worktrees`, on their workstations", answerTable(Incidents{Trees: trees}.Ask, "Summary Cause")(t, `
		aliases.tsv: old\ta
		11:00 a ENDED
		-25h b PAUSED
		-23h c PAUSED
		11:00 d ENDED`))
}

// longFreezeStory has a 41-hour freeze by a paused lane, a lane queued behind that freeze, and a claim that was taken
// over but never released.
const longFreezeStory = `
	row kiln-2 LIVE
	-41h kiln-2 [HOLD] acme/kiln main 89abcdef for the cluster upgrade; expect 45 minutes
	-40h kiln-2 PAUSED → dir /w — usage reset
	-5m kiln-3 [QUEUED-HOLD] acme/kiln main
	-9h dock-1 CLAIMED acme/dock#1
	-8h dock-2 TAKEOVER acme/dock#1`

func TestAnIncidentSpeaksInTheRegistersWords(t *testing.T) {
	story.Expect(t, `
		acme/kiln has been frozen by kiln-2 for 41 h|"for the cluster upgrade; expect 45 minutes". kiln-2 paused 40 h ago: usage reset
		1 more to tidy, which block nobody; --all lists them`, answerTable(Incidents{}.Ask, "Summary Cause")(t, longFreezeStory))
	story.Expect(t, `
		if the work is over|LANES_LANE=kiln-2 lanes-edit.sh append-line "HOLD RELEASED — lane kiln-2 (Osprey), $(date -u +%Y-%m-%dT%H:%M:%SZ): acme/kiln main (remedy)"
		if it must go on|LANES_LANE=kiln-2 lanes-edit.sh append-line "HOLD (refresh) — lane kiln-2 (Osprey), $(date -u +%Y-%m-%dT%H:%M:%SZ): acme/kiln main (remedy)"`,
		story.Table(answerTo(t, Incidents{}.Ask, longFreezeStory).Items[0].Remedies, "When Command"))
	story.Expect(t, "acme/x has been frozen by a for an unknown time, since it has no stamp", answerTable(Incidents{}.Ask, "Summary")(t, "LANES.md: HOLD — lane a: acme/x main"))
}

func TestIncidentFilters(t *testing.T) {
	for want, question := range map[string]Incidents{
		"long-freeze": {Lane: "kiln-3", All: true}, "leftover": {Repo: "acme/dock", All: true}, "": {Kind: "collision"},
	} {
		story.Expect(t, want, answerTable(question.Ask, "Kind")(t, longFreezeStory))
	}
}

func TestAnIncidentKeepsItsIDWhenLinesMove(t *testing.T) {
	const text = longFreezeStory + "\nLANES.md: LANDING - lane a, PR #1"
	ids := answerTable(Incidents{All: true}.Ask, "ID")
	story.Expect(t, strings.Join(ids(t, text), "\n"), ids(t, "row x LIVE\n"+text+"\n-1h dock-2 LANDED acme/dock#1"))
}

func TestLinks(t *testing.T) {
	const text = `
		repos.tsv: kiln\tacme/kiln
		08:00 a CLAIMED acme/kiln#20
		09:00 a OPENED acme/kiln#21 ← kiln#020 acme/dock#3
		09:30 b OPENED acme/dock#4 ← acme/dock#3
		10:00 lead RULED → acme/kiln#21 — wait for legal
		10:10 lead RULED → acme/dock#4 — two hops away
		10:20 lead NOTED → acme/kiln#20; window kiln:1
		07:00 lead RULED acme/kiln#20 — small steps`
	card := answerTo(t, Show{What: "acme/kiln#20"}.Ask, text).Items[0]
	story.Expect(t, "acme/kiln#21|HELD", story.Table(card.Linked, "Object Verdict"))
	story.Expect(t, "acme/kiln#21 — wait for legal\nsmall steps", story.Table(card.Rulings, "Text"))
	story.Expect(t, "acme/dock#3|FREE\nacme/kiln#20|HELD", story.Table(answerTo(t, Show{What: "kiln#21"}.Ask, text).Items[0].Linked, "Object Verdict"))
	story.Expect(t, "OPENED\n1 more line(s) name it in their payloads, as rulings and pull requests do; --linked adds them",
		answerTable(Timeline{Object: "acme/kiln#21"}.Ask, "Verb")(t, text))
	story.Expect(t, "OPENED\nRULED", answerTable(Timeline{Object: "acme/kiln#21", Linked: true}.Ask, "Verb")(t, text))
	story.Expect(t, "a\nb\nlead", answerTable(Timeline{Repo: "acme/dock", Linked: true}.Ask, "Lane")(t, text))
}

func TestGistOfAStateLine(t *testing.T) {
	items := answerTo(t, Timeline{}.Ask, "08:00 a PAUSED → dir /w; agent x; profile p; window m:1 — usage reset\n08:01 a NOTED → dir /w").Items
	story.Expect(t, "agent x — usage reset\ndir /w", []string{items[0].Gist(), items[1].Gist()})
}

func TestACrowdIsCutOnlyWhenItIsPrinted(t *testing.T) {
	text := "01:00 z [HOLD] o/r main\n11:00 a CLAIMED o/s#1\n"
	for n := range 120 {
		text += fmt.Sprintf("11:00 l%03d [QUEUED-HOLD] o/r main\n11:30 l%03[1]d TAKEOVER o/s#1\n", n)
	}
	var printed struct {
		Blocks           []string
		BlocksCount      int      `json:"blocks_count"`
		DisplacedBy      []string `json:"displaced_by"`
		DisplacedByCount int      `json:"displaced_by_count"`
	}
	freeze, err := json.Marshal(answerTo(t, Incidents{Lane: "l119", Kind: "long-freeze"}.Ask, text).Items[0])
	testbed.Must(t, errors.Join(err, json.Unmarshal(freeze, &printed)))
	claim, err := json.Marshal(answerTo(t, Who{"o/s#1"}.Ask, text).Items[0])
	testbed.Must(t, errors.Join(err, json.Unmarshal(claim, &printed)))
	story.Expect(t, "100 l099 120 100 l099 120",
		[]string{strings.TrimSpace(fmt.Sprintln(len(printed.Blocks), printed.Blocks[99], printed.BlocksCount, len(printed.DisplacedBy), printed.DisplacedBy[99], printed.DisplacedByCount))})
}
