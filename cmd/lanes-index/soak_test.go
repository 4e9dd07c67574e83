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

// openByChat is the chat's last summary, plus what it was told had opened, less what had ended.
func openByChat(told string) (open int) {
	number := func(text string) int {
		n, _ := strconv.Atoi(text)
		return n
	}
	for _, found := range regexp.MustCompile(`(?m)known to be open: (\d+)|^(Opened|Resolved|Replaced):|(\d+) opened, and (\d+) ended`).FindAllStringSubmatch(told, -1) {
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

// derived is a store's rows, less the bookkeeping that says how they came there.
func derived(e *testbed.Estate) []string {
	return lists.Where(e.Store.Content(), func(row string) bool {
		return !strings.HasPrefix(row, "source_checks:") && !strings.HasPrefix(row, "derivations:")
	})
}

type soak struct {
	*hosting
	random *rand.Rand
	people []person
}

const soakFlags = "--every 200ms"

func (s soak) push() {
	object := fmt.Sprint("o/r#", s.random.IntN(3)+1)
	lines := []string{"a CLAIMED " + object, "b CLAIMED " + object, "a RELEASED " + object, "b TAKEOVER " + object, "c [HOLD] o/r main", "c [HOLD RELEASED] o/r main"}
	story.Land(s.people[s.random.IntN(len(s.people))].Estate, "-0m "+lines[s.random.IntN(len(lines))], time.Now())
}

// cutOff claims something that the host cannot learn of, and demands that no read calls it free once the register is out of touch.
func (s soak) cutOff(state testbed.RemoteState) {
	cut, object := s.people[s.random.IntN(2)], fmt.Sprint("o/r#", 100+s.random.IntN(1_000_000))
	cut.Become(state)
	time.Sleep(300 * time.Millisecond) // A fetch that was under way may still bring the claim, which is as good.
	story.Land(cut.Estate, "-0m d CLAIMED "+object, time.Now())
	s.push()
	s.eventually(0, `"out_of_touch": true`, "status --json")
	for _, read := range []string{"who " + object + " --source all", "who " + object + " --source cy-wip", "show " + object + " --index"} {
		if said := s.Run(strings.Fields(read)...); strings.Contains(said.Stdout, "FREE") {
			s.t.Errorf("%s: %+v", read, said)
		}
	}
	cut.Become(testbed.Answering)
}

func (s soak) mishaps(store string) []func() {
	all := []func(){
		func() { s.cutOff(testbed.Vanished) },
		func() { s.cutOff(testbed.Hanging) },
		func() {
			for _, clone := range s.clones() { // The host may be replacing it at this moment.
				_ = os.RemoveAll(filepath.Join(clone, ".git", []string{"objects/pack", "refs", "HEAD", ""}[s.random.IntN(4)]))
			}
		},
		func() {
			testbed.Must(s.t, s.process.Process.Kill())
			s.Wait(s.process)
			s.push()
			s.start(soakFlags)
		},
	}
	if store == config.Postgres {
		all = append(all, s.RestartPostgres)
	}
	return all
}

func (s soak) settles(store string, list []string) {
	rebuilt := newHosting(s.t, testbed.New(s.t, store), list...)
	rebuilt.Expect(0, "is level", "host", "--once")
	want := derived(rebuilt.Estate)
	testbed.Eventually(s.t, "the store equals a rebuild", func() bool { return slices.Equal(want, derived(s.Estate)) })
	testbed.Eventually(s.t, "the chat's count is that of incidents", func() bool {
		said := s.Run(all("incidents --json")...)
		return said.Exit != 1 && !strings.Contains(said.Stderr, "out of touch") && len(decode[[]json.RawMessage](s.t, said.Stdout)) == openByChat(s.told())
	})
}

func TestAHostSettlesAfterEveryMishap(t *testing.T) {
	t.Parallel()
	for n, store := range []string{config.SQLite, config.Postgres} {
		t.Run(store, func(t *testing.T) {
			t.Parallel()
			machine := testbed.New(t, config.SQLite)
			if store == config.Postgres {
				machine = testbed.OnItsOwnServer(t)
			}
			const start = "-10m a CLAIMED o/r#1\n-9m e CLAIMED o/s#1"
			people := []person{newPerson(t, "ana-wip", start), newPerson(t, "bo-wip", start), newPerson(t, "cy-wip", start)}
			list := []string{people[0].URL, people[1].URL, people[2].Origin + " acme/cy-wip"}
			s := soak{newHosting(t, machine, list...), rand.New(rand.NewPCG(*soakSeed, uint64(n))), people}
			s.Env = append(s.Env, "LANES_INDEX_TIMEOUT=5s") // A fetch that hangs is abandoned after that.
			s.start(soakFlags)
			s.tells("known to be open")
			for range *soakRounds {
				mishaps := s.mishaps(store)
				for _, next := range s.random.Perm(len(mishaps)) {
					s.push()
					mishaps[next]()
					s.push()
					s.eventually(8, "FREE", "who o/r#99 --source all")
				}
				s.settles(store, list)
			}
			if s.stop(); openByChat(s.told()) == 0 {
				t.Errorf("the chat was told of nothing that is open:\n%s", s.told())
			}
		})
	}
}
