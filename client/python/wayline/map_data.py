"""A client's copy of a map, and the parts that a map is put from."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from .cells import Cell, Place
from .v1 import maps_pb2 as maps
from .v1.meshes_pb2 import MeshChunk, MeshLink, MeshObstacle
from .v1.watch_pb2 import Patch, WatchMapResponse

AnyLink = maps.Link | MeshLink
AnyObstacle = maps.Obstacle | MeshObstacle

_CHUNK_BYTES = 1 << 20
_NUMBERS_PER_CHUNK = _CHUNK_BYTES // 8
_FURNISHING_FIELDS = {
    maps.Obstacle: "obstacles", maps.Link: "links", MeshObstacle: "mesh_obstacles", MeshLink: "mesh_links"
}


class MapParts(NamedTuple):
    """What `put_map` takes to make the same map again."""

    layout: maps.Layout
    # The cells that lie under the obstacles, or the polygons of a mesh.
    ground: bytes | MeshChunk
    links: list[AnyLink]
    obstacles: list[AnyObstacle]


class MapData:
    """One version of a map."""

    def __init__(self) -> None:
        self.info = maps.MapInfo()
        # Of a grid: terrain ids, row by row and floor by floor, with obstacles painted in.
        self.cells = bytearray()
        # Of a mesh: the polygons as they were put, and the obstacles by name.
        self.mesh = MeshChunk()
        self.obstacles: dict[str, MeshObstacle] = {}
        # By name. Empty unless the client has opted into links.
        self.links: dict[str, AnyLink] = {}
        # With the uid and the version, it is where a watch resumes.
        self.digest = 0

    @property
    def version(self) -> int:
        return int(self.info.version)

    def index_of(self, cell: Cell | Place) -> int | None:
        """Where a cell is in `cells`, if it is on the map."""
        return _index_of(self.info.layout, *cell)

    def terrain_at(self, cell: Cell | Place) -> maps.Terrain | None:
        index = self.index_of(cell)
        return None if index is None else self.info.layout.legend[self.cells[index]]

    def is_open(self, cell: Cell | Place) -> bool:
        """On the map, and not blocked by the legend."""
        terrain = self.terrain_at(cell)
        return terrain is not None and not terrain.blocked

    def apply(self, update: WatchMapResponse) -> None:
        """Takes an update of a watch. One that does not fit raises ValueError, and changes nothing."""
        fresh = update.HasField("snapshot")
        if not fresh and update.uid != self.info.uid:
            raise ValueError("this update is for another map than the one held")
        layout = (update.snapshot if fresh else self.info).layout
        if not all(_fits(patch, layout) for patch in update.patches):
            raise ValueError("a patch of the update does not fit the map")
        blocked = bytes(terrain.blocked for terrain in layout.legend).ljust(256, b"\0")
        if fresh:
            self.info, self.mesh, self.links, self.obstacles = maps.MapInfo(), update.mesh, {}, {}
            self.info.CopyFrom(update.snapshot)
            self.cells = bytearray(layout.width * layout.height * max(layout.floors, 1))
        for patch in update.patches:
            rect, cells = patch.rect, patch.cells
            for y in range(rect.height):
                at = (rect.floor * layout.height + rect.y + y) * layout.width + rect.x
                old, new = self.cells[at:at + rect.width], cells[y * rect.width:(y + 1) * rect.width]
                self.cells[at:at + rect.width] = new
                if not fresh:
                    more = new.translate(blocked).count(1) - old.translate(blocked).count(1)
                    self.info.blocked_cells += more
        links_before = len(self.links)
        for name in update.removed_links:
            self.links.pop(name, None)
        for name in update.removed_mesh_obstacles:
            self.obstacles.pop(name, None)
        self.links.update((link.name, link) for link in update.placed_links)
        self.links.update((link.name, link) for link in update.placed_mesh_links)
        self.obstacles.update((obstacle.name, obstacle) for obstacle in update.placed_mesh_obstacles)
        if not fresh:
            self.info.links += len(self.links) - links_before
        self.info.uid, self.info.version, self.digest = update.uid, update.version, update.digest


def upload(
    header: maps.PutMapHeader, ground: bytes | MeshChunk, furnishings: Iterable[AnyLink | AnyObstacle]
) -> Iterator[maps.PutMapRequest]:
    """The messages that put a map, each of about 1 MiB at most. It completes the header's layout."""
    layout = header.layout
    if layout.floors == 1:  # It goes without saying, and release 1 would refuse the field.
        layout.floors = 0
    if isinstance(ground, MeshChunk):
        layout.topology = maps.TOPOLOGY_MESH
        counts = layout.mesh
        counts.vertices, counts.polygons = len(ground.vertices_xyz) // 3, len(ground.corner_counts)
        counts.corners, counts.detail_triangles = len(ground.corners), len(ground.detail_corners) // 3
    yield maps.PutMapRequest(header=header)

    part, size = maps.PutMapRequest(), 0
    for one in furnishings:
        getattr(part.furnishings, _FURNISHING_FIELDS[type(one)]).append(one)
        if (size := size + one.ByteSize() + 1) >= _CHUNK_BYTES:
            yield part
            part, size = maps.PutMapRequest(), 0
    if size:
        yield part

    if isinstance(ground, MeshChunk):
        for field, numbers in ground.ListFields():
            for at in range(0, len(numbers), _NUMBERS_PER_CHUNK):
                yield maps.PutMapRequest(mesh=MeshChunk(**{field.name: numbers[at:at + _NUMBERS_PER_CHUNK]}))
    else:
        for at in range(0, len(ground), _CHUNK_BYTES):
            yield maps.PutMapRequest(cells=bytes(ground[at:at + _CHUNK_BYTES]))


def _index_of(layout: maps.Layout, x: int, y: int, floor: int = 0) -> int | None:
    inside = 0 <= x < layout.width and 0 <= y < layout.height and 0 <= floor < max(layout.floors, 1)
    return (floor * layout.height + y) * layout.width + x if inside else None


def _fits(patch: Patch, layout: maps.Layout) -> bool:
    rect = patch.rect
    corners = ((rect.x, rect.y), (rect.x + rect.width - 1, rect.y + rect.height - 1))
    on_map = all(_index_of(layout, x, y, rect.floor) is not None for x, y in corners)
    known_terrains = not patch.cells.translate(None, bytes(range(len(layout.legend))))
    return on_map and known_terrains and len(patch.cells) == rect.width * rect.height
