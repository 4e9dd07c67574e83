package rules

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"lanes-index/internal/lists"
	"lanes-index/internal/record"
	"lanes-index/internal/register"
)

type laneAndRepo struct{ lane, repo string }

// freezeTracker pairs each HOLD line with the line that ends it. Only people read freeze lines, and the toolkit does
// not, so they are read leniently.
type freezeTracker struct {
	// open maps each lane's present name to the lane's open freezes.
	open   map[string]*openList[record.Freeze]
	queued map[laneAndRepo]record.QueuedFreeze
	// byRepoName indexes the open freezes by each repository that they may freeze. Each list is oldest first.
	byRepoName map[NameGroup][]*record.Freeze
	repos      Aliases
}

// resumeFreezes returns a tracker that starts with the open and queued freezes of an earlier sync.
func resumeFreezes(rows []record.Freeze, queued []record.QueuedFreeze, repos Aliases) freezeTracker {
	f := freezeTracker{map[string]*openList[record.Freeze]{}, map[laneAndRepo]record.QueuedFreeze{}, map[NameGroup][]*record.Freeze{}, repos}
	byLastHold := func(a, b record.Freeze) int { return cmp.Compare(a.LastHoldOrdinal, b.LastHoldOrdinal) }
	for _, row := range slices.SortedFunc(slices.Values(rows), byLastHold) {
		listFor(f.open, row.Lane).put(record.Value(row.Repo), row.LastHoldOrdinal, &row)
		f.addToIndex(&row)
	}
	for _, row := range queued {
		f.queued[laneAndRepo{row.Lane, row.Repo}] = row
	}
	return f
}

// addToIndex adds an open freeze to byRepoName, unless it is already there.
func (f freezeTracker) addToIndex(row *record.Freeze) {
	for _, name := range f.mainsOf(row).KeysToStoreUnder() {
		if at, filed := slices.BinarySearchFunc(f.byRepoName[name], row, byFirstHold); !filed {
			f.byRepoName[name] = slices.Insert(f.byRepoName[name], at, row)
		}
	}
}

// removeFromIndex removes a freeze from byRepoName. The freeze must be there.
func (f freezeTracker) removeFromIndex(row *record.Freeze) {
	for _, name := range f.mainsOf(row).KeysToStoreUnder() {
		at, _ := slices.BinarySearchFunc(f.byRepoName[name], row, byFirstHold)
		if f.byRepoName[name] = slices.Delete(f.byRepoName[name], at, at+1); len(f.byRepoName[name]) == 0 {
			delete(f.byRepoName, name)
		}
	}
}

func (f freezeTracker) mainsOf(row *record.Freeze) Mains {
	return MainsOf(row.Repo, row.Presumed, f.repos)
}

// oldestOn returns the oldest open freeze that may cover one of the repositories in mains, among the freezes for which
// pass is true. It returns nil if there is none.
func (f freezeTracker) oldestOn(mains Mains, pass func(*record.Freeze) bool) (found *record.Freeze) {
	for _, name := range mains.KeysToLookUp() {
		rows := f.byRepoName[name]
		if at := slices.IndexFunc(rows, pass); at >= 0 && (found == nil || rows[at].Ordinal < found.Ordinal) {
			found = rows[at]
		}
	}
	return found
}

// freezeMeantBy chooses the open freeze that a lane's line, such as HOLD RELEASED, is about when no freeze has exactly
// the line's repository. It prefers a freeze that matches through a presumed repository. Failing that, a line that
// names no repository means the lane's latest freeze. It returns nil if no freeze fits.
func (f freezeTracker) freezeMeantBy(lane string, mains Mains) *record.Freeze {
	named := f.oldestOn(mains, func(row *record.Freeze) bool { return row.Lane == lane && (mains.Named == "" || row.Repo == nil) })
	return cmp.Or(named, f.open[lane].inRepoOrLatest(mains.Named))
}

