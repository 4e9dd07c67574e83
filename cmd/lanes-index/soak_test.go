package main

import (
	"encoding/json"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"lanes-index/internal/config"
	"lanes-index/internal/lists"
	"lanes-index/internal/testbed"
	"lanes-index/internal/testbed/story"
)

var (
	soakSeed   = flag.Uint64("soak-seed", 40, "the seed of the host's soak")
	soakRounds = flag.Int("soak-rounds", 1, "how many times the host's soak goes through every mishap")
)

// openIncidentsInChat returns how many incidents are open according to the chat's messages: the count in the last
// summary, plus the incidents opened since, less those that ended.
func openIncidentsInChat(messages string) (open int) {
	number := func(text string) int {
		n, _ := strconv.Atoi(text)
		return n
	}
	for _, found := range regexp.MustCompile(`(?m)known to be open: (\d+)|^(Opened|Resolved|Replaced):|(\d+) opened, and (\d+) ended`).FindAllStringSubmatch(messages, -1) {
		switch {
		case found[1] != "":
			open = number(found[1])
		case found[2] == "Opened":
			open++
		case found[2] != "":
			open--
		default:
			open += number(found[3]) - number(found[4])
		}
	}
	return open
}

// derivedRows returns a store's rows, without the bookkeeping tables that say how the rows were written.
func derivedRows(e *testbed.Estate) []string {
	return lists.Where(e.Store.DumpWithoutWriteDetails(), func(row string) bool {
		return !strings.HasPrefix(row, "source_checks:") && !strings.HasPrefix(row, "derivations:")
	})
}

// soakTest puts a running host through random pushes and mishaps.
type soakTest struct {
	*testHost
	random *rand.Rand
	people []hostedPerson
}

const soakFlags = "--every 200ms"

func (s soakTest) pushRandomLine() {
	object := fmt.Sprint("o/r#", s.random.IntN(3)+1)
	lines := []string{"a CLAIMED " + object, "b CLAIMED " + object, "a RELEASED " + object, "b TAKEOVER " + object, "c [HOLD] o/r main", "c [HOLD RELEASED] o/r main"}
	story.Land(s.people[s.random.IntN(len(s.people))].Estate, "-0m "+lines[s.random.IntN(len(lines))], time.Now())
}

// cutOffRemote makes one person's remote unreachable, and has that person claim an object. It fails if any read calls
// the object free once the register is out of touch.
func (s soakTest) cutOffRemote(state testbed.RemoteState) {
	owner, object := s.people[s.random.IntN(2)], fmt.Sprint("o/r#", 100+s.random.IntN(1_000_000))
	owner.Become(state)
	// Give a fetch that is under way time to end. If it still brings the claim below, the object reads as held, and the
	// test passes too.
	time.Sleep(300 * time.Millisecond)
	story.Land(owner.Estate, "-0m d CLAIMED "+object, time.Now())
	s.pushRandomLine()
	s.waitForAnswer(0, `"out_of_touch": true`, "status --json")
	for _, read := range []string{"who " + object + " --source all", "who " + object + " --source cy-wip", "show " + object + " --index"} {
		if result := s.Run(strings.Fields(read)...); strings.Contains(result.Stdout, "FREE") {
			s.t.Errorf("%s: %+v", read, result)
		}
	}
	owner.Become(testbed.Answering)
}

func (s soakTest) mishaps(store string) []func() {
	all := []func(){
		func() { s.cutOffRemote(testbed.Vanished) },
		func() { s.cutOffRemote(testbed.Hanging) },
		func() {
			// The host may be replacing a clone at this moment, so errors are ignored.
			for _, clone := range s.cloneDirs() {
				_ = os.RemoveAll(filepath.Join(clone, ".git", []string{"objects/pack", "refs", "HEAD", ""}[s.random.IntN(4)]))
			}
		},
		func() {
			testbed.Must(s.t, s.process.Process.Kill())
			s.Wait(s.process)
			s.pushRandomLine()
			s.start(soakFlags)
		},
	}
	if store == config.Postgres {
		all = append(all, s.RestartPostgres)
	}
	return all
}

// waitUntilStoreAndChatAreCurrent waits until the host's store equals one built afresh from the registers in list, and
// the chat's messages add up to the number of open incidents.
func (s soakTest) waitUntilStoreAndChatAreCurrent(store string, list []string) {
	rebuilt := newTestHost(s.t, testbed.New(s.t, store), list...)
	rebuilt.Expect(0, "is level", "host", "--once")
	want := derivedRows(rebuilt.Estate)
	testbed.Eventually(s.t, "the store equals a rebuild", func() bool { return slices.Equal(want, derivedRows(s.Estate)) })
	testbed.Eventually(s.t, "the chat's count is that of incidents", func() bool {
		result := s.Run(argsForAllRegisters("incidents --json")...)
		return result.Exit != 1 && !strings.Contains(result.Stderr, "out of touch") && len(decodeJSON[[]json.RawMessage](s.t, result.Stdout)) == openIncidentsInChat(s.chatText())
	})
}

func TestAHostSettlesAfterEveryMishap(t *testing.T) {
	t.Parallel()
	for n, store := range []string{config.SQLite, config.Postgres} {
		t.Run(store, func(t *testing.T) {
			t.Parallel()
			machine := testbed.New(t, config.SQLite)
			if store == config.Postgres {
				machine = testbed.NewWithOwnPostgres(t)
			}
			const start = "-10m a CLAIMED o/r#1\n-9m e CLAIMED o/s#1"
			people := []hostedPerson{newHostedPerson(t, "ana-wip", start), newHostedPerson(t, "bo-wip", start), newHostedPerson(t, "cy-wip", start)}
			list := []string{people[0].URL, people[1].URL, people[2].Origin + " acme/cy-wip"}
			s := soakTest{newTestHost(t, machine, list...), rand.New(rand.NewPCG(*soakSeed, uint64(n))), people}
			s.Env = append(s.Env, "LANES_INDEX_TIMEOUT=5s") // The host abandons a hung fetch after this long.
			s.start(soakFlags)
			s.waitForChat("known to be open")
			for range *soakRounds {
				mishaps := s.mishaps(store)
				for _, next := range s.random.Perm(len(mishaps)) {
					s.pushRandomLine()
					mishaps[next]()
					s.pushRandomLine()
					s.waitForAnswer(8, "FREE", "who o/r#99 --source all")
				}
				s.waitUntilStoreAndChatAreCurrent(store, list)
			}
			if s.stop(); openIncidentsInChat(s.chatText()) == 0 {
				t.Errorf("the chat was told of nothing that is open:\n%s", s.chatText())
			}
		})
	}
}
