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

// Kind is a category of failure. Its values are part of the command-line contract: other programs match these words.
type Kind string

// These are the kinds of failure.
const (
	Missing       Kind = "missing"        // The SQLite file does not exist.
	Wiped         Kind = "wiped"          // The schema, a table, the version row or the provenance is missing.
	Unreachable   Kind = "unreachable"    // The store did not answer, or is corrupt.
	UnknownSchema Kind = "unknown-schema" // The store's schema is not the one that this binary uses.
	Refused       Kind = "refused"        // The configuration is wrong, or a privilege is missing.
	Unread        Kind = "unread"         // The sources could not be read.
	Off           Kind = "off"            // The user has set LANES_INDEX=off.

	// BadInput and NotFound mean that the question was at fault, and not the index.
	BadInput Kind = "bad-input"
	NotFound Kind = "not-found"
)

// kindedError is an error with a Kind attached.
type kindedError struct {
	error
	kind Kind
}

func (e kindedError) Unwrap() error { return e.error }

// Errorf is fmt.Errorf with the kind attached.
func (k Kind) Errorf(format string, args ...any) error {
	return kindedError{fmt.Errorf(format, args...), k}
}

// KindOf returns the outermost kind in err's chain, or Unreachable if it has none.
func KindOf(err error) Kind {
	if e, ok := errors.AsType[kindedError](err); ok {
		return e.kind
	}
	return Unreachable
}

// HasKind reports whether err was given a kind.
func HasKind(err error) bool {
	_, ok := errors.AsType[kindedError](err)
	return ok
}

// WithKindPrefix wraps err so that it reads "<kind>: <cause>". An error that already starts with its kind is returned
// unchanged. Some errors are worded that way because a sync prints them without calling this function.
func WithKindPrefix(err error) error {
	label := string(KindOf(err)) + ": "
	if strings.HasPrefix(err.Error(), label) {
		return err
	}
	return fmt.Errorf("%s%w", label, err)
}
