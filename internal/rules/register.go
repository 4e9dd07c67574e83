package rules

import (
	"cmp"
	"fmt"
	"iter"

	"lanes-index/internal/quote"
	"lanes-index/internal/record"
	"lanes-index/internal/register"
)

// Author is what LANES.md has shown of one spelling of a lane.
type Author struct {
	Lane string `json:"lane"` // the present name under which its lines were taken
	Progress
}

// RegisterProgress is what must be remembered of LANES.md in order to derive only its new lines.
type RegisterProgress struct {
	Mirror bool `json:"mirror,omitempty"` // the commit has lanes/STORE
	// PastPreamble means that the table has been found for good. Until then the file is derived from its top.
	PastPreamble bool               `json:"past_preamble,omitempty"`
	SortEpoch    int64              `json:"sort,omitempty"`
	Authors      map[string]*Author `json:"authors,omitempty"` // by folded name, as written
}

// RegisterDeriver turns the lines of LANES.md, in file order, into answers.
type RegisterDeriver struct {
	names    Names
	want     WantedRows
	progress *RegisterProgress
	landings landings
	freezes  freezes
	lost     lostLines
	preamble register.Preamble
}

// NewRegisterDeriver starts at the top of the file, or resumes from the progress and the open rows of an earlier sync.
func NewRegisterDeriver(names Names, want WantedRows, progress *RegisterProgress, open record.Set) *RegisterDeriver {
	if progress.Authors == nil {
		progress.Authors = map[string]*Author{}
	}
	return &RegisterDeriver{
		names: names, want: want, progress: progress, landings: resumeLandings(open.Landings, progress.Mirror),
		freezes: resumeFreezes(open.Freezes, open.QueuedFreezes, names.Repos), lost: resumeLost(open.LostLines),
	}
}

// FindTable looks ahead through the lines that are to be added, unless an earlier sync has passed the table.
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
			problem.Raw = quote.Clip(line.Clean(), longestReason)
			break
		}
	}
	out.RegisterProblems = append(out.RegisterProblems, problem)
}

// registerLine is an entry, seen through the aliases.
type registerLine struct {
	register.Entry
	text    string
	ordinal int64
	lane    string // its present name
	epoch   *int64
}

// lineSubject is what a line of LANES.md is about. A freeze line has no pr.
type lineSubject struct {
	repo, pr string
	// presumed has what else a person would read as its repository, in the line itself or in those that it continues or closes.
	presumed *string
	// merged marks a LANDED that the toolkit counts, whether or not it closed a landing.
	merged bool
}

func (l *registerLine) id() string { return record.LineID(register.RegisterPath, l.ordinal) }

func (d *RegisterDeriver) author(written string) *Author {
	key := register.Fold(written)
	if d.progress.Authors[key] == nil {
		d.progress.Authors[key] = &Author{Lane: d.names.Lanes.Present(written)}
	}
	return d.progress.Authors[key]
}

// AddNote takes a line that is no register line. It may be a row.
func (d *RegisterDeriver) AddNote(line register.Line, out *record.Set) {
	text := line.Clean()
	if lane, stamp := register.NoteAuthor(text); lane != "" {
		d.author(lane).noteStamp(stamp, register.Epoch(stamp))
	}
	d.reportLine(line, register.NoteNearMiss(text), out)
}

