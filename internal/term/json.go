package term

import (
	"encoding/json"
	"fmt"
	"strings"
)

// JSON writes value as indented JSON.
func JSON[T any](s *Screen, value T) error { return writeJSON(s, value, "  ") }

// JSONLine writes value as JSON on one line.
func JSONLine[T any](s *Screen, value T) error { return writeJSON(s, value, "") }

// writeJSON writes value as JSON, and also escapes the control characters that encoding/json lets through.
func writeJSON[T any](s *Screen, value T, indent string) error {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", indent)
	if err := encoder.Encode(value); err != nil {
		return err
	}
	for _, r := range text.String() {
		if r >= '\x7f' && needsEscape(r) {
			s.writeRaw(fmt.Sprintf(`\u%04x`, r))
		} else {
			_, _ = s.out.WriteRune(r) // Flush reports any write error.
		}
	}
	return nil
}
