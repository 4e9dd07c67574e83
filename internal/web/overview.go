package web

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	"lanes-index/internal/query"
	"lanes-index/internal/record"
	"lanes-index/internal/register"
)

// overview is what takes a pass over the whole register. Pages share it, and must not change it.
type overview struct {
	lanes    []query.Lane
	holds    []query.Position
	concerns []concern
	chart    chart
}

// concern is one kind of thing that needs attention.
type concern struct {
	Kind, Title, Meaning string
	Items                []concernItem
}

type concernItem struct{ Subject, URL, Lane, UTC, Note string }

// Top is as many as the overview has room for.
func (c concern) Top() firstFew[concernItem] { return few(c.Items, 4) }

// overviewCache keeps the overview until a sync writes, or claims may have gone stale.
type overviewCache struct {
	sync.Mutex
	image   string
	expires time.Time
	kept    overview
}

func (s *site) overview(ctx context.Context, v *visit) (overview, error) {
	s.latest.Lock()
	defer s.latest.Unlock()
	source := v.records.Source
	if image := source.Source + source.Commit + source.IndexedUTC; image != s.latest.image || time.Now().After(s.latest.expires) {
		fresh, err := loadOverview(ctx, v)
		if err != nil {
			return overview{}, err
		}
		s.latest.image, s.latest.expires, s.latest.kept = image, time.Now().Add(30*time.Second), fresh
	}
	return s.latest.kept, nil
}

func loadOverview(ctx context.Context, v *visit) (o overview, err error) {
	if o.holds, err = v.register.Holds(ctx, query.HoldsFilter{}); err != nil {
		return o, err
	}
	if o.lanes, err = v.register.LanesHolding(ctx, o.holds); err != nil {
		return o, err
	}
	landings, err := v.register.Landings(ctx, "")
	if err != nil {
		return o, err
	}
	unreadable, err := v.register.Diagnoses(ctx)
	if err != nil {
		return o, err
	}
	days, err := v.records.LinesPerDay(ctx)
	o.concerns, o.chart = concerns(v.register.Settings, o.holds, landings, unreadable), newChart(days, v.register.Now)
	return o, err
}

func concerns(settings query.Settings, holds []query.Position, landings []query.Landing, unreadable []query.Diagnosis) []concern {
	claims := concern{Kind: "claims", Title: "Stale claims", Meaning: fmt.Sprintf("No pull request after %g h", settings.StaleClaim.Hours())}
	late := concern{Kind: "landings", Title: "Stale landings", Meaning: fmt.Sprintf("Landing for over %g min", settings.StaleLanding.Minutes())}
	freezes := concern{Kind: "freezes", Title: "Freezes", Meaning: "A lane is holding a repository's main"}
	lines := concern{Kind: "unreadable", Title: "Unreadable lines", Meaning: "Log lines that no tool acts on"}
	for _, hold := range holds {
		if hold.Stale {
			claims.Items = append(claims.Items, concernItem{hold.Object, objectURL(hold.Object), hold.Lane, hold.UTC, ""})
		}
	}
	slices.SortStableFunc(claims.Items, func(a, b concernItem) int { return cmp.Compare(a.UTC, b.UTC) })
	for _, landing := range landings {
		item := concernItem{Subject: record.Value(landing.Repo), Lane: landing.Lane, UTC: record.Value(landing.UTC), Note: landing.Note}
		if landing.Kind == register.Hold {
			item.Subject = cmp.Or(item.Subject, "no repository named")
			freezes.Items = append(freezes.Items, item)
		} else if landing.Stale {
			if item.Subject += "#" + record.Value(landing.PR); landing.Repo != nil {
				item.URL = objectURL(item.Subject)
			}
			late.Items = append(late.Items, item)
		}
	}
	for _, line := range unreadable {
		lines.Items = append(lines.Items, concernItem{Subject: fmt.Sprintf("line %d", line.Ordinal), Lane: register.LaneOfLog(line.File), Note: line.Cause})
	}
	return []concern{claims, late, freezes, lines}
}
