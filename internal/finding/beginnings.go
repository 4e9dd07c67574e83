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

// PullStartTimes says when the work on a pull request was claimed, and when the pull request was opened, in Unix
// seconds. A time that the lines do not give is nil.
type PullStartTimes struct{ Claimed, Opened *int64 }

// laneOnObject is a map key that pairs a lane with the key of an object.
type laneOnObject struct {
	lane      ident.Lane
	objectKey string
}

// openedLine records which lane wrote an OPENED line, and when.
type openedLine struct {
	lane  ident.Lane
	epoch int64
}

// StartTimesOfPulls records when lanes claimed and opened some pull requests. It also records when they claimed the
// linked objects, such as the issue acme/kiln#20 in "OPENED acme/kiln#21 ← acme/kiln#20".
type StartTimesOfPulls struct {
	registers ident.Registers
	// firstOpened holds each lane's first OPENED of an object. The entry with the zero lane holds the first OPENED by
	// any lane.
	firstOpened map[laneOnObject]openedLine
	// linkedKeys holds the keys of the objects that a lane's OPENED of a pull request names.
	linkedKeys map[laneOnObject][]string
	// stints holds the periods for which a lane had claimed an object, in order. Until AddEnds is called, each claim
	// stands for a stint that has not ended.
	stints map[laneOnObject][]rules.Window
}

// NewStartTimesOfPulls indexes when the work on some pull requests began. links holds the objects that their OPENED
// lines name. starts holds the CLAIMED, TAKEOVER and OPENED lines on the pull requests and on those objects.
func NewStartTimesOfPulls(registers ident.Registers, links []loader.OpeningLink, starts []loader.StartLine) *StartTimesOfPulls {
	b := &StartTimesOfPulls{
		registers: registers, firstOpened: make(map[laneOnObject]openedLine, len(starts)), stints: make(map[laneOnObject][]rules.Window, len(links)), linkedKeys: make(map[laneOnObject][]string, len(links)),
	}
	for _, link := range links {
		pair := laneOnObject{registers.Of(link.Source).Lane(link.Lane), link.SubjectKey}
		b.linkedKeys[pair] = append(b.linkedKeys[pair], link.ObjectKey)
	}
	for _, start := range starts {
		pair := laneOnObject{registers.Of(start.Source).Lane(start.Lane), start.ObjectKey}
		if isClaim(start.Verb) {
			b.stints[pair] = append(b.stints[pair], rules.Window{Since: start.Epoch, Until: rules.AllTime.Until})
			continue
		}
		for _, entry := range [...]laneOnObject{pair, {objectKey: pair.objectKey}} {
			first, known := b.firstOpened[entry]
			if !known || cmp.Or(cmp.Compare(start.Epoch, first.epoch), pair.lane.Compare(first.lane)) < 0 {
				b.firstOpened[entry] = openedLine{pair.lane, start.Epoch}
			}
		}
	}
	return b
}

// pullOrigin is what led to a pull request: the lane that opened it, when that was, and the objects that the lane may
// have claimed for it.
type pullOrigin struct {
	lane       ident.Lane
	opened     *int64
	objectKeys []string
}

// originOf returns the origin of a pull request, going by the given lane's first OPENED line on it. If that lane wrote
// none, as when it took the pull request over, the origin comes from the first OPENED by any lane.
func (b *StartTimesOfPulls) originOf(lane ident.Lane, key string) pullOrigin {
	origin := pullOrigin{lane: lane}
	if first := cmp.Or(b.firstOpened[laneOnObject{lane, key}], b.firstOpened[laneOnObject{objectKey: key}]); first.lane.Name != "" {
		origin.lane, origin.opened = first.lane, &first.epoch
	}
	origin.objectKeys = append([]string{key}, b.linkedKeys[laneOnObject{origin.lane, key}]...)
	return origin
}

// EndsNeeded returns the keys of the objects whose events must be loaded and passed to AddEnds before Of is called for
// a pull request. Of needs to know when each claim ended only to choose among several claims, so the result is nil if
// there are fewer than two, as for most pull requests.
func (b *StartTimesOfPulls) EndsNeeded(lane ident.Lane, key string) []string {
	origin, claims := b.originOf(lane, key), 0
	for _, objectKey := range origin.objectKeys {
		claims += len(b.stints[laneOnObject{origin.lane, objectKey}])
	}
	if claims < 2 {
		return nil
	}
	return origin.objectKeys
}

