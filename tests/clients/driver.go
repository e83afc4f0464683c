// The Go client, for run.py.
package main

import (
	"context"
	"encoding/json"
	"fmt"
	"log"
	"os"
	"reflect"
	"sort"
	"strings"

	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"

	"wayline"
	v1 "wayline/v1"
)

type (
	list   = []json.RawMessage
	object = map[string]any
)

var (
	ctx     = context.Background()
	client  *wayline.Client
	pending <-chan []*v1.Result
	live    *wayline.LiveMap
)

var helpers = object{
	"path_query": wayline.PathQuery, "explain_query": wayline.ExplainQuery, "sight_query": wayline.SightQuery,
	"reachable_query": wayline.ReachableQuery, "area_query": wayline.AreaQuery, "flee_query": wayline.FleeQuery,
	"random_cell_query": wayline.RandomCellQuery, "intercept_query": wayline.InterceptQuery,
	"validate_query": wayline.ValidateQuery, "validate_answer_query": wayline.ValidateAnswerQuery,
	"matrix_query": wayline.MatrixQuery, "assignment_query": wayline.AssignmentQuery, "steer_query": wayline.SteerQuery,
	"squad_query": wayline.SquadQuery, "crowd_query": wayline.CrowdQuery, "mesh_crowd_query": wayline.MeshCrowdQuery,
	"plan_query": func(units []wayline.PlanUnit) *v1.Query { return wayline.PlanQuery(units, 0) },

	"mesh_path_query": wayline.MeshPathQuery, "mesh_explain_query": wayline.MeshExplainQuery,
	"mesh_nearest_query": wayline.MeshNearestQuery, "mesh_height_query": wayline.MeshHeightQuery,
	"mesh_raycast_query": wayline.MeshRaycastQuery, "mesh_reachable_query": wayline.MeshReachableQuery,
	"mesh_random_point_query": wayline.MeshRandomPointQuery, "mesh_validate_query": wayline.MeshValidateQuery,
	"mesh_matrix_query": wayline.MeshMatrixQuery, "mesh_assignment_query": wayline.MeshAssignmentQuery,

	"paint": wayline.Paint, "place_obstacle": wayline.PlaceObstacle, "place_hazard": wayline.PlaceHazard,
	"place_box": wayline.PlaceBox, "place_cylinder": wayline.PlaceCylinder, "remove_obstacle": wayline.RemoveObstacle,
	"place_link": wayline.PlaceLink, "place_mesh_link": wayline.PlaceMeshLink, "remove_link": wayline.RemoveLink,
}

var calls = object{
	"connect": func(environment map[string]string, features []v1.Feature) {
		if client != nil {
			client.Close()
		}
		for name, value := range environment {
			check(os.Setenv(name, value))
		}
		client = must(wayline.Connect(wayline.OptionsFromEnvironment())).WithFeatures(features...)
	},
	"put_grid": func(name string, floors [][]string, terrains []*v1.Terrain, more *v1.Layout) (any, error) {
		parts := must(wayline.GridOfFloors(floors, terrains...))
		proto.Merge(parts.Layout, more)
		return put(name, parts)
	},
	"put_mesh": func(name string, polygons [][]wayline.Point) (any, error) {
		return put(name, must(wayline.MeshOfPolygons(polygons, nil)))
	},
	"submit": func(group *v1.Group, queries []list, timeoutMs uint32) {
		for _, parts := range queries {
			query := help(parts).(*v1.Query)
			proto.Merge(query, read(parts[2], reflect.TypeOf(query)).Interface().(*v1.Query))
			group.Queries = append(group.Queries, query)
		}
		pending = client.Submit(ctx, &v1.Batch{Groups: []*v1.Group{group}, TimeoutMs: timeoutMs})
	},
	"take": func() any { return <-pending },
	"edit": func(request *v1.EditMapRequest, changes []list) (any, error) {
		for _, parts := range changes {
			request.Changes = append(request.Changes, help(parts).(*v1.Change))
		}
		return client.EditMap(ctx, request)
	},
	"field": func(name string, goals, positions []wayline.Cell) any {
		request := wayline.FieldRequest(name, goals...)
		request.Form = v1.FieldForm_FIELD_FORM_BYTES_AND_FLOATS
		field, next := must(client.GetCompactField(ctx, request)), make([]any, len(positions))
		for i, position := range positions {
			if cell, known := field.Next(position); known {
				next[i] = cell
			}
		}
		return object{"costs": field.Costs, "next": next}
	},
	"export_and_put": func(name, newName string) (any, error) { return put(newName, must(client.ExportMap(ctx, name, 0))) },
	"fork_map": func(name, newName string) (any, error) {
		return client.ForkMap(ctx, name, newName, wayline.Ephemeral(0), 0)
	},
	"get_map":    func(name string) (any, error) { return client.GetMap(ctx, name, 0) },
	"delete_map": func(name string) (any, error) { return nil, client.DeleteMap(ctx, name, 0) },
	"follow": func(name string) (_ any, err error) {
		live, err = client.LiveMap(ctx, name, nil)
		return nil, err
	},
	"copy_at": func(version uint64) (described any, err error) {
		err = live.WaitFor(ctx, version)
		live.View(func(data *wayline.MapData) {
			described = object{
				"cells": append([]byte{}, data.Cells...), "blockedCells": data.Info.BlockedCells,
				"links": append(keys(data.Links), keys(data.MeshLinks)...), "obstacles": keys(data.MeshObstacles),
				"polygons": len(data.Mesh.GetCornerCounts()),
			}
		})
		return described, err
	},
	"list_maps": func() any { return names(must(client.ListMaps(ctx))) },
	"list_links": func(name string) any {
		all := must(client.ListLinks(ctx, name))
		return append(names(all.Links), names(all.MeshLinks)...)
	},
	"list_obstacles": func(name string) any {
		all := must(client.ListObstacles(ctx, name))
		return append(names(all.Obstacles), names(all.MeshObstacles)...)
	},
	"list_seekers": func(name string) (ids []string) {
		for _, seeker := range must(client.ListSeekers(ctx, name)) {
			ids = append(ids, seeker.Id)
		}
		return ids
	},
	"release_seekers":     func(name string, ids []string) (any, error) { return client.ReleaseSeekers(ctx, name, ids...) },
	"release_all_seekers": func(name string) (any, error) { return client.ReleaseAllSeekers(ctx, name) },

	"path_steps": wayline.PathSteps, "world_to_cell": wayline.WorldToCell, "cell_to_world": wayline.CellToWorld,
	"plan_routes": wayline.PlanRoutes, "region_places": wayline.RegionCells,
	"hex_distance": func(layout *v1.Layout, from, to wayline.Cell) any {
		return wayline.HexDistance(layout.Topology, from, to)
	},
	"hex_neighbours": func(layout *v1.Layout, cell wayline.Cell) any { return wayline.HexNeighbours(layout.Topology, cell) },
	"move_units": func(units []wayline.CrowdUnit, crowd *v1.CrowdAnswer, seconds float64) (positions []wayline.Position) {
		wayline.MoveUnits(units, crowd, seconds)
		for _, unit := range units {
			positions = append(positions, unit.Position)
		}
		return positions
	},
}

