package web

import (
	"context"
	"fmt"
	"net/http"

	"lanes-index/internal/fault"
	"lanes-index/internal/reads"
	"lanes-index/internal/reads/open"
)

// checkHealth returns an error if the dashboard's view cannot be opened. The result decides both the status of /healthz
// and the metric lanes_index_up.
func (s *site) checkHealth(ctx context.Context, snapshot *open.Snapshot) error {
	_, err := snapshot.OpenView(ctx, s.Settings)
	return err
}

// serveHealth answers /healthz. The status stays 200 while one register is left out or out of touch, since a proxy
// would otherwise also hide the registers that can answer.
func (s *site) serveHealth(w http.ResponseWriter, r *http.Request) {
	var leftOut []reads.LeftOut
	err := s.healthQueue.withSnapshot(r.Context(), s.Index, func(ctx context.Context, snapshot *open.Snapshot) error {
		leftOut = snapshot.LeftOut()
		return s.checkHealth(ctx, snapshot)
	})
	w.Header().Set("Content-Type", "text/plain; charset=utf-8")
	switch {
	case err != nil:
		w.WriteHeader(httpStatusOf(r, err))
		_, _ = fmt.Fprintln(w, fault.WithKindPrefix(err))
	case len(leftOut) == 0:
		_, _ = fmt.Fprintln(w, "ok")
	}
	for _, left := range leftOut {
		_, _ = fmt.Fprintln(w, left)
	}
}
