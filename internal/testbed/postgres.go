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

// postgresServer is a throwaway Postgres server, usually shared by one test process. Each test gets a database in it.
type postgresServer struct {
	dir string
	// account is the user to run as when we are root, since Postgres refuses to run as root. Otherwise it is nil.
	account                *syscall.Credential
	address, clientAddress string
	running                []*exec.Cmd
	databaseCount          atomic.Int64
}

var (
	sharedPostgres      postgresServer
	startSharedPostgres = sync.OnceValue(sharedPostgres.start)
	errNoPostgres       = errors.New("install the Postgres server (`apt-get install postgresql` or `brew install postgresql`), " +
		"or set LANES_TEST_POSTGRES to the folder that holds initdb")
)

// sharedServer returns the process's Postgres server, which it starts on first use. It skips the test if Postgres is
// not installed.
func sharedServer(t testing.TB) *postgresServer {
	t.Helper()
	if err := startSharedPostgres(); errors.Is(err, errNoPostgres) {
		Skip(t, err.Error())
	} else {
		Must(t, err)
	}
	return &sharedPostgres
}

// Suite runs a package's tests and then stops the shared Postgres server, if a test started it.
type Suite struct{ *testing.M }

// Run runs the tests, stops the server, and returns the exit code.
func (s Suite) Run() int {
	defer sharedPostgres.stopAndRemove()
	return s.M.Run()
}

