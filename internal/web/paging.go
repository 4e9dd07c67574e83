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
	// ToFirst and ToPrevious are empty on the first page. ToNext and ToLast are empty on the last page.
	ToFirst, ToPrevious string
	ToNext, ToLast      string
}

// paginate returns the page of a list that the parameter "page" asks for, or the nearest page that exists.
func paginate[T any](v *visit, all []T) paged[T] {
	// A missing or malformed number means the first page.
	number, _ := strconv.Atoi(v.parameter("page"))
	pages := max(1, (len(all)+pageSize-1)/pageSize)
	number = max(1, min(number, pages))
	pageURL := func(number int) string { return v.urlWithParameter("page", fmt.Sprint(number)) }
	p := paged[T]{First: (number-1)*pageSize + 1, Last: min(number*pageSize, len(all)), Total: len(all)}
	p.Items = all[p.First-1 : p.Last]
	if number > 1 {
		p.ToFirst, p.ToPrevious = pageURL(1), pageURL(number-1)
	}
	if number < pages {
		p.ToNext, p.ToLast = pageURL(number+1), pageURL(pages)
	}
	return p
}

// urlWithParameter returns the URL of the current page with one parameter changed, scrolled to the page's main list.
// Changing any parameter but "page" also resets the list to its first page.
func (v *visit) urlWithParameter(name, value string) string {
	parameters := v.request.URL.Query()
	parameters.Del("page")
	parameters.Set(name, value)
	return "?" + parameters.Encode() + "#list"
}

// firstFew holds the first items of a list, and counts the rest in More. It is for a page's secondary lists, since only
// the main list has a pager.
type firstFew[T any] struct {
	Items       []T
	Total, More int
	// Rest is the URL of a page that shows the whole list.
	Rest string
}

// takeFirstFew keeps the first limit items of the list in one section of a page. It keeps every item if the URL asks
// for that section in full, as ?all=holds does for the section "holds".
func takeFirstFew[T any](v *visit, sectionID string, all []T, limit int) firstFew[T] {
	if v.parameter("all") == sectionID {
		limit = len(all)
	}
	shown := min(len(all), limit)
	parameters := v.request.URL.Query()
	parameters.Set("all", sectionID)
	return firstFew[T]{all[:shown], len(all), len(all) - shown, "?" + parameters.Encode() + "#" + sectionID}
}

// openLandingList is a list of open landings and freezes. Withdrawn landings, which only the toolkit still counts as
// open, are listed separately.
type openLandingList struct {
	firstFew[reads.Landing]
	Withdrawn firstFew[reads.Landing]
}

func newOpenLandingList(v *visit, sectionID string, all []reads.Landing, limit int) openLandingList {
	isWithdrawn := func(l reads.Landing) bool { return l.Withdrawn }
	return openLandingList{takeFirstFew(v, sectionID, slices.DeleteFunc(slices.Clone(all), isWithdrawn), limit), takeFirstFew(v, "withdrawn", lists.Where(all, isWithdrawn), limit)}
}

// dropDown is a filter in the form of a drop-down list. Its empty value, labelled with Any, filters nothing out.
type dropDown struct {
	Name, Label, Any, Chosen string
	Values                   []string
	// Captions maps a value to the text that is shown for it. A value with no entry is shown as it is.
	Captions map[string]string
}

// newDropDown returns the drop-down for the parameter name. The value in the URL is always among its options.
func (v *visit) newDropDown(name, label, anyLabel string, values []string) dropDown {
	chosen := v.parameter(name)
	if !slices.Contains(values, chosen) {
		values = append(values, chosen)
	}
	return dropDown{name, label, anyLabel, chosen, slices.DeleteFunc(values, func(value string) bool { return value == "" }), nil}
}

func sortedDistinct(values []string) []string {
	return slices.Compact(slices.Sorted(slices.Values(values)))
}

// distinctWorkstations returns one spelling of each workstation's name: the chosen spelling, or else the shortest.
func distinctWorkstations(names []string, chosen string) []string {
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

// hasEachWord reports whether every word occurs in at least one of a table row's columns, ignoring case. Each word is
// given as a list of spellings, of which any one may match.
func hasEachWord(words [][]string, columns []string) bool {
	shown := strings.ToLower(strings.Join(columns, "\n"))
	isShown := func(spelling string) bool { return strings.Contains(shown, strings.ToLower(spelling)) }
	return !slices.ContainsFunc(words, func(spellings []string) bool { return !slices.ContainsFunc(spellings, isShown) })
}