// splitPresumed divides a freeze's presumed repositories into those that a release ends and those that stay frozen. The
// release ends them all if it names none of them, or if the freeze has a repository for certain.
func (f freezeTracker) splitPresumed(row *record.Freeze, released Mains) (ended, left *string) {
	isNamed := func(name string) bool { return released.MayOverlap(MainsOf(nil, &name, f.repos)) }
	names := strings.Fields(record.Value(row.Presumed))
	if row.Repo != nil || !slices.ContainsFunc(names, isNamed) {
		return row.Presumed, nil
	}
	named := lists.Where(names, isNamed)
	return new(strings.Join(named, " ")), record.NullIfEmpty(strings.Join(slices.DeleteFunc(names, isNamed), " "))
}

func byFirstHold(a, b *record.Freeze) int { return cmp.Compare(a.Ordinal, b.Ordinal) }

// FrozenRepo returns the repository that a freeze line is about, as the line spells it. That is usually line.Repo,
// which comes from "into X main" or else from the first "owner/repo main". In a line without "into X main", a known
// alias wins if it comes first: "kiln main, before acme/dock main" gives kiln, if kiln is an alias.
func FrozenRepo(line register.Entry, text string, repos Aliases) string {
	if register.IntoRepo(text) != "" {
		return line.Repo
	}
	for word := range register.WordsBeforeMain(text) {
		if line.Repo != "" && strings.HasSuffix(word, line.Repo) {
			break
		}
		if repos.Has(word) {
			return word
		}
	}
	return line.Repo
}

// add applies the next freeze line, which may queue, open, continue or end a freeze. It returns what the line is about.
func (f freezeTracker) add(line *registerLine, out *record.Set) lineSubject {
	written := FrozenRepo(line.Entry, line.text, f.repos)
	spelling := f.repos.Resolve(written)
	repo, nullIfEmpty := register.Fold(spelling), record.NullIfEmpty
	if line.lane == "" {
		return lineSubject{repo: repo}
	}
	row, mains := f.open[line.lane].inRepo(repo), Mains{}
	if line.Kind != register.Hold && line.Kind != register.QueuedHold && (row == nil || repo == "") {
		mains = MainsOf(&repo, addPresumed(nil, line, written), f.repos)
		row = f.freezeMeantBy(line.lane, mains)
	}
	if row != nil {
		repo = cmp.Or(record.Value(row.Repo), repo)
	}
	about := lineSubject{repo: repo}
	if row != nil {
		about.presumed = row.Presumed
	} else if line.Kind != register.Hold {
		about.presumed = addPresumed(nil, line, written)
	}
	delete(f.queued, laneAndRepo{line.lane, repo})
	switch line.Kind {
	case register.QueuedHold:
		if repo != "" {
			f.queued[laneAndRepo{line.lane, repo}] = record.QueuedFreeze{
				RecordID: line.id(), Lane: line.lane, Repo: repo, UTC: nullIfEmpty(line.UTC), Ordinal: line.ordinal,
			}
		}
	case register.Hold, register.HoldRefresh, register.HoldRunID:
		if row != nil {
			row.Note = new(fmt.Sprintf("continued at line %d", line.ordinal))
		}
		if row != nil && line.Kind == register.HoldRefresh && line.epoch != nil {
			row.RenewedUTC = new(line.UTC)
		}
		if line.Kind != register.Hold {
			break
		}
		if row == nil {
			row = &record.Freeze{
				RecordID: line.id(), Lane: line.lane, Repo: nullIfEmpty(repo), State: record.Open, OpenedUTC: nullIfEmpty(line.UTC), OpenedEpoch: line.epoch,
				WrittenLane: line.Lane, RepoSpelling: nullIfEmpty(spelling), Ordinal: line.ordinal, Reason: reasonOf(line),
			}
		}
		about.presumed = addPresumed(nil, line, written)
		row.LastHoldOrdinal = line.ordinal
		extendPresumed(row, line, about.presumed)
		f.addToIndex(row)
		listFor(f.open, line.lane).put(repo, line.ordinal, row)
	default:
		if row != nil {
			about.presumed = f.release(row, line, mains, out)
		}
	}
	return about
}

