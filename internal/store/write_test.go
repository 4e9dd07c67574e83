package store

import (
	"errors"
	"fmt"
	"reflect"
	"testing"

	"github.com/google/go-cmp/cmp"

	"lanes-index/internal/record"
	"lanes-index/internal/testbed"
)

// fullSet has rows in every table, and a different value in every column.
func fullSet(rows int) (set record.Set) {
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
	return record.NewDiff(record.Digests{}, record.Stamp{Source: testbed.Source}).Changed(set)
}

func advanceTo(commit string) Advance {
	return Advance{Stamp: record.Stamp{Source: testbed.Source, Commit: commit}}
}

// sqlc can generate wrong code without a word, so each table's queries run against the real engine.
func TestEveryTableGivesBackWhatWasPut(t *testing.T) {
	t.Parallel()
	testbed.EachStore(t, func(t *testing.T, e *testbed.Estate) {
		ctx, s := t.Context(), migrateTo(t, e, record.Schema)
		s.q.pageSize = 100
		tables := append(record.TablesOf(record.RegisterSource), record.Worktrees)
		for _, step := range []struct{ put, remove, left int }{{3, 0, 3}, {fewRows + 1, 0, fewRows + 1}, {0, 1, fewRows}} {
			gone := map[record.Table][]string{}
			for _, table := range tables[:step.remove*len(tables)] {
				gone[table] = []string{fmt.Sprintf("RecordID'%04d", fewRows)}
			}
			state, err := s.State(ctx, testbed.Source)
			testbed.Must(t, err)
			write, err := s.Begin(ctx, state, advanceTo("commit"))
			testbed.Must(t, err)
			testbed.Must(t, errors.Join(write.Put(ctx, fullSet(step.put)), write.Commit(ctx, gone)))
			got, err := s.Rows(ctx, testbed.Source, tables...)
			if diff := cmp.Diff(fullSet(step.left), got); diff != "" || err != nil {
				t.Fatalf("%+v: %v (-want +got):\n%.3000s", step, err, diff)
			}
		}
	})
}

func TestSwapFailsOnceAnotherWriteHasCommitted(t *testing.T) {
	t.Parallel()
	testbed.EachStore(t, func(t *testing.T, e *testbed.Estate) {
		ctx, winner, loser := t.Context(), migrateTo(t, e, record.Schema), migrateTo(t, e, record.Schema)
		for _, commit := range []string{"first", "second", "second"} { // a reconcile writes at the same commit
			state, err := loser.State(ctx, testbed.Source)
			testbed.Must(t, err)
			write, err := winner.Begin(ctx, state, advanceTo(commit))
			testbed.Must(t, err)
			testbed.Must(t, write.Commit(ctx, nil))
			if _, err := loser.Begin(ctx, state, advanceTo("stale")); !errors.Is(err, ErrMoved) || e.Store.Indexed() != commit {
				t.Fatalf("after %s: got %v, and the provenance is %s", commit, err, e.Store.Indexed())
			}
		}
	})
}
