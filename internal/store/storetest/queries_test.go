package storetest

import (
	"reflect"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"lanes-index/db"
	"lanes-index/internal/config"
	"lanes-index/internal/record"
	"lanes-index/internal/store/driver"
	"lanes-index/internal/store/postgres"
	"lanes-index/internal/store/sqlite"
	"lanes-index/internal/testbed"
)

func connect(t *testing.T, e *testbed.Estate) driver.Conn {
	t.Helper()
	cfg := e.Config()
	conn, err := sqlite.Open(t.Context(), cfg.SQLite, driver.AsWriter)
	if cfg.Store == config.Postgres {
		conn.Close()
		conn, err = postgres.Open(t.Context(), cfg, driver.AsWriter)
	}
	testbed.Must(t, err)
	t.Cleanup(conn.Close)
	return conn
}

// runEveryQuery finds the queries by reflection, so that a new one cannot be left out. It returns what each yielded.
func runEveryQuery(t *testing.T, engine string) map[string]int64 {
	t.Helper()
	e := testbed.New(t, engine)
	// Its name is a list too, so that it can be the value of every text parameter.
	const source = `[1]`
	rows := record.NewDiff(record.Digests{}, record.Stamp{Source: source}).Changed(fullSet(3))
	migrateTo(t, e, record.Schema)
	conn := connect(t, e)
	yielded := map[string]int64{}
	for method := range reflect.TypeFor[db.Queries]().Methods() {
		if method.Name == "Put" {
			continue
		}
		arguments := []reflect.Value{reflect.ValueOf(t.Context())}
		for i := 1; i < method.Type.NumIn(); i++ {
			argument := reflect.New(method.Type.In(i)).Elem()
			if argument.Kind() == reflect.String {
				argument.SetString(source)
			} else if argument.CanInt() {
				argument.SetInt(2)
			}
			arguments = append(arguments, argument)
		}
		testbed.Must(t, conn.Begin(t.Context(), driver.Exclusive))
		testbed.Must(t, conn.Put(t.Context(), source, &rows))
		results := reflect.ValueOf(conn).MethodByName(method.Name).Call(arguments)
		// Postgres holds back a statement that has no result, until the next.
		_, sent := conn.ListProvenance(t.Context())
		if failure := results[len(results)-1]; !failure.IsNil() || sent != nil {
			t.Errorf("%s on %s: %v %v", method.Name, engine, failure, sent)
		}
		conn.Rollback()
		if first := results[0]; first.Kind() == reflect.Slice {
			yielded[method.Name] = int64(first.Len())
		} else if first.CanInt() {
			yielded[method.Name] = first.Int()
		}
	}
	return yielded
}

func TestEveryQueryRunsAlikeOnBothEngines(t *testing.T) {
	t.Parallel()
	onSQLite, onPostgres := runEveryQuery(t, config.SQLite), runEveryQuery(t, config.Postgres)
	if onSQLite["RecordIDs"] != int64(3*len(record.Tables)) {
		t.Errorf("RecordIDs found %d rows, so the queries ran on too little", onSQLite["RecordIDs"])
	}
	for name := range onSQLite {
		// The engines collate the id from which a page starts differently. Another test reads every page.
		if strings.HasPrefix(name, "Page") {
			onPostgres[name] = onSQLite[name]
		}
	}
	if diff := cmp.Diff(onSQLite, onPostgres); diff != "" {
		t.Errorf("(-sqlite +postgres):\n%s", diff)
	}
}

func TestStatementOutsideATransactionIsSentAtOnce(t *testing.T) {
	t.Parallel()
	testbed.EachStore(t, func(t *testing.T, e *testbed.Estate) {
		migrateTo(t, e, record.Schema)
		testbed.Must(t, connect(t, e).DeleteSchemaVersion(t.Context()))
		if rows := e.Store.Text("SELECT count(*) FROM schema_version"); rows != "0" {
			t.Errorf("the statement reported success, and left %s row", rows)
		}
	})
}
