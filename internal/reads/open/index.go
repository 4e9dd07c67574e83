package open

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"lanes-index/internal/config"
	"lanes-index/internal/fault"
	"lanes-index/internal/git"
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
	// Source names the register. If it is empty, that is the checkout's, or else the store's freshest.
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

// parseSource reads a reader's --source, which may name any register in the store. It is empty for the usual one.
func parseSource(typed string) (string, error) {
	if name, ok := strings.CutPrefix(typed, record.RegisterSource); ok {
		return workspace.SourceOf(name), nil
	}
	if typed != "" && typed != "register" {
		return "", fault.Refused.Errorf("--source takes register, register:<repository> or all; for an inventory use worktrees")
	}
	return "", nil
}

// WithCheckout uses a workspace if it is a checkout of the register that is meant.
func (ix Index) WithCheckout(ws workspace.Workspace) Index {
	if ix.Source == "" || ix.Source == ws.Source {
		ix.Checkout = &ws
	}
	return ix
}

// Named is the same index with the register that a --source names, or as it is if that is empty.
func (ix Index) Named(typed string) (Index, error) {
	if typed == AllSources {
		ix.All, ix.Source = true, ""
		return ix, nil
	}
	source, err := parseSource(typed)
	if source == "" {
		return ix, err
	}
	checkout := ix.Checkout
	ix.All, ix.Source, ix.Checkout = false, source, nil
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
	// distance is that of the checkout's register.
	distance git.Distance
}

// Read calls use with one snapshot. Holding nothing between reads is what lets a server recover by itself.
func (ix Index) Read(ctx context.Context, use func(*Snapshot) error) error {
	if ix.ObeysOff && config.Off() {
		return fault.Off.Errorf("LANES_INDEX=off; unset it to read the index")
	}
	defer steps.Start("reading the index")()
	cfg, err := ix.Config.Load()
	if err != nil {
		return err
	}
	tip := ix.landedTip(ctx)
	return store.Read(ctx, cfg, func(opened *store.Snapshot) error {
		snapshot := &Snapshot{Snapshot: opened, index: ix}
		if err := snapshot.survey(ctx, tip); err != nil {
			return err
		}
		return use(snapshot)
	})
}

var errNoRegister = fault.Wiped.Errorf("the index holds no register; run `lanes-index sync` in a checkout of one")

// SourceName is that of the register that is meant, or is empty if none was named.
func (s *Snapshot) SourceName() string {
	if s.index.Source != "" || s.index.Checkout == nil {
		return s.index.Source
	}
	return s.index.Checkout.Source
}

// chooseRegister also returns a note if there was a choice to make, or if it is superseded.
func (s *Snapshot) chooseRegister() (_ store.Provenance, note string, _ error) {
	if name := s.SourceName(); name != "" {
		named, err := s.Find(name)
		if err != nil {
			return named, "", err
		}
		if s.Successors[name] != "" {
			note = name + " is " + s.Supersession(name)
		}
		return named, note, s.Check(named)
	}
	registers := s.Registers()
	if len(registers) == 0 {
		return store.Provenance{}, "", errNoRegister
	}
	chosen := slices.MaxFunc(registers, func(a, b store.Provenance) int {
		return cmp.Or(cmp.Compare(record.Flag(s.Check(a) == nil), record.Flag(s.Check(b) == nil)), cmp.Compare(a.IndexedUTC, b.IndexedUTC))
	})
	if len(registers) > 1 {
		note = fmt.Sprintf("the index holds %d registers, and this is %s, the freshest that can answer; --source names another, or all", len(registers), chosen.Source)
	}
	return chosen, note, s.Check(chosen)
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
	return caveats
}
