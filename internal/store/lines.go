package store

import (
	"context"
	"slices"

	"lanes-index/db"
	"lanes-index/internal/lists"
	"lanes-index/internal/loader"
	"lanes-index/internal/record"
	"lanes-index/internal/register"
	"lanes-index/internal/rules"
	"lanes-index/internal/source/derive"
	"lanes-index/internal/textmatch"
)

// LogLines loads the lines of the lanes' logs that pass a filter.
func (r Records) LogLines(ctx context.Context, filter loader.LineFilter) (_ []record.LogLine, err error) {
	logs := filter.LogsOf(r.source)
	if since := register.Epoch(filter.Since); since != nil && len(logs) > 1 {
		logs, err = r.logsActiveSince(ctx, logs, *since)
	}
	if err != nil || len(logs) == 0 {
		return nil, err
	}
	rows, err := r.conn.LogLinesOfLanes(ctx, r.source, db.List(logs), record.Flag(filter.NarrativeOnly))
	lines := lists.Map(rows, func(row db.LogLinesOfLanesRow) record.LogLine {
		return derive.ParseLogLine(row.Lane, row.File, register.Line{Ordinal: row.Ordinal, Raw: row.Raw})
	})
	return slices.DeleteFunc(record.WithSource(r.source, lines), func(line record.LogLine) bool {
		return line.Readable() && !filter.Pass(record.Value(line.Verb), record.Value(line.UTC))
	}), r.explain(err)
}

// logsActiveSince returns the given lanes whose logs have a line at or after a Unix time. It also keeps a log with a
// line that cannot be read or dated, since that line may be as recent.
func (r Records) logsActiveSince(ctx context.Context, lanes []string, epoch int64) ([]string, error) {
	paths, err := r.conn.FilesActiveSince(ctx, r.source, epoch)
	if err != nil {
		return nil, r.explain(err)
	}
	unreadable, err := r.conn.LogsWithUnreadableLines(ctx, r.source)
	if err != nil {
		return nil, r.explain(err)
	}
	problems, err := r.Problems(ctx)
	for _, problem := range problems {
		if problem.Kind == rules.BadStamp {
			paths = append(paths, problem.File)
		}
	}
	active := lists.Set(slices.Concat(unreadable, lists.Map(paths, register.LaneOfLog)))
	return lists.Where(lanes, func(lane string) bool { return active[lane] }), err
}

// UnreadableLines loads the log lines that cannot be parsed.
func (r Records) UnreadableLines(ctx context.Context) ([]record.LogLine, error) {
	lines, err := r.conn.UnreadableLogLines(ctx, r.source)
	return lines, r.explain(err)
}

// Problems loads the flaws in the register's lines and files, apart from the log lines that cannot be parsed.
func (r Records) Problems(ctx context.Context) ([]record.RegisterProblem, error) {
	rows, err := r.Tables(ctx, record.RegisterProblems)
	return rows.RegisterProblems, err
}

// RegisterProblems loads the flaws of LANES.md alone.
func (r Records) RegisterProblems(ctx context.Context) ([]record.RegisterProblem, error) {
	problems, err := r.conn.RegisterProblemsOfFiles(ctx, db.List([]string{register.RegisterPath}), r.source)
	return problems, r.explain(err)
}

// HandoffRequests loads the HANDOFF-REQUESTED lines.
func (r Records) HandoffRequests(ctx context.Context) ([]record.LogLine, error) {
	lines, err := r.conn.HandoffRequests(ctx, r.source)
	return lines, r.explain(err)
}

// LostLines loads the lines that name an object or a repository but do not count, and that no later line has made up
// for.
func (r Records) LostLines(ctx context.Context) ([]record.LostLine, error) {
	rows, err := r.Tables(ctx, record.LostLines)
	return rows.LostLines, err
}

// LostLinesIn loads the lost lines that are in the files with the given paths.
func (r Records) LostLinesIn(ctx context.Context, paths []string) ([]record.LostLine, error) {
	lines, err := r.conn.LostLinesOfFiles(ctx, db.List(lists.Map(paths, record.FileKey)), r.source)
	return lines, r.explain(err)
}

// Search returns the lines that contain all the typed words. SQL narrows the lines with LIKE patterns, and textmatch
// then compares the lines that are left.
func (r Records) Search(ctx context.Context, typed []string) ([]loader.TextLine, error) {
	patterns := append(textmatch.NewWords(typed).LikePatterns(), "%", "%", "%")
	// Each of the two reads gets its own matcher and its own slice of results, since the reads may run at once.
	newCollector := func(found *[]loader.TextLine, capacity int) func(file string, line register.Line) {
		words := textmatch.NewWords(typed)
		*found = make([]loader.TextLine, 0, capacity)
		return func(file string, line register.Line) {
			if text := line.Clean(); words.AllPlainlyIn(text) || words.AllIn(text) {
				*found = append(*found, loader.TextLine{Source: r.source, File: file, Ordinal: line.Ordinal, Text: text})
			}
		}
	}
	var registerLines, otherLines []loader.TextLine
	err := r.conn.ReadInParallel(ctx, func(queries db.Queries) error {
		rows, err := queries.OtherLinesLike(ctx, r.source, patterns[0], patterns[1], patterns[2])
		keep := newCollector(&otherLines, len(rows))
		for _, row := range rows {
			keep(row.File, register.Line{Ordinal: row.Ordinal, Raw: row.Raw})
		}
		return err
	}, func(queries db.Queries) error {
		rows, err := queries.RegisterLinesLike(ctx, r.source, patterns[0], patterns[1], patterns[2])
		keep := newCollector(&registerLines, len(rows))
		for _, row := range rows {
			keep(register.RegisterPath, register.Line{Ordinal: row.Ordinal, Raw: row.Raw})
		}
		return err
	})
	return append(registerLines, otherLines...), r.explain(err)
}

// LinesBetween loads the stored lines of one file whose ordinals lie from first to last, inclusive.
func (r Records) LinesBetween(ctx context.Context, path string, first, last int64) ([]register.Line, error) {
	rows, err := r.conn.TextLinesBetween(ctx, r.source, register.LaneOfLog(path), first, last)
	var lines []register.Line
	for _, row := range rows {
		if record.Value(row.File) == path {
			lines = append(lines, register.Line{Ordinal: record.Value(row.Ordinal), Raw: record.Value(row.Raw)})
		}
	}
	return lines, r.explain(err)
}
