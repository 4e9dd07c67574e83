package web

import (
	"context"
	"fmt"
	"net/http"

	"lanes-index/internal/fault"
	"lanes-index/internal/reads"
	"lanes-index/internal/reads/open"
)

// checkHealth decides the status of /healthz, and lanes_index_up.
func (s *site) checkHealth(ctx context.Context, snapshot *open.Snapshot) error {
	_, err := snapshot.OpenView(ctx, s.Settings)
	return err
}

// health stays 200 while a register is left out or out of touch, since a proxy would otherwise hide those that can answer.
func (s *site) health(w http.ResponseWriter, r *http.Request) {
	var leftOut []reads.LeftOut
	err := s.probes.read(r.Context(), s.Index, func(ctx context.Context, snapshot *open.Snapshot) error {
		leftOut = snapshot.LeftOut()
		return s.checkHealth(ctx, snapshot)
	})
	w.Header().Set("Content-Type", "text/plain; charset=utf-8")
	switch {
	case err != nil:
		w.WriteHeader(statusOf(r, err))
		_, _ = fmt.Fprintln(w, fault.WithKindPrefix(err))
	case len(leftOut) == 0:
		_, _ = fmt.Fprintln(w, "ok")
	}
	for _, left := range leftOut {
		_, _ = fmt.Fprintln(w, left)
	}
}
