// Package reads answers questions about any number of registers. A question is a typed function from a View to an
// Answer. It knows neither where the rows come from nor how many registers they belong to.
//
// The JSON fields of this package's types are a contract: fields may be added, but never changed or removed.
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
	// Now is the time up to which ages are measured.
	Now       time.Time
	Rows      loader.Rows
	Registers ident.Registers
	// Member is the one register of several that the read is for. It is nil in the team's view, and when a register is
	// read alone.
	Member *ident.Register
	// Home is the workspace's register, if the view has that register among others. Otherwise it is nil.
	Home *ident.Register
	// LeftOut lists the registers that were asked for, but that cannot answer or are out of touch.
	LeftOut []LeftOut
	// OthersUnread means that a member's view was wanted, but only the member's own files were read, so nothing is
	// known of the other registers.
	OthersUnread bool
	// Differing lists the repository aliases that the workspace's toolkit reads differently from the index.
	Differing []DifferingAlias
	// Commit is the commit of the one register that the read is for. It is empty in the team's view.
	Commit string
	// AliasFiles holds the repository alias files of a register that is read alone. It is nil without a checkout.
	AliasFiles []workspace.AliasFile
	// Checkout is the local checkout of one of the registers. It is nil if there is no checkout, and in a view of the
	// past.
	Checkout *workspace.Workspace
	// StoreHasOtherRegisters means that the store has other registers than the ones in this view.
	StoreHasOtherRegisters bool

	cache viewCache
	// alarm records the earliest time at which a finding can change without any new line, as when a claim turns stale.
	alarm finding.Alarm
}

// LeftOut describes a register that is not fully known, because it cannot answer or is out of touch. Its JSON fields
// are a contract.
type LeftOut struct {
	Source string `json:"source"`
	Cause  string `json:"cause"`
	// OutOfTouch means that the register's rows are still used, but may lack what was written since the team's host
	// last reached the register.
	OutOfTouch bool `json:"-"`
}

// Standing returns "out of touch" or "left out", whichever describes the register.
func (l LeftOut) Standing() string {
	if l.OutOfTouch {
		return "out of touch"
	}
	return "left out"
}

func (l LeftOut) String() string { return l.Source + " is " + l.Standing() + ": " + l.Cause }

// Question is a read whose parameters are already bound, such as the method value Who{object}.Ask.
type Question[T any] func(context.Context, *View) (Answer[T], error)

// Answer is the result of a Question. It is built in full before any of it is shown, so a failing index leaves no
// partial output.
type Answer[T any] struct {
	Items []T
	// Warnings holds the warnings that the toolkit would print, in its words. Notes holds this program's remarks.
	Warnings []string
	Notes    []Note
	// EmptyMessage is the message to show if there are no items.
	EmptyMessage string
	// Cut means that a limit left some items out.
	Cut bool
	// Verdict says who has the object, for a question about one object. It is nil for other questions.
	Verdict *finding.Verdict

	// Now is the time as of which the question was answered.
	Now time.Time
	// Incomplete means that the question found nothing, or found an object free, while some register could not answer.
	Incomplete bool

	// readsOnlyLanesMD means that the answer comes from LANES.md alone, so a flaw in a log cannot affect it. The
	// question then adds its own notes about LANES.md, and AskWithNotes adds none about illegible files.
	readsOnlyLanesMD bool
}

// AskWithNotes asks a question of a view, and then sets the answer's Now and Incomplete, and adds notes on what the
// view may be missing. If the error is a fault.NotFound, the answer may still have notes.
func AskWithNotes[T any](ctx context.Context, v *View, question Question[T]) (Answer[T], error) {
	answer, err := question(ctx, v)
	answer.Now = v.Now
	if err != nil {
		answer.Notes = nil
	}
	if err != nil && fault.KindOf(err) != fault.NotFound {
		return answer, err
	}
	notes, notesErr := v.missingDataNotes(ctx, (err != nil || len(answer.Items) == 0) && !answer.readsOnlyLanesMD)
	answer.Notes = lists.WithoutRepeats(append(answer.Notes, notes...))
	if err != nil || notesErr != nil {
		return answer, cmp.Or(notesErr, err)
	}
	answer.Incomplete = answer.Incomplete || len(v.LeftOut) > 0 && len(answer.Items) == 0 || answer.Verdict != nil && answer.Verdict.Word == finding.NotKnown
	return answer, nil
}

// missingDataNotes returns notes on why the view may lack something that has been written. It mentions illegible files
// only if foundNothing is set.
func (v *View) missingDataNotes(ctx context.Context, foundNothing bool) (notes []Note, err error) {
	if foundNothing {
		var problems []record.RegisterProblem
		problems, err = v.problems(ctx)
		notes = v.firstIllegibleFileNotes(problems)
	}
	if mirrors := lists.Where(v.Registers, func(r *ident.Register) bool { return r.Mirror }); len(mirrors) > 0 {
		notes = append(notes, Note{Kind: RegisterIsAMirror, About: lists.Join(lists.Map(mirrors, func(r *ident.Register) string { return r.Source }))})
	}
	return slices.Concat(notes, v.missingTeamDataNotes(), StaleCheckoutNotes(ctx, v.Checkout)), err
}

// StaleCheckoutNotes returns a note if the checkout last fetched or pushed over an hour ago, and so may lack what other
// workstations wrote. It returns nil if there is no checkout, or no record of a fetch or push.
func StaleCheckoutNotes(ctx context.Context, checkout *workspace.Workspace) []Note {
	const longSilence = time.Hour
	if checkout == nil {
		return nil
	}
	lastContact := checkout.Repo().LastContact(ctx, checkout.Branch)
	if lastContact.IsZero() || time.Since(lastContact) <= longSilence {
		return nil
	}
	return []Note{{Kind: OutOfTouch, Age: time.Since(lastContact), About: checkout.Root}}
}

// IsQuestionError reports whether an error is about the question itself, such as bad input or an unknown name, and so
// would be the same from any view.
func IsQuestionError(err error) bool {
	kind := fault.KindOf(err)
	return kind == fault.BadInput || kind == fault.NotFound
}

// Clock returns a clock that measures ages up to v.Now, against the view's limits.
func (v *View) Clock() finding.Clock {
	return finding.Clock{Limits: v.Limits, Now: v.Now, Alarm: &v.alarm}
}

// soleRegisterOrAll returns the register to name in an item that belongs to no lane, such as a repository's figures.
// That is the view's register if it is read alone, and ident.All otherwise.
func (v *View) soleRegisterOrAll() *ident.Register {
	if first := v.Registers[0]; !first.IsAmongOthers() {
		return first
	}
	return ident.All
}

// matchesFilter reports whether value equals filter. An empty filter matches every value.
func matchesFilter(filter, value string) bool { return filter == "" || filter == value }
