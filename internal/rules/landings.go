package rules

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"lanes-index/internal/record"
	"lanes-index/internal/register"
)

type laneAndPR struct{ lane, pr string }

// landingTracker pairs LANDING and LANDED lines exactly as the toolkit does, since the toolkit's reading is what holds
// up merges.
type landingTracker struct {
	// open holds the open landings, by the lane and the pull request's number exactly as they were written.
	open map[laneAndPR]*openList[record.Landing]
	// looseCounts counts the open landings in each repository. Unlike open, it is keyed by the lane's present name and
	// the number without leading zeros. It reveals a LANDED that closed nothing only because of its spelling, such as
	// PR #07 for PR #7.
	looseCounts map[laneAndPR]map[string]int
	// isMirror is true if the register has moved to the toolkit's SQL register, where LANDING EXPIRED closes a landing.
	isMirror bool
}

// resumeLandings returns a tracker that starts with the open landings of an earlier sync.
func resumeLandings(rows []record.Landing, mirror bool) landingTracker {
	l := landingTracker{map[laneAndPR]*openList[record.Landing]{}, map[laneAndPR]map[string]int{}, mirror}
	byOrdinal := func(a, b record.Landing) int { return cmp.Compare(a.Ordinal, b.Ordinal) }
	for _, row := range slices.SortedFunc(slices.Values(rows), byOrdinal) {
		listFor(l.open, laneAndPR{row.WrittenLane, row.PR}).put(record.Value(row.Repo), row.Ordinal, &row)
		l.addToLooseCounts(&row)
	}
	return l
}

// looseKey returns a landing's key in looseCounts.
func looseKey(row *record.Landing) laneAndPR { return laneAndPR{row.Lane, trimZeros(row.PR)} }

func (l landingTracker) addToLooseCounts(row *record.Landing) {
	key := looseKey(row)
	if l.looseCounts[key] == nil {
		l.looseCounts[key] = map[string]int{}
	}
	l.looseCounts[key][record.Value(row.Repo)]++
}

// soleRepo returns the repository in which a lane is landing the pull request with a given number. It returns the empty
// string if the lane has no such landing open, or has them in several repositories.
func (l landingTracker) soleRepo(key laneAndPR) string {
	if len(l.looseCounts[key]) != 1 {
		return ""
	}
	return slices.Collect(maps.Keys(l.looseCounts[key]))[0]
}

// add applies the next landing line, and returns what the line is about. If a well-formed LANDED closes nothing because
// it spells the lane or the number differently from its LANDING, miss is a message that says so.
func (l landingTracker) add(line *registerLine, names Names, out *record.Set) (_ lineSubject, miss string) {
	if line.Kind == register.LandingWithdrawn || line.Kind == register.LandingExpired {
		return l.withdraw(line, names, out), ""
	}
	pr, counts := register.ToolkitCounts(line.text, line.Entry)
	if !counts {
		return lineSubject{repo: names.Repos.Key(line.Repo), pr: line.PR}, ""
	}
	written := register.IntoRepo(line.text)
	spelling := names.Repos.Resolve(written)
	repo := register.Fold(spelling)
	key, loose, nullIfEmpty := laneAndPR{line.Lane, pr}, laneAndPR{line.lane, trimZeros(pr)}, record.NullIfEmpty
	newRow := func(state string) *record.Landing {
		row := &record.Landing{
			RecordID: line.id(), Lane: line.lane, Repo: nullIfEmpty(repo), PR: pr, State: state,
			WrittenLane: line.Lane, RepoSpelling: nullIfEmpty(spelling), AttemptUTC: nullIfEmpty(line.UTC), Ordinal: line.ordinal,
		}
		if repo != "" {
			row.ObjectKey = new(ParseObject(repo+"#"+pr, names.Repos).Key)
		}
		return row
	}
	openRows := l.open[key]
	if line.Kind == register.Landing {
		row := openRows.inRepo(repo)
		if row == nil {
			row = newRow(record.Open)
			row.OpenedUTC, row.OpenedEpoch = nullIfEmpty(line.UTC), line.epoch
			l.addToLooseCounts(row)
		}
		if row.Attempts == 0 || row.Withdrawn != 0 {
			row.TimedEpoch, row.Withdrawn = line.epoch, 0
		}
		row.Attempts++
		row.Reason, row.Presumed = reasonOf(line), addPresumed(row.Presumed, line, written)
		row.AttemptUTC, row.Ordinal, row.Note = nullIfEmpty(line.UTC), line.ordinal, nil
		listFor(l.open, key).put(repo, line.ordinal, row)
		return lineSubject{repo: repo, pr: pr, presumed: row.Presumed}, ""
	}
	row, late := openRows.inRepoOrLatest(repo), record.Flag(register.IsRecordedLate(line.text))
	about := lineSubject{repo: repo, pr: pr, merged: true}
	if row == nil {
		about.presumed = addPresumed(nil, line, written)
		// The LANDED may be meant for a landing that was opened under the lane's old name.
		if repo == "" && about.presumed == nil {
			about.presumed = nullIfEmpty(l.soleRepo(loose))
		}
		out.StrayLandings = append(out.StrayLandings, record.StrayLanding{
			RecordID: line.id(), Lane: line.lane, Repo: nullIfEmpty(repo), PR: pr, Epoch: line.epoch, Ordinal: line.ordinal, RecordedLate: late, Presumed: about.presumed,
		})
	}
	switch {
	case row != nil:
		if row.Repo == nil {
			row.Presumed = addPresumed(row.Presumed, line, written)
		}
		row.State, about.repo, about.presumed = record.Landed, record.Value(row.Repo), row.Presumed
		l.removeOpen(row)
	case !openRows.isEmpty():
		row = newRow(record.Unpaired)
		row.Note = new("unpaired: the LANDING is open on " + cmp.Or(record.Value(openRows.earliest().RepoSpelling), "no repository"))
	case len(l.looseCounts[loose]) > 0:
		return about, "it closes nothing, because the open LANDING spells the lane or the number otherwise, and the toolkit compares them byte for byte"
	default:
		return about, ""
	}
	row.Tip, row.RecordedLate = nullIfEmpty(line.Tip), late
	row.ClosedUTC, row.ClosedEpoch, row.ClosedOrdinal = nullIfEmpty(line.UTC), line.epoch, new(line.ordinal)
	out.Landings = append(out.Landings, *row)
	return about, ""
}

