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

// printedItem is one item of a list, as a program reads it.
type printedItem struct {
	Source        *string
	Lane          string
	Lanes, Blocks []string

	text string
}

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
		item.text = labels.ReplaceAllString(string(one), "")
		return item
	}), reply
}

// memberLaw compares one member's view with the team's. It knows whose an item is only from the JSON of the team's view.
type memberLaw struct {
	t            *testing.T
	name, story  string
	member, team *reads.View
}

func (l memberLaw) same(line string, want, got any) {
	l.t.Helper()
	if diff := gocmp.Diff(want, got); diff != "" {
		l.t.Fatalf("%s of %s (-team +member):\n%s\nof\n%s", line, l.name, diff, l.story)
	}
}

// isTheTeamsAnswer takes the same call as each view spells it.
func (l memberLaw) isTheTeamsAnswer(ofTeam, ofMember string) {
	want, _ := call(l.t, l.team, ofTeam, nil)
	got, _ := call(l.t, l.member, ofMember, nil)
	want.Nothing, got.Nothing = "", ""
	l.same(ofMember, want, got)
}

// isPartOfTheTeams returns how many of the team's items it lacks, and how many of its own are not the member's.
func (l memberLaw) isPartOfTheTeams(line string, concerns func(printedItem) bool) (reply Reply, lacking, ofOthers int) {
	all, _ := itemsOf(l.t, l.team, line)
	shown, reply := itemsOf(l.t, l.member, line)
	texts := func(items []printedItem) []string {
		return lists.Map(items, func(item printedItem) string { return item.text })
	}
	l.same(line, texts(lists.Where(all, concerns)), texts(shown))
	return reply, len(all) - len(shown), len(shown) - len(lists.Where(shown, l.isOwn))
}

func (l memberLaw) isOwn(item printedItem) bool {
	return record.Value(item.Source) == story.Source(l.name)
}

func (l memberLaw) namesOrBlocks(item printedItem) bool {
	return l.isOwn(item) || slices.ContainsFunc(append(item.Lanes, item.Blocks...), func(lane string) bool { return strings.HasPrefix(lane, l.name+"/") })
}

// labelsOnlyOthers looks at the lists of a repository, in which the lanes of all registers meet.
func (l memberLaw) labelsOnlyOthers(line string) {
	items, _ := itemsOf(l.t, l.member, line)
	for _, item := range items {
		owner, _, isLabelled := strings.Cut(item.Lane, "/")
		if isLabelled == l.isOwn(item) || isLabelled && story.Source(owner) != *item.Source {
			l.t.Fatalf("%s of %s calls a lane of %s %s", line, l.name, *item.Source, item.Lane)
		}
	}
}

// check returns how many incidents the member sees that are not its own alone.
func (l memberLaw) check() (shared int) {
	for _, line := range []string{
		"who acme/widget#3", "who acme/mill#2", "show acme/widget#1", "show acme/mill#4", "show acme/widget", "show acme/mill",
		"holds --repo acme/widget", "landings --repo acme/mill", "brief --repo acme/widget --since 30h",
	} {
		l.isTheTeamsAnswer(line, line)
	}
	states, err := l.team.States(l.t.Context())
	testbed.Must(l.t, err)
	for lane := range states {
		typed := strings.TrimPrefix(lane.String(), l.name+"/")
		l.isTheTeamsAnswer("brief "+lane.String(), "brief "+typed)
		l.isTheTeamsAnswer("show "+lane.String(), "show "+typed)
	}
	for _, line := range []string{"attention", "holds", "landings", "report --since 30h --by lane", "report --since 30h --by pr"} {
		l.isPartOfTheTeams(line, l.isOwn)
	}
	l.isPartOfTheTeams("report --since 30h --by collision", l.namesOrBlocks)
	l.labelsOnlyOthers("holds --repo acme/widget")
	l.labelsOnlyOthers("landings --repo acme/widget")
	reply, lacking, shared := l.isPartOfTheTeams("incidents --all", l.namesOrBlocks)
	counted := lists.Where(reply.Notes, func(note reads.Note) bool { return note.Kind == reads.OthersHaveIncidents })
	l.same("the note of incidents", lacking, append(counted, reads.Note{})[0].Count)
	return shared
}

// The first few seeds go through each store, and the rest join the files, which is far quicker.
func TestAMembersViewIsPartOfTheTeams(t *testing.T) {
	t.Parallel()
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
			text := story.Cut(rand.New(rand.NewPCG(uint64(seed), 39)), 100-seed%3*25, seed/2%2 == 1)
			members := func(team *reads.View) []string {
				return lists.Map(team.Registers, func(r *ident.Register) string { return r.Short })
			}
			if seed >= throughStores {
				for _, name := range members(synced.Files(text)) {
					shared.Add(int64(memberLaw{t, name, text, synced.Member(text, name), synced.Files(text)}.check()))
				}
				return
			}
			index, _ := synced.Index(t, []string{config.SQLite, config.Postgres}[seed%2], text, story.Now)
			synced.Read(t, index, func(team *reads.View) {
				for _, name := range members(team) {
					own, err := index.WithSource(name)
					testbed.Must(t, err)
					synced.Read(t, own, func(member *reads.View) { shared.Add(int64(memberLaw{t, name, text, member, team}.check())) })
				}
			})
		})
	}
}

const clash = `
	@ana 06:00 lead [HOLD] acme/kiln main for the upgrade
	@ana 10:00 kiln-1 CLAIMED acme/kiln#7
	@ana 01:00 dock-1 CLAIMED acme/dock#1
	@bo 10:30 kiln-1 CLAIMED acme/kiln#7
	@bo 11:50 kiln-2 [LANDING] PR #9 into acme/kiln main`

// atBos is the text of a read in the view of a member, or of all, for somebody whose toolkit writes to bo.
func atBos(t *testing.T, view *reads.View, line string) string {
	t.Helper()
	own := view.Registers.Of(story.Source("bo"))
	own.Local, own.Guarded = true, view.Member == nil
	reply, err := replyTo(t, view, line)
	testbed.Must(t, err)
	return printed(t, reply)
}

func TestAListHasOnlyTheCommandsThatItsReaderCanRun(t *testing.T) {
	t.Parallel()
	for name, view := range map[string]*reads.View{"member": synced.Member(clash, "bo"), "team": synced.Files(clash)} {
		incidents, err := reads.Incidents{Kind: "collision"}.Ask(t.Context(), view)
		testbed.Must(t, err)
		id := incidents.Items[0].ID
		release := func(keeper string) string {
			return "LANES_LANE=kiln-1 LANES_SESSION=" + story.Session + " lanes-edit.sh release 'acme/kiln#7' 'kept by " + keeper + "/kiln-1 (remedy)'\n"
		}
		for _, line := range []string{"incidents", "brief bo/kiln-1"} {
			text := atBos(t, view, line)
			for part, want := range map[string]bool{
				"  " + release("ana"): true, release("bo"): false, "remote get-url": false,
				"It is otherwise for ana to mend: lanes-index incidents " + id + " --source all\n": true,
			} {
				if strings.Contains(text, part) != want {
					t.Errorf("%s in the %s's view has %q: %v, want %v\n%s", line, name, part, !want, want, text)
				}
			}
		}
		if text := atBos(t, view, "incidents "+id); !strings.Contains(text, "false; }; } && "+release("bo")) || !strings.Contains(text, "ana/lanes/log/kiln-1.md:1") {
			t.Errorf("the whole incident in the %s's view lacks the checked command or its line:\n%s", name, text)
		}
	}
}
