package finding_test

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"lanes-index/internal/finding"
	"lanes-index/internal/ident"
	"lanes-index/internal/lists"
	"lanes-index/internal/record"
	"lanes-index/internal/rules"
)

// randomMains returns a named and a presumed repository, either of which may be nil. It draws from only a few names, so
// that two results often match: exactly, through a name without an owner, or through a presumed repository.
func randomMains(random *rand.Rand) (repo, presumed *string) {
	names := []string{"", "o/r", "p/r", "r", "o/s", "s"}
	return record.NullIfEmpty(names[random.IntN(len(names))]), record.NullIfEmpty(names[random.IntN(len(names))*random.IntN(2)])
}

// The expected figures come from counting the frozen seconds one by one, which shares no code with the sums in
// FreezeAccount.
func TestFrozenSecondsAreThoseCountedOneByOne(t *testing.T) {
	reg := ident.Alone("register:acme/wip", nil)
	for seed := range uint64(200) {
		random := rand.New(rand.NewPCG(seed, 38))
		rows := make([]record.Freeze, random.IntN(12))
		for i := range rows {
			rows[i] = record.Freeze{Source: reg.Source, Lane: fmt.Sprint(random.IntN(3)), Ordinal: int64(i), State: record.Open, OpenedEpoch: new(random.Int64N(60))}
			rows[i].Repo, rows[i].Presumed = randomMains(random)
			if random.IntN(4) > 0 {
				rows[i].State, rows[i].ClosedEpoch = record.Released, new(*rows[i].OpenedEpoch+random.Int64N(20)-2)
			}
		}
		const now = 50
		account := finding.NewFreezeAccount(ident.Registers{reg}, rows, time.Unix(now, 0))
		for _, repo := range []string{"o/r", "o/s", "r"} {
			lane, window := reg.Lane(fmt.Sprint(random.IntN(3))), rules.Window{Since: random.Int64N(40), Until: 20 + random.Int64N(60)}
			var want, inStretches int64
			for second := window.Since; second < window.Until; second++ {
				want += record.Flag(slices.ContainsFunc(rows, func(row record.Freeze) bool {
					covers := *row.OpenedEpoch <= second && second < *cmp.Or(row.ClosedEpoch, new(int64(now)))
					return covers && row.Lane != lane.Name && rules.MainsOf(row.Repo, row.Presumed, reg.OwnAliases).Has(repo)
				}))
			}
			for _, stretch := range account.PeriodsFrozenByOthers(lane, repo, window) {
				inStretches += stretch.Until - stretch.Since
			}
			if got := account.SecondsFrozenByOthers(lane, repo, window); got != want || inStretches != want {
				t.Fatalf("seed %d, %s: %d seconds, and %d drawn; want %d", seed, repo, got, inStretches, want)
			}
		}
	}
}

func TestACrowdIsTheItemsThatMeetItsMains(t *testing.T) {
	type item struct {
		index int
		lane  ident.Lane
		mains rules.Mains
	}
	reg := ident.Alone("register:acme/wip", nil)
	for seed := range uint64(200) {
		random := rand.New(rand.NewPCG(seed, 38))
		randomItem := func(index int) item {
			repo, presumed := randomMains(random)
			return item{index, reg.Lane(fmt.Sprint(random.IntN(7))), rules.MainsOf(repo, presumed, reg.OwnAliases)}
		}
		var all []item
		var byMains finding.ByMains[item]
		for index := range random.IntN(25) {
			all = append(all, randomItem(index))
			byMains.Add(all[index].mains, all[index].lane, all[index])
		}
		for range 10 {
			asker := randomItem(0)
			meeting := lists.Where(all, func(i item) bool { return asker.mains.MayOverlap(i.mains) })
			ofAsker := lists.Where(meeting, func(i item) bool { return i.lane == asker.lane })
			others := lists.UniqueBy(lists.Where(meeting, func(i item) bool { return i.lane != asker.lane }), func(i item) ident.Lane { return i.lane })
			crowd := byMains.On(asker.mains)
			if !slices.Equal(crowd.All(), meeting) || !slices.Equal(crowd.FirstOfEachLane(3, asker.lane), lists.First(others, 3)) ||
				crowd.Lanes(asker.lane) != len(others) || !slices.Equal(crowd.Of(asker.lane, 2), lists.First(ofAsker, 2)) {
				t.Fatalf("seed %d: the crowd on %v is %v, want %v", seed, asker.mains, crowd.All(), meeting)
			}
		}
	}
}
