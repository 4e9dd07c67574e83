#!/bin/sh
# This is an agent's start-up hook. It prints the brief of the agent's lane, or why there is none. It prints nothing
# for an agent that is in no lane. It always exits 0, and keeps nobody waiting.

ask() { LANES_INDEX_TIMEOUT=3s lanes-index brief "$@" 2>&1 </dev/null; }

# brief NAME sure|guess prints the brief of a lane and ends the hook. It returns if no lane has that name.
# For a guess, it also returns if there is no workspace in which to look.
brief() {
	[ -n "$1" ] || return 0
	said=$(ask --index -- "$1")
	status=$?
	# A lane that has just started may not be in the index yet.
	if [ "$status" = 8 ]; then
		said=$(ask -- "$1")
		status=$?
		[ "$status" != 0 ] || said="$(printf '%s\n' "$said" | grep -v '^No other lane has written')
The index does not have this lane yet, so other registers were not read, if there are any."
	fi
	case "$status $2 $said" in
	"0 "*) printf '%s\n' "$said" ;;
	"8 "* | "1 guess "*"no workspace found"*) return 0 ;;
	*) printf '%s\n' "$said" "There is no brief. If you are in a lane, check what it holds with lanes-edit.sh before you go on." ;;
	esac
	exit 0
}

# Outside tmux, or without the pane, tmux would name whichever window somebody last looked at.
window() {
	[ -n "${TMUX:-}" ] && tmux display-message -p ${TMUX_PANE:+-t "$TMUX_PANE"} '#W' 2>/dev/null </dev/null
}

# input copies the start of standard input, and gives up on a caller that leaves it open.
input() {
	[ -t 0 ] && return
	exec 3<&0
	dd bs=4096 count=64 <&3 &
	reader=$!
	(sleep 2 && kill "$reader") >/dev/null 3<&- &
	timer=$!
	wait "$reader"
	kill "$timer"
}

session() {
	input 2>/dev/null | tr -d '\r\n' | sed -n 's/.*"session_id"[[:space:]]*:[[:space:]]*"\([0-9A-Fa-f-]\{36\}\)".*/\1/p'
}

brief "${LANES_LANE:-}" sure
brief "$(window)" guess
brief "$(session)" guess
# The launcher's variable comes last, since it goes stale when a running session is moved to another lane.
brief "${WORKBENCHES_CLAUDE_LANE:-}" sure
