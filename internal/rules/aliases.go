package rules

import "lanes-index/internal/register"

// Aliases looks repositories up, as register.Repos does.
type Aliases interface {
	Has(name string) bool
	Resolve(repo string) string
	Key(repo string) string
	Root(repo string) string
}

// NoAliases leaves every repository as it is.
var NoAliases Aliases = register.Repos(nil)

// RecordingLookups returns aliases that put each name looked up, folded, into asked.
// An alias that none of those names leads to can change without changing a row.
func RecordingLookups(aliases Aliases, asked map[string]bool) Aliases { return noting{aliases, asked} }

type noting struct {
	aliases Aliases
	asked   map[string]bool
}

func (n noting) note(name string) string {
	if key := register.Fold(name); key != "" && !n.asked[key] {
		n.asked[key] = true
	}
	return name
}

func (n noting) Has(name string) bool       { return n.aliases.Has(n.note(name)) }
func (n noting) Resolve(repo string) string { return n.aliases.Resolve(n.note(repo)) }
func (n noting) Key(repo string) string     { return n.aliases.Key(n.note(repo)) }
func (n noting) Root(repo string) string    { return n.aliases.Root(n.note(repo)) }
