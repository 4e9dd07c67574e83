package incident

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"lanes-index/internal/ident"
	"lanes-index/internal/lists"
	"lanes-index/internal/rules"
)

// Remedy is one way to end an incident. It is printed, and never run.
type Remedy struct {
	// When says in which case it is the right one.
	When string `json:"when"`
	// Command is one line for sh.
	Command string `json:"command"`
	// Effects says what it does besides, a sentence each.
	Effects []string `json:"effects"`
	// Register is the one in which to run it.
	Register *ident.Register `json:"source,omitzero"`

	// Check and Action are the two parts of Command. Check fails unless the toolkit writes to that register, and is empty if it is sure to.
	Check  string `json:"-"`
	Action string `json:"-"`
}

// step is a call of the toolkit in one register, or a remark on the calls around it.
type step struct {
	in      *ident.Register
	command string
	// commentsOn gets a comment, if it is an issue or a pull request.
	commentsOn rules.Object
	effect     string
	// refusal says why the toolkit cannot do this, and what to do instead.
	refusal string
}

// steps are to be taken in turn.
type steps = []step

func effect(in *ident.Register, format string, args ...any) steps {
	return steps{{in: in, effect: fmt.Sprintf(format, args...)}}
}

func refusal(in *ident.Register, format string, args ...any) steps {
	return steps{{in: in, refusal: fmt.Sprintf(format, args...)}}
}

// offer adds a remedy or, if the toolkit would refuse any of it, advice. A command runs in one register, so a remedy that needs several comes in parts.
func (i *Incident) offer(when string, parts ...steps) {
	all := slices.Concat(parts...)
	if advice := adviceFor(all); advice != "" {
		i.Advice = cmp.Or(i.Advice, advice)
		return
	}
	registers := lists.Distinct(all, func(s step) *ident.Register { return s.in })
	for n, in := range registers {
		remedy := newRemedy(when, in, lists.Where(all, func(s step) bool { return s.in == in }))
		if len(registers) > 1 {
			remedy.When += fmt.Sprintf(" (part %d of %d)", n+1, len(registers))
		}
		i.Remedies = append(i.Remedies, remedy)
	}
}

// adviceFor is empty if the toolkit would take every step.
func adviceFor(all steps) string {
	if at := slices.IndexFunc(all, func(s step) bool { return s.in.Mirror }); at >= 0 {
		return cmp.Or(all[at].in.Short, "The register") + " is a mirror (lanes/STORE), to which the toolkit no longer writes. Settle this in the SQL register that it mirrors."
	}
	refusals := present(all, func(s step) string { return s.refusal })
	if len(refusals) > few || len(refusals) > 0 && len(present(all, func(s step) string { return s.command })) > 0 {
		refusals = append(lists.First(refusals, few), "Then ask again, for the rest.")
	}
	return strings.Join(refusals, " ")
}

// present lists the values that some steps have in one field, each once.
func present(all steps, field func(step) string) []string {
	return lists.Where(lists.Distinct(all, field), func(text string) bool { return text != "" })
}

func newRemedy(when string, in *ident.Register, all steps) Remedy {
	remedy := Remedy{When: when, Register: in, Action: strings.Join(present(all, func(s step) string { return s.command }), " && ")}
	if in.Guarded {
		remedy.Check = guard(in)
	}
	remedy.Command = rules.JoinPresent(" && ", remedy.Check, remedy.Action)
	effects := []string{}
	commenting := lists.Unique(lists.Where(all, func(s step) bool { return s.commentsOn.Number != "" }), func(s step) string { return s.commentsOn.Key })
	if len(commenting) > 0 {
		effects = append(effects, "It comments on "+enumerate(lists.Map(commenting, func(s step) string { return short(s.commentsOn.Name) }))+" on GitHub.")
	}
	effects = append(effects, present(all, func(s step) string { return s.effect })...)
	remedy.Effects = effects
	return remedy
}
