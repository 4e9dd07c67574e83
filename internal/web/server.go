// Package web serves the dashboard and its API. It adds no rule about what a register means, and asks the same
// questions as the command line. It connects to the store with the read-only login, and answers only GET and HEAD.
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
	// Hosts lists the names that a request's Host header may have, besides localhost and the loopback addresses.
	Hosts []string
	// AnyAddress also allows any IP address in the Host header.
	AnyAddress bool
	// Troubles, if set, returns a sentence for each thing that is wrong with the process that serves the dashboard.
	Troubles func() []string
}

// Serve serves the dashboard on listener until ctx ends, and then gives open requests a few seconds to finish.
func Serve(ctx context.Context, listener net.Listener, options Options) error {
	server := &http.Server{
		Handler: newHandler(options), MaxHeaderBytes: 64 << 10, ErrorLog: slog.NewLogLogger(slog.Default().Handler(), slog.LevelError),
		ReadTimeout: 10 * time.Second, WriteTimeout: queueDeadline + readDeadline + 20*time.Second, IdleTimeout: time.Minute,
	}
	// The heap is tiny between requests, so the garbage collector would run several times for each page. This
	// allocation, which is never touched, makes the collector run less often.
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
	return server.Close() // A browser's spare connections never finish, so they are cut off.
}

func newHandler(options Options) http.Handler {
	options.Index.Served = true
	s := &site{Options: options, started: time.Now(), pageQueue: newRequestQueue(4), searchQueue: newRequestQueue(2), healthQueue: newRequestQueue(2), metricsQueue: newRequestQueue(1)}
	s.templatesFor(links{base: options.BasePath})
	routes := http.NewServeMux()
	handle := func(pattern string, handler http.Handler) { routes.Handle(options.BasePath+pattern, handler) }
	handle("/{$}", pageHandler(s, pageSpec[homePage]{name: "home", load: loadHome}))
	handle("/attention/{kind}", pageHandler(s, pageSpec[attentionPage]{name: "attention", load: loadAttention}))
	handle("/incidents/{name}", pageHandler(s, pageSpec[incidentCard]{name: "incident", load: loadIncident}))
	handle("/digest", pageHandler(s, pageSpec[digestPage]{name: "digest", load: loadDigest}))
	handle("/timeline", pageHandler(s, pageSpec[timelinePage]{name: "timeline", load: loadTimeline}))
	handle("/report", pageHandler(s, pageSpec[reportPage]{name: "report", load: loadReport}))
	handle("/lanes/{name...}", pageHandler(s, pageSpec[lanePage]{name: "lane", load: loadLane}))
	handle("/repos/{name...}", pageHandler(s, pageSpec[repoPage]{name: "repo", load: loadRepo}))
	handle("/objects/{name...}", pageHandler(s, pageSpec[objectPage]{name: "object", load: loadObject}))
	handle("/line", pageHandler(s, pageSpec[linePage]{name: "line", load: loadLine}))
	handle("/search", pageHandler(s, pageSpec[searchPage]{name: "search", load: loadSearch, queue: s.searchQueue}))
	handle("/worktrees", pageHandler(s, pageSpec[worktreesPage]{name: "worktrees", load: loadWorktrees, worksWithoutRegister: true}))
	handle("/", pageHandler(s, pageSpec[problemPage]{name: "problem", load: loadNoSuchPage, worksWithoutRegister: true}))
	handle("/assets/{file}", http.StripPrefix(options.BasePath, http.FileServerFS(embeddedFiles)))
	handle("/api/{read...}", http.HandlerFunc(s.serveAPI))
	handle("/healthz", http.HandlerFunc(s.serveHealth))
	handle("/metrics", http.HandlerFunc(s.serveMetrics))
	return options.withSecurityChecks(routes)
}

// withSecurityChecks wraps a handler. It sets the security headers, and refuses unknown hosts and any method but GET
// and HEAD.
func (o Options) withSecurityChecks(next http.Handler) http.Handler {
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
		case !o.isAllowedHost(r.Host):
			http.Error(w, "This dashboard does not answer to that host name; use its address, or restart it with --allow-host NAME.", http.StatusForbidden)
		case r.Method != http.MethodGet && r.Method != http.MethodHead:
			header.Set("Allow", "GET, HEAD")
			http.Error(w, "This dashboard only reads.", http.StatusMethodNotAllowed)
		default:
			next.ServeHTTP(w, r)
		}
	})
}

// isAllowedHost reports whether a request's Host header is allowed. The check keeps out a foreign web page whose domain
// has been pointed at the dashboard's address (DNS rebinding). An allowed name without a port matches every port.
func (o Options) isAllowedHost(host string) bool {
	name, _, err := net.SplitHostPort(host)
	if err != nil {
		name = host
	}
	ip, err := netip.ParseAddr(strings.Trim(name, "[]"))
	if err == nil && (ip.IsLoopback() || o.AnyAddress) {
		return true
	}
	// A browser omits ports 80 and 443 from the header, but an allowed name may include them.
	spellings := []string{name, host, host + ":80", host + ":443"}
	return slices.ContainsFunc(append([]string{"localhost"}, o.Hosts...), func(allowed string) bool {
		return slices.ContainsFunc(spellings, func(spelling string) bool { return strings.EqualFold(allowed, spelling) })
	})
}
