// Package web is the dashboard and its API. It has no rules of its own: it connects as the
// reader, answers GET only, and renders the same reads as the command line.
package web

import (
	"context"
	"errors"
	"log/slog"
	"net"
	"net/http"
	"net/netip"
	"runtime"
	"slices"
	"strings"
	"time"

	"lanes-index/internal/reads"
	"lanes-index/internal/reads/open"
	"lanes-index/internal/steps"
)

// Options say what the dashboard shows, and to whom.
type Options struct {
	Index    open.Index
	Settings reads.Settings
	// BasePath is empty, or a path such as /team under which everything is served.
	BasePath string
	// Besides loopback, a request's Host may be one of Hosts or, with AnyAddress, any IP address.
	Hosts      []string
	AnyAddress bool
	// Troubles, if it is set, says what is wrong with the process that serves it, a sentence each.
	Troubles func() []string
}

// Serve answers until ctx ends, and then lets the open requests finish.
func Serve(ctx context.Context, listener net.Listener, options Options) error {
	server := &http.Server{
		Handler: newHandler(options), MaxHeaderBytes: 64 << 10, ErrorLog: slog.NewLogLogger(slog.Default().Handler(), slog.LevelError),
		ReadTimeout: 10 * time.Second, WriteTimeout: queueDeadline + readDeadline + 20*time.Second, IdleTimeout: time.Minute,
	}
	// Little is live between pages, so without this, which is never touched, the collector would run several times for each.
	headroom := make([]byte, 32<<20)
	defer runtime.KeepAlive(headroom)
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
	options.Index.Served = true
	s := &site{Options: options, started: time.Now(), pages: newQueue(4), searches: newQueue(2), probes: newQueue(2), scrapes: newQueue(1)}
	s.templatesFor(links{base: options.BasePath})
	routes := http.NewServeMux()
	handle := func(pattern string, handler http.Handler) { routes.Handle(options.BasePath+pattern, handler) }
	handle("/{$}", serve(s, page[homePage]{name: "home", load: loadHome}))
	handle("/attention/{kind}", serve(s, page[attentionPage]{name: "attention", load: loadAttention}))
	handle("/incidents/{name}", serve(s, page[incidentCard]{name: "incident", load: loadIncident}))
	handle("/digest", serve(s, page[digestPage]{name: "digest", load: loadDigest}))
	handle("/timeline", serve(s, page[timelinePage]{name: "timeline", load: loadTimeline}))
	handle("/report", serve(s, page[reportPage]{name: "report", load: loadReport}))
	handle("/lanes/{name...}", serve(s, page[lanePage]{name: "lane", load: loadLane}))
	handle("/repos/{name...}", serve(s, page[repoPage]{name: "repo", load: loadRepo}))
	handle("/objects/{name...}", serve(s, page[objectPage]{name: "object", load: loadObject}))
	handle("/line", serve(s, page[linePage]{name: "line", load: loadLine}))
	handle("/search", serve(s, page[searchPage]{name: "search", load: loadSearch, queue: s.searches}))
	handle("/worktrees", serve(s, page[worktreesPage]{name: "worktrees", load: loadWorktrees, withoutRegister: true}))
	handle("/", serve(s, page[problem]{name: "problem", load: loadNothing, withoutRegister: true}))
	handle("/assets/{file}", http.StripPrefix(options.BasePath, http.FileServerFS(files)))
	handle("/api/{read...}", http.HandlerFunc(s.api))
	handle("/healthz", http.HandlerFunc(s.health))
	handle("/metrics", http.HandlerFunc(s.metrics))
	return options.guard(routes)
}

func (o Options) guard(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		defer steps.Start("request", slog.String("path", r.URL.Path))()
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
// An allowed name without a port matches every port.
func (o Options) knowsHost(host string) bool {
	name, _, err := net.SplitHostPort(host)
	if err != nil {
		name = host
	}
	ip, err := netip.ParseAddr(strings.Trim(name, "[]"))
	if err == nil && (ip.IsLoopback() || o.AnyAddress) {
		return true
	}
	// A browser leaves out the usual ports.
	spellings := []string{name, host, host + ":80", host + ":443"}
	return slices.ContainsFunc(append([]string{"localhost"}, o.Hosts...), func(allowed string) bool {
		return slices.ContainsFunc(spellings, func(spelling string) bool { return strings.EqualFold(allowed, spelling) })
	})
}
