package cli

import (
	"errors"
	"slices"

	"github.com/alecthomas/kong"
)

type helpCmd struct {
	Command []string `arg:"" optional:"" help:"The command to explain."`
}

func (c helpCmd) Run(invoked *kong.Context) error {
	asked, err := kong.Trace(invoked.Kong, c.Command)
	if err == nil {
		err = asked.Error
	}
	if err != nil {
		return usageError(err, c.Command)
	}
	return asked.PrintUsage(false)
}

type versionCmd struct{}

func (versionCmd) Run(a *app, invoked *kong.Context) error {
	a.out.Linef("%s", invoked.Model.Vars()["version"])
	return nil
}

// sqlRegisterCommands are those of the toolkit's own SQL register, which its newer Python indexer has.
var sqlRegisterCommands = []string{"ready", "bootstrap", "login", "set-mode", "register", "journal", "render", "import", "cutover", "rollback", "outage"}

func usageError(err error, args []string) error {
	help := "lanes-index --help"
	parse, parsed := errors.AsType[*kong.ParseError](err)
	switch at := slices.IndexFunc(args, func(word string) bool { return slices.Contains(sqlRegisterCommands, word) }); {
	case parsed && parse.Context.Selected() != nil:
		help = parse.Context.Selected().FullPath() + " --help"
	case len(args) == 0:
		err = errors.New("name a command, such as sync, status or lanes")
	case at >= 0:
		return usagef("%s is a command of the toolkit's SQL register, which this lanes-index does not implement; "+
			"run it with the Python indexer that ships with openRepoTools (scripts/install keeps that as lanes-index.python)", args[at])
	}
	return usagef("%w; see `%s`", err, help)
}
