package catalog

import "database/sql"

// Texts reads the rows of a query as strings, and closes them. Every column must be text or a number, and not NULL. If
// err is not nil, Texts returns it, so that the call can wrap a query directly.
func Texts(rows *sql.Rows, err error) ([][]string, error) {
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	columns, err := rows.Columns()
	var all [][]string
	for err == nil && rows.Next() {
		row, targets := make([]string, len(columns)), make([]any, len(columns))
		for i := range row {
			targets[i] = &row[i]
		}
		all, err = append(all, row), rows.Scan(targets...)
	}
	if err != nil {
		return nil, err
	}
	return all, rows.Err()
}
