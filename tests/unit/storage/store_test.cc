#include "server/storage/store.h"

#include <fstream>
#include <mutex>
#include <thread>

#include "server/storage/database.h"
#include "server/storage/open.h"
#include "tests/support/status_matchers.h"
#include "tests/support/test_catalog.h"

namespace wayline::server {
namespace {

using absl::StatusCode;
using test::FailsWith;
using test::Succeeds;
using testing::ElementsAre;
using testing::Optional;

MapWrite Creation(const std::string& name, std::uint64_t uid, std::uint64_t base) {
  return {.head = {name, uid, 1, base, 1},
          .new_base =
              [] {
                return StoredBase{"layout", std::string("ce\0lls", 6)};
              },
          .checkpoint = "first"};
}

absl::Status Commit(Store& store, const MapWrite& write) {
  return store.Update(write.head.name, [&](StoreReader&) { return std::optional(write); });
}

// Logs its own version as an edit.
absl::Status AppendNext(Store& store, const std::string& name, bool checkpoint = false) {
  return store.Update(name, [&](StoreReader& reader) {
    MapWrite write{.head = reader.Head(name).value()};
    write.edits = {std::to_string(++write.head.version)};
    if (checkpoint) {
      write.checkpoint = "later";
      write.head.checkpoint_version = write.head.version;
    }
    return std::optional(write);
  });
}

template <typename Ask>
auto ReadFrom(Store& store, Ask ask) {
  std::invoke_result_t<Ask, StoreReader&> answer{};
  EXPECT_THAT(store.Read([&](StoreReader& reader) {
    answer = ask(reader);
    return absl::OkStatus();
  }),
              Succeeds());
  return answer;
}

class AnyStore : public testing::TestWithParam<const char*> {
 protected:
  std::optional<MapHead> Head(const std::string& name) {
    return ReadFrom(*store, [&](StoreReader& reader) { return reader.Head(name); });
  }
  std::optional<std::vector<std::string>> EditsAfter(std::uint64_t version) {
    return ReadFrom(*store, [&](auto& reader) { return reader.EditsAfter(*Head("m"), version); });
  }
  std::string Cells(std::uint64_t base) {
    return ReadFrom(*store, [&](StoreReader& reader) { return reader.Cells(base); });
  }

