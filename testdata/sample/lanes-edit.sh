#!/bin/sh
# Stands in for the toolkit in the demo and the tests. A test makes
# it fail, hang or print garbage by writing $HOME/helper.sh, which runs first.
if [ -f "$HOME/helper.sh" ]; then
	# shellcheck source=/dev/null
	. "$HOME/helper.sh"
fi

case "$1 ${2:-}" in
"managed-projection mill-1") echo ledger-7 ;;
"managed-projection widget-5") echo "the marker is damaged" >&2 && exit 1 ;;
"workstation ") printf '%s\thostname\n' "${STAND_IN_WORKSTATION:-Osprey}" ;;
"worktrees --all") cat "${STAND_IN_INVENTORY:-$(dirname "$0")/inventory}" ;;
*) exit 8 ;;
esac
