package follow_test

import (
	"errors"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"lanes-index/internal/follow"
	"lanes-index/internal/incident"
	"lanes-index/internal/lists"
	"lanes-index/internal/reads"
	"lanes-index/internal/testbed"
	"lanes-index/internal/testbed/story"
	"lanes-index/internal/testbed/synced"
)

// follower feeds one story after another to a tracker, and checks the changes that it reports.
type follower struct {
	t        *testing.T
	question reads.Incidents
	tracker  follow.Tracker
}

// expectChanges gives the tracker a sighting of the story in text, and checks that the changes are want. An empty story
// stands for a read that failed. unreadable names the sources that could not be read.
func (f *follower) expectChanges(text, want string, unreadable ...string) {
	f.t.Helper()
	var sighting *follow.Sighting
	if text != "" {
		sighting = &synced.Answer(f.t, f.question.AskForFollower, text).Items[0]
	}
	causes := map[string]string{}
	for _, source := range unreadable {
		causes[source] = "it failed"
	}
	story.Expect(f.t, want, lists.Map(f.tracker.Next(sighting, causes, story.Now), func(c follow.Change) string {
		if c.Incident == nil {
			return c.Change + " " + c.Source
		}
		line := c.Change + " " + story.Table([]incident.Incident{*c.Incident}, "Kind Lanes")[0]
		if c.ReplacedBy != "" {
			line += " by " + c.ReplacedBy[:strings.LastIndex(c.ReplacedBy, "-")]
		}
		return line
	}))
}

const (
	collisionStory = "11:00 a CLAIMED o/r#1\n11:01 b CLAIMED o/r#1\n"
	freezeStory    = "01:00 z [HOLD] o/r main\n"
)

func TestFollowerTellsEachChangeOnce(t *testing.T) {
	f := follower{t: t}
	f.expectChanges(freezeStory, "open long-freeze|z")
	f.expectChanges(freezeStory+collisionStory, "opened collision|a,b")
	// Another order of the lanes, and one more blocked lane, are not changes.
	f.expectChanges(freezeStory+collisionStory+"11:05 a CLAIMED o/r#1\n11:06 c [QUEUED-HOLD] o/r main", "")
	f.expectChanges(freezeStory+collisionStory+"11:10 c CLAIMED o/r#1", "changed collision|a,b,c")
	f.expectChanges(collisionStory+"11:10 c CLAIMED o/r#1", "resolved long-freeze|z")
	f.expectChanges("11:00 a CLAIMED o/r#1", "resolved collision|a,b,c")
	f.expectChanges(collisionStory, "opened collision|a,b")
}

func TestFollowerTellsOfOtherObjects(t *testing.T) {
	const ended = "10:00 a CLAIMED o/r#1\n10:01 a CLAIMED o/r#2\n10:30 a ENDED\n"
	f := follower{t: t}
	f.expectChanges(ended, "open ended-holder|a")
	f.expectChanges(ended+"11:00 a RELEASED o/r#2\n11:01 a ENDED", "changed ended-holder|a")
}

func TestFollowerKeepsToItsLevel(t *testing.T) {
	const all = freezeStory + "01T09:00 s OPENED o/s#1\n11:00 a CLAIMED o/r#1\n11:10 b TAKEOVER o/r#1"
	for level, want := range map[string]string{"act": "open long-freeze|z", "watch": "open silent-holder|s", "tidy": "open leftover|a"} {
		(&follower{t: t, question: reads.Incidents{Level: level}}).expectChanges(all, want)
	}
	if _, err := (reads.Incidents{Level: "urgent"}).Ask(t.Context(), synced.ViewOfFiles(all)); err == nil || !strings.Contains(err.Error(), "act, watch, tidy") {
		t.Errorf("got %v", err)
	}
}

func TestAFailedReadResolvesNothing(t *testing.T) {
	f := follower{t: t}
	f.expectChanges("", "unknown index", "index")
	f.expectChanges(freezeStory, "known index\nopen long-freeze|z")
	f.expectChanges("", "unknown index", "index")
	f.expectChanges("", "", "index")
	f.expectChanges(collisionStory, "known index\nresolved long-freeze|z\nopened collision|a,b")
}

func TestARegisterThatIsLeftOutResolvesNothing(t *testing.T) {
	const dana, eli, fay = "@dana 11:00 a CLAIMED o/r#1\n", "@eli 11:00 b CLAIMED o/r#1\n", "@fay 11:00 c CLAIMED o/r#1\n"
	const eliSource = "register:acme/eli"
	f := follower{t: t}
	f.expectChanges(dana+eli+fay+"@dana "+freezeStory, "open long-freeze|dana/z\nopen collision|dana/a,eli/b,fay/c")
	f.expectChanges(dana+fay, "unknown "+eliSource+"\nresolved long-freeze|dana/z", eliSource)
	f.expectChanges("", "unknown index", "index")
	// Eli's register is still missing, although it is no longer given as unreadable, so it stays unknown.
	f.expectChanges(dana+"@fay 11:00 c NOTED", "known index")
	f.expectChanges(dana+"@eli 11:00 b NOTED\n@fay 11:00 c NOTED", "known "+eliSource+"\nresolved collision|dana/a,eli/b,fay/c")
}

