// Package fault names the ways in which a question goes unanswered.
//
// A kind is attached where the cause is known and read where the exit code is
// chosen, so nothing in between inspects an error's text.
package fault

import (
	"errors"
	"fmt"
	"strings"
)

// Kind is part of the command-line contract: other programs match these words.
type Kind string

// The kinds of failure.
const (
	Missing       Kind = "missing"        // no SQLite file
	Wiped         Kind = "wiped"          // no schema, table, version row or provenance
	Unreachable   Kind = "unreachable"    // the store did not answer, or is corrupt
	UnknownSchema Kind = "unknown-schema" // the store's schema is not this binary's
	Refused       Kind = "refused"        // configuration or privilege
	Unread        Kind = "unread"         // the source failed
	Off           Kind = "off"            // LANES_INDEX=off

	// These two are about the question, and say nothing against the index.
	BadInput Kind = "bad-input"
	NotFound Kind = "not-found"
)

type kinded struct {
	error
	kind Kind
}

func (e kinded) Unwrap() error { return e.error }

// Errorf is fmt.Errorf with the kind attached.
func (k Kind) Errorf(format string, args ...any) error {
	return kinded{fmt.Errorf(format, args...), k}
}

// KindOf returns the outermost kind in err's chain, or Unreachable if it has none.
func KindOf(err error) Kind {
	if e, ok := errors.AsType[kinded](err); ok {
		return e.kind
	}
	return Unreachable
}

// HasKind reports whether err was given a kind.
func HasKind(err error) bool {
	_, ok := errors.AsType[kinded](err)
	return ok
}

// WithKindPrefix wraps err so that it reads "<kind>: <cause>". Some causes name their kind already, since a sync prints them bare.
func WithKindPrefix(err error) error {
	label := string(KindOf(err)) + ": "
	if strings.HasPrefix(err.Error(), label) {
		return err
	}
	return fmt.Errorf("%s%w", label, err)
}