// extendPresumed adds to a freeze the repositories that one of its HOLD lines is presumed to be about. A repository
// that a repeated HOLD adds is frozen only from that line's time, which is kept in PresumedLater.
func extendPresumed(row *record.Freeze, line *registerLine, presumed *string) {
	names := strings.Fields(record.Value(row.Presumed))
	for name := range strings.FieldsSeq(record.Value(presumed)) {
		if slices.Contains(names, name) || len(names) == maxPresumed {
			continue
		}
		names = append(names, name)
		if line.ordinal != row.Ordinal && line.epoch != nil {
			row.PresumedLater = new(JoinNonEmpty(" ", fmt.Sprint(name, "@", *line.epoch), record.Value(row.PresumedLater)))
		}
	}
	row.Presumed = record.NullIfEmpty(strings.Join(names, " "))
}

// FrozenSince returns the Unix time at which a freeze began on one of the repositories that it may be on. It returns
// nil if the HOLD has no usable stamp.
func FrozenSince(row *record.Freeze, repo string, repos Aliases) *int64 {
	if row.PresumedLater == nil || MainsOf(row.Repo, nil, repos).Has(repo) {
		return row.OpenedEpoch
	}
	// PresumedLater lists the latest additions first, so a name that was released and added again gets its latest time.
	for added := range strings.FieldsSeq(*row.PresumedLater) {
		name, seconds, _ := strings.Cut(added, "@")
		if epoch, err := strconv.ParseInt(seconds, 10, 64); err == nil && MainsOf(nil, &name, repos).Has(repo) {
			return &epoch
		}
	}
	return row.OpenedEpoch
}

// release ends a freeze, or the part of it that the line names. It returns the presumed repositories that it released.
func (f freezeTracker) release(row *record.Freeze, line *registerLine, released Mains, out *record.Set) *string {
	f.removeFromIndex(row)
	ended := *row
	// The state is the word after HOLD, in lower case: released, withdrawn or expired.
	ended.State = register.Fold(strings.TrimPrefix(line.Kind, register.Hold+" "))
	ended.ClosedUTC, ended.ClosedEpoch = record.NullIfEmpty(line.UTC), line.epoch
	ended.Presumed, row.Presumed = f.splitPresumed(row, released)
	if row.Presumed != nil {
		// The part that stays open keeps the HOLD line's id, so the released part takes the id of the release line.
		ended.RecordID = line.id()
		f.addToIndex(row)
	} else {
		f.open[row.Lane].remove(record.Value(row.Repo))
	}
	if f.open[row.Lane].isEmpty() {
		delete(f.open, row.Lane)
	}
	out.Freezes = append(out.Freezes, ended)
	return ended.Presumed
}

// noteBreach records a breach if a LANDED line merges into a repository that another lane has frozen. The breach names
// the oldest such freeze.
func (f freezeTracker) noteBreach(line *registerLine, landed lineSubject, out *record.Set) {
	// Skip the search in the usual case, where no lane but the landing's own has a freeze open.
	if len(f.open) == 0 || len(f.open) == 1 && f.open[line.lane] != nil {
		return
	}
	mains := MainsOf(&landed.repo, addPresumed(landed.presumed, line, register.IntoRepo(line.text)), f.repos)
	freeze := f.oldestOn(mains, func(row *record.Freeze) bool { return row.Lane != line.lane })
	if freeze == nil {
		return
	}
	repo, certain := mains.CommonRepo(f.mainsOf(freeze))
	out.FreezeBreaches = append(out.FreezeBreaches, record.FreezeBreach{
		RecordID: line.id(), Lane: line.lane, Repo: repo, PR: landed.pr, UTC: record.NullIfEmpty(line.UTC), Epoch: line.epoch, Ordinal: line.ordinal,
		FrozenBy: freeze.Lane, FreezeOrdinal: freeze.Ordinal, Reason: freeze.Reason, Presumed: record.Flag(!certain),
	})
}

// finish adds the freezes that are still open or queued to out.
func (f freezeTracker) finish(out *record.Set) {
	out.Freezes = appendOpen(out.Freezes, f.open)
	for _, row := range f.queued {
		out.QueuedFreezes = append(out.QueuedFreezes, row)
	}
}