// AddEntry takes a register line.
func (d *RegisterDeriver) AddEntry(line register.Line, entry register.Entry, out *record.Set) {
	l := &registerLine{Entry: entry, text: line.Clean(), ordinal: line.Ordinal, epoch: register.Epoch(entry.UTC)}
	isExample := d.preamble.Quotes(line) && entry.NearMiss(l.text) != ""
	if l.epoch != nil {
		d.progress.SortEpoch = *l.epoch
	} else if entry.UTC != "" && d.want.Problems && !isExample {
		out.RegisterProblems = append(out.RegisterProblems, badStamp(register.RegisterPath, line, entry.UTC))
	}
	if entry.Lane != "" {
		l.lane = d.author(entry.Lane).Lane
	}
	if entry.Lane != "" && !register.IsByRemedy(l.text) {
		author := d.author(entry.Lane)
		author.noteStamp(entry.UTC, l.epoch)
		if author.turnsTo(entry.Session) && d.want.Sessions {
			out.LaneSessions = append(out.LaneSessions, record.LaneSession{RecordID: l.id(), Lane: l.lane, Session: author.Session})
		}
	}
	var about lineSubject
	var miss string
	if register.IsAboutLanding(entry.Kind) {
		about, miss = d.landings.add(l, d.names, out)
	} else {
		d.reportForeignRelease(line, l, out)
		about = d.freezes.add(l, out)
	}
	miss = cmp.Or(entry.NearMiss(l.text), miss)
	switch {
	case miss != "":
	case !register.IsAboutLanding(entry.Kind):
		d.lost.makeGood(l.lane, about.repo, FrozenMain(about.repo))
	default:
		d.lost.makeGood(l.lane, about.repo, numbered(about.pr))
	}
	if about.merged && !register.IsRecordedLate(l.text) {
		d.freezes.noteBreach(l, about, out)
	}
	d.reportLine(line, miss, out)
	if about.presumed == nil && about.repo != "" && (!HasOwner(about.repo) || d.names.Repos.Has(about.repo)) {
		about.presumed = new(about.repo) // A bare name, or an alias that an alias led to, may stand for another repository.
	}
	if d.want.Events && (d.want.EventsBy == "" || d.want.EventsBy == l.lane) || d.want.PresumedEvents && about.presumed != nil {
		out.Events = append(out.Events, d.event(l, about))
	}
}

// reportForeignRelease notes a release that says it is for another lane. Whether that lane's freeze is still open is for a read to say.
func (d *RegisterDeriver) reportForeignRelease(line register.Line, l *registerLine, out *record.Set) {
	if !d.want.Problems || !register.EndsFreeze(l.Kind) {
		return
	}
	if other := register.LaneSpokenFor(l.text); other != "" && !SameName(other, l.Lane) {
		out.RegisterProblems = append(out.RegisterProblems, lineProblem(register.RegisterPath, line, ForeignRelease,
			fmt.Sprintf("this %s does not end the freeze of %s, since only a lane's own line does", l.Kind, other)))
	}
}

func (d *RegisterDeriver) event(l *registerLine, about lineSubject) record.Event {
	repo, pr, null := about.repo, about.pr, record.NullIfEmpty
	event := record.Event{
		RecordID: l.id(), UTC: null(l.UTC), Epoch: l.epoch, Lane: null(l.lane), Verb: l.Kind, Repo: null(repo), Text: l.Prose(l.text),
		File: register.RegisterPath, Ordinal: l.ordinal, SortEpoch: d.progress.SortEpoch, Presumed: about.presumed,
	}
	if repo != "" && pr != "" {
		event.Object = new(repo + "#" + pr)
		event.ObjectKey = new(ParseObject(*event.Object, d.names.Repos).Key)
	}
	return event
}

func (d *RegisterDeriver) reportLine(line register.Line, miss string, out *record.Set) {
	if !d.want.Problems || d.preamble.Quotes(line) {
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
			lane = d.author(meant.Lane).Lane // so that renaming it derives this file again
		}
		d.lost.add(register.RegisterPath, line.Ordinal, lane, meant.Subject)
	}
}

// Finish yields what is still open or queued.
func (d *RegisterDeriver) Finish(out *record.Set) {
	d.landings.finish(out)
	d.freezes.finish(out)
	d.lost.finish(out)
}

func reasonOf(line *registerLine) *string {
	return record.NullIfEmpty(quote.Clip(line.Reason(line.text), longestReason))
}
