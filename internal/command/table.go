// Package command is the table of reads: for each, its flags, the question that they ask, and its text.
// The command line, the API and the tests that cover every read are all driven by it, and name no read themselves.
package command

import "slices"

// Read is a command, and a path of the API.
type Read struct {
	Name, Help string
	// New returns its own flags and arguments, as a struct with kong's tags. The API takes the same ones.
	New func() Flags
	// Examples are arguments, one call to each, that get an answer from the sample register. The tests ask them all.
	Examples []string
	// Heavy marks one that can read every line.
	Heavy bool
	// OwnLines marks one that shows a member nothing of the other registers.
	OwnLines bool
	// OfWorkstations marks one that is not about a register, and so has neither --at nor --source.
	OfWorkstations bool
}

// Reads lists every read.
var Reads = []Read{
	{
		Name: "incidents", Help: "Say what is wrong, whom it blocks, and the command that mends it.", New: flags[Incidents],
		Examples: []string{"--all", "", "--level act", "--lane widget-1", "--repo acme/widget"},
	},
	{
		Name: "brief", Help: "Tell a lane what it must know to go on, or a lead what happened overnight.", New: flags[brief],
		Examples: []string{"widget-1 --since 2026-10-01", "--since 2026-10-01", "widget-2 --repo acme/widget --since 2026-10-01", "--repo acme/mill --since 2026-10-01"},
	},
	{
		Name: "attention", Help: "List every raw finding, most urgent kind first.", New: flags[attention],
		Examples: []string{"", "--lane widget-1", "--repo acme/widget"},
	},
	{
		Name: "timeline", Help: "Show what happened, or follow it as it lands.", New: flags[Timeline], OwnLines: true,
		Examples: []string{"", "--limit 5", "--lane widget-1", "--repo acme/widget --limit 0", "--object acme/widget#3 --linked", "--verb landing,landed"},
	},
	{
		Name: "show", Help: "Show a lane, a session's lane, a repository or an object on one card.", New: flags[show],
		Examples: []string{"widget-1", "acme/widget", "acme/widget#3", "11111111"},
	},
	{
		Name: "report", Help: "Count landings, claims and freezes, or say where the time went.", New: flags[Report],
		Examples: []string{
			"--since 2026-09-01 --until 2026-10-06", "--since 2026-09-01 --until 2026-10-06 --by lane",
			"--since 2026-09-01 --until 2026-10-06 --by pr", "--since 2026-09-01 --until 2026-10-06 --repo acme/widget",
			"--since 2026-09-01 --until 2026-10-06 --by week", "--since 2026-09-01 --until 2026-10-06 --by collision",
		},
	},
	{
		Name: "lanes", Help: "List the lanes, newest state first.", New: flags[lanes], OwnLines: true,
		Examples: []string{"--closed", "--repo acme/widget", "--state paused"},
	},
	{
		Name: "history", Help: "Show what a lane, a repository's lanes or all lanes noted.", New: flags[history], OwnLines: true, Heavy: true,
		Examples: []string{"--all", "widget-1 --every-verb", "--repo acme/widget --since 2026-10-02"},
	},
	{
		Name: "who", Help: "Say who holds an issue, a pull request or a change.", New: flags[who],
		Examples: []string{"acme/widget#3", "Acme/Widget#04"},
	},
	{
		Name: "holds", Help: "List everything that is held now.", New: flags[holds],
		Examples: []string{"", "--lane widget-1", "--repo acme/widget", "--stale"},
	},
	{
		Name: "landings", Help: "List open landings, open freezes and unpaired LANDED lines.", New: flags[landings],
		Examples: []string{"", "--repo acme/mill"},
	},
	{
		Name: "worktrees", Help: "List this workstation's worktrees; with --index, every workstation's.", New: flags[worktrees], OfWorkstations: true,
		Examples: []string{"", "widget-1"},
	},
	{
		Name: "search", Help: "Find the lines that hold all the words.", New: flags[search], OwnLines: true, Heavy: true,
		Examples: []string{"acme/widget#", "session --lane widget-1"},
	},
	{
		Name: "check", Help: "Explain what the toolkit cannot read. Exit 1 if there is any.", New: flags[check], OwnLines: true,
		Examples: []string{""},
	},
}

func flags[T any, P interface {
	*T
	Flags
}]() Flags {
	return P(new(T))
}

// Find returns the read of a name.
func Find(name string) (Read, bool) {
	at := slices.IndexFunc(Reads, func(read Read) bool { return read.Name == name })
	if at < 0 {
		return Read{}, false
	}
	return Reads[at], true
}
