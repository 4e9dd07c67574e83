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

// This file holds what sets a member's view apart from the team's: which items it keeps, how it reads typed names, and
// what it may not know.

// registerFilter returns the one register whose items a list should keep, which is the member. It returns nil, meaning
// any register, if the view has no member or the filter names a lane.
func (v *View) registerFilter(wanted listFilter) *ident.Register {
	if wanted.lanes != nil {
		return nil
	}
	return v.Member
}

// belongsToMember reports whether an item's register is the member. If member is nil, every item belongs.
func belongsToMember(member, item *ident.Register) bool { return member == nil || item == member }

// registersForLaneName returns the registers in which to look for a typed lane. In a member's view, a plain name such
// as kiln-1 is looked for only in the member, and ana/kiln-1 only in the register ana.
func (v *View) registersForLaneName(typed string) ident.Registers {
	if v.Member == nil {
		return v.Registers
	}
	if labelled := lists.Where(v.Registers, func(r *ident.Register) bool { return r.Unlabel(typed) != typed }); len(labelled) > 0 {
		return labelled
	}
	return ident.Registers{v.Member}
}

// registersForTypedAliases returns the registers whose aliases apply to a typed repository. In a member's view that is
// the member alone, so its definition wins where two registers define an alias differently.
func (v *View) registersForTypedAliases() ident.Registers {
	if v.Member == nil {
		return v.Registers
	}
	return ident.Registers{v.Member}
}

// DifferingAlias is a repository alias that some line of the workspace's register uses, and on which the workspace and
// the index disagree. Here is the repository that the workspace's toolkit takes the alias for, and Stored is the one
// that the index took it for. Either is empty if the alias is not defined there.
type DifferingAlias struct{ Alias, Here, Stored string }

func (a DifferingAlias) String() string {
	return fmt.Sprintf("the repository alias %s is %s here, and was %s when the index was written", a.Alias, cmp.Or(a.Here, "not defined"), cmp.Or(a.Stored, "not defined"))
}

// appendCommand returns a shell command that appends the alias's definition to the register's repos.tsv.
func (a DifferingAlias) appendCommand() string {
	return fmt.Sprintf(`printf '%%s\t%%s\n' %s %s >> %s`, quote.Shell(a.Alias), quote.Shell(cmp.Or(a.Here, a.Stored)), register.ReposPath)
}

// seesAllLinesOn reports whether the view can be trusted to find every line about a repository. It cannot if a register
// is left out or unread, or if the workspace and the index disagree on an alias that may stand for the repository.
func (v *View) seesAllLinesOn(repo string) bool {
	mayMeanRepo := func(a DifferingAlias) bool {
		return slices.ContainsFunc([]string{a.Alias, a.Here, a.Stored}, func(name string) bool {
			return name != "" && v.Home.SharedAliases.AliasChainEnd(name) == v.Home.SharedAliases.AliasChainEnd(repo)
		})
	}
	return len(v.LeftOut) == 0 && !v.OthersUnread && !slices.ContainsFunc(v.Differing, mayMeanRepo)
}

// missingTeamDataNotes returns notes on why a member's answer may lack something that the team has written.
func (v *View) missingTeamDataNotes() (notes []Note) {
	if v.OthersUnread {
		notes = append(notes, Note{Kind: OthersUnread})
	}
	for _, alias := range lists.First(v.Differing, lists.MaxNamesListed) {
		notes = append(notes, Note{Kind: AliasDiffers, About: alias.String() + "; to give everybody one, land the line that this adds: `" + alias.appendCommand() + "`"})
	}
	return notes
}

// unreadRegisters describes the registers that are left out or were not read, for the Unread list of a brief or a
// digest.
func (v *View) unreadRegisters() []string {
	unread := lists.Map(v.LeftOut, func(left LeftOut) string { return left.Source + ", which is " + left.Standing() })
	if v.OthersUnread {
		unread = append(unread, "the other registers")
	}
	return unread
}

// MayBeLeftOut reports whether the thing that a question did not find may be in a register that is left out. If the
// missing thing is one of the member's own lanes, that is so only if the member itself is left out.
func (v *View) MayBeLeftOut(notFound error) bool {
	isOwn := v.Member != nil && v.IsAboutMembersLane(notFound)
	return slices.ContainsFunc(v.LeftOut, func(left LeftOut) bool { return !isOwn || left.Source == v.Member.Source })
}

// IsAboutMembersLane reports whether the error is about an unknown lane that was looked for in the member's own
// register. For the member bo, that is true of the typed names kiln-1 and bo/kiln-1, and false of ana/kiln-1.
func (v *View) IsAboutMembersLane(notFound error) bool {
	unknown, isUnknown := errors.AsType[*UnknownNameError](notFound)
	return isUnknown && strings.HasPrefix(unknown.What, LaneSubject) && !strings.Contains(v.Member.Unlabel(unknown.Name), "/")
}
