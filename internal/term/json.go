package term

import (
	"encoding/json"
	"fmt"
	"strings"
)

// JSON writes value indented.
func JSON[T any](s *Screen, value T) error { return writeJSON(s, value, "  ") }

// JSONLine writes value on one line.
func JSONLine[T any](s *Screen, value T) error { return writeJSON(s, value, "") }

// writeJSON escapes the controls that encoding/json lets through.
func writeJSON[T any](s *Screen, value T, indent string) error {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", indent)
	if err := encoder.Encode(value); err != nil {
		return err
	}
	for _, r := range text.String() {
		if r >= '\x7f' && isHidden(r) {
			s.put(fmt.Sprintf(`\u%04x`, r))
		} else {
			_, _ = s.out.WriteRune(r) // Flush reports it
		}
	}
	return nil
}
