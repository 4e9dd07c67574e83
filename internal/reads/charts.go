package reads

import (
	"cmp"
	"context"
	"slices"
	"time"

	"lanes-index/internal/lists"
	"lanes-index/internal/record"
	"lanes-index/internal/rules"
)

// The questions of this file give the dashboard its pictures.

// DayCount is the events of one day in UTC.
type DayCount struct {
	Date   string
	Events int64
}

// Activity asks for the events of some days, oldest first. They end at the last day that has any, so that
// a quiet register still has a picture. A stamp from the future does not move that.
type Activity struct{ Days int }

// Ask is a Question, for a view of the index.
func (q Activity) Ask(ctx context.Context, v *View) (Answer[DayCount], error) {
	answer := Answer[DayCount]{merge: q.merge}
	latest, err := v.rows.Events(ctx, rules.EventFilter{Window: rules.Window{Since: 1, Until: v.Now.Unix() + 1}, Limit: 1})
	if err != nil || len(latest) == 0 {
		return answer, err
	}
	last := latest[0].SortEpoch - latest[0].SortEpoch%day
	starts := make([]int64, q.Days)
	for i := range starts {
		starts[i] = last - int64(q.Days-1-i)*day
	}
	counts, err := v.index.EventsPerDay(ctx, starts)
	for _, start := range starts {
		answer.Items = append(answer.Items, DayCount{time.Unix(start, 0).UTC().Format(time.DateOnly), counts[start]})
	}
	return answer, err
}

// merge takes the days of the register that wrote last.
func (Activity) merge(_ context.Context, _ *Team, parts []part[DayCount], merged *Answer[DayCount]) error {
	total := map[string]int64{}
	for _, p := range parts {
		for _, count := range p.Items {
			total[count.Date] += count.Events
		}
		if len(p.Items) > 0 && (len(merged.Items) == 0 || p.Items[0].Date > merged.Items[0].Date) {
			merged.Items = p.Items
		}
	}
	for i, count := range merged.Items {
		merged.Items[i].Events = total[count.Date]
	}
	return nil
}

// Unit is how long each period of a chart is.
type Unit string

// UnitFor is the shortest with which a whole window still fits in a chart.
func UnitFor(window rules.Window, now time.Time) Unit {
	const mostBars = 92
	switch days := (min(window.Until, now.Unix()) - window.Since) / day; {
	case days <= mostBars:
		return "day"
	case days <= 7*mostBars:
		return "week"
	case days <= 30*mostBars:
		return "month"
	}
	return "year"
}

// period names the one that a time is in, and says when the next starts.
func (u Unit) period(t time.Time) (name string, next time.Time) {
	year, month, date := t.Date()
	at := func(year int, month time.Month, date int) time.Time {
		return time.Date(year, month, date, 0, 0, 0, 0, t.Location())
	}
	switch u {
	case "week":
		monday := date - (int(t.Weekday())+6)%7
		return "week of " + at(year, month, monday).Format(time.DateOnly), at(year, month, monday+7)
	case "month":
		return t.Format("2006-01"), at(year, month+1, 1)
	case "year":
		return t.Format("2006"), at(year+1, 1, 1)
	}
	return t.Format(time.DateOnly), at(year, month, date+1)
}

// Periods asks for a report's landing figures over time, oldest first, in the reader's zone.
type Periods struct {
	Report
	Unit Unit
}

// Ask is a Question.
func (q Periods) Ask(ctx context.Context, v *View) (Answer[Figures], error) {
	answer := Answer[Figures]{merge: func(_ context.Context, _ *Team, parts []part[Figures], merged *Answer[Figures]) error {
		merged.Items = sum(gather(parts, itemsOf, func(_ *View, f Figures) Figures { return f }))
		return nil
	}}
	t, rows, err := q.load(ctx, v)
	if err != nil {
		return answer, err
	}
	period := func(epoch int64) (string, time.Time) {
		return q.Unit.period(time.Unix(epoch, 0).In(cmp.Or(v.Zone, time.UTC)))
	}
	for epoch := max(t.window.Since, 0); epoch < min(t.window.Until, v.Now.Unix()+1); {
		name, next := period(epoch)
		t.of(name)
		epoch = max(next.Unix(), epoch+3600) // in some zones a day can lack its midnight
	}
	for _, row := range rows.Landings {
		t.addLanding(row, func() string {
			name, _ := period(*row.ClosedEpoch)
			return name
		})
	}
	answer.Items = t.finish()
	return answer, nil
}

