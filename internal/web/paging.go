package web

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"lanes-index/internal/lists"
	"lanes-index/internal/reads"
	"lanes-index/internal/register"
)

const pageSize = 100

// paged is one page of a list.
type paged[T any] struct {
	Items              []T
	First, Last, Total int
	// These URLs are empty on the first page, and on the last.
	ToFirst, ToPrevious string
	ToNext, ToLast      string
}

func paginate[T any](v *visit, all []T) paged[T] {
	number, _ := strconv.Atoi(v.parameter("page")) // anything else is the first
	pages := max(1, (len(all)+pageSize-1)/pageSize)
	number = max(1, min(number, pages))
	to := func(number int) string { return v.with("page", fmt.Sprint(number)) }
	p := paged[T]{First: (number-1)*pageSize + 1, Last: min(number*pageSize, len(all)), Total: len(all)}
	p.Items = all[p.First-1 : p.Last]
	if number > 1 {
		p.ToFirst, p.ToPrevious = to(1), to(number-1)
	}
	if number < pages {
		p.ToNext, p.ToLast = to(number+1), to(pages)
	}
	return p
}

// with is this page's list with one parameter changed.
func (v *visit) with(name, value string) string {
	parameters := v.request.URL.Query()
	parameters.Del("page")
	parameters.Set(name, value)
	return "?" + parameters.Encode() + "#list"
}

// firstFew is a list on a page whose paging belongs to another list.
type firstFew[T any] struct {
	Items       []T
	Total, More int
	// Rest leads to the same page with all of them.
	Rest string
}

// few cuts the list in the section with an id, unless the visit asks for all of that.
func few[T any](v *visit, id string, all []T, limit int) firstFew[T] {
	if v.parameter("all") == id {
		limit = len(all)
	}
	shown := min(len(all), limit)
	parameters := v.request.URL.Query()
	parameters.Set("all", id)
	return firstFew[T]{all[:shown], len(all), len(all) - shown, "?" + parameters.Encode() + "#" + id}
}

// openList is some open landings and freezes. A withdrawn landing, which only the toolkit still takes for open, stands apart.
type openList struct {
	firstFew[reads.Landing]
	Withdrawn firstFew[reads.Landing]
}

func newOpenList(v *visit, id string, all []reads.Landing, limit int) openList {
	isWithdrawn := func(l reads.Landing) bool { return l.Withdrawn }
	return openList{few(v, id, slices.DeleteFunc(slices.Clone(all), isWithdrawn), limit), few(v, "withdrawn", lists.Where(all, isWithdrawn), limit)}
}

// choice is a drop-down filter. The empty value, shown as Any, lets everything through.
type choice struct {
	Name, Label, Any, Chosen string
	Values                   []string
	// Captions has the text of each value that does not speak for itself.
	Captions map[string]string
}

func (v *visit) choice(name, label, anything string, values []string) choice {
	chosen := v.parameter(name)
	if !slices.Contains(values, chosen) {
		values = append(values, chosen)
	}
	return choice{name, label, anything, chosen, slices.DeleteFunc(values, func(value string) bool { return value == "" }), nil}
}

func sortedOnce(values []string) []string {
	return slices.Compact(slices.Sorted(slices.Values(values)))
}

// workstationsOnce has one spelling of each: the one that was chosen, or else the shortest.
func workstationsOnce(names []string, chosen string) []string {
	slices.SortFunc(names, func(a, b string) int {
		return cmp.Or(cmp.Compare(register.WorkstationKey(a), register.WorkstationKey(b)), cmp.Compare(len(a), len(b)), cmp.Compare(a, b))
	})
	names = slices.CompactFunc(names, sameWorkstation)
	if at := slices.IndexFunc(names, func(name string) bool { return sameWorkstation(name, chosen) }); at >= 0 {
		names[at] = chosen
	}
	return names
}

func sameWorkstation(a, b string) bool {
	return register.WorkstationKey(a) == register.WorkstationKey(b)
}

// hasEachWord looks for some spelling of each word in any of the columns, without case.
func hasEachWord(words [][]string, columns []string) bool {
	shown := strings.ToLower(strings.Join(columns, "\n"))
	isShown := func(spelling string) bool { return strings.Contains(shown, strings.ToLower(spelling)) }
	return !slices.ContainsFunc(words, func(spellings []string) bool { return !slices.ContainsFunc(spellings, isShown) })
}
