#pragma once

#include <gmock/gmock.h>

#include "tests/support/two_storeys.h"

namespace wayline::test {

// A server with TwoStoreys as "m", and a grid as "grid".
class Meshes : public testing::Test {
 protected:
  Meshes() {
    client.PutMesh(MeshHeader("m"), TwoStoreys()).value();
    server.PutMap("grid", {"..."});
    group.set_map("m");
  }

  const ScratchFolder data;
  ServerProcess server{{"--data", data.path()}};
  const Client client = server.Connect().WithFeatures(GridAndMeshFeatures());
  v1::Group group;
};

}  // namespace wayline::test
