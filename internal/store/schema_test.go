package store

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"lanes-index/internal/config"
	"lanes-index/internal/record"
	"lanes-index/internal/testbed"
)

func TestMain(m *testing.M) { os.Exit(testbed.Suite{M: m}.Run()) }

func migrateTo(t *testing.T, e *testbed.Estate, schema int64) *Store {
	t.Helper()
	s, err := Open(t.Context(), e.Config(), AsWriter)
	testbed.Must(t, err)
	t.Cleanup(s.Close)
	_, err = s.Migrate(t.Context(), schema)
	testbed.Must(t, err)
	return s
}

// columns lists each table's columns in order, with what both dialects can say of them.
func columns(s *testbed.Store) []string {
	query := `SELECT table_name, ordinal_position, column_name, data_type = 'text', is_nullable = 'NO'
		FROM information_schema.columns WHERE table_schema = 'lanes_index' AND table_name <> 'goose_db_version'`
	if s.Kind == config.SQLite {
		query = `SELECT m.name, c.cid + 1, c.name, iif(c.type = 'TEXT', 'true', 'false'), iif(c."notnull", 'true', 'false')
			FROM sqlite_master AS m, pragma_table_info(m.name) AS c WHERE m.name NOT IN ('goose_db_version', 'sqlite_sequence')`
	}
	return slices.Sorted(slices.Values(s.Query(query).Lines()))
}

func TestBothDialectsHaveTheSameColumns(t *testing.T) {
	t.Parallel()
	sqlite, postgres := testbed.New(t, config.SQLite), testbed.New(t, config.Postgres)
	for _, schema := range []int64{1, record.Schema, 1} {
		migrateTo(t, sqlite, schema)
		migrateTo(t, postgres, schema)
		if diff := cmp.Diff(columns(sqlite.Store), columns(postgres.Store)); diff != "" || len(columns(sqlite.Store)) < 100 {
			t.Errorf("schema %d (-sqlite +postgres):\n%s", schema, diff)
		}
	}
}

// A relation missing from tablesOf or indexesOf would not be repaired when it is dropped.
func TestMigrationsMakeExactlyTheKnownRelations(t *testing.T) {
	t.Parallel()
	testbed.EachStore(t, func(t *testing.T, e *testbed.Estate) {
		for _, schema := range []int64{1, record.Schema, 1, 0, record.Schema} {
			var want []string
			if schema > 0 {
				want = slices.Sorted(slices.Values(append(tablesOf(schema), indexesOf(schema)...)))
			}
			ours := slices.DeleteFunc(migrateTo(t, e, schema).catalog.relations, func(name string) bool {
				return name == gooseTable || strings.HasPrefix(name, "sqlite_") || strings.HasSuffix(name, "_pkey")
			})
			if diff := cmp.Diff(want, slices.Sorted(slices.Values(ours))); diff != "" {
				t.Errorf("schema %d (-want +got):\n%s", schema, diff)
			}
		}
	})
}
