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

// This file keeps what a host has found out about the remotes of the registers that it follows. All its times are the store's own.

// Check is how a host's checks of one register have gone.
type Check struct {
	Source string
	// CheckedUTC is when the register was last found level with its remote, and is empty if it never was.
	CheckedUTC string
	// Error is why the last try failed, and is empty if it did not.
	Error string
	// Overdue means that the next good check is late, or that there has been none.
	Overdue bool
	// wasCutShort means that a failure ended the last good check before its time.
	wasCutShort bool
}

// HasPartedFrom reports whether the host has found that the remote's history no longer has a commit, which its Error then names.
func (c Check) HasPartedFrom(commit string) bool {
	return c.wasCutShort && strings.Contains(c.Error, "register@"+record.ShortSHA(commit))
}

// Checks has one for each register that a host follows, by name.
type Checks []Check

// Of is the zero value for a register that no host follows.
func (c Checks) Of(source string) Check {
	if at := slices.IndexFunc(c, func(check Check) bool { return check.Source == source }); at >= 0 {
		return c[at]
	}
	return Check{}
}

// Contents is what a store has of each source, besides its rows.
type Contents struct {
	// Sources has every source with a provenance, by name.
	Sources []Provenance
	Checks  Checks
}

// Names lists every source that has a provenance or a check.
func (c Contents) Names() []string {
	indexed, followed := lists.Map(c.Sources, func(p Provenance) string { return p.Source }), lists.Map(c.Checks, func(check Check) string { return check.Source })
	return slices.Compact(slices.Sorted(slices.Values(append(indexed, followed...))))
}

// Contents takes one round trip. The store must have this binary's schema.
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

// Follow says that a host follows a register, unless that is on record. It then has never been found level.
func (s *Store) Follow(ctx context.Context, source string) error {
	return s.writeCheck(ctx, source, func() error { return s.conn.AddCheck(ctx, source) })
}

// Unfollow removes a register's check, and nothing else.
func (s *Store) Unfollow(ctx context.Context, source string) error {
	return s.writeCheck(ctx, source, func() error { return s.conn.DeleteCheck(ctx, source) })
}

// RecordLevel says that a register was level with its remote at a time of this process's clock, and how long that counts.
func (s *Store) RecordLevel(ctx context.Context, source string, at time.Time, lasts time.Duration) error {
	return s.writeCheck(ctx, source, func() error {
		now, err := s.conn.StoreTime(ctx)
		if err != nil {
			return err
		}
		checked := now - int64(time.Since(at).Seconds())
		stamp := func(epoch int64) *string { return new(register.Stamp(time.Unix(epoch, 0))) }
		return s.conn.PutGoodCheck(ctx, source, stamp(checked), stamp(checked+int64(math.Ceil(lasts.Seconds()))))
	})
}

// RecordFailure says why a try failed. The last good check counts for as long as it would have, unless the register is known to have parted from its remote.
func (s *Store) RecordFailure(ctx context.Context, source, cause string, hasParted bool) error {
	return s.writeCheck(ctx, source, func() error {
		err := s.conn.PutFailedCheck(ctx, source, new(register.Sanitize(cause)))
		if err == nil && hasParted {
			err = s.conn.ExpireCheck(ctx, source)
		}
		return err
	})
}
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
