package finding

import (
	"maps"
	"slices"

	"lanes-index/internal/lists"
	"lanes-index/internal/register"
	"lanes-index/internal/rules"
)

// linesByLog maps the name of a lane's log, in lower case, to that log's open line on one object.
type linesByLog map[string]*Hold

// logKey returns the key under which a line is kept in a linesByLog.
func logKey(line *Hold) string { return register.Fold(line.Lane) }

func (b linesByLog) lines() []*Hold { return slices.Collect(maps.Values(b)) }

// equivalentLines is a set of open lines on one object, of which either all count as holds or none does. So a sample of
// two lines is enough to judge the whole set.
type equivalentLines struct {
	linesByLog
	// notYetJoined holds the lines that were added since linesJoiningCollision last reported the set's lines.
	notYetJoined []*Hold
	// countAsHolds says whether these lines really held the object when they were last judged.
	countAsHolds bool
}

func (a *equivalentLines) add(line *Hold) {
	a.linesByLog[logKey(line)], a.notYetJoined = line, append(a.notYetJoined, line)
}

// linesOfTwoLanes returns up to two lines, each of a different lane. Two such lines are enough to make a collision, if
// they count as holds.
func (a *equivalentLines) linesOfTwoLanes() (two []*Hold) {
	for _, line := range a.linesByLog {
		if len(two) == 0 || line.PresentLane != two[0].PresentLane {
			two = append(two, line)
		}
		if len(two) == 2 {
			break
		}
	}
	return two
}

// linesJoiningCollision returns the lines that join a collision now: every line if the collision is new, and otherwise
// the lines that have not joined yet. It returns nil if the lines do not count as holds.
func (a *equivalentLines) linesJoiningCollision(isNewCollision bool) (lines []*Hold) {
	if !a.countAsHolds {
		return nil
	}
	if lines = lists.Where(a.notYetJoined, func(line *Hold) bool { return a.linesByLog[logKey(line)] == line }); isNewCollision {
		lines = a.lines()
	}
	a.notYetJoined = nil
	return lines
}

// openLines holds each log's open line on one spelling of an object, while past collisions are replayed. Passing all of
// them to rules.PositionsOf after every new line would take quadratic time. So it tracks which lines can still count as
// holds, and passes only as many as can change the result.
type openLines struct {
	all, takeovers linesByLog
	// claims and liveTakeovers hold the lines that can still count as holds, since they were neither taken over nor let
	// go. liveTakeovers has the TAKEOVER lines, and claims has all the others.
	claims, liveTakeovers equivalentLines
	// timesTakenFrom counts, for each lane, the open takeovers that name it as the lane they take from.
	timesTakenFrom map[string]int
	// challengedTakeovers holds each live takeover whose own lane is named by a takeover, as in "← lane:kiln-1". No
	// other live takeover can be displaced.
	challengedTakeovers linesByLog
	// newTakeovers holds the takeovers that were added since judge last ran. hasCycle says whether that run found a
	// cycle of takeovers.
	newTakeovers []*Hold
	hasCycle     bool
}

func newOpenLines() *openLines {
	return &openLines{
		all: linesByLog{}, takeovers: linesByLog{}, claims: equivalentLines{linesByLog: linesByLog{}}, liveTakeovers: equivalentLines{linesByLog: linesByLog{}}, timesTakenFrom: map[string]int{}, challengedTakeovers: linesByLog{},
	}
}

func (o *openLines) add(line *Hold) {
	o.all[logKey(line)] = line
	if line.Verb != register.Takeover {
		o.claims.add(line)
		return
	}
	o.takeovers[logKey(line)], o.newTakeovers = line, append(o.newTakeovers, line)
	o.liveTakeovers.add(line)
	o.timesTakenFrom[line.TakesFrom()]++
	o.updateChallenged(logKey(line), line.TakesFrom())
}

