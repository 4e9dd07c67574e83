package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"lanes-index/internal/config"
	"lanes-index/internal/record"
	"lanes-index/internal/store"
	"lanes-index/internal/store/driver"
	"lanes-index/internal/testbed"
	"lanes-index/internal/testbed/story"
)

// team is several people's workstations, each with its own register, that share one store.
type team []*testbed.Estate

// newTeam returns a team whose registers are all synced. The arguments come in pairs: a register's repository, and then
// its story.
func newTeam(t *testing.T, store string, namesAndStories ...string) (people team) {
	t.Helper()
	for pair := range slices.Chunk(namesAndStories, 2) {
		var e *testbed.Estate
		if len(people) == 0 {
			e = testbed.New(t, store)
			e.DeclareRepository(pair[0])
		} else {
			e = people[0].Teammate(pair[0])
		}
		e.Env = append(e.Env, "LANES_EDIT=absent")
		testbed.Must(t, os.RemoveAll(filepath.Join(e.Workspace, "lanes")))
		story.Land(e, pair[1], time.Now())
		e.Expect(0, "upserted", "sync")
		people = append(people, e)
	}
	return people
}

// argsForAllRegisters splits a command into arguments, and adds the flags that read every register in the index.
func argsForAllRegisters(command string) []string {
	return strings.Fields(command + " --index --source all")
}

type teamIncident struct {
	Source        *string
	Kind          string
	Lanes, Blocks []string
	Remedies      []struct{ Source, Command string }
}

const (
	danasStory = `
		repos.tsv: kiln\tacme/kiln
		-2h kiln-1 CLAIMED acme/kiln#7
		-3h kiln-2 [HOLD] kiln main for the upgrade
		-9h kiln-2 [LANDING] PR #1 into acme/kiln main
		-8h kiln-2 [LANDED] PR #1`
	elisStory = `
		-1h kiln-1 TAKEOVER KILN#07 ← lane:kiln-1
		-1h kiln-1 CLAIMED acme/dock#1
		-150m kiln-3 [LANDING] PR #2 into acme/kiln main
		-2h kiln-3 [LANDED] PR #2
		-5m kiln-3 [LANDING] PR #3 into kiln main
		-4m kiln-4 [QUEUED-HOLD] acme/kiln main
		-1m kiln-4 [HOLD RELEASED] acme/dock main`
)