// StintVerbs lists the verbs of the events that AddEnds needs.
var StintVerbs = append([]string{register.Claimed, register.Takeover}, register.ClosingVerbs...)

// AddEnds works out when each claim ended, from the events on the objects that EndsNeeded returned. The resulting
// stints replace the stints without an end that were stored for those objects.
func (b *StartTimesOfPulls) AddEnds(events []record.Event) {
	dated := lists.Where(events, func(event record.Event) bool { return event.Epoch != nil && event.File != register.RegisterPath })
	slices.SortFunc(dated, func(a, b record.Event) int {
		return cmp.Or(cmp.Compare(*a.Epoch, *b.Epoch), cmp.Compare(record.Flag(isClaim(a.Verb)), record.Flag(isClaim(b.Verb))), cmp.Compare(a.File, b.File))
	})
	for key, history := range lists.GroupBy(dated, func(event record.Event) string { return *event.ObjectKey }) {
		RestoreFileOrder(history)
		for lane, stints := range b.stintsIn(history) {
			slices.SortFunc(stints, func(a, b rules.Window) int { return cmp.Compare(a.Since, b.Since) })
			b.stints[laneOnObject{lane, key}] = stints
		}
	}
}

func isClaim(verb string) bool { return verb == register.Claimed || verb == register.Takeover }

// stintsIn returns each lane's stints on one object, given the object's lines in time order. A stint ends with its
// lane's closing line, or when another lane closes the object or takes it over. A stint that has not ended lasts for
// all time.
func (b *StartTimesOfPulls) stintsIn(history []record.Event) map[ident.Lane][]rules.Window {
	stints, hasOpenStint := map[ident.Lane][]rules.Window{}, map[ident.Lane]bool{}
	endStint := func(lane ident.Lane, epoch int64) {
		stints[lane][len(stints[lane])-1].Until = epoch
		delete(hasOpenStint, lane)
	}
	for _, event := range history {
		writer := b.registers.Of(event.Source).Lane(*event.Lane)
		if event.Verb == register.Closed || event.Verb == register.Landed || event.Verb == register.Takeover {
			for lane := range hasOpenStint {
				if lane != writer {
					endStint(lane, *event.Epoch)
				}
			}
		}
		if isClaim(event.Verb) && !hasOpenStint[writer] {
			stints[writer], hasOpenStint[writer] = append(stints[writer], rules.Window{Since: *event.Epoch, Until: rules.AllTime.Until}), true
		} else if !isClaim(event.Verb) && hasOpenStint[writer] {
			endStint(writer, *event.Epoch)
		}
	}
	return stints
}

// Of returns when a lane's work on a pull request began, and when the pull request was opened. The work begins with the
// claim that started the last stint before the OPENED line, so an issue that was closed and claimed again starts anew.
//
// If the lane claimed several linked objects, Of uses the stint that ended last. Of several stints that lasted until
// the OPENED line, it uses the one that began first.
func (b *StartTimesOfPulls) Of(lane ident.Lane, key string) PullStartTimes {
	origin := b.originOf(lane, key)
	opened := *cmp.Or(origin.opened, &rules.AllTime.Until)
	var best *rules.Window
	for _, objectKey := range origin.objectKeys {
		stints := b.stints[laneOnObject{origin.lane, objectKey}]
		begunCount := sort.Search(len(stints), func(i int) bool { return stints[i].Since > opened })
		if begunCount == 0 {
			continue
		}
		stint := rules.Window{Since: stints[begunCount-1].Since, Until: min(stints[begunCount-1].Until, opened)}
		if best == nil || cmp.Or(cmp.Compare(stint.Until, best.Until), cmp.Compare(best.Since, stint.Since)) > 0 {
			best = &stint
		}
	}
	if best == nil {
		return PullStartTimes{Opened: origin.opened}
	}
	return PullStartTimes{&best.Since, origin.opened}
}
