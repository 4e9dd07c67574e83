// Package db declares the queries once, for both dialects. Nearly all of it, and of the
// packages below it, is written by `go generate ./...` from migrations/ and queries/.
package db

//go:generate ../scripts/generate

import "encoding/json"

// List encodes the values of a parameter whose name ends in _json, which is how both engines take a list.
func List[T string | int64](values []T) string {
	if len(values) == 0 {
		return "[]"
	}
	text, _ := json.Marshal(values) // strings and numbers cannot fail
	return string(text)
}
