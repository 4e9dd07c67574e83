package postgres

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"maps"
	"net"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"lanes-index/internal/config"
	"lanes-index/internal/deadline"
	"lanes-index/internal/fault"
)

// forPGX are the parameters that pgx honours, with their defaults. Every one is always
// given to it, because it would otherwise take the value of a PG* variable.
func forPGX() settings {
	return settings{
		"host": "", "port": "", "dbname": "", "user": "", "connect_timeout": "0", "target_session_attrs": "any",
		"sslmode": "prefer", "sslrootcert": "", "sslcert": "", "sslkey": "", "sslcertmode": "allow", "sslsni": "1",
		"sslnegotiation": "", "channel_binding": "", "require_auth": "", "min_protocol_version": "", "max_protocol_version": "",
	}
}

var (
	honouredHere = []string{
		"hostaddr", "application_name", "fallback_application_name", "options", "ssl", "requiressl", "database",
		"keepalives", "keepalives_idle", "keepalives_interval", "keepalives_count",
		"ssl_min_protocol_version", "ssl_max_protocol_version",
	}
	// We always speak UTF-8, never GSSAPI, and put a deadline on every statement.
	harmless = []string{
		"client_encoding", "tcp_user_timeout", "gssencmode", "krbsrvname", "gsslib", "gssdelegation",
		"sslcompression", "load_balance_hosts",
	}
)

// vet refuses, by name, whatever would otherwise be ignored to the connection's harm.
func (s settings) vet() error {
	known := forPGX()
	for _, key := range slices.Sorted(maps.Keys(s)) {
		_, passedOn := known[key]
		switch {
		case key == "gssencmode" && s[key] != "disable" && s[key] != "prefer":
			return errors.New("demands GSSAPI encryption with gssencmode, which lanes-index cannot give; protect the connection with sslmode=verify-full")
		case passedOn, slices.Contains(honouredHere, key), slices.Contains(harmless, key), s[key] == "":
		case key == "service", key == "passfile":
			return fmt.Errorf("sets %s, and only the configuration may say where a password comes from; spell the connection out, and use its passfile= key", key)
		case strings.Trim(key, "abcdefghijklmnopqrstuvwxyz_") != "":
			return errMalformed
		default:
			return fmt.Errorf("sets %s, which lanes-index cannot honour and will not ignore; remove it", key)
		}
	}
	if s["sslmode"] == "" && (s["ssl"] == "true" || s["requiressl"] == "1") {
		s["sslmode"] = "require"
	}
	s["dbname"] = cmp.Or(s["dbname"], s["database"])
	return nil
}

// findTLSFiles makes relative paths start at the configuration, and fills in libpq's default files.
func (s settings) findTLSFiles(login config.Login) {
	for key, usual := range map[string]string{"sslrootcert": "root.crt", "sslcert": "postgresql.crt", "sslkey": "postgresql.key"} {
		usual = config.ExpandHome("~/.postgresql/" + usual)
		_, err := os.Stat(usual)
		switch {
		case s[key] == "" && err == nil:
			s[key] = usual
		case s[key] != "system":
			s[key] = config.PathFrom(login.Dir, s[key])
		}
	}
	if s["sslcert"] == "" {
		s["sslkey"] = "" // as in libpq, a key without its certificate is not used
	}
}

// attemptsFor lists the connections to try, in order.
func attemptsFor(login config.Login) ([]attempt, error) {
	s, err := parseLogin(login)
	if err != nil {
		return nil, err
	}
	s.findTLSFiles(login)
	if s["sslmode"] == "verify-ca" && (s["sslrootcert"] == "" || s["sslrootcert"] == "system") {
		return nil, fault.Refused.Errorf("%s= has sslmode=verify-ca and no root certificate of its own, which would trust any publicly "+
			"signed server; name the file in sslrootcert, or use sslmode=verify-full", login.Key)
	}
	addresses := strings.Split(s["hostaddr"], ",")
	hosts, ports := strings.Split(cmp.Or(s["host"], s["hostaddr"]), ","), strings.Split(s["port"], ",")
	if len(ports) > 1 && len(ports) != len(hosts) || s["hostaddr"] != "" && len(addresses) != len(hosts) {
		return nil, fault.Refused.Errorf("%s= lists different numbers of host, hostaddr and port values; give each host its own", login.Key)
	}
	rounds := []string{s["target_session_attrs"]}
	if rounds[0] == "prefer-standby" {
		rounds = []string{"standby", "any"}
	}
	var attempts []attempt
	for _, wanted := range rounds {
		for i, host := range hosts {
			one := maps.Clone(s)
			one["host"], one["port"], one["hostaddr"] = host, ports[i%len(ports)], addresses[i%len(addresses)]
			one["target_session_attrs"] = wanted
			configured, err := one.configure()
			if err != nil {
				return nil, fault.Refused.Errorf("%s= %w", login.Key, err)
			}
			attempts = append(attempts, attempt{configured})
		}
	}
	return attempts, nil
}

