package story

import (
	"math"
	"math/rand/v2"
	"strings"
	"time"

	"lanes-index/internal/lists"
)

// RandomAcrossRegisters returns a random story about the sample's lanes and repositories, with its lanes dealt out
// among three registers.
// Its lines mean the same as they would in a single register, so it can test "The law of several registers" in
// docs/architecture.md. To that end:
//
//   - Each line's stamp is later than the one before, since only stamps can order the lines of two LANES.md files.
//   - A lane takes over an object, or opens one that was claimed, only under a spelling that no other register uses,
//     such as acme/mill#01 in the first register and acme/mill#001 in the second.
//   - With unevenAliases, only one register has the alias widget for acme/widget. The others write widget only in lines
//     that they can match to each other without knowing the alias.
func RandomAcrossRegisters(random *rand.Rand, lines int, unevenAliases bool) string {
	c := teamLineWriter{Rand: random, unevenAliases: unevenAliases, registerOf: map[string]int{}}
	story := []string{`repos.tsv: widget\tacme/widget`}
	if unevenAliases {
		story[0] = "@" + teamRegisterNames[0] + " " + story[0]
	}
	for position, lane := range lists.Map(random.Perm(len(teamLaneNames)), func(i int) string { return teamLaneNames[i] }) {
		c.registerOf[lane] = position % len(teamRegisterNames)
		story = append(story, c.prefixOf(lane)+"row "+lane+" LIVE", c.prefixOf(lane)+"-120h "+lane+" STARTED → home "+c.pick("acme/widget", "acme/mill"))
	}
	c.registerOf["gizmo-3"] = c.registerOf["gadget-3"]
	story = append(story, c.prefixOf("gadget-3")+`aliases.tsv: gizmo-3\tgadget-3`)
	for left := lines; left > 0; left-- {
		// The stamps start a hundred hours ago, and come ever closer together.
		ago := time.Duration(math.Pow(float64(left)/float64(lines), 3)*float64(100*time.Hour)).Truncate(time.Second) + time.Duration(left)*time.Second
		lane := c.pick(append(teamLaneNames, "gizmo-3")...)
		story = append(story, c.prefixOf(lane)+c.randomLine(lane, "-"+ago.String()))
	}
	return strings.Join(story, "\n") + "\n"
}

var (
	teamRegisterNames = []string{"dana", "eli", "fay"}
	teamLaneNames     = []string{"widget-1", "widget-2", "gadget-3", "mill-1", "mill-2", "till-1", "lead"}
)

// teamLineWriter makes the random lines of a story for RandomAcrossRegisters.
type teamLineWriter struct {
	*rand.Rand
	unevenAliases bool
	registerOf    map[string]int // registerOf maps each lane to the index of its register in teamRegisterNames.
}

func (c teamLineWriter) pick(items ...string) string { return items[c.IntN(len(items))] }

// prefixOf returns the "@name " that puts a line of the story in the lane's register.
func (c teamLineWriter) prefixOf(lane string) string {
	return "@" + teamRegisterNames[c.registerOf[lane]] + " "
}

func (c teamLineWriter) randomLine(lane, when string) string {
	// Some lanes write acme/widget as widget although their register lacks that alias. They must always write it so, or
	// a RELEASED line would not match its CLAIMED line.
	borrowsAlias := c.unevenAliases && c.registerOf[lane] > 0 && strings.HasSuffix(lane, "-1")
	fullRepo := func() string { return c.pick("acme/widget", "acme/widget", "Acme/Widget", "acme/mill") }
	repo := func() string {
		if borrowsAlias {
			return c.pick("widget", "widget", "acme/mill")
		}
		if !c.unevenAliases || c.registerOf[lane] == 0 {
			return c.pick(fullRepo(), fullRepo(), "widget")
		}
		return fullRepo()
	}
	issue, pull := func() string { return "#" + c.pick("1", "2") }, func() string { return "#" + c.pick("3", "4") }
	objectOfThisRegister := repo() + "#" + strings.Repeat("0", c.registerOf[lane]+1) + c.pick("1", "3")
	who, pr := when+" "+lane+" ", "PR "+pull()+c.pick(" into "+repo()+" main", " into "+repo()+" main", " into "+c.pick("mill main", "acme/mill master"), "")
	lines := []string{
		who + "CLAIMED " + repo() + issue(), who + "RELEASED " + repo() + issue(),
		who + c.pick("OPENED ", "OPENED ", "LANDING ", "LANDED ") + repo() + pull() + c.pick("", " ← "+fullRepo()+issue()),
		who + c.pick("CLAIMED ", "CLAIMED ", "OPENED ", "RELEASED ") + objectOfThisRegister, who + "TAKEOVER " + objectOfThisRegister + " ← lane:" + c.pick(teamLaneNames...),
		who + c.pick("RULED", "NOTED") + " → " + fullRepo() + c.pick(issue(), pull()) + " — so",
		who + c.pick("PAUSED", "PAUSED", "ENDED", "RESUMED", "RESUMED", "HANDOFF-REQUESTED") + " — why",
		who + "[LANDING] " + pr, who + c.pick("[LANDED] ", "[LANDED] ", "[LANDING WITHDRAWN] ") + pr,
		who + c.pick("[HOLD] ", "[HOLD RELEASED] ", "[HOLD RELEASED] ", "[QUEUED-HOLD] ") + c.pick(fullRepo()+" main for now", fullRepo()+" main", c.pick("mill main", "acme/mill master"), "everything"),
	}
	if !borrowsAlias {
		signed := "lane " + lane + ", " + expandStamp(when, Now)
		lines = append(lines, c.pick(
			"log/"+lane+".md: "+c.pick("CLAIMED", "RELEASED")+" - "+signed+", "+fullRepo()+issue(),
			"LANES.md: "+c.pick("LANDING", "LANDED")+" - "+signed+", "+pr,
			"LANES.md: HOLD – "+signed+": "+fullRepo()+" main",
		))
	}
	return c.pick(lines...)
}
