package reads

import (
	"fmt"
	"strings"
	"testing"

	"lanes-index/internal/fault"
	"lanes-index/internal/testbed"
	"lanes-index/internal/testbed/story"
)

// These tests cover the reads of several registers, with answers worked out from the manual. Package command has the
// wider tests, which check "The law of several registers" in docs/architecture.md.

// twoPeopleStory has two registers that each have a lane kiln-1, and both of those lanes claim the same issue.
const twoPeopleStory = `
	@dana repos.tsv: kiln\tacme/kiln
	@dana 08:00 kiln-1 STARTED → home kiln
	@dana 08:01 kiln-1 CLAIMED acme/kiln#20
	@dana 08:02 kiln-1 OPENED acme/kiln#21 ← acme/kiln#20
	@dana 09:00 kiln-1 PAUSED
	@eli 07:00 lead [HOLD] acme/kiln main
	@eli 10:00 lead RULED → acme/kiln#21 — wait for legal
	@eli 10:30 kiln-1 CLAIMED kiln#020`

func TestAHoldInTwoRegistersIsAConflict(t *testing.T) {
	const both = "dana|kiln-1|true\neli|kiln-1|true"
	story.Expect(t, "dana|kiln-1|true\ndana|kiln-1|false\neli|kiln-1|true", answerTable(Holds{}.Ask, "Register Lane Conflict")(t, twoPeopleStory))
	story.Expect(t, "eli|kiln-1|true", answerTable(Holds{Lane: "ELI/kiln-1"}.Ask, "Register Lane Conflict")(t, twoPeopleStory))
	story.Expect(t, both, answerTable(Who{"acme/kiln#20"}.Ask, "Register Lane Conflict")(t, twoPeopleStory))
	story.Expect(t, "dana/kiln-1\neli/kiln-1", answerTable(Attention{Kind: "collision"}.Ask, "Lane")(t, twoPeopleStory))
	story.Expect(t, "acme/kiln#20 by dana/kiln-1, eli/kiln-1 (conflict)", []string{answerTo(t, Who{"kiln#20"}.Ask, twoPeopleStory).Verdict.Detail()})
}

func TestABriefHasWhatOtherRegistersWrote(t *testing.T) {
	b := answerTo(t, Brief{Lane: "dana/kiln-1"}.Ask, twoPeopleStory).Items[0]
	story.Expect(t, "eli/lead|acme/kiln#21 — wait for legal", story.Table(b.Rulings, "Lane Text"))
	story.Expect(t, "eli/kiln-1|CLAIMED", story.Table(b.Events, "Lane Verb"))
	story.Expect(t, "eli/lead|HOLD", story.Table(b.Landings, "Lane Kind"))
	story.Expect(t, "long-freeze\ncollision", story.Table(b.Incidents, "Kind"))
	story.Expect(t, "long-freeze\ncollision", answerTable(Incidents{Lane: "dana/kiln-1"}.Ask, "Kind")(t, twoPeopleStory))
	story.Expect(t, "eli/lead", story.Table(answerTo(t, Show{What: "acme/kiln#20"}.Ask, twoPeopleStory).Items[0].Rulings, "Lane"))
	onlyARuling := "@dana 11:00 a CLAIMED o/r#1\n@eli 11:00 lead RULED → o/r#1 — wait"
	story.Expect(t, "eli/lead", story.Table(answerTo(t, Digest{Repo: "o/r"}.Ask, onlyARuling).Items[0].Rulings, "Lane"))
}

func TestNotesAddUp(t *testing.T) {
	const inEach = "@dana row x LIVE\n@eli row x LIVE\n08:00 a CLAIMED o/r#1\n09:00 b TAKEOVER o/r#1\n09:30 b RELEASED o/r#1\n10:00 a [LANDED] PR #2"
	story.Expect(t, "2 more to tidy, which block nobody; --all lists them", answerTable(Incidents{}.Ask, "Kind")(t, inEach))
	story.Expect(t, "2|2", story.Table(answerTo(t, Report{}.Ask, inEach).Notes, "Count Part"))
	// A LANDED with no repository is matched only by its own lane's LANDING.
	story.Expect(t, "1|1", story.Table(answerTo(t, Report{}.Ask, inEach+"\n@dana 11:00 a [LANDING] PR #2 into o/r main").Notes, "Count Part"))
}

// errorText asks a question of a story, and returns the kind and the message of the error.
func errorText[T any](t *testing.T, question Question[T], text string) string {
	t.Helper()
	_, err := question(t.Context(), viewOfStory(text))
	return fmt.Sprint(fault.KindOf(err), ": ", err)
}

