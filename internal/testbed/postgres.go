package testbed

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"net"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"slices"
	"strconv"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"lanes-index/internal/config"

	"github.com/jackc/pgx/v5/pgconn"
)

// server is the throwaway Postgres of one test process. Each test gets a database in it.
type server struct {
	dir                    string
	account                *syscall.Credential // nil unless we are root, as whom Postgres will not run
	address, clientAddress string
	running                []*exec.Cmd
	databases              atomic.Int64
}

var (
	shared        server
	startShared   = sync.OnceValue(shared.start)
	errNoPostgres = errors.New("install the Postgres server (`apt-get install postgresql` or `brew install postgresql`), " +
		"or set LANES_TEST_POSTGRES to the folder that holds initdb")
)

func sharedServer(t testing.TB) *server {
	t.Helper()
	if err := startShared(); errors.Is(err, errNoPostgres) {
		Skip(t, err.Error())
	} else {
		Must(t, err)
	}
	return &shared
}

// Suite runs a package's tests and then stops the server, if one of them started it.
type Suite struct{ *testing.M }

// Run returns the exit code.
func (s Suite) Run() int {
	defer shared.stop()
	return s.M.Run()
}

func findBinaries() (string, error) {
	if dir := os.Getenv("LANES_TEST_POSTGRES"); dir != "" {
		return dir, nil
	}
	if initdb, err := exec.LookPath("initdb"); err == nil {
		return filepath.Dir(initdb), nil
	}
	if debian, _ := filepath.Glob("/usr/lib/postgresql/*/bin/initdb"); len(debian) > 0 {
		return filepath.Dir(slices.Max(debian)), nil
	}
	return "", errNoPostgres
}

func (s *server) start() error {
	bin, err := findBinaries()
	if err != nil {
		return err
	}
	if err := s.makeFolder(); err != nil {
		return err
	}
	data := filepath.Join(s.dir, "data")
	initdb := func(locale ...string) error {
		return s.command(filepath.Join(bin, "initdb"), append(locale, "--pgdata", data, "--username=postgres", "--encoding=UTF8",
			"--locale=C", "--no-sync", "--auth=scram-sha-256", "--pwfile", s.file("password", Password))...).Run()
	}
	// A collation that is not byte order shows up queries that lean on it. Not every build has ICU.
	if initdb("--locale-provider=icu", "--icu-locale=en-US") != nil {
		if err := initdb(); err != nil {
			return s.failed("initdb", err)
		}
	}
	return s.serve(bin)
}

func (s *server) serve(bin string) (err error) {
	durable := "off" // no test cuts the power, but a benchmark must pay what a real server does
	if benchmarks := flag.Lookup("test.bench"); benchmarks != nil && benchmarks.Value.String() != "" {
		durable = "on"
	}
	s.address, err = s.listen(func(port string) *exec.Cmd {
		return s.command(filepath.Join(bin, "postgres"), "-D", filepath.Join(s.dir, "data"), "-p", port, "-c", "listen_addresses=127.0.0.1",
			"-c", "unix_socket_directories=", "-c", "max_connections=200", "-c", "fsync="+durable, "-c", "full_page_writes="+durable)
	})
	if s.clientAddress = s.address; err == nil && os.Getenv("LANES_TEST_PGBOUNCER") != "" {
		s.clientAddress, err = s.listen(s.pgbouncer)
	}
	return err
}

func (s *server) pgbouncer(port string) *exec.Cmd {
	_, serverPort, _ := net.SplitHostPort(s.address)
	return s.command(os.Getenv("LANES_TEST_PGBOUNCER"), s.file("pgbouncer.ini", fmt.Sprintf(`[databases]
* = host=127.0.0.1 port=%s auth_user=postgres
[pgbouncer]
listen_addr = 127.0.0.1
listen_port = %s
unix_socket_dir =
pool_mode = transaction
server_idle_timeout = 2
auth_type = scram-sha-256
auth_file = %s
`, serverPort, port, s.file("users", `"postgres" "`+Password+`"`+"\n"))))
}

func (s *server) makeFolder() (err error) {
	if s.dir, err = os.MkdirTemp("", "lanes-index-postgres-"); err != nil || os.Geteuid() != 0 {
		return err
	}
	account, err := user.Lookup("postgres")
	if err != nil {
		if account, err = user.Lookup("nobody"); err != nil {
			return err
		}
	}
	uid, _ := strconv.ParseUint(account.Uid, 10, 32)
	gid, _ := strconv.ParseUint(account.Gid, 10, 32)
	s.account = &syscall.Credential{Uid: uint32(uid), Gid: uint32(gid)}
	return os.Chown(s.dir, int(uid), int(gid))
}

