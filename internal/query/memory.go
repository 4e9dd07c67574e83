package query

import (
	"context"
	"slices"

	"lanes-index/internal/record"
	"lanes-index/internal/register"
)

// InMemory serves records that were derived from the sources. Where the index would
// narrow a load by some rule, this returns everything, so the two check each other.
func InMemory(all record.Set) Records { return memory{all} }

type memory struct{ all record.Set }

func (m memory) Tables(context.Context, ...record.Table) (record.Set, error) { return m.all, nil }

func (m memory) LaneNames(context.Context) (names []record.LaneName, _ error) {
	for _, lane := range m.all.Lanes {
		if lane.RowFile != nil {
			names = append(names, record.LaneName{Origin: record.FromRow, Lane: lane.Lane})
		}
	}
	for _, file := range m.all.SourceFiles {
		if file.Lane != nil {
			names = append(names, record.LaneName{Origin: record.FromLog, Lane: file.Lane})
		}
	}
	return names, nil
}

func (m memory) LinesOfLane(context.Context, string) ([]record.LogLine, error) {
	return m.all.LogLines, nil
}

func (m memory) LinesOnObject(context.Context, string) ([]record.LogLine, error) {
	return m.all.LogLines, nil
}

func (m memory) LinesWithVerb(context.Context, string) ([]record.LogLine, error) {
	return m.all.LogLines, nil
}

func (m memory) LinesOnHeldObjects(context.Context) ([]record.LogLine, error) {
	return m.all.LogLines, nil
}

func (m memory) UnreadableLines(context.Context) ([]record.LogLine, error) {
	return m.all.LogLines, nil
}

func (m memory) LastStateLines(context.Context) ([]record.LogLine, error) {
	return m.all.LogLines, nil
}

func (m memory) Entries(context.Context) (entries []record.Entry, _ error) {
	for _, line := range m.all.RegisterLines {
		entries = append(entries, record.Entry{Kind: line.Kind, Lane: line.Lane, Repo: line.Repo, PR: line.PR, UTC: line.UTC, Ordinal: line.Ordinal})
	}
	return entries, nil
}

func (m memory) TextLines(context.Context) (lines []record.TextLine, _ error) {
	registerPath := new(register.RegisterPath)
	for _, line := range m.all.LogLines {
		lines = append(lines, record.TextLine{File: line.File, Ordinal: line.Ordinal, Raw: line.Raw})
	}
	for _, lane := range m.all.Lanes {
		lines = append(lines, record.TextLine{File: lane.RowFile, Ordinal: lane.RowOrdinal, Raw: lane.RowText})
	}
	for _, line := range m.all.RegisterLines {
		lines = append(lines, record.TextLine{File: registerPath, Ordinal: line.Ordinal, Raw: line.Raw})
	}
	for _, note := range m.all.RegisterNotes {
		lines = append(lines, record.TextLine{File: registerPath, Ordinal: note.Ordinal, Raw: note.Raw})
	}
	return slices.DeleteFunc(lines, func(line record.TextLine) bool { return line.File == nil }), nil
}
