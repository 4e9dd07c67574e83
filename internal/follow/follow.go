// Package follow compares the current incidents with those that a follower, such as `incidents --follow`, has already
// reported, and says what has changed. It does no I/O and reads no clock. It never reports an incident as resolved
// while the lines behind that incident cannot be read.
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

// Sighting holds the incidents that were open at one time. It also records what could not be read, so that a follower
// knows whether a missing incident is really gone.
type Sighting struct {
	Incidents []incident.Incident
	// Registers lists the source names of the registers that could be read.
	Registers []string
	// Departed lists the registers that have gone for good since the last sighting. Their incidents are resolved.
	Departed []string
	// Unfiltered lists the incidents before any filter was applied, since an incident that ends may have been replaced
	// by an incident that the filter hides.
	Unfiltered []incident.Incident
	// HoldsUntil is the time until which the sighting stays true if nothing is written. It is zero if the passing of
	// time alone can change nothing.
	HoldsUntil time.Time

	// illegibleFiles holds the files whose lines cannot be told apart, and lanesWithUnreadTrees holds the lanes whose
	// worktrees were not read.
	illegibleFiles, lanesWithUnreadTrees map[sourcedName]bool
	allTreesUnread                       bool
}

// ReadFailures lists the files and worktrees that could not be read for a sighting.
type ReadFailures struct {
	// Files lists the files whose lines cannot be told apart. TreesOf lists the lanes whose worktrees are not known.
	Files   []ident.Line
	TreesOf []ident.Lane
	// AllTrees means that worktrees were asked for, and that no worktree could be read.
	AllTrees bool
}

// NewSighting returns a sighting of the incidents that were found in some registers. The caller fills in Departed and
// Unfiltered.
func NewSighting(incidents []incident.Incident, registers ident.Registers, unread ReadFailures, holdsUntil time.Time) Sighting {
	return Sighting{
		Incidents: incidents, Registers: lists.Map(registers, func(r *ident.Register) string { return r.Source }), HoldsUntil: holdsUntil,
		illegibleFiles: lists.Set(lists.Map(unread.Files, fileKey)), lanesWithUnreadTrees: lists.Set(lists.Map(unread.TreesOf, laneKey)), allTreesUnread: unread.AllTrees,
	}
}

// sourcedName identifies a lane or a file by its name and the source name of its register. Unlike an ident.Lane or an
// ident.Line, it holds no pointer, so values from two different reads can be compared.
type sourcedName struct{ source, name string }

func laneKey(lane ident.Lane) sourcedName { return sourcedName{lane.Register.Source, lane.Name} }
func fileKey(line ident.Line) sourcedName { return sourcedName{line.Register.Source, line.File} }

// sourcesOf returns the source names of the registers that an incident is about.
func sourcesOf(i *incident.Incident) []string {
	return lists.Distinct(append(lists.Map(i.Lanes, laneKey), lists.Map(i.Lines, fileKey)...), func(name sourcedName) string { return name.source })
}

// reportedIncident is an incident that a follower has reported, with the files that were illegible when it was last
// seen. The incident cannot have depended on those files.
type reportedIncident struct {
	incident.Incident
	illegibleFiles map[sourcedName]bool
}

// couldReadAllOf reports whether the sighting could read everything that an incident depended on. Besides the files of
// the incident's own lines, that includes every file of its registers that is not a log, since any incident may depend
// on the lanes table.
func (s *Sighting) couldReadAllOf(i *reportedIncident) bool {
	registers, files := sourcesOf(&i.Incident), lists.Map(i.Lines, fileKey)
	for file := range s.illegibleFiles {
		if !i.illegibleFiles[file] && (slices.Contains(files, file) || !strings.HasPrefix(file.name, register.LogDir) && slices.Contains(registers, file.source)) {
			return false
		}
	}
	if i.Kind == incident.UnsavedWork && (s.allTreesUnread || s.lanesWithUnreadTrees[laneKey(i.Lanes[0])]) {
		return false
	}
	return !slices.ContainsFunc(registers, s.lacksRegister)
}

// lacksRegister reports whether the sighting knows nothing of a register: it was not read, and has not departed.
func (s *Sighting) lacksRegister(source string) bool {
	return !slices.Contains(s.Registers, source) && !slices.Contains(s.Departed, source)
}

// incidentsBySubject maps each hold, landing and freeze to the most urgent incident that it is in, as an index into
// Unfiltered.
func (s *Sighting) incidentsBySubject() map[incident.Subject]int {
	indexes := map[incident.Subject]int{}
	for n, i := range slices.Backward(s.Unfiltered) {
		for _, subject := range i.Subjects {
			indexes[subject] = n
		}
	}
	return indexes
}

// resolvedChange returns the Resolved change for an incident that is gone. If a hold, landing or freeze of that
// incident is now in another incident, the change names that incident as the successor.
func (s *Sighting) resolvedChange(gone *incident.Incident, incidentsBySubject map[incident.Subject]int) Change {
	change, first := Change{Change: Resolved, Incident: gone}, len(s.Unfiltered)
	for _, subject := range gone.Subjects {
		if n, passed := incidentsBySubject[subject]; passed && n < first && s.Unfiltered[n].ID != gone.ID {
			first, change.Successor, change.ReplacedBy = n, &s.Unfiltered[n], s.Unfiltered[n].ID
		}
	}
	return change
}

