package story

import (
	"math/rand/v2"
	"strings"
)

// Random returns a story in which a few lanes get in each other's way, over the four days before now. No line's age is
// near a default time limit, such as the four hours after which a claim is stale, so no incident starts merely because
// time passes during a test.
func Random(random *rand.Rand, lines int) string {
	pick := func(items ...string) string { return items[random.IntN(len(items))] }
	lane := func() string { return pick("a", "b", "c", "d", "old") }
	repo := func() string { return pick("o/r", "o/r", "o/r", "O/R", "short", "was/r", "o/s") }
	object := func() string { return repo() + "#" + pick("1", "1", "2", "02", "3") }
	ages := []string{"-90h", "-50h", "-30h", "-20h", "-6h", "-3h", "-50m", "-15m", "-1m"}
	story := []string{"row+ a LIVE", "row b LIVE", `aliases.tsv: old\td`, `repos.tsv: short\to/r`, `repos.tsv: was/r\to/r`}
	if random.IntN(2) == 0 {
		story = append(story, "archive/LANES-retired.md: | `c` | "+Session+" | Osprey | - | - | - | RETIRED |")
	}
	story = append(story, "-95h a STARTED", "-95h b STARTED")
	for n := range lines {
		when := ages[n*len(ages)/lines]
		if random.IntN(12) == 0 {
			when = pick(append(ages, "8000h", "41T00:00")...)
		}
		who, pr := when+" "+lane()+" ", "PR #"+pick("1", "2")+pick(" into "+repo()+" main", " into "+repo()+" main", " into "+pick("r main", "o/r master"), "")
		story = append(story, pick(
			who+"CLAIMED "+object(), who+"CLAIMED "+object(), who+"TAKEOVER "+object()+" ← lane:"+lane(), who+"TAKEOVER "+object()+" ← lane:"+lane(),
			who+"OPENED "+object()+" ← "+object(), who+pick("RELEASED ", "LANDING ", "LANDED ")+object(), who+"RULED → "+object()+" — so",
			who+pick("PAUSED", "ENDED", "RESUMED", "RESUMED")+" — why", when+" "+lane()+"@ "+pick("HANDOFF-REQUESTED — why", "HANDOFF-REQUESTED", "PAUSED no answer"),
			who+"[LANDING] "+pr, who+pick("[LANDED] ", "[LANDING WITHDRAWN] ")+pr,
			who+pick("[HOLD] ", "[HOLD] ", "[HOLD RELEASED] ", "[HOLD (refresh)] ", "[QUEUED-HOLD] ")+pick(repo()+" main", repo()+" main", pick("r main", "o/r master"), "everything"),
			pick(
				who+pick("CLAIMED for "+object(), "CLAIMED for #1", "RELEASED for"),
				"log/"+lane()+".md: "+pick("CLAIMED", "RELEASED", "CLOSED", "LANDED", "NOTED")+" - "+object(),
				"LANES.md: "+pick("LANDING", "LANDED", "LANDING WITHDRAWN")+" – lane "+lane()+", "+pr,
				"LANES.md: "+pick("HOLD", "HOLD RELEASED", "HOLD (refresh)")+" – lane "+lane()+": "+repo()+" main",
			),
		))
	}
	return strings.Join(story, "\n") + "\n"
}
