package reads

import (
	"encoding/json"
	"strings"
	"testing"

	"lanes-index/internal/fault"
	"lanes-index/internal/incident"
	"lanes-index/internal/lists"
	"lanes-index/internal/reads/team"
	"lanes-index/internal/testbed"
	"lanes-index/internal/testbed/story"
)

// These tests cover the reads in a member's view, with answers worked out from the manual. Package command has the
// wider tests, which check "The law of several registers" in docs/architecture.md.

// clashingRegistersStory has two registers that claim the same issue. A lane in bo's register is also landing a pull
// request in a repository that a lane in ana's has frozen.
const clashingRegistersStory = `
	@ana 06:00 lead [HOLD] acme/kiln main
	@ana 10:00 kiln-1 CLAIMED acme/kiln#7
	@ana 01:00 dock-1 CLAIMED acme/dock#1
	@ana 11:00 dock-1 [HOLD] acme/dock main
	@ana 11:10 dock-1 [LANDING] PR #2 into acme/dock main
	@ana 11:20 dock-1 [LANDED] PR #2
	@bo 10:30 kiln-1 CLAIMED acme/kiln#7
	@bo 11:50 kiln-2 [LANDING] PR #9 into acme/kiln main`

// memberView returns a view of a story's registers, as the member with the given name sees them.
func memberView(name, text string) *View {
	view := viewOfStory(text)
	view.Member = view.Registers.Of(story.Source(name))
	team.SetViewingMember(view.Member, view.Registers)
	return view
}

// answerTableInView asks a question of a view. It returns a line with the named fields of each item, and then a line
// for each note.
func answerTableInView[T any](t *testing.T, view *View, question Question[T], fields string) []string {
	t.Helper()
	answer, err := AskWithNotes(t.Context(), view, question)
	testbed.Must(t, err)
	return append(story.Table(answer.Items, fields), lists.Map(answer.Notes, Note.String)...)
}

func TestAMemberSeesWhatConcernsIt(t *testing.T) {
	bo := memberView("bo", clashingRegistersStory)
	story.Expect(t, `
		long-freeze|ana/lead|kiln-2 (landing #9)
		collision|ana/kiln-1,kiln-1|
		landing-in-freeze|kiln-2,ana/lead|
		1 more incident(s) concern only other registers; --source all lists them`, answerTableInView(t, bo, Incidents{}.Ask, "Kind Names Blocks"))
	story.Expect(t, "kiln-1|true", answerTableInView(t, bo, Holds{}.Ask, "PresentLane Conflict"))
	story.Expect(t, "ana/kiln-1\nkiln-1", answerTableInView(t, bo, Holds{Repo: "acme/kiln"}.Ask, "PresentLane"))
	story.Expect(t, "LANDING|kiln-2\n2 landing(s) or freeze(s) of other registers are open; --repo or --source all lists them", answerTableInView(t, bo, Landings{}.Ask, "Kind Lane"))
	story.Expect(t, "collision|kiln-1\nlanding-in-freeze|kiln-2", answerTableInView(t, bo, Attention{}.Ask, "Kind Lane"))
	story.Expect(t, "frozen", answerTableInView(t, bo, Show{What: "acme/kiln"}.Ask, "State"))
	story.Expect(t, "acme/kiln|1|0|21600", answerTableInView(t, bo, Report{}.Ask, "Name Claims Landed Frozen"))
	digest, err := Digest{}.Ask(t.Context(), bo)
	testbed.Must(t, err)
	if got := digest.Items[0]; len(got.Incidents) != 3 || len(got.Repos)+len(got.Freezes) > 0 || got.Register != bo.Member {
		t.Errorf("the digest is not the member's: %+v", got)
	}
}

func TestAnIncidentIsFoundByItsIDInAnyView(t *testing.T) {
	id := answerTo(t, Incidents{Kind: "stale-claim"}.Ask, clashingRegistersStory).Items[0].ID
	story.Expect(t, "stale-claim|ana/dock-1", answerTableInView(t, memberView("bo", clashingRegistersStory), Incidents{ID: id}.Ask, "Kind Names"))
	story.Expect(t, "", answerTableInView(t, memberView("ana", clashingRegistersStory), Incidents{ID: id[:len(id)-1]}.Ask, "Kind"))
}

