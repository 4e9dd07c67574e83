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

// emitRegister emits the stored lines of LANES.md, the archive and the lane aliases, and then the logs.
func emitRegister(ctx context.Context, records store.Records, emit func(filePart)) error {
	tables, err := records.Roster(ctx)
	if err != nil {
		return err
	}
	registerLines, err := records.LandingAndFreezeLines(ctx)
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
	emit(filePart{name: "register", lines: inFileOrder(registerLines)})
	emit(filePart{name: "archive", lines: inFileOrder(archived), absent: lacks(record.ArchiveFile)})
	emit(filePart{name: "aliases", lines: inFileOrder(aliases), absent: lacks(record.AliasesFile)})
	return emitLogs(ctx, records, tables.SourceFiles, emit)
}

// inFileOrder sorts lines by their line numbers, and returns their text.
func inFileOrder(lines []store.RawLine) []string {
	slices.SortFunc(lines, func(a, b store.RawLine) int { return cmp.Compare(record.Value(a.Ordinal), record.Value(b.Ordinal)) })
	texts := make([]string, len(lines))
	for i, line := range lines {
		texts[i] = record.Value(line.Raw)
	}
	return texts
}

// emitLogs emits three files: events has the readable log lines, logs has the logs' paths, and warn has the warnings
// about unreadable lines.
func emitLogs(ctx context.Context, records store.Records, files []record.SourceFile, emit func(filePart)) error {
	logs := slices.DeleteFunc(files, func(f record.SourceFile) bool { return record.Value(f.Kind) != record.LogFile })
	slices.SortFunc(logs, func(a, b record.SourceFile) int { return cmp.Compare(record.Value(a.LsOrder), record.Value(b.LsOrder)) })
	var paths, warnings []string
	emit(filePart{name: "events"})
	err := records.EachLog(ctx, logs, func(path string, lines []store.EventLine) {
		slices.SortFunc(lines, func(a, b store.EventLine) int { return cmp.Compare(a.Ordinal, b.Ordinal) })
		events := make([]string, 0, len(lines))
		var unreadable []register.Unreadable
		for _, line := range lines {
			if event, why := asToolkitParses(line); why != "" {
				unreadable = append(unreadable, register.Unreadable{Ordinal: line.Ordinal, Why: why})
			} else {
				events = append(events, event)
			}
		}
		emit(filePart{name: "events", lines: events, continues: true})
		paths, warnings = append(paths, path), append(warnings, register.UnreadableLineWarnings(path, unreadable)...)
	})
	emit(filePart{name: "logs", lines: paths})
	emit(filePart{name: "warn", lines: warnings})
	return err
}

// asToolkitParses returns a log line's fields as the toolkit would parse them, or why the toolkit cannot read the line.
// The stored columns leave out a CR or BOM that the toolkit keeps, so such a line is parsed again from its raw text.
func asToolkitParses(line store.EventLine) (event, whyUnreadable string) {
	if line.Raw == "" {
		return line.Fields, ""
	}
	lane := register.LaneOfLog(line.File)
	e, why := register.ParseLogLine(line.Raw, lane)
	return strings.Join([]string{
		e.UTC, lane, e.Verb, e.Session, e.Workstation, e.Object, e.Ref, e.Payload, e.FreeText, line.File, strconv.FormatInt(line.Ordinal, 10),
	}, record.UnitSeparator), why
}
