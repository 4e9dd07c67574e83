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

// landings pairs LANDING and LANDED lines as the toolkit does, since its reading is what holds up merges.
type landings struct {
	open map[laneAndPR]*openList[record.Landing] // by the lane and the digits as written
	// alike counts the open ones in each repository, by the lane and the number as a person would read them, to notice a LANDED that missed.
	alike map[laneAndPR]map[string]int
	// mirror marks the files of an estate that has moved to the toolkit's SQL register, where LANDING EXPIRED closes a landing.
	mirror bool
}

func resumeLandings(rows []record.Landing, mirror bool) landings {
	l := landings{map[laneAndPR]*openList[record.Landing]{}, map[laneAndPR]map[string]int{}, mirror}
	byOrdinal := func(a, b record.Landing) int { return cmp.Compare(a.Ordinal, b.Ordinal) }
	for _, row := range slices.SortedFunc(slices.Values(rows), byOrdinal) {
		listFor(l.open, laneAndPR{row.WrittenLane, row.PR}).put(record.Value(row.Repo), row.Ordinal, &row)
		l.noteAlike(&row)
	}
	return l
}

func alikeKey(row *record.Landing) laneAndPR { return laneAndPR{row.Lane, trimZeros(row.PR)} }

func (l landings) noteAlike(row *record.Landing) {
	key := alikeKey(row)
	if l.alike[key] == nil {
		l.alike[key] = map[string]int{}
	}
	l.alike[key][record.Value(row.Repo)]++
}

// soleRepo is the repository of a lane's open landings of one number, or is empty if they are in several.
func (l landings) soleRepo(key laneAndPR) string {
	if len(l.alike[key]) != 1 {
		return ""
	}
	return slices.Collect(maps.Keys(l.alike[key]))[0]
}

// add takes a line. For a LANDED that the toolkit counts and that misses the landing it was meant for, it says why.
func (l landings) add(line *registerLine, names Names, out *record.Set) (_ lineSubject, miss string) {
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
	key, alike, null := laneAndPR{line.Lane, pr}, laneAndPR{line.lane, trimZeros(pr)}, record.NullIfEmpty
	fresh := func(state string) *record.Landing {
		row := &record.Landing{
			RecordID: line.id(), Lane: line.lane, Repo: null(repo), PR: pr, State: state,
			WrittenLane: line.Lane, RepoSpelling: null(spelling), AttemptUTC: null(line.UTC), Ordinal: line.ordinal,
		}
		if repo != "" {
			row.ObjectKey = new(ParseObject(repo+"#"+pr, names.Repos).Key)
		}
		return row
	}
	list := l.open[key]
	if line.Kind == register.Landing {
		row := list.on(repo)
		if row == nil {
			row = fresh(record.Open)
			row.OpenedUTC, row.OpenedEpoch = null(line.UTC), line.epoch
			l.noteAlike(row)
		}
		if row.Attempts == 0 || row.Withdrawn != 0 {
			row.TimedEpoch, row.Withdrawn = line.epoch, 0
		}
		row.Attempts++
		row.Reason, row.Presumed = reasonOf(line), presume(row.Presumed, line, written)
		row.AttemptUTC, row.Ordinal, row.Note = null(line.UTC), line.ordinal, nil
		listFor(l.open, key).put(repo, line.ordinal, row)
		return lineSubject{repo: repo, pr: pr, presumed: row.Presumed}, ""
	}
	row, late := list.onOrLatest(repo), record.Flag(register.IsRecordedLate(line.text))
	about := lineSubject{repo: repo, pr: pr, merged: true}
	if row == nil {
		about.presumed = presume(nil, line, written)
		if repo == "" && about.presumed == nil { // It may be meant for a landing under the lane's old name.
			about.presumed = null(l.soleRepo(alike))
		}
		out.StrayLandings = append(out.StrayLandings, record.StrayLanding{
			RecordID: line.id(), Lane: line.lane, Repo: null(repo), PR: pr, Epoch: line.epoch, Ordinal: line.ordinal, RecordedLate: late, Presumed: about.presumed,
		})
	}
	switch {
	case row != nil:
		if row.Repo == nil {
			row.Presumed = presume(row.Presumed, line, written)
		}
		row.State, about.repo, about.presumed = record.Landed, record.Value(row.Repo), row.Presumed
		l.close(row)
	case !list.empty():
		row = fresh(record.Unpaired)
		row.Note = new("unpaired: the LANDING is open on " + cmp.Or(record.Value(list.earliest().RepoSpelling), "no repository"))
	case len(l.alike[alike]) > 0:
		return about, "it closes nothing, because the open LANDING spells the lane or the number otherwise, and the toolkit compares them byte for byte"
	default:
		return about, ""
	}
	row.Tip, row.RecordedLate = null(line.Tip), late
	row.ClosedUTC, row.ClosedEpoch, row.ClosedOrdinal = null(line.UTC), line.epoch, new(line.ordinal)
	out.Landings = append(out.Landings, *row)
	return about, ""
}

func (l landings) close(row *record.Landing) {
	key, alike, repo := laneAndPR{row.WrittenLane, row.PR}, alikeKey(row), record.Value(row.Repo)
	l.open[key].remove(repo)
	if l.open[key].empty() {
		delete(l.open, key)
	}
	l.alike[alike][repo]--
	if l.alike[alike][repo] == 0 {
		delete(l.alike[alike], repo)
	}
	if len(l.alike[alike]) == 0 {
		delete(l.alike, alike)
	}
}

// withdraw marks the landing that a LANDING WITHDRAWN or EXPIRED is about. The toolkit leaves it open.
func (l landings) withdraw(line *registerLine, names Names, out *record.Set) lineSubject {
	lane := cmp.Or(register.LaneSpokenFor(line.text), line.Lane)
	list := cmp.Or(l.open[laneAndPR{lane, line.PR}], l.open[laneAndPR{register.Fold(lane), line.PR}])
	row := list.onOrLatest(names.Repos.Key(line.Repo))
	if row == nil {
		row = list.onOrLatest(names.Repos.Key(register.IntoRepo(line.text)))
	}
	if row == nil {
		return lineSubject{repo: names.Repos.Key(line.Repo), pr: line.PR}
	}
	// The latest stays open once it is withdrawn, and would otherwise hide for good one that names no repository either.
	if unnamed := list.on(""); unnamed != nil && line.Repo == "" && row.Withdrawn != 0 {
		row = unnamed
	}
	row.Withdrawn, row.Note = 1, new(fmt.Sprintf("%s at line %d closes nothing", line.Kind, line.ordinal))
	if l.mirror && line.Kind == register.LandingExpired {
		row.State, row.Note, row.ClosedUTC, row.ClosedEpoch = record.Expired, nil, record.NullIfEmpty(line.UTC), line.epoch
		row.ClosedOrdinal = new(line.ordinal)
		l.close(row)
		out.Landings = append(out.Landings, *row)
	}
	return lineSubject{repo: record.Value(row.Repo), pr: line.PR, presumed: row.Presumed}
}

func (l landings) finish(out *record.Set) { out.Landings = appendOpen(out.Landings, l.open) }
