#include "viewer/model/study_model.h"

#include <algorithm>
#include <utility>

namespace wayline::viewer {

void StudyModel::Update(bool wanted) {
  // After a stall the study resumes without racing to catch up.
  constexpr double kMaxOwedSeconds = 0.25;
  const double elapsed = connection_.now() - std::exchange(updated_at_, connection_.now());
  if (settings != applied_ || (!status_.ok() && epoch_ != connection_.epoch())) Restart();
  if (auto progress = job_.Take()) {
    study_ = std::move(progress->study);
    status_ = std::move(progress->status);
    if (study_) frame_ = std::move(progress->frame);
    if (progress->map) {
      seekers_.emplace(connection_, progress->map->info.name());
      map_.emplace(*std::move(progress->map));
    }
  }
  if (!status_.ok() || (frame_ && frame_->done)) running = false;
  if (running && frame_) {
    owed_seconds_ =
        std::min(owed_seconds_ + elapsed * speed, kMaxOwedSeconds * std::max(speed, 1.F));
  }
  FollowSeeker(wanted);
  if (job_.running() || !status_.ok() || !connection_.connected()) return;
  if (!study_ && wanted) {
    SetUp();
  } else if (study_ && running) {
    Advance();
  }
}

void StudyModel::Restart() {
  applied_ = settings;
  job_.Discard(connection_.background());
  if (study_) connection_.background().Spawn([study = std::move(study_)] {});
  owed_seconds_ = 0;
  status_ = absl::OkStatus();
  map_.reset();
  frame_.reset();
  seekers_.reset();
}

void StudyModel::SetUp() {
  epoch_ = connection_.epoch();
  job_.Start(connection_.background(),
             [client = connection_.client(), map = map_name_, settings = settings]() -> Progress {
               auto created = LiveStudy::Create(client, map, settings);
               if (!created.ok()) return {.status = created.status()};
               const std::shared_ptr<LiveStudy> study = *std::move(created);
               return {.study = study, .frame = study->Frame(), .map = study->map()};
             });
}

void StudyModel::Advance() {
  const int ticks = static_cast<int>(owed_seconds_ / study_->tick_seconds());
  if (ticks == 0) return;
  owed_seconds_ -= ticks * study_->tick_seconds();
  job_.Start(connection_.background(), [study = std::move(study_), ticks]() -> Progress {
    absl::Status status;
    for (int i = 0; i < ticks && status.ok() && !study->done(); ++i) status = study->Tick();
    return {study, status, study->Frame()};
  });
}

void StudyModel::FollowSeeker(bool wanted) {
  if (!frame_ || !seekers_ || frame_->runners.empty()) return;
  selected = std::min(selected, static_cast<int>(frame_->runners.size()) - 1);
  const std::string& id = frame_->runners[selected].seeker;
  if (id != seekers_->chosen()) seekers_->Choose(id);
  seekers_->UpdateChosen(wanted && frame_->seconds > 0);
}

}  // namespace wayline::viewer
