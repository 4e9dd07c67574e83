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

// freezes pairs the HOLD lines. People read these and the toolkit does not, so they are read leniently.
type freezes struct {
	open   map[string]*openList[record.Freeze] // by present name
	queued map[laneAndRepo]record.QueuedFreeze
	byName map[NameGroup][]*record.Freeze // the open ones, oldest first
	repos  Aliases
}

func resumeFreezes(rows []record.Freeze, queued []record.QueuedFreeze, repos Aliases) freezes {
	f := freezes{map[string]*openList[record.Freeze]{}, map[laneAndRepo]record.QueuedFreeze{}, map[NameGroup][]*record.Freeze{}, repos}
	byLastHold := func(a, b record.Freeze) int { return cmp.Compare(a.LastHoldOrdinal, b.LastHoldOrdinal) }
	for _, row := range slices.SortedFunc(slices.Values(rows), byLastHold) {
		listFor(f.open, row.Lane).put(record.Value(row.Repo), row.LastHoldOrdinal, &row)
		f.file(&row)
	}
	for _, row := range queued {
		f.queued[laneAndRepo{row.Lane, row.Repo}] = row
	}
	return f
}

// file enters an open row in byName, and unfile takes it out.
func (f freezes) file(row *record.Freeze) {
	for _, name := range f.mainsOf(row).FiledUnder() {
		if at, filed := slices.BinarySearchFunc(f.byName[name], row, byFirstHold); !filed {
			f.byName[name] = slices.Insert(f.byName[name], at, row)
		}
	}
}

func (f freezes) unfile(row *record.Freeze) {
	for _, name := range f.mainsOf(row).FiledUnder() {
		at, _ := slices.BinarySearchFunc(f.byName[name], row, byFirstHold)
		if f.byName[name] = slices.Delete(f.byName[name], at, at+1); len(f.byName[name]) == 0 {
			delete(f.byName, name)
		}
	}
}

func (f freezes) mainsOf(row *record.Freeze) Mains { return MainsOf(row.Repo, row.Presumed, f.repos) }

// oldest returns the first open freeze that may be on some mains and that passes, or nil.
func (f freezes) oldest(on Mains, pass func(*record.Freeze) bool) (found *record.Freeze) {
	for _, name := range on.SoughtUnder() {
		rows := f.byName[name]
		if at := slices.IndexFunc(rows, pass); at >= 0 && (found == nil || rows[at].Ordinal < found.Ordinal) {
			found = rows[at]
		}
	}
	return found
}

// meant is the freeze of a line in which the rules read none that is open. One that a person would take it to name comes before the lane's latest.
func (f freezes) meant(lane string, on Mains) *record.Freeze {
	named := f.oldest(on, func(row *record.Freeze) bool { return row.Lane == lane && (on.Named == "" || row.Repo == nil) })
	return cmp.Or(named, f.open[lane].onOrLatest(on.Named))
}

// split parts the names of a freeze that is only presumed into those that a release ends, and those that stay frozen.
// A release that names none of them ends them all.
func (f freezes) split(row *record.Freeze, released Mains) (ended, left *string) {
	isNamed := func(name string) bool { return released.Meets(MainsOf(nil, &name, f.repos)) }
	names := strings.Fields(record.Value(row.Presumed))
	if row.Repo != nil || !slices.ContainsFunc(names, isNamed) {
		return row.Presumed, nil
	}
	named := lists.Where(names, isNamed)
	return new(strings.Join(named, " ")), record.NullIfEmpty(strings.Join(slices.DeleteFunc(names, isNamed), " "))
}

func byFirstHold(a, b *record.Freeze) int { return cmp.Compare(a.Ordinal, b.Ordinal) }

// FrozenRepo is the repository of a freeze line: its own column, unless a known alias stands before main earlier than that does.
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

// add takes a line, and returns what it is about.
func (f freezes) add(line *registerLine, out *record.Set) lineSubject {
	written := FrozenRepo(line.Entry, line.text, f.repos)
	spelling := f.repos.Resolve(written)
	repo, null := register.Fold(spelling), record.NullIfEmpty
	if line.lane == "" {
		return lineSubject{repo: repo}
	}
	row, on := f.open[line.lane].on(repo), Mains{}
	if line.Kind != register.Hold && line.Kind != register.QueuedHold && (row == nil || repo == "") {
		on = MainsOf(&repo, presume(nil, line, written), f.repos)
		row = f.meant(line.lane, on)
	}
	if row != nil {
		repo = cmp.Or(record.Value(row.Repo), repo)
	}
	about := lineSubject{repo: repo}
	if row != nil {
		about.presumed = row.Presumed
	} else if line.Kind != register.Hold {
		about.presumed = presume(nil, line, written)
	}
	delete(f.queued, laneAndRepo{line.lane, repo})
	switch line.Kind {
	case register.QueuedHold:
		if repo != "" {
			f.queued[laneAndRepo{line.lane, repo}] = record.QueuedFreeze{
				RecordID: line.id(), Lane: line.lane, Repo: repo, UTC: null(line.UTC), Ordinal: line.ordinal,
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
				RecordID: line.id(), Lane: line.lane, Repo: null(repo), State: record.Open, OpenedUTC: null(line.UTC), OpenedEpoch: line.epoch,
				WrittenLane: line.Lane, RepoSpelling: null(spelling), Ordinal: line.ordinal, Reason: reasonOf(line),
			}
		}
		about.presumed = presume(nil, line, written)
		row.LastHoldOrdinal = line.ordinal
		extend(row, line, about.presumed)
		f.file(row)
		listFor(f.open, line.lane).put(repo, line.ordinal, row)
	default:
		if row != nil {
			about.presumed = f.release(row, line, on, out)
		}
	}
	return about
}

