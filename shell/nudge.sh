# shellcheck shell=sh
# Source this file, and call lanes_index_nudge once a push has landed and the
# writer's mutex is released. It carries no data, and the writer neither waits
# for it nor learns how it went. Any arguments are passed on to `sync`.
lanes_index_nudge() {
	[ "${LANES_INDEX:-}" != off ] || return 0
	command -v lanes-index >/dev/null 2>&1 || return 0
	# The subshell keeps the job out of the caller's $!, `jobs` and `wait`.
	(lanes-index sync --detach "$@" </dev/null >/dev/null 2>&1 &) 2>/dev/null || :
	return 0
}