func put(name string, parts wayline.MapParts) (any, error) {
	response, err := client.PutMap(ctx, name, parts, wayline.PutOptions{})
	return response.GetMap(), err
}

func names[T interface{ GetName() string }](items []T) (all []string) {
	for _, item := range items {
		all = append(all, item.GetName())
	}
	return all
}

func keys[T any](items map[string]T) (all []string) {
	for key := range items {
		all = append(all, key)
	}
	sort.Strings(all)
	return all
}

func check(err error) {
	if err != nil {
		log.Panic(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

func decode[T any](text json.RawMessage) (value T) {
	check(json.Unmarshal(text, &value))
	return value
}

var unitKeys = strings.NewReplacer(`"max_speed"`, `"MaxSpeed"`, `"size_cells"`, `"SizeCells"`)

func read(text json.RawMessage, kind reflect.Type) reflect.Value {
	value := reflect.New(kind).Elem()
	if _, isMessage := value.Interface().(proto.Message); isMessage {
		value = reflect.New(kind.Elem())
		check(protojson.UnmarshalOptions{DiscardUnknown: true}.Unmarshal(text, value.Interface().(proto.Message)))
	} else {
		check(json.Unmarshal([]byte(unitKeys.Replace(string(text))), value.Addr().Interface()))
	}
	return value
}

func write(value any) any {
	if message, isMessage := value.(proto.Message); isMessage {
		return json.RawMessage(must(protojson.Marshal(message)))
	}
	items, fields := []any{}, object{}
	switch v := reflect.ValueOf(value); v.Kind() {
	case reflect.Slice:
		for i := 0; i < v.Len(); i++ {
			items = append(items, write(v.Index(i).Interface()))
		}
		return items
	case reflect.Map:
		for key, field := range value.(object) {
			fields[key] = write(field)
		}
		return fields
	case reflect.Struct:
		for i := 0; i < v.NumField(); i++ {
			if field := v.Field(i).Interface(); field != "" {
				fields[strings.ToLower(v.Type().Field(i).Name)] = write(field)
			}
		}
		return fields
	}
	return value
}

func apply(function any, arguments list) any {
	f, values := reflect.ValueOf(function), []reflect.Value{}
	for i, argument := range arguments {
		values = append(values, read(argument, f.Type().In(i)))
	}
	call := f.Call
	if f.Type().IsVariadic() {
		call = f.CallSlice
	}
	switch results := call(values); {
	case len(results) == 0:
		return nil
	case len(results) == 2 && !results[1].IsNil():
		return object{"error": *results[1].Interface().(*wayline.Error)}
	default:
		return results[0].Interface()
	}
}

func help(parts list) any { return apply(helpers[decode[string](parts[0])], decode[list](parts[1])) }

func main() {
	for input := json.NewDecoder(os.Stdin); input.More(); {
		var call list
		check(input.Decode(&call))
		fmt.Println(string(must(json.Marshal(write(apply(calls[decode[string](call[0])], call[1:]))))))
	}
}
