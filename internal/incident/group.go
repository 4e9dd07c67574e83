package incident

import (
	"cmp"
	"slices"
	"strings"

	"lanes-index/internal/finding"
	"lanes-index/internal/ident"
	"lanes-index/internal/record"
	"lanes-index/internal/register"
	"lanes-index/internal/rules"
)

// grouper holds the facts from which incidents are made, with indexes for looking them up.
type grouper struct {
	*finding.Facts
	// holdsByObject maps each object's key to the open lines on that object.
	holdsByObject        map[string][]*finding.Hold
	holdsByTarget        map[toolkitCallTarget]holdsEndedTogether
	holdsByLaneAndObject map[laneAndObject][]*finding.Hold
	holdsByLaneAndNumber map[laneAndNumber][]*finding.Hold
	// listedBySpelling holds every open line that the toolkit lists. Unlike the other indexes of holds, it includes the
	// holds that were let go, which the toolkit still counts.
	listedBySpelling map[spelledObject][]*finding.Hold
	// displacedBySpelling holds the lines that a takeover displaces but that are not leftovers. Such a line would count
	// again if the takeover were released.
	displacedBySpelling map[spelledObject][]*finding.Hold
	// silentLanes holds the lanes that have been silent for too long, allowing for a paused lane's longer limit.
	silentLanes map[ident.Lane]finding.Silence
	// landingsByMains finds the landings that are under way in a repository.
	landingsByMains finding.ByMains[*finding.Landing]
	// landingsByNumber maps a lane and a pull request's number to all the open landings with that lane and number.
	landingsByNumber map[laneAndNumber][]*finding.Landing
	// landingAsWritten finds an open landing by its lane, number and repository as its LANDING wrote them.
	// latestAsWritten finds the latest open landing by its lane and number alone, so its keys have no repository.
	landingAsWritten, latestAsWritten map[writtenLanding]*finding.Landing
	// candidateCache keeps the open log lines that may be on a landing's pull request, once they are looked up. Its key
	// is the landing's lane and the key of the pull request as the LANDING names it.
	candidateCache map[laneAndObject]candidateHolds
	freezesByLane  map[ident.Lane][]*finding.Freeze
	isLongFreeze   map[*finding.Freeze]bool
	waiters        finding.ByMains[Waiter]
	lostLines      []*finding.LostLine
	// landingMeantBy maps a lost line to the open landing that it was meant to close. lostClosingLines is the reverse.
	landingMeantBy   map[*finding.LostLine]*finding.Landing
	lostClosingLines map[*finding.Landing][]*finding.LostLine
	// landingHasIncident marks the landings that are already in an incident.
	landingHasIncident map[*finding.Landing]bool
}

// Group returns the incidents that the facts amount to, most pressing first. The caller must already have marked the
// leftovers, the holds that were let go and the outcomes of the landings.
func Group(facts finding.Facts) []Incident {
	facts.Holds = slices.SortedFunc(slices.Values(facts.Holds), func(a, b *finding.Hold) int { return rules.ByStamp(a.LogEvent, b.LogEvent) })
	g := &grouper{Facts: &facts}
	g.indexHolds()
	g.indexLandingsAndFreezes()
	g.indexWaiters()
	g.indexLostLines()
	// Landings must come before lost lines, since a landing's incident absorbs the lost lines meant to close it.
	all := slices.Concat(g.holdIncidents(), g.landingIncidents(), g.longFreezeIncidents(), g.breachIncidents(), g.lostLineIncidents(), g.handoffIncidents(), g.unsavedWorkIncidents())
	for i := range all {
		all[i].assignRegister()
	}
	slices.SortFunc(all, mostPressingFirst)
	return all
}

// mostPressingFirst orders incidents by level, then by how many lanes each blocks, and then oldest first.
func mostPressingFirst(a, b Incident) int {
	if a.Level != b.Level {
		return cmp.Compare(slices.Index(Levels, a.Level), slices.Index(Levels, b.Level))
	}
	if more := cmp.Compare(b.Blocks.Len(), a.Blocks.Len()); more != 0 {
		return more
	}
	return cmp.Or(cmp.Compare(register.PadStamp(record.Value(a.UTC)), register.PadStamp(record.Value(b.UTC))), cmp.Compare(a.ID, b.ID))
}

// originalLaneName returns the name that a lane had before any rename. An incident's id is made from that name, so that
// renaming the lane does not change the id.
func (g *grouper) originalLaneName(lane ident.Lane) string {
	return g.Directories.Of(lane.Register).OriginalName(lane.Name)
}

// originalLogName returns the name that stands for a log in an incident's id. That is usually the lane's name from
// before any rename. If the lane has several logs because of a rename, it is the log's own name, since each log may
// have its own incident.
func (g *grouper) originalLogName(reg *ident.Register, log string) string {
	if lane, known := g.Directories.Of(reg).Find(log); known && len(lane.FormerLogs) == 0 {
		return g.originalLaneName(reg.Lane(lane.Name))
	}
	return register.Fold(log)
}

// originalPath returns the path that stands for a file in an incident's id. For a log, the path uses originalLogName.
func (g *grouper) originalPath(reg *ident.Register, path string) string {
	if log := register.LaneOfLog(path); strings.HasPrefix(path, register.LogDir) && !rules.SameName(g.originalLogName(reg, log), log) {
		return register.LogDir + g.originalLogName(reg, log) + path[len(register.LogDir+log):]
	}
	return path
}
