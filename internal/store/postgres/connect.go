package postgres

import (
	"cmp"
	"context"
	"errors"
	"net"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"lanes-index/internal/config"
	"lanes-index/internal/fault"
)

const connectDeadline = 5 * time.Second

// CheckLogin fails if a login's URL is absent or has settings that cannot be honoured. It does not connect.
func CheckLogin(login config.Login) error {
	_, err := hostAttemptsFor(login)
	return err
}

// connect tries the login's hosts in turn, each with its own line of the passfile, as libpq does. It returns the first
// connection that succeeds, with that server's host and port.
func connect(ctx context.Context, login config.Login) (conn *pgx.Conn, server string, err error) {
	attempts, err := hostAttemptsFor(login)
	if err != nil {
		return nil, "", err
	}
	passfile, err := login.Passwords()
	if err != nil {
		return nil, "", err
	}
	var failures []string
	for _, attempt := range attempts {
		conn, err = attempt.connect(ctx, passfile)
		if err == nil {
			return conn, attempt.server(), nil
		}
		turnedAway := strings.HasPrefix(sqlState(err), "28")
		err = attempt.explain(err, login)
		if turnedAway || ctx.Err() != nil {
			return nil, "", err
		}
		failures = append(failures, err.Error())
	}
	return nil, "", fault.KindOf(err).Errorf("%s", strings.Join(failures, ". "))
}

// hostAttempt holds the settings for connecting to one of a login's hosts.
type hostAttempt struct{ *pgx.ConnConfig }

func (a hostAttempt) port() string   { return strconv.Itoa(int(a.Port)) }
func (a hostAttempt) server() string { return net.JoinHostPort(a.Host, a.port()) }

func (a hostAttempt) connect(ctx context.Context, passfile string) (*pgx.Conn, error) {
	a.Password = findPassword(passfile, a.Host, a.port(), a.Database, a.User)
	// As in libpq, a passfile line for localhost also serves a Unix socket.
	if a.Password == "" && strings.HasPrefix(a.Host, "/") {
		a.Password = findPassword(passfile, "localhost", a.port(), a.Database, a.User)
	}
	if a.Password == "" {
		// Refuse to authenticate, or pgx would send an empty password.
		a.RequireAuth = cmp.Or(a.RequireAuth, "none")
	}
	stopDialling := makeDiallingStoppable(a.ConnConfig)
	defer stopDialling()
	return pgx.ConnectConfig(ctx, a.ConnConfig)
}

// makeDiallingStoppable changes the settings so that they open no new connection once stop has been called. That keeps
// pgx from sending a cancel request, on a second connection, when we give up on a statement. pgx sends the request in
// the background, and a process that exits halfway through it crashes pgbouncer 1.18 for all its clients. The server's
// statement_timeout ends the statement instead.
func makeDiallingStoppable(settings *pgx.ConnConfig) (stop func()) {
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

// explain turns a failure to connect into an error that has a fault.Kind, and names the cause and the next step.
func (a hostAttempt) explain(err error, login config.Login) error {
	e, answered := errors.AsType[*pgconn.PgError](err)
	if !answered {
		return a.explainWithoutServerError(err, login)
	}
	next := "see the server's log, then try again"
	switch {
	// A connection pooler uses one SQLSTATE for every refusal, so only its message shows that the password was wrong.
	// The message decides the advice alone, and never the fault.Kind.
	case e.Code == invalidPassword, e.Code == protocolViolation && strings.Contains(e.Message, "authentication failed"):
		next = "correct the password of " + a.User + " in " + login.Passfile + ", which has a wrong password"
	case e.Code == invalidAuthorization:
		next = "check the role in " + login.Key + "= and the server's pg_hba.conf"
	case e.Code == invalidCatalogName:
		next = "create that database, or correct " + login.Key + "="
	case e.Code == insufficientPrivilege:
		return fault.Refused.Errorf("Postgres at %s: %s; an administrator must run: GRANT CONNECT ON DATABASE %s TO %s;",
			a.server(), serverMessage(e), quoteIfNeeded(a.Database), quoteIfNeeded(a.User))
	}
	return fault.Unreachable.Errorf("Postgres at %s is unreachable: %s; %s", a.server(), serverMessage(e), next)
}

// explainWithoutServerError explains a failure to connect in which the server sent no error of its own.
func (a hostAttempt) explainWithoutServerError(err error, login config.Login) error {
	if connectErr, ok := errors.AsType[*pgconn.ConnectError](err); ok {
		err = connectErr.Unwrap()
	}
	unreachable := "Postgres at " + a.server() + " is unreachable"
	// pgx has no error type for a missing password or a bad certificate, so match its messages.
	wantsPassword := a.Password == "" && strings.Contains(err.Error(), "require_auth check failed")
	badCertificate := strings.Contains(err.Error(), "x509: ")
	switch {
	case badCertificate:
		return fault.Unreachable.Errorf("%s: %s; check the host and sslrootcert in %s=", unreachable, oneLine(err), login.Key)
	case wantsPassword && login.Passfile == "":
		return fault.Unreachable.Errorf("%s: it demands a password, and no password was sent; set passfile= and give it a line for %s", unreachable, a.User)
	case wantsPassword:
		return fault.Unreachable.Errorf("%s: no line in %s matches %s:%s:%s:%s, so no password was sent; add one, with the host spelled as in %s=",
			unreachable, login.Passfile, a.Host, a.port(), a.Database, a.User, login.Key)
	}
	return connectionError(a.server(), err)
}
