package web

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"lanes-index/internal/finding"
	"lanes-index/internal/incident"
	"lanes-index/internal/lists"
	"lanes-index/internal/quote"
	"lanes-index/internal/reads"
	"lanes-index/internal/reads/open"
	"lanes-index/internal/record"
	"lanes-index/internal/register"
	"lanes-index/internal/store"
)

// gauge writes Prometheus's text format. Its client library is left out because
// every sync would pay for that package's initialisation.
type gauge struct {
	name, help string
	samples    strings.Builder
}

// set takes the labels as names and values in turn.
func (g *gauge) set(value int64, labels ...string) {
	escape := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`)
	var pairs []string
	for i := 0; i+1 < len(labels); i += 2 {
		pairs = append(pairs, labels[i]+`="`+escape.Replace(labels[i+1])+`"`)
	}
	selector := ""
	if len(pairs) > 0 {
		selector = "{" + strings.Join(pairs, ",") + "}"
	}
	fmt.Fprintf(&g.samples, "%s%s %d\n", g.name, selector, value)
}

// gauges are the figures, which a failure leaves out.
type gauges struct{ lag, syncAge, rows, unreadable, attention, holds, landings, freezeAge, incidents, incidentAge gauge }

func (s *site) metrics(w http.ResponseWriter, r *http.Request) {
	up := &gauge{name: "lanes_index_up", help: "1 if the register can be read from the store, as /healthz says."}
	sourceUp := &gauge{name: "lanes_index_source_up", help: "1 if a register or an inventory can answer, and 0 while it is left out."}
	outOfTouch := &gauge{name: "lanes_index_source_out_of_touch", help: "1 if a host follows a register, and has not found it level with its remote for ten intervals."}
	g := &gauges{
		lag:         gauge{name: "lanes_index_lag_commits", help: "Landed commits that the index lacks. Absent without a checkout that can tell."},
		syncAge:     gauge{name: "lanes_index_last_sync_age_seconds", help: "Time since the source was last written, or found current by this workstation or a host."},
		rows:        gauge{name: "lanes_index_rows", help: "Rows in each table."},
		unreadable:  gauge{name: "lanes_index_unreadable_lines", help: "Log lines that fail the grammar."},
		attention:   gauge{name: "lanes_index_attention", help: "Items of each kind that need attention."},
		incidents:   gauge{name: "lanes_index_incidents", help: "Incidents of each kind and level."},
		incidentAge: gauge{name: "lanes_index_incident_age_seconds", help: "Age of each of a source's first 50 incidents of level act, or 0 if it has no usable stamp."},
		holds:       gauge{name: "lanes_index_holds", help: "What is held now."},
		landings:    gauge{name: "lanes_index_open_landings", help: "Landings that are open now."},
		freezeAge:   gauge{name: "lanes_index_oldest_freeze_age_seconds", help: "Age of the oldest open freeze, or 0 for none. Absent if none of them has a usable stamp."},
	}
	err := s.scrapes.read(r.Context(), s.Index, func(ctx context.Context, snapshot *open.Snapshot) error {
		// A superseded register would repeat every alert, and would never be synced again.
		sources := append(snapshot.Registers(), lists.Where(snapshot.Sources, func(p store.Provenance) bool { return !p.IsRegister() })...)
		for _, provenance := range sources {
			if provenance.IsRegister() || provenance.IsInventory() {
				sourceUp.set(record.Flag(snapshot.Check(provenance) == nil), "source", provenance.Source)
			}
		}
		for _, source := range lists.Where(snapshot.Names(), func(source string) bool {
			return strings.HasPrefix(source, record.RegisterSource) && snapshot.Successors[source] == ""
		}) {
			outOfTouch.set(record.Flag(snapshot.IsOutOfTouch(source)), "source", source)
		}
		if err := s.checkHealth(ctx, snapshot); err != nil {
			return err
		}
		for _, provenance := range sources {
			if err := g.addSource(ctx, snapshot, provenance, snapshot.Journal[provenance.Source].LastSuccess); err != nil {
				return err
			}
			if err := g.addRegister(ctx, snapshot, provenance, s.Settings); err != nil {
				return err
			}
		}
		return g.addBetweenRegisters(ctx, snapshot, s.Settings)
	})
	shown := []*gauge{up, sourceUp, outOfTouch, &g.lag, &g.syncAge, &g.rows, &g.unreadable, &g.attention, &g.holds, &g.landings, &g.freezeAge, &g.incidents, &g.incidentAge}
	up.set(record.Flag(err == nil))
	if err != nil {
		statusOf(r, err)  // which logs it
		shown = shown[:3] // a count that failed must not be scraped as zero
	}
	w.Header().Set("Content-Type", "text/plain; version=0.0.4; charset=utf-8")
	for _, each := range shown {
		if each.samples.Len() > 0 {
			_, _ = fmt.Fprintf(w, "# HELP %s %s\n# TYPE %[1]s gauge\n%[3]s", each.name, each.help, each.samples.String())
		}
	}
}

// secondsSince knows no age for a stamp that is far ahead, which would read as just now for as long.
func secondsSince(stamp string) (int64, bool) {
	t, _ := register.StampTime(stamp)
	return max(0, int64(time.Since(t).Seconds())), finding.Clock{Now: time.Now()}.Believes(stamp)
}

func (g *gauges) addSource(ctx context.Context, snapshot *open.Snapshot, provenance store.Provenance, lastSuccess string) error {
	source := provenance.Source
	if lag := snapshot.Lag(provenance); lag != nil {
		g.lag.set(int64(*lag), "source", source)
	}
	if seconds, ok := secondsSince(max(provenance.IndexedUTC, lastSuccess, snapshot.Checks.Of(source).CheckedUTC)); ok {
		g.syncAge.set(seconds, "source", source)
	}
	if provenance.RowsMissing {
		return nil
	}
	counts, err := snapshot.Records(source).RowsPerTable(ctx)
	for _, count := range counts {
		if count.RowCount > 0 {
			g.rows.set(count.RowCount, "source", source, "table", count.TableName)
		}
	}
	return err
}

// addRegister passes over any other source, and a register that cannot answer.
func (g *gauges) addRegister(ctx context.Context, snapshot *open.Snapshot, provenance store.Provenance, settings reads.Settings) error {
	canAnswer := provenance.IsRegister() && snapshot.Check(provenance) == nil
	if !canAnswer {
		return nil
	}
	view, err := snapshot.OpenAlone(ctx, provenance, settings)
	if err != nil {
		return err
	}
	attention, attentionErr := reads.Attention{}.Ask(ctx, view)
	holds, holdsErr := reads.Holds{}.Ask(ctx, view)
	landings, landingsErr := reads.Landings{}.Ask(ctx, view)
	source := provenance.Source
	incidents, incidentsErr := reads.Incidents{All: true}.Ask(ctx, view)
	g.nameIncidents(source, incidents.Items)
	g.countIncidents(source, incidents.Items, incident.Kinds)
	for _, kind := range finding.Kinds {
		g.attention.set(int64(len(groupOf(kind, attention.Items).Items)), "source", source, "kind", string(kind))
	}
	var inLogs int64
	for _, line := range groupOf(finding.KindUnreadable, attention.Items).Items {
		inLogs += record.Flag(line.FailsGrammar)
	}
	g.unreadable.set(inLogs, "source", source)
	illegible, illegibleErr := view.IllegibleFiles(ctx)
	// Where such a file may hide some, a 0 would be no finding.
	if len(holds.Items) > 0 || !slices.ContainsFunc(illegible, func(path string) bool { return strings.HasPrefix(path, register.LogDir) }) {
		g.holds.set(int64(len(holds.Items)), "source", source)
	}
	g.addLandings(source, landings.Items, !slices.Contains(illegible, register.RegisterPath))
	return cmp.Or(incidentsErr, attentionErr, holdsErr, landingsErr, illegibleErr)
}

func (g *gauges) addLandings(source string, open []reads.Landing, legible bool) {
	if landings := len(ofKind(open, register.Landing)); landings > 0 || legible {
		g.landings.set(int64(landings), "source", source)
	}
	freezes := ofKind(open, register.Hold)
	oldest, known := int64(0), len(freezes) == 0 && legible
	for _, freeze := range freezes {
		if seconds, ok := secondsSince(record.Value(freeze.UTC)); ok {
			oldest, known = max(oldest, seconds), true
		}
	}
	if known {
		g.freezeAge.set(oldest, "source", source)
	}
}

// addBetweenRegisters counts the incidents between registers, under the source "all".
func (g *gauges) addBetweenRegisters(ctx context.Context, snapshot *open.Snapshot, settings reads.Settings) error {
	if len(snapshot.ShortNames()) < 2 {
		return nil
	}
	view, err := snapshot.Team(ctx, settings)
	if err != nil {
		return err
	}
	all, err := reads.Incidents{}.Ask(ctx, view.View)
	between := lists.Where(all.Items, func(i incident.Incident) bool { return i.Register == nil })
	g.nameIncidents(open.AllSources, between)
	if !slices.ContainsFunc(view.LeftOut, func(left reads.LeftOut) bool { return !left.OutOfTouch }) { // or there may be more
		g.countIncidents(open.AllSources, between, incident.KindsBetweenRegisters)
	}
	return err
}

// nameIncidents bounds its series and their labels, since the register decides both.
func (g *gauges) nameIncidents(source string, incidents []incident.Incident) {
	const mostNamed, longestLabel = 50, 200
	for _, i := range lists.First(incidents, mostNamed) { // those to act on come first
		if i.Level == incident.Act {
			seconds, dated := secondsSince(record.Value(i.UTC))
			g.incidentAge.set(seconds*record.Flag(dated), "source", source, "id", i.ID, "kind", string(i.Kind),
				"repo", quote.Clip(record.Value(i.Repo), longestLabel), "lanes", quote.Clip(strings.Join(i.Names, ","), longestLabel))
		}
	}
}

func (g *gauges) countIncidents(source string, incidents []incident.Incident, kinds []incident.Kind) {
	for _, kind := range kinds {
		if kind == incident.UnsavedWork { // it is not looked for, so 0 would be untrue
			continue
		}
		for _, level := range kind.Levels() {
			counted := lists.Where(incidents, func(i incident.Incident) bool { return i.Kind == kind && i.Level == level })
			g.incidents.set(int64(len(counted)), "source", source, "kind", string(kind), "level", string(level))
		}
	}
}
