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

// This file compares the repository aliases of a checkout with the aliases under which its register was indexed.

// useCheckoutAliases makes the view of a single register use the repository aliases from a checkout's files, in place
// of the stored aliases. It fails if those aliases would change the stored rows, since the index would then answer
// differently from the sources.
func (s *Snapshot) useCheckoutAliases(ctx context.Context, view *reads.View, files []workspace.AliasFile) error {
	viewed, checkoutAliases := view.Registers[0], workspace.Aliases(files)
	differing, err := s.differingAliases(ctx, viewed, checkoutAliases)
	viewed.OwnAliases, viewed.SharedAliases, view.AliasFiles = checkoutAliases, checkoutAliases, files
	if len(differing) > 0 {
		return fault.Wiped.Errorf("%s; land or undo any edit of %s, then run `lanes-index sync`", differing[0], register.ReposPath)
	}
	return err
}

// differingAliases returns the aliases that the register's lines use, and that name one repository in the checkout and
// another in the stored rows.
func (s *Snapshot) differingAliases(ctx context.Context, stored *ident.Register, checkoutAliases register.Repos) ([]reads.DifferingAlias, error) {
	if maps.Equal(stored.OwnAliases, checkoutAliases) {
		return nil, nil
	}
	state, err := s.Records(stored.Source).ResumeState(ctx)
	if err != nil {
		return nil, err
	}
	aliases, readable := delta.ChangedAliasesInUse(state, checkoutAliases)
	if !readable {
		return nil, fault.Wiped.Errorf("the index does not say which repository aliases it used; run `lanes-index reconcile`")
	}
	return lists.Map(aliases, func(alias string) reads.DifferingAlias {
		return reads.DifferingAlias{Alias: alias, Here: checkoutAliases[alias], Stored: stored.OwnAliases[alias]}
	}), nil
}
