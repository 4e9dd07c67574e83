package incident

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"time"

	"lanes-index/internal/lists"
	"lanes-index/internal/record"
	"lanes-index/internal/register"
	"lanes-index/internal/rules"
)

// Register is one of several whose lanes work on the same repositories. Its Label must tell its lanes from the others'.
type Register struct {
	Facts
	// Shared has its own aliases, and those of the others.
	Shared register.Repos
	// Past has the landings, stray LANDED lines and freezes since BreachesSince.
	Past record.Set
}

// KindsAcross are the kinds that can lie between registers.
var KindsAcross = []Kind{Collision, LandingInFreeze, LandedInFreeze}

// side is a register, arranged.
type side struct {
	*finder
	shared register.Repos
	past   record.Set
}

// of is something that one register has.
type of[T any] struct {
	*side
	item T
}

// Across lists the incidents that no single register can see. Nothing in one displaces or closes anything in another.
func Across(registers []Register) []Incident {
	var sides []*side
	for _, r := range registers {
		sides = append(sides, &side{arrange(r.Facts), r.Shared, r.Past})
	}
	all := slices.Concat(collisionsAcross(sides), landingsAcross(sides), breachesAcross(sides))
	Sort(all)
	return all
}

func (i *Incident) atLineOf(s *side, file string, ordinal int64) {
	i.Lines = append(i.Lines, Line{file, ordinal, s.Source})
}

func (i *Incident) offerIn(s *side, when string, steps calls) {
	i.offer(when, steps)
	i.Remedies[len(i.Remedies)-1].Source = s.Source
}

func collisionsAcross(sides []*side) (found []Incident) {
	holders := map[string][]of[*Hold]{} // by key
	for _, s := range sides {
		for i := range s.Holds {
			hold := &s.Holds[i]
			if object := rules.ParseObject(hold.Object, s.shared); hold.Counts() && object.WellFormed() {
				holders[object.Key] = append(holders[object.Key], of[*Hold]{s, hold})
			}
		}
	}
	for key, holds := range holders {
		if holds[0].side != holds[len(holds)-1].side {
			found = append(found, collisionAcross(key, holds))
		}
	}
	return found
}

func collisionAcross(key string, holds []of[*Hold]) Incident {
	slices.SortStableFunc(holds, func(a, b of[*Hold]) int {
		return cmp.Compare(register.PadStamp(a.item.UTC), register.PadStamp(b.item.UTC))
	})
	first := holds[0]
	object := rules.ParseObject(first.item.Object, first.shared)
	i := newIncident(Collision, key)
	i.Lanes, i.Objects = lists.Distinct(holds, func(h of[*Hold]) string { return h.name(h.item.PresentLane) }), []string{object.Name}
	i.in(first.shared.Root(object.Repo))
	i.Summary = fmt.Sprintf("%s is held at once by %s", i.listObjects(), enumerate(i.Lanes))
	var sides []*side
	own := map[*side][]*Hold{}
	for _, h := range holds {
		i.atLineOf(h.side, h.item.File, h.item.Ordinal)
		if own[h.side] == nil {
			sides = append(sides, h.side)
		}
		own[h.side] = append(own[h.side], h.item)
	}
	i.since(own[sides[1]][0].UTC, 0)
	for _, s := range sides[:min(len(sides), few)] {
		i.Cause = sentences(i.Cause, s.tell(own[s])[0])
		when := "for " + s.names(lists.Distinct(own[s], laneOf)) + " to give it up"
		if len(sides) > 2 { // a command runs in one register, so no single one can end this
			when += ", as all but one register must"
		}
		i.offerIn(s, when, s.giveUp("a lane of another register has it", own[s]...))
	}
	return i
}

// waitingAcross merges each repository's lists, with every lane under its register's name.
func waitingAcross(sides []*side) map[string]*waitList {
	merged := map[string]*waitList{}
	for _, s := range sides {
		for _, repo := range slices.Sorted(maps.Keys(s.waiting)) {
			root := s.shared.Root(repo)
			merged[root] = cmp.Or(merged[root], &waitList{})
			for _, w := range s.waiting[repo].waiters {
				merged[root].add(waiter{w.name, w.name, w.why})
			}
		}
	}
	return merged
}

// freezesByRepo has some freezes of every register, each register's in file order.
func freezesByRepo(sides []*side, rows func(*side) []record.Freeze) map[string][]of[*record.Freeze] {
	byRepo := map[string][]of[*record.Freeze]{}
	for _, s := range sides {
		for _, row := range slices.SortedFunc(slices.Values(rows(s)), func(a, b record.Freeze) int { return cmp.Compare(a.Ordinal, b.Ordinal) }) {
			if row.Repo != nil {
				root := s.shared.Root(*row.Repo)
				byRepo[root] = append(byRepo[root], of[*record.Freeze]{s, &row})
			}
		}
	}
	return byRepo
}

