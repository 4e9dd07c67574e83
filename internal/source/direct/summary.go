package direct

import (
	"cmp"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"lanes-index/internal/lists"
	"lanes-index/internal/record"
	"lanes-index/internal/register"
	"lanes-index/internal/rules"
	"lanes-index/internal/source"
	"lanes-index/internal/source/derive"
)

// logSummary holds what questions need from all the logs, which is mostly the holds that are still open. It is made in
// a single pass over the logs, because most questions need part of it and some need all of it.
type logSummary struct {
	// held has the open spans and their last lines. watched has every span and line on the object that OnObject was
	// asked about.
	held, watched rules.Holdings
	// openLines caches the open lines in held, each with its verdict. It is nil until it is first needed.
	openLines          []openLine
	problems           []record.RegisterProblem
	logsWithUnreadable []*source.File
	lostLines          []record.LostLine
	sessions           []record.LaneSession
	// takeovers holds the TAKEOVER lines, and handoffRequests holds the HANDOFF-REQUESTED lines.
	takeovers, handoffRequests []record.LogLine
	// reposEverHeld is the set of repositories in which some object was ever held.
	reposEverHeld map[string]bool
}

// summarizeLogs returns the summary of the logs, which it makes on first use.
func (r *Rows) summarizeLogs() (*logSummary, error) {
	if r.logSummary != nil {
		return r.logSummary, nil
	}
	summary := &logSummary{reposEverHeld: map[string]bool{}}
	everOpened := map[string]bool{}
	var openSpans []record.HoldSpan
	var watchedEvents []record.Event
	visit := func(rows record.Set) {
		summary.problems = append(summary.problems, rows.RegisterProblems...)
		summary.lostLines = append(summary.lostLines, rows.LostLines...)
		for _, row := range rows.LaneSessions {
			row.Session = strings.Clone(row.Session)
			summary.sessions = append(summary.sessions, row)
		}
		watchedEvents = append(watchedEvents, rows.Events...)
		for i, span := range rows.HoldSpans {
			if r.onEachSpan != nil {
				r.onEachSpan(&rows.HoldSpans[i])
			}
			if repo := record.Value(span.Repo); !summary.reposEverHeld[repo] {
				summary.reposEverHeld[strings.Clone(repo)] = true
			}
			if span.HasOpened != 0 && !everOpened[span.Object] {
				everOpened[strings.Clone(span.Object)] = true
			}
			if span.ObjectKey == r.watchedKey && r.watchedKey != "" {
				summary.watched.Spans = append(summary.watched.Spans, span)
			}
			if span.Closed == 0 {
				openSpans = append(openSpans, span)
			}
		}
	}
	afterLane := func(group []*source.File) {
		for _, log := range group {
			r.numbersByLog[log] = bitmapOfNumbersIn(log.Text)
			summary.keepOpenSpans(log, openSpans)
			summary.keepWatchedLines(log, watchedEvents)
			summary.takeovers = append(summary.takeovers, linesWithVerb(log, register.Takeover)...)
			summary.handoffRequests = append(summary.handoffRequests, linesWithVerb(log, register.HandoffRequested)...)
			if log.UnreadableCount > 0 {
				summary.logsWithUnreadable = append(summary.logsWithUnreadable, log)
			}
		}
		openSpans, watchedEvents = openSpans[:0], watchedEvents[:0]
	}
	if err := r.deriveLogs(deriveRequest{WantedRows: rules.WantedRows{Spans: true, Problems: true, Sessions: true, EventsOn: r.watchedKey}}, everyLane, visit, afterLane); err != nil {
		return nil, err
	}
	for i, span := range summary.held.Spans {
		summary.held.Spans[i].HasOpened = record.Flag(everOpened[span.Object])
	}
	r.logSummary = summary
	return summary, nil
}

// keepOpenSpans adds to s.held each open span whose last line is in this log, together with that line.
func (s *logSummary) keepOpenSpans(log *source.File, open []record.HoldSpan) {
	last := map[int64]bool{}
	for _, span := range open {
		if span.LastFile == log.Path {
			last[span.LastOrdinal] = true
			s.held.Spans = append(s.held.Spans, record.HoldSpan{
				Object: strings.Clone(span.Object), LastFile: log.Path, LastOrdinal: span.LastOrdinal, Mentioned: span.Mentioned,
			})
		}
	}
	s.held.Lines = append(s.held.Lines, linesAtOrdinals(log, last)...)
}

