package open

import (
	"context"
	"maps"

	"lanes-index/internal/fault"
	"lanes-index/internal/ident"
	"lanes-index/internal/lists"
	"lanes-index/internal/reads"
	"lanes-index/internal/register"
	"lanes-index/internal/source/delta"
	"lanes-index/internal/workspace"
)

// This file compares the repository aliases of a checkout with those under which its register was indexed.

// useAliases has one register's view see repositories as a checkout does. It fails if the stored
// answers were derived otherwise, since they would then not equal those of the sources.
func (s *Snapshot) useAliases(ctx context.Context, view *reads.View, files []workspace.AliasFile) error {
	own, here := view.Registers[0], workspace.Aliases(files)
	differing, err := s.differingAliases(ctx, own, here)
	own.Own, own.Shared, view.AliasFiles = here, here, files
	if len(differing) > 0 {
		return fault.Wiped.Errorf("%s; land or undo any edit of %s, then run `lanes-index sync`", differing[0], register.ReposPath)
	}
	return err
}

// differingAliases returns those under which a register's lines mean other repositories here than in its stored rows.
func (s *Snapshot) differingAliases(ctx context.Context, stored *ident.Register, here register.Repos) ([]reads.DifferingAlias, error) {
	if maps.Equal(stored.Own, here) {
		return nil, nil
	}
	state, err := s.Records(stored.Source).ResumeState(ctx)
	if err != nil {
		return nil, err
	}
	aliases, readable := delta.AliasesInUse(state, here)
	if !readable {
		return nil, fault.Wiped.Errorf("the index does not say which repository aliases it used; run `lanes-index reconcile`")
	}
	return lists.Map(aliases, func(alias string) reads.DifferingAlias {
		return reads.DifferingAlias{Alias: alias, Here: here[alias], Stored: stored.Own[alias]}
	}), nil
}
