package record

import (
	"reflect"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"
)

// If a row's content method left a column out of the digest, a change to that column would never be written.
func TestEveryColumnChangesTheDigest(t *testing.T) {
	for table := range reflect.TypeFor[Set]().Fields() {
		row := table.Type.Elem()
		seen := map[string]string{}
		checkDigestIsNew := func(what string, column []int, value reflect.Value) {
			var set Set
			rows := reflect.MakeSlice(table.Type, 1, 1)
			if reflect.ValueOf(&set).Elem().FieldByIndex(table.Index).Set(rows); column != nil {
				rows.Index(0).FieldByIndex(column).Set(value)
			}
			stored := Digests{}
			stored.AddRows(NewDiff(Digests{}, WriteStamp{}).Changed(set))
			var sum string
			for _, ids := range stored {
				sum = ids[""].String()
			}
			if other, ok := seen[sum]; ok {
				t.Errorf("%s: %s has the digest of %s", row.Name(), what, other)
			}
			seen[sum] = what
		}
		checkDigestIsNew("a row of NULLs", nil, reflect.Value{})
		for column := range row.Fields() {
			if column.Type.Kind() == reflect.Pointer && (column.Name != "Provenance" || row.Name() == "Worktree") {
				checkDigestIsNew("an empty "+column.Name, column.Index, reflect.New(column.Type.Elem()))
			}
		}
	}
}

func TestDiff(t *testing.T) {
	notes := func(raws ...string) (set Set) {
		for _, raw := range raws {
			set.RegisterNotes = append(set.RegisterNotes, RegisterNote{RecordID: raw[:1], Raw: &raw})
		}
		return set
	}
	stored := Digests{}
	stored.AddRows(NewDiff(Digests{}, WriteStamp{}).Changed(notes("1 kept", "2 old", "3 gone")))
	diff := NewDiff(stored, WriteStamp{Source: "s", Commit: "c"})
	changed := diff.Changed(notes("1 kept", "2 new", "4 added")).RegisterNotes
	gone, counts := diff.Finish()
	if len(changed) != 2 || *changed[0].Raw != "2 new" || *changed[1].Provenance != "c" ||
		!slices.Equal(gone[RegisterNotes], []string{"3"}) || counts[RegisterNotes] != (Counts{1, 2, 1}) {
		t.Errorf("changed %+v, gone %v, counts %v", changed, gone, counts)
	}
}

func TestLongIDsAreShortenedAndStayDistinct(t *testing.T) {
	fits, long := strings.Repeat("x", 1000), "x"+strings.Repeat("é", 500)
	if a, b := ID(long+"a"), ID(long+"b"); ID(fits) != fits || a == b || len(a) > 1000 || !utf8.ValidString(a) {
		t.Errorf("got %q and %q", a, b)
	}
}
