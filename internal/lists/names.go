package lists

import (
	"fmt"
	"strings"
)

// MaxNamesListed is how many names a sentence lists before it says "and N more".
const MaxNamesListed = 4

// Join returns the first MaxNamesListed names with commas between them, followed by "and N more" if there are others.
func Join(names []string) string { return JoinFirst(names, len(names)) }

// JoinFirst is like Join, for a caller that knows the total number of names but has only the first MaxNamesListed.
func JoinFirst(names []string, total int) string {
	if total > MaxNamesListed {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:MaxNamesListed], ", "), total-MaxNamesListed)
	}
	return strings.Join(names, ", ")
}
