package direct

import (
	"context"
	"slices"

	"lanes-index/internal/record"
	"lanes-index/internal/register"
	"lanes-index/internal/source"
	"lanes-index/internal/source/derive"
)

// The methods of this file are described by reads.Lines.

// Roster has the files, the lanes and the lane aliases.
func (r *Rows) Roster(context.Context) (record.Set, error) {
	var rows record.Set
	if err := r.loadRoster(); err != nil {
		return rows, err
	}
	rows.Lanes, _ = r.roster.LaneRecords(r.tree.Logs)
	rows.LaneAliases = r.roster.AliasRecords()
	for _, f := range r.tree.Files() {
		rows.SourceFiles = append(rows.SourceFiles, f.Record())
	}
	return rows, nil
}

func (r *Rows) pickLines(logs []*source.File, pick func(log *source.File, line register.Line) bool) ([]record.LogLine, error) {
	var lines []record.LogLine
	err := r.eachLoaded(source.ByLane(logs), func(group []*source.File) {
		for _, log := range group {
			lines = append(lines, derive.LinesAt(log, func(line register.Line) bool { return pick(log, line) })...)
		}
	})
	return lines, err
}

// LinesOfLogs has the lines of the logs with exactly these lanes.
func (r *Rows) LinesOfLogs(_ context.Context, lanes []string, narrativeOnly bool) ([]record.LogLine, error) {
	sorted := slices.Sorted(slices.Values(lanes))
	logs := slices.DeleteFunc(slices.Clone(r.tree.Logs), func(log *source.File) bool {
		_, wanted := slices.BinarySearch(sorted, log.Lane)
		return !wanted
	})
	return r.pickLines(logs, func(log *source.File, line register.Line) bool {
		event, why := line.Parse(log.Lane)
		return !narrativeOnly || why != "" || register.IsNarrative(event.Verb)
	})
}

// LogsActiveSince cannot tell without reading them, so it narrows nothing.
func (*Rows) LogsActiveSince(_ context.Context, lanes []string, _ int64) ([]string, error) {
	return lanes, nil
}

// UnreadableLines has the log lines that fail the grammar.
func (r *Rows) UnreadableLines(context.Context) ([]record.LogLine, error) {
	summary, err := r.summarizeLogs()
	if err != nil {
		return nil, err
	}
	return r.pickLines(summary.withUnreadable, func(log *source.File, line register.Line) bool {
		_, why := line.Parse(log.Lane)
		return why != ""
	})
}

// Problems has what a sync would put in register_problems.
func (r *Rows) Problems(context.Context) ([]record.RegisterProblem, error) {
	logs, lanesFile, err := r.summarize()
	if err != nil {
		return nil, err
	}
	problems := slices.Concat(logs.problems, lanesFile.problems)
	for _, f := range r.tree.RosterFiles()[1:] {
		problems = append(problems, f.NewFlaws(nil)...)
	}
	return problems, nil
}

// RegisterProblems has those of LANES.md, and reads no log.
func (r *Rows) RegisterProblems(context.Context) ([]record.RegisterProblem, error) {
	summary, err := r.summarizeRegister()
	if err != nil {
		return nil, err
	}
	return summary.problems, nil
}

// EachLine visits the lines that an index keeps of the logs, the register and the archive.
func (r *Rows) EachLine(_ context.Context, _ [][]byte, visit func(path string, line register.Line)) error {
	if err := r.loadRoster(); err != nil {
		return err
	}
	for line := range r.tree.Register.NewLines() {
		if !line.Blank() {
			visit(register.RegisterPath, line)
		}
	}
	for _, line := range r.roster.Archived {
		visit(register.ArchivePath, line)
	}
	return r.eachLoaded(source.ByLane(r.tree.Logs), func(group []*source.File) {
		for _, log := range group {
			for line := range log.NewLines() {
				if !line.YieldsNothing() {
					visit(log.Path, line)
				}
			}
		}
	})
}

// RowsOf has one lane's records in lanes.
func (r *Rows) RowsOf(ctx context.Context, lane string) ([]record.Lane, error) {
	roster, err := r.Roster(ctx)
	return slices.DeleteFunc(roster.Lanes, func(row record.Lane) bool { return *row.Lane != lane }), err
}