  ScratchStore scratch{GetParam()};
  std::unique_ptr<Store> store = scratch.Open().value();
};
INSTANTIATE_TEST_SUITE_P(, AnyStore, testing::ValuesIn(ScratchStore::kKinds),
                         [](const auto& info) { return std::string(info.param); });

TEST_P(AnyStore, KeepsWhatWasCommittedWhenOpenedAgain) {
  ASSERT_THAT(Commit(*store, Creation("m", (1ULL << 53) - 1, 9)), Succeeds());
  ASSERT_THAT(AppendNext(*store, "m"), Succeeds());
  store.reset();
  store = scratch.Open().value();
  EXPECT_EQ(store->kind(), GetParam());
  EXPECT_TRUE(Head("m") == (MapHead{"m", (1ULL << 53) - 1, 2, 9, 1}));
  EXPECT_EQ(Cells(9), std::string("ce\0lls", 6));
  EXPECT_THAT(EditsAfter(1), Optional(ElementsAre("2")));
}

TEST_P(AnyStore, ListsNamesInTheOrderOfTheirBytes) {
  std::uint64_t uid = 0;
  for (const char* name : {"b", "_", "a-2", "B", "a.1", "10", "9"}) {
    ASSERT_THAT(Commit(*store, Creation(name, ++uid, 1)), Succeeds());
  }
  std::vector<std::string> names;
  for (auto& head : ReadFrom(*store, [](auto& reader) { return reader.HeadsAfter("10", 5); })) {
    names.push_back(head.name);
  }
  EXPECT_THAT(names, ElementsAre("9", "B", "_", "a-2", "a.1"));
}

TEST_P(AnyStore, CompactsTheLogUpToTheCheckpointBeforeTheLast) {
  ASSERT_THAT(Commit(*store, Creation("m", 1, 1)), Succeeds());
  for (int version = 2; version <= 6; ++version) {
    ASSERT_THAT(AppendNext(*store, "m", version == 3 || version == 5), Succeeds());
  }
  EXPECT_THAT(EditsAfter(3), Optional(ElementsAre("4", "5", "6")));
  EXPECT_EQ(EditsAfter(2), std::nullopt);
  EXPECT_EQ(EditsAfter(7), std::nullopt);
}

TEST_P(AnyStore, KeepsABaseUntilItsLastMapGoes) {
  ASSERT_THAT(Commit(*store, Creation("template", 1, 7)), Succeeds());
  MapWrite fork = Creation("fork", 2, 7);
  fork.new_base = [] { return ADD_FAILURE() << "the base is stored already", StoredBase(); };
  ASSERT_THAT(Commit(*store, fork), Succeeds());
  ASSERT_THAT(Commit(*store, {.head = *Head("template"), .remove = true}), Succeeds());
  EXPECT_NE(Cells(7), "");
  ASSERT_THAT(Commit(*store, Creation("fork", 2, 8)), Succeeds());
  EXPECT_EQ(Cells(7), "");
}

TEST_P(AnyStore, TakesAnyBytesAsARequestIdAndForgetsItInTime) {
  const std::string odd("'); DROP TABLE wayline_maps;--\0\xff", 32);
  const auto now = std::chrono::system_clock::now();
  MapWrite write = Creation("m", 1, 1);
  write.receipts = {{odd, 5, 0xffffffff, now + std::chrono::hours(1)}, {"old", 4, 0, now}};
  ASSERT_THAT(Commit(*store, write), Succeeds());
  const auto find = [&](const std::string& id) {
    return ReadFrom(*store,
                    [&](StoreReader& reader) { return reader.FindReceipt(write.head, id); });
  };
  EXPECT_FALSE(find("old"));
  ASSERT_THAT(store->DropExpiredReceipts(), Succeeds());
  EXPECT_EQ(find(odd).value().fingerprint, 0xffffffff);
  // Had the row stayed, this would bring it back.
  scratch.Tamper("UPDATE wayline_receipts SET expires_unix_ms = expires_unix_ms + 3600000");
  EXPECT_FALSE(find("old"));
}

TEST_P(AnyStore, AWriteThatFailsHalfwayLeavesNothing) {
  ASSERT_THAT(Commit(*store, Creation("m", 1, 1)), Succeeds());
  ASSERT_THAT(AppendNext(*store, "m"), Succeeds());
  EXPECT_FALSE(Commit(*store, {.head = {"m", 1, 3, 1, 1}, .edits = {"2 again", "3"}}).ok());
  EXPECT_EQ(Head("m")->version, 2);
  EXPECT_THAT(AppendNext(*store, "m"), Succeeds());
  EXPECT_TRUE(store->available());
}

TEST_P(AnyStore, AnExceptionFailsOneCallAndLeavesNoOpenTransaction) {
  const auto other = GetParam() == std::string("sqlite") ? nullptr : scratch.Open().value();
  const auto import_then = [&](auto exception) {
    return store->Import([&, first = true]() mutable -> std::optional<MapWrite> {
      if (std::exchange(first, false)) return Creation("half", 7, 7);
      throw exception;
    });
  };
  EXPECT_THAT(import_then(std::bad_alloc()), FailsWith(StatusCode::kResourceExhausted, "memory"));
  EXPECT_THAT(import_then(std::length_error("long")), FailsWith(StatusCode::kInternal, "long"));
  EXPECT_THROW(import_then(0).IgnoreError(), int);
  EXPECT_THAT(store->Read([](StoreReader&) -> absl::Status { throw std::bad_alloc(); }),
              FailsWith(StatusCode::kResourceExhausted, "memory"));
  EXPECT_FALSE(store->Update("m", [](StoreReader&) -> MapWrite { throw std::bad_alloc(); }).ok());

  EXPECT_THAT(Commit(other ? *other : *store, Creation("m", 1, 1)), Succeeds()) << "still locked";
  EXPECT_THAT(AppendNext(*store, "m"), Succeeds());
  EXPECT_FALSE(Head("half"));
  EXPECT_TRUE(store->available());
}

TEST_P(AnyStore, AReaderSeesOneMomentAndHoldsUpNoWriter) {
  ASSERT_THAT(Commit(*store, Creation("m", 1, 1)), Succeeds());
  EXPECT_EQ(ReadFrom(*store,
                     [&](StoreReader& reader) {
                       reader.CountMaps();
                       EXPECT_THAT(AppendNext(*store, "m"), Succeeds());
                       return reader.Head("m")->version;
                     }),
            1);
}

TEST_P(AnyStore, CommitsForManyThreadsAndFailsOnlyTheFaultyWrite) {
  constexpr int kThreads = 12;
  std::vector<std::jthread> threads;
  for (std::uint64_t i = 1; i <= kThreads; ++i) {
    threads.emplace_back([&, i, name = std::to_string(i)] {
      EXPECT_THAT(Commit(*store, Creation(name, i, 1)), Succeeds());
      for (int n = 0; n < 10; ++n) {
        EXPECT_THAT(AppendNext(*store, name), Succeeds());
        EXPECT_THAT(Commit(*store, Creation(name, 99, 1)),
                    FailsWith(StatusCode::kAlreadyExists, name));
      }
    });
  }
  threads.clear();
  for (int i = 1; i <= kThreads; ++i) EXPECT_EQ(Head(std::to_string(i))->version, 11);
}

TEST_P(AnyStore, RefusesANewerFormatByName) {
  store.reset();
  scratch.Tamper("UPDATE wayline_format SET format = 41");
  EXPECT_THAT(scratch.Open().status(), FailsWith(StatusCode::kFailedPrecondition, "format 41"));
}

TEST(SqliteStore, IsOpenInOneServerAtATime) {
  const ScratchStore scratch;
  auto first = scratch.Open().value();
  EXPECT_THAT(scratch.Open().status(),
              FailsWith(StatusCode::kFailedPrecondition, "another server"));
  first.reset();
  EXPECT_THAT(scratch.Open().status(), Succeeds());
}

TEST(SqliteStore, NamesAFileThatIsNoDatabase) {
  const ScratchStore scratch;
  const std::filesystem::path file = scratch.directory() / kSqliteFileName;
  std::ofstream(file) << std::string(5000, 'x');
  EXPECT_THAT(scratch.Open().status(), FailsWith(StatusCode::kDataLoss, file.string()));
  EXPECT_THAT(OpenSqliteStore(file / "inside").status(),
              FailsWith(StatusCode::kUnavailable, "cannot create"));
}

TEST(PostgresStore, KeepsAMalformedUrlsPasswordOutOfTheError) {
  const absl::Status status = OpenPostgresStore("postgresql://me:secret@[::1/x").status();
  EXPECT_THAT(status, FailsWith(StatusCode::kInvalidArgument, "URL"));
  EXPECT_THAT(status.ToString(), testing::Not(testing::HasSubstr("secret")));
}

TEST(PostgresStore, ReplicasStartTogetherAndTakeTurnsAtAMap) {
  const ScratchStore scratch("postgresql");
  std::once_flag created;
  std::vector<std::jthread> replicas(4);
  for (std::jthread& replica : replicas) {
    replica = std::jthread([&] {
      const auto store = scratch.Open();
      ASSERT_THAT(store.status(), Succeeds());
      std::call_once(created,
                     [&] { EXPECT_THAT(Commit(**store, Creation("m", 1, 1)), Succeeds()); });
      for (int n = 0; n < 20; ++n) EXPECT_THAT(AppendNext(**store, "m"), Succeeds());
    });
  }
  replicas.clear();
  EXPECT_EQ(
      ReadFrom(*scratch.Open().value(), [](auto& reader) { return reader.Head("m"); })->version,
      81);
}

TEST(PostgresStore, StopsWritingOnceANewerReplicaHasMovedTheFormatOn) {
  const ScratchStore scratch("postgresql");
  const auto store = scratch.Open().value();
  scratch.Tamper("UPDATE wayline_format SET format = 41");
  EXPECT_THAT(Commit(*store, Creation("m", 1, 1)),
              FailsWith(StatusCode::kFailedPrecondition, "format 41"));
}

}  // namespace
}  // namespace wayline::server