func TestTeamSeesWhatNoRegisterCan(t *testing.T) {
	t.Parallel()
	for _, store := range []string{config.SQLite, config.Postgres} {
		t.Run(store, func(t *testing.T) {
			t.Parallel()
			people := newTeam(t, store, "acme/dana-wip", danasStory, "acme/eli-wip", elisStory)
			dana, eli := people[0], people[1]
			who := dana.Expect(0, "HELD: acme/kiln#7 by dana-wip/kiln-1, eli-wip/kiln-1 (conflict)", argsForAllRegisters("who acme/kiln#7")...)
			expectEqual(t, "stderr", true, regexp.MustCompile(`^read: index \(\w+\) of 2 register\(s\), all indexed or checked since \S+Z; .* 0 commits behind; no host follows 1, whose lag is not known\n$`).MatchString(who.Stderr))
			verbose := dana.Expect(0, "HELD", argsForAllRegisters("who acme/kiln#7 --verbose")...)
			expectEqual(t, "lines on when each was indexed", 2, len(regexp.MustCompile(`(?m)^read: index .*; register:acme/\S+ indexed \S+Z$`).FindAllString(verbose.Stderr, -1)))
			dana.Expect(0, "it is held at once by eli-wip/kiln-1, dana-wip/kiln-1", argsForAllRegisters("attention")...)
			dana.Expect(0, `"conflict": true`, argsForAllRegisters("holds --lane dana-wip/kiln-1 --json")...)
			dana.Expect(8, "FREE", argsForAllRegisters("who acme/dock#2")...)
			dana.Expect(0, "eli-wip/kiln-1", "holds", "--source", "all")
			dana.Expect(0, "dana-wip/kiln-1  ", argsForAllRegisters("show kiln-1")...)
			eli.Expect(0, "eli-wip/kiln-1 ", argsForAllRegisters("brief kiln-1")...)
			dana.Expect(0, "dana-wip/kiln-2 HOLD acme/kiln", argsForAllRegisters("brief eli-wip/kiln-1")...)
			dana.Expect(0, "acme/kiln: 2 (was 0)", argsForAllRegisters("brief")...)
			dana.Expect(0, "acme/kiln  frozen", argsForAllRegisters("show kiln")...)
			dana.Expect(0, "eli-wip/kiln-1", argsForAllRegisters("holds --repo acme/kiln --lane eli-wip/kiln-1")...)
			dana.Expect(0, "eli-wip/lanes/log/kiln-1.md:2: ", argsForAllRegisters("search dock#1")...)
			type figures struct {
				Name    string
				Landed  int
				Slowest int `json:"landing_p90_seconds"`
			}
			report := decodeJSON[[]figures](t, dana.Expect(0, "", argsForAllRegisters("report --json")...).Stdout)
			story.Expect(t, "acme/kiln|2|3600\nacme/dock|0|0", story.Table(report, "Name Landed Slowest"))

			incidents := func() []teamIncident {
				return decodeJSON[[]teamIncident](t, dana.Expect(0, "", argsForAllRegisters("incidents --json")...).Stdout)
			}
			story.Expect(t, `
				-|landing-in-freeze|eli-wip/kiln-3,dana-wip/kiln-2|eli-wip/kiln-4
				-|collision|dana-wip/kiln-1,eli-wip/kiln-1|
				-|landed-in-freeze|eli-wip/kiln-3,dana-wip/kiln-2|`, story.Table(incidents(), "Source Kind Lanes Blocks"))
			_, site := startServer(t, dana, "--source all")
			for path, want := range map[string]string{
				"metrics":                 `lanes_index_incidents{source="all",kind="collision",level="act"} 1`,
				"api/who?q=acme/dock%231": `"registers":[{"source":"register:acme/dana-wip"`,
				"api/holds?lane=kiln-1&source=register:acme/eli-wip": `{"source":"register:acme/eli-wip","commit"`,
			} {
				if _, body := httpGet(t, site+path); !strings.Contains(body, want) {
					t.Errorf("%s: want %s in %s", path, want, body)
				}
			}
			for _, remedyIndex := range []int{1, 0} { // Apply one remedy in each register.
				remedy := incidents()[0].Remedies[remedyIndex]
				e := map[string]*testbed.Estate{"register:acme/dana-wip": dana, "register:acme/eli-wip": eli}[remedy.Source]
				expectEqual(t, remedy.Command, 0, runRemedy(e, remedy.Command).Exit)
				e.Expect(0, "upserted", "sync")
			}
			story.Expect(t, "landed-in-freeze", story.Table(incidents(), "Kind"))

			// If a register cannot answer, or the index fails, no read may report that all is clear.
			dana.Store.Exec("UPDATE derivations SET version = 0 WHERE source = 'register:acme/eli-wip'")
			unknown := dana.Expect(1, "register:acme/eli-wip is left out", argsForAllRegisters("who acme/dock#1")...)
			expectEqual(t, "the verdict", "UNKNOWN: acme/dock#1, since not every register could answer\n", unknown.Stdout)
			dana.Expect(1, "not known", argsForAllRegisters("incidents")...)
			dana.Expect(1, "UNKNOWN", argsForAllRegisters("show acme/dock#1")...)
			dana.Expect(1, "register:acme/eli-wip may be what was meant", argsForAllRegisters("holds --lane kiln-3")...)
			dana.Expect(1, "UNKNOWN", "who", "acme/dock#1", "--index")
			dana.Expect(8, "unknown lane kiln-3", "brief", "kiln-3", "--index")
			dana.Store.Wipe()
			expectEqual(t, "stdout", "", dana.Expect(1, "the index cannot answer", argsForAllRegisters("who acme/dock#1")...).Stdout)
		})
	}
}

func TestRegistersKeepTheirOwnAliasesAndNames(t *testing.T) {
	t.Parallel()
	people := newTeam(t, config.SQLite,
		"one/wip", "repos.tsv: app\\tone/app\nrepos.tsv: one/old\\tone/new\n-1h a CLAIMED app#1\n-1h a CLAIMED one/new#2",
		"two/wip", "repos.tsv: app\\ttwo/app\n-1h a CLAIMED app#1\n-1h a CLAIMED one/old#2",
		"two/other", "-1h a CLAIMED app#1")
	e := people[0]
	e.Expect(0, "HELD: one/app#1 by one/wip/a\n", argsForAllRegisters("who one/app#1")...)
	e.Expect(0, "HELD: two/app#1 by two/wip/a\n", argsForAllRegisters("who two/app#1")...)
	e.Expect(0, "one/old#2", argsForAllRegisters("show two/wip/a")...)
	e.Expect(0, "two/wip/a", argsForAllRegisters("timeline --repo one/new")...)
	story.Expect(t, "collision|one/wip/a,two/wip/a", story.Table(decodeJSON[[]teamIncident](t, e.Expect(0, "", argsForAllRegisters("incidents --json")...).Stdout), "Kind Lanes"))
}

