package storetest

import (
	"errors"
	"fmt"
	"os"
	"reflect"
	"testing"

	"github.com/google/go-cmp/cmp"

	"lanes-index/internal/record"
	"lanes-index/internal/store"
	"lanes-index/internal/store/driver"
	"lanes-index/internal/store/migrate"
	"lanes-index/internal/testbed"
)

func TestMain(m *testing.M) { os.Exit(testbed.Suite{M: m}.Run()) }

func migrateTo(t *testing.T, e *testbed.Estate, schema int64) *store.Store {
	t.Helper()
	s, err := store.Open(t.Context(), e.Config(), store.Options{Access: driver.AsWriter})
	testbed.Must(t, err)
	t.Cleanup(s.Close)
	_, err = s.Migrate(t.Context(), migrate.Goal{Schema: schema, CheckViews: true, ByPerson: true})
	testbed.Must(t, err)
	return s
}

// rowsForEveryTable returns a set with the given number of rows in every table, and a different value in every column.
func rowsForEveryTable(rows int) (set record.Set) {
	for _, table := range reflect.ValueOf(&set).Elem().Fields() {
		table.Set(reflect.MakeSlice(table.Type(), rows, rows))
		for i := range rows {
			for field, column := range table.Index(i).Fields() {
				if column.Kind() == reflect.Pointer {
					column.Set(reflect.New(field.Type.Elem()))
					column = column.Elem()
				}
				if column.CanInt() {
					column.SetInt(1<<40 + int64(field.Index[0]))
				} else {
					column.SetString(fmt.Sprintf("%s'%04d", field.Name, i))
				}
			}
		}
	}
	return record.NewDiff(record.Digests{}, record.WriteStamp{Source: testbed.Source}).Changed(set)
}

func provenanceAt(commit string) store.NextProvenance {
	return store.NextProvenance{WriteStamp: record.WriteStamp{Source: testbed.Source, Commit: commit}}
}

func checkpointOf(t *testing.T, s *store.Store) store.Checkpoint {
	t.Helper()
	found, err := s.Checkpoint(t.Context(), testbed.Source)
	testbed.Must(t, err)
	return found
}

func commitWrite(t *testing.T, s *store.Store, commit string, rows record.Set, gone map[record.Table][]string) {
	t.Helper()
	w, err := s.Begin(t.Context(), checkpointOf(t, s), provenanceAt(commit))
	testbed.Must(t, err)
	testbed.Must(t, errors.Join(w.Put(t.Context(), rows), w.Commit(t.Context(), gone, "")))
}

// sqlc can generate wrong code without any warning, so each table's queries run against the real engine.
func TestEveryTableGivesBackWhatWasPut(t *testing.T) {
	t.Parallel()
	testbed.EachStore(t, func(t *testing.T, e *testbed.Estate) {
		// This is more rows than a page holds on SQLite, and enough rows for Postgres to use COPY.
		const many = 1001
		s, last := migrateTo(t, e, record.Schema), map[record.Table][]string{}
		for _, table := range record.Tables {
			last[table] = []string{fmt.Sprintf("RecordID'%04d", many-1)}
		}
		for _, step := range []struct {
			put, left int
			gone      map[record.Table][]string
		}{{3, 3, nil}, {many, many, nil}, {0, many - 1, last}} {
			commitWrite(t, s, "commit", rowsForEveryTable(step.put), step.gone)
			got, err := s.Rows(t.Context(), testbed.Source, record.Tables...)
			testbed.Must(t, err)
			if want := rowsForEveryTable(step.left); !reflect.DeepEqual(want, got) {
				t.Fatalf("%d rows put (-want +got):\n%.3000s", step.put, cmp.Diff(want, got))
			}
		}
	})
}

func TestSwapFailsOnceAnotherWriteHasCommitted(t *testing.T) {
	t.Parallel()
	testbed.EachStore(t, func(t *testing.T, e *testbed.Estate) {
		winner, loser := migrateTo(t, e, record.Schema), migrateTo(t, e, record.Schema)
		// The last commit is repeated, because a reconcile writes without changing the commit.
		for _, commit := range []string{"first", "second", "second"} {
			read := checkpointOf(t, loser)
			commitWrite(t, winner, commit, record.Set{}, nil)
			_, err := loser.Begin(t.Context(), read, provenanceAt("stale"))
			if !errors.Is(err, store.ErrSourceChanged) || e.Store.IndexedCommit() != commit {
				t.Fatalf("after %s: got %v, and the provenance is %s", commit, err, e.Store.IndexedCommit())
			}
		}
	})
}

func TestSwapFailsOnceTheSchemaHasChanged(t *testing.T) {
	t.Parallel()
	testbed.EachStore(t, func(t *testing.T, e *testbed.Estate) {
		s := migrateTo(t, e, record.Schema)
		commitWrite(t, s, "first", record.Set{}, nil)
		read := checkpointOf(t, s)
		for _, schema := range []int{record.Schema + 1, record.Schema - 1} {
			e.Store.Exec(fmt.Sprint("UPDATE schema_version SET version = ", schema))
			if _, err := s.Begin(t.Context(), read, provenanceAt("second")); !errors.Is(err, store.ErrSourceChanged) {
				t.Fatalf("at schema %d: got %v", schema, err)
			}
		}
	})
}

func TestProvenanceMovedByAnotherProgramIsNotCurrent(t *testing.T) {
	t.Parallel()
	testbed.EachStore(t, func(t *testing.T, e *testbed.Estate) {
		s := migrateTo(t, e, record.Schema)
		commitWrite(t, s, "first", record.Set{}, nil)
		before := checkpointOf(t, s)
		e.Store.Exec("UPDATE provenance SET commit_sha = 'second'")
		if after := checkpointOf(t, s); !before.Current || after.Current {
			t.Errorf("before: %+v; after: %+v", before, after)
		}
	})
}
