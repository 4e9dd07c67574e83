package rules

import (
	"cmp"
	"fmt"
	"iter"

	"lanes-index/internal/quote"
	"lanes-index/internal/record"
	"lanes-index/internal/register"
)

// Author is what a sync remembers about the lines that a lane wrote in LANES.md under one of its names.
type Author struct {
	// Lane is the present name that the lane had when these lines were derived.
	Lane string `json:"lane"`
	FileProgress
}

// RegisterProgress is what a sync must remember about LANES.md in order to derive only its new lines next time.
type RegisterProgress struct {
	// Mirror is true if the commit has the file lanes/STORE, which marks the register as a mirror.
	Mirror bool `json:"mirror,omitempty"`
	// PastPreamble is true once the lanes table has been found outside a code fence. Until then, each sync derives the
	// file from its top.
	PastPreamble bool  `json:"past_preamble,omitempty"`
	SortEpoch    int64 `json:"sort,omitempty"`
	// Authors maps each lane name that the lines use, folded but not renamed, to its Author.
	Authors map[string]*Author `json:"authors,omitempty"`
}

// RegisterDeriver derives rows from the lines of LANES.md, which it must be given in file order.
type RegisterDeriver struct {
	names    Names
	want     WantedRows
	progress *RegisterProgress
	landings landingTracker
	freezes  freezeTracker
	lost     lostLines
	preamble register.Preamble
}

// NewRegisterDeriver returns a deriver that starts at the top of LANES.md, or that resumes from the progress and the
// open rows of an earlier sync.
func NewRegisterDeriver(names Names, want WantedRows, progress *RegisterProgress, open record.Set) *RegisterDeriver {
	if progress.Authors == nil {
		progress.Authors = map[string]*Author{}
	}
	return &RegisterDeriver{
		names: names, want: want, progress: progress, landings: resumeLandings(open.Landings, progress.Mirror),
		freezes: resumeFreezes(open.Freezes, open.QueuedFreezes, names.Repos), lost: resumeLostLines(open.LostLines),
	}
}

// FindTable looks ahead for the lanes table in the lines that are about to be added, and reports a problem if it is
// missing. It does nothing if an earlier sync has found the table, or if problems are not wanted.
func (d *RegisterDeriver) FindTable(lines iter.Seq[register.Line], out *record.Set) {
	if d.progress.PastPreamble || !d.want.Problems {
		return
	}
	d.preamble = register.ReadPreamble(lines)
	d.progress.PastPreamble = d.preamble.Final
	if d.preamble.Table > 0 {
		return
	}
	problem := lineProblem(register.RegisterPath, register.Line{Ordinal: 1}, NoTable,
		"the file has no table of seven cells, so no lane has a row or a state in it; restore the table, or check that this is the register")
	for line := range lines {
		if !line.Blank() {
			problem.Raw = quote.Clip(line.Clean(), maxReasonLength)
			break
		}
	}
	out.RegisterProblems = append(out.RegisterProblems, problem)
}

// registerLine is a landing or freeze line of LANES.md, with its place, its time and its lane's present name.
type registerLine struct {
	register.Entry
	text    string
	ordinal int64
	lane    string // This is the lane's present name, where Entry.Lane is the name as written.
	epoch   *int64
}

// lineSubject says which repository and pull request a line of LANES.md is about. For a freeze line, pr is empty.
type lineSubject struct {
	repo, pr string
	// presumed lists the other repositories that a person would read in the line itself, or in the lines that it
	// continues or closes. It is nil if there are none.
	presumed *string
	// merged marks a LANDED line that the toolkit counts, whether or not the line closed a landing.
	merged bool
}

func (l *registerLine) id() string { return record.LineID(register.RegisterPath, l.ordinal) }

// author returns the Author for a lane name as a line wrote it, and creates that Author on first use.
func (d *RegisterDeriver) author(written string) *Author {
	key := register.Fold(written)
	if d.progress.Authors[key] == nil {
		d.progress.Authors[key] = &Author{Lane: d.names.Lanes.Present(written)}
	}
	return d.progress.Authors[key]
}

// AddNote takes the next line of LANES.md if that is neither a landing nor a freeze line. The line may be a table row.
func (d *RegisterDeriver) AddNote(line register.Line, out *record.Set) {
	text := line.Clean()
	if lane, stamp := register.NoteAuthor(text); lane != "" {
		d.author(lane).noteStamp(stamp, register.Epoch(stamp))
	}
	d.reportNearMissOrGlued(line, register.WhyNoteIsNotCounted(text), out)
}

