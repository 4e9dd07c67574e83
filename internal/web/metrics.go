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

// gauge collects the samples of one metric in Prometheus's text format. Prometheus's client library is not used,
// because every sync would pay for that package's initialisation.
type gauge struct {
	name, help string
	samples    strings.Builder
}

// set adds a sample. The labels are given as alternating names and values.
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

// indexGauges holds the metrics that are counted from the index. If any read fails, the response leaves all of them
// out.
type indexGauges struct{ lag, syncAge, rows, unreadable, attention, holds, landings, freezeAge, incidents, incidentAge gauge }

func (s *site) serveMetrics(w http.ResponseWriter, r *http.Request) {
	up := &gauge{name: "lanes_index_up", help: "1 if the register can be read from the store, as /healthz says."}
	sourceUp := &gauge{name: "lanes_index_source_up", help: "1 if a register or an inventory can answer, and 0 while it is left out."}
	outOfTouch := &gauge{name: "lanes_index_source_out_of_touch", help: "1 if a host follows a register, and has not found it level with its remote for ten intervals."}
	g := &indexGauges{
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
	err := s.metricsQueue.withSnapshot(r.Context(), s.Index, func(ctx context.Context, snapshot *open.Snapshot) error {
		// A register that has moved is skipped under its old name. It would repeat every alert of its new name, and
		// would never be synced again.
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
		return g.addIncidentsBetweenRegisters(ctx, snapshot, s.Settings)
	})
	shown := []*gauge{up, sourceUp, outOfTouch, &g.lag, &g.syncAge, &g.rows, &g.unreadable, &g.attention, &g.holds, &g.landings, &g.freezeAge, &g.incidents, &g.incidentAge}
	up.set(record.Flag(err == nil))
	if err != nil {
		httpStatusOf(r, err) // The call is made only to log the error.
		// Only up, sourceUp and outOfTouch are kept, since a count that failed must not be scraped as zero.
		shown = shown[:3]
	}
	w.Header().Set("Content-Type", "text/plain; version=0.0.4; charset=utf-8")
	for _, each := range shown {
		if each.samples.Len() > 0 {
			_, _ = fmt.Fprintf(w, "# HELP %s %s\n# TYPE %[1]s gauge\n%[3]s", each.name, each.help, each.samples.String())
		}
	}
}

// secondsSince returns a stamp's age, and whether the stamp is usable. A stamp far in the future is not usable, since
// its age would read as zero until that time came.
func secondsSince(stamp string) (int64, bool) {
	t, _ := register.StampTime(stamp)
	return max(0, int64(time.Since(t).Seconds())), finding.Clock{Now: time.Now()}.Believes(stamp)
}

// addSource adds the metrics that any source can have: its lag, the age of its last sync, and its rows in each table.
func (g *indexGauges) addSource(ctx context.Context, snapshot *open.Snapshot, provenance store.Provenance, lastSuccess string) error {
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

// addRegister adds the metrics of one register's incidents, findings, holds and landings. It skips a source that is not
// a register, and a register that cannot answer.
func (g *indexGauges) addRegister(ctx context.Context, snapshot *open.Snapshot, provenance store.Provenance, settings reads.Settings) error {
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
	g.addIncidentAges(source, incidents.Items)
	g.addIncidentCounts(source, incidents.Items, incident.Kinds)
	for _, kind := range finding.Kinds {
		g.attention.set(int64(len(findingsOfKind(kind, attention.Items).Items)), "source", source, "kind", string(kind))
	}
	var inLogs int64
	for _, line := range findingsOfKind(finding.KindUnreadable, attention.Items).Items {
		inLogs += record.Flag(line.FailsGrammar)
	}
	g.unreadable.set(inLogs, "source", source)
	illegible, illegibleErr := view.IllegibleFiles(ctx)
	// An illegible log may hide holds, so a count of 0 is reported only if every log is legible.
	if len(holds.Items) > 0 || !slices.ContainsFunc(illegible, func(path string) bool { return strings.HasPrefix(path, register.LogDir) }) {
		g.holds.set(int64(len(holds.Items)), "source", source)
	}
	g.addLandings(source, landings.Items, !slices.Contains(illegible, register.RegisterPath))
	return cmp.Or(incidentsErr, attentionErr, holdsErr, landingsErr, illegibleErr)
}

// addLandings adds the number of open landings and the age of the oldest freeze. legible says whether the lines of
// LANES.md could be told apart. If not, there may be hidden landings and freezes, so a metric is left out rather than
// reported as zero.
func (g *indexGauges) addLandings(source string, open []reads.Landing, legible bool) {
	if landings := len(landingsOfKind(open, register.Landing)); landings > 0 || legible {
		g.landings.set(int64(landings), "source", source)
	}
	freezes := landingsOfKind(open, register.Hold)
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

// addIncidentsBetweenRegisters adds the counts and ages of the incidents that involve more than one register, with the
// label source="all".
func (g *indexGauges) addIncidentsBetweenRegisters(ctx context.Context, snapshot *open.Snapshot, settings reads.Settings) error {
	if len(snapshot.ShortNames()) < 2 {
		return nil
	}
	view, err := snapshot.OpenTeamView(ctx, settings)
	if err != nil {
		return err
	}
	all, err := reads.Incidents{}.Ask(ctx, view.View)
	between := lists.Where(all.Items, func(i incident.Incident) bool { return i.Register == nil })
	g.addIncidentAges(open.AllSources, between)
	// The counts are given only if no register is left out, since otherwise there may be more incidents.
	if !slices.ContainsFunc(view.LeftOut, func(left reads.LeftOut) bool { return !left.OutOfTouch }) {
		g.addIncidentCounts(open.AllSources, between, incident.KindsBetweenRegisters)
	}
	return err
}

// addIncidentAges adds a sample with the age of each incident of level act. It limits the number of samples and the
// length of their labels, since a register's text could make either unbounded.
func (g *indexGauges) addIncidentAges(source string, incidents []incident.Incident) {
	const maxSamples, maxLabelLength = 50, 200
	for _, i := range lists.First(incidents, maxSamples) { // Incidents of level act are sorted first.
		if i.Level == incident.Act {
			seconds, dated := secondsSince(record.Value(i.UTC))
			g.incidentAge.set(seconds*record.Flag(dated), "source", source, "id", i.ID, "kind", string(i.Kind),
				"repo", quote.Clip(record.Value(i.Repo), maxLabelLength), "lanes", quote.Clip(strings.Join(i.Names, ","), maxLabelLength))
		}
	}
}

func (g *indexGauges) addIncidentCounts(source string, incidents []incident.Incident, kinds []incident.Kind) {
	for _, kind := range kinds {
		// The metrics do not look for unsaved work in worktrees, so a count of 0 would be untrue.
		if kind == incident.UnsavedWork {
			continue
		}
		for _, level := range kind.Levels() {
			counted := lists.Where(incidents, func(i incident.Incident) bool { return i.Kind == kind && i.Level == level })
			g.incidents.set(int64(len(counted)), "source", source, "kind", string(kind), "level", string(level))
		}
	}
}
