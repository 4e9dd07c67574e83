package storetest

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"lanes-index/db/catalog"
	"lanes-index/internal/config"
	"lanes-index/internal/record"
	"lanes-index/internal/testbed"
)

// describeColumns returns a sorted line for each column of each table, with what both dialects can say of the column:
// its position, its name, whether it is text and whether it is NOT NULL.
func describeColumns(s *testbed.Store) []string {
	query := `SELECT table_name, ordinal_position, column_name, data_type IN ('text', 'timestamp with time zone'), is_nullable = 'NO'
		FROM information_schema.columns WHERE table_schema = 'lanes_index' AND table_name <> 'goose_db_version'`
	if s.Kind == config.SQLite {
		query = `SELECT m.name, c.cid + 1, c.name, iif(c.type = 'TEXT' OR c.name GLOB '*_at' OR c.name = 'lane', 'true', 'false'), iif(c."notnull", 'true', 'false')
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
		if diff := cmp.Diff(describeColumns(sqlite.Store), describeColumns(postgres.Store)); diff != "" || len(describeColumns(sqlite.Store)) < 100 {
			t.Errorf("schema %d (-sqlite +postgres):\n%s", schema, diff)
		}
	}
}

// describeRelations returns the definitions of all the store's relations as the engine itself gives them, sorted.
func describeRelations(s *testbed.Store) []string {
	query := `SELECT table_name || column_name || data_type || is_nullable || coalesce(collation_name, '')
		FROM information_schema.columns WHERE table_schema = 'lanes_index'
		UNION ALL SELECT indexdef FROM pg_indexes WHERE schemaname = 'lanes_index'
		UNION ALL SELECT definition FROM pg_views WHERE schemaname = 'lanes_index'
		UNION ALL SELECT relname || relreplident::text FROM pg_class WHERE relnamespace = 'lanes_index'::regnamespace`
	if s.Kind == config.SQLite {
		query = "SELECT sql FROM sqlite_master"
	}
	return slices.Sorted(slices.Values(s.Query(query).Lines()))
}

func TestRepairRestoresEachObjectAsTheMigrationsMadeIt(t *testing.T) {
	t.Parallel()
	testbed.EachStore(t, func(t *testing.T, e *testbed.Estate) {
		dialect, cascade := catalog.SQLite, ""
		if e.Store.Kind == config.Postgres {
			dialect, cascade = catalog.Postgres, " CASCADE"
		}
		migrateTo(t, e, record.Schema)
		want := describeRelations(e.Store)
		for _, object := range dialect.At(math.MaxInt64) {
			e.Store.Exec(fmt.Sprint("DROP ", object.Kind, " ", object.Name, cascade))
			migrateTo(t, e, record.Schema).Close()
			if diff := cmp.Diff(want, describeRelations(e.Store)); diff != "" {
				t.Fatalf("after restoring %s (-want +got):\n%s", object.Name, diff)
			}
		}
	})
}

func TestEveryDownGivesTheSchemaBeforeIt(t *testing.T) {
	t.Parallel()
	testbed.EachStore(t, func(t *testing.T, e *testbed.Estate) {
		built := map[int64][]string{}
		for schema := int64(1); schema <= record.Schema; schema++ {
			migrateTo(t, e, schema)
			built[schema] = describeRelations(e.Store)
		}
		for schema := int64(record.Schema - 1); schema >= 1; schema-- {
			migrateTo(t, e, schema)
			if diff := cmp.Diff(built[schema], describeRelations(e.Store)); diff != "" {
				t.Errorf("schema %d (-up +down):\n%s", schema, diff)
			}
		}
	})
}