func TestALaneThatIsLandingHasThatRepositorysFreezeInItsWay(t *testing.T) {
	brief, err := Brief{Lane: "kiln-2"}.Ask(t.Context(), memberView("bo", clashingRegistersStory))
	testbed.Must(t, err)
	story.Expect(t, "HOLD|ana/lead", story.Table(brief.Items[0].Landings, "Kind Lane"))
}

func TestAYoungFreezeIsInTheWayBeforeItIsAnIncident(t *testing.T) {
	const text = `
		@ana 11:30 lead [HOLD] o/r main
		@ana 11:30 lead OPENED o/s#1
		@ana 11:00 idle [HOLD] o/t main
		@ana 11:00 other OPENED o/t#1
		@bo 11:00 a OPENED o/r#2
		@bo 11:55 b [LANDING] PR #3 into o/s main`
	overview, err := Incidents{}.Overview(t.Context(), memberView("bo", text))
	testbed.Must(t, err)
	story.Expect(t, "ana/lead|o/r||a (PR #2)\nb|o/s|3|ana/lead (PR #1)", story.Table(overview.Items[0].Obstructions, "PresentLane Repo PR Blocks"))
	story.Expect(t, "", story.Table[incident.Incident](overview.Items[0].Incidents, "Kind"))
}

func TestABareNameMeansTheMembersLaneAndALabelPicksTheRegister(t *testing.T) {
	bo := memberView("bo", clashingRegistersStory)
	bo.LeftOut = []LeftOut{{Source: story.Source("cy")}}
	for typed, want := range map[string]string{"kiln-1": "kiln-1|bo", "bo/kiln-1": "kiln-1|bo", "ana/kiln-1": "ana/kiln-1|ana"} {
		story.Expect(t, want, answerTableInView(t, bo, Show{What: typed}.Ask, "Name Register"))
	}
	for typed, mayBeLeftOut := range map[string]bool{"dock-1": false, "cy/dock-1": true} {
		_, err := Brief{Lane: typed}.Ask(t.Context(), bo)
		if fault.KindOf(err) != fault.NotFound || bo.MayBeLeftOut(err) != mayBeLeftOut {
			t.Errorf("brief %s: %v, and it may be left out: %v", typed, err, bo.MayBeLeftOut(err))
		}
	}
	everyone := viewOfStory(clashingRegistersStory)
	everyone.Home = everyone.Registers.Of(story.Source("bo"))
	story.Expect(t, "bo/kiln-1", answerTableInView(t, everyone, Brief{Lane: "kiln-1"}.Ask, "Lane"))
	story.Expect(t, "kiln-1|bo", answerTableInView(t, everyone, Show{What: "kiln-1"}.Ask, "Name Register"))
	story.Expect(t, "ana/dock-1", answerTableInView(t, everyone, Brief{Lane: "dock-1"}.Ask, "Lane"))
}

func TestLanesOfOtherRegistersHaveLabelsInJSON(t *testing.T) {
	who, err := Who{"o/r#1"}.Ask(t.Context(), memberView("bo", "@ana 09:00 a CLAIMED o/r#1\n@ana 10:00 b TAKEOVER o/r#1\n@bo 11:00 a CLAIMED o/r#1"))
	testbed.Must(t, err)
	text, err := json.Marshal(who.Items)
	testbed.Must(t, err)
	var items []struct {
		Lane        string
		DisplacedBy []string `json:"displaced_by"`
	}
	testbed.Must(t, json.Unmarshal(text, &items))
	story.Expect(t, "ana/a|ana/b\na|\nana/b|", story.Table(items, "Lane DisplacedBy"))
}

func TestFreeIsUnknownOnlyWhereAnAliasDiffers(t *testing.T) {
	bo := memberView("bo", clashingRegistersStory)
	bo.Home, bo.Differing = bo.Member, []DifferingAlias{{Alias: "dock", Here: "acme/dock"}}
	for object, want := range map[string]string{"acme/dock#5": "UNKNOWN", "acme/kiln#5": "FREE", "acme/dock#1": "HELD"} {
		answer, err := AskWithNotes(t.Context(), bo, Who{object}.Ask)
		testbed.Must(t, err)
		if answer.Verdict.Word != want || answer.Incomplete != (want == "UNKNOWN") || !strings.Contains(answer.Notes[0].String(), `'%s\t%s\n' dock acme/dock >> lanes/repos.tsv`) {
			t.Errorf("%s is %s, want %s, with the notes %v", object, answer.Verdict.Word, want, answer.Notes)
		}
	}
}
