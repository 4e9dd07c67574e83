// Package follow compares the incidents at one time with those that a follower has told of, and says what has changed.
// It does no I/O and reads no clock, and it resolves nothing that could not be read.
package follow

import (
	"maps"
	"slices"
	"strings"
	"time"

	"lanes-index/internal/ident"
	"lanes-index/internal/incident"
	"lanes-index/internal/lists"
	"lanes-index/internal/record"
	"lanes-index/internal/register"
)

// Sighting is the incidents at one time, and how far a follower may trust it that the others are gone.
type Sighting struct {
	Incidents []incident.Incident
	// Registers has the sources that answered.
	Registers []string
	// Departed has the registers that have gone for good since the last sighting, so that their incidents end.
	Departed []string
	// Unfiltered has the incidents that a filter may have kept out too, since one that ends may have passed into any of them.
	Unfiltered []incident.Incident
	// HoldsUntil is how long it stays true unless something is written. It is zero if the clock alone can change nothing.
	HoldsUntil time.Time

	// illegible has the files whose lines cannot be told apart, and treesInDoubt the lanes whose trees were not read.
	illegible, treesInDoubt map[sourced]bool
	treesUnread             bool
}

// Unread is what a sighting could not see.
type Unread struct {
	// Files are those whose lines cannot be told apart, and TreesOf has the lanes whose worktrees are not known.
	Files   []ident.Line
	TreesOf []ident.Lane
	// AllTrees means that worktrees were asked for, and none could be read.
	AllTrees bool
}

// NewSighting takes the incidents of some registers.
func NewSighting(incidents []incident.Incident, registers ident.Registers, unread Unread, holdsUntil time.Time) Sighting {
	return Sighting{
		Incidents: incidents, Registers: lists.Map(registers, func(r *ident.Register) string { return r.Source }), HoldsUntil: holdsUntil,
		illegible: lists.Set(lists.Map(unread.Files, fileOf)), treesInDoubt: lists.Set(lists.Map(unread.TreesOf, laneOf)), treesUnread: unread.AllTrees,
	}
}

// sourced is a lane's or a file's name in a form that outlasts a view.
type sourced struct{ source, name string }

func laneOf(lane ident.Lane) sourced { return sourced{lane.Register.Source, lane.Name} }
func fileOf(line ident.Line) sourced { return sourced{line.Register.Source, line.File} }

// registersOf has those that an incident is about.
func registersOf(i *incident.Incident) []string {
	return lists.Distinct(append(lists.Map(i.Lanes, laneOf), lists.Map(i.Lines, fileOf)...), func(in sourced) string { return in.source })
}

// told is an incident, and the files that were illegible when it was last seen. It cannot have rested on those.
type told struct {
	incident.Incident
	illegible map[sourced]bool
}

// covers reports whether all that an incident rested on could be read. Any incident may rest on the lanes' rows.
func (s *Sighting) covers(i *told) bool {
	registers, files := registersOf(&i.Incident), lists.Map(i.Lines, fileOf)
	for file := range s.illegible {
		if !i.illegible[file] && (slices.Contains(files, file) || !strings.HasPrefix(file.name, register.LogDir) && slices.Contains(registers, file.source)) {
			return false
		}
	}
	if i.Kind == incident.UnsavedWork && (s.treesUnread || s.treesInDoubt[laneOf(i.Lanes[0])]) {
		return false
	}
	return !slices.ContainsFunc(registers, s.lacks)
}

// lacks reports whether nothing is known of a register.
func (s *Sighting) lacks(source string) bool {
	return !slices.Contains(s.Registers, source) && !slices.Contains(s.Departed, source)
}

// heirs finds the most pressing incident that each hold, landing and freeze is in.
func (s *Sighting) heirs() map[incident.Subject]int {
	places := map[incident.Subject]int{}
	for n, i := range slices.Backward(s.Unfiltered) {
		for _, subject := range i.Subjects {
			places[subject] = n
		}
	}
	return places
}

// resolve says into which incident, if any, the subjects of one that is gone have passed.
func (s *Sighting) resolve(gone *incident.Incident, heirs map[incident.Subject]int) Change {
	change, first := Change{Change: Resolved, Incident: gone}, len(s.Unfiltered)
	for _, subject := range gone.Subjects {
		if n, passed := heirs[subject]; passed && n < first && s.Unfiltered[n].ID != gone.ID {
			first, change.Successor, change.ReplacedBy = n, &s.Unfiltered[n], s.Unfiltered[n].ID
		}
	}
	return change
}

