// Package reads answers questions about any number of registers. A question is one typed function from a View
// to an Answer, and knows neither where the rows come from nor how many registers they are of.
//
// The JSON fields of its types are a contract, and are only ever added to.
package reads

import (
	"cmp"
	"context"
	"slices"
	"time"

	"lanes-index/internal/fault"
	"lanes-index/internal/finding"
	"lanes-index/internal/ident"
	"lanes-index/internal/lists"
	"lanes-index/internal/loader"
	"lanes-index/internal/record"
	"lanes-index/internal/workspace"
)

// View is what a question sees: one register or several, each at one commit. It is not safe for concurrent use.
type View struct {
	Settings
	// Now is when ages run until.
	Now       time.Time
	Rows      loader.Rows
	Registers ident.Registers
	// Member is the register whose view this is. It is nil in the team's view, and in that of a register which is read alone.
	Member *ident.Register
	// Home is the workspace's register, if the view has it among others.
	Home *ident.Register
	// LeftOut has the registers that were asked for, and cannot answer or are out of touch.
	LeftOut []LeftOut
	// OthersUnread means that the sources stand in for a member's view, so nothing is known of the other registers.
	OthersUnread bool
	// Differing has the aliases that the workspace's toolkit reads otherwise than the index did.
	Differing []DifferingAlias
	// Commit is that of the member, or of a register that is read alone.
	Commit string
	// AliasFiles are those of a register that is read alone, and are nil without a checkout.
	AliasFiles []workspace.AliasFile
	// Checkout is that of one of the registers, if there is one. It is nil in a view of the past.
	Checkout *workspace.Workspace
	// AmongOthers means that the store has registers which the view lacks.
	AmongOthers bool

	loaded loaded
	alarm  finding.Alarm
}

// LeftOut is a register of which not all is known. It cannot answer, or else it is out of touch. Its JSON fields are a contract.
type LeftOut struct {
	Source string `json:"source"`
	Cause  string `json:"cause"`
	// OutOfTouch means that its rows still count, and that they may lack what has been written since its host last reached it.
	OutOfTouch bool `json:"-"`
}

// Standing says in a few words what is wrong with it.
func (l LeftOut) Standing() string {
	if l.OutOfTouch {
		return "out of touch"
	}
	return "left out"
}

func (l LeftOut) String() string { return l.Source + " is " + l.Standing() + ": " + l.Cause }

// Question is a read, with its parameters.
type Question[T any] func(context.Context, *View) (Answer[T], error)

// Answer is complete before any of it is shown, so a failing index leaves no partial output.
type Answer[T any] struct {
	Items []T
	// Warnings are the toolkit's own lines, and Notes are ours.
	Warnings []string
	Notes    []Note
	// Nothing is what to say if there are no items.
	Nothing string
	// Cut means that a limit left some out.
	Cut bool
	// Verdict is set by the questions about one object.
	Verdict *finding.Verdict

	Now time.Time
	// Incomplete means that it has found nothing, or a FREE, while a register could not answer.
	Incomplete bool

	// needsNoLog means that only LANES.md could hide an item, which the question then says itself.
	needsNoLog bool
}

// AskWithNotes puts a question to a view, and adds what holds for every answer. One that fails may still have notes.
func AskWithNotes[T any](ctx context.Context, v *View, question Question[T]) (Answer[T], error) {
	answer, err := question(ctx, v)
	answer.Now = v.Now
	if err != nil {
		answer.Notes = nil
	}
	if err != nil && fault.KindOf(err) != fault.NotFound {
		return answer, err
	}
	doubts, doubtErr := v.doubts(ctx, (err != nil || len(answer.Items) == 0) && !answer.needsNoLog)
	answer.Notes = lists.WithoutRepeats(append(answer.Notes, doubts...))
	if err != nil || doubtErr != nil {
		return answer, cmp.Or(doubtErr, err)
	}
	answer.Incomplete = answer.Incomplete || len(v.LeftOut) > 0 && len(answer.Items) == 0 || answer.Verdict != nil && answer.Verdict.Word == finding.NotKnown
	return answer, nil
}

// doubts says why the view may lack something that has been written.
func (v *View) doubts(ctx context.Context, foundNothing bool) (notes []Note, err error) {
	if foundNothing {
		var problems []record.RegisterProblem
		problems, err = v.problems(ctx)
		notes = v.doubtFiles(problems)
	}
	if mirrors := lists.Where(v.Registers, func(r *ident.Register) bool { return r.Mirror }); len(mirrors) > 0 {
		notes = append(notes, Note{Kind: IsAMirror, About: lists.Join(lists.Map(mirrors, func(r *ident.Register) string { return r.Source }))})
	}
	return slices.Concat(notes, v.doubtTeam(), DoubtCheckout(ctx, v.Checkout)), err
}

// DoubtCheckout says how long a checkout has heard nothing from other workstations, if that is long.
func DoubtCheckout(ctx context.Context, checkout *workspace.Workspace) []Note {
	const long = time.Hour
	if checkout == nil {
		return nil
	}
	last := checkout.Repo().LastContact(ctx, checkout.Branch)
	if last.IsZero() || time.Since(last) <= long {
		return nil
	}
	return []Note{{Kind: OutOfTouch, Age: time.Since(last), About: checkout.Root}}
}

// IsAnswer reports whether an error is about the question, and so would be the same from any view.
func IsAnswer(err error) bool {
	kind := fault.KindOf(err)
	return kind == fault.BadInput || kind == fault.NotFound
}

// Clock tells ages as of the view.
func (v *View) Clock() finding.Clock {
	return finding.Clock{Limits: v.Limits, Now: v.Now, Alarm: &v.alarm}
}

// whole is the register of an item that is no lane's, such as a repository's figures.
func (v *View) whole() *ident.Register {
	if only := v.Registers[0]; !only.IsAmongOthers() {
		return only
	}
	return ident.All
}

// matches is true for an empty filter.
func matches(filter, value string) bool { return filter == "" || filter == value }
