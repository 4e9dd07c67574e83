package record

// Len counts the rows of every table.
func (s *Set) Len() int {
	n := 0
	for _, table := range s.tables() {
		n += table.len()
	}
	return n
}

// IDs lists the record ids of one table's rows, in order.
func (s *Set) IDs(name Table) []string {
	var ids []string
	for _, table := range s.tables() {
		if table.name() == name {
			table.each(func(row envelope) { ids = append(ids, *row.id) })
		}
	}
	return ids
}

// Cut keeps only the first count rows of one table. If the table had more, Cut returns the id of the first row that it
// dropped.
func (s *Set) Cut(name Table, count int) (nextID string, more bool) {
	for _, table := range s.tables() {
		if table.name() == name && table.len() > count {
			return table.truncate(count), true
		}
	}
	return "", false
}

// anyTable is one of a Set's slices, whatever its row type.
type anyTable interface {
	name() Table
	len() int
	// truncate keeps the first count rows, and returns the id of the first row that it dropped.
	truncate(count int) (nextID string)
	each(visit func(row envelope))
	// filter drops the rows for which test is false. It passes test the digest of each row's content.
	filter(test func(row envelope, content digest) bool)
}

// typedTable implements anyTable for a slice of one row type.
type typedTable[R any, P Row[R]] struct {
	table Table
	rows  *[]R
}

func tableOf[R any, P Row[R]](name Table, rows *[]R) anyTable { return typedTable[R, P]{name, rows} }

func (t typedTable[R, P]) name() Table { return t.table }
func (t typedTable[R, P]) len() int    { return len(*t.rows) }

func (t typedTable[R, P]) truncate(count int) string {
	nextID := *P(&(*t.rows)[count]).envelope().id
	*t.rows = (*t.rows)[:count]
	return nextID
}

func (t typedTable[R, P]) each(visit func(envelope)) {
	for i := range *t.rows {
		visit(P(&(*t.rows)[i]).envelope())
	}
}

func (t typedTable[R, P]) filter(test func(envelope, digest) bool) {
	var d digester
	rows, kept := *t.rows, 0
	for i := range rows {
		row := P(&rows[i])
		row.content(&d)
		if test(row.envelope(), d.sum()) {
			rows[kept] = rows[i]
			kept++
		}
	}
	*t.rows = rows[:kept]
}

// WithSource sets the Source of each row in place, since deriving leaves it empty, and returns the rows.
func WithSource[R any, P Row[R]](source string, rows []R) []R {
	for i := range rows {
		*P(&rows[i]).envelope().source = source
	}
	return rows
}
