package testbed

import (
	"context"
	"database/sql"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	_ "github.com/jackc/pgx/v5/stdlib" // This import and the next register the drivers that Open uses.
	_ "modernc.org/sqlite"

	"lanes-index/internal/config"
)

// Password is the password of every role on a test server. No output of lanes-index may ever contain it.
const Password = "correct-horse-7"

// Store gives a test an administrator's access to a store, without going through the code under test.
type Store struct {
	t    testing.TB
	Kind string
	Path string // Path is set only for SQLite.
	// These fields are set only for Postgres. Address is where lanes-index connects, which may be a pooler. Server is
	// always the address of Postgres itself.
	Address, Server, Database, Writer, Reader, Passfile string
	server                                              *postgresServer
}

func newSQLiteStore(t testing.TB, path string) *Store {
	return &Store{t: t, Kind: config.SQLite, Path: path}
}

// newPostgresStore creates a database, a writer role and a reader role. As in a usual installation, the writer owns an
// empty schema, and has no CREATE privilege on the database.
func newPostgresStore(t testing.TB, server *postgresServer) *Store {
	t.Helper()
	name := fmt.Sprintf("estate_%d", server.databaseCount.Add(1))
	s := &Store{
		t: t, server: server, Kind: config.Postgres, Address: server.clientAddress, Server: server.address,
		Database: "postgres", Writer: name + "_writer", Reader: name + "_reader", Passfile: filepath.Join(t.TempDir(), "passfile"),
	}
	s.Exec(fmt.Sprintf("CREATE ROLE %s LOGIN PASSWORD '%s'; CREATE ROLE %s LOGIN PASSWORD '%[2]s'", s.Writer, Password, s.Reader))
	s.Exec("CREATE DATABASE " + name)
	s.Database = name
	s.createSchema()
	WriteFile(t, s.Passfile, "*:*:*:*:"+Password+"\n")
	return s
}

func (s *Store) createSchema() {
	s.Exec(fmt.Sprintf("CREATE SCHEMA lanes_index AUTHORIZATION %s; GRANT USAGE ON SCHEMA lanes_index TO %s", s.Writer, s.Reader))
}

// Wipe drops every table and view of the store.
func (s *Store) Wipe() {
	s.t.Helper()
	if s.Kind == config.Postgres {
		s.Exec("DROP SCHEMA lanes_index CASCADE")
		s.createSchema()
		return
	}
	s.Exec(s.Text("SELECT 'DROP ' || type || ' ' || name || ';' FROM sqlite_master WHERE type IN ('table', 'view') AND name NOT LIKE 'sqlite_%'"))
}

// Settings returns the text of a lanes-index.conf that points at this store.
func (s *Store) Settings() string { return s.SettingsAt(s.Address) }

// SettingsAt is like Settings, but reaches Postgres through another address, such as a Proxy's.
func (s *Store) SettingsAt(address string) string {
	if s.Kind == config.SQLite {
		return "sqlite=" + s.Path + "\n"
	}
	return fmt.Sprintf("url=postgres://%s@%s/%s?sslmode=disable\nreader_url=postgres://%s@%[2]s/%[3]s?sslmode=disable\npassfile=%[5]s\n",
		s.Writer, address, s.Database, s.Reader, s.Passfile)
}

// URL returns the URL, without a password, with which a role reaches Postgres directly and not through a pooler.
func (s *Store) URL(role string) string {
	return fmt.Sprintf("postgres://%s@%s/%s?sslmode=disable", role, s.Server, s.Database)
}

// Open connects as a Postgres role, or as the administrator if role is empty. The caller must close the database.
func (s *Store) Open(role string) *sql.DB {
	s.t.Helper()
	if role == "" {
		role = "postgres"
	}
	driver, dsn := "pgx", fmt.Sprintf("postgres://%s:%s@%s/%s?sslmode=disable&search_path=lanes_index", role, Password, s.Server, s.Database)
	if s.Kind == config.SQLite {
		Must(s.t, os.MkdirAll(filepath.Dir(s.Path), 0o700))
		driver, dsn = "sqlite", (&url.URL{Scheme: "file", Path: s.Path, RawQuery: "_pragma=busy_timeout(30000)"}).String()
	}
	db, err := sql.Open(driver, dsn)
	Must(s.t, err)
	db.SetMaxOpenConns(1)
	return db
}

