package command

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"lanes-index/internal/config"
	"lanes-index/internal/ident"
	"lanes-index/internal/lists"
	"lanes-index/internal/reads"
	"lanes-index/internal/record"
	"lanes-index/internal/testbed"
	"lanes-index/internal/testbed/story"
	"lanes-index/internal/testbed/synced"

	gocmp "github.com/google/go-cmp/cmp"
)

// printedItem is one item of a read's JSON list, as another program would decode it.
type printedItem struct {
	Source        *string
	Lane          string
	Lanes, Blocks []string

	// text is the item's whole JSON, without labels.
	text string
}

// itemsOf runs a command line on the view, and returns the items of its JSON list along with the reply.
func itemsOf(t *testing.T, view *reads.View, line string) ([]printedItem, Reply) {
	t.Helper()
	reply, err := replyTo(t, view, line)
	testbed.Must(t, err)
	text, err := json.Marshal(reply.JSON)
	testbed.Must(t, err)
	var raw []json.RawMessage
	testbed.Must(t, json.Unmarshal(text, &raw))
	return lists.Map(raw, func(one json.RawMessage) (item printedItem) {
		testbed.Must(t, json.Unmarshal(one, &item))
		item.text = labelPattern.ReplaceAllString(string(one), "")
		return item
	}), reply
}

// viewComparison compares one member's view with the team's view. It learns which register an item belongs to only from
// the item's JSON.
type viewComparison struct {
	t                     *testing.T
	memberName, storyText string
	memberView, teamView  *reads.View
}

func (c viewComparison) expectSame(line string, want, got any) {
	c.t.Helper()
	if diff := gocmp.Diff(want, got); diff != "" {
		c.t.Fatalf("%s of %s (-team +member):\n%s\nof\n%s", line, c.memberName, diff, c.storyText)
	}
}

// expectTeamsAnswer checks that the member's view answers as the team's view does. teamLine and memberLine are the
// command lines that ask each view the same question, such as "show bo/kiln-1" and "show kiln-1".
func (c viewComparison) expectTeamsAnswer(teamLine, memberLine string) {
	want, _ := comparableOutput(c.t, c.teamView, teamLine, nil)
	got, _ := comparableOutput(c.t, c.memberView, memberLine, nil)
	want.Nothing, got.Nothing = "", ""
	c.expectSame(memberLine, want, got)
}

// expectPartOfTeamsAnswer runs a command line on both views. It checks that the member's view lists exactly those of
// the team's items for which concerns returns true. It returns the member's reply, how many of the team's items that
// reply lacks, and how many of the reply's items do not belong to the member's register.
func (c viewComparison) expectPartOfTeamsAnswer(line string, concerns func(printedItem) bool) (reply Reply, lacking, ofOthers int) {
	all, _ := itemsOf(c.t, c.teamView, line)
	shown, reply := itemsOf(c.t, c.memberView, line)
	texts := func(items []printedItem) []string {
		return lists.Map(items, func(item printedItem) string { return item.text })
	}
	c.expectSame(line, texts(lists.Where(all, concerns)), texts(shown))
	return reply, len(all) - len(shown), len(shown) - len(lists.Where(shown, c.belongsToMember))
}

func (c viewComparison) belongsToMember(item printedItem) bool {
	return record.Value(item.Source) == story.Source(c.memberName)
}

// concernsMember reports whether an item belongs to the member's register, or names or blocks one of the member's
// lanes.
func (c viewComparison) concernsMember(item printedItem) bool {
	return c.belongsToMember(item) || slices.ContainsFunc(append(item.Lanes, item.Blocks...), func(lane string) bool { return strings.HasPrefix(lane, c.memberName+"/") })
}

// expectOnlyOthersLabelled checks that the member's view writes another register's lane with its label, as ana/kiln-1,
// and the member's own lane without one. The command line should use --repo, so that the answer includes the lanes of
// other registers.
func (c viewComparison) expectOnlyOthersLabelled(line string) {
	items, _ := itemsOf(c.t, c.memberView, line)
	for _, item := range items {
		owner, _, isLabelled := strings.Cut(item.Lane, "/")
		if isLabelled == c.belongsToMember(item) || isLabelled && story.Source(owner) != *item.Source {
			c.t.Fatalf("%s of %s calls a lane of %s %s", line, c.memberName, *item.Source, item.Lane)
		}
	}
}

