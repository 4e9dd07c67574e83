package finding

import (
	"cmp"
	"slices"

	"lanes-index/internal/ident"
	"lanes-index/internal/lists"
	"lanes-index/internal/record"
	"lanes-index/internal/rules"
)

// ByMains indexes items, such as freezes, by the repositories whose main they may be on. The zero value is empty.
//
// A repository name without an owner matches every repository of that name, so thousands of lookups can each match
// thousands of items. The items are therefore kept in groups, one for each name, and a lookup's result only refers to
// the few groups that it is made of.
type ByMains[T any] struct {
	items      []T
	itemLanes  []ident.Lane
	groups     map[rules.NameGroup]*itemGroup
	laneCounts map[laneCountKey]*laneCount
}

// itemGroup holds the indexes of the items that are filed under one name, in order. Crowd.withLaneIndex fills in the
// other fields when they are first needed.
type itemGroup struct {
	indexes []int
	byLane  map[ident.Lane][]int
	// firstOfEachLane holds the index of each lane's first item.
	firstOfEachLane []int
	// lanesByRegister counts the group's lanes in each register.
	lanesByRegister map[*ident.Register]int
}

// laneCount caches how many different lanes have an item in a list of groups. laneCountKey identifies that list by its
// last group, and by the cached count of the groups before that one.
type (
	laneCount    struct{ lanes int }
	laneCountKey struct {
		earlier *laneCount
		next    *itemGroup
	}
)

// Add stores a lane's item under each repository whose main it may be on. Every item must be added before the first
// call of On.
func (b *ByMains[T]) Add(mains rules.Mains, lane ident.Lane, item T) {
	if b.groups == nil {
		b.groups, b.laneCounts = map[rules.NameGroup]*itemGroup{}, map[laneCountKey]*laneCount{}
	}
	index := len(b.items)
	for _, name := range mains.KeysToStoreUnder() {
		if b.groups[name] == nil {
			b.groups[name] = &itemGroup{}
		}
		b.groups[name].indexes = append(b.groups[name].indexes, index)
	}
	b.items, b.itemLanes = append(b.items, item), append(b.itemLanes, lane)
}

// Crowd is the set of items that may be on the main of some repositories. The zero value is empty.
type Crowd[T any] struct {
	byMains *ByMains[T]
	// groups holds the groups that make up the crowd, largest first.
	groups []*itemGroup
}

// On returns the items that may be on one of the given mains.
func (b *ByMains[T]) On(mains rules.Mains) Crowd[T] {
	crowd := Crowd[T]{byMains: b}
	for _, name := range mains.KeysToLookUp() {
		if g := b.groups[name]; g != nil {
			crowd.groups = append(crowd.groups, g)
		}
	}
	slices.SortStableFunc(crowd.groups, func(a, b *itemGroup) int { return cmp.Compare(len(b.indexes), len(a.indexes)) })
	return crowd
}

// IsEmpty reports whether the crowd has no items.
func (c Crowd[T]) IsEmpty() bool { return len(c.groups) == 0 }

// All returns every item of the crowd, in the order in which they were added. It is the only method whose cost grows
// with the size of the crowd on every call.
func (c Crowd[T]) All() []T {
	return c.itemsAt(c.mergedIndexes(func(g *itemGroup) []int { return g.indexes }))
}

// mergedIndexes returns the item indexes that indexesOf picks from each group, sorted and without repeats.
func (c Crowd[T]) mergedIndexes(indexesOf func(*itemGroup) []int) []int {
	indexes := slices.Concat(lists.Map(c.groups, indexesOf)...)
	slices.Sort(indexes)
	return slices.Compact(indexes)
}

func (c Crowd[T]) itemsAt(indexes []int) []T {
	return lists.Map(indexes, func(index int) T { return c.byMains.items[index] })
}

// withLaneIndex returns g, after filling in its per-lane fields if they are still empty.
func (c Crowd[T]) withLaneIndex(g *itemGroup) *itemGroup {
	if g.byLane == nil {
		laneAt := func(index int) ident.Lane { return c.byMains.itemLanes[index] }
		g.byLane, g.firstOfEachLane = lists.GroupBy(g.indexes, laneAt), lists.UniqueBy(g.indexes, laneAt)
		g.lanesByRegister = map[*ident.Register]int{}
		for lane := range g.byLane {
			g.lanesByRegister[lane.Register]++
		}
	}
	return g
}

// Has reports whether a lane has an item in the crowd.
func (c Crowd[T]) Has(lane ident.Lane) bool {
	return slices.ContainsFunc(c.groups, func(g *itemGroup) bool { return c.withLaneIndex(g).byLane[lane] != nil })
}

// HasLaneOf reports whether the crowd has an item of any lane of register r, apart from the lanes in except. A lane
// must not appear twice in except.
func (c Crowd[T]) HasLaneOf(r *ident.Register, except ...ident.Lane) bool {
	return slices.ContainsFunc(c.groups, func(g *itemGroup) bool {
		excepted := lists.Where(except, func(lane ident.Lane) bool { return lane.Register == r && c.withLaneIndex(g).byLane[lane] != nil })
		return c.withLaneIndex(g).lanesByRegister[r] > len(excepted)
	})
}

// Lanes counts the lanes that have an item in the crowd, apart from the lanes in except. A lane must not appear twice
// in except.
func (c Crowd[T]) Lanes(except ...ident.Lane) int {
	var count *laneCount
	for n, g := range c.groups {
		key := laneCountKey{count, g}
		if c.byMains.laneCounts[key] == nil {
			earlier := Crowd[T]{c.byMains, c.groups[:n]}
			added := lists.Where(c.withLaneIndex(g).firstOfEachLane, func(index int) bool { return !earlier.Has(c.byMains.itemLanes[index]) })
			c.byMains.laneCounts[key] = &laneCount{record.Value(count).lanes + len(added)}
		}
		count = c.byMains.laneCounts[key]
	}
	return record.Value(count).lanes - len(lists.Where(except, c.Has))
}

// FirstOfEachLane returns the first item of each lane, in order, up to limit items. It skips the lanes in except.
func (c Crowd[T]) FirstOfEachLane(limit int, except ...ident.Lane) []T {
	enough := max(limit, limit+len(except)) // Taking the maximum guards against the sum overflowing.
	indexes := c.mergedIndexes(func(g *itemGroup) []int { return lists.First(c.withLaneIndex(g).firstOfEachLane, enough) })
	indexes = lists.UniqueBy(indexes, func(index int) ident.Lane { return c.byMains.itemLanes[index] })
	indexes = slices.DeleteFunc(indexes, func(index int) bool { return slices.Contains(except, c.byMains.itemLanes[index]) })
	return c.itemsAt(lists.First(indexes, limit))
}

// Of returns a lane's items in the crowd, in order, up to limit items.
func (c Crowd[T]) Of(lane ident.Lane, limit int) []T {
	return c.itemsAt(lists.First(c.mergedIndexes(func(g *itemGroup) []int { return lists.First(c.withLaneIndex(g).byLane[lane], limit) }), limit))
}
