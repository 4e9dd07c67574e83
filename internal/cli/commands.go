package cli

import (
	"os"
	"slices"
	"strings"

	"github.com/alecthomas/kong"

	"lanes-index/internal/command"
	"lanes-index/internal/lists"
)

// subcommand describes one command, and its entry in the help. Its flags field points to a struct that has a Run method
// and is tagged for kong, the command-line parser.
type subcommand struct {
	group, name, help string
	flags             any
}

// dailyExamples holds example command lines for the commands that people use every day, in the order of the help. The
// main help shows the first example of each command, and a command's help shows all its examples.
var dailyExamples = []string{
	"incidents", "incidents --repo acme/kiln --index",
	"brief kiln-1", "brief --since yesterday",
	"who acme/kiln#21", "who https://github.com/acme/kiln/pull/21",
	"show acme/kiln", "show kiln-1",
	"timeline --since 2h", "timeline --since 10pm --until 7am --repo acme/kiln",
	"serve", "serve --listen 127.0.0.1:8080",
}

func commandOf(example string) string { return strings.Fields(example)[0] }

// exampleLines returns the examples as indented lines, since kong does not rewrap indented text.
func exampleLines(examples []string) string {
	return "    lanes-index " + strings.Join(examples, "\n    lanes-index ")
}

// subcommands returns every command, in the order of the help.
func subcommands() []subcommand {
	all := append(lists.Map(command.Reads, subcommandOfRead), []subcommand{
		{"ask", "serve", "Serve the read-only dashboard.", &serveCmd{}},
		{"ask", "sql", "Run one read-only SQL statement on the index.", &sqlCmd{}},

		{"keep", "sync", "Bring the index up to what has landed.", &syncCmd{}},
		{"keep", "host", "Follow a team's registers, serve its dashboard and tell its chat.", &hostCmd{}},
		{"keep", "status", "Show how fresh the index is, and what last went wrong.", &statusCmd{}},
		{"keep", "reconcile", "Compare every column with the source, and repair the difference.", &reconcileCmd{}},
		{"keep", "migrate", "Create, upgrade or check the store.", &migrateCmd{}},
		{"keep", "forget", "Remove one register or inventory from the store.", &forgetCmd{}},

		{"setup", "hook", "Sync whenever a fetch or a push moves origin's branch.", &hookCmd{}},
		{"setup", "completion", "Print the line that turns on completion in bash, zsh or fish.", &completionCmd{}},
		{"setup", "help", "Explain a command.", &helpCmd{}},
		{"setup", "version", "Print the version.", &versionCmd{}},

		{"toolkit", "mode", "Print 'index'. The toolkit asks this before every write.", &modeCmd{}},
		{"toolkit", "register", "With 'read', print 'mode index'. Newer toolkits ask this before they read.", &registerCmd{}},
		{"toolkit", "export", "Write the files behind the toolkit's own --index reads.", &exportCmd{}},
	}...)
	var daily []subcommand
	for _, name := range lists.Distinct(dailyExamples, commandOf) {
		at := slices.IndexFunc(all, func(c subcommand) bool { return c.name == name })
		all[at].group = "daily"
		daily = append(daily, all[at])
	}
	return append(daily, lists.Where(all, func(c subcommand) bool { return c.group != "daily" })...)
}

func subcommandOfRead(read command.Read) subcommand {
	if read.OfWorkstations {
		return subcommand{"ask", read.Name, read.Help, &workstationsCmd{ReadFlags: read.New()}}
	}
	return subcommand{"ask", read.Name, read.Help, &readCmd{ReadFlags: read.New(), ownLines: read.OwnLines}}
}

// commandsFor returns the commands that the parser must know: just the one that args start with, or all of them for
// help, for completion, or if args start with no command. Setting up the parser for every command takes longer than a
// short command takes to run.
func commandsFor(args []string) []subcommand {
	all := subcommands()
	at := slices.IndexFunc(all, func(c subcommand) bool { return len(args) > 0 && c.name == args[0] })
	if at < 0 || args[0] == "help" || os.Getenv("COMP_LINE") != "" {
		return all
	}
	return all[at : at+1]
}

// addExamples adds each daily command's examples to that command's help.
func addExamples(parser *kong.Kong) error {
	for _, node := range parser.Model.Children {
		if examples := lists.Where(dailyExamples, func(example string) bool { return commandOf(example) == node.Name }); len(examples) > 0 {
			node.Detail = "For example:\n\n" + exampleLines(examples)
		}
	}
	return nil
}

func newParser(globals *globalFlags, version string, commands []subcommand) *kong.Kong {
	return kong.Must(globals, append(lists.Map(commands, func(c subcommand) kong.Option { return kong.DynamicCommand(c.name, c.help, c.group, c.flags) }),
		kong.Name("lanes-index"),
		kong.Description("Says what is held in a lane register, what is wrong, and what to do about it. A question reads the register's files, "+
			"or the SQL index that `sync` keeps if you add --index. For example:\n\n"+exampleLines(lists.UniqueBy(dailyExamples, commandOf))),
		kong.Vars{"version": "lanes-index " + version},
		kong.ConfigureHelp(kong.HelpOptions{Compact: true, NoExpandSubcommands: true, FlagsLast: true}),
		kong.PostBuild(addExamples),
		kong.ExplicitGroups([]kong.Group{
			{Key: "daily", Title: "Every day:"},
			{Key: "ask", Title: "More questions:"},
			{Key: "keep", Title: "Keep the index:"},
			{Key: "setup", Title: "Set up:"},
			{Key: "toolkit", Title: "For the toolkit, which runs these itself:"},
		}),
	)...)
}
