package rules

import (
	"cmp"
	"fmt"

	"lanes-index/internal/record"
	"lanes-index/internal/register"
)

// Author is what LANES.md has shown of one spelling of a lane.
type Author struct {
	Lane string `json:"lane"` // the present name under which its lines were taken
	Progress
}

// RegisterProgress is what a fold must remember of LANES.md in order to go on from its end.
type RegisterProgress struct {
	SortEpoch int64              `json:"sort,omitempty"`
	Authors   map[string]*Author `json:"authors,omitempty"` // by folded name, as written
}

// RegisterFold turns the lines of LANES.md, in file order, into answers.
type RegisterFold struct {
	names    Names
	want     Want
	progress *RegisterProgress
	landings landings
	freezes  freezes
}

// NewRegisterFold starts at the top of the file, or goes on from an earlier fold's progress and open rows.
func NewRegisterFold(names Names, want Want, progress *RegisterProgress, open record.Set) *RegisterFold {
	if progress.Authors == nil {
		progress.Authors = map[string]*Author{}
	}
	return &RegisterFold{names, want, progress, resumeLandings(open.Landings), resumeFreezes(open.Freezes, open.QueuedFreezes)}
}

// registerLine is an entry, seen through the aliases.
type registerLine struct {
	register.Entry
	text    string
	ordinal int64
	lane    string // its present name
	epoch   *int64
}

func (l *registerLine) id() string { return record.LineID(register.RegisterPath, l.ordinal) }

func (f *RegisterFold) author(written string) *Author {
	key := register.Fold(written)
	if f.progress.Authors[key] == nil {
		f.progress.Authors[key] = &Author{Lane: f.names.Lanes.Present(written)}
	}
	return f.progress.Authors[key]
}

// AddNote takes a line that is no register line. It may be a row.
func (f *RegisterFold) AddNote(line register.Line, out *record.Set) {
	text := line.Clean()
	if lane, stamp := register.NoteAuthor(text); lane != "" {
		f.author(lane).noteStamp(stamp)
	}
	f.reportLine(line, register.NoteNearMiss(text), out)
}

func (a *Author) noteStamp(stamp string) {
	if register.Epoch(stamp) != nil {
		a.LastUTC = later(a.LastUTC, stamp)
	}
}

// AddEntry takes a register line.
func (f *RegisterFold) AddEntry(line register.Line, entry register.Entry, out *record.Set) {
	l := &registerLine{Entry: entry, text: line.Clean(), ordinal: line.Ordinal, epoch: register.Epoch(entry.UTC)}
	if l.epoch != nil {
		f.progress.SortEpoch = *l.epoch
	} else if entry.UTC != "" && f.want.Problems {
		out.RegisterProblems = append(out.RegisterProblems, badStamp(register.RegisterPath, line, entry.UTC))
	}
	if entry.Lane != "" {
		author := f.author(entry.Lane)
		l.lane = author.Lane
		author.noteStamp(entry.UTC)
		if author.turnsTo(entry.Session) && f.want.Sessions {
			out.LaneSessions = append(out.LaneSessions, record.LaneSession{RecordID: l.id(), Lane: l.lane, Session: author.Session})
		}
	}
	var repo, pr, miss string
	switch entry.Kind {
	case register.Landing, register.Landed, register.LandingWithdrawn, register.LandingExpired:
		repo, pr, miss = f.landings.add(l, f.names, out)
	default:
		repo = f.freezes.add(l, f.names.Repos, out)
	}
	f.reportLine(line, cmp.Or(entry.NearMiss(l.text), miss), out)
	if f.want.Events {
		out.Events = append(out.Events, f.event(l, repo, pr))
	}
}

func (f *RegisterFold) event(l *registerLine, repo, pr string) record.Event {
	null := record.NullIfEmpty
	event := record.Event{
		RecordID: l.id(), UTC: null(l.UTC), Epoch: l.epoch, Lane: null(l.lane), Verb: l.Kind, Repo: null(repo), Text: l.Prose(l.text),
		File: register.RegisterPath, Ordinal: l.ordinal, SortEpoch: f.progress.SortEpoch,
	}
	if repo != "" && pr != "" {
		event.Object = new(repo + "#" + pr)
		event.ObjectKey = new(ParseObject(*event.Object, f.names.Repos).Key)
	}
	return event
}

func (f *RegisterFold) reportLine(line register.Line, miss string, out *record.Set) {
	if !f.want.Problems {
		return
	}
	if miss != "" {
		out.RegisterProblems = append(out.RegisterProblems,
			lineProblem(register.RegisterPath, line, NearMiss, fmt.Sprintf("meant as a landing or a freeze, and does not count: %s", miss)))
	}
	ReportRunTogether(register.RegisterPath, line, out)
}

// Finish yields what is still open or queued.
func (f *RegisterFold) Finish(out *record.Set) {
	f.landings.finish(out)
	f.freezes.finish(out)
}
