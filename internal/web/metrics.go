package web

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"strings"
	"time"

	"lanes-index/internal/fault"
	"lanes-index/internal/record"
	"lanes-index/internal/register"
	"lanes-index/internal/store"
)

func (s *site) health(w http.ResponseWriter, r *http.Request) {
	err := s.read(r.Context(), func(_ context.Context, snapshot *store.Snapshot) error {
		_, err := s.registerIn(snapshot)
		return err
	})
	if err != nil {
		http.Error(w, fmt.Sprintf("%s: %v", fault.KindOf(err), err), http.StatusServiceUnavailable)
		return
	}
	_, _ = io.WriteString(w, "ok\n")
}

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

func (s *site) metrics(w http.ResponseWriter, r *http.Request) {
	up := &gauge{name: "lanes_index_up", help: "1 if the store could be read."}
	lag := &gauge{name: "lanes_index_lag_commits", help: "Landed commits that the index lacks. Absent without a checkout that can tell."}
	age := &gauge{name: "lanes_index_last_sync_age_seconds", help: "Time since the source was last written, or found current by this workstation."}
	rows := &gauge{name: "lanes_index_rows", help: "Rows in each table."}
	unreadable := &gauge{name: "lanes_index_unreadable_lines", help: "Log lines that fail the grammar."}
	err := s.read(r.Context(), func(ctx context.Context, snapshot *store.Snapshot) error {
		for _, source := range snapshot.Sources {
			f := s.freshnessOf(ctx, source)
			if f.Lag != nil {
				lag.set(int64(*f.Lag), "source", source.Source)
			}
			if synced, ok := register.StampTime(f.Synced); ok {
				age.set(max(0, int64(time.Since(synced).Seconds())), "source", source.Source)
			}
			if err := countRows(ctx, snapshot, source, rows, unreadable); err != nil {
				return err
			}
		}
		return nil
	})
	gauges := []*gauge{up, lag, age, rows, unreadable}
	if err != nil {
		gauges = gauges[:1] // a count that failed must not be scraped as zero
		up.set(0)
	} else {
		up.set(1)
	}
	w.Header().Set("Content-Type", "text/plain; version=0.0.4; charset=utf-8")
	for _, g := range gauges {
		if g.samples.Len() > 0 {
			_, _ = fmt.Fprintf(w, "# HELP %s %s\n# TYPE %[1]s gauge\n%[3]s", g.name, g.help, g.samples.String())
		}
	}
}

func countRows(ctx context.Context, snapshot *store.Snapshot, source store.Provenance, rows, unreadable *gauge) error {
	if source.RowsLost {
		return nil
	}
	records, err := snapshot.Whole(source.Source)
	if err != nil {
		return err
	}
	counts, err := records.RowsPerTable(ctx)
	if err != nil {
		return err
	}
	for _, count := range counts {
		if count.RowCount > 0 {
			rows.set(count.RowCount, "source", source.Source, "table", count.TableName)
		}
	}
	if !strings.HasPrefix(source.Source, record.RegisterSource) {
		return nil
	}
	tables, err := records.Tables(ctx, record.SourceFiles)
	var lines int64
	for _, file := range tables.SourceFiles {
		lines += record.Value(file.UnreadableCount)
	}
	unreadable.set(lines, "source", source.Source)
	return err
}
