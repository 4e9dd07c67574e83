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

// Index tells a read where to find the store, and which of the store's registers to read.
type Index struct {
	// Config locates the configuration file. The file is loaded for each read, so that mending it needs no restart.
	Config config.Location
	// Source names the register to read, as it was typed. If Source is empty, the read covers the checkout's register,
	// or else the store's only register, or else all the registers.
	Source string
	// All selects every register in the store. Source is then empty.
	All bool
	// Checkout is a checkout of the chosen register, from which the index's lag is measured. It is nil if there is
	// none.
	Checkout *workspace.Workspace
	// ObeysOff makes Read fail when LANES_INDEX=off is set.
	ObeysOff bool
	// Served means that the answers go to a dashboard's readers. They may be on other machines, whose toolkits may
	// write to other registers than this machine's toolkit does.
	Served bool
}

// AllSources is the value of --source that means every register in the store.
const AllSources = "all"

// WithCheckout returns a copy of ix with ws as its Checkout. If ix.Source names a register other than the workspace's,
// it returns ix unchanged.
func (ix Index) WithCheckout(ws workspace.Workspace) Index {
	if ix.Source == "" || len(workspace.SourcesNamedBy(ix.Source, []string{ws.Source})) > 0 {
		ix.Checkout = &ws
	}
	return ix
}

// WithSource returns a copy of ix that reads the register that a --source value names. The copy loses its Checkout if
// that is a checkout of another register. An empty value, or "register", leaves ix unchanged.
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
		typed = workspace.SourceOf(name) // A pasted URL may hold an access token, which SourceOf drops.
	}
	checkout := ix.Checkout
	ix.All, ix.Source, ix.Checkout = false, typed, nil
	if checkout != nil {
		ix = ix.WithCheckout(*checkout)
	}
	return ix, nil
}

// Snapshot is the index as one read transaction sees it.
type Snapshot struct {
	*store.Snapshot
	index Index
	// Successors maps each superseded register to the register that replaces it.
	Successors store.Successors
	// Journal is this workstation's record of its last sync of each source.
	Journal statedir.Journal
	// chosenSource is the store's name for the register that --source or the checkout chose. It is empty if neither
	// chose a register.
	chosenSource string
	// shortNames caches the result of ShortNames, and is nil until the first call.
	shortNames map[string]string
	// canOnlyRead means that nobody can sync with this configuration.
	canOnlyRead bool
	// checkoutDistance says how far the indexed commit of the checkout's register is from the checkout's tip.
	checkoutDistance git.Distance
}

// Read opens a snapshot of the store, calls use with it, and closes it. Nothing stays open between reads, so a server
// recovers by itself from a failure of the store.
func (ix Index) Read(ctx context.Context, use func(*Snapshot) error) error {
	if ix.ObeysOff && config.IndexIsOff() {
		return fault.Off.Errorf("LANES_INDEX=off; unset it to read the index")
	}
	defer steps.Start("reading the index")()
	cfg, err := ix.Config.Load()
	if err != nil {
		return err
	}
	tip := ix.startReadingTip(ctx)
	return store.Read(ctx, cfg, func(opened *store.Snapshot) error {
		snapshot := &Snapshot{Snapshot: opened, index: ix, canOnlyRead: cfg.CanOnlyRead()}
		if err := snapshot.inspectRegisters(ctx, tip); err != nil {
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

// ChosenSource returns the store's name for the register that --source or the checkout chose, or "" if neither chose
// one.
func (s *Snapshot) ChosenSource() string { return s.chosenSource }

// WantsTeamView reports whether the reader gets the team's view: either all registers were asked for, or none was
// chosen and the store has several.
func (s *Snapshot) WantsTeamView() bool {
	return s.index.All || s.chosenSource == "" && s.RegisterCount() > 1
}

// resolveChosenSource sets chosenSource to the store's name for the chosen register. It fails if the typed name fits
// several registers.
func (s *Snapshot) resolveChosenSource() error {
	stored := s.Names()
	switch fitting := workspace.SourcesNamedBy(s.index.Source, stored); {
	case s.index.Checkout != nil && !slices.Contains(stored, s.index.Source):
		s.chosenSource = workspace.StoredName(s.index.Checkout.Source, stored)
	case s.index.Source == "" || len(fitting) == 0:
		s.chosenSource = s.index.Source
	default:
		// A register that has moved may also be stored under its old name, which must not count as a second match.
		if current := lists.Distinct(fitting, s.Successors.Of); len(fitting) > 1 {
			fitting = current
		}
		if s.chosenSource = fitting[0]; len(fitting) > 1 {
			return workspace.SeveralRegistersError(s.index.Source, fitting)
		}
	}
	return nil
}

// ErrRegisterAbsent is wrapped by the error that says the store lacks the chosen register. It is not used for a store
// with no registers that this configuration can write to, since that store only needs its first sync.
var ErrRegisterAbsent = errors.New("the index has no register")

// MemberProvenance returns the provenance of the chosen register or, if none was chosen, of the store's only register.
func (s *Snapshot) MemberProvenance() (store.Provenance, error) {
	registers := s.Registers()
	if s.chosenSource == "" && len(registers) == 1 {
		return registers[0], nil
	}
	named, findErr := s.Find(s.chosenSource)
	advice := "run `lanes-index sync` in its checkout"
	if s.canOnlyRead {
		advice = "ask whoever hosts the index to add it"
	}
	switch {
	case findErr == nil:
		return named, nil
	case s.chosenSource == "":
		return named, s.errNoRegister()
	case s.Checks.Of(s.chosenSource).Source != "":
		return named, fault.Wiped.Errorf("%s has not been indexed yet: %s", s.chosenSource, WhyOutOfTouch(s.Checks.Of(s.chosenSource)))
	case len(registers) == 0 && !s.canOnlyRead:
		return named, findErr
	}
	storedNames := cmp.Or(reads.JoinFirstFew(s.registerNames(), 10), "none")
	return named, fault.Wiped.Errorf("%w called %s, and has %s; %s", ErrRegisterAbsent, strings.TrimPrefix(s.chosenSource, record.RegisterSource), storedNames, advice)
}

// Caveats returns warnings for a person who queries the tables directly. Each says why the tables may hold fewer or
// more rows than that person expects.
func (s *Snapshot) Caveats() []string {
	if len(s.Sources) == 0 {
		return []string{"the store has never been synced, so its tables are empty; run `lanes-index sync`"}
	}
	var caveats []string
	for _, provenance := range s.Sources {
		if s.Successors[provenance.Source] != "" {
			caveats = append(caveats, "the tables have the rows of "+provenance.Source+" too, which is "+s.SupersededAdvice(provenance.Source))
		} else if err := s.Check(provenance); err != nil {
			caveats = append(caveats, err.Error())
		}
	}
	for _, left := range lists.Where(s.LeftOut(), func(left reads.LeftOut) bool { return left.OutOfTouch }) {
		caveats = append(caveats, left.String())
	}
	return caveats
}
