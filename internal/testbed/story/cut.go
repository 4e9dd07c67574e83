package story

import (
	"math"
	"math/rand/v2"
	"strings"
	"time"

	"lanes-index/internal/lists"
)

// Cut tells a story of the sample's lanes and repositories, with its lanes dealt out among three registers.
// It keeps to what the law of several registers covers, so the same lines mean the same in one:
//
//   - The stamps of LANES.md rise, since only they can order the lines of two files.
//   - Lanes take over, or open what was claimed, only under a spelling that is their own register's.
//   - With unevenAliases only one register has repos.tsv, and the others use it only where their own rules need not know it.
func Cut(random *rand.Rand, lines int, unevenAliases bool) string {
	c := cutter{Rand: random, uneven: unevenAliases, home: map[string]int{}}
	story := []string{`repos.tsv: widget\tacme/widget`}
	if unevenAliases {
		story[0] = "@" + cutRegisters[0] + " " + story[0]
	}
	for place, lane := range lists.Map(random.Perm(len(cutLanes)), func(i int) string { return cutLanes[i] }) {
		c.home[lane] = place % len(cutRegisters)
		story = append(story, c.in(lane)+"row "+lane+" LIVE", c.in(lane)+"-120h "+lane+" STARTED → home "+c.pick("acme/widget", "acme/mill"))
	}
	c.home["gizmo-3"] = c.home["gadget-3"]
	story = append(story, c.in("gadget-3")+`aliases.tsv: gizmo-3\tgadget-3`)
	for left := lines; left > 0; left-- {
		// From a hundred hours ago, and ever closer together.
		ago := time.Duration(math.Pow(float64(left)/float64(lines), 3)*float64(100*time.Hour)).Truncate(time.Second) + time.Duration(left)*time.Second
		lane := c.pick(append(cutLanes, "gizmo-3")...)
		story = append(story, c.in(lane)+c.line(lane, "-"+ago.String()))
	}
	return strings.Join(story, "\n") + "\n"
}

var (
	cutRegisters = []string{"dana", "eli", "fay"}
	cutLanes     = []string{"widget-1", "widget-2", "gadget-3", "mill-1", "mill-2", "till-1", "lead"}
)

type cutter struct {
	*rand.Rand
	uneven bool
	home   map[string]int // each lane's register
}

func (c cutter) pick(items ...string) string { return items[c.IntN(len(items))] }

func (c cutter) in(lane string) string { return "@" + cutRegisters[c.home[lane]] + " " }

func (c cutter) line(lane, when string) string {
	// A lane that uses an alias which its register lacks keeps to it, or its own lines would not pair.
	borrows := c.uneven && c.home[lane] > 0 && strings.HasSuffix(lane, "-1")
	plain := func() string { return c.pick("acme/widget", "acme/widget", "Acme/Widget", "acme/mill") }
	repo := func() string {
		if borrows {
			return c.pick("widget", "widget", "acme/mill")
		}
		if !c.uneven || c.home[lane] == 0 {
			return c.pick(plain(), plain(), "widget")
		}
		return plain()
	}
	issue, pull := func() string { return "#" + c.pick("1", "2") }, func() string { return "#" + c.pick("3", "4") }
	ownSpelling := repo() + "#" + strings.Repeat("0", c.home[lane]+1) + c.pick("1", "3")
	who, pr := when+" "+lane+" ", "PR "+pull()+c.pick(" into "+repo()+" main", " into "+repo()+" main", " into "+c.pick("mill main", "acme/mill master"), "")
	lines := []string{
		who + "CLAIMED " + repo() + issue(), who + "RELEASED " + repo() + issue(),
		who + c.pick("OPENED ", "OPENED ", "LANDING ", "LANDED ") + repo() + pull() + c.pick("", " ← "+plain()+issue()),
		who + c.pick("CLAIMED ", "CLAIMED ", "OPENED ", "RELEASED ") + ownSpelling, who + "TAKEOVER " + ownSpelling + " ← lane:" + c.pick(cutLanes...),
		who + c.pick("RULED", "NOTED") + " → " + plain() + c.pick(issue(), pull()) + " — so",
		who + c.pick("PAUSED", "PAUSED", "ENDED", "RESUMED", "RESUMED", "HANDOFF-REQUESTED") + " — why",
		who + "[LANDING] " + pr, who + c.pick("[LANDED] ", "[LANDED] ", "[LANDING WITHDRAWN] ") + pr,
		who + c.pick("[HOLD] ", "[HOLD RELEASED] ", "[HOLD RELEASED] ", "[QUEUED-HOLD] ") + c.pick(plain()+" main for now", plain()+" main", c.pick("mill main", "acme/mill master"), "everything"),
	}
	if !borrows {
		signed := "lane " + lane + ", " + stamp(when, Now)
		lines = append(lines, c.pick(
			"log/"+lane+".md: "+c.pick("CLAIMED", "RELEASED")+" - "+signed+", "+plain()+issue(),
			"LANES.md: "+c.pick("LANDING", "LANDED")+" - "+signed+", "+pr,
			"LANES.md: HOLD – "+signed+": "+plain()+" main",
		))
	}
	return c.pick(lines...)
}
