package rules

import (
	"fmt"
	"iter"
	"maps"
	"slices"
	"strings"

	"lanes-index/internal/quote"
	"lanes-index/internal/record"
	"lanes-index/internal/register"
)

// WantedRows says which rows to derive. A read asks only for the rows that its question needs.
type WantedRows struct {
	Lines, Events, Spans, Sessions, Problems, Links bool
	// EventsOn is the key of one object whose log events are wanted even if Events is false. Set Spans with it.
	EventsOn string
	// EventsBy, unless it is empty, limits the events of LANES.md to those of the lane with this present name.
	EventsBy string
	// PresumedEvents asks for the events of LANES.md that are presumed to be about a repository, even if Events is
	// false.
	PresumedEvents bool
}

// WantAll asks for every kind of row, as a sync does.
var WantAll = WantedRows{Lines: true, Events: true, Spans: true, Sessions: true, Problems: true, Links: true}

// FileProgress is what a sync must remember about a file in order to derive only its new lines next time.
type FileProgress struct {
	// SortEpoch is the Unix time of the file's last event that has a valid stamp.
	SortEpoch int64 `json:"sort,omitempty"`
	// LastUTC is the greatest valid stamp, and Session the last session, among the lines that the lane wrote itself.
	LastUTC string `json:"last,omitempty"`
	Session string `json:"session,omitempty"`
	// HeldAWord is true if the log has a hold on a mere word (see IsMereWord). That line counts as lost, although the
	// toolkit can read it.
	HeldAWord bool `json:"held_a_word,omitempty"`
}

// noteStamp advances LastUTC to the stamp of a line that the lane wrote itself. It ignores an invalid stamp, for which
// epoch is nil.
func (p *FileProgress) noteStamp(stamp string, epoch *int64) {
	if epoch != nil {
		p.LastUTC = laterStamp(p.LastUTC, stamp)
	}
}

func laterStamp(a, b string) string {
	if register.PadStamp(b) > register.PadStamp(a) {
		return b
	}
	return a
}

// switchSession records a line's session, and reports whether the session has changed. It ignores an empty or "unknown"
// session.
func (p *FileProgress) switchSession(session string) bool {
	session = register.Fold(session)
	if session == "" || session == "unknown" || session == p.Session {
		return false
	}
	p.Session = session
	return true
}

// LogDeriver derives rows from the lines of one lane's logs, which it must be given in file order.
type LogDeriver struct {
	names      Names
	want       WantedRows
	lane, home string
	// openSpans maps each object, as written, to the lane's open span on it.
	openSpans map[string]*record.HoldSpan
	lost      lostLines
}

// NewLogDeriver returns a deriver for one lane, given the lane's present name and home repository. When a sync resumes,
// the argument open must contain the lane's open spans on the objects of the new lines, and its lost lines that no
// later line has replaced.
func NewLogDeriver(names Names, want WantedRows, lane, home string, open record.Set) *LogDeriver {
	d := &LogDeriver{names: names, want: want, lane: lane, home: names.Repos.Key(home), openSpans: map[string]*record.HoldSpan{}, lost: resumeLostLines(open.LostLines)}
	for _, span := range open.HoldSpans {
		d.openSpans[span.Object] = &span
	}
	return d
}

// LogLine is a readable log line, with its place in the register.
type LogLine struct {
	register.LogFields
	// Path is the path of the log, and ID is the id of the line's row in log_lines.
	Path, ID string
	Line     register.Line
}

// Add derives the wanted rows from the next readable line, adds them to out, and updates the log's progress.
func (d *LogDeriver) Add(line *LogLine, progress *FileProgress, out *record.Set) {
	epoch := register.Epoch(line.UTC)
	if epoch != nil {
		progress.SortEpoch = *epoch
	} else if d.want.Problems {
		out.RegisterProblems = append(out.RegisterProblems, badStampProblem(line.Path, line.Line, line.UTC))
	}
	if !register.IsWrittenByAnother(line.Verb, line.Payload, line.Line.Clean()) {
		d.noteLaneActivity(line, epoch, progress, out)
	}
	aboutLane := strings.HasPrefix(line.Object, register.LanePrefix)
	if d.want.Problems && !aboutLane && !register.IsObject(line.Object) {
		out.RegisterProblems = append(out.RegisterProblems, lineProblem(line.Path, line.Line, BadObject, fmt.Sprintf(
			"the toolkit takes %q for this line's object, which is not owner/repo#12, owner/repo:openspec/changes/<name> or lane:<name>; "+
				"write the line again with its object, and release this one if it holds", quote.Excerpt(line.Object))))
	}
	object := Object{Repo: d.home}
	if !aboutLane && (d.want.Events || d.want.Spans || d.want.Links) {
		object = ParseObject(line.Object, d.names.Repos)
	}
	if d.want.Events || (d.want.EventsOn != "" && object.Key == d.want.EventsOn) {
		nullIfEmpty := record.NullIfEmpty
		out.Events = append(out.Events, record.Event{
			RecordID: record.LineID(line.Path, line.Line.Ordinal), UTC: nullIfEmpty(line.UTC), Epoch: epoch, Lane: &d.lane, Verb: line.Verb,
			Object: nullIfEmpty(line.Object), Repo: nullIfEmpty(object.Repo), Text: eventText(line.LogFields), File: line.Path, Ordinal: line.Line.Ordinal,
			SortEpoch: progress.SortEpoch, ObjectKey: nullIfEmpty(object.Key),
		})
	}
	if d.want.Links {
		d.addLinks(line, object, epoch, out)
	}
	if d.want.Problems && IsMereWord(line.Object, line.Payload) {
		d.addMereWord(line, progress)
	} else if len(d.lost) > 0 {
		d.dropLostLinesReplacedBy(line)
	}
	if len(d.lost) > 0 && slices.Contains(register.ClosingVerbs, line.Verb) {
		d.lost.dropReplaced(d.lane, quotedWord(line.Object))
	}
	if !d.want.Spans {
		return
	}
	if !aboutLane {
		d.advanceSpan(line, object, epoch, out)
	}
	for word := range OpenedPayloadWords(line.LogFields) {
		if span := d.openSpans[word]; span != nil && span.LastFile == line.Path {
			span.Mentioned = 1
		}
	}
}