// Breach is a LANDED inside another lane's freeze.
type Breach struct {
	Lane, Object string
	UTC          *string
}

// Breaches is a Question for all of them.
func Breaches(ctx context.Context, v *View) (Answer[Breach], error) {
	answer := Answer[Breach]{merge: listing(func(v *View, b Breach) Breach { return Breach{v.label + b.Lane, b.Object, b.UTC} }, nil)}
	rows, err := v.rows.Breaches(ctx, rules.AllTime.Since)
	for _, row := range rows {
		answer.Items = append(answer.Items, Breach{row.Lane, row.Repo + "#" + row.PR, row.UTC})
	}
	return answer, err
}

// Stint is the time that a freeze or a landing lasted. One that is open lasts until now.
type Stint struct {
	Source, Lane string
	PR           string // empty for a freeze
	From, To     int64
	Ordinal      int64
	// InFreeze marks a landing that ended, or is open, inside another lane's freeze.
	InFreeze bool
}

// Stints asks for a repository's freezes and then its landings, as far as they have stamps and lie in a window.
type Stints struct {
	Repo string
	rules.Window
}

// Ask is a Question.
func (q Stints) Ask(ctx context.Context, v *View) (Answer[Stint], error) {
	answer := Answer[Stint]{merge: mergeStints}
	past, err := v.rows.During(ctx, q.Window)
	if err != nil {
		return answer, err
	}
	open, err := v.loadUnsettled(ctx)
	if err != nil {
		return answer, err
	}
	repo, now := v.repoName(q.Repo), new(v.Now.Unix())
	add := func(stint Stint, in *string, from, to *int64) {
		if record.Value(in) == repo && from != nil && to != nil && *to >= q.Since && *from < q.Until {
			stint.From, stint.To = min(*from, *to), *to
			answer.Items = append(answer.Items, stint)
		}
	}
	for _, row := range past.Freezes {
		if row.State == record.Open {
			row.ClosedEpoch = now
		}
		add(Stint{Lane: row.Lane, Ordinal: row.Ordinal}, row.Repo, row.OpenedEpoch, row.ClosedEpoch)
	}
	breaches, err := v.rows.Breaches(ctx, q.Since)
	for _, row := range lists.Where(past.Landings, func(row record.Landing) bool { return row.State == record.Landed }) {
		inFreeze := slices.ContainsFunc(breaches, func(b record.FreezeBreach) bool {
			return b.Lane == row.Lane && b.PR == row.PR && record.Value(b.Epoch) == record.Value(row.ClosedEpoch)
		})
		add(Stint{Lane: row.Lane, PR: row.PR, Ordinal: row.Ordinal, InFreeze: inFreeze}, row.Repo, cmp.Or(row.TimedEpoch, row.ClosedEpoch), row.ClosedEpoch)
	}
	for _, row := range lists.Where(open.Landings, func(row record.Landing) bool { return row.State == record.Open && row.Withdrawn == 0 }) {
		inFreeze := slices.ContainsFunc(open.Freezes, func(f record.Freeze) bool { return record.Value(f.Repo) == repo && f.Lane != row.Lane })
		add(Stint{Lane: row.Lane, PR: row.PR, Ordinal: row.Ordinal, InFreeze: inFreeze}, row.Repo, row.TimedEpoch, now)
	}
	return answer, err
}

// mergeStints also marks the landings inside another register's freeze, by their stamps.
func mergeStints(_ context.Context, _ *Team, parts []part[Stint], merged *Answer[Stint]) error {
	all := gather(parts, itemsOf, func(v *View, s Stint) Stint {
		s.Source, s.Lane = v.source, v.label+s.Lane
		return s
	})
	freezes := lists.Where(all, func(s Stint) bool { return s.PR == "" })
	merged.Items = slices.Clone(freezes)
	for _, landing := range lists.Where(all, func(s Stint) bool { return s.PR != "" }) {
		landing.InFreeze = landing.InFreeze || slices.ContainsFunc(freezes, func(f Stint) bool {
			return f.Source != landing.Source && f.From <= landing.To && landing.To <= f.To
		})
		merged.Items = append(merged.Items, landing)
	}
	return nil
}
