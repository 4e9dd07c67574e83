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

func emitRegister(ctx context.Context, records store.Records, emit func(part)) error {
	tables, err := records.Roster(ctx)
	if err != nil {
		return err
	}
	registerLines, err := records.OriginalRegisterLines(ctx)
	if err != nil {
		return err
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
	for _, alias := range tables.LaneAliases {
		aliases = append(aliases, store.RawLine{Ordinal: alias.Ordinal, Raw: alias.Raw})
	}
	lacks := func(kind string) bool {
		return !slices.ContainsFunc(tables.SourceFiles, func(f record.SourceFile) bool { return record.Value(f.Kind) == kind })
	}
	emit(part{name: "register", lines: inFileOrder(registerLines)})
	emit(part{name: "archive", lines: inFileOrder(archived), absent: lacks(record.ArchiveFile)})
	emit(part{name: "aliases", lines: inFileOrder(aliases), absent: lacks(record.AliasesFile)})
	return emitLogs(ctx, records, tables.SourceFiles, emit)
}

func inFileOrder(lines []store.RawLine) []string {
	slices.SortFunc(lines, func(a, b store.RawLine) int { return cmp.Compare(record.Value(a.Ordinal), record.Value(b.Ordinal)) })
	texts := make([]string, len(lines))
	for i, line := range lines {
		texts[i] = record.Value(line.Raw)
	}
	return texts
}

func emitLogs(ctx context.Context, records store.Records, files []record.SourceFile, emit func(part)) error {
	logs := slices.DeleteFunc(files, func(f record.SourceFile) bool { return record.Value(f.Kind) != record.LogFile })
	slices.SortFunc(logs, func(a, b record.SourceFile) int { return cmp.Compare(record.Value(a.LsOrder), record.Value(b.LsOrder)) })
	var paths, warnings []string
	emit(part{name: "events"})
	err := records.EachLog(ctx, logs, func(path string, lines []store.EventLine) {
		slices.SortFunc(lines, func(a, b store.EventLine) int { return cmp.Compare(a.Ordinal, b.Ordinal) })
		events := make([]string, 0, len(lines))
		var unreadable []register.Unreadable
		for _, line := range lines {
			if event, why := asTheShellParses(line); why != "" {
				unreadable = append(unreadable, register.Unreadable{Ordinal: line.Ordinal, Why: why})
			} else {
				events = append(events, event)
			}
		}
		emit(part{name: "events", lines: events, continues: true})
		paths, warnings = append(paths, path), append(warnings, register.Warnings(path, unreadable)...)
	})
	emit(part{name: "logs", lines: paths})
	emit(part{name: "warn", lines: warnings})
	return err
}

// asTheShellParses puts back the CR or BOM that the parsed columns leave out.
func asTheShellParses(line store.EventLine) (event, whyUnreadable string) {
	if line.Raw == "" {
		return line.Fields, ""
	}
	lane := register.LaneOfLog(line.File)
	e, why := register.ParseLogLine(line.Raw, lane)
	return strings.Join([]string{
		e.UTC, lane, e.Verb, e.Session, e.Workstation, e.Object, e.Ref, e.Payload, e.FreeText, line.File, strconv.FormatInt(line.Ordinal, 10),
	}, record.US), why
}