// noteLaneActivity records the stamp and the session of a line that the lane wrote itself. Do not call it for a line
// that somebody else wrote in the lane's name, which does not show that the lane is active.
func (d *LogDeriver) noteLaneActivity(line *LogLine, epoch *int64, progress *FileProgress, out *record.Set) {
	progress.noteStamp(line.UTC, epoch)
	if progress.switchSession(line.Session) && d.want.Sessions {
		out.LaneSessions = append(out.LaneSessions, record.LaneSession{
			RecordID: record.LineID(line.Path, line.Line.Ordinal), Lane: d.lane, Session: progress.Session,
		})
	}
}

// AddUnreadable records a line that does not fit the grammar as a lost line, if problems are wanted.
func (d *LogDeriver) AddUnreadable(path string, line register.Line) {
	if d.want.Problems {
		d.lost.add(path, line.Ordinal, d.lane, IntendedBy(path, line.Clean(), d.names.Repos).Subject)
	}
}

// addMereWord records a hold on a mere word as a lost line, because the object that the lane meant to hold still looks
// free to the toolkit.
func (d *LogDeriver) addMereWord(line *LogLine, progress *FileProgress) {
	if register.IsOpenVerb(line.Verb) {
		progress.HeldAWord = true
		d.lost.add(line.Path, line.Line.Ordinal, d.lane, mereWordSubject(line.LogFields))
	}
}

// dropLostLinesReplacedBy lets a readable line replace the lane's earlier lost lines that are about its object, or
// about an object in its payload. They are then no longer reported as lost.
func (d *LogDeriver) dropLostLinesReplacedBy(line *LogLine) {
	for _, object := range append(ObjectsAmong(line.Payload, d.names.Repos), ParseObject(line.Object, d.names.Repos)) {
		d.lost.dropReplaced(d.lane, object.Key, object.Repo, FreezeSubject(object.Repo), prSubject(object.Number))
	}
}

// OpenedPayloadWords yields the words of an OPENED line's payload, and nothing for any other line. A claim on an object
// among those words has led to a pull request.
func OpenedPayloadWords(event register.LogFields) iter.Seq[string] {
	if event.Verb != register.Opened {
		return strings.FieldsSeq("")
	}
	return strings.FieldsSeq(event.Payload)
}

// advanceSpan opens, continues or closes the lane's span on the line's object. It adds a span that closes to out.
func (d *LogDeriver) advanceSpan(line *LogLine, object Object, epoch *int64, out *record.Set) {
	span, opens := d.openSpans[line.Object], register.IsOpenVerb(line.Verb)
	if span == nil && !opens {
		return
	}
	if span == nil {
		span = &record.HoldSpan{
			RecordID: record.LineID(line.Path, line.Line.Ordinal), Lane: d.lane, Object: line.Object, Repo: record.NullIfEmpty(object.Repo),
			FirstVerb: line.Verb, OpenedUTC: line.UTC, OpenedEpoch: epoch, ObjectKey: object.Key,
		}
		d.openSpans[line.Object] = span
	}
	span.LastVerb, span.LastFile, span.LastOrdinal, span.LastLineID, span.Mentioned = line.Verb, line.Path, line.Line.Ordinal, line.ID, 0
	span.LastEpoch = epoch
	if line.Verb == register.Opened {
		span.HasOpened = 1
	}
	if !opens {
		span.Closed, span.ClosedUTC, span.ClosedEpoch = 1, new(line.UTC), epoch
		out.HoldSpans = append(out.HoldSpans, *span)
		delete(d.openSpans, line.Object)
	}
}

// Finish adds to out the spans that are still open, and the lost lines that no later line has replaced.
func (d *LogDeriver) Finish(out *record.Set) {
	d.lost.finish(out)
	for _, object := range slices.Sorted(maps.Keys(d.openSpans)) {
		out.HoldSpans = append(out.HoldSpans, *d.openSpans[object])
	}
}

// eventText returns what a log line says after its object: the payload and the free text.
func eventText(e register.LogFields) string {
	head := e.Payload
	if e.Ref != "" && !strings.HasPrefix(e.Object, register.LanePrefix) {
		head = e.Ref + " " + e.Payload
	}
	return JoinNonEmpty(" — ", head, e.FreeText)
}

// JoinNonEmpty joins the parts that are not empty.
func JoinNonEmpty(separator string, parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), separator)
}
