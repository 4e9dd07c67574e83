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

// grouper is the facts, arranged for looking things up.
type grouper struct {
	*finding.Facts
	onObject    map[string][]*finding.Hold // by key
	onTarget    map[target]targeted
	ownOnObject map[laneAndKey][]*finding.Hold
	numbered    map[laneAndNumber][]*finding.Hold
	// listed alone has the holds that were let go, which the toolkit still counts.
	listed map[spelling][]*finding.Hold
	// keptDown has the displaced lines that are no leftovers.
	keptDown map[spelling][]*finding.Hold
	// silent has the lanes whose silence is not excused.
	silent map[ident.Lane]finding.Silence
	// landingsOn has the landings that are under way.
	landingsOn finding.ByMains[*finding.Landing]
	// landingsOf has every open landing.
	landingsOf map[laneAndNumber][]*finding.Landing
	// landingAs has each as the toolkit tells them apart, and latestAs the latest of a lane and a number, under no repository.
	landingAs, latestAs map[writtenLanding]*finding.Landing
	// candidates keeps what candidatesFor has found, by the key that a landing spells.
	candidates map[laneAndKey]candidates
	freezesOf  map[ident.Lane][]*finding.Freeze
	long       map[*finding.Freeze]bool
	waiters    finding.ByMains[Waiter]
	lost       []*finding.LostLine
	// meantToClose has the open landing of a lost line, and closers is its reverse.
	meantToClose map[*finding.LostLine]*finding.Landing
	closers      map[*finding.Landing][]*finding.LostLine
	// told has the landings that are in an incident.
	told map[*finding.Landing]bool
}

// Group lists the incidents that the findings amount to, in order. The leftovers, the holds that were let go and the outcomes of the landings must have been marked.
func Group(facts finding.Facts) []Incident {
	facts.Holds = slices.SortedFunc(slices.Values(facts.Holds), func(a, b *finding.Hold) int { return rules.ByStamp(a.Act, b.Act) })
	g := &grouper{Facts: &facts}
	g.arrangeHolds()
	g.arrangeLandings()
	g.arrangeWaiting()
	g.arrangeLostLines()
	// Landings come before lost lines, since they take in the lines that were meant to close them.
	all := slices.Concat(g.ofHolds(), g.ofLandings(), g.ofFreezes(), g.ofBreaches(), g.ofLostLines(), g.ofRequests(), g.ofTrees())
	for i := range all {
		all[i].place()
	}
	slices.SortFunc(all, mostPressingFirst)
	return all
}

// mostPressingFirst orders by level, then by how many lanes each blocks, then oldest first.
func mostPressingFirst(a, b Incident) int {
	if a.Level != b.Level {
		return cmp.Compare(slices.Index(Levels, a.Level), slices.Index(Levels, b.Level))
	}
	if more := cmp.Compare(b.Blocks.Len(), a.Blocks.Len()); more != 0 {
		return more
	}
	return cmp.Or(cmp.Compare(register.PadStamp(record.Value(a.UTC)), register.PadStamp(record.Value(b.UTC))), cmp.Compare(a.ID, b.ID))
}

// These three name a lane and a log in an incident's id, so that a rename does not change that.

func (g *grouper) firstName(lane ident.Lane) string {
	return g.Directories.Of(lane.Register).OriginalName(lane.Name)
}

// firstLogName keeps a log's own name if its lane has left one behind, since each may have an incident of its own.
func (g *grouper) firstLogName(in *ident.Register, log string) string {
	if lane, known := g.Directories.Of(in).Find(log); known && len(lane.FormerLogs) == 0 {
		return g.firstName(in.Lane(lane.Name))
	}
	return register.Fold(log)
}

func (g *grouper) firstPath(in *ident.Register, path string) string {
	if log := register.LaneOfLog(path); strings.HasPrefix(path, register.LogDir) && !rules.SameName(g.firstLogName(in, log), log) {
		return register.LogDir + g.firstLogName(in, log) + path[len(register.LogDir+log):]
	}
	return path
}