// AddEntry takes the next line of LANES.md if that is a landing or freeze line, and adds the rows derived from it to
// out.
func (d *RegisterDeriver) AddEntry(line register.Line, entry register.Entry, out *record.Set) {
	parsed := &registerLine{Entry: entry, text: line.Clean(), ordinal: line.Ordinal, epoch: register.Epoch(entry.UTC)}
	isExample := d.preamble.IsQuotedExample(line) && entry.WhyNotCounted(parsed.text) != ""
	if parsed.epoch != nil {
		d.progress.SortEpoch = *parsed.epoch
	} else if entry.UTC != "" && d.want.Problems && !isExample {
		out.RegisterProblems = append(out.RegisterProblems, badStampProblem(register.RegisterPath, line, entry.UTC))
	}
	if entry.Lane != "" {
		parsed.lane = d.author(entry.Lane).Lane
	}
	if entry.Lane != "" && !register.IsByRemedy(parsed.text) {
		author := d.author(entry.Lane)
		author.noteStamp(entry.UTC, parsed.epoch)
		if author.switchSession(entry.Session) && d.want.Sessions {
			out.LaneSessions = append(out.LaneSessions, record.LaneSession{RecordID: parsed.id(), Lane: parsed.lane, Session: author.Session})
		}
	}
	var about lineSubject
	var nearMiss string
	if register.IsAboutLanding(entry.Kind) {
		about, nearMiss = d.landings.add(parsed, d.names, out)
	} else {
		d.reportForeignRelease(line, parsed, out)
		about = d.freezes.add(parsed, out)
	}
	nearMiss = cmp.Or(entry.WhyNotCounted(parsed.text), nearMiss)
	switch {
	case nearMiss != "":
	case !register.IsAboutLanding(entry.Kind):
		d.lost.dropReplaced(parsed.lane, about.repo, FreezeSubject(about.repo))
	default:
		d.lost.dropReplaced(parsed.lane, about.repo, prSubject(about.pr))
	}
	if about.merged && !register.IsRecordedLate(parsed.text) {
		d.freezes.noteBreach(parsed, about, out)
	}
	d.reportNearMissOrGlued(line, nearMiss, out)
	if about.presumed == nil && about.repo != "" && (!HasOwner(about.repo) || d.names.Repos.Has(about.repo)) {
		// A bare name such as kiln, or a name that is still an alias after one alias was followed, may stand for
		// another repository.
		about.presumed = new(about.repo)
	}
	if d.want.Events && (d.want.EventsBy == "" || d.want.EventsBy == parsed.lane) || d.want.PresumedEvents && about.presumed != nil {
		out.Events = append(out.Events, d.newEvent(parsed, about))
	}
}

// reportForeignRelease reports a line that tries to end another lane's freeze with "for lane X". Whether that freeze is
// still open is checked later, when a command reads the problem.
func (d *RegisterDeriver) reportForeignRelease(line register.Line, l *registerLine, out *record.Set) {
	if !d.want.Problems || !register.EndsFreeze(l.Kind) {
		return
	}
	if other := register.LaneSpokenFor(l.text); other != "" && !SameName(other, l.Lane) {
		out.RegisterProblems = append(out.RegisterProblems, lineProblem(register.RegisterPath, line, ForeignRelease,
			fmt.Sprintf("this %s does not end the freeze of %s, since only a lane's own line does", l.Kind, other)))
	}
}

func (d *RegisterDeriver) newEvent(l *registerLine, about lineSubject) record.Event {
	repo, pr, nullIfEmpty := about.repo, about.pr, record.NullIfEmpty
	event := record.Event{
		RecordID: l.id(), UTC: nullIfEmpty(l.UTC), Epoch: l.epoch, Lane: nullIfEmpty(l.lane), Verb: l.Kind, Repo: nullIfEmpty(repo), Text: l.TextAfterStamp(l.text),
		File: register.RegisterPath, Ordinal: l.ordinal, SortEpoch: d.progress.SortEpoch, Presumed: about.presumed,
	}
	if repo != "" && pr != "" {
		event.Object = new(repo + "#" + pr)
		event.ObjectKey = new(ParseObject(*event.Object, d.names.Repos).Key)
	}
	return event
}

// reportNearMissOrGlued reports a line of LANES.md, and records it as lost, in two cases. Either it was meant as a
// landing or a freeze and does not count, for the reason in miss, or a second line is stuck to its end. Examples that
// are quoted above the lanes table are skipped.
func (d *RegisterDeriver) reportNearMissOrGlued(line register.Line, miss string, out *record.Set) {
	if !d.want.Problems || d.preamble.IsQuotedExample(line) {
		return
	}
	reported := len(out.RegisterProblems)
	if miss != "" {
		out.RegisterProblems = append(out.RegisterProblems,
			lineProblem(register.RegisterPath, line, NearMiss, fmt.Sprintf("meant as a landing or a freeze, and does not count: %s", miss)))
	}
	ReportRunTogether(register.RegisterPath, line, out)
	if len(out.RegisterProblems) > reported {
		meant := IntendedBy(register.RegisterPath, line.Clean(), d.names.Repos)
		var lane string
		if meant.Lane != "" {
			// Going through author records the name, so that renaming the lane makes a sync derive this file again.
			lane = d.author(meant.Lane).Lane
		}
		d.lost.add(register.RegisterPath, line.Ordinal, lane, meant.Subject)
	}
}

// Finish adds to out the open landings, the open and queued freezes, and the lost lines that no later line has
// replaced.
func (d *RegisterDeriver) Finish(out *record.Set) {
	d.landings.finish(out)
	d.freezes.finish(out)
	d.lost.finish(out)
}

func reasonOf(line *registerLine) *string {
	return record.NullIfEmpty(quote.Clip(line.Reason(line.text), maxReasonLength))
}
