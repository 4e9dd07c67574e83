package catalog

import "database/sql"

// Texts collects the rows of a query whose columns are all text or numbers, and none NULL.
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