// checkAllReads compares the member's view with the team's view on many command lines. It returns how many of the
// incidents that the member sees do not belong to the member's register alone.
func (c viewComparison) checkAllReads() (shared int) {
	for _, line := range []string{
		"who acme/widget#3", "who acme/mill#2", "show acme/widget#1", "show acme/mill#4", "show acme/widget", "show acme/mill",
		"holds --repo acme/widget", "landings --repo acme/mill", "brief --repo acme/widget --since 30h",
	} {
		c.expectTeamsAnswer(line, line)
	}
	states, err := c.teamView.States(c.t.Context())
	testbed.Must(c.t, err)
	for lane := range states {
		typed := strings.TrimPrefix(lane.String(), c.memberName+"/")
		c.expectTeamsAnswer("brief "+lane.String(), "brief "+typed)
		c.expectTeamsAnswer("show "+lane.String(), "show "+typed)
	}
	for _, line := range []string{"attention", "holds", "landings", "report --since 30h --by lane", "report --since 30h --by pr"} {
		c.expectPartOfTeamsAnswer(line, c.belongsToMember)
	}
	c.expectPartOfTeamsAnswer("report --since 30h --by collision", c.concernsMember)
	c.expectOnlyOthersLabelled("holds --repo acme/widget")
	c.expectOnlyOthersLabelled("landings --repo acme/widget")
	reply, lacking, shared := c.expectPartOfTeamsAnswer("incidents --all", c.concernsMember)
	counted := lists.Where(reply.Notes, func(note reads.Note) bool { return note.Kind == reads.OthersHaveIncidents })
	c.expectSame("the note of incidents", lacking, append(counted, reads.Note{})[0].Count)
	return shared
}

func TestAMembersViewIsPartOfTheTeams(t *testing.T) {
	t.Parallel()
	// The first few seeds are read through SQLite or Postgres. The rest are read from the files, which is far quicker.
	const seeds, throughStores = 12, 4
	var shared atomic.Int64
	t.Cleanup(func() {
		if shared.Load() < seeds {
			t.Errorf("the members saw only %d incidents that were not theirs alone", shared.Load())
		}
	})
	for seed := range seeds {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			text := story.RandomAcrossRegisters(rand.New(rand.NewPCG(uint64(seed), 39)), 100-seed%3*25, seed/2%2 == 1)
			members := func(team *reads.View) []string {
				return lists.Map(team.Registers, func(r *ident.Register) string { return r.Short })
			}
			if seed >= throughStores {
				for _, name := range members(synced.ViewOfFiles(text)) {
					shared.Add(int64(viewComparison{t, name, text, synced.MemberViewOfFiles(text, name), synced.ViewOfFiles(text)}.checkAllReads()))
				}
				return
			}
			index, _ := synced.Index(t, []string{config.SQLite, config.Postgres}[seed%2], text, story.Now)
			synced.Read(t, index, func(team *reads.View) {
				for _, name := range members(team) {
					memberIndex, err := index.WithSource(name)
					testbed.Must(t, err)
					synced.Read(t, memberIndex, func(member *reads.View) {
						shared.Add(int64(viewComparison{t, name, text, member, team}.checkAllReads()))
					})
				}
			})
		})
	}
}

// collisionStory has two registers, ana and bo, whose lanes claim the same issue. bo also starts a landing during ana's
// freeze.
const collisionStory = `
	@ana 06:00 lead [HOLD] acme/kiln main for the upgrade
	@ana 10:00 kiln-1 CLAIMED acme/kiln#7
	@ana 01:00 dock-1 CLAIMED acme/dock#1
	@bo 10:30 kiln-1 CLAIMED acme/kiln#7
	@bo 11:50 kiln-2 [LANDING] PR #9 into acme/kiln main`

// textForBo returns the text of a read, in a member's view or the team's, for a reader whose toolkit writes to the
// register bo.
func textForBo(t *testing.T, view *reads.View, line string) string {
	t.Helper()
	bo := view.Registers.Of(story.Source("bo"))
	bo.Local, bo.Guarded = true, view.Member == nil
	reply, err := replyTo(t, view, line)
	testbed.Must(t, err)
	return textOf(t, reply)
}

func TestAListHasOnlyTheCommandsThatItsReaderCanRun(t *testing.T) {
	t.Parallel()
	for name, view := range map[string]*reads.View{"member": synced.MemberViewOfFiles(collisionStory, "bo"), "team": synced.ViewOfFiles(collisionStory)} {
		incidents, err := reads.Incidents{Kind: "collision"}.Ask(t.Context(), view)
		testbed.Must(t, err)
		id := incidents.Items[0].ID
		release := func(keeper string) string {
			return "LANES_LANE=kiln-1 LANES_SESSION=" + story.Session + " lanes-edit.sh release 'acme/kiln#7' 'kept by " + keeper + "/kiln-1 (remedy)'\n"
		}
		for _, line := range []string{"incidents", "brief bo/kiln-1"} {
			text := textForBo(t, view, line)
			for part, want := range map[string]bool{
				"  " + release("ana"): true, release("bo"): false, "remote get-url": false,
				"It is otherwise for ana to mend: lanes-index incidents " + id + " --source all\n": true,
			} {
				if strings.Contains(text, part) != want {
					t.Errorf("%s in the %s's view has %q: %v, want %v\n%s", line, name, part, !want, want, text)
				}
			}
		}
		if text := textForBo(t, view, "incidents "+id); !strings.Contains(text, "false; }; } && "+release("bo")) || !strings.Contains(text, "ana/lanes/log/kiln-1.md:1") {
			t.Errorf("the whole incident in the %s's view lacks the checked command or its line:\n%s", name, text)
		}
	}
}