// removeOpen removes a landing from the open landings, and from looseCounts.
func (l landingTracker) removeOpen(row *record.Landing) {
	key, loose, repo := laneAndPR{row.WrittenLane, row.PR}, looseKey(row), record.Value(row.Repo)
	l.open[key].remove(repo)
	if l.open[key].isEmpty() {
		delete(l.open, key)
	}
	l.looseCounts[loose][repo]--
	if l.looseCounts[loose][repo] == 0 {
		delete(l.looseCounts[loose], repo)
	}
	if len(l.looseCounts[loose]) == 0 {
		delete(l.looseCounts, loose)
	}
}

// withdraw marks the landing that a LANDING WITHDRAWN or LANDING EXPIRED line is about. The landing stays open, as it
// does for the toolkit, except that LANDING EXPIRED closes it on a mirror.
func (l landingTracker) withdraw(line *registerLine, names Names, out *record.Set) lineSubject {
	lane := cmp.Or(register.LaneSpokenFor(line.text), line.Lane)
	list := cmp.Or(l.open[laneAndPR{lane, line.PR}], l.open[laneAndPR{register.Fold(lane), line.PR}])
	row := list.inRepoOrLatest(names.Repos.Key(line.Repo))
	if row == nil {
		row = list.inRepoOrLatest(names.Repos.Key(register.IntoRepo(line.text)))
	}
	if row == nil {
		return lineSubject{repo: names.Repos.Key(line.Repo), pr: line.PR}
	}
	// A line that names no repository picks the latest landing, and a withdrawn landing stays open. If the latest is
	// already withdrawn, pick the landing that has no repository, which no line could otherwise withdraw.
	if unnamed := list.inRepo(""); unnamed != nil && line.Repo == "" && row.Withdrawn != 0 {
		row = unnamed
	}
	row.Withdrawn, row.Note = 1, new(fmt.Sprintf("%s at line %d closes nothing", line.Kind, line.ordinal))
	if l.isMirror && line.Kind == register.LandingExpired {
		row.State, row.Note, row.ClosedUTC, row.ClosedEpoch = record.Expired, nil, record.NullIfEmpty(line.UTC), line.epoch
		row.ClosedOrdinal = new(line.ordinal)
		l.removeOpen(row)
		out.Landings = append(out.Landings, *row)
	}
	return lineSubject{repo: record.Value(row.Repo), pr: line.PR, presumed: row.Presumed}
}

// finish adds the landings that are still open to out.
func (l landingTracker) finish(out *record.Set) { out.Landings = appendOpen(out.Landings, l.open) }
