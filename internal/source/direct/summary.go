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

// logSummary is the little that is left of the logs once all that has ended is dropped.
// One pass makes it, since most questions need some of it and some need it all.
type logSummary struct {
	held, watched rules.Holdings
	// open is what the rules make of held, once that is needed.
	open           []openLine
	problems       []record.RegisterProblem
	withUnreadable []*source.File
	lost           []record.LostLine
	sessions       []record.LaneSession
	// takeovers and requests are the lines with the verbs TAKEOVER and HANDOFF-REQUESTED.
	takeovers, requests []record.LogLine
	repos               map[string]bool // in which something was ever held
}

func (r *Rows) summarizeLogs() (*logSummary, error) {
	if r.logs != nil {
		return r.logs, nil
	}
	s := &logSummary{repos: map[string]bool{}}
	opened := map[string]bool{}
	var open []record.HoldSpan
	var onWatched []record.Event
	visit := func(rows record.Set) {
		s.problems = append(s.problems, rows.RegisterProblems...)
		s.lost = append(s.lost, rows.LostLines...)
		for _, row := range rows.LaneSessions {
			row.Session = strings.Clone(row.Session)
			s.sessions = append(s.sessions, row)
		}
		onWatched = append(onWatched, rows.Events...)
		for i, span := range rows.HoldSpans {
			if r.onEachSpan != nil {
				r.onEachSpan(&rows.HoldSpans[i])
			}
			if repo := record.Value(span.Repo); !s.repos[repo] {
				s.repos[strings.Clone(repo)] = true
			}
			if span.HasOpened != 0 && !opened[span.Object] {
				opened[strings.Clone(span.Object)] = true
			}
			if span.ObjectKey == r.watched && r.watched != "" {
				s.watched.Spans = append(s.watched.Spans, span)
			}
			if span.Closed == 0 {
				open = append(open, span)
			}
		}
	}
	done := func(group []*source.File) {
		for _, log := range group {
			r.digests[log] = digestOf(log.Text)
			s.keepLastLines(log, open)
			s.keepWatchedLines(log, onWatched)
			s.takeovers = append(s.takeovers, linesWithVerb(log, register.Takeover)...)
			s.requests = append(s.requests, linesWithVerb(log, register.HandoffRequested)...)
			if log.UnreadableCount > 0 {
				s.withUnreadable = append(s.withUnreadable, log)
			}
		}
		open, onWatched = open[:0], onWatched[:0]
	}
	if err := r.deriveLogs(wanted{WantedRows: rules.WantedRows{Spans: true, Problems: true, Sessions: true, EventsOn: r.watched}}, everyLane, visit, done); err != nil {
		return nil, err
	}
	for i, span := range s.held.Spans {
		s.held.Spans[i].HasOpened = record.Flag(opened[span.Object])
	}
	r.logs = s
	return s, nil
}

func (s *logSummary) keepLastLines(log *source.File, open []record.HoldSpan) {
	last := map[int64]bool{}
	for _, span := range open {
		if span.LastFile == log.Path {
			last[span.LastOrdinal] = true
			s.held.Spans = append(s.held.Spans, record.HoldSpan{
				Object: strings.Clone(span.Object), LastFile: log.Path, LastOrdinal: span.LastOrdinal, Mentioned: span.Mentioned,
			})
		}
	}
	s.held.Lines = append(s.held.Lines, linesNumbered(log, last)...)
}

func (s *logSummary) keepWatchedLines(log *source.File, events []record.Event) {
	ordinals := map[int64]bool{}
	for _, event := range events {
		if event.File == log.Path {
			ordinals[event.Ordinal] = true
		}
	}
	s.watched.Lines = append(s.watched.Lines, linesNumbered(log, ordinals)...)
}

func linesWithVerb(log *source.File, verb string) []record.LogLine {
	if !strings.Contains(log.Text, verb) {
		return nil
	}
	lines := derive.LinesAt(log, func(line register.Line) bool { return strings.Contains(line.Raw, verb) })
	return slices.DeleteFunc(lines, func(line record.LogLine) bool { return record.Value(line.Verb) != verb })
}

func linesNumbered(f *source.File, ordinals map[int64]bool) []record.LogLine {
	if len(ordinals) == 0 {
		return nil
	}
	return derive.LinesAt(f, func(line register.Line) bool { return ordinals[line.Ordinal] })
}

// registerSummary has all that LANES.md yields but for its lines, and for the events that rest on no presumption. That is small beside its text, which stays loaded.
type registerSummary struct {
	// pieces are as they were derived, since joining them would copy them several times.
	pieces   []record.Set
	progress rules.RegisterProgress
}

// rowsWhere has those of one table that pass.
func rowsWhere[T any](s *registerSummary, table func(*record.Set) []T, pass func(*T) bool) (kept []T) {
	for i := range s.pieces {
		rows := table(&s.pieces[i])
		for n := range rows {
			if pass == nil || pass(&rows[n]) {
				kept = append(kept, rows[n])
			}
		}
	}
	return kept
}

func landingsOf(rows *record.Set) []record.Landing         { return rows.Landings }
func straysOf(rows *record.Set) []record.StrayLanding      { return rows.StrayLandings }
func freezesOf(rows *record.Set) []record.Freeze           { return rows.Freezes }
func problemsOf(rows *record.Set) []record.RegisterProblem { return rows.RegisterProblems }

func (r *Rows) summarizeRegister() (_ *registerSummary, err error) {
	if r.register == nil {
		err = r.summarizeRegisterAnew(rules.WantedRows{}, func(record.Set) {})
	}
	return r.register, err
}

// summarizeRegisterAnew also hands the events that are wanted to visit, so that one pass serves a question that needs both.
func (r *Rows) summarizeRegisterAnew(want rules.WantedRows, visit func(record.Set)) (err error) {
	s := &registerSummary{}
	want.Problems, want.Sessions, want.PresumedEvents = true, true, true
	s.progress, err = r.deriveRegister(wanted{WantedRows: want}, func(rows record.Set) {
		visit(record.Set{Events: rows.Events})
		rows.Events = lists.Where(rows.Events, func(event record.Event) bool { return event.Presumed != nil })
		s.pieces = append(s.pieces, rows)
	})
	if err == nil {
		r.register = s
	}
	return err
}

// onTwoCores runs work on LANES.md beside work on the logs. Only the second may read from git, so that file is loaded first.
func (r *Rows) onTwoCores(onRegister, onLogs func() error) error {
	if err := cmp.Or(r.loadRoster(), r.tree.Load(r.tree.Register)); err != nil {
		return err
	}
	var other errgroup.Group
	other.Go(onRegister)
	err := onLogs()
	return cmp.Or(err, other.Wait())
}

func (r *Rows) summarize() (*logSummary, *registerSummary, error) {
	onRegister := func() error {
		_, err := r.summarizeRegister()
		return err
	}
	onLogs := func() error {
		_, err := r.summarizeLogs()
		return err
	}
	err := r.onTwoCores(onRegister, onLogs)
	return r.logs, r.register, err
}