func TestAnIllegibleFileResolvesNothingOfItsOwn(t *testing.T) {
	const garbled = "11:00 a CLAIMED o/r#1\nlog/b.md: CLAIMED — lane b\rNOTED — lane b\rNOTED — lane b\r\n"
	f := follower{t: t}
	f.expectChanges(collisionStory+freezeStory, "open long-freeze|z\nopen collision|a,b")
	f.expectChanges(garbled, "resolved long-freeze|z\nopened lost-line|b")
	f.expectChanges(collisionStory, "resolved lost-line|b")
}

func TestUnreadTreesResolveNoUnsavedWork(t *testing.T) {
	const ended = "10:00 a ENDED"
	f := follower{t: t}
	expectWithTrees := func(want string, trees reads.Trees) {
		t.Helper()
		f.question.Trees = &trees
		f.expectChanges(ended, want)
	}
	here := []string{"Osprey"}
	expectWithTrees("open unsaved-work|a", reads.Trees{Workstations: here, Items: []reads.Worktree{{Lane: "a", Dirty: new(int64(1))}}})
	expectWithTrees("", reads.Trees{Err: errors.New("the toolkit failed")})
	expectWithTrees("", reads.Trees{Workstations: here, Items: []reads.Worktree{{Lane: "a", Unread: new("why")}}})
	expectWithTrees("", reads.Trees{Workstations: []string{"Heron"}})
	expectWithTrees("resolved unsaved-work|a", reads.Trees{Workstations: here})
}

func sightingAt(t *testing.T, text string, now time.Time) follow.Sighting {
	t.Helper()
	view := synced.ViewOfFiles(text)
	view.Now = now
	answer, err := reads.Incidents{All: true}.AskForFollower(t.Context(), view)
	testbed.Must(t, err)
	return answer.Items[0]
}

func TestASightingSaysWhenTheClockWillChangeIt(t *testing.T) {
	story.Run(t, func(t *testing.T, text string) []string {
		t.Helper()
		return []string{sightingAt(t, text, story.Now).HoldsUntil.Round(time.Minute).Format("02T15:04")}
	}, []story.Case{
		{"a landing", "11:45 a [LANDING] PR #1 into o/r main", "05T12:15"},
		{"a renewed freeze", freezeStory + "11:00 z [HOLD (refresh)] o/r main", "05T15:00"},
		{"a request", "11:00 a STARTED\n11:58 a@ HANDOFF-REQUESTED", "05T12:03"},
		{"a stamp that is ahead", "14:00 a [HOLD] o/r main", "05T13:00"},
		{"a merge in a freeze", freezeStory + "02:00 b [LANDED] PR #1 into o/r main\n03:00 z [HOLD RELEASED]", "06T02:00"},
	})
}

// A follower sleeps until Sighting.HoldsUntil, so a finding that reads the time without finding.Clock.HasPassed would
// be reported late.
func TestNothingChangesBeforeASightingSays(t *testing.T) {
	for seed := range uint64(60) {
		text, changes := story.Random(rand.New(rand.NewPCG(seed, 32)), 12), 0
		for now := story.Now.Add(-100 * time.Hour); now.Year() < 2030; {
			sighting := sightingAt(t, text, now)
			if sighting.HoldsUntil.IsZero() {
				sighting.HoldsUntil = now.AddDate(5, 0, 0)
			}
			var tracker follow.Tracker
			tracker.Next(&sighting, nil, now)
			for _, later := range []time.Time{now.Add(sighting.HoldsUntil.Sub(now) / 2), sighting.HoldsUntil.Add(-time.Millisecond)} {
				if missed := tracker.Next(new(sightingAt(t, text, later)), nil, later); len(missed) > 0 {
					t.Fatalf("%s\nat %v it was said to hold until %v, and by %v: %s %s", text, now, sighting.HoldsUntil, later, missed[0].Change, missed[0].Incident.Summary)
				}
			}
			now = sighting.HoldsUntil.Add(time.Second / 2)
			changes += len(tracker.Next(new(sightingAt(t, text, now)), nil, now))
		}
		if seed == 0 && changes == 0 {
			t.Error("the clock changed nothing")
		}
	}
}

func TestAnIncidentThatPassesIntoAnotherIsReplaced(t *testing.T) {
	const stuck = "08:00 a [LANDING] PR #1 into o/r main\n"
	f := follower{t: t}
	f.expectChanges(stuck, "open stale-landing|a")
	f.expectChanges(stuck+"11:30 z [HOLD] o/r main", "resolved stale-landing|a by landing-in-freeze\nopened landing-in-freeze|a,z")
	f.expectChanges(stuck+"11:30 z [HOLD] o/r main\n11:40 a [LANDING WITHDRAWN] PR #1", "resolved landing-in-freeze|a,z")

	// An incident is also reported as replaced when a filter hides its successor.
	f = follower{t: t, question: reads.Incidents{Kind: "stale-claim"}}
	f.expectChanges("01:00 a CLAIMED o/r#1", "open stale-claim|a")
	f.expectChanges("01:00 a CLAIMED o/r#1\n11:00 b CLAIMED o/r#1", "resolved stale-claim|a by collision")
}
