package rules

// openList holds one lane's open landings or freezes, at most one for each repository, in the order of their last
// lines. A closed item's entry stays in the order slice until a look-up skips it, so that closing takes constant time.
type openList[T any] struct {
	byRepo map[string]openItem[T]
	order  []orderEntry
}

// orderEntry records that a repository's item was put in the list by the line with this ordinal.
type orderEntry struct {
	repo    string
	ordinal int64
}

// openItem is an item of an openList, with the ordinal of its last line.
type openItem[T any] struct {
	item    *T
	ordinal int64
}

func (l *openList[T]) isEmpty() bool { return l == nil || len(l.byRepo) == 0 }

// inRepo returns the item that is open in a repository, or nil. The list may be nil.
func (l *openList[T]) inRepo(repo string) *T {
	if l == nil {
		return nil
	}
	return l.byRepo[repo].item
}

// put adds a repository's open item at the end of the order, or moves it there.
func (l *openList[T]) put(repo string, ordinal int64, item *T) {
	if l.byRepo == nil {
		l.byRepo = map[string]openItem[T]{}
	}
	l.byRepo[repo] = openItem[T]{item, ordinal}
	l.order = append(l.order, orderEntry{repo, ordinal})
}

func (l *openList[T]) remove(repo string) { delete(l.byRepo, repo) }

// isCurrent reports whether an entry of l.order still stands for an open item. It does not if the item has since been
// removed, or put again by a later line.
func (l *openList[T]) isCurrent(entry orderEntry) bool {
	return l.byRepo[entry.repo].ordinal == entry.ordinal
}

func (l *openList[T]) latest() *T {
	if l.isEmpty() {
		return nil
	}
	for !l.isCurrent(l.order[len(l.order)-1]) {
		l.order = l.order[:len(l.order)-1]
	}
	return l.inRepo(l.order[len(l.order)-1].repo)
}

func (l *openList[T]) earliest() *T {
	if l.isEmpty() {
		return nil
	}
	for !l.isCurrent(l.order[0]) {
		l.order = l.order[1:]
	}
	return l.inRepo(l.order[0].repo)
}

// inRepoOrLatest returns the item that is open in a repository or, if repo is empty, the latest item. It returns nil if
// there is no such item.
func (l *openList[T]) inRepoOrLatest(repo string) *T {
	if repo == "" {
		return l.latest()
	}
	return l.inRepo(repo)
}

// listFor returns the list under a key, and first adds an empty list if the key has none.
func listFor[K comparable, T any](lists map[K]*openList[T], key K) *openList[T] {
	if lists[key] == nil {
		lists[key] = &openList[T]{}
	}
	return lists[key]
}

// appendOpen appends a copy of every open item in the lists to rows, in no particular order.
func appendOpen[K comparable, T any](rows []T, lists map[K]*openList[T]) []T {
	for _, list := range lists {
		for _, open := range list.byRepo {
			rows = append(rows, *open.item)
		}
	}
	return rows
}
