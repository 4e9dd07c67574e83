package reads

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"lanes-index/internal/ident"
	"lanes-index/internal/lists"
	"lanes-index/internal/quote"
	"lanes-index/internal/register"
)

// This file has what sets a member's view apart from the team's: a filter, the names that it takes, and what it may not know.

// memberFor is the register to whose items a list keeps. It is nil, which is any, if the list is of a lane that was named.
func (v *View) memberFor(wanted filter) *ident.Register {
	if wanted.lanes != nil {
		return nil
	}
	return v.Member
}

// isOf is true for any item if the member is nil.
func isOf(member, item *ident.Register) bool { return member == nil || item == member }

// registersOfName returns those in which a typed lane is looked for. In a member's view a bare name is only ever the member's.
func (v *View) registersOfName(typed string) ident.Registers {
	if v.Member == nil {
		return v.Registers
	}
	if labelled := lists.Where(v.Registers, func(r *ident.Register) bool { return r.Unlabel(typed) != typed }); len(labelled) > 0 {
		return labelled
	}
	return ident.Registers{v.Member}
}

// typedAliases are those through which a typed repository is read. Where two registers define one differently, a member means its own.
func (v *View) typedAliases() ident.Registers {
	if v.Member == nil {
		return v.Registers
	}
	return ident.Registers{v.Member}
}

// DifferingAlias is a repository alias that some line of the workspace's register uses. Here is what its toolkit takes it for,
// and Stored what the index did. Either is empty if the alias is not defined there.
type DifferingAlias struct{ Alias, Here, Stored string }

func (a DifferingAlias) String() string {
	return fmt.Sprintf("the repository alias %s is %s here, and was %s when the index was written", a.Alias, cmp.Or(a.Here, "not defined"), cmp.Or(a.Stored, "not defined"))
}

// remedy is a command that adds the alias's line to the register's file.
func (a DifferingAlias) remedy() string {
	return fmt.Sprintf(`printf '%%s\t%%s\n' %s %s >> %s`, quote.Shell(a.Alias), quote.Shell(cmp.Or(a.Here, a.Stored)), register.ReposPath)
}

// seesAllOf reports whether every line on a repository is in the view, under that name.
func (v *View) seesAllOf(repo string) bool {
	standsForIt := func(a DifferingAlias) bool {
		return slices.ContainsFunc([]string{a.Alias, a.Here, a.Stored}, func(name string) bool { return name != "" && v.Home.Shared.Root(name) == v.Home.Shared.Root(repo) })
	}
	return len(v.LeftOut) == 0 && !v.OthersUnread && !slices.ContainsFunc(v.Differing, standsForIt)
}

// doubtTeam says why a member's answer may lack what the team has written.
func (v *View) doubtTeam() (notes []Note) {
	if v.OthersUnread {
		notes = append(notes, Note{Kind: OthersUnread})
	}
	for _, alias := range lists.First(v.Differing, lists.Few) {
		notes = append(notes, Note{Kind: AliasDiffers, About: alias.String() + "; to give everybody one, land the line that this adds: `" + alias.remedy() + "`"})
	}
	return notes
}

// unreadRegisters is for a brief, which lists what it may lack.
func (v *View) unreadRegisters() []string {
	unread := lists.Map(v.LeftOut, func(left LeftOut) string { return left.Source + ", which is " + left.Standing() })
	if v.OthersUnread {
		unread = append(unread, "the other registers")
	}
	return unread
}

// MayBeLeftOut reports whether what a question did not find may be in a register that is left out. A member's own lane can only be in the member.
func (v *View) MayBeLeftOut(notFound error) bool {
	isOwn := v.Member != nil && v.IsOwnLane(notFound)
	return slices.ContainsFunc(v.LeftOut, func(left LeftOut) bool { return !isOwn || left.Source == v.Member.Source })
}

// IsOwnLane reports whether what a question did not find is a lane that has no other register's label.
func (v *View) IsOwnLane(notFound error) bool {
	name, isName := errors.AsType[*Unknown](notFound)
	return isName && strings.HasPrefix(name.What, LaneSubject) && !strings.Contains(v.Member.Unlabel(name.Name), "/")
}
