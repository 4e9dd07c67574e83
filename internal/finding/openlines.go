package finding

import (
	"maps"
	"slices"

	"lanes-index/internal/lists"
	"lanes-index/internal/register"
	"lanes-index/internal/rules"
)

// byLog has at most one line of each log, by the log's folded name.
type byLog map[string]*Hold

func logOf(line *Hold) string { return register.Fold(line.Lane) }

func (b byLog) lines() []*Hold { return slices.Collect(maps.Values(b)) }

// alikeLines are lines that the rules treat alike, so that two of them can stand for all.
type alikeLines struct {
	byLog
	// unseen have come since a collision last took them in.
	unseen []*Hold
	// count is the rules' last answer for them.
	count bool
}

func (a *alikeLines) add(line *Hold) { a.byLog[logOf(line)], a.unseen = line, append(a.unseen, line) }

// ofTwoLanes are enough to make a collision, if they count.
func (a *alikeLines) ofTwoLanes() (two []*Hold) {
	for _, line := range a.byLog {
		if len(two) == 0 || line.PresentLane != two[0].PresentLane {
			two = append(two, line)
		}
		if len(two) == 2 {
			break
		}
	}
	return two
}

// joining returns them if they count: all of them for a collision that begins, and otherwise those that it has yet to take in.
func (a *alikeLines) joining(begins bool) (lines []*Hold) {
	if !a.count {
		return nil
	}
	if lines = lists.Where(a.unseen, func(line *Hold) bool { return a.byLog[logOf(line)] == line }); begins {
		lines = a.lines()
	}
	a.unseen = nil
	return lines
}

// openLines has each log's open line on one spelling. To judge them all after every line would cost their square,
// so it keeps apart those that can still count, and shows the rules only as many as can change their answer.
type openLines struct {
	all, takeovers byLog
	// claims are the lines that can still count and are no takeovers, and liveTakeovers the takeovers that can.
	claims, liveTakeovers alikeLines
	// timesNamed counts the takeovers by the lane that they take from. Only a live takeover that is so named can be displaced, and challenged has those.
	timesNamed map[string]int
	challenged byLog
	// newTakeovers have come since the rules were last asked, and hasCycle is whether they found one then.
	newTakeovers []*Hold
	hasCycle     bool
}

func newOpenLines() *openLines {
	return &openLines{
		all: byLog{}, takeovers: byLog{}, claims: alikeLines{byLog: byLog{}}, liveTakeovers: alikeLines{byLog: byLog{}}, timesNamed: map[string]int{}, challenged: byLog{},
	}
}

func (o *openLines) add(line *Hold) {
	o.all[logOf(line)] = line
	if line.Verb != register.Takeover {
		o.claims.add(line)
		return
	}
	o.takeovers[logOf(line)], o.newTakeovers = line, append(o.newTakeovers, line)
	o.liveTakeovers.add(line)
	o.timesNamed[line.TakesFrom()]++
	o.review(logOf(line), line.TakesFrom())
}

// remove returns a log's open line, or nil.
func (o *openLines) remove(log string) *Hold {
	log = register.Fold(log)
	line, wasTakeover := o.all[log], o.takeovers[log] != nil
	for _, lines := range []byLog{o.all, o.takeovers, o.claims.byLog, o.liveTakeovers.byLog} {
		delete(lines, log)
	}
	if wasTakeover {
		o.timesNamed[line.TakesFrom()]--
		o.review(log, line.TakesFrom())
	}
	return line
}

// dropIfSpent takes a line that was taken over or let go out of those that can still count.
func (o *openLines) dropIfSpent(line *Hold) {
	if line.LetGo || line.TakenOver != nil {
		delete(o.claims.byLog, logOf(line))
		delete(o.liveTakeovers.byLog, logOf(line))
		o.review(logOf(line))
	}
}

// review works out again whether some logs' takeovers are challenged.
func (o *openLines) review(logs ...string) {
	for _, log := range logs {
		if live := o.liveTakeovers.byLog[log]; live != nil && o.timesNamed[log] > 0 {
			o.challenged[log] = live
		} else {
			delete(o.challenged, log)
		}
	}
}

// judge returns the lines that it has shown to the rules, with their verdicts.
func (o *openLines) judge(clock Clock) []*Hold {
	acts := func(lines []*Hold) []rules.Act {
		return lists.Map(lines, func(line *Hold) rules.Act { return line.Act })
	}
	if len(o.newTakeovers) > 0 {
		past := rules.PastTakeovers(acts(o.newTakeovers), clock.Believes)
		named := lists.Map(o.newTakeovers, func(line *Hold) *Hold { return o.liveTakeovers.byLog[line.TakesFrom()] })
		for _, line := range append(o.claims.lines(), lists.Where(named, func(line *Hold) bool { return line != nil })...) {
			past.Mark(&line.Position)
			o.dropIfSpent(line)
		}
	}
	claims := o.claims.ofTwoLanes()
	takeovers, standForAll := o.takeoversThatMatter()
	shown, verdicts := slices.Concat(takeovers, claims), map[string]rules.Position{}
	for _, p := range rules.PositionsOf(acts(shown)) {
		verdicts[register.Fold(p.Lane)] = p
	}
	for _, line := range shown {
		line.Holds, line.InCycle = verdicts[logOf(line)].Holds, verdicts[logOf(line)].InCycle
	}
	o.claims.count, o.liveTakeovers.count = slices.ContainsFunc(claims, (*Hold).Counts), standForAll && slices.ContainsFunc(takeovers, (*Hold).Counts)
	o.hasCycle, o.newTakeovers = slices.ContainsFunc(shown, func(line *Hold) bool { return line.InCycle }), nil
	return shown
}

// takeoversThatMatter returns them all if one may displace a live one, or be in a cycle. Otherwise two stand for all that are live,
// and if there are none any other will do, since each displaces the claims.
func (o *openLines) takeoversThatMatter() (_ []*Hold, standForAll bool) {
	if o.hasCycle || len(o.challenged) > 0 || slices.ContainsFunc(o.newTakeovers, func(line *Hold) bool { return o.timesNamed[logOf(line)] > 0 }) {
		return o.takeovers.lines(), false
	}
	if len(o.liveTakeovers.byLog) == 0 {
		for _, line := range o.takeovers {
			return []*Hold{line}, false
		}
	}
	return o.liveTakeovers.ofTwoLanes(), true
}