// extend adds to a freeze the names that one of its HOLD lines is presumed to be about. Those that a repeat adds are frozen only from then on.
func extend(row *record.Freeze, line *registerLine, presumed *string) {
	names := strings.Fields(record.Value(row.Presumed))
	for name := range strings.FieldsSeq(record.Value(presumed)) {
		if slices.Contains(names, name) || len(names) == mostPresumed {
			continue
		}
		names = append(names, name)
		if line.ordinal != row.Ordinal && line.epoch != nil {
			row.PresumedLater = new(JoinPresent(" ", fmt.Sprint(name, "@", *line.epoch), record.Value(row.PresumedLater)))
		}
	}
	row.Presumed = record.NullIfEmpty(strings.Join(names, " "))
}

// FrozenSince is when a freeze began on one of the repositories that it may be on. It is nil if its HOLD has no usable stamp.
func FrozenSince(row *record.Freeze, repo string, repos Aliases) *int64 {
	if row.PresumedLater == nil || MainsOf(row.Repo, nil, repos).Has(repo) {
		return row.OpenedEpoch
	}
	for added := range strings.FieldsSeq(*row.PresumedLater) { // The latest come first, for a name that was released and added again.
		name, seconds, _ := strings.Cut(added, "@")
		if epoch, err := strconv.ParseInt(seconds, 10, 64); err == nil && MainsOf(nil, &name, repos).Has(repo) {
			return &epoch
		}
	}
	return row.OpenedEpoch
}

// release ends a freeze, or the part of it that the line names, and returns the presumed names that it ended.
func (f freezes) release(row *record.Freeze, line *registerLine, on Mains, out *record.Set) *string {
	f.unfile(row)
	ended := *row
	// HOLD RELEASED leaves it released, and so on.
	ended.State = register.Fold(strings.TrimPrefix(line.Kind, register.Hold+" "))
	ended.ClosedUTC, ended.ClosedEpoch = record.NullIfEmpty(line.UTC), line.epoch
	ended.Presumed, row.Presumed = f.split(row, on)
	if row.Presumed != nil {
		ended.RecordID = line.id() // The part that stays open keeps the id of the HOLD.
		f.file(row)
	} else {
		f.open[row.Lane].remove(record.Value(row.Repo))
	}
	if f.open[row.Lane].empty() {
		delete(f.open, row.Lane)
	}
	out.Freezes = append(out.Freezes, ended)
	return ended.Presumed
}

// noteBreach records a LANDED into a repository that another lane has frozen, and names the oldest such freeze.
func (f freezes) noteBreach(line *registerLine, landed lineSubject, out *record.Set) {
	if len(f.open) == 0 || len(f.open) == 1 && f.open[line.lane] != nil { // most landings are inside their lane's own freeze alone
		return
	}
	mains := MainsOf(&landed.repo, presume(landed.presumed, line, register.IntoRepo(line.text)), f.repos)
	freeze := f.oldest(mains, func(row *record.Freeze) bool { return row.Lane != line.lane })
	if freeze == nil {
		return
	}
	repo, certain := mains.Meet(f.mainsOf(freeze))
	out.FreezeBreaches = append(out.FreezeBreaches, record.FreezeBreach{
		RecordID: line.id(), Lane: line.lane, Repo: repo, PR: landed.pr, UTC: record.NullIfEmpty(line.UTC), Epoch: line.epoch, Ordinal: line.ordinal,
		FrozenBy: freeze.Lane, FreezeOrdinal: freeze.Ordinal, Reason: freeze.Reason, Presumed: record.Flag(!certain),
	})
}

func (f freezes) finish(out *record.Set) {
	out.Freezes = appendOpen(out.Freezes, f.open)
	for _, row := range f.queued {
		out.QueuedFreezes = append(out.QueuedFreezes, row)
	}
}
