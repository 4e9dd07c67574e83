#!/bin/sh
# A lane's start-up hook: it prints the lane's brief, or why there is none, and never fails or keeps the lane waiting.
LANES_INDEX_TIMEOUT=3s lanes-index brief --index -- "${LANES_LANE:-unnamed}" 2>&1 ||
	echo "There is no brief, so check what you hold with lanes-edit.sh before you go on."
