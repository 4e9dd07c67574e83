// Package config finds and validates the configuration. It creates nothing. Its errors never repeat a URL or an
// unparsed line, since either may hold a secret.
package config

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"

	"lanes-index/internal/fault"
)

// These are the kinds of store that the store= setting can name.
const (
	SQLite   = "sqlite"
	Postgres = "postgres"
)

// DefaultSchema is the Postgres schema used when the file names none.
const DefaultSchema = "lanes_index"

// Config is a validated configuration, with its defaults filled in.
type Config struct {
	Path string // Path is the configuration file. It is empty if there is no file.
	// Store is the kind of store: SQLite or Postgres.
	Store string
	// SQLite is the path of the SQLite store.
	SQLite string
	Schema string
	Writer Login
	Reader Login
	// Warning describes a setting that is accepted but may not do what was meant. It is empty if there is none.
	Warning string
}

// CanOnlyRead reports whether the store is Postgres and the configuration has no writer's login, which is how a member
// of a hosted team is set up.
func (c Config) CanOnlyRead() bool { return c.Store == Postgres && c.Writer.URL == "" }

// Describe returns the kind of store with its schema or path, for use in a message.
func (c Config) Describe() string {
	if c.Store == Postgres {
		return "postgres schema " + c.Schema
	}
	return "sqlite " + c.SQLite
}

// Login is how one role reaches Postgres. URL holds no password.
type Login struct {
	Key      string // Key is the setting that URL came from, for use in messages.
	URL      string
	Passfile string
	Dir      string // Dir is the configuration's folder, where a relative path in URL starts.
}

// Location is where a process looks for its configuration.
type Location struct {
	Path     string `json:"path"`
	Required bool   `json:"required"`
}

// Locate returns where this process looks for its configuration: the file that LANES_INDEX_CONFIG names, which must
// exist, or else the default file, which is optional.
func Locate() Location {
	if chosen := os.Getenv("LANES_INDEX_CONFIG"); chosen != "" {
		path, _ := filepath.Abs(ExpandHome(chosen))
		return Location{Path: path, Required: true}
	}
	return Location{Path: filepath.Join(xdgDir("XDG_CONFIG_HOME", ".config"), "lanes-index.conf")}
}

// IndexIsOff reports whether the user has switched the index off.
func IndexIsOff() bool { return os.Getenv("LANES_INDEX") == "off" }

// Load reads and validates the configuration and its password files. Every error has the kind fault.Refused.
func (l Location) Load() (Config, error) {
	cfg, err := l.LoadWithoutPassfiles()
	if err != nil {
		return Config{}, err
	}
	for _, login := range []Login{cfg.Writer, cfg.Reader} {
		if _, err := login.Passwords(); err != nil {
			return Config{}, err
		}
	}
	return cfg, nil
}

// LoadWithoutPassfiles is like Load but does not check the password files, for a command that runs before they exist.
func (l Location) LoadWithoutPassfiles() (Config, error) {
	var file settings
	_, err := os.Lstat(l.Path)
	found := !errors.Is(err, fs.ErrNotExist)
	if !found && l.Required {
		return Config{}, fault.Refused.Errorf("LANES_INDEX_CONFIG names %s, which does not exist; create it, or unset the variable", l.Path)
	}
	if found {
		text, err := ReadPrivate("the configuration", l.Path)
		if err != nil {
			return Config{}, err
		}
		file, err = parse(text)
		if err != nil {
			return Config{}, fault.Refused.Errorf("%s: %w", l.Path, err)
		}
	}
	cfg := file.resolve(filepath.Dir(l.Path))
	if found {
		cfg.Path, cfg.Warning = l.Path, file.modeWarning(l.Path)
	}
	if err := cfg.validate(); err != nil {
		return Config{}, err
	}
	return cfg, nil
}

// resolve turns the settings into a Config, and fills in the defaults. A relative path starts at dir, the
// configuration's folder, because a background sync can be started from any working directory.
func (s settings) resolve(dir string) Config {
	path := func(value string) string { return PathFrom(dir, value) }
	store := cmp.Or(s.store, SQLite)
	if s.store == "" && (s.url != "" || s.readerURL != "" && s.sqlite == "" && s.registerURL == "") {
		store = Postgres
	}
	// If the file sets register_url but not url, its reader_url and passfiles are meant for the toolkit's SQL register.
	// They are dropped, so that a mistake in them cannot stop the index.
	if store == SQLite && s.url == "" && s.registerURL != "" {
		s.readerURL, s.passfile, s.readerPassfile = "", "", ""
	}
	return Config{
		Store:  store,
		SQLite: cmp.Or(path(s.sqlite), filepath.Join(StateDir(), "lanes-index.sqlite")),
		Schema: cmp.Or(s.schema, DefaultSchema),
		Writer: Login{"url", s.url, path(s.passfile), dir},
		Reader: Login{"reader_url", s.readerURL, path(cmp.Or(s.readerPassfile, s.passfile)), dir},
	}
}

func (c Config) validate() error {
	if c.Store != SQLite && c.Store != Postgres {
		return fault.Refused.Errorf("%s: store= must be sqlite or postgres", c.Path)
	}
	if c.Schema != DefaultSchema && !regexp.MustCompile(`^[a-z_][a-z0-9_]{0,62}$`).MatchString(c.Schema) {
		return fault.Refused.Errorf("%s: schema= must match [a-z_][a-z0-9_]{0,62}", c.Path)
	}
	for _, login := range []Login{c.Writer, c.Reader} {
		if carriesPassword(login.URL) {
			return fault.Refused.Errorf("%s: %s= carries a password; move it to the passfile, "+
				"as a line host:port:database:user:password", c.Path, login.Key)
		}
	}
	if c.Store == SQLite {
		return validateStorePath(c.SQLite)
	}
	return nil
}

// Passwords returns the text of the login's passfile, which is empty if it has none.
func (l Login) Passwords() (string, error) {
	if l.Passfile == "" {
		return "", nil
	}
	return ReadPrivate("the passfile", l.Passfile)
}

// Mode returns the toolkit's mode= setting, and a warning if the mode is unknown or the file cannot be read. It
// validates nothing else. The toolkit asks for the mode before every write to the register, and a mistake in the
// index's settings must not stop that write.
func (l Location) Mode() (mode, warning string) {
	text, err := readRegularFile(l.Path)
	if err != nil && (l.Required || !errors.Is(err, fs.ErrNotExist)) {
		return "", fmt.Sprintf("%s cannot be read (%v), so the mode is taken to be index", l.Path, err)
	}
	file, _ := parse(text)
	return file.mode, file.modeWarning(l.Path)
}

// modeWarning returns a warning about an unknown mode= setting, or the empty string if the mode is known.
func (s settings) modeWarning(path string) string {
	if slices.Contains([]string{"", "index", "primary"}, s.mode) {
		return ""
	}
	return fmt.Sprintf("warning: %s says mode=%.20s, which is neither index nor primary, so the mode is taken to be index; correct it", path, s.mode)
}
