package derive

import (
	"encoding/json"
	"strings"

	"lanes-index/internal/register"
)

// fieldsJSON writes a payload's fields as an object, in the order that they were written.
func fieldsJSON(payload string) string {
	if payload == "" {
		return "{}"
	}
	out := append(make([]byte, 0, len(payload)+32), '{')
	seen := map[string]bool{}
	for name, value := range register.Fields(payload) {
		if seen[name] {
			continue
		}
		seen[name] = true
		if len(seen) > 1 {
			out = append(out, ',')
		}
		out = appendJSON(append(appendJSON(out, name), ':'), value)
	}
	return string(append(out, '}'))
}

func listJSON(items []string) *string {
	out := []byte{'['}
	for i, item := range items {
		if i > 0 {
			out = append(out, ',')
		}
		out = appendJSON(out, item)
	}
	return new(string(append(out, ']')))
}

// appendJSON appends sanitized text as a JSON string. Nearly all of it needs no escape.
func appendJSON(out []byte, text string) []byte {
	if !strings.ContainsFunc(text, func(r rune) bool { return r < ' ' || r == '"' || r == '\\' }) {
		return append(append(append(out, '"'), text...), '"')
	}
	quoted, _ := json.Marshal(text) // a string cannot fail
	return append(out, quoted...)
}
