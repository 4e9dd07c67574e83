package direct

import (
	"iter"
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

// objectSieve goes by the end of each key, which no alias changes. It passes every landing line with an object's number, so they still pair.
type objectSieve struct {
	numbers map[string]bool
	names   []string
	// digest is that of the numbers.
	digest numberDigest
}

// sieveOfObjects is nil if the keys are too many or too long for one.
func sieveOfObjects(keys []string) *objectSieve {
	const mostNames, mayBeShortened = 50, 100
	s := &objectSieve{numbers: map[string]bool{}}
	for _, key := range keys {
		end := key[strings.LastIndexAny(key, "#:")+1:]
		switch {
		case len(key) >= mayBeShortened || len(s.names) > mostNames:
			return nil
		case strings.HasSuffix(key, "#"+end) && register.IsDigits(end):
			s.numbers[rules.CanonicalNumber(end)] = true
			s.digest.add(rules.CanonicalNumber(end))
		case key != "":
			s.names = append(s.names, end)
		}
	}
	return s
}

func (s *objectSieve) passes(line string) bool {
	for number := range numbersIn(line) {
		if s.numbers[number] {
			return true
		}
	}
	return slices.ContainsFunc(s.names, func(name string) bool { return strings.Contains(line, name) })
}

// mayPassSomeOf takes the digest of a whole log, which is nil if that has not been read.
func (s *objectSieve) mayPassSomeOf(log *numberDigest) bool {
	return log == nil || len(s.names) > 0 || log.meets(&s.digest)
}

// numbersIn yields the digits after each #, and after each / as in a URL.
func numbersIn(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for _, mark := range [...]byte{'#', '/'} {
			rest := text
			for at := strings.IndexByte(rest, mark); at >= 0; at = strings.IndexByte(rest, mark) {
				rest = rest[at+1:]
				if digits := register.LeadingDigits(rest); digits != "" && !yield(rules.CanonicalNumber(digits)) {
					return
				}
			}
		}
	}
}

// numberDigest has a bit for each of some numbers, which others may share. With it, a log that cannot be about an object need not be loaded again.
type numberDigest [512]uint64

func digestOf(text string) *numberDigest {
	var digest numberDigest
	for number := range numbersIn(text) {
		digest.add(number)
	}
	return &digest
}

func (d *numberDigest) add(number string) {
	var bit uint
	for _, digit := range []byte(number) {
		bit = (10*bit + uint(digit-'0')) % uint(64*len(d))
	}
	d[bit/64] |= 1 << (bit % 64)
}

func (d *numberDigest) meets(other *numberDigest) bool {
	for i := range d {
		if d[i]&other[i] != 0 {
			return true
		}
	}
	return false
}

// search says where to look for events.
type search struct {
	// Its EventsBy limits the logs to that lane's own too.
	rules.WantedRows
	// LANES.md is left out if no verb is one of its kinds.
	verbs []string
	// objects is the sieve of some, if only their events are wanted.
	objects *objectSieve
}

// find visits at least the events that a search describes, in no set order.
func (r *Rows) find(s search, visit func(record.Set)) error {
	if r.WithoutSieves {
		s.verbs, s.objects, s.EventsBy = nil, nil, ""
	}
	inLogs, inRegister := sieveOfVerbs(s.verbs), sieve(nil) // In LANES.md, a line of one verb depends on those of others.
	if s.objects != nil {
		inLogs, inRegister = s.objects.passes, s.objects.passes
	}
	r.keepsLogs = r.keepsLogs || inLogs != nil && s.EventsBy == ""
	var visiting sync.Mutex
	visitInTurn := func(rows record.Set) {
		visiting.Lock()
		defer visiting.Unlock()
		visit(rows)
	}
	mayHaveSome := func(group []*source.File) bool {
		return (s.EventsBy == "" || r.directory.Present(group[0].Lane) == s.EventsBy) &&
			(s.objects == nil || slices.ContainsFunc(group, func(log *source.File) bool { return s.objects.mayPassSomeOf(r.digests[log]) }))
	}
	searchLogs := func() error { return r.deriveLogs(wanted{s.WantedRows, inLogs}, mayHaveSome, visitInTurn, nothingMore) }
	if len(s.verbs) > 0 && !slices.ContainsFunc(s.verbs, func(verb string) bool { return slices.Contains(register.Kinds, verb) }) {
		return searchLogs()
	}
	searchRegister := func() error {
		if inRegister == nil {
			return r.summarizeRegisterAnew(s.WantedRows, visitInTurn)
		}
		_, err := r.deriveRegister(wanted{s.WantedRows, inRegister}, visitInTurn)
		return err
	}
	return r.onTwoCores(searchRegister, searchLogs)
}
