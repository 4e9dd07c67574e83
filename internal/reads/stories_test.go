package reads

import (
	"testing"

	"lanes-index/internal/testbed/story"
)

func TestABareNameCountsUnderTheRepositoryThatOtherLinesName(t *testing.T) {
	const text = `
		05:00 c OPENED acme/kiln#22
		08:00 c [LANDING] PR #22 into kiln main
		09:00 c [LANDED] PR #22
		05:00 b OPENED acme/mint#2
		06:00 d [HOLD] mint main`
	story.Expect(t, "acme/kiln|1|0\nacme/mint|0|21600", answerTable(Report{}.Ask, "Name Landed Frozen")(t, text))
	story.Expect(t, "acme/kiln#22|10800|3600", answerTable(Report{Repo: "acme/kiln"}.Pulls, "Name Review Landing")(t, text))
	story.Expect(t, "landed by c", []string{answerTo(t, Show{What: "acme/kiln#22"}.Ask, text).Items[0].Outcome.String()})
	story.Expect(t, "kiln#22", answerTable(Report{}.Pulls, "Name")(t, text+"\n05:00 e OPENED other/kiln#9"))
}

func TestAFreezeBlocksNoPullRequestThatIsOver(t *testing.T) {
	story.Expect(t, "c (PR #23)", answerTable(Incidents{Kind: "long-freeze"}.Ask, "Blocks")(t, `
		01:00 a OPENED o/r#21
		02:00 b [LANDING] PR #21 into o/r main
		03:00 b [LANDED] PR #21
		01:00 d OPENED o/r#22
		03:00 b CLOSED o/r#22
		01:00 c OPENED o/r#23
		06:00 f [HOLD] o/r main`))
}

func TestALandingThatWasLeftBehindSaysWhatBecameOfIt(t *testing.T) {
	const text = `
		08:00 c [LANDING] PR #22 into kiln main
		09:00 b [LANDED] PR #22 into acme/kiln main
		09:00 b NOTED acme/kiln#22
		10:00 f [HOLD] acme/kiln main`
	card := answerTo(t, Show{What: "acme/kiln#22"}.Ask, text).Items[0]
	story.Expect(t, "stale\nalready landed", card.Troubles)
	story.Expect(t, "landing-in-freeze\nstale-landing", story.Table(card.Attention, "Kind"))
	story.Expect(t, "it is landing PR #22 into a main that f has frozen; it is presumed that both mean acme/kiln, as the toolkit sees it; the pull request was landed by b",
		answerTable(Attention{Kind: "landing-in-freeze"}.Ask, "Detail")(t, text))
}
