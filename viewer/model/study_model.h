#pragma once

#include <memory>
#include <optional>
#include <string>

#include "viewer/model/live_study.h"
#include "viewer/model/map_copy.h"
#include "viewer/model/seeker_model.h"

namespace wayline::viewer {

// Runs a study in the background, in step with the clock. Its seekers are its own.
class StudyModel {
 public:
  StudyModel(const Connection& connection, std::string map)
      : connection_(connection), map_name_(std::move(map)) {}
  StudyModel(const StudyModel&) = delete;
  StudyModel& operator=(const StudyModel&) = delete;
  ~StudyModel() { Restart(); }

  // Sets the study up once `wanted`, and again when the settings change. One that is running goes
  // on when it is not wanted, so that its queries and seekers can be watched.
  void Update(bool wanted);
  void Restart();

  bool loading() const { return !frame_ && status_.ok(); }
  // Why it could not be set up, or has stopped.
  const absl::Status& status() const { return status_; }
  // Both are null until it is set up.
  MapCopy* map() { return map_ ? &*map_ : nullptr; }
  const StudyFrame* frame() const { return frame_ ? &*frame_ : nullptr; }
  // What the server remembers for the selected runner, if anything.
  const SeekerView* seeker() const { return seekers_ ? seekers_->view() : nullptr; }

  StudySettings settings;
  bool running = false;
  float speed = 1;
  int selected = 0;

 private:
  // A job holds the study while it works on it, so only one thread ever does.
  struct Progress {
    std::shared_ptr<LiveStudy> study;
    absl::Status status;
    StudyFrame frame;
    std::optional<MapData> map;
  };

  void SetUp();
  void Advance();
  void FollowSeeker(bool wanted);

  const Connection& connection_;
  std::string map_name_;
  StudySettings applied_;
  int epoch_ = 0;

  Job<Progress> job_;
  std::shared_ptr<LiveStudy> study_;
  double updated_at_ = 0;
  double owed_seconds_ = 0;

  absl::Status status_;
  std::optional<MapCopy> map_;
  std::optional<StudyFrame> frame_;
  std::optional<SeekerModel> seekers_;
};

}  // namespace wayline::viewer
