package derive

import (
	"encoding/json"
	"strings"

	"lanes-index/internal/register"
)

// fieldsJSON returns a payload's fields as a JSON object, in the order that they were written. For example, "home
// acme/kiln; dir /w" gives {"home":"acme/kiln","dir":"/w"}. A repeated name keeps its first value.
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
		out = appendJSONString(append(appendJSONString(out, name), ':'), value)
	}
	return string(append(out, '}'))
}

func listJSON(items []string) *string {
	out := []byte{'['}
	for i, item := range items {
		if i > 0 {
			out = append(out, ',')
		}
		out = appendJSONString(out, item)
	}
	return new(string(append(out, ']')))
}

// appendJSONString appends sanitized text as a JSON string. It avoids json.Marshal for text that needs no escaping,
// which is nearly all text.
func appendJSONString(out []byte, text string) []byte {
	if !strings.ContainsFunc(text, func(r rune) bool { return r < ' ' || r == '"' || r == '\\' }) {
		return append(append(append(out, '"'), text...), '"')
	}
	quoted, _ := json.Marshal(text) // Marshalling a string cannot fail.
	return append(out, quoted...)
}