// Exec runs statements as the administrator.
func (s *Store) Exec(statements string) {
	s.t.Helper()
	Must(s.t, s.ExecAs("", statements))
}

// ExecAs runs statements as a Postgres role.
func (s *Store) ExecAs(role, statements string) error {
	db := s.Open(role)
	defer db.Close()
	_, err := db.ExecContext(context.Background(), statements)
	return err
}

// Rows is the answer to a query. A nil value is NULL.
type Rows struct {
	Columns []string
	Values  [][]*string
}

// Lines returns one line for each row, with the row's values joined by "|".
func (r Rows) Lines() (lines []string) {
	for _, row := range r.Values {
		cells := make([]string, len(row))
		for i, value := range row {
			if cells[i] = "NULL"; value != nil {
				cells[i] = *value
			}
		}
		lines = append(lines, strings.Join(cells, "|"))
	}
	return lines
}

// Query runs a query as the administrator.
func (s *Store) Query(query string) Rows {
	s.t.Helper()
	db := s.Open("")
	defer db.Close()
	return s.query(db, query)
}

// Text runs a query as the administrator, and returns its rows, one to a line.
func (s *Store) Text(query string) string {
	s.t.Helper()
	return strings.Join(s.Query(query).Lines(), "\n")
}

func (s *Store) query(db *sql.DB, query string) (all Rows) {
	s.t.Helper()
	rows, err := db.QueryContext(context.Background(), query)
	Must(s.t, err)
	defer rows.Close()
	all.Columns, err = rows.Columns()
	Must(s.t, err)
	for rows.Next() {
		row, targets := make([]*string, len(all.Columns)), make([]any, len(all.Columns))
		for i := range row {
			targets[i] = &row[i]
		}
		Must(s.t, rows.Scan(targets...))
		all.Values = append(all.Values, row)
	}
	Must(s.t, rows.Err())
	return all
}

// Relations lists the tables and views, sorted.
func (s *Store) Relations() []string {
	s.t.Helper()
	query := "SELECT table_name FROM information_schema.tables WHERE table_schema = 'lanes_index'"
	if s.Kind == config.SQLite {
		query = "SELECT name FROM sqlite_master WHERE type IN ('table', 'view') AND name NOT LIKE 'sqlite_%'"
	}
	return slices.Sorted(slices.Values(s.Query(query).Lines()))
}

// Dump returns every row of every table and view as sorted lines. The columns named in without show as "-".
func (s *Store) Dump(without ...string) (lines []string) {
	s.t.Helper()
	db := s.Open("")
	defer db.Close()
	for _, table := range s.Relations() {
		if table == "goose_db_version" {
			continue
		}
		rows := s.query(db, "SELECT * FROM "+table)
		for _, row := range rows.Values {
			for i, column := range rows.Columns {
				if slices.Contains(without, column) {
					row[i] = new("-")
				}
			}
		}
		for _, line := range rows.Lines() {
			lines = append(lines, table+": "+line)
		}
	}
	slices.Sort(lines)
	return lines
}

// DumpWithoutWriteDetails is like Dump, but hides the columns that record when and how often rows were written.
func (s *Store) DumpWithoutWriteDetails() []string {
	s.t.Helper()
	return s.Dump("indexed_utc", "applied_utc", "provenance", "revision")
}

// IndexedCommit returns the commit at which the estate's register is indexed, or the empty string before its first
// sync.
func (s *Store) IndexedCommit() string {
	s.t.Helper()
	if _, err := os.Stat(s.Path); s.Path != "" && err != nil || !slices.Contains(s.Relations(), "provenance") {
		return ""
	}
	return s.Text("SELECT commit_sha FROM provenance WHERE source = '" + Source + "'")
}
