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

// Remedy is one way to end an incident, as a shell command. lanes-index prints the command, and never runs it.
type Remedy struct {
	// When says in which case this remedy is the right choice, as in "if it merged".
	When string `json:"when"`
	// Command is a single line to paste into sh.
	Command string `json:"command"`
	// Effects lists what the command does besides ending the incident, one sentence for each effect.
	Effects []string `json:"effects"`
	// Register is the register in which the command must run.
	Register *ident.Register `json:"source,omitzero"`

	// Check and Action are the two parts of Command. Check fails unless the toolkit would write to Register, and is
	// empty if the toolkit is sure to write there.
	Check  string `json:"-"`
	Action string `json:"-"`
}

// step is one piece of a remedy in one register: a toolkit call, a sentence about a side effect, or a refusal.
type step struct {
	register *ident.Register
	command  string
	// commentsOn is the object on which the call posts a GitHub comment, if that object is an issue or a pull request.
	commentsOn rules.Object
	effect     string
	// refusal says why the toolkit cannot take this step, and what to do instead.
	refusal string
}

// steps is a list of steps, in the order in which they are to be taken.
type steps = []step

// effectStep returns a step that runs nothing, and only describes a side effect of the remedy.
func effectStep(reg *ident.Register, format string, args ...any) steps {
	return steps{{register: reg, effect: fmt.Sprintf(format, args...)}}
}

// refusalStep returns a step that the toolkit cannot take. It turns the whole remedy into advice.
func refusalStep(reg *ident.Register, format string, args ...any) steps {
	return steps{{register: reg, refusal: fmt.Sprintf(format, args...)}}
}

// offerRemedy adds a remedy made of the given steps, or sets Advice instead if the toolkit would refuse any step. A
// command runs in one register, so steps in several registers become several remedies, marked "part 1 of 2" and so on.
func (i *Incident) offerRemedy(when string, parts ...steps) {
	all := slices.Concat(parts...)
	if advice := adviceFor(all); advice != "" {
		i.Advice = cmp.Or(i.Advice, advice)
		return
	}
	registers := lists.Distinct(all, func(s step) *ident.Register { return s.register })
	for n, reg := range registers {
		remedy := newRemedy(when, reg, lists.Where(all, func(s step) bool { return s.register == reg }))
		if len(registers) > 1 {
			remedy.When += fmt.Sprintf(" (part %d of %d)", n+1, len(registers))
		}
		i.Remedies = append(i.Remedies, remedy)
	}
}

// adviceFor returns what to do instead of some steps, or the empty string if the toolkit would take every step.
func adviceFor(all steps) string {
	if at := slices.IndexFunc(all, func(s step) bool { return s.register.Mirror }); at >= 0 {
		return cmp.Or(all[at].register.Short, "The register") + " is a mirror (lanes/STORE), to which the toolkit no longer writes. Settle this in the SQL register that it mirrors."
	}
	refusals := distinctNonEmpty(all, func(s step) string { return s.refusal })
	if len(refusals) > maxListed || len(refusals) > 0 && len(distinctNonEmpty(all, func(s step) string { return s.command })) > 0 {
		refusals = append(lists.First(refusals, maxListed), "Then ask again, for the rest.")
	}
	return strings.Join(refusals, " ")
}

// distinctNonEmpty returns the non-empty values that the steps have in one field, without repeats.
func distinctNonEmpty(all steps, field func(step) string) []string {
	return lists.Where(lists.Distinct(all, field), func(text string) bool { return text != "" })
}

func newRemedy(when string, reg *ident.Register, all steps) Remedy {
	remedy := Remedy{When: when, Register: reg, Action: strings.Join(distinctNonEmpty(all, func(s step) string { return s.command }), " && ")}
	if reg.Guarded {
		remedy.Check = guardCommand(reg)
	}
	remedy.Command = rules.JoinNonEmpty(" && ", remedy.Check, remedy.Action)
	effects := []string{}
	commenting := lists.UniqueBy(lists.Where(all, func(s step) bool { return s.commentsOn.Number != "" }), func(s step) string { return s.commentsOn.Key })
	if len(commenting) > 0 {
		effects = append(effects, "It comments on "+enumerate(lists.Map(commenting, func(s step) string { return clipName(s.commentsOn.Name) }))+" on GitHub.")
	}
	effects = append(effects, distinctNonEmpty(all, func(s step) string { return s.effect })...)
	remedy.Effects = effects
	return remedy
}
