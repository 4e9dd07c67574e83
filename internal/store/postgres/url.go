package postgres

import (
	"cmp"
	"errors"
	"net/url"
	"os/user"
	"regexp"
	"strings"

	"lanes-index/internal/config"
	"lanes-index/internal/fault"
)

// connectionSettings maps the keywords of libpq's connection parameters to their values.
type connectionSettings map[string]string

// errMalformedURL does not quote the URL, since a URL that does not parse may hold a secret.
var errMalformedURL = errors.New("is not a valid Postgres URL; write postgres://user@host:port/database?sslmode=require")

// parseLogin returns the settings in a login's URL, which may be written as postgres://me@db/index or as host=db
// user=me. Unlike libpq, it reads no PG* environment variable and no service file.
func parseLogin(login config.Login) (connectionSettings, error) {
	if login.URL == "" {
		role := "WRITER"
		if login.Key != "url" {
			role = "SELECT-only READER"
		}
		return nil, fault.Refused.Errorf("the configuration has no %s=; add it, with the URL of the %s role", login.Key, role)
	}
	parse := parseKeywords
	if strings.HasPrefix(login.URL, "postgres://") || strings.HasPrefix(login.URL, "postgresql://") {
		parse = parseURL
	}
	s, err := parse(login.URL)
	if err == nil {
		err = s.checkAndNormalize()
	}
	if err != nil {
		return nil, fault.Refused.Errorf("%s= %w", login.Key, err)
	}
	if s["user"] == "" {
		account, err := user.Current()
		if err != nil {
			return nil, fault.Refused.Errorf("%s= names no user, and this account has no name; add the role to it", login.Key)
		}
		s["user"] = account.Username
	}
	s["dbname"] = cmp.Or(s["dbname"], s["user"])
	return s, nil
}

// parseURL parses a postgres:// URL. net/url cannot, since it takes neither a list of hosts nor a socket's folder.
func parseURL(text string) (connectionSettings, error) {
	_, text, _ = strings.Cut(text, "://")
	text, query, _ := strings.Cut(text, "?")
	authority, database, _ := strings.Cut(text, "/")
	role, addresses, hasRole := strings.Cut(authority, "@")
	if !hasRole {
		role, addresses = "", authority
	}
	var hosts, ports []string
	for address := range strings.SplitSeq(addresses, ",") {
		host, port := address, ""
		if colon := strings.LastIndex(address, ":"); colon > strings.LastIndex(address, "]") {
			host, port = address[:colon], address[colon+1:]
		}
		hosts, ports = append(hosts, strings.Trim(host, "[]")), append(ports, port)
	}
	pairs := [][2]string{{"user", role}, {"dbname", database}, {"host", strings.Join(hosts, ",")}, {"port", strings.Join(ports, ",")}}
	for parameter := range strings.FieldsFuncSeq(query, func(r rune) bool { return r == '&' }) {
		key, value, ok := strings.Cut(parameter, "=")
		if !ok {
			return nil, errMalformedURL
		}
		pairs = append(pairs, [2]string{key, value})
	}
	s := connectionSettings{}
	for _, pair := range pairs {
		value, err := url.PathUnescape(pair[1])
		if err != nil {
			return nil, errMalformedURL
		}
		s[pair[0]] = value
	}
	return s, nil
}

// parseKeywords parses libpq's keyword form, such as host=db user='a b'.
func parseKeywords(text string) (connectionSettings, error) {
	pair := regexp.MustCompile(`^\s*(\w+)\s*=\s*(?:'((?:[^'\\]|\\.)*)'|((?:[^\s'\\]|\\.)(?:[^\s\\]|\\.)*)|$)`)
	escape := regexp.MustCompile(`\\(.)`)
	s := connectionSettings{}
	for strings.TrimSpace(text) != "" {
		match := pair.FindStringSubmatch(text)
		if match == nil {
			return nil, errMalformedURL
		}
		s[match[1]] = escape.ReplaceAllString(match[2]+match[3], "$1")
		text = text[len(match[0]):]
	}
	return s, nil
}

// keywordString returns the settings as key='value' pairs, the form that pgx parses.
func (s connectionSettings) keywordString() string {
	escape := strings.NewReplacer(`\`, `\\`, `'`, `\'`)
	var text strings.Builder
	for key, value := range s {
		text.WriteString(key + "='" + escape.Replace(value) + "' ")
	}
	return text.String()
}