// Each commit writes one number in two files: as a claim in a log, and as a landing in LANES.md. A read that mixed two
// commits would show two different numbers.
func TestReadOfAllNeverMixesTwoStatesOfARegister(t *testing.T) {
	t.Parallel()
	people := newTeam(t, config.Postgres, "o/steady", "-1h s CLAIMED o/s#1", "o/moving", "")
	reader, writer := people[0], people[1]
	proxy, number := throughProxy(t, reader), 0
	var writing sync.Mutex
	proxy.Reset(func(trip int) bool {
		if !writing.TryLock() { // The read has ended, and this message only closes its connection.
			return false
		}
		defer writing.Unlock()
		number++
		writer.Write("lanes/log/a.md", testbed.LogLine("a", "CLAIMED", fmt.Sprint("o/r#", number))+"\n")
		writer.Write("lanes/LANES.md", fmt.Sprintf("LANDING — lane a, PR #%d into o/r main\n", number))
		writer.Land()
		writer.Run("sync")
		if trip%8 == 7 {
			writer.Run("forget", "register:o/moving")
		}
		return false
	})
	card := decodeJSON[struct {
		Holds    []struct{ Object string }
		Landings []struct{ PR string }
	}](t, reader.Expect(0, "", argsForAllRegisters("show o/r --json")...).Stdout)
	writing.Lock()
	if len(card.Holds) != 1 || len(card.Landings) != 1 || card.Holds[0].Object != "o/r#"+card.Landings[0].PR || number < 8 {
		t.Errorf("after %d writes: %+v", number, card)
	}
}

// addRegisters syncs more registers into the team's store, all with the same story. They are numbered in the half-open
// range [from, to).
func (people team) addRegisters(t *testing.T, from, to int, text string) {
	t.Helper()
	for n := from; n < to; n++ {
		e := people[0].Teammate(fmt.Sprint("o/r", n))
		testbed.Must(t, os.RemoveAll(filepath.Join(e.Workspace, "lanes")))
		story.Land(e, text, time.Now())
		e.Expect(0, "upserted", "sync")
	}
}

func TestRoundTripsDoNotGrowWithRegisters(t *testing.T) {
	t.Parallel()
	people := newTeam(t, config.Postgres, "o/r0", danasStory, "o/r1", elisStory)
	exits := map[string]int{
		"who acme/kiln#7": 0, "who acme/kiln#404": 8, "incidents": 0, "incidents --lane kiln-1": 0, "attention": 0, "brief": 0, "brief kiln-2": 0,
		"show acme/kiln": 0, "show acme/kiln#7": 0, "timeline --lane kiln-1 --repo kiln": 0, "report": 0, "lanes": 0, "history kiln-1 --every-verb": 0,
		"holds --lane kiln-1": 0, "landings": 0, "search kiln": 0, "check": 1,
	}
	proxy := throughProxy(t, people[0])
	trips := func() map[string]int {
		counts := map[string]int{}
		for read, exit := range exits {
			proxy.Reset(nil)
			people[0].Expect(exit, "", argsForAllRegisters(read)...)
			counts[read], _ = proxy.Seen()
		}
		proxy.Reset(nil)
		people[0].Expect(0, "(conflict)", "who", "acme/kiln#7", "--index")
		counts["a member's who"], _ = proxy.Seen()
		return counts
	}
	withFewRegisters := trips()
	people.addRegisters(t, 2, 6, elisStory)
	expectEqual(t, "round trips", withFewRegisters, trips())
}

func TestShowOfMuchThatIsLinkedTakesFewStatements(t *testing.T) {
	t.Parallel()
	text := "-1h a OPENED o/r#100 ←"
	for number := range 30 {
		text += fmt.Sprint(" o/r#", number+1)
	}
	people := newTeam(t, config.Postgres, "o/r0", text)
	people.addRegisters(t, 1, 20, text)
	proxy := throughProxy(t, people[0])
	card := decodeJSON[struct{ Holds, Linked []json.RawMessage }](t, people[0].Expect(0, "", argsForAllRegisters("show o/r#100 --json")...).Stdout)
	_, sent := proxy.Seen()
	statements := strings.Count(sent, "-- name: ")
	if len(card.Holds) != 20 || len(card.Linked) != 30 || statements < 20 || statements >= 1000 {
		t.Errorf("%d holds and %d linked objects took %d statements", len(card.Holds), len(card.Linked), statements)
	}
}

func TestWritesOfTwoRegistersDoNotWaitForEachOther(t *testing.T) {
	t.Parallel()
	people := newTeam(t, config.Postgres, "o/one", "", "o/two", "")
	held, err := store.Open(t.Context(), people[0].Config(), store.Options{Access: driver.AsWriter})
	testbed.Must(t, err)
	defer held.Close()
	from, err := held.Checkpoint(t.Context(), "register:o/one")
	testbed.Must(t, err)
	_, err = held.Begin(t.Context(), from, store.NextProvenance{WriteStamp: record.WriteStamp{Source: "register:o/one"}})
	testbed.Must(t, err)
	story.Land(people[1], "-1h a CLAIMED o/r#1", time.Now())
	people[1].Expect(0, "upserted", "sync")
	people[1].Expect(0, "HELD", argsForAllRegisters("who o/r#1")...)
}