// The kinds of Change.
const (
	IsOpen   = "open"
	Opened   = "opened"
	Changed  = "changed"
	Resolved = "resolved"
	Unknown  = "unknown"
	Known    = "known"
	// Departed is told only to a follower that says which registers have left.
	Departed = "left"
)

// Change is a line of incidents --follow. It has an incident, or else what cannot be read and why. Its JSON fields are a contract.
type Change struct {
	Change   string             `json:"change"`
	UTC      string             `json:"utc"`
	Incident *incident.Incident `json:"incident,omitempty"`
	// ReplacedBy is the id of the Successor: the incident into which a resolved one's hold, landing or freeze has passed.
	ReplacedBy string             `json:"replaced_by,omitempty"`
	Successor  *incident.Incident `json:"-"`
	Source     string             `json:"source,omitempty"`
	Cause      string             `json:"cause,omitempty"`
}

// Tracker is what a follower has told so far. The zero value has told nothing.
type Tracker struct {
	// Started means that it has had a sighting.
	Started bool
	open    []told
	unread  map[string]string // the cause, by source
}

// Open counts the incidents that it has told of, and not resolved.
func (t *Tracker) Open() int { return len(t.open) }

// Next has what has changed, given a sighting or nil for a read that failed, and why each source that cannot be read cannot.
func (t *Tracker) Next(s *Sighting, unread map[string]string, now time.Time) []Change {
	changes := t.nextSources(s, unread)
	if s != nil {
		changes = append(changes, t.nextIncidents(s)...)
	}
	for i := range changes {
		changes[i].UTC = register.Stamp(now)
	}
	return changes
}

func (t *Tracker) nextSources(s *Sighting, causes map[string]string) (changes []Change) {
	unread := map[string]string{}
	if s == nil { // it says nothing of the others
		maps.Copy(unread, t.unread)
	}
	for i := 0; s != nil && i < len(t.open); i++ {
		for _, source := range registersOf(&t.open[i].Incident) {
			if s.lacks(source) {
				unread[source] = "the index cannot answer for it, no longer has it, or has another that supersedes it"
			}
		}
	}
	maps.Copy(unread, causes)
	for _, source := range record.Value(s).Departed {
		changes = append(changes, Change{Change: Departed, Source: source})
		delete(t.unread, source)
	}
	for _, source := range slices.Sorted(maps.Keys(unread)) {
		if t.unread[source] == "" {
			changes = append(changes, Change{Change: Unknown, Source: source, Cause: unread[source]})
		}
	}
	for _, source := range slices.Sorted(maps.Keys(t.unread)) {
		if unread[source] == "" {
			changes = append(changes, Change{Change: Known, Source: source, Cause: t.unread[source]})
		}
	}
	t.unread = unread
	return changes
}

func (t *Tracker) nextIncidents(s *Sighting) (changes []Change) {
	present := lists.Set(lists.Map(s.Incidents, func(i incident.Incident) string { return i.ID }))
	var open []told
	heirs := s.heirs()
	before, kept := map[string]*incident.Incident{}, map[string]bool{}
	for n := range t.open {
		switch i := &t.open[n]; {
		case !s.covers(i):
			open, kept[i.ID] = append(open, *i), true
		case present[i.ID]:
			before[i.ID] = &i.Incident
		default:
			changes = append(changes, s.resolve(&i.Incident, heirs))
		}
	}
	for n := range s.Incidents {
		switch i := &s.Incidents[n]; {
		case kept[i.ID]:
			continue
		case !t.Started:
			changes = append(changes, Change{Change: IsOpen, Incident: i})
		case before[i.ID] == nil:
			changes = append(changes, Change{Change: Opened, Incident: i})
		case !isAlike(before[i.ID], i):
			changes = append(changes, Change{Change: Changed, Incident: i})
		}
		open = append(open, told{s.Incidents[n], s.illegible})
	}
	t.open, t.Started = open, true
	return changes
}

// isAlike compares the level, the lanes and the objects, in any order.
func isAlike(a, b *incident.Incident) bool {
	return a.Level == b.Level && maps.Equal(lists.Set(a.Objects), lists.Set(b.Objects)) &&
		maps.Equal(lists.Set(lists.Map(a.Lanes, laneOf)), lists.Set(lists.Map(b.Lanes, laneOf)))
}