// configure turns the settings of one host into pgx's.
func (s settings) configure() (*pgx.ConnConfig, error) {
	given := forPGX()
	for key, usual := range given {
		given[key] = cmp.Or(s[key], usual)
	}
	given["password"], given["sslpassword"], given["passfile"] = "", "", os.DevNull
	c, err := pgx.ParseConfig(given.keywords())
	if err != nil {
		return nil, explainParameters(err)
	}
	// Unnamed statements only, since a pooler may give each transaction another server connection.
	c.DefaultQueryExecMode = pgx.QueryExecModeExec
	c.ConnectTimeout = cmp.Or(c.ConnectTimeout, deadline.Or(connectDeadline))
	c.RuntimeParams = map[string]string{
		"client_encoding":  "UTF8",
		"application_name": cmp.Or(s["application_name"], s["fallback_application_name"], "lanes-index"),
	}
	if s["options"] != "" {
		c.RuntimeParams["options"] = s["options"]
	}
	if s["hostaddr"] != "" {
		c.LookupFunc = func(context.Context, string) ([]string, error) { return []string{s["hostaddr"]}, nil }
	}
	dialer, err := s.dialer()
	if err != nil {
		return nil, err
	}
	c.DialFunc = dialer.DialContext
	return c, s.limitTLSVersions(c)
}

// explainParameters passes on pgx's complaint without the settings that it quotes before it.
func explainParameters(err error) error {
	if fileErr, ok := errors.AsType[*os.PathError](err); ok {
		return fmt.Errorf("names a TLS file that cannot be read: %w; correct its path", fileErr)
	}
	if _, ok := errors.AsType[*pgconn.ParseConfigError](err); !ok {
		return errMalformed
	}
	const quoteEnds = "`: "
	complaint := err.Error()[strings.LastIndex(err.Error(), quoteEnds)+len(quoteEnds):]
	return fmt.Errorf("is not a valid Postgres URL: %s; correct it", complaint)
}

func (s settings) dialer() (*net.Dialer, error) {
	var failure error
	number := func(key, usual string) int {
		n, err := strconv.Atoi(cmp.Or(s[key], usual))
		if err != nil {
			failure = fmt.Errorf("sets %s to something other than a number; correct it", key)
		}
		return n
	}
	dialer := &net.Dialer{KeepAlive: -1, KeepAliveConfig: net.KeepAliveConfig{
		Enable:   number("keepalives", "1") != 0,
		Idle:     time.Duration(number("keepalives_idle", "0")) * time.Second,
		Interval: time.Duration(number("keepalives_interval", "0")) * time.Second,
		Count:    number("keepalives_count", "0"),
	}}
	return dialer, failure
}

func (s settings) limitTLSVersions(c *pgx.ConnConfig) error {
	versions := map[string]uint16{
		"": 0, "tlsv1": tls.VersionTLS10, "tlsv1.1": tls.VersionTLS11, "tlsv1.2": tls.VersionTLS12, "tlsv1.3": tls.VersionTLS13,
	}
	oldest, knownOldest := versions[strings.ToLower(s["ssl_min_protocol_version"])]
	newest, knownNewest := versions[strings.ToLower(s["ssl_max_protocol_version"])]
	if !knownOldest || !knownNewest {
		return errors.New("sets ssl_min_protocol_version or ssl_max_protocol_version to an unknown version; write TLSv1.2 or TLSv1.3")
	}
	configs := []*tls.Config{c.TLSConfig}
	for _, fallback := range c.Fallbacks {
		configs = append(configs, fallback.TLSConfig)
	}
	for _, config := range configs {
		if config != nil {
			config.MinVersion, config.MaxVersion = oldest, newest
		}
	}
	return nil
}
