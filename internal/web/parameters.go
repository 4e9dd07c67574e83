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

// queryParameters reads a URL's query as the flags of a command, so that ?lane=kiln-1 means --lane kiln-1. It remembers
// the first error, and the name of every parameter that was looked up.
type queryParameters struct {
	url.Values
	knownNames []string
	err        error
}

func (p *queryParameters) text(name string) string {
	p.knownNames = append(p.knownNames, name)
	return strings.TrimSpace(p.Get(name))
}

// fillFlags sets a command's flags from the URL's parameters of the same names, and its positional argument from the
// parameter "q".
func (p *queryParameters) fillFlags(flags command.Flags) {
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
			*target = p.boolean(flag.Name)
		case **int:
			*target = p.number(flag.Name)
		case *[]string:
			*target = p.list(flag.Name)
		}
	}
}

// boolean returns the value of a true-or-false parameter. A parameter that is present with no value is true.
func (p *queryParameters) boolean(name string) bool {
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

// number returns the value of an integer parameter, or nil if the parameter is missing or empty.
func (p *queryParameters) number(name string) *int {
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

// list returns the values of a parameter, which may be repeated or separated by commas, as on the command line.
func (p *queryParameters) list(name string) (values []string) {
	p.knownNames = append(p.knownNames, name)
	for value := range strings.SplitSeq(strings.Join(p.Values[name], ","), ",") {
		if strings.TrimSpace(value) != "" {
			values = append(values, strings.TrimSpace(value))
		}
	}
	return values
}

// validate fails if the query has a parameter that was never looked up, since a mistyped filter would otherwise be
// silently ignored. Otherwise it returns the first error in a value.
func (p *queryParameters) validate() error {
	for _, name := range slices.Sorted(maps.Keys(p.Values)) {
		switch {
		case slices.Contains(p.knownNames, name):
		case name == "follow":
			return fault.BadInput.Errorf("the API answers once; to follow, use the command line")
		case name == "at" || name == "after":
			return fault.BadInput.Errorf("%s needs git's history, and the index has only the present; use the command line", name)
		default:
			return fault.BadInput.Errorf("this read has no parameter %s; it has %s", name, strings.Join(p.knownNames, ", "))
		}
	}
	return p.err
}
