package team

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"lanes-index/internal/ident"
	"lanes-index/internal/lists"
	"lanes-index/internal/record"
	"lanes-index/internal/register"
	"lanes-index/internal/rules"
)

// ShareNamesAndAliases prepares registers to be read together. Each gets its short name and the other registers'
// repository aliases, except any alias that two registers define differently. readerAliases holds the aliases of the
// reader's checkout, which are shared too where no register defines them.
func ShareNamesAndAliases(registers ident.Registers, shortNames map[string]string, readerAliases register.Repos) {
	agreed, uneven := register.Repos{}, register.Repos{}
	defined := targetsByAlias(registers)
	for alias, targets := range defined {
		if len(lists.Distinct(targets, register.Fold)) > 1 {
			continue
		}
		agreed[alias] = targets[0]
		if len(targets) < len(registers) {
			uneven[alias] = targets[0]
		}
	}
	for alias, target := range readerAliases {
		if _, isDefined := defined[alias]; !isDefined {
			agreed[alias], uneven[alias] = target, target
		}
	}
	// uneven holds the aliases that some register lacks. A stored row does not say whether an alias was already applied
	// to its repository, so point each of these straight at the end of its chain. Then a name gives the same repository
	// either way.
	uneven = flattenAliases(uneven)
	for _, r := range registers {
		r.Short, r.UnevenAliases, r.SharedAliases = shortNames[r.Source], uneven, maps.Clone(agreed)
		r.Guarded = true
		maps.Copy(r.SharedAliases, r.OwnAliases)
		for alias, target := range r.SharedAliases {
			r.SharedAliases[alias] = uneven.Resolve(target)
		}
	}
}

// targetsByAlias maps each alias to its target in each register that defines the alias.
func targetsByAlias(registers ident.Registers) map[string][]string {
	targets := map[string][]string{}
	for _, r := range registers {
		for alias, target := range r.OwnAliases {
			targets[alias] = append(targets[alias], target)
		}
	}
	return targets
}

// flattenAliases returns a copy of the aliases in which each points straight at the end of its chain. For example, a →
// b and b → c become a → c and b → c.
func flattenAliases(aliases register.Repos) register.Repos {
	spelling := map[string]string{}
	for _, target := range slices.Sorted(maps.Values(aliases)) {
		spelling[register.Fold(target)] = target
	}
	flat := register.Repos{}
	for alias, target := range aliases {
		flat[alias] = target
		if root := aliases.AliasChainEnd(alias); root != register.Fold(target) {
			flat[alias] = cmp.Or(spelling[root], root)
		}
	}
	return flat
}

// ShortNames maps each register's source to the shortest ending of its name that no other register shares, such as
// dana-wip, or else acme/dana-wip.
func ShortNames(sources []string) map[string]string {
	ending := func(source string, parts int) string {
		all := strings.Split(strings.TrimPrefix(source, record.RegisterSource), "/")
		return strings.Join(all[max(len(all)-parts, 0):], "/")
	}
	names := map[string]string{}
	for _, source := range sources {
		for parts := 1; parts <= strings.Count(source, "/")+1; parts++ {
			names[source] = ending(source, parts)
			alike := lists.Where(sources, func(other string) bool { return rules.SameName(ending(other, parts), names[source]) })
			if len(alike) == 1 {
				break
			}
		}
	}
	return names
}

// SetViewingMember records in each register which member's view it is being read in. The registers must have been
// through ShareNamesAndAliases.
func SetViewingMember(member *ident.Register, registers ident.Registers) {
	for _, r := range registers {
		r.Member = member
	}
}