// file's failure shows when the program that needs the file starts.
func (s *server) file(name, text string) string {
	path := filepath.Join(s.dir, name)
	_ = os.WriteFile(path, []byte(text), 0o644) // the folder is private
	return path
}

func (s *server) command(program string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(context.Background(), program, args...)
	cmd.Dir, cmd.Env, cmd.SysProcAttr = s.dir, []string{"LC_ALL=C"}, &syscall.SysProcAttr{Credential: s.account}
	if log, err := os.OpenFile(filepath.Join(s.dir, "log"), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600); err == nil {
		cmd.Stdout, cmd.Stderr = log, log
	}
	return cmd
}

func (s *server) failed(what string, cause error) error {
	log, _ := os.ReadFile(filepath.Join(s.dir, "log"))
	return fmt.Errorf("%s: %w\n%s", what, cause, log)
}

// listen starts a server on a free loopback port, and waits until it takes logins.
func (s *server) listen(command func(port string) *exec.Cmd) (address string, err error) {
	listener, err := listenOnLoopback()
	if err != nil {
		return "", err
	}
	address = listener.Addr().String()
	_ = listener.Close()
	_, port, _ := net.SplitHostPort(address)
	cmd := command(port)
	if err := cmd.Start(); err != nil {
		return "", err
	}
	s.running = append(s.running, cmd)
	ctx := context.Background()
	for start := time.Now(); time.Since(start) < time.Minute; time.Sleep(20 * time.Millisecond) {
		var conn *pgconn.PgConn
		if conn, err = pgconn.Connect(ctx, adminURL(address)); err == nil {
			return address, conn.Close(ctx)
		}
	}
	return "", s.failed(cmd.Path, err)
}

func listenOnLoopback() (net.Listener, error) {
	return new(net.ListenConfig).Listen(context.Background(), "tcp", "127.0.0.1:0")
}

func (s *server) halt() {
	for _, cmd := range slices.Backward(s.running) {
		_ = cmd.Process.Signal(syscall.SIGQUIT) // both programs stop at once on this
		_ = cmd.Wait()
	}
	s.running = nil
}

// OnItsOwnServer is New, for a test that changes the server itself.
func OnItsOwnServer(t testing.TB) *Estate {
	t.Helper()
	sharedServer(t) // which skips if there is no Postgres
	own, e := &server{}, New(t, config.SQLite)
	t.Cleanup(own.stop)
	Must(t, own.start())
	e.Store = postgresStore(t, own)
	e.Configure(e.Store.Settings())
	return e
}

// RestartAsStandby takes an estate that is on its own server.
func (e *Estate) RestartAsStandby() {
	e.t.Helper()
	e.Store.server.file("data/standby.signal", "")
	e.RestartPostgres()
}

// TrustEveryLogin has an estate's own server ask for no password.
func (e *Estate) TrustEveryLogin() {
	e.t.Helper()
	e.Store.server.file("data/pg_hba.conf", "host all all 127.0.0.1/32 trust\n")
	e.RestartPostgres()
}

// RestartPostgres stops an estate's own server as a crash would, and starts it again, at an address that the configuration then has.
func (e *Estate) RestartPostgres() {
	e.t.Helper()
	own := e.Store.server
	own.halt()
	bin, err := findBinaries()
	Must(e.t, errors.Join(err, own.serve(bin)))
	e.Store.Address, e.Store.Server = own.clientAddress, own.address
	e.Configure(e.Store.Settings())
}
func (s *server) stop() {
	s.halt()
	if s.dir != "" {
		_ = os.RemoveAll(s.dir)
	}
}

// StartPostgres starts a scratch server for a program that is not a test. It returns the administrator's URL.
func StartPostgres() (url string, stop func(), err error) {
	var s server
	if err := s.start(); err != nil {
		s.stop()
		return "", nil, err
	}
	return adminURL(s.address), s.stop, nil
}

func adminURL(address string) string {
	return "postgres://postgres:" + Password + "@" + address + "/postgres?sslmode=disable"
}

// PostgresProgram is the path of a program that comes with the test server.
func PostgresProgram(t testing.TB, name string) string {
	t.Helper()
	bin, err := findBinaries()
	Must(t, err)
	initdb, err := filepath.EvalSymlinks(filepath.Join(bin, "initdb")) // only a few of them may be linked into PATH
	Must(t, err)
	return filepath.Join(filepath.Dir(initdb), name)
}
