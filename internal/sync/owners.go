package sync

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"lanes-index/internal/record"
	"lanes-index/internal/register"
)

// setOwners fills in each lane's owner. A helper call is costly, so a known owner
// stays while the text of the lane's rows is what it was in stored.
func (j *job) setOwners(ctx context.Context, lanes, stored []record.Lane) error {
	before, now := rowTexts(stored), rowTexts(lanes)
	owners := make(map[string]string, len(lanes))
	for _, lane := range stored {
		name := record.Value(lane.Lane)
		key := register.Fold(name)
		if owner := record.Value(lane.Owner); owner != "" && owner != record.UnknownOwner && slices.Equal(before[key], now[key]) {
			owners[name] = owner
		}
	}
	unknown := map[string]bool{}
	for _, lane := range lanes {
		if owners[*lane.Lane] == "" {
			unknown[*lane.Lane], owners[*lane.Lane] = true, record.UnknownOwner
		}
	}
	if len(unknown) > 0 && j.Helper != "" {
		if err := j.askOwners(ctx, slices.Sorted(maps.Keys(unknown)), owners); err != nil {
			return err
		}
	}
	for i := range lanes {
		lanes[i].Owner = new(owners[*lanes[i].Lane])
	}
	return nil
}

func (j *job) askOwners(ctx context.Context, names []string, owners map[string]string) error {
	j.Progress.Step(fmt.Sprintf("asking the helper about %d lane(s)", len(names)))
	answers, failure := j.Helper.Owners(ctx, j.Workspace.Root, j.Workspace.Branch, names)
	if failure != nil {
		j.outcome.OwnerTrouble = failure.Error()
	}
	for i, name := range names {
		owners[name] = answers[i]
	}
	// The helper reads the ref, not our commit, so its answers hold only if the ref stayed.
	tip, err := j.Workspace.Repo().Tip(ctx, j.Workspace.Branch)
	if err == nil && tip != j.outcome.Commit {
		return errRefMoved
	}
	return err
}

// rowTexts lists each folded lane's rows, sorted, since moving a row does not change its owner.
func rowTexts(lanes []record.Lane) map[string][]string {
	texts := make(map[string][]string, len(lanes))
	for _, lane := range lanes {
		key := register.Fold(record.Value(lane.Lane))
		texts[key] = append(texts[key], record.Value(lane.RowText))
	}
	for _, rows := range texts {
		slices.Sort(rows)
	}
	return texts
}
