// The Go client's own manners. tests/clients has what all clients share.
package wayline

import (
	"bufio"
	"bytes"
	"context"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"strings"
	"sync"
	"syscall"
	"testing"

	"google.golang.org/protobuf/proto"

	v1 "wayline/v1"
)

var ctx = context.Background()

const costAcross = 6

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func expect(t *testing.T, got, want any) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Fatalf("got %v, want %v", got, want)
	}
}

func across() *v1.Group { return Group("room", PathQuery(At(0, 0), At(2, 0))) }

// startWithRoom runs a real wayline-server, from $WAYLINE_BIN or else the PATH.
func startWithRoom(t *testing.T, options Options) (*os.Process, *Client) {
	program := filepath.Join(os.Getenv("WAYLINE_BIN"), "wayline-server")
	server := exec.Command(program, "--listen", "127.0.0.1:0", "--data", t.TempDir(), "--max-index-mib", "0")
	output := must(server.StdoutPipe())
	expect(t, server.Start(), nil)
	t.Cleanup(func() { _, _ = server.Process.Kill(), server.Wait() })
	options.Address = strings.Fields(must(bufio.NewReader(output).ReadString('\n')))[2]
	client := must(Connect(options))
	t.Cleanup(client.Close)
	must(client.PutMap(ctx, "room", must(GridOfRows([]string{".#.", ".~."}, &v1.Terrain{Symbol: "~", Cost: 3})), PutOptions{}))
	return server.Process, client
}

func TestManyGoroutinesShareAClientAndABatch(t *testing.T) {
	_, client := startWithRoom(t, Options{MaxBatchesInFlight: 2})
	routes, group, costs := []*Client{client, client.WithRoute("match")}, across(), make([]float64, 200)
	var all sync.WaitGroup
	for i := range costs {
		all.Add(1)
		go func(i int) {
			defer all.Done()
			costs[i] = routes[i%2].WithFeatures(GridFeatures()...).Answer(ctx, group)[0].GetPath().GetCost()
		}(i)
	}
	all.Wait()
	expect(t, costs, each(costs, func(float64) float64 { return costAcross }))
	expect(t, proto.Equal(group, across()), true)
}

func TestWhatTravelsInPartsIsJoined(t *testing.T) {
	_, client := startWithRoom(t, Options{})
	// Over 1 MiB of cells, of which 600 x 600 are open.
	row := strings.Repeat(".", 600) + strings.Repeat("#", 1200)
	plain := must(GridOfRows(each(make([]int, 600), func(int) string { return row })))
	must(client.PutMap(ctx, "plain", plain, PutOptions{Lifetime: Ephemeral(0)}))
	expect(t, bytes.Equal(must(client.ReadMap(ctx, "plain", 0)).Cells, plain.Cells), true)
	must(client.LiveMap(ctx, "plain", nil)).View(func(data *MapData) { expect(t, bytes.Equal(data.Cells, plain.Cells), true) })

	result := must(client.Ask(ctx, "plain", AreaQuery(At(0, 0), 1000)))
	expect(t, []any{result.Continued, len(result.GetArea().Costs)}, []any{false, 600 * 600})
	field := must(client.GetCompactField(ctx, FieldRequest("plain", At(0, 0))))
	expect(t, []int{len(field.Directions), len(field.Costs)}, []int{len(plain.Cells), 0})
}

func TestALargeMeshIsSplitIntoPiecesThatMerge(t *testing.T) {
	whole, merged := &v1.MeshChunk{VerticesXyz: make([]float64, 300_000), Corners: []uint32{1, 2, 3}}, new(v1.MeshChunk)
	for _, piece := range split(whole) {
		expect(t, proto.Size(piece) < chunkBytes+16, true)
		proto.Merge(merged, piece)
	}
	expect(t, proto.Equal(merged, whole), true)
}

