package direct

import (
	"slices"
	"strings"
	"sync"

	"lanes-index/internal/record"
	"lanes-index/internal/register"
	"lanes-index/internal/rules"
	"lanes-index/internal/source"
)

// A sieve passes at least the lines whose events a question can want, and is far quicker than parsing them. Nil passes all.
type sieve func(line string) bool

func sieveOfVerbs(verbs []string) sieve {
	if len(verbs) == 0 {
		return nil
	}
	return func(line string) bool {
		return slices.ContainsFunc(verbs, func(verb string) bool { return strings.Contains(line, verb) })
	}
}

// sieveOfObjects goes by the end of each key, which no alias changes. It passes every landing line with an object's number, so they still pair.
func sieveOfObjects(keys []string) sieve {
	const mostNames, mayBeShortened = 50, 100
	numbers, names := map[string]bool{}, []string{}
	for _, key := range keys {
		end := key[strings.LastIndexAny(key, "#:")+1:]
		switch {
		case len(key) >= mayBeShortened || len(names) > mostNames:
			return nil
		case strings.HasSuffix(key, "#"+end) && register.IsDigits(end):
			numbers[rules.Number(end)] = true
		case key != "":
			names = append(names, end)
		}
	}
	return func(line string) bool {
		return hasNumberAfter('#', line, numbers) || hasNumberAfter('/', line, numbers) || // as in a URL
			slices.ContainsFunc(names, func(name string) bool { return strings.Contains(line, name) })
	}
}

func hasNumberAfter(mark byte, line string, numbers map[string]bool) bool {
	for at := strings.IndexByte(line, mark); at >= 0; at = strings.IndexByte(line, mark) {
		line = line[at+1:]
		if digits := register.LeadingDigits(line); digits != "" && numbers[rules.Number(digits)] {
			return true
		}
	}
	return false
}

// search says where to look for events.
type search struct {
	// Its EventsBy limits the logs to that lane's own too.
	rules.Want
	// LANES.md is left out if no verb is one of its kinds.
	verbs []string
	// objects is the sieve of some, if only their events are wanted.
	objects sieve
}

// find visits at least the events that a search describes, in no set order.
func (r *Rows) find(s search, visit func(record.Set)) error {
	inLogs, inRegister := s.objects, s.objects // there, a line of one verb depends on those of others
	if inLogs == nil {
		inLogs = sieveOfVerbs(s.verbs)
	}
	r.keepsLogs = r.keepsLogs || inLogs != nil && s.EventsBy == ""
	var visiting sync.Mutex
	visitInTurn := func(rows record.Set) {
		visiting.Lock()
		defer visiting.Unlock()
		visit(rows)
	}
	ofLane := func(group []*source.File) bool {
		return s.EventsBy == "" || r.directory.Present(group[0].Lane) == s.EventsBy
	}
	searchLogs := func() error { return r.deriveLogs(wanted{s.Want, inLogs}, ofLane, visitInTurn, nothingMore) }
	if len(s.verbs) > 0 && !slices.ContainsFunc(s.verbs, func(verb string) bool { return slices.Contains(register.Kinds, verb) }) {
		return searchLogs()
	}
	searchRegister := func() error {
		if inRegister == nil {
			return r.summarizeRegisterAnew(s.Want, visitInTurn)
		}
		_, err := r.deriveRegister(wanted{s.Want, inRegister}, visitInTurn)
		return err
	}
	return r.onTwoCores(searchRegister, searchLogs)
}
