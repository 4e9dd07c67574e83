// Package db declares the queries once, for both dialects. Nearly all of this package, and of the packages below it, is
// written by `go generate ./...` from migrations/ and queries/.
package db

//go:generate ../scripts/generate

import "encoding/json"

// List encodes values as a JSON array. Both engines take a list in that form, through a query parameter whose name ends
// in _json.
func List[T string | int64](values []T) string {
	if len(values) == 0 {
		return "[]"
	}
	text, _ := json.Marshal(values) // Encoding strings and numbers cannot fail.
	return string(text)
}
