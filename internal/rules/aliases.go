package rules

import "lanes-index/internal/register"

// Aliases resolves repository aliases. Its methods mean the same as those of register.Repos.
type Aliases interface {
	Has(name string) bool
	Resolve(repo string) string
	Key(repo string) string
	AliasChainEnd(repo string) string
}

// NoAliases is an empty set of aliases, which resolves every repository to itself.
var NoAliases Aliases = register.Repos(nil)

// RecordingLookups wraps aliases so that every name that is looked up is added, folded, to asked. A later sync uses
// those names to tell whether an edit of the aliases matters: an alias that none of them leads to affects no row.
func RecordingLookups(aliases Aliases, asked map[string]bool) Aliases {
	return recordingAliases{aliases, asked}
}

// recordingAliases is the Aliases that RecordingLookups returns.
type recordingAliases struct {
	aliases Aliases
	asked   map[string]bool
}

func (n recordingAliases) recordLookup(name string) string {
	if key := register.Fold(name); key != "" && !n.asked[key] {
		n.asked[key] = true
	}
	return name
}

func (n recordingAliases) Has(name string) bool       { return n.aliases.Has(n.recordLookup(name)) }
func (n recordingAliases) Resolve(repo string) string { return n.aliases.Resolve(n.recordLookup(repo)) }
func (n recordingAliases) Key(repo string) string     { return n.aliases.Key(n.recordLookup(repo)) }
func (n recordingAliases) AliasChainEnd(repo string) string {
	return n.aliases.AliasChainEnd(n.recordLookup(repo))
}
