package rules

// openList holds what one lane has open, at most one thing for each repository, in the order of
// their last lines. A closed item's place stays in order until a look-up skips it, so that closing takes constant time.
type openList[T any] struct {
	byRepo map[string]placed[T]
	order  []place
}

type place struct {
	repo    string
	ordinal int64
}

type placed[T any] struct {
	item    *T
	ordinal int64
}

func (l *openList[T]) empty() bool { return l == nil || len(l.byRepo) == 0 }

func (l *openList[T]) on(repo string) *T {
	if l == nil {
		return nil
	}
	return l.byRepo[repo].item
}

// put opens an item, or moves it to the end.
func (l *openList[T]) put(repo string, ordinal int64, item *T) {
	if l.byRepo == nil {
		l.byRepo = map[string]placed[T]{}
	}
	l.byRepo[repo] = placed[T]{item, ordinal}
	l.order = append(l.order, place{repo, ordinal})
}

func (l *openList[T]) remove(repo string) { delete(l.byRepo, repo) }

func (l *openList[T]) holds(p place) bool { return l.byRepo[p.repo].ordinal == p.ordinal }

func (l *openList[T]) latest() *T {
	if l.empty() {
		return nil
	}
	for !l.holds(l.order[len(l.order)-1]) {
		l.order = l.order[:len(l.order)-1]
	}
	return l.on(l.order[len(l.order)-1].repo)
}

func (l *openList[T]) earliest() *T {
	if l.empty() {
		return nil
	}
	for !l.holds(l.order[0]) {
		l.order = l.order[1:]
	}
	return l.on(l.order[0].repo)
}

// onOrLatest finds what a line is about, which is the latest if it names no repository.
func (l *openList[T]) onOrLatest(repo string) *T {
	if repo == "" {
		return l.latest()
	}
	return l.on(repo)
}

// listFor returns a map's list, which it adds if there is none.
func listFor[K comparable, T any](lists map[K]*openList[T], key K) *openList[T] {
	if lists[key] == nil {
		lists[key] = &openList[T]{}
	}
	return lists[key]
}

func appendOpen[K comparable, T any](rows []T, lists map[K]*openList[T]) []T {
	for _, list := range lists {
		for _, open := range list.byRepo {
			rows = append(rows, *open.item)
		}
	}
	return rows
}
