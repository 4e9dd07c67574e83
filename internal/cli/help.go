package cli

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"time"

	"lanes-index/internal/register"
	"lanes-index/internal/when"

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

// sqlRegisterCommands names the commands of the toolkit's SQL register. The toolkit's newer Python indexer implements
// them, and this program does not.
var sqlRegisterCommands = []string{"ready", "bootstrap", "login", "set-mode", "register", "journal", "render", "import", "cutover", "rollback", "outage"}

// usageError turns an error from parsing args into a usage error that points to the right help.
func usageError(err error, args []string) error {
	help := "lanes-index --help"
	parse, parsed := errors.AsType[*kong.ParseError](err)
	switch at := slices.IndexFunc(args, func(word string) bool { return slices.Contains(sqlRegisterCommands, word) }); {
	case parsed && parse.Context.Selected() != nil && parse.Context.Selected().Name != "register":
		help = parse.Context.Selected().FullPath() + " --help"
	case len(args) == 0:
		err = errors.New("name a command, such as sync, status or lanes")
	case at >= 0:
		return usagef("%s is a command of the toolkit's SQL register, which this lanes-index does not implement; "+
			"run it with the Python indexer that ships with openRepoTools (scripts/install keeps that as lanes-index.python)", args[at])
	}
	return usagef("%w; see `%s`", err, help)
}

// flagWarnings returns a warning for each flag that may not do what was meant. It warns of a flag that is given twice,
// and of an empty --at or --after, which often comes from a script's unset variable. It also adds the warning from
// earlyUntilWarning.
func flagWarnings(invoked *kong.Context) (notes []string) {
	timesGiven := map[*kong.Flag]int{}
	var since, until string
	for _, step := range invoked.Path {
		flag := step.Flag
		if flag == nil || flag.IsBool() || flag.IsCumulative() {
			continue
		}
		timesGiven[flag]++
		switch flag.Name {
		case "since":
			since = flag.Target.String()
		case "until":
			until = flag.Target.String()
		}
		if timesGiven[flag] == 2 {
			notes = append(notes, fmt.Sprintf("--%s was given more than once, and only the last one counts", flag.Name))
		}
		meaning := map[string]string{"at": "this is the present", "after": "the feed starts from the present"}[flag.Name]
		if meaning != "" && timesGiven[flag] == 1 && reflect.Indirect(flag.Target).String() == "" {
			notes = append(notes, fmt.Sprintf("--%s is empty, as an unset variable leaves it, so %s", flag.Name, meaning))
		}
	}
	return append(notes, earlyUntilWarning(since, until)...)
}

// earlyUntilWarning returns a warning if --until may end the period on an earlier day than was meant, and otherwise
// nil. For example, with --since 5d, --until noon means the first noon of those five days, and not the most recent
// noon.
func earlyUntilWarning(since, until string) []string {
	now := time.Now()
	start, _ := when.Parse(since, now, nil)
	latest, _ := when.Parse(until, now, nil)
	if end, _ := when.ParseEnd(until, start, now, nil); end.Before(latest) {
		return []string{fmt.Sprintf("--until %s is the first one after --since, %s; add a day for another", until, register.Stamp(end))}
	}
	return nil
}