// These are the values of Change.Change. IsOpen is for the incidents of the first sighting, and Opened is for later
// ones. Unknown and Known say that a source has stopped or resumed being readable.
const (
	IsOpen   = "open"
	Opened   = "opened"
	Changed  = "changed"
	Resolved = "resolved"
	Unknown  = "unknown"
	Known    = "known"
	// Departed says that a register has gone for good. It is reported only if the caller fills in Sighting.Departed.
	Departed = "left"
)

// Change is one line of output of `incidents --follow`. It has either an incident, or a source and the reason why that
// source could not be read. Its JSON fields are a contract.
type Change struct {
	Change   string             `json:"change"`
	UTC      string             `json:"utc"`
	Incident *incident.Incident `json:"incident,omitempty"`
	// ReplacedBy is the id of Successor, the incident that now has a resolved incident's hold, landing or freeze. Both
	// are empty if there is no such incident.
	ReplacedBy string             `json:"replaced_by,omitempty"`
	Successor  *incident.Incident `json:"-"`
	Source     string             `json:"source,omitempty"`
	Cause      string             `json:"cause,omitempty"`
}

// Tracker remembers what a follower has reported so far. The zero value has reported nothing.
type Tracker struct {
	// Started means that the tracker has been given at least one sighting.
	Started       bool
	openIncidents []reportedIncident
	// unreadCauses maps each source that was reported as unreadable to the reason.
	unreadCauses map[string]string
}

// Open counts the incidents that the tracker has reported and not yet resolved.
func (t *Tracker) Open() int { return len(t.openIncidents) }

// Next returns what has changed since the last call, and remembers it as reported. s is the new sighting, or nil if the
// read failed. unread maps each source that cannot be read to the reason.
func (t *Tracker) Next(s *Sighting, unread map[string]string, now time.Time) []Change {
	changes := t.sourceChanges(s, unread)
	if s != nil {
		changes = append(changes, t.incidentChanges(s)...)
	}
	for i := range changes {
		changes[i].UTC = register.Stamp(now)
	}
	return changes
}

// sourceChanges returns a change for each source that has departed, become unreadable or become readable again, and
// remembers which sources are unreadable.
func (t *Tracker) sourceChanges(s *Sighting, causes map[string]string) (changes []Change) {
	unread := map[string]string{}
	// A failed read says nothing about the sources that were already unreadable, so they stay unreadable.
	if s == nil {
		maps.Copy(unread, t.unreadCauses)
	}
	for i := 0; s != nil && i < len(t.openIncidents); i++ {
		for _, source := range sourcesOf(&t.openIncidents[i].Incident) {
			if s.lacksRegister(source) {
				unread[source] = "the index cannot answer for it, no longer has it, or has another that supersedes it"
			}
		}
	}
	maps.Copy(unread, causes)
	for _, source := range record.Value(s).Departed {
		changes = append(changes, Change{Change: Departed, Source: source})
		delete(t.unreadCauses, source)
	}
	for _, source := range slices.Sorted(maps.Keys(unread)) {
		if t.unreadCauses[source] == "" {
			changes = append(changes, Change{Change: Unknown, Source: source, Cause: unread[source]})
		}
	}
	for _, source := range slices.Sorted(maps.Keys(t.unreadCauses)) {
		if unread[source] == "" {
			changes = append(changes, Change{Change: Known, Source: source, Cause: t.unreadCauses[source]})
		}
	}
	t.unreadCauses = unread
	return changes
}

// incidentChanges returns a change for each incident that has opened, changed or been resolved, and remembers which
// incidents are open.
func (t *Tracker) incidentChanges(s *Sighting) (changes []Change) {
	present := lists.Set(lists.Map(s.Incidents, func(i incident.Incident) string { return i.ID }))
	var open []reportedIncident
	incidentsBySubject := s.incidentsBySubject()
	previous, keptAsReported := map[string]*incident.Incident{}, map[string]bool{}
	for n := range t.openIncidents {
		switch i := &t.openIncidents[n]; {
		case !s.couldReadAllOf(i):
			open, keptAsReported[i.ID] = append(open, *i), true
		case present[i.ID]:
			previous[i.ID] = &i.Incident
		default:
			changes = append(changes, s.resolvedChange(&i.Incident, incidentsBySubject))
		}
	}
	for n := range s.Incidents {
		switch i := &s.Incidents[n]; {
		case keptAsReported[i.ID]:
			continue
		case !t.Started:
			changes = append(changes, Change{Change: IsOpen, Incident: i})
		case previous[i.ID] == nil:
			changes = append(changes, Change{Change: Opened, Incident: i})
		case !isUnchanged(previous[i.ID], i):
			changes = append(changes, Change{Change: Changed, Incident: i})
		}
		open = append(open, reportedIncident{s.Incidents[n], s.illegibleFiles})
	}
	t.openIncidents, t.Started = open, true
	return changes
}

// isUnchanged reports whether two sightings of an incident have the same level, lanes and objects, in any order.
func isUnchanged(a, b *incident.Incident) bool {
	return a.Level == b.Level && maps.Equal(lists.Set(a.Objects), lists.Set(b.Objects)) &&
		maps.Equal(lists.Set(lists.Map(a.Lanes, laneKey)), lists.Set(lists.Map(b.Lanes, laneKey)))
}
