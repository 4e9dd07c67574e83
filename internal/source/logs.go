package source

import (
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"lanes-index/internal/record"
	"lanes-index/internal/register"
)

// logFacts is what a lane's record takes from its logs.
type logFacts struct {
	Home    string `json:"home,omitempty"`
	Session string `json:"session,omitempty"`
}

// after returns the facts once a further log of the lane has been read.
func (facts logFacts) after(log *file) logFacts {
	for line := range register.Lines(log.text, 1) {
		verb, _, _ := strings.Cut(strings.TrimLeft(line.Clean(), " \t"), " ")
		if !register.IsStateVerb(strings.TrimRight(verb, "\t")) {
			continue
		}
		event, _ := line.Event(log.lane)
		if (event.Verb == register.Started || event.Verb == register.Resumed) && !register.IsFork(event.Payload) {
			if home := register.Field(event.Payload, "home"); home != "" && home != "unknown" {
				facts.Home = home
			}
		}
		if (event.Verb == register.Paused || event.Verb == register.Resumed) && register.IsUUID(event.Session) {
			facts.Session = register.Fold(event.Session)
		}
	}
	return facts
}

// parsedLine backs the nullable columns of one log line with a single allocation.
type parsedLine struct {
	register.Line
	register.Event
	fields, why string
	unreadable  int64
}

// deriveLogs derives the lines and pointers of one lane's logs.
func deriveLogs(group []*file) record.Set {
	var set record.Set
	var taken map[string]bool // only two files of one lane can want the same id
	if len(group) > 1 {
		taken = map[string]bool{}
	}
	for _, log := range group {
		id := func(infix string, ordinal int64) string {
			number := strconv.FormatInt(ordinal, 10)
			key := log.lane + infix + number
			if taken[key] {
				key = log.path + infix + number
			} else if taken != nil {
				taken[key] = true
			}
			return record.ID(key)
		}
		log.unreadableCount = 0
		set.LogLines = slices.Grow(set.LogLines, int(min(log.lineCount, 4096)))
		for line := range register.Lines(log.text, 1) {
			if line.YieldsNothing() {
				continue
			}
			p := &parsedLine{Line: line}
			p.Event, p.why = line.Event(log.lane)
			set.LogLines = append(set.LogLines, p.record(id(":", line.Ordinal), log))
			log.unreadableCount += p.unreadable
			if p.Verb != register.Paused {
				continue
			}
			if transcript := register.Field(p.Payload, "transcript"); transcript != "" {
				set.TranscriptPointers = append(set.TranscriptPointers, record.TranscriptPointer{
					RecordID: id(":log:", line.Ordinal), Lane: &log.lane, Kind: new(record.PausedPointer),
					TranscriptID: &transcript, Agent: record.NullIfEmpty(register.Field(p.Payload, "agent")), Position: &p.Ordinal,
				})
			}
		}
	}
	return set
}

func (p *parsedLine) record(id string, log *file) record.LogLine {
	row := record.LogLine{
		RecordID: id, Lane: &log.lane, File: &log.path, Ordinal: &p.Ordinal, Unreadable: &p.unreadable, Raw: &p.Raw,
	}
	if p.why != "" {
		p.unreadable, row.UnreadableWhy = 1, &p.why
		return row
	}
	p.fields = fieldsJSON(p.Payload)
	row.Verb, row.Session, row.Workstation, row.UTC = &p.Verb, &p.Session, &p.Workstation, &p.UTC
	row.Object, row.Ref, row.Payload, row.PayloadFields = &p.Object, &p.Ref, &p.Payload, &p.fields
	row.FreeText, row.WrittenLane = &p.FreeText, &p.WrittenLane
	return row
}

// fieldsJSON writes a payload's fields as an object, in the order that they were written.
func fieldsJSON(payload string) string {
	if payload == "" {
		return "{}"
	}
	out := append(make([]byte, 0, len(payload)+32), '{')
	seen := map[string]bool{}
	for name, value := range register.Fields(payload) {
		if seen[name] {
			continue
		}
		if seen[name] = true; len(seen) > 1 {
			out = append(out, ',')
		}
		out = appendJSON(append(appendJSON(out, name), ':'), value)
	}
	return string(append(out, '}'))
}

func listJSON(items []string) *string {
	out := []byte{'['}
	for i, item := range items {
		if i > 0 {
			out = append(out, ',')
		}
		out = appendJSON(out, item)
	}
	return new(string(append(out, ']')))
}

// appendJSON appends sanitized text as a JSON string. Nearly all of it needs no escape.
func appendJSON(out []byte, text string) []byte {
	if !strings.ContainsFunc(text, func(r rune) bool { return r < ' ' || r == '"' || r == '\\' }) {
		return append(append(append(out, '"'), text...), '"')
	}
	quoted, _ := json.Marshal(text) // a string cannot fail
	return append(out, quoted...)
}