// remove deletes a log's open line and returns it. It returns nil if the log has no open line.
func (o *openLines) remove(log string) *Hold {
	log = register.Fold(log)
	line, wasTakeover := o.all[log], o.takeovers[log] != nil
	for _, lines := range []linesByLog{o.all, o.takeovers, o.claims.linesByLog, o.liveTakeovers.linesByLog} {
		delete(lines, log)
	}
	if wasTakeover {
		o.timesTakenFrom[line.TakesFrom()]--
		o.updateChallenged(log, line.TakesFrom())
	}
	return line
}

// dropIfTakenOrLetGo removes a line from claims and liveTakeovers if it was taken over or let go, and so can no longer
// hold.
func (o *openLines) dropIfTakenOrLetGo(line *Hold) {
	if line.LetGo || line.TakenOver != nil {
		delete(o.claims.linesByLog, logKey(line))
		delete(o.liveTakeovers.linesByLog, logKey(line))
		o.updateChallenged(logKey(line))
	}
}

// updateChallenged works out again whether the takeovers of the given logs belong in challengedTakeovers.
func (o *openLines) updateChallenged(logs ...string) {
	for _, log := range logs {
		if live := o.liveTakeovers.linesByLog[log]; live != nil && o.timesTakenFrom[log] > 0 {
			o.challengedTakeovers[log] = live
		} else {
			delete(o.challengedTakeovers, log)
		}
	}
}

// judge works out which lanes hold the object now, by passing rules.PositionsOf only the lines that can change the
// result. It returns those lines, with Holds and InCycle set.
func (o *openLines) judge(clock Clock) []*Hold {
	acts := func(lines []*Hold) []rules.LogEvent {
		return lists.Map(lines, func(line *Hold) rules.LogEvent { return line.LogEvent })
	}
	if len(o.newTakeovers) > 0 {
		past := rules.PastTakeovers(acts(o.newTakeovers), clock.Believes)
		named := lists.Map(o.newTakeovers, func(line *Hold) *Hold { return o.liveTakeovers.linesByLog[line.TakesFrom()] })
		for _, line := range append(o.claims.lines(), lists.Where(named, func(line *Hold) bool { return line != nil })...) {
			past.SetTakenOver(&line.Position)
			o.dropIfTakenOrLetGo(line)
		}
	}
	claims := o.claims.linesOfTwoLanes()
	takeovers, standForAll := o.takeoversThatMatter()
	shown, verdicts := slices.Concat(takeovers, claims), map[string]rules.Position{}
	for _, p := range rules.PositionsOf(acts(shown)) {
		verdicts[register.Fold(p.Lane)] = p
	}
	for _, line := range shown {
		line.Holds, line.InCycle = verdicts[logKey(line)].Holds, verdicts[logKey(line)].InCycle
	}
	o.claims.countAsHolds, o.liveTakeovers.countAsHolds = slices.ContainsFunc(claims, (*Hold).ReallyHolds), standForAll && slices.ContainsFunc(takeovers, (*Hold).ReallyHolds)
	o.hasCycle, o.newTakeovers = slices.ContainsFunc(shown, func(line *Hold) bool { return line.InCycle }), nil
	return shown
}

// takeoversThatMatter returns just enough takeovers for rules.PositionsOf to decide as it would with all of them.
// standForAll means that the result is only a sample of o.liveTakeovers, and that what is decided for the sample is
// true of them all.
func (o *openLines) takeoversThatMatter() (_ []*Hold, standForAll bool) {
	// The rules need every takeover if one may displace another, or if lanes may have taken the object in a cycle.
	if o.hasCycle || len(o.challengedTakeovers) > 0 || slices.ContainsFunc(o.newTakeovers, func(line *Hold) bool { return o.timesTakenFrom[logKey(line)] > 0 }) {
		return o.takeovers.lines(), false
	}
	// If no takeover is live, any one will do, since each of them displaces the claims.
	if len(o.liveTakeovers.linesByLog) == 0 {
		for _, line := range o.takeovers {
			return []*Hold{line}, false
		}
	}
	return o.liveTakeovers.linesOfTwoLanes(), true
}
