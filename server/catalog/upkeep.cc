#include "server/catalog/upkeep.h"

#include <spdlog/spdlog.h>

#include "server/catalog/backup.h"
#include "server/world/allocation_failure.h"

namespace wayline::server {
namespace {

constexpr std::chrono::milliseconds kUpkeepTick{250};
constexpr std::chrono::seconds kReceiptSweepInterval{2};

}  // namespace

Upkeep::Upkeep(Store& store, MapTable& table, Loader& loader)
    : store_(store),
      table_(table),
      loader_(loader),
      leases_([this] { TendLeases(); }),
      store_work_([this] { TendStore(); }) {
  store_.Listen([this](std::optional<std::string> name) { NoteNews(std::move(name)); });
}

Upkeep::~Upkeep() {
  {
    const std::lock_guard lock(mutex_);
    stopping_ = true;
  }
  woken_.notify_all();
  store_.Listen(nullptr);
  leases_.join();
  store_work_.join();
}

void Upkeep::NoteNews(std::optional<std::string> name) {
  if (name && !table_.Find(*name)) return;
  const std::vector<std::string> names = name ? std::vector{*std::move(name)} : table_.Names();
  const std::lock_guard lock(mutex_);
  news_.insert(names.begin(), names.end());
  woken_.notify_all();
}

void Upkeep::AwaitRefresh(const std::string& name, std::chrono::milliseconds longest) {
  std::unique_lock lock(mutex_);
  news_.insert(name);
  woken_.notify_all();
  const std::uint64_t round = rounds_begun_ + 1;
  round_ended_.wait_for(lock, longest, [&] { return rounds_ended_ >= round; });
}

bool Upkeep::Sleep(std::chrono::milliseconds duration, bool until_news) {
  std::unique_lock lock(mutex_);
  woken_.wait_for(lock, duration, [&] { return stopping_ || (until_news && !news_.empty()); });
  return !stopping_;
}

void Upkeep::TendLeases() {
  const OnFailedAllocation bookkeeping(OnFailedAllocation::kWait);
  while (Sleep(kUpkeepTick)) {
    table_.EndLeases();
    LogAvailability();
  }
}

void Upkeep::TendStore() {
  const OnFailedAllocation bookkeeping(OnFailedAllocation::kWait);
  // A shared store may be far larger than one replica should read.
  if (!store_.shared()) LookForDamage();
  auto next_sweep = MapTable::Clock::now() + kReceiptSweepInterval;
  std::set<std::string> names;
  while (Sleep(kUpkeepTick, /*until_news=*/true)) {
    {
      const std::lock_guard lock(mutex_);
      names.merge(std::exchange(news_, {}));
      ++rounds_begun_;
    }
    names = Refresh(std::move(names));
    {
      const std::lock_guard lock(mutex_);
      ++rounds_ended_;
    }
    round_ended_.notify_all();
    if (MapTable::Clock::now() < next_sweep) continue;
    if (!store_.shared() || store_.available()) store_.DropExpiredReceipts().IgnoreError();
    next_sweep = MapTable::Clock::now() + kReceiptSweepInterval;
  }
}

std::set<std::string> Upkeep::Refresh(std::set<std::string> names) {
  for (; !names.empty() && Sleep({}); names.erase(names.begin())) {
    const MapTable::Hold entry = table_.Find(*names.begin());
    if (!entry) continue;
    const absl::Status status = UnlessOutOfMemory([&] { return loader_.Refresh(*entry); });
    if (absl::IsUnavailable(status) || status == OutOfMemory()) break;
  }
  return names;
}

// So that the log and listings name a damaged map before anybody asks for it.
void Upkeep::LookForDamage() {
  std::set<std::uint64_t> sound_bases;
  std::optional<std::string> after = "";
  const auto check_next = [&](StoreReader& reader) {
    const std::vector<MapHead> heads = reader.HeadsAfter(*after, 1);
    after.reset();
    for (const MapHead& head : heads) {
      const absl::StatusOr<StoredMapVerdict> verdict = VerifyStoredMap(reader, head, sound_bases);
      if (!verdict.ok()) {
        spdlog::warn("the stored map '{}' will be checked as it loads, since {}", head.name,
                     std::string{verdict.status().message()});
      } else if (!verdict->fault.ok()) {
        loader_.NoteDamage(head, verdict->fault).IgnoreError();
      }
      after = head.name;
    }
    return absl::OkStatus();
  };
  while (after && Sleep({})) {
    if (const absl::Status status = UnlessOutOfMemory([&] { return store_.Read(check_next); });
        !status.ok()) {
      spdlog::error("cannot check the stored maps: {}", std::string{status.message()});
      return;
    }
  }
}

void Upkeep::LogAvailability() {
  const bool available = store_.available();
  if (available == std::exchange(was_available_, available)) return;
  if (available) {
    spdlog::info("the {} store works again", store_.kind());
  } else {
    spdlog::warn("the {} store is failing; maps in memory are still served", store_.kind());
  }
}

}  // namespace wayline::server
