package open

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"lanes-index/internal/config"
	"lanes-index/internal/fault"
	"lanes-index/internal/git"
	"lanes-index/internal/lists"
	"lanes-index/internal/reads"
	"lanes-index/internal/record"
	"lanes-index/internal/statedir"
	"lanes-index/internal/steps"
	"lanes-index/internal/store"
	"lanes-index/internal/workspace"
)

// Index is the store as a reader sees it, and which of its registers is meant.
type Index struct {
	// Config is loaded for each read, so that mending it needs no restart.
	Config config.Location
	// Source names the register, as it was typed. If it is empty, that is the checkout's, or else the store's only one, or else all.
	Source string
	// All means every register in the store, and Source is then empty.
	All bool
	// Checkout, if there is one of that register, gives the lag.
	Checkout *workspace.Workspace
	// ObeysOff makes LANES_INDEX=off turn the read away.
	ObeysOff bool
	// Served means that people read its answers on other machines, whose toolkits write to their own registers.
	Served bool
}

// AllSources is the value of --source that means every register in the store.
const AllSources = "all"

// WithCheckout uses a workspace if it is a checkout of the register that is meant.
func (ix Index) WithCheckout(ws workspace.Workspace) Index {
	if ix.Source == "" || len(workspace.NamedBy(ix.Source, []string{ws.Source})) > 0 {
		ix.Checkout = &ws
	}
	return ix
}

// WithSource is the same index with the register that a --source names, or as it is if that is empty.
func (ix Index) WithSource(typed string) (Index, error) {
	switch {
	case typed == AllSources:
		ix.All, ix.Source = true, ""
		return ix, nil
	case typed == "" || typed == "register":
		return ix, nil
	case !workspace.MayNameRegister(typed):
		return ix, fault.Refused.Errorf("--source takes a register's name, or all; for an inventory use worktrees")
	}
	if name, _ := strings.CutPrefix(typed, record.RegisterSource); name != typed || strings.Contains(typed, ":") {
		typed = workspace.SourceOf(name) // A pasted URL may hold a token.
	}
	checkout := ix.Checkout
	ix.All, ix.Source, ix.Checkout = false, typed, nil
	if checkout != nil {
		ix = ix.WithCheckout(*checkout)
	}
	return ix, nil
}

// Snapshot is the index in one read transaction.
type Snapshot struct {
	*store.Snapshot
	index Index
	// Successors says which registers are superseded.
	Successors store.Successors
	// Journal is this workstation's.
	Journal statedir.Journal
	// meant is the source of the register that was named, under the name that it has in the store. It is empty if none was.
	meant string
	// shortNames is filled when it is first needed.
	shortNames map[string]string
	// canOnlyRead means that nobody can sync with this configuration.
	canOnlyRead bool
	// distance is that of the checkout's register.
	distance git.Distance
}

// Read calls use with one snapshot. Holding nothing between reads is what lets a server recover by itself.
func (ix Index) Read(ctx context.Context, use func(*Snapshot) error) error {
	if ix.ObeysOff && config.IndexIsOff() {
		return fault.Off.Errorf("LANES_INDEX=off; unset it to read the index")
	}
	defer steps.Start("reading the index")()
	cfg, err := ix.Config.Load()
	if err != nil {
		return err
	}
	tip := ix.landedTip(ctx)
	return store.Read(ctx, cfg, func(opened *store.Snapshot) error {
		snapshot := &Snapshot{Snapshot: opened, index: ix, canOnlyRead: cfg.CanOnlyRead()}
		if err := snapshot.survey(ctx, tip); err != nil {
			return err
		}
		return use(snapshot)
	})
}

func (s *Snapshot) errNoRegister() error {
	if len(s.Checks) > 0 {
		return fault.Wiped.Errorf("the index holds no register yet; as for %s, %s", s.Checks[0].Source, WhyOutOfTouch(s.Checks[0]))
	}
	return fault.Wiped.Errorf("the index holds no register; run `lanes-index sync` in a checkout of one")
}

// SourceName is that of the register that is meant, or is empty if none was named.
func (s *Snapshot) SourceName() string { return s.meant }

// WantsTeamView reports whether the reader is to get the team's view.
func (s *Snapshot) WantsTeamView() bool { return s.index.All || s.meant == "" && s.Size() > 1 }

// findMeant gives the register that was named the name that it has in the store.
func (s *Snapshot) findMeant() error {
	stored := s.Names()
	switch fitting := workspace.NamedBy(s.index.Source, stored); {
	case s.index.Checkout != nil && !slices.Contains(stored, s.index.Source):
		s.meant = workspace.StoredName(s.index.Checkout.Source, stored)
	case s.index.Source == "" || len(fitting) == 0:
		s.meant = s.index.Source
	default:
		// A register that has moved may be there under its old name too.
		if current := lists.Distinct(fitting, s.Successors.Of); len(fitting) > 1 {
			fitting = current
		}
		if s.meant = fitting[0]; len(fitting) > 1 {
			return workspace.ErrSeveral(s.index.Source, fitting)
		}
	}
	return nil
}

// ErrAbsent is wrapped by the error for a register that the store lacks, though it has others.
var ErrAbsent = errors.New("the index has no register")

// MemberProvenance returns the provenance of the register that was named, or else of the only one.
func (s *Snapshot) MemberProvenance() (store.Provenance, error) {
	registers := s.Registers()
	if s.meant == "" && len(registers) == 1 {
		return registers[0], nil
	}
	named, absent := s.Find(s.meant)
	next := "run `lanes-index sync` in its checkout"
	if s.canOnlyRead {
		next = "ask whoever hosts the index to add it"
	}
	switch {
	case absent == nil:
		return named, nil
	case s.meant == "":
		return named, s.errNoRegister()
	case s.Checks.Of(s.meant).Source != "":
		return named, fault.Wiped.Errorf("%s has not been indexed yet: %s", s.meant, WhyOutOfTouch(s.Checks.Of(s.meant)))
	case len(registers) == 0 && !s.canOnlyRead:
		return named, absent
	}
	present := cmp.Or(reads.FirstFew(s.registerNames(), 10), "none")
	return named, fault.Wiped.Errorf("%w called %s, and has %s; %s", ErrAbsent, strings.TrimPrefix(s.meant, record.RegisterSource), present, next)
}

// Caveats says why the tables may hold less than a person who queries them expects, or more.
func (s *Snapshot) Caveats() []string {
	if len(s.Sources) == 0 {
		return []string{"the store has never been synced, so its tables are empty; run `lanes-index sync`"}
	}
	var caveats []string
	for _, provenance := range s.Sources {
		if s.Successors[provenance.Source] != "" {
			caveats = append(caveats, "the tables have the rows of "+provenance.Source+" too, which is "+s.Supersession(provenance.Source))
		} else if err := s.Check(provenance); err != nil {
			caveats = append(caveats, err.Error())
		}
	}
	for _, left := range lists.Where(s.LeftOut(), func(left reads.LeftOut) bool { return left.OutOfTouch }) {
		caveats = append(caveats, left.String())
	}
	return caveats
}
