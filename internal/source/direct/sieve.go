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

// sieve is a test of a raw line that is far quicker than parsing it. It must pass every line whose event a question
// could want, and may pass others. A nil sieve passes every line.
type sieve func(line string) bool

// sieveOfVerbs returns a sieve that passes the lines containing any of the verbs, or nil if there are no verbs.
func sieveOfVerbs(verbs []string) sieve {
	if len(verbs) == 0 {
		return nil
	}
	return func(line string) bool {
		return slices.ContainsFunc(verbs, func(verb string) bool { return strings.Contains(line, verb) })
	}
}

// objectSieve passes the lines that may be about certain objects. It looks for the number or name that ends each
// object's key, such as the 20 of acme/kiln#20, since no alias changes that part. It passes a LANDING or LANDED line
// with that number whatever its repository, so those lines still pair.
type objectSieve struct {
	numbers map[string]bool
	names   []string
	// numberBits holds the same numbers as a bitmap, for comparing with a whole log's bitmap.
	numberBits numberBitmap
}

// sieveOfObjects returns a filter that passes the lines that may be about the objects with these keys. It returns nil,
// for no filtering, if too many of the keys end in a name rather than a number, or if a key is so long that it may have
// been shortened.
func sieveOfObjects(keys []string) *objectSieve {
	const maxNames, longKeyLength = 50, 100
	s := &objectSieve{numbers: map[string]bool{}}
	for _, key := range keys {
		end := key[strings.LastIndexAny(key, "#:")+1:]
		switch {
		case len(key) >= longKeyLength || len(s.names) > maxNames:
			return nil
		case strings.HasSuffix(key, "#"+end) && register.IsDigits(end):
			s.numbers[rules.CanonicalNumber(end)] = true
			s.numberBits.add(rules.CanonicalNumber(end))
		case key != "":
			s.names = append(s.names, end)
		}
	}
	return s
}

func (s *objectSieve) passes(line string) bool {
	for number := range objectNumbersIn(line) {
		if s.numbers[number] {
			return true
		}
	}
	return slices.ContainsFunc(s.names, func(name string) bool { return strings.Contains(line, name) })
}

// mayMatchLog reports whether any line of a log may be about the objects, given the numbers that occur in the log.
// logNumbers is nil if those numbers are not known yet, and the answer is then true.
func (s *objectSieve) mayMatchLog(logNumbers *numberBitmap) bool {
	return logNumbers == nil || len(s.names) > 0 || logNumbers.intersects(&s.numberBits)
}

// objectNumbersIn yields each number that follows a #, or a / as in a URL, without its leading zeros.
func objectNumbersIn(text string) iter.Seq[string] {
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

// numberBitmap is a set of issue and pull request numbers, in which different numbers may share a bit. If an object's
// bit is not set in a log's bitmap, the log cannot be about that object and need not be loaded again.
type numberBitmap [512]uint64

func bitmapOfNumbersIn(text string) *numberBitmap {
	var bitmap numberBitmap
	for number := range objectNumbersIn(text) {
		bitmap.add(number)
	}
	return &bitmap
}

func (d *numberBitmap) add(number string) {
	var bit uint
	for _, digit := range []byte(number) {
		bit = (10*bit + uint(digit-'0')) % uint(64*len(d))
	}
	d[bit/64] |= 1 << (bit % 64)
}

func (d *numberBitmap) intersects(other *numberBitmap) bool {
	for i := range d {
		if d[i]&other[i] != 0 {
			return true
		}
	}
	return false
}

// eventSearch says which rows to derive, and narrows down the files and lines to derive them from.
type eventSearch struct {
	// The EventsBy field of WantedRows also limits the search to that lane's logs.
	rules.WantedRows
	// verbs lists the verbs that are wanted, or is empty for all. LANES.md is skipped if it can hold none of them.
	verbs []string
	// objects is set if only the events about certain objects are wanted.
	objects *objectSieve
}

// findEvents visits every event that a search describes, and possibly others, in no set order.
func (r *Rows) findEvents(query eventSearch, visit func(record.Set)) error {
	if r.WithoutSieves {
		query.verbs, query.objects, query.EventsBy = nil, nil, ""
	}
	// LANES.md is not sieved by verb, because the meaning of a line there depends on lines with other verbs.
	logSieve, registerSieve := sieveOfVerbs(query.verbs), sieve(nil)
	if query.objects != nil {
		logSieve, registerSieve = query.objects.passes, query.objects.passes
	}
	r.keepLogsLoaded = r.keepLogsLoaded || logSieve != nil && query.EventsBy == ""
	var visiting sync.Mutex
	visitInTurn := func(rows record.Set) {
		visiting.Lock()
		defer visiting.Unlock()
		visit(rows)
	}
	laneMayMatch := func(group []*source.File) bool {
		return (query.EventsBy == "" || r.directory.Present(group[0].Lane) == query.EventsBy) &&
			(query.objects == nil || slices.ContainsFunc(group, func(log *source.File) bool { return query.objects.mayMatchLog(r.numbersByLog[log]) }))
	}
	searchLogs := func() error {
		return r.deriveLogs(deriveRequest{query.WantedRows, logSieve}, laneMayMatch, visitInTurn, doNothing)
	}
	if len(query.verbs) > 0 && !slices.ContainsFunc(query.verbs, func(verb string) bool { return slices.Contains(register.Kinds, verb) }) {
		return searchLogs()
	}
	searchRegister := func() error {
		if registerSieve == nil {
			return r.summarizeRegisterAnew(query.WantedRows, visitInTurn)
		}
		_, err := r.deriveRegister(deriveRequest{query.WantedRows, registerSieve}, visitInTurn)
		return err
	}
	return r.runInParallel(searchRegister, searchLogs)
}
