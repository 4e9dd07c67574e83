package finding

import (
	"cmp"
	"slices"

	"lanes-index/internal/ident"
	"lanes-index/internal/lists"
	"lanes-index/internal/record"
	"lanes-index/internal/rules"
)

// ByMains finds, among many items, those that may be on the main of some repositories. The zero value is empty.
//
// A bare name meets every repository of that name, so thousands of questions can each have thousands of items for an answer.
// The items are therefore kept in groups, one for each name, and an answer only refers to the few groups that it is made of.
type ByMains[T any] struct {
	items  []T
	lanes  []ident.Lane
	groups map[rules.NameGroup]*group
	counts map[countOf]*laneCount
}

// group has the places of some items, in order. The rest is filled in when it is first needed.
type group struct {
	places []int
	byLane map[ident.Lane][]int
	// firsts has the place of each lane's first item.
	firsts []int
	// lanesOf counts the lanes of each register.
	lanesOf map[*ident.Register]int
}

// laneCount is how many lanes some groups have between them, and countOf says which: those of an earlier count, and one more.
type (
	laneCount struct{ lanes int }
	countOf   struct {
		earlier *laneCount
		next    *group
	}
)

// Add takes an item of a lane. All must be added before any is asked for.
func (b *ByMains[T]) Add(on rules.Mains, lane ident.Lane, item T) {
	if b.groups == nil {
		b.groups, b.counts = map[rules.NameGroup]*group{}, map[countOf]*laneCount{}
	}
	place := len(b.items)
	for _, name := range on.FiledUnder() {
		if b.groups[name] == nil {
			b.groups[name] = &group{}
		}
		b.groups[name].places = append(b.groups[name].places, place)
	}
	b.items, b.lanes = append(b.items, item), append(b.lanes, lane)
}

// Crowd is the items that may be on some mains. The zero value has none.
type Crowd[T any] struct {
	of *ByMains[T]
	// groups has the largest first.
	groups []*group
}

// On returns the items whose mains meet these.
func (b *ByMains[T]) On(mains rules.Mains) Crowd[T] {
	crowd := Crowd[T]{of: b}
	for _, name := range mains.SoughtUnder() {
		if g := b.groups[name]; g != nil {
			crowd.groups = append(crowd.groups, g)
		}
	}
	slices.SortStableFunc(crowd.groups, func(a, b *group) int { return cmp.Compare(len(b.places), len(a.places)) })
	return crowd
}

// IsEmpty reports whether it has no item.
func (c Crowd[T]) IsEmpty() bool { return len(c.groups) == 0 }

// All returns every item, in the order in which they were added. It is the one method that costs as much as the crowd is large.
func (c Crowd[T]) All() []T {
	return c.itemsAt(c.merged(func(g *group) []int { return g.places }))
}

func (c Crowd[T]) merged(placesOf func(*group) []int) []int {
	places := slices.Concat(lists.Map(c.groups, placesOf)...)
	slices.Sort(places)
	return slices.Compact(places)
}

func (c Crowd[T]) itemsAt(places []int) []T {
	return lists.Map(places, func(place int) T { return c.of.items[place] })
}

func (c Crowd[T]) indexed(g *group) *group {
	if g.byLane == nil {
		laneAt := func(place int) ident.Lane { return c.of.lanes[place] }
		g.byLane, g.firsts = lists.GroupBy(g.places, laneAt), lists.Unique(g.places, laneAt)
		g.lanesOf = map[*ident.Register]int{}
		for lane := range g.byLane {
			g.lanesOf[lane.Register]++
		}
	}
	return g
}

// Has reports whether a lane has an item.
func (c Crowd[T]) Has(lane ident.Lane) bool {
	return slices.ContainsFunc(c.groups, func(g *group) bool { return c.indexed(g).byLane[lane] != nil })
}

// HasLaneOf reports whether a lane of a register has an item, other than some, which must differ from each other.
func (c Crowd[T]) HasLaneOf(r *ident.Register, except ...ident.Lane) bool {
	return slices.ContainsFunc(c.groups, func(g *group) bool {
		excepted := lists.Where(except, func(lane ident.Lane) bool { return lane.Register == r && c.indexed(g).byLane[lane] != nil })
		return c.indexed(g).lanesOf[r] > len(excepted)
	})
}

// Lanes counts the lanes that have an item, other than some, which must differ from each other.
func (c Crowd[T]) Lanes(except ...ident.Lane) int {
	var count *laneCount
	for n, g := range c.groups {
		key := countOf{count, g}
		if c.of.counts[key] == nil {
			earlier := Crowd[T]{c.of, c.groups[:n]}
			added := lists.Where(c.indexed(g).firsts, func(place int) bool { return !earlier.Has(c.of.lanes[place]) })
			c.of.counts[key] = &laneCount{record.Value(count).lanes + len(added)}
		}
		count = c.of.counts[key]
	}
	return record.Value(count).lanes - len(lists.Where(except, c.Has))
}

// FirstOfEachLane returns the first item of each of at most so many lanes, other than some, in order.
func (c Crowd[T]) FirstOfEachLane(most int, except ...ident.Lane) []T {
	enough := max(most, most+len(except)) // The sum may overflow.
	places := c.merged(func(g *group) []int { return lists.First(c.indexed(g).firsts, enough) })
	places = lists.Unique(places, func(place int) ident.Lane { return c.of.lanes[place] })
	places = slices.DeleteFunc(places, func(place int) bool { return slices.Contains(except, c.of.lanes[place]) })
	return c.itemsAt(lists.First(places, most))
}

// Of returns at most so many items of one lane, in order.
func (c Crowd[T]) Of(lane ident.Lane, most int) []T {
	return c.itemsAt(lists.First(c.merged(func(g *group) []int { return lists.First(c.indexed(g).byLane[lane], most) }), most))
}
