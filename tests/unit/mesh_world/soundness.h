#pragma once

#include <gtest/gtest.h>

#include <random>
#include <vector>

#include "tests/unit/mesh_world/faces.h"

namespace wayline::server {

// Whether the mesh keeps every promise of walkable_mesh.h.
testing::AssertionResult IsSound(const WalkableMesh& mesh);

// These two are seen from above. A missed join shows as extra wall.
double GroundArea(const WalkableMesh& mesh);
double WallLength(const WalkableMesh& mesh);

// The square from 0,0 to `side`,`side`, cut at random again and again, so that most edges meet only
// in part. On a lattice the cuts follow whole numbers; otherwise they run any way.
std::vector<TestFace> ShatteredSquare(int side, int cuts, bool on_lattice, std::mt19937& random);

// From 0 up to 1, and the same with every library.
inline double DrawShare(std::mt19937& random) { return random() * 0x1p-32; }

}  // namespace wayline::server
