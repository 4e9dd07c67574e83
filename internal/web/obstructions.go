package web

import (
	"lanes-index/internal/ident"
	"lanes-index/internal/incident"
	"lanes-index/internal/lists"
)

// obstructionRow is a freeze or a landing, with the lanes that wait for it and are relevant to the page.
type obstructionRow struct {
	incident.Obstruction
	Waiting firstFew[incident.Waiter]
}

// obstructionRows builds the list "Who blocks whom". isPageLane picks out the lanes that the page is about. A freeze or
// landing of such a lane is shown with every lane that waits for it. Any other is shown with only those waiting lanes
// that the page is about.
func (v *visit) obstructionRows(all []incident.Obstruction, isPageLane func(ident.Lane) bool) firstFew[obstructionRow] {
	const sectionID, maxRows, maxLanes = "blocked", 12, 8
	shown := takeFirstFew(v, sectionID, all, maxRows)
	rows := lists.Map(shown.Items, func(o incident.Obstruction) obstructionRow {
		waiting := lists.Where(o.Blocks.First(o.Blocks.Len()), func(w incident.Waiter) bool { return isPageLane(o.PresentLane) || isPageLane(w.Lane) })
		first := lists.First(waiting, maxLanes)
		return obstructionRow{o, firstFew[incident.Waiter]{first, len(waiting), len(waiting) - len(first), v.links.Repo(o.Mains.Likeliest())}}
	})
	return firstFew[obstructionRow]{rows, shown.Total, shown.More, shown.Rest}
}
