package cli

import (
	"os"
	"slices"

	"github.com/alecthomas/kong"

	"lanes-index/internal/command"
	"lanes-index/internal/lists"
)

// subcommand is a row of the help. Its flags are a pointer to a struct with kong's tags and a Run method.
type subcommand struct {
	group, name, help string
	flags             any
}

// subcommands has them in the order of the help.
func subcommands() []subcommand {
	return slices.Concat([]subcommand{
		{"keep", "sync", "Bring the index up to what has landed.", &syncCmd{}},
		{"keep", "host", "Follow a team's registers, serve its dashboard and tell its chat.", &hostCmd{}},
		{"keep", "status", "Show how fresh the index is, and what last went wrong.", &statusCmd{}},
		{"keep", "reconcile", "Compare every column with the source, and repair the difference.", &reconcileCmd{}},
		{"keep", "migrate", "Create or upgrade the store. Needs no workspace.", &migrateCmd{}},
		{"keep", "forget", "Remove one register or inventory from the store.", &forgetCmd{}},
	}, lists.Map(command.Reads, readCommand), []subcommand{
		{"index", "serve", "Serve the read-only dashboard.", &serveCmd{}},
		{"index", "sql", "Run one read-only SQL statement.", &sqlCmd{}},
		{"index", "export", "Write the files behind the toolkit's own --index reads.", &exportCmd{}},

		{"setup", "hook", "Nudge the index whenever a fetch or a push moves origin's branch.", &hookCmd{}},
		{"setup", "completion", "Print the line that turns on completion in bash, zsh or fish.", &completionCmd{}},
		{"setup", "mode", "Print 'index'. The toolkit asks this before every write.", &modeCmd{}},
		{"setup", "register", "With 'read', print 'mode index'. Newer toolkits ask this before they read.", &registerCmd{}},
		{"setup", "help", "Explain a command.", &helpCmd{}},
		{"setup", "version", "Print the version.", &versionCmd{}},
	})
}

func readCommand(read command.Read) subcommand {
	if read.OfWorkstations {
		return subcommand{"ask", read.Name, read.Help, &workstationsCmd{Own: read.New()}}
	}
	return subcommand{"ask", read.Name, read.Help, &readCmd{Own: read.New(), ownLines: read.OwnLines}}
}

// commandsFor has only the one that a command line starts with, if that needs no other. Modelling them all takes kong longer than a short command does.
func commandsFor(args []string) []subcommand {
	all := subcommands()
	at := slices.IndexFunc(all, func(c subcommand) bool { return len(args) > 0 && c.name == args[0] })
	if at < 0 || args[0] == "help" || os.Getenv("COMP_LINE") != "" {
		return all
	}
	return all[at : at+1]
}

func newParser(line *commandLine, version string, commands []subcommand) *kong.Kong {
	return kong.Must(line, append(lists.Map(commands, func(c subcommand) kong.Option { return kong.DynamicCommand(c.name, c.help, c.group, c.flags) }),
		kong.Name("lanes-index"),
		kong.Description("Keeps a derived SQL index of a lane register, and answers questions across lanes.\n\n"+
			"Start with `lanes-index sync`, then `lanes-index incidents`."),
		kong.Vars{"version": "lanes-index " + version},
		kong.ConfigureHelp(kong.HelpOptions{Compact: true, NoExpandSubcommands: true}),
		kong.ExplicitGroups([]kong.Group{
			{Key: "keep", Title: "Keep the index:"},
			{Key: "ask", Title: "Ask the sources, or the index with --index:"},
			{Key: "index", Title: "Read the index:"},
			{Key: "setup", Title: "Set up:"},
		}),
	)...)
}
