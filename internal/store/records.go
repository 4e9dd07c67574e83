package store

import (
	"context"
	"slices"

	"lanes-index/db"
	"lanes-index/internal/lists"
	"lanes-index/internal/record"
	"lanes-index/internal/register"
	"lanes-index/internal/rules"
	"lanes-index/internal/textmatch"
)

// Records loads parts of one source, in no particular order. It is the index's side of
// reads.Lines and reads.Answers, where most of its methods are described.
type Records struct {
	store  *Store
	conn   db.Queries
	source string
}

// Records returns a source's rows.
func (s *Store) Records(source string) Records { return Records{s, s.conn, source} }

func (r Records) explain(err error) error { return r.store.explain(err) }

// Tables loads whole tables.
func (r Records) Tables(ctx context.Context, tables ...record.Table) (record.Set, error) {
	return r.store.Rows(ctx, r.source, tables...)
}

// RowsPerTable counts the rows in every record table.
func (r Records) RowsPerTable(ctx context.Context) ([]db.RowsPerTableRow, error) {
	counts, err := r.conn.RowsPerTable(ctx, r.source)
	return counts, r.explain(err)
}

// Directory loads the names and the aliases, and nothing of the lanes' lines.
func (r Records) Directory(ctx context.Context) (rules.Directory, error) {
	const logPart = 2
	names, err := r.conn.LaneNames(ctx, r.source)
	if err != nil {
		return rules.Directory{}, r.explain(err)
	}
	var rows, logs []string
	for _, name := range names {
		if name.Part == logPart {
			logs = append(logs, record.Value(name.Lane))
		} else {
			rows = append(rows, record.Value(name.Lane))
		}
	}
	aliases, err := r.Tables(ctx, record.LaneAliases)
	return rules.NewDirectory(rows, logs, rules.RenamesOf(aliases.LaneAliases)), err
}

// Owners maps each lane to the owner in its first record.
func (r Records) Owners(ctx context.Context) (map[string]string, error) {
	rows, err := r.conn.LaneOwners(ctx, r.source)
	owners := make(map[string]string, len(rows))
	for _, row := range rows {
		owners[record.Value(row.Lane)] = record.Value(row.Owner)
	}
	return owners, r.explain(err)
}

// Roster loads the files, the lanes and the lane aliases.
func (r Records) Roster(ctx context.Context) (record.Set, error) {
	return r.Tables(ctx, record.SourceFiles, record.Lanes, record.LaneAliases)
}

// LinesOfLogs loads the lines of the logs with exactly these lanes.
func (r Records) LinesOfLogs(ctx context.Context, lanes []string, narrativeOnly bool) ([]record.LogLine, error) {
	lines, err := r.conn.LogLinesOfLanes(ctx, r.source, db.List(lanes), record.Flag(narrativeOnly))
	return lines, r.explain(err)
}

// LogsActiveSince keeps a log with a line that cannot be read or dated too, since that may be as late.
func (r Records) LogsActiveSince(ctx context.Context, lanes []string, epoch int64) ([]string, error) {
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
	active := slices.Concat(unreadable, lists.Map(paths, register.LaneOfLog))
	slices.Sort(active)
	return slices.DeleteFunc(slices.Clone(lanes), func(lane string) bool {
		_, found := slices.BinarySearch(active, lane)
		return !found
	}), err
}

// UnreadableLines loads the log lines that fail the grammar.
func (r Records) UnreadableLines(ctx context.Context) ([]record.LogLine, error) {
	lines, err := r.conn.UnreadableLogLines(ctx, r.source)
	return lines, r.explain(err)
}

// Problems loads what is wrong with lines and files, besides being unreadable.
func (r Records) Problems(ctx context.Context) ([]record.RegisterProblem, error) {
	rows, err := r.Tables(ctx, record.RegisterProblems)
	return rows.RegisterProblems, err
}

// RegisterProblems loads those of LANES.md.
func (r Records) RegisterProblems(ctx context.Context) ([]record.RegisterProblem, error) {
	problems, err := r.conn.RegisterProblemsOfFiles(ctx, db.List([]string{register.RegisterPath}), r.source)
	return problems, r.explain(err)
}

// EachLine visits the kept lines of the logs, the register and the archive that may hold the folded words.
func (r Records) EachLine(ctx context.Context, words [][]byte, visit func(path string, line register.Line)) error {
	like := append(textmatch.LikePatterns(words), "%", "%", "%")
	rows, err := r.conn.TextLines(ctx, r.source, like[0], like[1], like[2])
	for _, row := range rows {
		visit(record.Value(row.File), register.Line{Ordinal: record.Value(row.Ordinal), Raw: record.Value(row.Raw)})
	}
	return r.explain(err)
}

// Lane loads one lane's rows in lanes and in lane_states, and its log's in source_files.
func (r Records) Lane(ctx context.Context, name, logPath string) (rows record.Set, err error) {
	rows.Lanes, err = r.RowsOf(ctx, name)
	if err != nil {
		return rows, err
	}
	rows.LaneStates, err = r.conn.StateOfLane(ctx, r.source, record.ID(name))
	if err == nil {
		rows.SourceFiles, err = r.conn.SourceFileByID(ctx, r.source, record.ID(logPath))
	}
	return rows, r.explain(err)
}

// LinesBetween loads the kept lines of one file, from one ordinal to another.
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

// ResumeState loads what the last sync left for the next.
func (r Records) ResumeState(ctx context.Context) (string, error) {
	row, err := r.conn.GetDerivation(ctx, r.source)
	return row.Memo, r.explain(err)
}