func findPostgresBinDir() (string, error) {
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

func (s *postgresServer) start() error {
	bin, err := findPostgresBinDir()
	if err != nil {
		return err
	}
	if err := s.makeFolder(); err != nil {
		return err
	}
	data := filepath.Join(s.dir, "data")
	initdb := func(locale ...string) error {
		return s.command(filepath.Join(bin, "initdb"), append(locale, "--pgdata", data, "--username=postgres", "--encoding=UTF8",
			"--locale=C", "--no-sync", "--auth=scram-sha-256", "--pwfile", s.writeFile("password", Password))...).Run()
	}
	// A collation that is not byte order exposes queries that rely on byte order. Not every build of Postgres has ICU,
	// so there is a fallback.
	if initdb("--locale-provider=icu", "--icu-locale=en-US") != nil {
		if err := initdb(); err != nil {
			return s.errorWithLog("initdb", err)
		}
	}
	return s.launch(bin)
}

// launch runs Postgres on the data folder, with pgbouncer in front if LANES_TEST_PGBOUNCER is set.
func (s *postgresServer) launch(bin string) (err error) {
	durable := "off" // Tests need no fsync, but a benchmark must pay for it as a real server does.
	if benchmarks := flag.Lookup("test.bench"); benchmarks != nil && benchmarks.Value.String() != "" {
		durable = "on"
	}
	s.address, err = s.startOnFreePort(func(port string) *exec.Cmd {
		return s.command(filepath.Join(bin, "postgres"), "-D", filepath.Join(s.dir, "data"), "-p", port, "-c", "listen_addresses=127.0.0.1",
			"-c", "unix_socket_directories=", "-c", "max_connections=200", "-c", "fsync="+durable, "-c", "full_page_writes="+durable)
	})
	if s.clientAddress = s.address; err == nil && os.Getenv("LANES_TEST_PGBOUNCER") != "" {
		s.clientAddress, err = s.startOnFreePort(s.pgbouncerCommand)
	}
	return err
}

func (s *postgresServer) pgbouncerCommand(port string) *exec.Cmd {
	_, serverPort, _ := net.SplitHostPort(s.address)
	return s.command(os.Getenv("LANES_TEST_PGBOUNCER"), s.writeFile("pgbouncer.ini", fmt.Sprintf(`[databases]
* = host=127.0.0.1 port=%s auth_user=postgres
[pgbouncer]
listen_addr = 127.0.0.1
listen_port = %s
unix_socket_dir =
pool_mode = transaction
server_idle_timeout = 2
auth_type = scram-sha-256
auth_file = %s
`, serverPort, port, s.writeFile("users", `"postgres" "`+Password+`"`+"\n"))))
}

func (s *postgresServer) makeFolder() (err error) {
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

// writeFile writes a file in the server's folder, and returns its path. It ignores a failure, which shows later, when
// the program that needs the file starts.
func (s *postgresServer) writeFile(name, text string) string {
	path := filepath.Join(s.dir, name)
	_ = os.WriteFile(path, []byte(text), 0o644) // Others cannot read the file, since the folder is private.
	return path
}

func (s *postgresServer) command(program string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(context.Background(), program, args...)
	cmd.Dir, cmd.Env, cmd.SysProcAttr = s.dir, []string{"LC_ALL=C"}, &syscall.SysProcAttr{Credential: s.account}
	if log, err := os.OpenFile(filepath.Join(s.dir, "log"), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600); err == nil {
		cmd.Stdout, cmd.Stderr = log, log
	}
	return cmd
}

func (s *postgresServer) errorWithLog(what string, cause error) error {
	log, _ := os.ReadFile(filepath.Join(s.dir, "log"))
	return fmt.Errorf("%s: %w\n%s", what, cause, log)
}

// startOnFreePort starts a server on a free loopback port, and waits until it accepts logins.
func (s *postgresServer) startOnFreePort(command func(port string) *exec.Cmd) (address string, err error) {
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
	return "", s.errorWithLog(cmd.Path, err)
}

func listenOnLoopback() (net.Listener, error) {
	return new(net.ListenConfig).Listen(context.Background(), "tcp", "127.0.0.1:0")
}

func (s *postgresServer) stopProcesses() {
	for _, cmd := range slices.Backward(s.running) {
		_ = cmd.Process.Signal(syscall.SIGQUIT) // Postgres and pgbouncer both stop at once on SIGQUIT.
		_ = cmd.Wait()
	}
	s.running = nil
}

// NewWithOwnPostgres is like New with a Postgres server that no other test uses, for a test that changes the server
// itself.
func NewWithOwnPostgres(t testing.TB) *Estate {
	t.Helper()
	sharedServer(t) // This skips the test if Postgres is not installed.
	private, e := &postgresServer{}, New(t, config.SQLite)
	t.Cleanup(private.stopAndRemove)
	Must(t, private.start())
	e.Store = newPostgresStore(t, private)
	e.Configure(e.Store.Settings())
	return e
}

// RestartAsStandby restarts Postgres as a read-only standby. The estate must come from NewWithOwnPostgres.
func (e *Estate) RestartAsStandby() {
	e.t.Helper()
	e.Store.server.writeFile("data/standby.signal", "")
	e.RestartPostgres()
}

// TrustEveryLogin restarts Postgres so that it asks for no password. The estate must come from NewWithOwnPostgres.
func (e *Estate) TrustEveryLogin() {
	e.t.Helper()
	e.Store.server.writeFile("data/pg_hba.conf", "host all all 127.0.0.1/32 trust\n")
	e.RestartPostgres()
}

// RestartPostgres stops Postgres as a crash would, starts it at a new address, and puts that address in the
// configuration. The estate must come from NewWithOwnPostgres.
func (e *Estate) RestartPostgres() {
	e.t.Helper()
	server := e.Store.server
	server.stopProcesses()
	bin, err := findPostgresBinDir()
	Must(e.t, errors.Join(err, server.launch(bin)))
	e.Store.Address, e.Store.Server = server.clientAddress, server.address
	e.Configure(e.Store.Settings())
}
func (s *postgresServer) stopAndRemove() {
	s.stopProcesses()
	if s.dir != "" {
		_ = os.RemoveAll(s.dir)
	}
}

// StartPostgres starts a scratch server for a program that is not a test. It returns the administrator's URL.
func StartPostgres() (url string, stop func(), err error) {
	var s postgresServer
	if err := s.start(); err != nil {
		s.stopAndRemove()
		return "", nil, err
	}
	return adminURL(s.address), s.stopAndRemove, nil
}

func adminURL(address string) string {
	return "postgres://postgres:" + Password + "@" + address + "/postgres?sslmode=disable"
}

// PostgresProgramPath returns the path of a program that comes with the Postgres server, such as pg_dump.
func PostgresProgramPath(t testing.TB, name string) string {
	t.Helper()
	bin, err := findPostgresBinDir()
	Must(t, err)
	// PATH may have links to only a few of the programs, so follow the link to their real folder.
	initdb, err := filepath.EvalSymlinks(filepath.Join(bin, "initdb"))
	Must(t, err)
	return filepath.Join(filepath.Dir(initdb), name)
}
