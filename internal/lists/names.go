package lists

import (
	"fmt"
	"strings"
)

// Few is how many names a sentence has before it counts the rest.
const Few = 4

// Join writes the first few names with commas between them, and counts the rest.
func Join(names []string) string { return JoinFirst(names, len(names)) }

// JoinFirst is Join for a caller that has only the first few of the names.
func JoinFirst(names []string, total int) string {
	if total > Few {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:Few], ", "), total-Few)
	}
	return strings.Join(names, ", ")
}
