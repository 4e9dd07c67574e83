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

// ShareNamesAndAliases makes registers known to each other. Each gets the aliases of the others, but for those that two
// define differently, and its short name. The reader's aliases are some that no register has applied.
func ShareNamesAndAliases(registers ident.Registers, shortNames map[string]string, readers register.Repos) {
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
	for alias, target := range readers {
		if _, isDefined := defined[alias]; !isDefined {
			agreed[alias], uneven[alias] = target, target
		}
	}
	// A row does not say whether an alias led to its repository, so these are followed to their end.
	uneven = flattened(uneven)
	for _, r := range registers {
		r.Short, r.Uneven, r.Shared = shortNames[r.Source], uneven, maps.Clone(agreed)
		r.Guarded = true
		maps.Copy(r.Shared, r.Own)
		for alias, target := range r.Shared {
			r.Shared[alias] = uneven.Resolve(target)
		}
	}
}

func targetsByAlias(registers ident.Registers) map[string][]string {
	targets := map[string][]string{}
	for _, r := range registers {
		for alias, target := range r.Own {
			targets[alias] = append(targets[alias], target)
		}
	}
	return targets
}

// flattened has each alias lead to the end of its chain in one hop.
func flattened(aliases register.Repos) register.Repos {
	spelling := map[string]string{}
	for _, target := range slices.Sorted(maps.Values(aliases)) {
		spelling[register.Fold(target)] = target
	}
	flat := register.Repos{}
	for alias, target := range aliases {
		flat[alias] = target
		if root := aliases.Root(alias); root != register.Fold(target) {
			flat[alias] = cmp.Or(spelling[root], root)
		}
	}
	return flat
}

// ShortNames gives each register the shortest end of its name that no other's shares: dana-wip, or else acme/dana-wip.
func ShortNames(sources []string) map[string]string {
	ending := func(source string, parts int) string {
		all := strings.Split(strings.TrimPrefix(source, record.RegisterSource), "/")
		return strings.Join(all[max(len(all)-parts, 0):], "/")
	}
	names := map[string]string{}
	for _, own := range sources {
		for parts := 1; parts <= strings.Count(own, "/")+1; parts++ {
			names[own] = ending(own, parts)
			alike := lists.Where(sources, func(other string) bool { return rules.SameName(ending(other, parts), names[own]) })
			if len(alike) == 1 {
				break
			}
		}
	}
	return names
}

// SeenBy makes introduced registers those of one member's view.
func SeenBy(member *ident.Register, registers ident.Registers) {
	for _, r := range registers {
		r.Member = member
	}
}
