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

// Piece is about how many rows are derived before they are handed on, which bounds memory whatever a file's size.
const Piece = 1000

// Deriver turns files into records.
type Deriver struct {
	Names rules.Names
	Want  rules.WantedRows
	// Fields adds payload_fields, which only the store has a use for.
	Fields bool
	// Sieve, if it is set, spares the work on each line that fails it. Rows that depend on such a line are then wrong, but for their order.
	Sieve func(line string) bool

	Rows  record.Set
	lines int // taken in since rows was last handed on
	Yield func(record.Set) bool
}

// Flush hands on the rows so far, and reports whether more are wanted.
func (d *Deriver) Flush() bool {
	rows := d.Rows
	d.Rows, d.lines = record.Set{}, 0
	return d.Yield(rows)
}

// namesFor has a sync note in a file's state which repositories its lines name.
func (d *Deriver) namesFor(f *source.File) rules.Names {
	if !d.Want.Lines {
		return d.Names
	}
	if f.State.Repos == nil {
		f.State.Repos = map[string]bool{}
	}
	return rules.Names{Lanes: d.Names.Lanes, Repos: rules.RecordingLookups(d.Names.Repos, f.State.Repos)}
}

func (d *Deriver) lineDone() bool {
	d.lines++
	return d.lines < Piece || d.Flush()
}

// Flaws notes how a file's new text was badly saved.
func (d *Deriver) Flaws(f *source.File) {
	if !d.Want.Problems {
		return
	}
	for _, flaw := range f.NewFlaws(f.State.Flaws) {
		d.Rows.RegisterProblems = append(d.Rows.RegisterProblems, flaw)
		f.State.Flaws = append(f.State.Flaws, flaw.Kind)
	}
	slices.Sort(f.State.Flaws)
}

// parsedLine backs the nullable columns of one log line with a single allocation.
type parsedLine struct {
	rules.LogLine
	fields, why string
	unreadable  int64
}

// Logs derives the new lines of one lane's logs, whose states name the lane and its home.
func (d *Deriver) Logs(group []*source.File, open record.Set) bool {
	lines := rules.NewLogDeriver(d.namesFor(group[0]), d.Want, group[0].State.Lane, group[0].State.LaneHome, open)
	ids := lineIDs{}
	if len(group) > 1 { // only two files of one lane can want the same id
		ids.taken = map[string]bool{}
	}
	for _, log := range group {
		d.Flaws(log)
		var reused parsedLine
		for line := range d.sifted(log.NewLines(), &log.State.Progress.SortEpoch, stampInLogOf(log.Lane)) {
			if d.Want.Problems {
				rules.ReportRunTogether(log.Path, line, &d.Rows)
			}
			if line.YieldsNothing() {
				continue
			}
			p := &reused
			if d.Want.Lines {
				p = &parsedLine{}
				p.ID = ids.next(log, ":", line.Ordinal)
			}
			p.Path, p.Line = log.Path, line
			p.LogFields, p.why = line.Parse(log.Lane)
			if p.why == "" {
				lines.Add(&p.LogLine, &log.State.Progress, &d.Rows)
			} else {
				log.UnreadableCount++
				lines.AddUnreadable(log.Path, line)
			}
			if d.Want.Lines {
				d.addLine(p, log, ids)
			}
			if !d.lineDone() {
				return false
			}
		}
	}
	lines.Finish(&d.Rows)
	return d.Flush()
}

type lineIDs struct{ taken map[string]bool }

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

func (d *Deriver) addLine(p *parsedLine, log *source.File, ids lineIDs) {
	if d.Fields && p.why == "" {
		p.fields = fieldsJSON(p.Payload)
	}
	if d.Rows.LogLines == nil {
		d.Rows.LogLines = make([]record.LogLine, 0, min(log.LineCount-log.SkippedLines, Piece))
	}
	d.Rows.LogLines = append(d.Rows.LogLines, p.record(&log.Lane))
	if p.Verb != register.Paused {
		return
	}
	if transcript := register.Field(p.Payload, "transcript"); transcript != "" {
		d.Rows.TranscriptPointers = append(d.Rows.TranscriptPointers, record.TranscriptPointer{
			RecordID: ids.next(log, ":log:", p.Line.Ordinal), Lane: &log.Lane, Kind: new(record.PausedPointer),
			TranscriptID: &transcript, Agent: record.NullIfEmpty(register.Field(p.Payload, "agent")), Position: &p.Line.Ordinal,
		})
	}
}

func (p *parsedLine) record(lane *string) record.LogLine {
	row := record.LogLine{
		RecordID: p.ID, Lane: lane, File: &p.Path, Ordinal: &p.Line.Ordinal, Unreadable: &p.unreadable, Raw: &p.Line.Raw,
	}
	if p.why != "" {
		p.unreadable, row.UnreadableWhy = 1, &p.why
		return row
	}
	row.Verb, row.Session, row.Workstation, row.UTC = &p.Verb, &p.Session, &p.Workstation, &p.UTC
	row.Object, row.Ref, row.Payload, row.PayloadFields = &p.Object, &p.Ref, &p.Payload, &p.fields
	row.FreeText, row.WrittenLane = &p.FreeText, &p.WrittenLane
	return row
}

// LinesAt parses some lines of a loaded log. The records keep none of the rest alive.
func LinesAt(f *source.File, pick func(register.Line) bool) []record.LogLine {
	var rows []record.LogLine
	for line := range f.NewLines() {
		if line.YieldsNothing() || !pick(line) {
			continue
		}
		rows = append(rows, LineOf(f.Lane, f.Path, register.Line{Ordinal: line.Ordinal, Raw: strings.Clone(line.Raw)}))
	}
	return rows
}

// LineOf parses one line of a lane's log, for a read.
func LineOf(lane, path string, line register.Line) record.LogLine {
	p := &parsedLine{}
	p.Path, p.Line = path, line
	p.LogFields, p.why = line.Parse(lane)
	return p.record(&lane)
}
