package web

import (
	"lanes-index/internal/ident"
	"lanes-index/internal/incident"
	"lanes-index/internal/lists"
)

// obstructionRow is a freeze or a landing, and those of its waiting lanes that matter to the page.
type obstructionRow struct {
	incident.Obstruction
	Waiting firstFew[incident.Waiter]
}

// obstructionRows takes what says whether a lane is the page's own. Of their own lines all the waiting lanes are named, and of others' only theirs.
func (v *visit) obstructionRows(all []incident.Obstruction, isOwn func(ident.Lane) bool) firstFew[obstructionRow] {
	const id, mostRows, mostLanes = "blocked", 12, 8
	shown := few(v, id, all, mostRows)
	rows := lists.Map(shown.Items, func(o incident.Obstruction) obstructionRow {
		waiting := lists.Where(o.Blocks.First(o.Blocks.Len()), func(w incident.Waiter) bool { return isOwn(o.PresentLane) || isOwn(w.Lane) })
		first := lists.First(waiting, mostLanes)
		return obstructionRow{o, firstFew[incident.Waiter]{first, len(waiting), len(waiting) - len(first), v.links.Repo(o.Mains.Likeliest())}}
	})
	return firstFew[obstructionRow]{rows, shown.Total, shown.More, shown.Rest}
}
