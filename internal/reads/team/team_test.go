package team_test

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"
	"testing"

	"lanes-index/internal/ident"
	"lanes-index/internal/lists"
	"lanes-index/internal/loader"
	"lanes-index/internal/reads/team"
	"lanes-index/internal/record"
	"lanes-index/internal/rules"
	"lanes-index/internal/testbed"
	"lanes-index/internal/testbed/story"
)

func TestShortNames(t *testing.T) {
	sources := []string{"register:acme/dana-wip", "register:acme/wip", "register:other/WIP", "register:ssh://host/a/x", "register:ssh://mirror/a/x"}
	short := team.ShortNames(sources)
	story.Expect(t, "dana-wip\nacme/wip\nother/WIP\nhost/a/x\nmirror/a/x", lists.Map(sources, func(source string) string { return short[source] }))
}

func TestRegistersShareTheAliasesThatNoTwoDefineDifferently(t *testing.T) {
	registers, _ := story.Rows(`
		repos.tsv: all\to/all
		@dana repos.tsv: app\tone/app
		@eli repos.tsv: app\ttwo/app
		@dana repos.tsv: old\tmid/r
		@eli repos.tsv: mid/r\to/r
		@fay row a LIVE`)
	story.Expect(t, `
		dana o/all one/app o/r o/r
		eli o/all two/app o/r o/r
		fay o/all app o/r o/r`, lists.Map(registers, func(r *ident.Register) string {
		return r.Short + " " + strings.Join(lists.Map([]string{"all", "app", "old", "mid/r"}, r.SharedAliases.Key), " ")
	}))
	story.Expect(t, "mid/r\nold", slices.Sorted(maps.Keys(registers[0].UnevenAliases)))
}

// borrowedAliasStory has two registers. The lines of eli use the alias "short", which only dana defines.
const borrowedAliasStory = `
	@dana repos.tsv: short\to/r
	@dana 08:00 a CLAIMED o/r#1
	@eli 08:01 b CLAIMED short#1
	@eli 08:02 b CLAIMED short#2
	@eli 08:03 b [HOLD] into short main
	@eli 08:04 b [LANDED] PR #3 into short main
	@dana 08:05 a [HOLD] o/s main`

func TestRowsAreAskedForAndReturnedUnderTheSharedNames(t *testing.T) {
	registers, rows := story.Rows(borrowedAliasStory)
	events, err := rows.Events(t.Context(), loader.EventFilter{Repo: "o/r", Window: rules.AllTime, Limit: 3})
	testbed.Must(t, err)
	story.Expect(t, "08:02|short#2|o/r#2\n08:03|-|-\n08:04|o/r#3|o/r#3", story.Table(events, "UTC Object ObjectKey"))

	freezes, err := rows.Freezes(t.Context(), rules.AllTime, []string{"o/s"})
	testbed.Must(t, err)
	story.Expect(t, "a|o/s|o/s", story.Table(freezes, "Lane Repo RepoSpelling"))
	freezes, err = rows.Freezes(t.Context(), rules.AllTime, []string{"o/r"})
	testbed.Must(t, err)
	story.Expect(t, "b|o/r|short", story.Table(freezes, "Lane Repo RepoSpelling"))

	// A lane's holds come with the other registers' lines on the same objects, and with no line on any other object.
	held, err := rows.Held(t.Context(), ident.ChosenLanes{registers[0].Lane("a")})
	testbed.Must(t, err)
	story.Expect(t, "a|o/r#1\nb|short#1", story.Table(held, "Lane Object"))
}

// failingLoader is a loader whose OpenOnMains method always fails.
type failingLoader struct{ loader.Rows }

var errUnreachable = errors.New("the store has gone")

func (failingLoader) OpenOnMains(context.Context) (record.Set, error) {
	return record.Set{}, errUnreachable
}

func TestOneRegistersFailureFailsTheJoinedLoad(t *testing.T) {
	_, working := story.Rows("08:00 a [HOLD] o/r main")
	members := []team.Member{{Register: ident.Alone("register:a", nil), Rows: working}, {Register: ident.Alone("register:b", nil), Rows: failingLoader{}}}
	if _, err := team.Join(members, story.RunInTurn).OpenOnMains(t.Context()); !errors.Is(err, errUnreachable) {
		t.Errorf("got %v", err)
	}
}
