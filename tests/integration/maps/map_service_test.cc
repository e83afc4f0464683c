// MapService and WatchMap as a client in any language meets them, without the SDK's care.

#include <gmock/gmock.h>
#include <grpcpp/create_channel.h>

#include <future>
#include <thread>

#include "tests/support/server_process.h"
#include "wayline/v1/maps.grpc.pb.h"
#include "wayline/v1/seekers.grpc.pb.h"
#include "wayline/v1/watch.grpc.pb.h"

namespace wayline::test {
namespace {

using grpc::StatusCode;
using testing::HasSubstr;

constexpr int kMebibyte = 1 << 20;

MATCHER_P2(EndsWith, code, words, "") {
  *result_listener << arg.error_code() << ": " << arg.error_message();
  return arg.error_code() == code && arg.error_message().find(words) != std::string::npos;
}

v1::PutMapRequest Header(int width, int height, const std::string& name = "m") {
  v1::PutMapRequest request;
  request.mutable_header()->set_name(name);
  request.mutable_header()->mutable_layout()->set_width(width);
  request.mutable_header()->mutable_layout()->set_height(height);
  return request;
}

v1::PutMapRequest Cells(int count, char terrain = 0) {
  v1::PutMapRequest request;
  request.set_cells(std::string(count, terrain));
  return request;
}

v1::EditMapRequest PaintEdit(Rect rect, std::string_view symbol = "#") {
  v1::EditMapRequest edit;
  edit.set_name("m");
  AddPaint(edit, rect, symbol);
  return edit;
}

class MapCalls : public testing::Test {
 protected:
  grpc::Status Upload(const std::vector<v1::PutMapRequest>& messages) {
    grpc::ClientContext call;
    v1::PutMapResponse response;
    const auto writer = maps->PutMap(&call, &response);
    for (const v1::PutMapRequest& message : messages) writer->Write(message);
    writer->WritesDone();
    return writer->Finish();
  }

