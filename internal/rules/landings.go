package rules

import (
	"cmp"
	"fmt"
	"slices"

	"lanes-index/internal/record"
	"lanes-index/internal/register"
)

type laneAndPR struct{ lane, pr string }

// landings pairs LANDING and LANDED lines as the toolkit does, since its reading is what holds up merges.
type landings struct {
	open map[laneAndPR]*openList[record.Landing] // by the lane and the digits as written
	// alike counts the open ones as a person would tell them apart, to notice a LANDED that missed.
	alike map[laneAndPR]int
	// mirror marks the files of an estate that has moved to the toolkit's SQL register, where LANDING EXPIRED closes a landing.
	mirror bool
}

func resumeLandings(rows []record.Landing, mirror bool) landings {
	l := landings{map[laneAndPR]*openList[record.Landing]{}, map[laneAndPR]int{}, mirror}
	byOrdinal := func(a, b record.Landing) int { return cmp.Compare(a.Ordinal, b.Ordinal) }
	for _, row := range slices.SortedFunc(slices.Values(rows), byOrdinal) {
		listFor(l.open, laneAndPR{row.WrittenLane, row.PR}).put(record.Value(row.Repo), row.Ordinal, &row)
		l.alike[laneAndPR{row.Lane, trimZeros(row.PR)}]++
	}
	return l
}

// pull is the pull request that a line is about. Presumed is that of the landing which a LANDED has closed.
type pull struct {
	repo, pr string
	presumed *string
}

// add takes a line. For a LANDED that the toolkit counts and that misses the landing it was meant for, it says why.
func (l landings) add(line *registerLine, names Names, out *record.Set) (_ pull, miss string) {
	if line.Kind == register.LandingWithdrawn || line.Kind == register.LandingExpired {
		return pull{repo: l.withdraw(line, names, out), pr: line.PR}, ""
	}
	pr, counts := register.ToolkitCounts(line.text, line.Entry)
	if !counts {
		return pull{repo: names.Repos.Key(line.Repo), pr: line.PR}, ""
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
			l.alike[alike]++
		}
		if row.Attempts == 0 || row.Withdrawn != 0 {
			row.TimedEpoch, row.Withdrawn = line.epoch, 0
		}
		row.Attempts++
		row.Reason, row.Presumed = reasonOf(line), presume(row.Presumed, line, written)
		row.AttemptUTC, row.Ordinal, row.Note = null(line.UTC), line.ordinal, nil
		listFor(l.open, key).put(repo, line.ordinal, row)
		return pull{repo: repo, pr: pr}, ""
	}
	row := list.onOrLatest(repo)
	if row == nil {
		out.StrayLandings = append(out.StrayLandings, record.StrayLanding{RecordID: line.id(), Lane: line.lane, Repo: null(repo), PR: pr, Epoch: line.epoch, Ordinal: line.ordinal})
	}
	switch {
	case row != nil:
		row.State, repo = record.Landed, record.Value(row.Repo)
		l.close(row)
	case !list.empty():
		row = fresh(record.Unpaired)
		row.Note = new("unpaired: the LANDING is open on " + cmp.Or(record.Value(list.earliest().RepoSpelling), "no repository"))
	case l.alike[alike] > 0:
		return pull{repo: repo, pr: pr}, "it closes nothing, because the open LANDING spells the lane or the number otherwise, and the toolkit compares them byte for byte"
	default:
		return pull{repo: repo, pr: pr}, ""
	}
	row.Tip, row.ClosedUTC, row.ClosedEpoch = null(line.Tip), null(line.UTC), line.epoch
	row.RecordedLate = record.Flag(register.IsRecordedLate(line.text))
	out.Landings = append(out.Landings, *row)
	return pull{repo, pr, row.Presumed}, ""
}

func (l landings) close(row *record.Landing) {
	key, alike := laneAndPR{row.WrittenLane, row.PR}, laneAndPR{row.Lane, trimZeros(row.PR)}
	l.open[key].remove(record.Value(row.Repo))
	if l.open[key].empty() {
		delete(l.open, key)
	}
	l.alike[alike]--
	if l.alike[alike] == 0 {
		delete(l.alike, alike)
	}
}

// withdraw marks the landing that a LANDING WITHDRAWN or EXPIRED is about, and returns its repository. The toolkit leaves it open.
func (l landings) withdraw(line *registerLine, names Names, out *record.Set) string {
	lane := cmp.Or(register.LaneSpokenFor(line.text), line.Lane)
	list := cmp.Or(l.open[laneAndPR{lane, line.PR}], l.open[laneAndPR{register.Fold(lane), line.PR}])
	row := list.onOrLatest(names.Repos.Key(line.Repo))
	if row == nil {
		row = list.onOrLatest(names.Repos.Key(register.IntoRepo(line.text)))
	}
	if row == nil {
		return names.Repos.Key(line.Repo)
	}
	// The latest stays open once it is withdrawn, and would otherwise hide for good one that names no repository either.
	if unnamed := list.on(""); unnamed != nil && line.Repo == "" && row.Withdrawn != 0 {
		row = unnamed
	}
	row.Withdrawn, row.Note = 1, new(fmt.Sprintf("%s at line %d closes nothing", line.Kind, line.ordinal))
	if l.mirror && line.Kind == register.LandingExpired {
		row.State, row.Note, row.ClosedUTC, row.ClosedEpoch = record.Expired, nil, record.NullIfEmpty(line.UTC), line.epoch
		l.close(row)
		out.Landings = append(out.Landings, *row)
	}
	return record.Value(row.Repo)
}

func (l landings) finish(out *record.Set) { out.Landings = appendOpen(out.Landings, l.open) }
