// Package derive turns the lines of loaded files into rows. It does no I/O, and a sync and
// a read of the sources both use it.
package derive

import (
	"slices"
	"strconv"
	"strings"

	"lanes-index/internal/record"
	"lanes-index/internal/register"
	"lanes-index/internal/rules"
	"lanes-index/internal/source"
)

// LinesPerBatch is how many lines are derived before their rows are passed to Yield. It bounds memory, whatever a
// file's size.
const LinesPerBatch = 1000

// Deriver turns the lines of files into rows, and passes the rows to Yield in batches.
type Deriver struct {
	Names rules.Names
	Want  rules.WantedRows
	// Fields asks for the payload_fields column to be filled. Only the store uses that column.
	Fields bool
	// Sieve, if it is set, saves work by skipping each line for which it returns false. Rows that depend on a skipped
	// line, such as the span that it closes, are then wrong. Events still sort correctly.
	Sieve func(line string) bool

	// Rows collects the rows that have not yet been passed to Yield.
	Rows record.Set
	// linesSinceFlush counts the lines derived since the last call of Yield.
	linesSinceFlush int
	// Yield receives each batch of rows, and returns false to stop the derivation.
	Yield func(record.Set) bool
}

// Flush passes the collected rows to Yield, and reports whether Yield wants more.
func (d *Deriver) Flush() bool {
	rows := d.Rows
	d.Rows, d.linesSinceFlush = record.Set{}, 0
	return d.Yield(rows)
}

// namesFor returns the lane directory and repository aliases with which to derive a file. In a sync, each repository
// name that is looked up among those aliases is also recorded in f.State.Repos.
func (d *Deriver) namesFor(f *source.File) rules.Names {
	if !d.Want.Lines {
		return d.Names
	}
	if f.State.Repos == nil {
		f.State.Repos = map[string]bool{}
	}
	return rules.Names{Lanes: d.Names.Lanes, Repos: rules.RecordingLookups(d.Names.Repos, f.State.Repos)}
}

// finishLine counts a derived line and flushes a full batch. It reports whether to go on deriving.
func (d *Deriver) finishLine() bool {
	d.linesSinceFlush++
	return d.linesSinceFlush < LinesPerBatch || d.Flush()
}

// AddFileFlaws adds a row of register_problems for each way in which a file was badly saved, such as with CRLF line
// endings.
// It skips the kinds of flaw in f.State.Flaws, which are already reported, and adds the new kinds to that list.
func (d *Deriver) AddFileFlaws(f *source.File) {
	if !d.Want.Problems {
		return
	}
	for _, flaw := range f.NewFlaws(f.State.Flaws) {
		d.Rows.RegisterProblems = append(d.Rows.RegisterProblems, flaw)
		f.State.Flaws = append(f.State.Flaws, flaw.Kind)
	}
	slices.Sort(f.State.Flaws)
}

// parsedLine is a parsed log line. The nullable columns of the line's row point into it, so the row costs a single
// allocation.
type parsedLine struct {
	rules.LogLine
	payloadFields, whyUnreadable string
	unreadable                   int64
}

// Logs derives the new lines of one lane's logs, and reports whether Yield wants more. The lane's name and home must
// already be in each log's State. open holds the stored spans and lost lines that the new lines may continue or close.
func (d *Deriver) Logs(group []*source.File, open record.Set) bool {
	lineRules := rules.NewLogDeriver(d.namesFor(group[0]), d.Want, group[0].State.Lane, group[0].State.LaneHome, open)
	ids := lineIDs{}
	if len(group) > 1 { // Record ids can clash only if the lane has several logs.
		ids.taken = map[string]bool{}
	}
	for _, log := range group {
		d.AddFileFlaws(log)
		var reused parsedLine
		for line := range d.linesPassingSieve(log.NewLines(), &log.State.Progress.SortEpoch, stampInLogOf(log.Lane)) {
			if d.Want.Problems {
				rules.ReportRunTogether(log.Path, line, &d.Rows)
			}
			if line.IsBlankOrComment() {
				continue
			}
			parsed := &reused
			if d.Want.Lines {
				parsed = &parsedLine{}
				parsed.ID = ids.next(log, ":", line.Ordinal)
			}
			parsed.Path, parsed.Line = log.Path, line
			parsed.LogFields, parsed.whyUnreadable = line.Parse(log.Lane)
			if parsed.whyUnreadable == "" {
				lineRules.Add(&parsed.LogLine, &log.State.Progress, &d.Rows)
			} else {
				log.UnreadableCount++
				lineRules.AddUnreadable(log.Path, line)
			}
			if d.Want.Lines {
				d.addLogLine(parsed, log, ids)
			}
			if !d.finishLine() {
				return false
			}
		}
	}
	lineRules.Finish(&d.Rows)
	return d.Flush()
}

