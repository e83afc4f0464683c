// A small game on the server in $WAYLINE_SERVER: a door shuts, and two guards then trade posts through it.
package main

import (
	"context"
	"fmt"
	"log"
	"time"

	"wayline"
)

var (
	rows = []string{
		"....#....",
		"....#....",
		".........",
		"....#....",
	}
	west, east, door = wayline.At(0, 0), wayline.At(8, 0), wayline.At(4, 2)
)

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

func main() {
	ctx := context.Background()
	client := must(wayline.Connect(wayline.OptionsFromEnvironment()))
	defer client.Close()

	keep := fmt.Sprint("keep-", time.Now().UnixNano())
	must(client.PutMap(ctx, keep, must(wayline.GridOfRows(rows)), wayline.PutOptions{Lifetime: wayline.Ephemeral(0)}))
	fmt.Printf("the way east costs %.2f\n", must(client.FindPath(ctx, keep, west, east)).Cost)

	live := must(client.LiveMap(ctx, keep, nil))
	check(live.WaitFor(ctx, must(client.Edit(ctx, keep, wayline.PlaceObstacle("door", door.Rect()))).Version))
	if !live.IsOpen(door) {
		fmt.Println("the door is shut")
	}
	live.Close()
	why := must(client.Ask(ctx, keep, wayline.ExplainQuery(west, east))).GetExplain()
	fmt.Println("in the way:", why.Obstacles[0])
	must(client.Edit(ctx, keep, wayline.RemoveObstacle("door")))

	guards := []wayline.SquadUnit{{ID: 1, Cell: west, Goal: &east}, {ID: 2, Cell: east, Goal: &west}}
	for tick := 0; tick < 100 && (guards[0].Cell != east || guards[1].Cell != west); tick++ {
		// A game would Submit all of a tick's queries, and take the results on the next tick.
		step := must(client.Ask(ctx, keep, wayline.SquadQuery("guards", guards))).GetSquad()
		for i, cell := range wayline.UnpackCells(step.Xy, step.Floors) {
			guards[i].Cell = cell
		}
	}
	for _, guard := range guards {
		fmt.Printf("guard %d is at %d,%d\n", guard.ID, guard.Cell.X, guard.Cell.Y)
	}
	check(client.DeleteMap(ctx, keep, 0))
}
