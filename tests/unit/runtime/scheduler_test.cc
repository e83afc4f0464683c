#include "server/runtime/scheduler.h"

#include <gmock/gmock.h>

#include <atomic>
#include <functional>
#include <future>
#include <thread>

namespace wayline::server {
namespace {

using Lane = Scheduler::Lane;
using Worker = Scheduler::Worker;

class FunctionJob : public Scheduler::Job {
 public:
  FunctionJob(std::shared_ptr<Lane> lane, std::function<void(Worker&)> run)
      : Job(std::move(lane)), run_(std::move(run)) {}

  void Run(Scheduler::Task /*task*/, Worker& worker) override { run_(worker); }
  void Rest() override {}
  bool Overdue(Clock::time_point /*now*/) const override { return overdue; }

  std::atomic<bool> overdue = false;

 private:
  std::function<void(Worker&)> run_;
};

std::shared_ptr<FunctionJob> AddJob(Scheduler& scheduler, const std::shared_ptr<Lane>& lane,
                                    const std::function<void(Worker&)>& run, int tasks = 1) {
  auto job = std::make_shared<FunctionJob>(lane, run);
  scheduler.Add(job, std::vector<Scheduler::Task>(tasks));
  return job;
}

void UseUpQuantum(const Worker& worker) {
  while (!worker.QuantumOver(Clock::now())) {
  }
}

// A search that ends only when told to. A test hangs, rather than fails, if it holds up the teller.
void SearchUntil(const std::atomic<bool>& stop, Worker& worker) {
  const Clock::time_point start = Clock::now();
  while (!stop) {
    if (worker.QuantumOver(Clock::now())) worker.GiveWay(Clock::now() - start);
  }
}

TEST(Scheduler, AQuickJobPassesEndlessOnesInItsOwnLaneAndInOthers) {
  for (const bool same_lane : {true, false}) {
    std::atomic<bool> stop = false;
    {
      Scheduler scheduler(1);
      const auto lane = std::make_shared<Lane>();
      for (int i = 0; i < 5; ++i) {
        AddJob(
            scheduler, lane, [&](Worker& worker) { SearchUntil(stop, worker); }, 20);
      }
      AddJob(scheduler, same_lane ? lane : std::make_shared<Lane>(), [&](Worker&) { stop = true; });
    }
    EXPECT_TRUE(stop);
  }
}

TEST(Scheduler, WhenSearchesHoldEveryThreadTheGreediestLaneGivesOneUp) {
  std::atomic<bool> stop = false;
  std::atomic<int> running = 0;
  std::atomic<int> stopped_of_many = 0;
  std::atomic<int> stopped_of_few = 0;
  const auto search = [&](std::atomic<int>& stopped) {
    return [&](Worker& worker) {
      ++running;
      while (!stop && worker.GiveWay({})) UseUpQuantum(worker);
      if (!stop) ++stopped;
    };
  };
  {
    Scheduler scheduler(1, /*max_threads=*/4);
    const auto many = std::make_shared<Lane>();
    for (int i = 0; i < 3; ++i) AddJob(scheduler, many, search(stopped_of_many));
    AddJob(scheduler, std::make_shared<Lane>(), search(stopped_of_few));
    while (running < 4) std::this_thread::yield();
    AddJob(scheduler, std::make_shared<Lane>(), [&](Worker&) { stop = true; });
  }
  EXPECT_EQ(stopped_of_many, 1);
  EXPECT_EQ(stopped_of_few, 0);
}

TEST(Scheduler, ALongJobEndsBesideQuickOnesThatNeverStopComing) {
  constexpr int kEndless = 5000;
  for (const Clock::duration search_time : {Clock::duration(), Clock::duration(Scheduler::kLong)}) {
    bool ended = false;
    int quick_jobs = 0;
    std::function<void(Worker&)> quick;
    {
      const auto lane = std::make_shared<Lane>();
      Scheduler scheduler(1);
      quick = [&](Worker& worker) {
        UseUpQuantum(worker);
        if (!ended && ++quick_jobs < kEndless) AddJob(scheduler, lane, quick);
      };
      AddJob(scheduler, lane, [&](Worker& worker) {
        AddJob(scheduler, lane, quick);
        for (int i = 0; i < 50; ++i) {
          UseUpQuantum(worker);
          worker.GiveWay(search_time);
        }
        ended = true;
      });
    }
    EXPECT_GT(quick_jobs, 0);
    EXPECT_LT(quick_jobs, kEndless);
  }
}

TEST(Scheduler, AJobsOtherTasksPassItsEndlessSearch) {
  std::atomic<bool> stop = false;
  std::atomic<int> started = 0;
  {
    Scheduler scheduler(1);
    const auto run = [&](Worker& worker) {
      if (++started == 3) stop = true;
      SearchUntil(stop, worker);
    };
    AddJob(scheduler, std::make_shared<Lane>(), run, 3);
  }
  EXPECT_EQ(started, 3);
}

TEST(Scheduler, NeverRunsMoreTasksAtOnceThanItHasPermits) {
  std::atomic<int> running = 0;
  std::atomic<int> too_many = 0;
  std::atomic<int> finished = 0;
  const auto work = [&] {
    if (++running > 2) ++too_many;
    std::this_thread::sleep_for(std::chrono::microseconds(100));
    --running;
  };
  {
    Scheduler scheduler(2);
    const auto run = [&](Worker& worker) {
      work();
      worker.GiveWay({});
      work();
      worker.WithoutPermit([] { std::this_thread::yield(); });
      work();
      ++finished;
    };
    for (int i = 0; i < 8; ++i) AddJob(scheduler, std::make_shared<Lane>(), run, 25);
  }
  EXPECT_EQ(finished, 200);
  EXPECT_EQ(too_many, 0);
}

TEST(Scheduler, AWaitingTaskLendsItsPermit) {
  std::promise<int> sent;
  int received = 0;
  {
    Scheduler scheduler(1);
    const auto lane = std::make_shared<Lane>();
    AddJob(scheduler, lane, [&](Worker& worker) {
      worker.WithoutPermit([&] { received = sent.get_future().get(); });
    });
    AddJob(scheduler, lane, [&](Worker&) { sent.set_value(7); });
  }
  EXPECT_EQ(received, 7);
}

TEST(Scheduler, ALaneSavesUpNoCreditWhileItWaits) {
  std::atomic<bool> stop = false;
  std::atomic<int> busy_quanta = 0;
  std::vector<int> busy_quanta_seen;
  std::promise<void> go;
  {
    Scheduler scheduler(1);
    const auto use_quantum = [](Worker& worker) {
      UseUpQuantum(worker);
      worker.GiveWay({});
    };
    AddJob(scheduler, std::make_shared<Lane>(), [&](Worker& worker) {
      worker.WithoutPermit([&] { go.get_future().wait(); });
      for (int i = 0; i < 100; ++i) {
        use_quantum(worker);
        busy_quanta_seen.push_back(busy_quanta);
      }
      stop = true;
    });
    AddJob(scheduler, std::make_shared<Lane>(), [&](Worker& worker) {
      while (!stop) {
        use_quantum(worker);
        if (++busy_quanta == 500) go.set_value();
      }
    });
  }
  EXPECT_GT(busy_quanta_seen.back(), busy_quanta_seen.front());
}

TEST(Scheduler, APausedLaneRunsOnlyWhatIsOverdue) {
  std::atomic<bool> ran = false;
  std::promise<void> overdue_ran;
  {
    Scheduler scheduler(1);
    const auto lane = std::make_shared<Lane>();
    scheduler.SetPaused(*lane, true);
    AddJob(scheduler, lane, [&](Worker&) { ran = true; });
    AddJob(scheduler, lane, [&](Worker&) { overdue_ran.set_value(); })->overdue = true;
    scheduler.Reconsider();
    overdue_ran.get_future().wait();
    EXPECT_FALSE(ran);
  }
  EXPECT_TRUE(ran);
}

}  // namespace
}  // namespace wayline::server