// lineIDs gives out unique record ids for the lines of one lane's logs. If taken is nil, no clash is looked for.
type lineIDs struct{ taken map[string]bool }

// next returns a line's record id, such as kiln-1:12 for line 12. If another log of the lane has taken that id, the
// log's path is used in place of the lane's name.
func (ids lineIDs) next(log *source.File, infix string, ordinal int64) string {
	number := strconv.FormatInt(ordinal, 10)
	key := log.Lane + infix + number
	if ids.taken[key] {
		key = log.Path + infix + number
	} else if ids.taken != nil {
		ids.taken[key] = true
	}
	return record.ID(key)
}

// addLogLine adds a line's row of log_lines. For a PAUSED line that names a transcript, it also adds a row of
// transcript_pointers.
func (d *Deriver) addLogLine(p *parsedLine, log *source.File, ids lineIDs) {
	if d.Fields && p.whyUnreadable == "" {
		p.payloadFields = fieldsJSON(p.Payload)
	}
	if d.Rows.LogLines == nil {
		d.Rows.LogLines = make([]record.LogLine, 0, min(log.LineCount-log.SkippedLines, LinesPerBatch))
	}
	d.Rows.LogLines = append(d.Rows.LogLines, p.record(&log.Lane))
	if p.Verb != register.Paused {
		return
	}
	if transcript := register.PayloadField(p.Payload, "transcript"); transcript != "" {
		d.Rows.TranscriptPointers = append(d.Rows.TranscriptPointers, record.TranscriptPointer{
			RecordID: ids.next(log, ":log:", p.Line.Ordinal), Lane: &log.Lane, Kind: new(record.PausedPointer),
			TranscriptID: &transcript, Agent: record.NullIfEmpty(register.PayloadField(p.Payload, "agent")), Position: &p.Line.Ordinal,
		})
	}
}

// record returns the line's row of log_lines.
func (p *parsedLine) record(lane *string) record.LogLine {
	row := record.LogLine{
		RecordID: p.ID, Lane: lane, File: &p.Path, Ordinal: &p.Line.Ordinal, Unreadable: &p.unreadable, Raw: &p.Line.Raw,
	}
	if p.whyUnreadable != "" {
		p.unreadable, row.UnreadableWhy = 1, &p.whyUnreadable
		return row
	}
	row.Verb, row.Session, row.Workstation, row.UTC = &p.Verb, &p.Session, &p.Workstation, &p.UTC
	row.Object, row.Ref, row.Payload, row.PayloadFields = &p.Object, &p.Ref, &p.Payload, &p.payloadFields
	row.FreeText, row.WrittenLane = &p.FreeText, &p.WrittenLane
	return row
}

// ParseLinesWhere parses the lines of a loaded log for which pick returns true. It copies their text, so that the rest
// of the log can be freed.
func ParseLinesWhere(f *source.File, pick func(register.Line) bool) []record.LogLine {
	var rows []record.LogLine
	for line := range f.NewLines() {
		if line.IsBlankOrComment() || !pick(line) {
			continue
		}
		rows = append(rows, ParseLogLine(f.Lane, f.Path, register.Line{Ordinal: line.Ordinal, Raw: strings.Clone(line.Raw)}))
	}
	return rows
}

// ParseLogLine parses one line of a lane's log into a row of log_lines that is not meant to be stored. The row has no
// record id or payload fields.
func ParseLogLine(lane, path string, line register.Line) record.LogLine {
	p := &parsedLine{}
	p.Path, p.Line = path, line
	p.LogFields, p.whyUnreadable = line.Parse(lane)
	return p.record(&lane)
}
