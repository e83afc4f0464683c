#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "viewer/model/background.h"
#include "wayline/client.h"

namespace wayline::viewer {

// One server: whether it answers, and which maps and algorithms it has.
class Connection {
 public:
  enum class State {
    kConnecting,  // No reply or failure yet.
    kConnected,
    kAway,     // Gone or silent.
    kRefused,  // It answers with an error, such as for a wrong token.
  };

  Connection(Background& background, Client client);
  Connection(const Connection&) = delete;
  Connection& operator=(const Connection&) = delete;
  ~Connection();

  // `now` is in seconds from any origin, and is the clock of the whole model.
  void Update(double now);

  double now() const { return now_; }
  Background& background() const { return background_; }
  // It opts into all features that the server knows, as far as its maps have told.
  const Client& client() const { return client_; }
  const Features& features() const { return client_.options().features; }
  // So it knows of armies, added costs, hazards and interception too.
  bool past_release_1() const { return !features().empty(); }

  State state() const { return state_; }
  bool connected() const { return state_ == State::kConnected; }
  // Why the state is kAway or kRefused.
  const std::string& problem() const { return problem_; }
  // Grows each time the server comes back, when whatever failed is worth asking again.
  int epoch() const { return epoch_; }

  // As last heard.
  const v1::GetStatusResponse& status() const { return status_; }
  const std::vector<v1::MapInfo>& maps() const { return maps_; }
  const std::vector<v1::Algorithm>& algorithms() const { return algorithms_; }
  // Null if there is none of that name. An empty name is "auto".
  const v1::Algorithm* FindAlgorithm(std::string_view name) const;
  bool CanTrace(std::string_view algorithm) const;

 private:
  struct Survey {
    v1::GetStatusResponse status;
    std::vector<v1::MapInfo> maps;
    std::vector<v1::Algorithm> algorithms;
  };

  static absl::StatusOr<Survey> Ask(const Client& client);
  void Hear(absl::StatusOr<Survey> survey);

  Background& background_;
  Client client_;
  double now_ = 0;

  Job<absl::StatusOr<Survey>> survey_;
  double asked_at_ = 0;
  double next_survey_ = 0;

  State state_ = State::kConnecting;
  std::string problem_;
  int epoch_ = 0;
  v1::GetStatusResponse status_;
  std::vector<v1::MapInfo> maps_;
  std::vector<v1::Algorithm> algorithms_;
};

// "Connecting", "Connected", "Reconnecting" or "Refused".
std::string_view NameOf(Connection::State state);

}  // namespace wayline::viewer