// keepWatchedLines adds to s.watched the lines of this log that the events came from.
func (s *logSummary) keepWatchedLines(log *source.File, events []record.Event) {
	ordinals := map[int64]bool{}
	for _, event := range events {
		if event.File == log.Path {
			ordinals[event.Ordinal] = true
		}
	}
	s.watched.Lines = append(s.watched.Lines, linesAtOrdinals(log, ordinals)...)
}

func linesWithVerb(log *source.File, verb string) []record.LogLine {
	if !strings.Contains(log.Text, verb) {
		return nil
	}
	lines := derive.ParseLinesWhere(log, func(line register.Line) bool { return strings.Contains(line.Raw, verb) })
	return slices.DeleteFunc(lines, func(line record.LogLine) bool { return record.Value(line.Verb) != verb })
}

func linesAtOrdinals(f *source.File, ordinals map[int64]bool) []record.LogLine {
	if len(ordinals) == 0 {
		return nil
	}
	return derive.ParseLinesWhere(f, func(line register.Line) bool { return ordinals[line.Ordinal] })
}

// registerSummary holds the rows derived from LANES.md, apart from the lines themselves. Of the events, it keeps only
// those whose repository is presumed. It is small compared with the file's text, which stays loaded.
type registerSummary struct {
	// batches holds the rows in the batches in which they were derived, since joining them would copy the rows several
	// times.
	batches  []record.Set
	progress rules.RegisterProgress
}

// summaryRowsWhere returns the summary's rows of one table for which pass returns true. A nil pass keeps every row.
func summaryRowsWhere[T any](s *registerSummary, table func(*record.Set) []T, pass func(*T) bool) (kept []T) {
	for i := range s.batches {
		rows := table(&s.batches[i])
		for n := range rows {
			if pass == nil || pass(&rows[n]) {
				kept = append(kept, rows[n])
			}
		}
	}
	return kept
}

func landingsOf(rows *record.Set) []record.Landing           { return rows.Landings }
func strayLandingsOf(rows *record.Set) []record.StrayLanding { return rows.StrayLandings }
func freezesOf(rows *record.Set) []record.Freeze             { return rows.Freezes }
func problemsOf(rows *record.Set) []record.RegisterProblem   { return rows.RegisterProblems }

// summarizeRegister returns the summary of LANES.md, which it makes on first use.
func (r *Rows) summarizeRegister() (_ *registerSummary, err error) {
	if r.registerSummary == nil {
		err = r.summarizeRegisterAnew(rules.WantedRows{}, func(record.Set) {})
	}
	return r.registerSummary, err
}

// summarizeRegisterAnew makes the summary of LANES.md even if one is cached. It also passes the wanted events to visit,
// so that one pass serves a question that needs both the summary and events.
func (r *Rows) summarizeRegisterAnew(want rules.WantedRows, visit func(record.Set)) (err error) {
	s := &registerSummary{}
	want.Problems, want.Sessions, want.PresumedEvents = true, true, true
	s.progress, err = r.deriveRegister(deriveRequest{WantedRows: want}, func(rows record.Set) {
		visit(record.Set{Events: rows.Events})
		rows.Events = lists.Where(rows.Events, func(event record.Event) bool { return event.Presumed != nil })
		s.batches = append(s.batches, rows)
	})
	if err == nil {
		r.registerSummary = s
	}
	return err
}

// runInParallel runs onRegister and onLogs at the same time. Only onLogs may read from git, so LANES.md is loaded
// first.
func (r *Rows) runInParallel(onRegister, onLogs func() error) error {
	if err := cmp.Or(r.loadRowsAndAliases(), r.tree.Load(r.tree.Register)); err != nil {
		return err
	}
	var background errgroup.Group
	background.Go(onRegister)
	err := onLogs()
	return cmp.Or(err, background.Wait())
}

// summarizeLogsAndLanesFile returns the summaries of the logs and of LANES.md, which it makes in parallel.
func (r *Rows) summarizeLogsAndLanesFile() (*logSummary, *registerSummary, error) {
	onRegister := func() error {
		_, err := r.summarizeRegister()
		return err
	}
	onLogs := func() error {
		_, err := r.summarizeLogs()
		return err
	}
	err := r.runInParallel(onRegister, onLogs)
	return r.logSummary, r.registerSummary, err
}
