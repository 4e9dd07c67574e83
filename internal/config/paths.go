package config

import (
	"cmp"
	"errors"
	"os"
	"os/user"
	"path/filepath"
	"slices"
	"strings"

	"lanes-index/internal/fault"
	"lanes-index/internal/quote"
	"lanes-index/internal/register"
)

func homeDir() string {
	if dir, err := os.UserHomeDir(); err == nil {
		return dir
	}
	if account, err := user.Current(); err == nil {
		return account.HomeDir
	}
	return "/"
}

// ExpandHome replaces a leading ~ in a path with the user's home folder.
func ExpandHome(path string) string {
	if path == "~" || strings.HasPrefix(path, "~/") {
		return filepath.Join(homeDir(), path[1:])
	}
	return path
}

// PathFrom resolves a path that was written in a configuration file in the folder dir. An empty path stays empty.
func PathFrom(dir, path string) string {
	path = ExpandHome(path)
	if path == "" || filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(dir, path)
}

// xdgDir returns the openRepoTools folder under the folder that an XDG variable names. If the variable holds no
// absolute path, it uses fallback under the home folder.
func xdgDir(variable, fallback string) string {
	base := os.Getenv(variable)
	if !filepath.IsAbs(base) {
		base = filepath.Join(homeDir(), fallback)
	}
	return filepath.Join(base, "openRepoTools")
}

// StateDir returns the folder for the sync's lock and marks, the status file and, by default, the SQLite store.
func StateDir() string { return xdgDir("XDG_STATE_HOME", ".local/state") }

// AgentsDir returns the toolkit's folder, which holds workspace.yaml.
func AgentsDir() string { return ExpandHome(cmp.Or(os.Getenv("AGENT_PROTOCOL_ROOT"), "~/.agents")) }

// RealPath returns an absolute path with its symlinks resolved, even dangling ones. The path need not exist.
func RealPath(path string) string {
	path, _ = filepath.Abs(path)
	var rest string
	for links := 0; links < 40; {
		if resolved, err := filepath.EvalSymlinks(path); err == nil {
			return filepath.Join(resolved, rest)
		}
		parent := filepath.Dir(path)
		if target, err := os.Readlink(path); err == nil {
			links++
			if !filepath.IsAbs(target) {
				target = filepath.Join(RealPath(parent), target)
			}
			path = target
		} else if parent == path {
			break
		} else {
			path, rest = parent, filepath.Join(filepath.Base(path), rest)
		}
	}
	return filepath.Join(path, rest)
}

// IsWithin reports whether path is dir or lies under it, after resolving the symlinks in both.
func IsWithin(path, dir string) bool {
	relative, err := filepath.Rel(RealPath(dir), RealPath(path))
	return err == nil && filepath.IsLocal(relative)
}

// WorkTreeAround returns the git work tree that holds path, or the empty string.
func WorkTreeAround(path string) string {
	for dir := RealPath(path); ; dir = filepath.Dir(dir) {
		if _, err := os.Lstat(filepath.Join(dir, ".git")); err == nil {
			return dir
		}
		if dir == filepath.Dir(dir) {
			return ""
		}
	}
}

var errNotRegular = errors.New("not a regular file")

// readRegularFile returns the text of a regular file. It checks the file's type first, since opening a FIFO would hang.
func readRegularFile(path string) (string, error) {
	info, err := os.Stat(path)
	if err != nil {
		return "", err
	}
	if !info.Mode().IsRegular() {
		return "", errNotRegular
	}
	text, err := os.ReadFile(path)
	return string(text), err
}

// ReadPrivate returns the text of a file that may hold secrets. It refuses a file that other users or agents can read,
// or that a commit could pick up. The argument what names the file in errors, as in "the passfile".
func ReadPrivate(what, path string) (string, error) {
	info, err := os.Stat(path)
	if err != nil {
		return "", fault.Refused.Errorf("%s %s cannot be read: %w; create it with mode 600, or correct its path",
			what, path, errors.Unwrap(err))
	}
	if !info.Mode().IsRegular() {
		return "", fault.Refused.Errorf("%s %s is not a regular file; replace it with one", what, path)
	}
	if mode := info.Mode().Perm(); mode&0o077 != 0 {
		return "", fault.Refused.Errorf("%s %s has mode %03o, which opens it to others; run: chmod 600 %s",
			what, path, mode, quote.Shell(path))
	}
	if tree := WorkTreeAround(path); tree != "" {
		return "", fault.Refused.Errorf("%s %s is inside the git work tree %s, where it could be committed; move it out", what, path, tree)
	}
	if IsWithin(path, AgentsDir()) {
		return "", fault.Refused.Errorf("%s %s is under the agents folder %s, which agents read; move it out", what, path, AgentsDir())
	}
	text, err := readRegularFile(path)
	if err != nil {
		return "", fault.Refused.Errorf("%s cannot be read: %w; make yourself its owner", what, err)
	}
	if !register.IsText(text) {
		return "", fault.Refused.Errorf("%s %s is not UTF-8; save it as UTF-8", what, path)
	}
	return text, nil
}

func validateStorePath(path string) error {
	if tree := WorkTreeAround(path); tree != "" {
		return fault.Refused.Errorf("the SQLite store %s is inside the git work tree %s, where it could be committed; "+
			"set sqlite= to a path outside it", path, tree)
	}
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return fault.Refused.Errorf("the SQLite store %s is not a regular file; set sqlite= to a file's path", path)
	}
	return nil
}

// WordsOfListLine splits into words one line of the host's list of registers or of webhooks. A word that starts with #
// begins a comment, which is left out.
func WordsOfListLine(line string) []string {
	words := strings.Fields(line)
	if at := slices.IndexFunc(words, func(word string) bool { return strings.HasPrefix(word, "#") }); at >= 0 {
		return words[:at]
	}
	return words
}
