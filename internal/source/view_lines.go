package source

import (
	"context"
	"slices"

	"lanes-index/internal/record"
	"lanes-index/internal/register"
)

// The methods of this file are described by reads.Lines.

// Roster has the files, the lanes and the lane aliases.
func (v *View) Roster(context.Context) (record.Set, error) {
	var rows record.Set
	if err := v.loadRoster(); err != nil {
		return rows, err
	}
	rows.Lanes, _ = v.roster.laneRecords(v.tree.logs)
	rows.LaneAliases = v.roster.aliasRecords()
	for _, f := range v.tree.files() {
		rows.SourceFiles = append(rows.SourceFiles, f.record())
	}
	return rows, nil
}

func (v *View) pickLines(logs []*file, pick func(log *file, line register.Line) bool) ([]record.LogLine, error) {
	var lines []record.LogLine
	err := v.eachLoaded(byLane(logs), func(group []*file) {
		for _, log := range group {
			lines = append(lines, log.linesAt(func(line register.Line) bool { return pick(log, line) })...)
		}
	})
	return lines, err
}

// LinesOfLogs has the lines of the logs with exactly these lanes.
func (v *View) LinesOfLogs(_ context.Context, lanes []string, narrativeOnly bool) ([]record.LogLine, error) {
	sorted := slices.Sorted(slices.Values(lanes))
	logs := slices.DeleteFunc(slices.Clone(v.tree.logs), func(log *file) bool {
		_, wanted := slices.BinarySearch(sorted, log.lane)
		return !wanted
	})
	return v.pickLines(logs, func(log *file, line register.Line) bool {
		event, why := line.Event(log.lane)
		return !narrativeOnly || why != "" || register.IsNarrative(event.Verb)
	})
}

// LogsActiveSince cannot tell without reading them, so it narrows nothing.
func (*View) LogsActiveSince(_ context.Context, lanes []string, _ int64) ([]string, error) {
	return lanes, nil
}

// UnreadableLines has the log lines that fail the grammar.
func (v *View) UnreadableLines(context.Context) ([]record.LogLine, error) {
	summary, err := v.summarizeLogs()
	if err != nil {
		return nil, err
	}
	return v.pickLines(summary.withUnreadable, func(log *file, line register.Line) bool {
		_, why := line.Event(log.lane)
		return why != ""
	})
}

// Problems has what a sync would put in register_problems.
func (v *View) Problems(context.Context) ([]record.RegisterProblem, error) {
	logs, lanesFile, err := v.summarize()
	if err != nil {
		return nil, err
	}
	problems := slices.Concat(logs.problems, lanesFile.problems)
	for _, f := range v.tree.rosterFiles()[1:] {
		problems = append(problems, f.newFlaws(nil)...)
	}
	return problems, nil
}

// RegisterProblems has those of LANES.md, and reads no log.
func (v *View) RegisterProblems(context.Context) ([]record.RegisterProblem, error) {
	summary, err := v.summarizeRegister()
	if err != nil {
		return nil, err
	}
	return summary.problems, nil
}

// EachLine visits the lines that an index keeps of the logs, the register and the archive.
func (v *View) EachLine(_ context.Context, visit func(path string, line register.Line)) error {
	if err := v.loadRoster(); err != nil {
		return err
	}
	for line := range v.tree.register.newLines() {
		if !line.Blank() {
			visit(register.RegisterPath, line)
		}
	}
	for _, line := range v.roster.archived {
		visit(register.ArchivePath, line)
	}
	return v.eachLoaded(byLane(v.tree.logs), func(group []*file) {
		for _, log := range group {
			for line := range log.newLines() {
				if !line.YieldsNothing() {
					visit(log.path, line)
				}
			}
		}
	})
}
