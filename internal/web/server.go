// Package web is the dashboard. It decides nothing: it connects as the reader,
// answers GET only, and asks the same questions as the command line.
package web

import (
	"context"
	"errors"
	"net"
	"net/http"
	"net/netip"
	"slices"
	"strings"
	"time"

	"lanes-index/internal/config"
	"lanes-index/internal/helper"
	"lanes-index/internal/query"
	"lanes-index/internal/workspace"
)

// Options say what the dashboard shows, and to whom.
type Options struct {
	// Config is loaded for each request, so that mending it needs no restart.
	Config   config.Location
	Settings query.Settings
	Source   string    // empty for the first register in the index
	Checkout *Checkout // nil if there is none
	// Besides loopback, a request's Host may be one of Hosts or, with AnyAddress, any IP address.
	Hosts      []string
	AnyAddress bool
}

// Checkout is where the lag and the repository aliases come from.
type Checkout struct {
	workspace.Workspace
	Helper helper.Helper
}

// readDeadline bounds a request's use of the index, its wait for a turn included.
const readDeadline = 8 * time.Second

// Serve answers until ctx ends, and then lets the open requests finish.
func Serve(ctx context.Context, listener net.Listener, options Options) error {
	server := &http.Server{
		Handler: newHandler(options), MaxHeaderBytes: 64 << 10,
		ReadTimeout: 10 * time.Second, WriteTimeout: 30 * time.Second, IdleTimeout: time.Minute,
	}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	grace, cancel := context.WithTimeout(context.WithoutCancel(ctx), 3*time.Second)
	defer cancel()
	if err := server.Shutdown(grace); !errors.Is(err, context.DeadlineExceeded) {
		return err
	}
	return server.Close() // a browser's spare connections never finish
}

func newHandler(options Options) http.Handler {
	// A few readers at a time, so that a crowd of tabs cannot use up the server's connections.
	s := &site{Options: options, turns: make(chan struct{}, 4), templates: parseTemplates()}
	routes := http.NewServeMux()
	routes.Handle("/{$}", page(s, "home", s.home))
	routes.Handle("/attention/{kind}", page(s, "attention", s.attention))
	routes.Handle("/lanes/{lane...}", page(s, "lane", s.lane))
	routes.Handle("/objects/{object...}", page(s, "object", objectPage))
	routes.Handle("/search", page(s, "search", searchPage))
	routes.Handle("/worktrees", page(s, "worktrees", worktreesPage))
	routes.Handle("/", page(s, "problem", func(context.Context, *visit) (problem, error) { return problem{}, errNoSuchPage }))
	routes.Handle("/assets/{file}", http.FileServerFS(files))
	routes.HandleFunc("/healthz", s.health)
	routes.HandleFunc("/metrics", s.metrics)
	return options.guard(routes)
}

func (o Options) guard(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		header := w.Header()
		header.Set("Content-Security-Policy", "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "+
			"connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'")
		header.Set("X-Content-Type-Options", "nosniff")
		header.Set("Cross-Origin-Resource-Policy", "same-origin")
		header.Set("Referrer-Policy", "no-referrer")
		header.Set("Cache-Control", "no-store")
		switch {
		case !o.knowsHost(r.Host):
			http.Error(w, "This dashboard does not answer to that host name; use its address, or restart it with --allow-host NAME.", http.StatusForbidden)
		case r.Method != http.MethodGet && r.Method != http.MethodHead:
			header.Set("Allow", "GET, HEAD")
			http.Error(w, "This dashboard only reads.", http.StatusMethodNotAllowed)
		default:
			next.ServeHTTP(w, r)
		}
	})
}

// knowsHost keeps out a web page whose own name has been pointed at this machine.
func (o Options) knowsHost(host string) bool {
	if name, _, err := net.SplitHostPort(host); err == nil {
		host = name
	}
	if ip, err := netip.ParseAddr(strings.Trim(host, "[]")); err == nil && (ip.IsLoopback() || o.AnyAddress) {
		return true
	}
	sameName := func(name string) bool { return strings.EqualFold(name, host) }
	return sameName("localhost") || slices.ContainsFunc(o.Hosts, sameName)
}
