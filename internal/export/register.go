package export

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"

	"lanes-index/internal/record"
	"lanes-index/internal/register"
	"lanes-index/internal/store"
)

func registerFiles(ctx context.Context, storeName string, records *store.Records) ([]file, error) {
	tables, err := records.Tables(ctx, record.SourceFiles, record.Lanes, record.LaneAliases)
	if err != nil {
		return nil, err
	}
	registerLines, err := records.OriginalRegisterLines(ctx)
	if err != nil {
		return nil, err
	}
	eventLines, err := records.EventLines(ctx)
	if err != nil {
		return nil, err
	}

	var archived, aliases []store.RawLine
	for _, lane := range tables.Lanes {
		switch row := (store.RawLine{Ordinal: lane.RowOrdinal, Raw: lane.RowText}); record.Value(lane.RowFile) {
		case register.RegisterPath:
			registerLines = append(registerLines, row)
		case register.ArchivePath:
			archived = append(archived, row)
		}
	}
	for _, alias := range tables.Aliases {
		aliases = append(aliases, store.RawLine{Ordinal: alias.Ordinal, Raw: alias.Raw})
	}
	lacks := func(kind string) bool {
		return !slices.ContainsFunc(tables.Files, func(f record.SourceFile) bool { return record.Value(f.Kind) == kind })
	}
	logs := logPaths(tables.Files)
	events, warnings := eventsAndWarnings(logs, eventLines)
	return []file{
		{name: "register", lines: inFileOrder(registerLines)},
		{name: "archive", lines: inFileOrder(archived), absent: lacks(record.ArchiveFile)},
		{name: "aliases", lines: inFileOrder(aliases), absent: lacks(record.AliasesFile)},
		{name: "logs", lines: logs},
		{name: "events", lines: events},
		{name: "warn", lines: warnings},
		{name: "meta", lines: []string{
			"store=" + storeName, "source=" + records.Source.Name,
			"sha=" + records.Source.Commit, "indexed_utc=" + records.Source.IndexedUTC,
		}},
	}, nil
}

func inFileOrder(lines []store.RawLine) []string {
	slices.SortFunc(lines, func(a, b store.RawLine) int { return cmp.Compare(record.Value(a.Ordinal), record.Value(b.Ordinal)) })
	texts := make([]string, len(lines))
	for i, line := range lines {
		texts[i] = record.Value(line.Raw)
	}
	return texts
}

func logPaths(files []record.SourceFile) (paths []string) {
	slices.SortFunc(files, func(a, b record.SourceFile) int {
		return cmp.Compare(record.Value(a.LsOrder), record.Value(b.LsOrder))
	})
	for _, f := range files {
		if record.Value(f.Kind) == record.LogFile {
			paths = append(paths, f.Path())
		}
	}
	return paths
}

func eventsAndWarnings(logs []string, lines []store.EventLine) (events, warnings []string) {
	byFile := make(map[string][]*store.EventLine, len(logs))
	for i := range lines {
		path := record.Value(lines[i].File)
		byFile[path] = append(byFile[path], &lines[i])
	}
	events = make([]string, 0, len(lines))
	for _, path := range logs {
		slices.SortFunc(byFile[path], func(a, b *store.EventLine) int {
			return cmp.Compare(record.Value(a.Ordinal), record.Value(b.Ordinal))
		})
		var unreadable []register.Unreadable
		for _, line := range byFile[path] {
			ordinal := record.Value(line.Ordinal)
			if line.UnreadableWhy != nil {
				unreadable = append(unreadable, register.Unreadable{Ordinal: ordinal, Why: *line.UnreadableWhy})
			} else {
				events = append(events, asTheShellParses(line)+record.US+path+record.US+strconv.FormatInt(ordinal, 10))
			}
		}
		warnings = append(warnings, register.Warnings(path, unreadable)...)
	}
	return events, warnings
}

// asTheShellParses puts back the CR or BOM that the parsed columns leave out.
func asTheShellParses(line *store.EventLine) string {
	if (register.Line{Ordinal: record.Value(line.Ordinal), Raw: line.Raw}).Clean() == line.Raw {
		return line.Fields
	}
	lane := register.LaneOfLog(record.Value(line.File))
	e, _ := register.ParseEvent(line.Raw, lane)
	return strings.Join([]string{e.UTC, lane, e.Verb, e.Session, e.Workstation, e.Object, e.Ref, e.Payload, e.FreeText}, record.US)
}
