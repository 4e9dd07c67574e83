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

// settings holds the values of a configuration file as they were written, without defaults.
type settings struct {
	store, sqlite, schema, mode              string
	url, passfile, readerURL, readerPassfile string
	// registerURL is the toolkit's setting for its SQL register, which is not the index.
	registerURL string
}

// fieldFor returns where to store the value of a key, or nil if the key is unknown.
func (s *settings) fieldFor(key string) *string {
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
		return new("") // The key belongs to the toolkit, so its value is discarded.
	}
	return nil
}

// parse returns the settings of every valid line, and an error for the first invalid line.
func parse(text string) (settings, error) {
	var s settings
	if strings.Contains(text, "\x00") {
		return s, errors.New("it holds NUL bytes, as a UTF-16 file does; save it as UTF-8")
	}
	var firstErr error
	// Old Mac line ends would otherwise turn the whole file into one value or comment.
	text = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text)
	for line := range register.Lines(text, 1) {
		if err := s.applyLine(strings.TrimSpace(line.Clean())); err != nil {
			firstErr = cmp.Or(firstErr, fmt.Errorf("line %d %w", line.Ordinal, err))
		}
	}
	s.store, s.mode = strings.ToLower(s.store), strings.ToLower(s.mode)
	return s, firstErr
}

// applyLine stores the value of one key=value line. It ignores a blank line and a comment.
func (s *settings) applyLine(line string) error {
	if line == "" || line[0] == '#' {
		return nil
	}
	key, value, found := strings.Cut(line, "=")
	key = strings.ToLower(strings.TrimSpace(key))
	// Anything but a plain word before the = may be a pasted secret, so the error does not repeat the line.
	if !found || !register.IsLaneName(key) {
		return errors.New("is not key=value; correct it, or start it with #")
	}
	field := s.fieldFor(key)
	if field == nil {
		named := "a key"
		// A pasted base64 secret ends in =, and so looks like a key with no value. The error therefore names the key
		// only if a value follows.
		if strings.Trim(value, "= \t") != "" {
			named = "the key `" + key + "`, which"
		}
		return fmt.Errorf("sets %s lanes-index does not know; the keys are "+
			"store, sqlite, url, passfile, reader_url, reader_passfile and schema", named)
	}
	value = strings.TrimSpace(value)
	*field = unquote(value)
	// A # after a value could start a comment or be part of a path, so the line is reported as an error.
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

// carriesPassword reports whether a connection string has user:password@ or a password keyword. It checks both the URL
// form and the keyword form, in any case and with any percent-encoding.
func carriesPassword(dsn string) bool {
	if dsn == "" {
		return false
	}
	if _, rest, isURL := strings.Cut(dsn, "://"); isURL {
		// The host normally ends at the first / or ?, but a password may contain either. So each is tried as the end.
		for _, end := range []string{"/", "?"} {
			head, _, _ := strings.Cut(rest, end)
			if at := strings.LastIndex(head, "@"); at >= 0 && strings.Contains(percentDecode(head[:at]), ":") {
				return true
			}
		}
		// A password that contains both shows itself as a port that is not a number, with an @ somewhere after it.
		if regexp.MustCompile(`^[^/?@:\[]*:\d*[^\d,/?@].*@`).MatchString(rest) {
			return true
		}
	}
	return regexp.MustCompile(`(?i)(password|passwd|\bpwd|\bpass)\s*=`).MatchString(percentDecode(dsn))
}

// percentDecode decodes every valid escape in text. Unlike url.PathUnescape, it does not give up at an invalid escape.
func percentDecode(text string) string {
	return regexp.MustCompile(`%[0-9a-fA-F]{2}`).ReplaceAllStringFunc(text, func(escape string) string {
		decoded, _ := url.PathUnescape(escape)
		return decoded
	})
}
