package config

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"strings"

	"lanes-index/internal/register"
)

// settings are a file's values as written.
type settings struct {
	store, sqlite, schema, mode              string
	url, passfile, readerURL, readerPassfile string
	// registerURL is the toolkit's, for a SQL register of its own.
	registerURL string
}

func (s *settings) field(key string) *string {
	switch key {
	case "store":
		return &s.store
	case "sqlite":
		return &s.sqlite
	case "schema":
		return &s.schema
	case "mode":
		return &s.mode
	case "url":
		return &s.url
	case "passfile":
		return &s.passfile
	case "reader_url":
		return &s.readerURL
	case "reader_passfile":
		return &s.readerPassfile
	case "register_url":
		return &s.registerURL
	}
	if key == "render_key" || strings.HasPrefix(key, "register_") {
		return new("") // the toolkit's own
	}
	return nil
}

// parse reads every line that it can, and reports the first that it cannot.
func parse(text string) (settings, error) {
	var s settings
	if strings.Contains(text, "\x00") {
		return s, errors.New("it holds NUL bytes, as a UTF-16 file does; save it as UTF-8")
	}
	var first error
	// Old Mac line ends would otherwise turn the whole file into one value or comment.
	text = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text)
	for line := range register.Lines(text, 1) {
		if err := s.set(strings.TrimSpace(line.Clean())); err != nil {
			first = cmp.Or(first, fmt.Errorf("line %d %w", line.Ordinal, err))
		}
	}
	s.store, s.mode = strings.ToLower(s.store), strings.ToLower(s.mode)
	return s, first
}

func (s *settings) set(line string) error {
	if line == "" || line[0] == '#' {
		return nil
	}
	key, value, found := strings.Cut(line, "=")
	key = strings.ToLower(strings.TrimSpace(key))
	// Anything but a plain word before the = may be a pasted secret, so it is not quoted.
	if !found || !register.IsLaneName(key) {
		return errors.New("is not key=value; correct it, or start it with #")
	}
	field := s.field(key)
	if field == nil {
		named := "a key"
		if strings.Trim(value, "= \t") != "" { // base64 ends in = too
			named = "the key `" + key + "`, which"
		}
		return fmt.Errorf("sets %s lanes-index does not know; the keys are "+
			"store, sqlite, url, passfile, reader_url, reader_passfile and schema", named)
	}
	value = strings.TrimSpace(value)
	*field = unquote(value)
	// It could as well be part of a path, so it is neither dropped nor kept in silence.
	if before, _, commented := strings.Cut(strings.ReplaceAll(value, "\t", " "), " # "); commented && *field == value {
		*field = unquote(strings.TrimSpace(before))
		return fmt.Errorf("has a # after the value of %s; give the comment a line of its own, or quote the value", key)
	}
	return nil
}

func unquote(value string) string {
	if n := len(value); n >= 2 && value[0] == value[n-1] && (value[0] == '"' || value[0] == '\'') {
		return value[1 : n-1]
	}
	return value
}

// carriesPassword recognises user:password@ and a password keyword, in URL or
// keyword form, in any case and however it is percent-encoded.
func carriesPassword(dsn string) bool {
	if dsn == "" {
		return false
	}
	if _, rest, isURL := strings.Cut(dsn, "://"); isURL {
		// A password may hold / or ?, so its @ counts if it comes before either.
		for _, end := range []string{"/", "?"} {
			head, _, _ := strings.Cut(rest, end)
			if at := strings.LastIndex(head, "@"); at >= 0 && strings.Contains(percentDecode(head[:at]), ":") {
				return true
			}
		}
	}
	return regexp.MustCompile(`(?i)(password|passwd|\bpwd|\bpass)\s*=`).MatchString(percentDecode(dsn))
}

// percentDecode decodes every valid escape, where url.PathUnescape gives up at the first bad one.
func percentDecode(text string) string {
	return regexp.MustCompile(`%[0-9a-fA-F]{2}`).ReplaceAllStringFunc(text, func(escape string) string {
		decoded, _ := url.PathUnescape(escape)
		return decoded
	})
}
