#include "client/bench/editors.h"

#include <utility>

namespace wayline::bench {

Editors::Editors(Client client, std::string map, const Region& region, double rate, int threads,
                 std::uint64_t seed)
    : client_(std::move(client)),
      map_(std::move(map)),
      region_(region),
      rate_(rate),
      random_(seed) {
  for (int editor = 0; editor < threads; ++editor) {
    threads_.emplace_back([this, editor] { Edit(editor); });
  }
}

EditMeasurement Editors::Stop() {
  {
    const std::lock_guard lock(mutex_);
    if (!std::exchange(stopping_, true)) measured_.seconds = Seconds(Clock::now() - began_).count();
  }
  stopped_.notify_all();
  for (std::thread& thread : std::exchange(threads_, {})) thread.join();
  return measured_;
}

void Editors::Edit(int editor) {
  std::unique_lock lock(mutex_);
  while (true) {
    const Clock::time_point due = began_ + ToClock(static_cast<double>(scheduled_++) / rate_);
    if (stopped_.wait_until(lock, due, [&] { return stopping_; })) return;
    const Cell cell = region_.Draw(random_);
    lock.unlock();
    v1::EditMapRequest edit;
    edit.set_name(map_);
    AddObstacle(edit, "bench-" + std::to_string(editor), {cell.x, cell.y, 1, 1, cell.floor});
    const absl::Status status = client_.EditMap(std::move(edit)).status();
    const Clock::duration latency = Clock::now() - due;
    lock.lock();
    if (status.ok()) {
      measured_.latency.Add(latency);
    } else if (measured_.errors++ == 0) {
      measured_.first_error = std::string{status.message()};
    }
  }
}

}  // namespace wayline::bench
