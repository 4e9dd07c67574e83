package source

import (
	"slices"
	"strconv"

	"lanes-index/internal/record"
	"lanes-index/internal/register"
	"lanes-index/internal/rules"
)

// piece is about how many rows are derived before they are handed on, which bounds memory whatever a file's size.
const piece = 1000

// deriver turns files into records.
type deriver struct {
	names rules.Names
	want  rules.Want
	// fields adds payload_fields, which only the store has a use for.
	fields bool

	rows  record.Set
	lines int // taken in since rows was last handed on
	yield func(record.Set) bool
}

// flush hands on the rows so far, and reports whether more are wanted.
func (d *deriver) flush() bool {
	rows := d.rows
	d.rows, d.lines = record.Set{}, 0
	return d.yield(rows)
}

func (d *deriver) lineDone() bool {
	d.lines++
	return d.lines < piece || d.flush()
}

// flaws notes how a file's new text was badly saved.
func (d *deriver) flaws(f *file) {
	if !d.want.Problems {
		return
	}
	for _, flaw := range f.newFlaws(f.memo.Flaws) {
		d.rows.RegisterProblems = append(d.rows.RegisterProblems, flaw)
		f.memo.Flaws = append(f.memo.Flaws, flaw.Kind)
	}
	slices.Sort(f.memo.Flaws)
}

// noteStanding reads a log's new state lines.
func (f *file) noteStanding() {
	for line := range f.newLines() {
		f.memo.Standing.Add(line, f.lane)
	}
}

// parsedLine backs the nullable columns of one log line with a single allocation.
type parsedLine struct {
	rules.LogLine
	fields, why string
	unreadable  int64
}

// logs derives the new lines of one lane's logs, whose memos name the lane and its home.
func (d *deriver) logs(group []*file, openSpans []record.HoldSpan) bool {
	fold := rules.NewLogFold(d.names, d.want, group[0].memo.Lane, group[0].memo.LaneHome, openSpans)
	ids := lineIDs{}
	if len(group) > 1 { // only two files of one lane can want the same id
		ids.taken = map[string]bool{}
	}
	for _, log := range group {
		d.flaws(log)
		var reused parsedLine
		for line := range log.newLines() {
			if d.want.Problems {
				rules.ReportRunTogether(log.path, line, &d.rows)
			}
			if line.YieldsNothing() {
				continue
			}
			p := &reused
			if d.want.Lines {
				p = &parsedLine{}
				p.ID = ids.next(log, ":", line.Ordinal)
			}
			p.Path, p.Line = log.path, line
			p.Event, p.why = line.Event(log.lane)
			if p.why == "" {
				fold.Add(&p.LogLine, &log.memo.Progress, &d.rows)
			} else {
				log.unreadableCount++
			}
			if d.want.Lines {
				d.addLine(p, log, ids)
			}
			if !d.lineDone() {
				return false
			}
		}
	}
	fold.Finish(&d.rows)
	return d.flush()
}

type lineIDs struct{ taken map[string]bool }

func (ids lineIDs) next(log *file, infix string, ordinal int64) string {
	number := strconv.FormatInt(ordinal, 10)
	key := log.lane + infix + number
	if ids.taken[key] {
		key = log.path + infix + number
	} else if ids.taken != nil {
		ids.taken[key] = true
	}
	return record.ID(key)
}

func (d *deriver) addLine(p *parsedLine, log *file, ids lineIDs) {
	if d.fields && p.why == "" {
		p.fields = fieldsJSON(p.Payload)
	}
	if d.rows.LogLines == nil {
		d.rows.LogLines = make([]record.LogLine, 0, min(log.lineCount-log.skippedLines, piece))
	}
	d.rows.LogLines = append(d.rows.LogLines, p.record(log))
	if p.Verb != register.Paused {
		return
	}
	if transcript := register.Field(p.Payload, "transcript"); transcript != "" {
		d.rows.TranscriptPointers = append(d.rows.TranscriptPointers, record.TranscriptPointer{
			RecordID: ids.next(log, ":log:", p.Line.Ordinal), Lane: &log.lane, Kind: new(record.PausedPointer),
			TranscriptID: &transcript, Agent: record.NullIfEmpty(register.Field(p.Payload, "agent")), Position: &p.Line.Ordinal,
		})
	}
}

func (p *parsedLine) record(log *file) record.LogLine {
	row := record.LogLine{
		RecordID: p.ID, Lane: &log.lane, File: &log.path, Ordinal: &p.Line.Ordinal, Unreadable: &p.unreadable, Raw: &p.Line.Raw,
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
