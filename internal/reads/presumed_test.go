package reads

import (
	"fmt"
	"strings"
	"testing"

	"lanes-index/internal/finding"
	"lanes-index/internal/lists"
	"lanes-index/internal/testbed/story"
)

func TestALandingAndAFreezeMeetAsAPersonWouldReadThem(t *testing.T) {
	const wantIncident = "landing-in-freeze|acme/mint|acme/mint#3|b,a"
	var cases []story.Case
	for _, c := range [][3]string{
		{"acme/mint main", "into mint main", wantIncident},
		{"acme/mint master", "into acme/mint main", wantIncident},
		{"acme/mint master", "into acme/mint master", wantIncident},
		{"Mint main", "into acme/mint main", wantIncident},
		{"acme/kiln master, until acme/dock main is green", "into kiln main", "landing-in-freeze|acme/kiln|acme/kiln#3|b,a"},
		{"mint main", "into mint main", "landing-in-freeze|mint|mint#3|b,a"},
		{"short master", "into acme/mint main", wantIncident},
		{"acme/mint main", "into older main", wantIncident},
		{"acme/mint main", "into other/mint main", ""},
		{"acme/mint main", "into kiln main", ""},
		{"acme/kiln main, while acme/mint is migrated", "into acme/mint main", ""},
		{"acme/mint release-1.2", "into acme/mint main", ""},
		{"acme/mint main", "into acme/mint release-1.2", ""},
		{"other/short main", "into short main", ""},
	} {
		text := "repos.tsv: short\\tacme/mint\nrepos.tsv: older\\tacme/old\nrepos.tsv: acme/old\\tacme/mint\n11:00 a [HOLD] " + c[0] + "\n11:50 b [LANDING] PR #3 " + c[1]
		cases = append(cases, story.Case{Name: c[0] + " and " + c[1], Story: text, Want: c[2]})
	}
	story.Run(t, answerTable(Incidents{}.Ask, "Kind Repo Objects Lanes"), cases)
}

// bareRepoNameLandingStory has a freeze on acme/mint, and a landing that calls that repository just mint.
const bareRepoNameLandingStory = `
	row a LIVE
	11:00 a [HOLD] acme/mint main
	11:50 b [LANDING] PR #3 into mint main`

// frozenMasterStory has freezes that say master instead of main, so their repositories are only presumed.
const frozenMasterStory = `
	row a LIVE
	06:00 a [HOLD] acme/mint master
	06:01 a [HOLD] acme/kiln master
	11:00 b OPENED acme/mint#3
	11:00 c [QUEUED-HOLD] acme/kiln main`

func TestAnswersSayWhenARepositoryIsPresumed(t *testing.T) {
	story.Expect(t, "b is landing mint#3 into a main that a has frozen; it is presumed that both mean acme/mint",
		answerTable(Incidents{Repo: "acme/mint"}.Ask, "Summary")(t, bareRepoNameLandingStory))
	story.Expect(t, "acme/mint#3|it is landing PR #3 into a main that a has frozen; it is presumed that both mean acme/mint",
		answerTable(Attention{Repo: "acme/mint", Lane: "b"}.Ask, "Object Detail")(t, bareRepoNameLandingStory))
	story.Expect(t, "3|this open LANDING is presumed to be about acme/mint, though the rules read mint in it; to make that certain, add the alias `mint<TAB>acme/mint` to "+
		"lanes/repos.tsv, or end it and write it again with `into acme/mint main`, in a line of its own and whatever the trunk is called", problemsFoundByCheck(t, bareRepoNameLandingStory))
	story.Expect(t, "", problemsFoundByCheck(t, bareRepoNameLandingStory+"\nrepos.tsv: mint\\tacme/mint"))
	story.Expect(t, "", problemsFoundByCheck(t, bareRepoNameLandingStory+"\n11:55 a [HOLD RELEASED]"))
	story.Expect(t, "2|this open HOLD is presumed to be about acme/mint, though the rules read no repository in it; to make that certain, "+
		"end it and write it again with `acme/mint main`, in a line of its own and whatever the trunk is called", problemsFoundByCheck(t, frozenMasterStory))
	story.Expect(t, "acme/mint has been frozen by a for 6 h; the line is presumed to be about acme/mint and acme/kiln|c (queued, presuming acme/kiln) and b (PR #3, presuming acme/mint)",
		answerTable(Incidents{Lane: "c"}.Ask, "Summary Blocks")(t, frozenMasterStory))
}

