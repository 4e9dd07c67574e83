package fault

import (
	"errors"
	"testing"
)

func TestWithKindPrefixNamesTheKindOnce(t *testing.T) {
	for want, err := range map[string]error{
		"wiped: no tables":         Wiped.Errorf("no tables"),
		"unknown-schema: schema 9": UnknownSchema.Errorf("unknown-schema: schema 9"),
		"unreachable: no answer":   errors.New("no answer"),
	} {
		if got := WithKindPrefix(err); got.Error() != want || !errors.Is(got, err) {
			t.Errorf("got %q, want %q around the same error", got, want)
		}
	}
}