func TestANameThatMeansSeveralThingsIsRefused(t *testing.T) {
	const disputed = "@dana repos.tsv: app\\tone/app\n@eli repos.tsv: app\\ttwo/app\n11:00 a CLAIMED app#1"
	story.Expect(t, `
		bad-input: kiln-1 fits several lanes; type one of dana/kiln-1, eli/kiln-1
		bad-input: kiln-1 fits several lanes; type one of dana/kiln-1, eli/kiln-1
		not-found: unknown lane, repository or session eli/kiln-2; did you mean eli/kiln-1?
		not-found: unknown lane dana/lead; did you mean eli/lead?
		bad-input: the registers' aliases take app#1 to different repositories; type one of one/app#1, two/app#1
		bad-input: the registers' aliases take app to different repositories; type one of one/app, two/app`, []string{
		errorText(t, Show{What: "kiln-1"}.Ask, twoPeopleStory), errorText(t, Brief{Lane: "kiln-1"}.Ask, twoPeopleStory),
		errorText(t, Show{What: "eli/kiln-2"}.Ask, twoPeopleStory), errorText(t, Holds{Lane: "dana/lead"}.Ask, twoPeopleStory),
		errorText(t, Who{"app#1"}.Ask, disputed), errorText(t, Holds{Repo: "app"}.Ask, disputed),
	})
}

func TestAFilterFindsALaneThatOnlyWroteInLanesMD(t *testing.T) {
	story.Expect(t, "dana/a\neli/a", answerTable(Timeline{Lane: "a"}.Ask, "Lane")(t, "@dana 08:00 a NOTED\n@eli 09:00 a [HOLD] o/r main"))
}

func TestAliasesLeadThroughSeveralRegisters(t *testing.T) {
	const renamed = `
		@dana repos.tsv: app\to/old
		@eli repos.tsv: o/old\tO/New
		@dana 11:00 a [HOLD] app main
		@eli 11:50 b [LANDING] PR #1 into o/new main
		@fay 11:51 c [LANDING] PR #2 into app main`
	story.Expect(t, "eli/b|o/new\nfay/c|O/New\ndana/a|O/New", answerTable(Landings{Repo: "app"}.Ask, "Lane Repo")(t, renamed))
	story.Expect(t, "eli/b\nfay/c", answerTable(Attention{Kind: "landing-in-freeze"}.Ask, "Lane")(t, renamed))
}

func TestNothingIsFreeWhileARegisterIsLeftOut(t *testing.T) {
	view := viewOfStory(twoPeopleStory + "\n@dana 11:00 a NOTED o/r#1\n@dana 11:00 a CLOSED o/r#1 → o/r#2")
	view.LeftOut = []LeftOut{{Source: "register:acme/fay"}}
	card := func(what string) string {
		answer, err := AskWithNotes(t.Context(), view, Show{What: what}.Ask)
		testbed.Must(t, err)
		return fmt.Sprint(answer.Items[0].State, "|", story.Table(answer.Items[0].Linked, "Verdict"), "|", answer.Incomplete)
	}
	story.Expect(t, `
		UNKNOWN|[UNKNOWN]|true
		HELD|[HELD]|false
		not known to be frozen|[]|false
		frozen|[]|false`, []string{card("o/r#1"), card("kiln#21"), card("o/r"), card("kiln")})
	digest, err := Digest{}.Ask(t.Context(), view)
	testbed.Must(t, err)
	brief, err := Brief{Lane: "a"}.Ask(t.Context(), view)
	testbed.Must(t, err)
	story.Expect(t, strings.Repeat("register:acme/fay, which is left out\n", 2), append(digest.Items[0].Unread, brief.Items[0].Unread...))
}

func TestATreeIsOfTheRegisterThatIsOnItsWorkstation(t *testing.T) {
	const text = `
		@dana LANES.md: | ` + "`a`" + ` | - | Heron / x | - | - | - | ENDED |
		@eli 11:00 a ENDED
		@eli 11:00 b ENDED`
	tree := func(lane, workstation string) Worktree {
		return Worktree{Workstation: workstation, Lane: lane, Dirty: new(int64(1))}
	}
	found := func(trees ...Worktree) []string {
		return answerTable(Incidents{Trees: &Trees{Items: trees, Workstations: []string{"Heron", "Osprey"}}}.Ask, "Lanes")(t, text)
	}
	story.Expect(t, "dana/a", found(tree("a", "heron.local")))
	story.Expect(t, "eli/a", found(tree("a", "Osprey")))
	story.Expect(t, "eli/b", found(tree("b", "Heron"), tree("a", "Swift")))
}