func landingsAcross(sides []*side) (found []Incident) {
	frozen, waiting := freezesByRepo(sides, func(s *side) []record.Freeze { return s.Rows.Freezes }), waitingAcross(sides)
	for _, s := range sides {
		for repo, landings := range s.landings {
			root := s.shared.Root(repo)
			against := lists.Where(frozen[root], func(freeze of[*record.Freeze]) bool { return freeze.side != s })
			if len(against) == 0 {
				continue
			}
			for _, l := range landings {
				i := s.landingAcross(l, root, against)
				i.Blocks = waiting[root].except(i.Lanes)
				found = append(found, i)
			}
		}
	}
	return found
}

func (s *side) landingAcross(l *landing, repo string, against []of[*record.Freeze]) Incident {
	i := newIncident(LandingInFreeze, "across", s.Source, l.WrittenLane, l.PR, repo)
	i.Lanes, i.Objects = []string{s.name(l.Lane)}, []string{repo + "#" + l.PR}
	i.in(repo)
	i.atLineOf(s, register.RegisterPath, l.Ordinal)
	for _, freeze := range against[:min(len(against), few)] {
		i.Lanes = append(i.Lanes, freeze.name(freeze.item.Lane))
		i.atLineOf(freeze.side, register.RegisterPath, freeze.item.Ordinal)
	}
	first := against[0]
	i.since(later(record.Value(l.AttemptUTC), record.Value(first.item.OpenedUTC)), 0)
	i.Summary = fmt.Sprintf("%s is landing %s into a main that %s has frozen", i.Lanes[0], i.listObjects(), Enumerate(i.Lanes[1:], len(against)))
	i.Cause = quoted(record.Value(first.item.Reason))
	i.offerIn(s, "if the landing should wait", s.onLanding(register.LandingWithdrawn, l))
	if len(against) > few || first.side != against[len(against)-1].side {
		return i
	}
	var steps calls
	for _, local := range lists.Distinct(against, func(freeze of[*record.Freeze]) string { return *freeze.item.Repo }) {
		steps = append(steps, first.thaw(first.freezes[local]...)...)
	}
	i.offerIn(first.side, "if the freeze is over", steps)
	return i
}

// breachesAcross goes by the stamps, since the lines are in different files.
func breachesAcross(sides []*side) (found []Incident) {
	frozen := freezesByRepo(sides, func(s *side) []record.Freeze { return s.past.Freezes })
	told := map[string]bool{}
	for _, s := range sides {
		for _, landed := range s.landed() {
			root := s.shared.Root(*landed.Repo)
			at := slices.IndexFunc(frozen[root], func(freeze of[*record.Freeze]) bool {
				return freeze.side != s && covers(freeze.item, *landed.ClosedEpoch)
			})
			i := newIncident(LandedInFreeze, "across", s.Source, landed.Lane, root, number(landed.PR))
			if at < 0 || told[i.ID] {
				continue
			}
			told[i.ID] = true
			freeze, stamp := frozen[root][at], register.Stamp(time.Unix(*landed.ClosedEpoch, 0))
			i.Lanes, i.Objects = []string{s.name(landed.Lane), freeze.name(freeze.item.Lane)}, []string{root + "#" + landed.PR}
			i.in(root)
			i.atLineOf(s, register.RegisterPath, landed.Ordinal)
			i.atLineOf(freeze.side, register.RegisterPath, freeze.item.Ordinal)
			i.since(stamp, 0)
			i.Summary = fmt.Sprintf("%s landed %s%s, while %s had it frozen", i.Lanes[0], i.listObjects(), s.ago(stamp), i.Lanes[1])
			i.Cause = quoted(record.Value(freeze.item.Reason))
			found = append(found, i)
		}
	}
	return found
}

// landed has what lately landed in a known repository, with or without a LANDING, in file order.
func (s *side) landed() []record.Landing {
	rows := lists.Where(s.past.Landings, func(row record.Landing) bool { return row.State == record.Landed })
	for _, stray := range s.past.StrayLandings {
		rows = append(rows, record.Landing{Lane: stray.Lane, Repo: stray.Repo, PR: stray.PR, ClosedEpoch: stray.Epoch, Ordinal: stray.Ordinal})
	}
	slices.SortFunc(rows, func(a, b record.Landing) int { return cmp.Compare(a.Ordinal, b.Ordinal) })
	return lists.Where(rows, func(row record.Landing) bool { return row.Repo != nil && s.isRecent(row.ClosedEpoch) })
}

func covers(freeze *record.Freeze, epoch int64) bool {
	hasBegun := freeze.OpenedEpoch != nil && *freeze.OpenedEpoch <= epoch
	return hasBegun && (freeze.State == record.Open || epoch < record.Value(freeze.ClosedEpoch))
}
