package web

import (
	"cmp"
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/alecthomas/kong"

	"lanes-index/internal/command"
	"lanes-index/internal/fault"
)

// parameters reads a query string as a read's flags. It keeps the first that is wrong, and the names that were asked for.
type parameters struct {
	url.Values
	known []string
	err   error
}

func (p *parameters) text(name string) string {
	p.known = append(p.known, name)
	return strings.TrimSpace(p.Get(name))
}

// fill sets a read's flags from the parameters of the same names, and its argument from q.
func (p *parameters) fill(flags command.Flags) {
	model := kong.Must(flags, kong.NoDefaultHelp()).Model
	for _, argument := range model.Positional {
		text := p.text("q")
		if text == "" && argument.Required {
			p.err = cmp.Or(p.err, fault.BadInput.Errorf("this read needs its argument, as the parameter q"))
		}
		switch target := argument.Target.Addr().Interface().(type) {
		case *string:
			*target = text
		case *[]string:
			*target = strings.Fields(strings.Join(p.Values["q"], " "))
		}
	}
	for _, flag := range model.Flags {
		if flag.Tag.Has("local") {
			continue
		}
		switch target := flag.Target.Addr().Interface().(type) {
		case *string:
			*target = p.text(flag.Name)
		case *bool:
			*target = p.flag(flag.Name)
		case **int:
			*target = p.number(flag.Name)
		case *[]string:
			*target = p.list(flag.Name)
		}
	}
}

// flag is true if it is there with no value.
func (p *parameters) flag(name string) bool {
	text := p.text(name)
	if text == "" {
		return p.Has(name)
	}
	set, err := strconv.ParseBool(text)
	if err != nil {
		p.err = cmp.Or(p.err, fault.BadInput.Errorf("%s must be true or false", name))
	}
	return set
}

func (p *parameters) number(name string) *int {
	text := p.text(name)
	if text == "" {
		return nil
	}
	number, err := strconv.Atoi(text)
	if err != nil {
		p.err = cmp.Or(p.err, fault.BadInput.Errorf("%s must be a number", name))
	}
	return &number
}

// list takes a repeated parameter, and commas, as the command line does.
func (p *parameters) list(name string) (values []string) {
	p.known = append(p.known, name)
	for value := range strings.SplitSeq(strings.Join(p.Values[name], ","), ",") {
		if strings.TrimSpace(value) != "" {
			values = append(values, strings.TrimSpace(value))
		}
	}
	return values
}

// check fails for a parameter that was not asked for, since a mistyped filter would otherwise pass for none.
func (p *parameters) check() error {
	for _, name := range slices.Sorted(maps.Keys(p.Values)) {
		switch {
		case slices.Contains(p.known, name):
		case name == "follow":
			return fault.BadInput.Errorf("the API answers once; to follow, use the command line")
		case name == "at" || name == "after":
			return fault.BadInput.Errorf("%s needs git's history, and the index has only the present; use the command line", name)
		default:
			return fault.BadInput.Errorf("this read has no parameter %s; it has %s", name, strings.Join(p.known, ", "))
		}
	}
	return p.err
}
