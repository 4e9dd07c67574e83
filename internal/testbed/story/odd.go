package story

import (
	"math/rand/v2"
	"regexp"
	"strings"

	"lanes-index/internal/lists"
)

// OddLanes and OddObjects are lanes and objects that stories from RandomWithOddLines use, for a test that asks about
// each.
var (
	OddLanes   = []string{"a", "b", "c", "old"}
	OddObjects = []string{"o/r#1", "o/r#2", "o/s#1"}
)

// RandomWithOddLines is like Random, but mixes in the lines that people write by mistake, or when they step in for
// another lane: repeats, presumed repositories, renamed lanes, takeovers and lines with no valid date.
func RandomWithOddLines(random *rand.Rand, lines int) string {
	pick := func(items ...string) string { return items[random.IntN(len(items))] }
	var story []string
	for line := range strings.Lines(Random(random, lines)) {
		story = append(story, strings.TrimSuffix(line, "\n"))
		if line[0] != '-' {
			continue
		}
		when, _, _ := strings.Cut(line, " ")
		lane, number := pick("a", "b", "c", "d", "old", "B"), pick("1", "1", "2", "01")
		who, pr := pick(when, when, when, "41T00:00", "9000h")+" "+lane+" ", "PR #"+number
		mains := pick("o/r main", "o/s main and o/r main", "o/r master", "o/s master and o/r master", "into r main", "r main", "was/r main")
		into := pick("", " into o/r main", " into o/r main", " into o/s main", " into o/r master", " into r main")
		story = append(story, pick(
			story[len(story)-1], story[len(story)-1],
			who+pick("[HOLD] ", "[HOLD] ", "[HOLD RELEASED] ")+mains,
			who+"[LANDING] "+pr+into, who+"[LANDED] "+pr+into+pick("", "", " → recorded late"),
			who+pick("TAKEOVER", "OPENED", "LANDED", "CLOSED", "WITHDRAWN")+" "+pick("o/r#", "o/s#", "https://github.com/o/r/pull/")+number,
			"LANES.md: "+pick("LANDING", "LANDED")+" — lane "+lane+", "+pr+into,
			"LANES.md: HOLD — lane "+lane+": "+mains,
		))
	}
	return strings.Join(story, "\n") + "\n"
}

// OddTeam returns a random story, made by RandomWithOddLines from the seed. It has one register or, for every third
// seed, two.
func OddTeam(seed int) string {
	random, lines := rand.New(rand.NewPCG(uint64(seed), 38)), 10+seed%4*15
	if seed%3 < 2 {
		return RandomWithOddLines(random, lines)
	}
	return Team(map[string]string{"dana": RandomWithOddLines(random, lines), "eli": RandomWithOddLines(random, lines)})
}

var laneListPattern = regexp.MustCompile(`(?:(?:dana|eli)/)?\b(?:[a-d]|old)\b(?: \([^()]*\))?(?:(?:, | and )(?:(?:dana|eli)/)?(?:[a-d]|old)\b(?: \([^()]*\))?)+`)

// RepeatedLane searches a command's output about a story from RandomWithOddLines for a list that names a lane twice,
// such as "a, b and a". It returns the list, or the empty string if there is none.
func RepeatedLane(text string) string {
	for _, list := range laneListPattern.FindAllString(text, -1) {
		names := strings.Fields(laneSeparatorPattern.ReplaceAllString(list, " "))
		if len(lists.WithoutRepeats(names)) < len(names) {
			return list
		}
	}
	return ""
}

var laneSeparatorPattern = regexp.MustCompile(`\([^()]*\)|, | and `)
