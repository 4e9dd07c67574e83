package reads

import (
	"testing"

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
	story.Expect(t, "08:00|LANDING\n09:00|LANDED\n09:11|LANDED", story.Table(Once(items), "UTC Verb"))
}

func TestAnObjectsHistoryKeepsFileOrder(t *testing.T) {
	const text = `
		08:00 b NOTED o/r#1
		09:00 a CLAIMED o/r#1
		08:59 a RELEASED o/r#1`
	story.Expect(t, "NOTED\nCLAIMED\nRELEASED", story.Table(answerTo(t, Show{What: "o/r#1"}.Ask, text).Items[0].Events, "Verb"))
	story.Expect(t, "RELEASED", story.Table(answerTo(t, Timeline{Object: "o/r#1", Limit: new(1)}.Ask, text).Items, "Verb"))
}