func TestAContextOrClosingEndsWhatWaits(t *testing.T) {
	server, client := startWithRoom(t, Options{MaxPendingQueries: 2})
	watch := client.WatchMap("room", Cursor{})
	must(watch.Next(ctx))
	expect(t, server.Signal(syscall.SIGSTOP), nil)
	must(syscall.Wait4(server.Pid, nil, syscall.WUNTRACED, nil)) // Until then it may still answer.
	impatient, cancel := context.WithCancel(ctx)
	batch := &v1.Batch{Groups: []*v1.Group{across()}}
	cancelled, closed := client.Submit(impatient, batch), client.Submit(ctx, batch)
	expect(t, client.Answer(ctx, across())[0].GetError().GetReason(), "overloaded")
	cancel()
	expect(t, (<-cancelled)[0].GetError().GetMessage(), "the caller cancelled it")
	_, err := client.GetMap(impatient, "room", 0)
	expect(t, ReasonOf(err), "cancelled")

	client.Close()
	expect(t, ErrorOf((<-closed)[0]), errClosed)
	_, err = watch.Next(ctx)
	expect(t, err, errClosed)
}

func TestABatchThatCannotBeEncodedLeavesTheStreamWorking(t *testing.T) {
	_, client := startWithRoom(t, Options{})
	_, err := client.FindPath(ctx, "\xff", At(0, 0), At(2, 0))
	expect(t, ReasonOf(err), "invalid")
	expect(t, must(client.FindPath(ctx, "room", At(0, 0), At(2, 0))).Cost, float64(costAcross))
	expect(t, must(client.FindPath(ctx, "room", At(math.MaxInt, 0), At(2, 0))).Reason, v1.Reason_REASON_OUT_OF_BOUNDS)
}

func TestQueriesCanBeWatched(t *testing.T) {
	_, client := startWithRoom(t, Options{})
	watch := client.WatchQueries(&v1.WatchQueriesRequest{Map: "room"})
	var records []*v1.QueryRecord
	for len(records) == 0 {
		client.Answer(ctx, across())
		records = must(watch.Next(ctx)).Records
	}
	expect(t, records[0].Result.GetPath().GetCost(), float64(costAcross))
}

func TestAnUpdateThatDoesNotFitChangesNothing(t *testing.T) {
	var data MapData
	grid := must(GridOfRows([]string{".#"}))
	patch := func(x int, cells ...byte) *v1.Patch {
		return &v1.Patch{Rect: Rect{X: x, Width: len(cells), Height: 1}.Message(), Cells: cells}
	}
	expect(t, data.Apply(&v1.WatchMapResponse{Snapshot: &v1.MapInfo{Layout: grid.Layout}, Patches: []*v1.Patch{patch(0, 0, 1)}}), nil)
	for _, bad := range []*v1.Patch{patch(1, 0, 0), patch(0, 7), {}} {
		expect(t, ReasonOf(data.Apply(&v1.WatchMapResponse{Version: 2, Patches: []*v1.Patch{patch(1, 0), bad}})), "invalid")
	}
	expect(t, []any{data.Info.Version, data.Cells}, []any{uint64(0), grid.Cells})
}

func TestUnitsOfOneKindShareAProfile(t *testing.T) {
	heavy, light := &v1.Profile{SizeCells: 2}, &v1.Profile{}
	units := PlanQuery([]PlanUnit{{Profile: heavy}, {}, {Profile: light}, {Profile: heavy}}, 0).GetPlan().Units
	expect(t, []any{units.ProfileNumbers, len(units.Profiles)}, []any{[]uint32{1, 0, 2, 1}, 2})
}

func TestBadOptionsAndDrawingsNameTheirFault(t *testing.T) {
	errorOf := func(_ any, err error) error { return err }
	for cause, err := range map[string]error{
		"HOST:PORT":      errorOf(Connect(Options{Address: "http://127.0.0.1:7450"})),
		"line ends":      errorOf(Connect(Options{Token: "secret\n"})),
		"both":           errorOf(Connect(Options{TLSCertFile: "game.pem"})),
		"timeout":        errorOf(Connect(Options{BatchTimeout: 30})),
		"no CERTIFICATE": errorOf(Connect(Options{TLSCAFile: os.DevNull})),
		"has 1 cells":    errorOf(GridOfRows([]string{"..", "."})),
		"symbol '~'":     errorOf(GridOfRows([]string{".~"})),
	} {
		if err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("%v does not name %q", err, cause)
		}
	}
}

func TestTheRouteIsEncodedAsInTheOtherClients(t *testing.T) {
	expect(t, (&Options{Route: "zone/é 5%"}).headers().Get("wayline-route"), []string{"zone/%c3%a9%205%25"})
}