  ServerProcess server{{"--max-upload-mib", "5", "--max-index-mib", "0"}};
  Client client = server.Connect();
  std::shared_ptr<grpc::Channel> channel =
      grpc::CreateChannel(server.address(), grpc::InsecureChannelCredentials());
  std::unique_ptr<v1::MapService::Stub> maps = v1::MapService::NewStub(channel);
};

TEST_F(MapCalls, AFaultyUploadIsRefusedWithItsCauseAndStoresNothing) {
  v1::PutMapRequest unknown_field = Cells(4);
  unknown_field.GetReflection()->MutableUnknownFields(&unknown_field)->AddVarint(99, 1);
  v1::PutMapRequest unknown_topology = Header(2, 2);
  unknown_topology.mutable_header()->mutable_layout()->set_topology(static_cast<v1::Topology>(7));
  const std::pair<std::vector<v1::PutMapRequest>, const char*> cases[] = {
      {{}, "before its header"},
      {{Cells(4)}, "must be its header"},
      {{Header(2, 2), Header(2, 2)}, "must hold cells"},
      {{Header(2, 2), Cells(0), Cells(4)}, "must hold cells"},
      {{Header(2, 2), Cells(3)}, "but 3 came"},
      {{Header(2, 2), Cells(3), Cells(2)}, "but more came"},
      {{Header(2, 2), Cells(4, 9)}, "terrain 9"},
      {{Header(2, 2, "a b"), Cells(4)}, "not a map name"},
      {{Header(-2, -2), Cells(4)}, "1 to 8192"},
      {{Header(1 << 30, 1 << 30)}, "1 to 8192"},
      {{Header(8192, 8192)}, "for uploads"},
      {{Header(2, 2), unknown_field}, "99"},
      {{unknown_topology, Cells(4)}, "topology"}};
  for (const auto& [messages, cause] : cases) {
    EXPECT_THAT(Upload(messages), EndsWith(StatusCode::INVALID_ARGUMENT, cause));
  }
  EXPECT_TRUE(client.ListMaps().value().empty());
}

TEST_F(MapCalls, UploadsShareABudgetAndOneThatVanishesGivesItsPartBack) {
  // Each sends all of its 3 MiB but never says that it is done, so only a refusal ends it.
  grpc::ClientContext calls[2];
  std::future<grpc::Status> ends[2];
  for (int i = 0; i < 2; ++i) {
    ends[i] = std::async(std::launch::async, [&, i] {
      v1::PutMapResponse response;
      const auto writer = maps->PutMap(&calls[i], &response);
      writer->Write(Header(3072, 1024));
      writer->Write(Cells(3 * kMebibyte));
      return writer->Finish();
    });
  }
  int refused = 0;
  while (ends[refused].wait_for(std::chrono::milliseconds(5)) != std::future_status::ready) {
    refused = 1 - refused;
  }
  EXPECT_THAT(ends[refused].get(), EndsWith(StatusCode::RESOURCE_EXHAUSTED, "uploads in progress"));
  calls[1 - refused].TryCancel();
  EXPECT_EQ(ends[1 - refused].get().error_code(), StatusCode::CANCELLED);

  for (int attempt = 0; !Upload({Header(3072, 1024, "n"), Cells(3 * kMebibyte)}).ok(); ++attempt) {
    ASSERT_LT(attempt, 200);
    std::this_thread::sleep_for(std::chrono::milliseconds(50));
  }
  EXPECT_TRUE(absl::IsNotFound(client.GetMap("m").status()));
}

TEST_F(MapCalls, AMapLargerThanAMessageIsReadAndWatchedInChunks) {
  ASSERT_TRUE(Upload({Header(2500, 2000), Cells(2'500'000), Cells(2'500'000, 1)}).ok());
  grpc::ClientContext call;
  v1::ReadMapRequest request;
  request.set_name("m");
  const auto reader = maps->ReadMap(&call, request);
  std::string cells;
  for (v1::ReadMapResponse chunk; reader->Read(&chunk); cells += chunk.cells()) {
    EXPECT_EQ(chunk.has_map(), cells.empty());
  }
  EXPECT_TRUE(reader->Finish().ok());
  EXPECT_TRUE(cells == std::string(2'500'000, 0) + std::string(2'500'000, 1));

  MapWatch watch = client.WatchMap("m");
  MapData copy;
  ASSERT_TRUE(copy.Apply(watch.Next().value()).ok());
  for (const Rect rect : {Rect{7, 900, 700, 700}, Rect{0, 0, 2500, 1999}}) {
    const std::uint64_t version = client.EditMap(PaintEdit(rect)).value().version();
    ASSERT_TRUE(copy.Apply(watch.Next().value()).ok());
    EXPECT_EQ(copy.info.version(), version);
    EXPECT_TRUE(copy.cells == client.ReadMap("m").value().cells);
  }
  ASSERT_TRUE(client.DeleteMap("m").ok());
  EXPECT_TRUE(absl::IsNotFound(watch.Next().status()));
}

TEST_F(MapCalls, AWatcherThatDoesNotReadHoldsUpNoEditAndThenCatchesUp) {
  ASSERT_TRUE(Upload({Header(1024, 1024), Cells(kMebibyte)}).ok());
  grpc::ClientContext call;
  v1::WatchMapRequest request;
  request.set_name("m");
  const auto reader = v1::WatchService::NewStub(channel)->WatchMap(&call, request);
  v1::WatchMapResponse update;
  ASSERT_TRUE(reader->Read(&update));
  for (int i = 0; i < 120; ++i) {
    ASSERT_TRUE(client.EditMap(PaintEdit({0, 0, 1024, 400}, i % 2 == 0 ? "#" : ".")).ok());
  }
  for (std::uint64_t held = 1; held < 121; held = update.version()) {
    ASSERT_TRUE(reader->Read(&update));
    EXPECT_TRUE(update.has_snapshot() || update.version() == held + 1);
  }
  call.TryCancel();
}

TEST_F(MapCalls, ListsComeInPagesThatFitAMessage) {
  server.PutMap("m", std::vector(300, std::string(300, '.')));
  for (const char* name : {"a", "b", "z"}) ASSERT_TRUE(client.ForkMap("m", name).ok());
  v1::ListMapsRequest request;
  request.set_page_size(2);
  std::string names;
  do {
    grpc::ClientContext call;
    v1::ListMapsResponse page;
    ASSERT_TRUE(maps->ListMaps(&call, request, &page).ok());
    for (const v1::MapInfo& map : page.maps()) names += map.name();
    names += '|';
    request.set_page_token(page.next_page_token());
  } while (!request.page_token().empty());
  EXPECT_EQ(names, "ab|mz|");

  v1::EditMapRequest edit;
  edit.set_name("m");
  v1::Obstacle& obstacle = AddObstacle(edit, "", {299, 299});
  while (obstacle.rects_size() < 4096) *obstacle.add_rects() = obstacle.rects(0);
  for (int i = 0; i < 100; ++i) {
    obstacle.set_name(std::to_string(i));
    ASSERT_TRUE(client.EditMap(edit).ok());
  }
  grpc::ClientContext call;
  v1::ListObstaclesRequest all;
  all.set_name("m");
  v1::ListObstaclesResponse page;
  ASSERT_TRUE(maps->ListObstacles(&call, all, &page).ok());
  EXPECT_NE(page.next_page_token(), "");
  EXPECT_EQ(client.ListObstacles("m").value().size(), 100);
}

TEST_F(MapCalls, AMapsSeekersComeInPages) {
  server.PutMap("m", {"..."});
  v1::Batch batch;
  v1::Group& group = AddGroup(batch, "m");
  for (const char* id : {"z", "a", "m", "b"}) AddPath(group, {0, 0}, {2, 0}).set_seeker(id);
  client.Answer(std::move(batch));
  const auto seekers = v1::SeekerService::NewStub(channel);
  v1::ListSeekersRequest request;
  request.set_map("m");
  request.set_page_size(2);
  std::string ids;
  do {
    grpc::ClientContext call;
    v1::ListSeekersResponse page;
    ASSERT_TRUE(seekers->ListSeekers(&call, request, &page).ok());
    for (const v1::SeekerInfo& seeker : page.seekers()) ids += seeker.id();
    ids += '|';
    request.set_page_token(page.next_page_token());
  } while (!request.page_token().empty());
  EXPECT_EQ(ids, "ab|mz|");
}

TEST_F(MapCalls, AnEditTakesPackedCellsAndRefusesWhatItCannotRead) {
  server.PutMap("m", {"...", "..."});
  const auto send = [&](const v1::EditMapRequest& edit) {
    grpc::ClientContext call;
    v1::EditMapResponse response;
    return maps->EditMap(&call, edit, &response);
  };
  v1::EditMapRequest edit = PaintEdit({0, 0});
  v1::Paint& paint = *edit.mutable_changes(0)->mutable_paint();
  paint.add_xy(2);
  EXPECT_THAT(send(edit), EndsWith(StatusCode::INVALID_ARGUMENT, "xy"));
  paint.add_xy(1);
  edit.add_changes();
  EXPECT_THAT(send(edit), EndsWith(StatusCode::INVALID_ARGUMENT, "a change must be"));
  edit.mutable_changes()->RemoveLast();
  EXPECT_TRUE(send(edit).ok());
  const MapData map = client.ReadMap("m").value();
  EXPECT_EQ(map.info.blocked_cells(), 2);
  EXPECT_FALSE(map.IsOpen({2, 1}));
}

TEST(BackupFlags, CopyOneLiveServersMapsToAnother) {
  const ScratchFolder folder;
  const ServerProcess from({"--data", folder.PathOf("from")});
  const ServerProcess to({"--data", folder.PathOf("to")});
  from.PutMap("m", {".#."});
  const auto run = [&](const char* store, const char* flag) {
    return RunProgram(
        {"wayline-server", "--data", folder.PathOf(store), flag, folder.PathOf("file")});
  };
  EXPECT_THAT(run("absent", "--backup").err, HasSubstr("there is no file"));
  EXPECT_THAT(run("from", "--backup").out, HasSubstr("backed up 1 map "));
  EXPECT_EQ(run("to", "--restore").exit_status, 0);
  EXPECT_EQ(to.Connect().GetMap("m").value().blocked_cells(), 1);
  EXPECT_EQ(run("to", "--restore").exit_status, 1);
  EXPECT_THAT(
      RunProgram({"wayline-server", "--listen", "127.0.0.1:0", "--data", folder.PathOf("to")}).err,
      HasSubstr("another server"));
}

}  // namespace
}  // namespace wayline::test
