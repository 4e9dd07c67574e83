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

// WantedRows says which rows to derive. A read asks only for those that its question needs.
type WantedRows struct {
	Lines, Events, Spans, Sessions, Problems, Links bool
	// EventsOn asks, beside Spans, for the logs' events on the one object that has this key.
	EventsOn string
	// EventsBy limits the Events of LANES.md to those of the lane that has this present name.
	EventsBy string
	// PresumedEvents asks for the events of LANES.md that are presumed to be about a repository, whatever else is wanted.
	PresumedEvents bool
}

// WantAll is what a sync stores.
var WantAll = WantedRows{Lines: true, Events: true, Spans: true, Sessions: true, Problems: true, Links: true}

// Progress is what must be remembered of a file in order to derive only its new lines.
type Progress struct {
	SortEpoch int64 `json:"sort,omitempty"` // of its last event
	// These two are of its lane's own lines. LastUTC is the greatest stamp that is in the calendar.
	LastUTC string `json:"last,omitempty"`
	Session string `json:"session,omitempty"`
	// HeldAWord marks a log that may have lost lines though it has no unreadable one.
	HeldAWord bool `json:"held_a_word,omitempty"`
}

// noteStamp takes in that of one of the lane's own lines.
func (p *Progress) noteStamp(stamp string, epoch *int64) {
	if epoch != nil {
		p.LastUTC = later(p.LastUTC, stamp)
	}
}

func later(a, b string) string {
	if register.PadStamp(b) > register.PadStamp(a) {
		return b
	}
	return a
}

// turnsTo reports whether a line's session is worth recording, and another than the last.
func (p *Progress) turnsTo(session string) bool {
	session = register.Fold(session)
	if session == "" || session == "unknown" || session == p.Session {
		return false
	}
	p.Session = session
	return true
}

// LogDeriver turns the lines of one lane's logs, in file order, into answers.
type LogDeriver struct {
	names      Names
	want       WantedRows
	lane, home string
	open       map[string]*record.HoldSpan // by object as written
	lost       lostLines
}

// NewLogDeriver starts a lane, given its present name and its home. To resume,
// pass the spans that are open on the objects of the lines to come, and the lost lines that are not made good.
func NewLogDeriver(names Names, want WantedRows, lane, home string, open record.Set) *LogDeriver {
	d := &LogDeriver{names: names, want: want, lane: lane, home: names.Repos.Key(home), open: map[string]*record.HoldSpan{}, lost: resumeLost(open.LostLines)}
	for _, span := range open.HoldSpans {
		d.open[span.Object] = &span
	}
	return d
}

// LogLine is a readable line, and where it stands.
type LogLine struct {
	register.LogFields
	Path, ID string // ID is that of its row in log_lines
	Line     register.Line
}

// Add takes the next line.
func (d *LogDeriver) Add(line *LogLine, progress *Progress, out *record.Set) {
	epoch := register.Epoch(line.UTC)
	if epoch != nil {
		progress.SortEpoch = *epoch
	} else if d.want.Problems {
		out.RegisterProblems = append(out.RegisterProblems, badStamp(line.Path, line.Line, line.UTC))
	}
	if !register.IsByAnother(line.Verb, line.Payload, line.Line.Clean()) {
		d.addOwn(line, epoch, progress, out)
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
		null := record.NullIfEmpty
		out.Events = append(out.Events, record.Event{
			RecordID: record.LineID(line.Path, line.Line.Ordinal), UTC: null(line.UTC), Epoch: epoch, Lane: &d.lane, Verb: line.Verb,
			Object: null(line.Object), Repo: null(object.Repo), Text: eventText(line.LogFields), File: line.Path, Ordinal: line.Line.Ordinal,
			SortEpoch: progress.SortEpoch, ObjectKey: null(object.Key),
		})
	}
	if d.want.Links {
		d.addLinks(line, object, epoch, out)
	}
	if d.want.Problems && IsMereWord(line.Object, line.Payload) {
		d.addMereWord(line, progress)
	} else if len(d.lost) > 0 {
		d.makeGood(line)
	}
	if len(d.lost) > 0 && slices.Contains(register.ClosingVerbs, line.Verb) {
		d.lost.makeGood(d.lane, quotedWord(line.Object))
	}
	if !d.want.Spans {
		return
	}
	if !aboutLane {
		d.advanceSpan(line, object, epoch, out)
	}
	for word := range Mentions(line.LogFields) {
		if span := d.open[word]; span != nil && span.LastFile == line.Path {
			span.Mentioned = 1
		}
	}
}

