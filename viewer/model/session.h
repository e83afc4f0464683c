// The root of the viewer's model. Nothing in this folder knows of windows, OpenGL or Dear ImGui.
#pragma once

#include <memory>
#include <string>

#include "viewer/model/arcade_model.h"
#include "viewer/model/army_model.h"
#include "viewer/model/connection.h"
#include "viewer/model/editor.h"
#include "viewer/model/live_map.h"
#include "viewer/model/obstacle_list.h"
#include "viewer/model/query_model.h"
#include "viewer/model/seeker_model.h"
#include "viewer/model/study_model.h"
#include "viewer/model/units/units_model.h"
#include "viewer/model/watch_model.h"

namespace wayline::viewer {

// All that the viewer holds about one map.
struct OpenMap {
  OpenMap(const Connection& connection, const std::string& name)
      : live(connection, name),
        editor(connection, live),
        query(connection),
        army(connection),
        units(connection),
        watch(connection, name),
        seekers(connection, name),
        study(connection, name) {}

  LiveMap live;
  Editor editor;
  QueryModel query;
  ArmyModel army;
  UnitsModel units;
  WatchModel watch;
  SeekerModel seekers;
  StudyModel study;
};

// What the user is looking at. The server is asked for nothing else.
struct Interests {
  bool query = false;
  bool traffic = false;
  bool seekers = false;
  bool study = false;
  bool arcade = false;
  bool army = false;
  bool units = false;
};

class Session {
 public:
  // With an empty `map`, the server's first durable one is opened.
  Session(Background& background, Client client, const std::string& map);

  // Takes in what has arrived and asks for what is due. Never blocks.
  void Update(double now, Interests interests);
  void Open(const std::string& map);

  const Connection& connection() const { return connection_; }
  // Its name is empty while no map is open.
  OpenMap& map() { return *map_; }
  ArcadeModel& arcade() { return arcade_; }
  // Whoever shows a grid updates it with that.
  ObstacleList& obstacles() { return obstacles_; }

 private:
  // Keeps what the user has set up while no map was open.
  void OpenFirstMap();

  Connection connection_;
  std::unique_ptr<OpenMap> map_;
  ArcadeModel arcade_{connection_};
  ObstacleList obstacles_{connection_};
};

}  // namespace wayline::viewer