// problemsFoundByCheck returns the line number and the text of each problem that Check finds in a story.
func problemsFoundByCheck(t *testing.T, text string) []string {
	t.Helper()
	return lists.Map(answerTo(t, Check{}.Ask, text).Items, func(p finding.Problem) string {
		return story.ShortenStamps(fmt.Sprint(p.Ordinal, "|", p.Problem.Problem))
	})
}

func TestNoReadCallsAPresumedFreezeClear(t *testing.T) {
	const note = "the open line of a at lanes/LANES.md:2 is presumed to be about acme/mint, which the rules do not read in it"
	story.Expect(t, note, answerTable(Landings{Repo: "acme/mint"}.Ask, "Kind")(t, frozenMasterStory))
	story.Expect(t, "HOLD|-", answerTable(Landings{}.Ask, "Kind Repo")(t, frozenMasterStory))
	story.Expect(t, "frozen\n"+note, answerTable(Show{What: "acme/mint", Type: RepoSubject}.Ask, "State")(t, frozenMasterStory))
	story.Expect(t, "frozen\n"+note, answerTable(Show{What: "acme/mint"}.Ask, "State")(t, "row a LIVE\n06:00 a [HOLD] acme/mint master"))
	story.Expect(t, "a|HOLD", story.Table(answerTo(t, Brief{Lane: "b"}.Ask, frozenMasterStory).Items[0].Landings, "Lane Kind"))
	story.Expect(t, "the open line of b at lanes/LANES.md:3 is presumed to be about acme/mint#3, which the rules do not read in it",
		answerTable(Who{"acme/mint#3"}.Ask, "Lane")(t, bareRepoNameLandingStory))
	story.Expect(t, "not frozen\n1 open freeze(s) name no repository for certain, and may be about this one; see `lanes-index landings`",
		answerTable(Show{What: "o/r"}.Ask, "State")(t, "11:00 a [HOLD] all of it\n11:00 b CLAIMED o/r#1"))
	if _, err := (Holds{Repo: "mint"}).Ask(t.Context(), viewOfStory(bareRepoNameLandingStory+"\n11:00 c CLAIMED acme/mint#1")); fmt.Sprint(err) != "unknown repository mint; did you mean acme/mint?" {
		t.Errorf("holds --repo mint: %v", err)
	}
}

func TestAMergeInAPresumedFreezeIsTold(t *testing.T) {
	// The landings are in eli's register. Try the freeze in another register, and then in that same one.
	for _, frozenIn := range []string{"@dana ", "@eli "} {
		text := frozenIn + "11:00 a [HOLD] acme/mint master\n" + `
			@eli 11:10 b [LANDING] PR #3 into acme/mint master
			@eli 11:20 b [LANDED] PR #3
			@eli 11:25 b [LANDED] PR #4 into mint main
			@eli 11:30 b [LANDED] PR #5 into other/mint main`
		summaries := lists.Map(answerTable(Incidents{}.Ask, "Summary")(t, text), strings.NewReplacer("dana/", "", "eli/", "").Replace)
		story.Expect(t, `
			b landed acme/mint#3 40 min ago, while a had it frozen; it is presumed that both mean acme/mint
			b landed acme/mint#4 35 min ago, while a had it frozen; it is presumed that both mean acme/mint`, summaries)
	}
}

func TestAReleaseEndsTheFreezeThatAPersonWouldTakeItFor(t *testing.T) {
	const landings = "\n11:50 b [LANDING] PR #1 into acme/kiln main\n11:50 b [LANDING] PR #2 into acme/mint main"
	var cases []story.Case
	for _, c := range [][4]string{
		{"acme/mint master", "acme/kiln main", "acme/mint master", "acme/kiln#1"},
		{"acme/mint main", "acme/kiln main", "mint main", "acme/kiln#1"},
		{"acme/kiln master", "acme/mint master", "acme/mint master", "acme/kiln#1"},
		{"mint main", "kiln main", "acme/mint main", "acme/kiln#1"},
		{"acme/mint master", "mint main", "acme/mint main", ""},
		{"acme/kiln master", "acme/mint master", "it is over", ""},
		{"acme/mint main", "acme/kiln main", "it is over", "acme/mint#2"},
		{"acme/mint master", "acme/mint master", "other/mint main", "acme/mint#2"},
	} {
		text := fmt.Sprintf("11:00 a [HOLD] %s\n11:10 a [HOLD] %s\n11:20 a [HOLD RELEASED] %s", c[0], c[1], c[2])
		cases = append(cases, story.Case{Name: strings.Join(c[:3], ", "), Story: text + landings, Want: c[3]})
	}
	story.Run(t, answerTable(Incidents{}.Ask, "Objects"), cases)
}
