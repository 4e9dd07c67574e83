// Package command defines the reads, which are the commands that ask a question, such as who and holds. For each read
// it has the flags, the question that the flags ask, and the code that prints the answer. The command line, the API and
// the tests all take their list of reads from Reads.
package command

import "slices"

// Read describes one read, which is both a command and a path of the API.
type Read struct {
	Name, Help string
	// New returns an empty struct for the read's flags and arguments, tagged for kong, the command-line parser. The API
	// takes the same flags.
	New func() Flags
	// Examples holds the arguments of calls that get an answer from the sample register, one string for each call. The
	// tests run them all.
	Examples []string
	// Heavy marks a read that may load every line of a register, so the API limits how many such reads run at once.
	Heavy bool
	// OwnLines marks a read that, when it is for one register of a team, uses only that register's lines.
	OwnLines bool
	// OfWorkstations marks a read that is about workstations and not a register, and so takes neither --at nor
	// --source.
	OfWorkstations bool
}

// Reads lists every read.
var Reads = []Read{
	{
		Name: "incidents", Help: "Say what is wrong, whom it blocks, and the command that mends it.", New: newFlags[Incidents],
		Examples: []string{"--all", "", "--level act", "--lane widget-1", "--repo acme/widget"},
	},
	{
		Name: "brief", Help: "Tell a lane what it must know to go on, or a lead what happened overnight.", New: newFlags[briefFlags],
		Examples: []string{"widget-1 --since 2026-10-01", "--since 2026-10-01", "widget-2 --repo acme/widget --since 2026-10-01", "--repo acme/mill --since 2026-10-01"},
	},
	{
		Name: "attention", Help: "List every raw finding, most urgent kind first.", New: newFlags[attentionFlags],
		Examples: []string{"", "--lane widget-1", "--repo acme/widget"},
	},
	{
		Name: "timeline", Help: "Show what happened, or follow it as it lands.", New: newFlags[Timeline], OwnLines: true,
		Examples: []string{"", "--limit 5", "--lane widget-1", "--repo acme/widget --limit 0", "--object acme/widget#3 --linked", "--verb landing,landed"},
	},
	{
		Name: "show", Help: "Show a lane, a session's lane, a repository or an object on one card.", New: newFlags[showFlags],
		Examples: []string{"widget-1", "acme/widget", "acme/widget#3", "11111111"},
	},
	{
		Name: "report", Help: "Count landings, claims and freezes, or say where the time went.", New: newFlags[Report],
		Examples: []string{
			"--since 2026-09-01 --until 2026-10-06", "--since 2026-09-01 --until 2026-10-06 --by lane",
			"--since 2026-09-01 --until 2026-10-06 --by pr", "--since 2026-09-01 --until 2026-10-06 --repo acme/widget",
			"--since 2026-09-01 --until 2026-10-06 --by week", "--since 2026-09-01 --until 2026-10-06 --by collision",
		},
	},
	{
		Name: "lanes", Help: "List the lanes, newest state first.", New: newFlags[lanesFlags], OwnLines: true,
		Examples: []string{"--closed", "--repo acme/widget", "--state paused"},
	},
	{
		Name: "history", Help: "Show what a lane, a repository's lanes or all lanes noted.", New: newFlags[historyFlags], OwnLines: true, Heavy: true,
		Examples: []string{"--all", "widget-1 --every-verb", "--repo acme/widget --since 2026-10-02"},
	},
	{
		Name: "who", Help: "Say who holds an issue, a pull request or a change.", New: newFlags[whoFlags],
		Examples: []string{"acme/widget#3", "Acme/Widget#04"},
	},
	{
		Name: "holds", Help: "List everything that is held now.", New: newFlags[holdsFlags],
		Examples: []string{"", "--lane widget-1", "--repo acme/widget", "--stale"},
	},
	{
		Name: "landings", Help: "List open landings, open freezes and unpaired LANDED lines.", New: newFlags[landingsFlags],
		Examples: []string{"", "--repo acme/mill"},
	},
	{
		Name: "worktrees", Help: "List this workstation's worktrees; with --index, every workstation's.", New: newFlags[worktreesFlags], OfWorkstations: true,
		Examples: []string{"", "widget-1"},
	},
	{
		Name: "search", Help: "Find the lines that hold all the words.", New: newFlags[searchFlags], OwnLines: true, Heavy: true,
		Examples: []string{"acme/widget#", "session --lane widget-1"},
	},
	{
		Name: "check", Help: "Explain what the toolkit cannot read. Exit 1 if there is any.", New: newFlags[checkFlags], OwnLines: true,
		Examples: []string{""},
	},
}

// newFlags returns a pointer to a zero T, as Flags.
func newFlags[T any, P interface {
	*T
	Flags
}]() Flags {
	return P(new(T))
}

// Find returns the read with this name, and reports whether there is one.
func Find(name string) (Read, bool) {
	at := slices.IndexFunc(Reads, func(read Read) bool { return read.Name == name })
	if at < 0 {
		return Read{}, false
	}
	return Reads[at], true
}
