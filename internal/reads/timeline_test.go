package reads

import (
	"testing"

	"lanes-index/internal/testbed"
	"lanes-index/internal/testbed/story"
)

func TestTimelineKeepsTheLatest(t *testing.T) {
	items := answerTo(t, Timeline{Limit: new(2)}.Ask, "08:00 a NOTED\n10:00 a NOTED\n09:00 b NOTED").Items
	story.Expect(t, "09:00\n10:00", story.Table(items, "UTC"))
}

func TestALandingInTwoFilesIsToldOnce(t *testing.T) {
	items := answerTo(t, Timeline{}.Ask, `
		08:00 a LANDING o/r#1
		08:10 a [LANDING] PR #1 into o/r main
		09:00 a LANDED o/r#1
		09:11 a [LANDED] PR #1`).Items
	story.Expect(t, "08:00|LANDING\n09:00|LANDED\n09:11|LANDED", story.Table(EachLandingOnce(items), "UTC Verb"))
}

func TestAnObjectsHistoryKeepsFileOrder(t *testing.T) {
	const text = `
		08:00 b NOTED o/r#1
		09:00 a CLAIMED o/r#1
		08:59 a RELEASED o/r#1`
	story.Expect(t, "NOTED\nCLAIMED\nRELEASED", story.Table(answerTo(t, Show{What: "o/r#1"}.Ask, text).Items[0].Events, "Verb"))
	story.Expect(t, "RELEASED", story.Table(answerTo(t, Timeline{Object: "o/r#1", Limit: new(1)}.Ask, text).Items, "Verb"))
}

func TestTimelineTakesANameOutOfWhatItWasPastedWith(t *testing.T) {
	view := viewOfStory("08:00 a CLAIMED o/r#1\n08:01 a CLAIMED o/r#2\n08:02 a CLAIMED o/r#2.")
	for question, want := range map[*Timeline]string{
		{Object: "(o/r #1)."}: "o/r#1", {Object: "o/r#2."}: "o/r#2.", {Object: "“o/r#2”", Lane: "`a`", Repo: "o/r,"}: "o/r#2",
	} {
		answer, err := question.Ask(t.Context(), view)
		testbed.Must(t, err)
		story.Expect(t, want, story.Table(answer.Items, "Object"))
	}
}

func TestSearchTakesCurlyQuotesForStraightOnes(t *testing.T) {
	view := viewOfStory("08:00 a NOTED — don't wait\n08:01 a NOTED — don’t wait\n08:02 a NOTED — do not wait")
	for _, words := range [][]string{{"don't"}, {"don’t"}, {"“don’t", "wait”"}, {"‘don’t’"}} {
		answer, err := Search{Words: words}.Ask(t.Context(), view)
		testbed.Must(t, err)
		story.Expect(t, "1\n2", story.Table(answer.Items, "Ordinal"))
	}
}

func TestWhoAndShowTakeAnObjectOutOfWhatItWasPastedWith(t *testing.T) {
	view := viewOfStory("08:00 a CLAIMED o/r#1\n08:02 b CLAIMED o/r#1.")
	for pasted, want := range map[string]string{"“o/r#1”": "a", "(o/r #1),": "a", "o/r#1.": "b"} {
		who, err := Who{pasted}.Ask(t.Context(), view)
		testbed.Must(t, err)
		card, err := Show{What: pasted}.Ask(t.Context(), view)
		testbed.Must(t, err)
		story.Expect(t, want+"\n"+want, story.Table(append(who.Items, card.Items[0].Holds...), "Lane"))
	}
}
