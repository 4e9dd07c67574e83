package store

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"net"
	"os"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/jackc/pgpassfile"
	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"lanes-index/internal/config"
	"lanes-index/internal/deadline"
	"lanes-index/internal/fault"
	"lanes-index/internal/register"
)

const connectDeadline = 5 * time.Second

// urlKeys leaves out every key that could bring a password: password, sslpassword, passfile and service.
var urlKeys = []string{
	"host", "port", "dbname", "user", "connect_timeout", "application_name", "options", "target_session_attrs",
	"sslmode", "sslrootcert", "sslcert", "sslkey", "sslcertmode", "sslsni", "sslnegotiation", "channel_binding", "require_auth",
}

var environmentMu sync.Mutex

// parseURL reads a login's URL and nothing else. pgx has no switch for ignoring
// the PG* variables and ~/.pgpass, so they are hidden from it for the call.
func parseURL(login config.Login) (*pgx.ConnConfig, error) {
	if login.URL == "" {
		role := "WRITER"
		if login.Key != "url" {
			role = "SELECT-only READER"
		}
		return nil, fault.Refused.Errorf("the configuration has no %s=; add it, with the URL of the %s role", login.Key, role)
	}
	environmentMu.Lock()
	defer environmentMu.Unlock()
	for _, entry := range os.Environ() {
		if name, value, _ := strings.Cut(entry, "="); strings.HasPrefix(name, "PG") {
			defer os.Setenv(name, value) //nolint:errcheck // it was set before
			_ = os.Unsetenv(name)
		}
	}
	_ = os.Setenv("PGPASSFILE", os.DevNull)
	defer os.Unsetenv("PGPASSFILE") //nolint:errcheck // as above
	options := pgx.ParseConfigOptions{ParseConfigOptions: pgconn.ParseConfigOptions{ConnStringAllowedKeys: urlKeys}}
	settings, err := pgx.ParseConfigWithOptions(login.URL, options)
	if err == nil {
		return settings, nil
	}
	// The parser's own message quotes the URL, so only a file's error is passed on.
	if fileErr, ok := errors.AsType[*os.PathError](err); ok {
		return nil, fault.Refused.Errorf("%s= names a TLS file that cannot be read: %w; correct its path", login.Key, fileErr)
	}
	return nil, fault.Refused.Errorf("%s= is not a valid Postgres URL, or sets a key that lanes-index does not know; "+
		"write postgres://user@host:port/database?sslmode=require, using only the keys %s", login.Key, strings.Join(urlKeys, ", "))
}

func findPassword(login config.Login, settings *pgx.ConnConfig) (string, error) {
	text, err := login.Passwords()
	if err != nil {
		return "", err
	}
	file, err := pgpassfile.ParsePassfile(strings.NewReader(strings.TrimPrefix(text, register.BOM)))
	if err != nil {
		return "", fault.Refused.Errorf("the passfile %s is not lines of host:port:database:user:password; correct it", login.Passfile)
	}
	find := func(host string) string {
		return file.FindPassword(host, strconv.Itoa(int(settings.Port)), cmp.Or(settings.Database, settings.User), settings.User)
	}
	if strings.HasPrefix(settings.Host, "/") { // as in libpq, a socket is localhost too
		return cmp.Or(find(settings.Host), find("localhost")), nil
	}
	return find(settings.Host), nil
}

func connect(ctx context.Context, login config.Login) (conn *pgx.Conn, server string, err error) {
	settings, err := parseURL(login)
	if err != nil {
		return nil, "", err
	}
	if settings.Password, err = findPassword(login, settings); err != nil {
		return nil, "", err
	}
	// Unnamed statements only, since a pooler may give each transaction another server connection.
	settings.DefaultQueryExecMode = pgx.QueryExecModeExec
	settings.RuntimeParams["client_encoding"] = "UTF8"
	settings.RuntimeParams["application_name"] = cmp.Or(settings.RuntimeParams["application_name"], "lanes-index")
	settings.ConnectTimeout = cmp.Or(settings.ConnectTimeout, deadline.Or(connectDeadline))
	if settings.Password == "" {
		settings.RequireAuth = cmp.Or(settings.RequireAuth, "none") // or pgx would send an empty one
	}
	server = net.JoinHostPort(settings.Host, strconv.Itoa(int(settings.Port)))
	stopDialling := limitDialling(settings)
	defer stopDialling()
	if conn, err = pgx.ConnectConfig(ctx, settings); err != nil {
		return nil, "", explainConnect(err, login, settings, server)
	}
	return conn, server, nil
}

// limitDialling keeps pgx from sending a cancel request, on a second connection, when we give up
// on a statement. It does that in the background, and a process that exits halfway through one
// crashes pgbouncer 1.18 for all its clients. The server's statement_timeout ends the statement.
func limitDialling(settings *pgx.ConnConfig) (stop func()) {
	var stopped atomic.Bool
	dial := settings.DialFunc
	settings.DialFunc = func(ctx context.Context, network, address string) (net.Conn, error) {
		if stopped.Load() {
			return nil, net.ErrClosed
		}
		return dial(ctx, network, address)
	}
	return func() { stopped.Store(true) }
}

func explainConnect(err error, login config.Login, settings *pgx.ConnConfig, server string) error {
	e, answered := errors.AsType[*pgconn.PgError](err)
	if !answered {
		if connectErr, ok := errors.AsType[*pgconn.ConnectError](err); ok {
			err = connectErr.Unwrap()
		}
		if bad, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
			return fault.Unreachable.Errorf("Postgres at %s is unreachable: %w; check the host and sslrootcert in %s=", server, bad, login.Key)
		}
		if _, isNet := errors.AsType[net.Error](err); settings.Password != "" || isNet {
			return brokenConnection(server, err)
		}
		return fault.Unreachable.Errorf("Postgres at %s is unreachable: %s; no password was sent, so if the server demands one, "+
			"set passfile= and give it a line for %s", server, oneLine(err), settings.User)
	}
	kind, next := fault.Unreachable, "see the server's log, then try again"
	switch e.Code {
	case invalidPassword:
		next = "correct the password of " + settings.User + " in " + login.Passfile
	case invalidAuthorization:
		next = "check the role in " + login.Key + "= and the server's pg_hba.conf"
	case invalidCatalogName:
		next = "create that database, or correct " + login.Key + "="
	case insufficientPrivilege:
		kind = fault.Refused
		next = "an administrator must run: GRANT CONNECT ON DATABASE " +
			ident(cmp.Or(settings.Database, settings.User)) + " TO " + ident(settings.User) + ";"
	}
	if kind == fault.Unreachable {
		server += " is unreachable"
	}
	return kind.Errorf("Postgres at %s: %s; %s", server, serverSaid(e), next)
}

// CheckLogin refuses a URL that is needed and is absent or malformed, without connecting.
func CheckLogin(cfg config.Config, login config.Login) (err error) {
	if cfg.Store == config.Postgres {
		_, err = parseURL(login)
	}
	return err
}
