package store

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strings"
	"time"

	"lanes-index/db"
	"lanes-index/internal/lists"
	"lanes-index/internal/record"
	"lanes-index/internal/register"
)

// This file stores what a host has found out about the remotes of the registers that it follows. All the stored times
// come from the store's clock.

// Check is the host's record of when it last found one register up to date with its remote, and of any failure since.
type Check struct {
	Source string
	// CheckedUTC is when the register was last found up to date with its remote. It is empty if that never happened.
	CheckedUTC string
	// Error says why the last check failed. It is empty if that check succeeded.
	Error string
	// Overdue means that the next successful check is late, or that no check has succeeded yet.
	Overdue bool
	// hasNoDueTime means that no check has succeeded yet, or that the last success no longer counts because the
	// remote's history was rewritten.
	hasNoDueTime bool
}

// RemoteHasDropped reports whether the host has found that the remote's history no longer contains the commit, as after
// a force push. The check's Error then names that commit.
func (c Check) RemoteHasDropped(commit string) bool {
	return c.hasNoDueTime && strings.Contains(c.Error, "register@"+record.ShortSHA(commit))
}

// Checks holds a Check for each register that a host follows, sorted by source.
type Checks []Check

// Of returns the Check of a register, or the zero Check if no host follows the register.
func (c Checks) Of(source string) Check {
	if at := slices.IndexFunc(c, func(check Check) bool { return check.Source == source }); at >= 0 {
		return c[at]
	}
	return Check{}
}

// Contents is what a store knows of each source, apart from the source's rows.
type Contents struct {
	// Sources holds the provenance of every source that has one, sorted by source.
	Sources []Provenance
	Checks  Checks
}

// Names returns the sorted names of the sources that have a provenance or a check.
func (c Contents) Names() []string {
	indexed, followed := lists.Map(c.Sources, func(p Provenance) string { return p.Source }), lists.Map(c.Checks, func(check Check) string { return check.Source })
	return slices.Compact(slices.Sorted(slices.Values(append(indexed, followed...))))
}

// Contents loads every provenance and every check, in one round trip. The store must have this binary's schema.
func (s *Store) Contents(ctx context.Context) (c Contents, _ error) {
	var rows []db.SourceCheck
	var now int64
	var sourcesErr, checksErr, clockErr error
	s.conn.Together(ctx, []func(){
		func() { c.Sources, sourcesErr = s.Sources(ctx) },
		func() { rows, checksErr = s.conn.ListChecks(ctx) },
		func() { now, clockErr = s.conn.StoreTime(ctx) },
	})
	for _, row := range rows {
		due := register.Epoch(record.Value(row.DueUTC))
		c.Checks = append(c.Checks, Check{row.Source, record.Value(row.CheckedUTC), record.Value(row.Error), due == nil || *due < now, due == nil})
	}
	slices.SortFunc(c.Checks, func(a, b Check) int { return cmp.Compare(a.Source, b.Source) })
	return c, cmp.Or(sourcesErr, s.explain(cmp.Or(checksErr, clockErr)))
}

// Follow records that a host follows a register, unless that is recorded already. The new Check says that the register
// has never been found up to date with its remote.
func (s *Store) Follow(ctx context.Context, source string) error {
	return s.writeCheck(ctx, source, func() error { return s.conn.AddCheck(ctx, source) })
}

// Unfollow removes a register's Check, and leaves the register's rows and provenance alone.
func (s *Store) Unfollow(ctx context.Context, source string) error {
	return s.writeCheck(ctx, source, func() error { return s.conn.DeleteCheck(ctx, source) })
}

// RecordLevel records that a register was up to date with its remote at the given time, which is on this process's
// clock. The check becomes overdue once validFor has passed since then.
func (s *Store) RecordLevel(ctx context.Context, source string, at time.Time, validFor time.Duration) error {
	return s.writeCheck(ctx, source, func() error {
		now, err := s.conn.StoreTime(ctx)
		if err != nil {
			return err
		}
		checked := now - int64(time.Since(at).Seconds())
		stamp := func(epoch int64) *string { return new(register.Stamp(time.Unix(epoch, 0))) }
		return s.conn.PutGoodCheck(ctx, source, stamp(checked), stamp(checked+int64(math.Ceil(validFor.Seconds()))))
	})
}

// RecordFailure records why a check of a register failed. The last successful check normally stays valid until it is
// overdue. It expires at once if hasParted is true, which means that the remote's history no longer contains the
// indexed commit.
func (s *Store) RecordFailure(ctx context.Context, source, cause string, hasParted bool) error {
	return s.writeCheck(ctx, source, func() error {
		err := s.conn.PutFailedCheck(ctx, source, new(register.Sanitize(cause)))
		if err == nil && hasParted {
			err = s.conn.ExpireCheck(ctx, source)
		}
		return err
	})
}

// writeCheck calls write in a write transaction for the source, and commits unless write fails.
func (s *Store) writeCheck(ctx context.Context, source string, write func() error) error {
	err := s.conn.BeginWrite(ctx, source)
	if err == nil {
		err = write()
	}
	if err == nil {
		err = s.conn.Commit(ctx)
	}
	if err != nil {
		s.conn.Rollback()
	}
	return s.explain(err)
}
