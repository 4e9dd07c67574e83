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

// pgxDefaults returns the connection parameters that pgx honours, with their defaults. pgx is always given all of them,
// because it would take a missing parameter from a PG* environment variable.
func pgxDefaults() connectionSettings {
	return connectionSettings{
		"host": "", "port": "", "dbname": "", "user": "", "connect_timeout": "0", "target_session_attrs": "any",
		"sslmode": "prefer", "sslrootcert": "", "sslcert": "", "sslkey": "", "sslcertmode": "allow", "sslsni": "1",
		"sslnegotiation": "", "channel_binding": "", "require_auth": "", "min_protocol_version": "", "max_protocol_version": "",
	}
}

var (
	// parametersAppliedHere are the connection parameters that this package applies itself, rather than passing them to
	// pgx.
	parametersAppliedHere = []string{
		"hostaddr", "application_name", "fallback_application_name", "options", "ssl", "requiressl", "database",
		"keepalives", "keepalives_idle", "keepalives_interval", "keepalives_count",
		"ssl_min_protocol_version", "ssl_max_protocol_version",
	}
	// ignoredParameters are the connection parameters that are safe to ignore: this package always speaks UTF-8, never
	// uses GSSAPI, and puts a deadline on every statement.
	ignoredParameters = []string{
		"client_encoding", "tcp_user_timeout", "gssencmode", "krbsrvname", "gsslib", "gssdelegation",
		"sslcompression", "load_balance_hosts",
	}
)

// checkAndNormalize fails, naming the parameter, if the settings have one that this package can neither honour nor
// safely ignore. It also turns ssl and requiressl into sslmode, and database into dbname.
func (s connectionSettings) checkAndNormalize() error {
	known := pgxDefaults()
	for _, key := range slices.Sorted(maps.Keys(s)) {
		_, passedOn := known[key]
		switch {
		case key == "gssencmode" && s[key] != "disable" && s[key] != "prefer":
			return errors.New("demands GSSAPI encryption with gssencmode, which lanes-index cannot give; protect the connection with sslmode=verify-full")
		case passedOn, slices.Contains(parametersAppliedHere, key), slices.Contains(ignoredParameters, key), s[key] == "":
		case key == "service", key == "passfile":
			return fmt.Errorf("sets %s, and only the configuration may say where a password comes from; spell the connection out, and use its passfile= key", key)
		case strings.Trim(key, "abcdefghijklmnopqrstuvwxyz_") != "":
			return errMalformedURL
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

// findTLSFiles resolves relative paths of TLS files against the configuration's folder, and fills in libpq's default
// files where those exist.
func (s connectionSettings) findTLSFiles(login config.Login) {
	for key, defaultFile := range map[string]string{"sslrootcert": "root.crt", "sslcert": "postgresql.crt", "sslkey": "postgresql.key"} {
		defaultFile = config.ExpandHome("~/.postgresql/" + defaultFile)
		_, err := os.Stat(defaultFile)
		switch {
		case s[key] == "" && err == nil:
			s[key] = defaultFile
		case s[key] != "system":
			s[key] = config.PathFrom(login.Dir, s[key])
		}
	}
	if s["sslcert"] == "" {
		s["sslkey"] = "" // As in libpq, a key without its certificate is not used.
	}
}

// hostAttemptsFor returns the connections to try for a login, in order.
func hostAttemptsFor(login config.Login) ([]hostAttempt, error) {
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
	sessionKinds := []string{s["target_session_attrs"]}
	if sessionKinds[0] == "prefer-standby" {
		sessionKinds = []string{"standby", "any"}
	}
	var attempts []hostAttempt
	for _, wanted := range sessionKinds {
		for i, host := range hosts {
			hostSettings := maps.Clone(s)
			hostSettings["host"], hostSettings["port"], hostSettings["hostaddr"] = host, ports[i%len(ports)], addresses[i%len(addresses)]
			hostSettings["target_session_attrs"] = wanted
			configured, err := hostSettings.pgxConfig()
			if err != nil {
				return nil, fault.Refused.Errorf("%s= %w", login.Key, err)
			}
			attempts = append(attempts, hostAttempt{configured})
		}
	}
	return attempts, nil
}

// pgxConfig turns the settings of one host into pgx's configuration.
func (s connectionSettings) pgxConfig() (*pgx.ConnConfig, error) {
	given := pgxDefaults()
	for key, defaultValue := range given {
		given[key] = cmp.Or(s[key], defaultValue)
	}
	given["password"], given["sslpassword"], given["passfile"] = "", "", os.DevNull
	c, err := pgx.ParseConfig(given.keywordString())
	if err != nil {
		return nil, explainParameterError(err)
	}
	// Use only unnamed statements, since a pooler may give each transaction another server connection.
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

// explainParameterError rewords pgx's complaint about the connection parameters. It leaves out the settings that pgx
// quotes before the complaint.
func explainParameterError(err error) error {
	if fileErr, ok := errors.AsType[*os.PathError](err); ok {
		return fmt.Errorf("names a TLS file that cannot be read: %w; correct its path", fileErr)
	}
	if _, ok := errors.AsType[*pgconn.ParseConfigError](err); !ok {
		return errMalformedURL
	}
	const quoteEnds = "`: "
	complaint := err.Error()[strings.LastIndex(err.Error(), quoteEnds)+len(quoteEnds):]
	return fmt.Errorf("is not a valid Postgres URL: %s; correct it", complaint)
}

// dialer returns a network dialer that applies the keepalive parameters.
func (s connectionSettings) dialer() (*net.Dialer, error) {
	var failure error
	number := func(key, defaultValue string) int {
		n, err := strconv.Atoi(cmp.Or(s[key], defaultValue))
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

func (s connectionSettings) limitTLSVersions(c *pgx.ConnConfig) error {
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
