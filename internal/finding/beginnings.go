package finding

import (
	"cmp"
	"slices"
	"sort"

	"lanes-index/internal/ident"
	"lanes-index/internal/lists"
	"lanes-index/internal/loader"
	"lanes-index/internal/record"
	"lanes-index/internal/register"
	"lanes-index/internal/rules"
)

// Beginning says when the work on a pull request began, and when it was opened. What the lines do not tell is nil.
type Beginning struct{ Claimed, Opened *int64 }

// stake is one lane's part in one object.
type stake struct {
	lane ident.Lane
	key  string
}

// opening is an OPENED line.
type opening struct {
	lane  ident.Lane
	epoch int64
}

// Beginnings has how lanes took up some pull requests, and the objects that those are linked to.
type Beginnings struct {
	registers ident.Registers
	// opened has each lane's first OPENED of an object, and under no lane the first of all.
	opened map[stake]opening
	linked map[stake][]string
	// stints has a lane's on an object, in order. Until AddEnds, each claim stands for one that has not ended.
	stints map[stake][]rules.Window
}

// NewBeginnings takes the links from the OPENED lines on the pull requests, and the starts at both ends of those.
func NewBeginnings(registers ident.Registers, links []loader.OpeningLink, starts []loader.Start) *Beginnings {
	b := &Beginnings{
		registers: registers, opened: make(map[stake]opening, len(starts)), stints: make(map[stake][]rules.Window, len(links)), linked: make(map[stake][]string, len(links)),
	}
	for _, link := range links {
		own := stake{registers.Of(link.Source).Lane(link.Lane), link.SubjectKey}
		b.linked[own] = append(b.linked[own], link.ObjectKey)
	}
	for _, start := range starts {
		own := stake{registers.Of(start.Source).Lane(start.Lane), start.ObjectKey}
		if isClaim(start.Verb) {
			b.stints[own] = append(b.stints[own], rules.Window{Since: start.Epoch, Until: rules.AllTime.Until})
			continue
		}
		for _, of := range [...]stake{own, {key: own.key}} {
			first, known := b.opened[of]
			if !known || cmp.Or(cmp.Compare(start.Epoch, first.epoch), own.lane.Compare(first.lane)) < 0 {
				b.opened[of] = opening{own.lane, start.Epoch}
			}
		}
	}
	return b
}

// work is what led to a pull request: the lane that opened it, when that was, and the objects that the lane may have claimed for it.
type work struct {
	lane   ident.Lane
	opened *int64
	keys   []string
}

// workOf goes by a lane's own first OPENED. A pull request that the lane only took over has the work and the review of the lane that opened it.
func (b *Beginnings) workOf(lane ident.Lane, key string) work {
	w := work{lane: lane}
	if first := cmp.Or(b.opened[stake{lane, key}], b.opened[stake{key: key}]); first.lane.Name != "" {
		w.lane, w.opened = first.lane, &first.epoch
	}
	w.keys = append([]string{key}, b.linked[stake{w.lane, key}]...)
	return w
}

// EndsNeeded returns the keys of the objects whose events must be added before Of can choose among a pull request's claims.
// Most pull requests have only one claim, and need none.
func (b *Beginnings) EndsNeeded(lane ident.Lane, key string) []string {
	w, claims := b.workOf(lane, key), 0
	for _, each := range w.keys {
		claims += len(b.stints[stake{w.lane, each}])
	}
	if claims < 2 {
		return nil
	}
	return w.keys
}

// StintVerbs are those of the events that AddEnds needs.
var StintVerbs = append([]string{register.Claimed, register.Takeover}, register.ClosingVerbs...)

// AddEnds takes the events on the objects that EndsNeeded has named, and works out the lanes' stints on those anew.
func (b *Beginnings) AddEnds(events []record.Event) {
	dated := lists.Where(events, func(event record.Event) bool { return event.Epoch != nil && event.File != register.RegisterPath })
	slices.SortFunc(dated, func(a, b record.Event) int {
		return cmp.Or(cmp.Compare(*a.Epoch, *b.Epoch), cmp.Compare(record.Flag(isClaim(a.Verb)), record.Flag(isClaim(b.Verb))), cmp.Compare(a.File, b.File))
	})
	for key, history := range lists.GroupBy(dated, func(event record.Event) string { return *event.ObjectKey }) {
		InFileOrder(history)
		for lane, stints := range b.stintsIn(history) {
			slices.SortFunc(stints, func(a, b rules.Window) int { return cmp.Compare(a.Since, b.Since) })
			b.stints[stake{lane, key}] = stints
		}
	}
}

func isClaim(verb string) bool { return verb == register.Claimed || verb == register.Takeover }

// stintsIn takes the lines on one object, in turn. A stint ends with its lane's closing line, or when another lane closes
// the object or takes it over. One that has not ended lasts for all time.
func (b *Beginnings) stintsIn(history []record.Event) map[ident.Lane][]rules.Window {
	stints, open := map[ident.Lane][]rules.Window{}, map[ident.Lane]bool{}
	end := func(lane ident.Lane, epoch int64) {
		stints[lane][len(stints[lane])-1].Until = epoch
		delete(open, lane)
	}
	for _, event := range history {
		writer := b.registers.Of(event.Source).Lane(*event.Lane)
		if event.Verb == register.Closed || event.Verb == register.Landed || event.Verb == register.Takeover {
			for lane := range open {
				if lane != writer {
					end(lane, *event.Epoch)
				}
			}
		}
		if isClaim(event.Verb) && !open[writer] {
			stints[writer], open[writer] = append(stints[writer], rules.Window{Since: *event.Epoch, Until: rules.AllTime.Until}), true
		} else if !isClaim(event.Verb) && open[writer] {
			end(writer, *event.Epoch)
		}
	}
	return stints
}

// Of returns the beginning of a pull request whose story is told of a lane. The work starts with the claim that began the
// latest stint before the OPENED, so an issue that was closed and claimed again starts anew. Of stints on several objects,
// it is the one that lasted until latest, and of those that lasted until the OPENED, the earliest.
func (b *Beginnings) Of(lane ident.Lane, key string) Beginning {
	w := b.workOf(lane, key)
	opened := *cmp.Or(w.opened, &rules.AllTime.Until)
	var best *rules.Window
	for _, each := range w.keys {
		stints := b.stints[stake{w.lane, each}]
		begun := sort.Search(len(stints), func(i int) bool { return stints[i].Since > opened })
		if begun == 0 {
			continue
		}
		stint := rules.Window{Since: stints[begun-1].Since, Until: min(stints[begun-1].Until, opened)}
		if best == nil || cmp.Or(cmp.Compare(stint.Until, best.Until), cmp.Compare(best.Since, stint.Since)) > 0 {
			best = &stint
		}
	}
	if best == nil {
		return Beginning{Opened: w.opened}
	}
	return Beginning{&best.Since, w.opened}
}