// addOwn takes in what only a line that the lane wrote itself can say.
func (d *LogDeriver) addOwn(line *LogLine, epoch *int64, progress *Progress, out *record.Set) {
	progress.noteStamp(line.UTC, epoch)
	if progress.turnsTo(line.Session) && d.want.Sessions {
		out.LaneSessions = append(out.LaneSessions, record.LaneSession{
			RecordID: record.LineID(line.Path, line.Line.Ordinal), Lane: d.lane, Session: progress.Session,
		})
	}
}

// AddUnreadable takes a line that fails the grammar.
func (d *LogDeriver) AddUnreadable(path string, line register.Line) {
	if d.want.Problems {
		d.lost.add(path, line.Ordinal, d.lane, IntendedBy(path, line.Clean(), d.names.Repos).Subject)
	}
}

// addMereWord takes a hold on one for a lost line, since the toolkit shows what it meant as free.
func (d *LogDeriver) addMereWord(line *LogLine, progress *Progress) {
	if register.IsOpenVerb(line.Verb) {
		progress.HeldAWord = true
		d.lost.add(line.Path, line.Line.Ordinal, d.lane, wordSubject(line.LogFields))
	}
}

func (d *LogDeriver) makeGood(line *LogLine) {
	for _, object := range append(ObjectsAmong(line.Payload, d.names.Repos), ParseObject(line.Object, d.names.Repos)) {
		d.lost.makeGood(d.lane, object.Key, object.Repo, FrozenMain(object.Repo), numbered(object.Number))
	}
}

// Mentions yields the words of an OPENED line's payload. A claim on one of them is being pursued.
func Mentions(event register.LogFields) iter.Seq[string] {
	if event.Verb != register.Opened {
		return strings.FieldsSeq("")
	}
	return strings.FieldsSeq(event.Payload)
}

func (d *LogDeriver) advanceSpan(line *LogLine, object Object, epoch *int64, out *record.Set) {
	span, opens := d.open[line.Object], register.IsOpenVerb(line.Verb)
	if span == nil && !opens {
		return
	}
	if span == nil {
		span = &record.HoldSpan{
			RecordID: record.LineID(line.Path, line.Line.Ordinal), Lane: d.lane, Object: line.Object, Repo: record.NullIfEmpty(object.Repo),
			FirstVerb: line.Verb, OpenedUTC: line.UTC, OpenedEpoch: epoch, ObjectKey: object.Key,
		}
		d.open[line.Object] = span
	}
	span.LastVerb, span.LastFile, span.LastOrdinal, span.LastLineID, span.Mentioned = line.Verb, line.Path, line.Line.Ordinal, line.ID, 0
	span.LastEpoch = epoch
	if line.Verb == register.Opened {
		span.HasOpened = 1
	}
	if !opens {
		span.Closed, span.ClosedUTC, span.ClosedEpoch = 1, new(line.UTC), epoch
		out.HoldSpans = append(out.HoldSpans, *span)
		delete(d.open, line.Object)
	}
}

// Finish yields the spans that are still open, and the lines that are still lost.
func (d *LogDeriver) Finish(out *record.Set) {
	d.lost.finish(out)
	for _, object := range slices.Sorted(maps.Keys(d.open)) {
		out.HoldSpans = append(out.HoldSpans, *d.open[object])
	}
}

// eventText is what a line says after its object.
func eventText(e register.LogFields) string {
	head := e.Payload
	if e.Ref != "" && !strings.HasPrefix(e.Object, register.LanePrefix) {
		head = e.Ref + " " + e.Payload
	}
	return JoinPresent(" — ", head, e.FreeText)
}

// JoinPresent joins the parts that are not empty.
func JoinPresent(separator string, parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), separator)
}
