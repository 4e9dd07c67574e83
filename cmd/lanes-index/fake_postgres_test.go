package main

import (
	"bytes"
	"net"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5/pgproto3"
	"github.com/jackc/pgx/v5/pgtype"

	"lanes-index/internal/config"
	"lanes-index/internal/testbed"
)

// serverThatHangsUp returns the address of a server that closes each connection at once.
func serverThatHangsUp(t *testing.T) string {
	t.Helper()
	return testbed.Serve(t, func(net.Conn) {})
}

// fakePostgres speaks enough of the wire protocol to test how refusals are reported, on a machine with no Postgres. Its
// errors carry the fields that Postgres 15 sends.
type fakePostgres struct {
	loginError *pgproto3.ErrorResponse
	// catalog holds the rows that answer the Catalog query, each with its values separated by commas.
	catalog []string
	// tableError is the answer to every statement that reads schema_version.
	tableError *pgproto3.ErrorResponse
}

func (f fakePostgres) serve(conn net.Conn) {
	wire := pgproto3.NewBackend(conn, conn)
	if _, err := wire.ReceiveStartupMessage(); err != nil {
		return
	}
	if f.loginError != nil {
		wire.Send(f.loginError)
		_ = wire.Flush()
		return
	}
	wire.Send(&pgproto3.AuthenticationOk{})
	wire.Send(&pgproto3.ReadyForQuery{TxStatus: 'I'})
	for failed := false; wire.Flush() == nil; {
		message, err := wire.Receive()
		if err != nil {
			return
		}
		switch message := message.(type) {
		case *pgproto3.Parse:
			// A real server skips the rest of a batch that has failed.
			failed = failed || !f.answer(wire, message.Query)
		case *pgproto3.Sync:
			failed = false
			wire.Send(&pgproto3.ReadyForQuery{TxStatus: 'I'})
		}
	}
}

func (f fakePostgres) answer(wire *pgproto3.Backend, statement string) (ok bool) {
	if strings.Contains(statement, "FROM schema_version") {
		wire.Send(f.tableError)
		return false
	}
	wire.Send(&pgproto3.ParseComplete{})
	wire.Send(&pgproto3.BindComplete{})
	var columnTypes string
	var rows []string
	if strings.HasPrefix(statement, "-- name: Catalog ") {
		columnTypes, rows = "ttbbbbtbbttbt", f.catalog
	} else if strings.HasPrefix(statement, "-- name: RoleExists ") {
		columnTypes, rows = "b", []string{"t"}
	}
	if columnTypes != "" {
		var columns pgproto3.RowDescription
		for _, kind := range columnTypes {
			oid := uint32(pgtype.TextOID)
			if kind == 'b' {
				oid = pgtype.BoolOID
			}
			columns.Fields = append(columns.Fields, pgproto3.FieldDescription{Name: []byte("column"), DataTypeOID: oid})
		}
		wire.Send(&columns)
		for _, row := range rows {
			wire.Send(&pgproto3.DataRow{Values: bytes.Split([]byte(row), []byte(","))})
		}
	} else {
		wire.Send(&pgproto3.NoData{})
	}
	wire.Send(&pgproto3.CommandComplete{CommandTag: []byte("SELECT 1")})
	return true
}

func TestFailuresAreNamedWithoutAServer(t *testing.T) {
	t.Parallel()
	const (
		noSchema = "role,qa,f,f,f,f,,t,f,role,table,f,"
		noUsage  = "role,qa,f,t,f,f,,t,f,role,table,f,"
		noCreate = "role,qa,f,t,t,f,,t,f,role,table,f,"
		hasTable = "role,qa,f,t,t,t,schema_version,t,t,role,table,f,"
	)
	// The messages are in German, because only the SQLSTATE code may decide how an error is treated.
	dropped := &pgproto3.ErrorResponse{
		Severity: "FEHLER", SeverityUnlocalized: "ERROR", Code: "42P01", Message: "Relation »schema_version« existiert nicht",
		Position: 100, File: "parse_relation.c", Routine: "parserOpenTable",
	}
	denied := &pgproto3.ErrorResponse{
		Severity: "FEHLER", SeverityUnlocalized: "ERROR", Code: "42501", Message: "keine Berechtigung für Tabelle schema_version",
		File: "aclchk.c", Routine: "aclcheck_error",
	}
	wrongPassword := &pgproto3.ErrorResponse{
		Severity: "FATAL", SeverityUnlocalized: "FATAL", Code: "28P01", Message: "Passwort-Authentifizierung fehlgeschlagen",
		File: "auth.c", Routine: "auth_failed",
	}
	e := testbed.New(t, config.SQLite)
	for _, test := range []struct {
		server  fakePostgres
		command string
		exit    int
		says    string
	}{
		{fakePostgres{catalog: []string{noSchema}}, "export --out .", 3, "wiped: postgres schema lanes_index is absent"},
		{fakePostgres{catalog: []string{hasTable}, tableError: dropped}, "export --out .", 3, "wiped: Postgres at"},
		{fakePostgres{catalog: []string{noUsage}}, "export --out .", 2, "GRANT USAGE ON SCHEMA lanes_index TO role;"},
		{fakePostgres{catalog: []string{hasTable}, tableError: denied}, "export --out .", 2, "GRANT SELECT ON ALL TABLES IN SCHEMA lanes_index TO role;"},
		{fakePostgres{loginError: wrongPassword}, "export --out .", 3, "(SQLSTATE 28P01); correct the password"},
		{fakePostgres{catalog: []string{noSchema}}, "sync", 2, "role role in database qa lacks CREATE on the database"},
		{fakePostgres{catalog: []string{noCreate}}, "migrate", 2, "GRANT CREATE ON SCHEMA lanes_index TO role;"},
	} {
		e.Configure(postgresSettings(testbed.Serve(t, test.server.serve)))
		e.Expect(test.exit, test.says, strings.Fields(test.command)...)
	}
}
