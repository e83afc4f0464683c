#include "viewer/model/connection.h"

#include <algorithm>
#include <utility>

namespace wayline::viewer {
namespace {

constexpr double kSurveyPeriodSeconds = 1;
constexpr double kSilenceSeconds = 5;

}  // namespace

Connection::Connection(Background& background, Client client)
    : background_(background), client_(std::move(client)) {}

Connection::~Connection() {
  background_.Spawn([client = std::move(client_)] {});  // Closing the last copy can block.
}

absl::StatusOr<Connection::Survey> Connection::Ask(const Client& client) {
  auto status = client.GetStatus();
  if (!status.ok()) return status.status();
  auto maps = client.ListMaps();
  if (!maps.ok()) return maps.status();
  auto algorithms = client.ListAlgorithms();
  if (!algorithms.ok()) return algorithms.status();
  return Survey{*std::move(status), *std::move(maps), *std::move(algorithms)};
}

void Connection::Update(double now) {
  now_ = now;
  if (auto survey = survey_.Take()) Hear(*std::move(survey));
  if (!survey_.running() && now >= next_survey_) {
    asked_at_ = now;
    survey_.Start(background_, [client = client_] { return Ask(client); });
  }
  // A survey takes seconds to fail, and the user should hear sooner.
  if (connected() && survey_.running()) {
    if (client_.state() == ConnectionState::kDisconnected) {
      state_ = State::kAway;
      problem_ = "the connection to " + client_.options().address + " was lost";
    } else if (now - asked_at_ > kSilenceSeconds) {
      state_ = State::kAway;
      problem_ = client_.options().address + " has stopped answering";
    }
  }
}

void Connection::Hear(absl::StatusOr<Survey> survey) {
  if (!survey.ok()) {
    const bool away =
        absl::IsUnavailable(survey.status()) || absl::IsDeadlineExceeded(survey.status());
    state_ = away ? State::kAway : State::kRefused;
    problem_ = std::string{survey.status().message()};
    next_survey_ = now_ + kSurveyPeriodSeconds;
    return;
  }
  // A server with very many maps is asked less often.
  next_survey_ = now_ + kSurveyPeriodSeconds * (1 + survey->maps.size() / 500.0);
  if (!connected() || survey->status.instance() != status_.instance()) ++epoch_;
  state_ = State::kConnected;
  problem_.clear();
  status_ = std::move(survey->status);
  maps_ = std::move(survey->maps);
  algorithms_ = std::move(survey->algorithms);
  const auto readable = std::ranges::find(maps_, false, &v1::MapInfo::has_damage);
  if (readable != maps_.end() && FeaturesKnownTo(*readable) != features()) {
    client_ = client_.WithFeatures(FeaturesKnownTo(*readable));
  }
}

const v1::Algorithm* Connection::FindAlgorithm(std::string_view name) const {
  for (const v1::Algorithm& algorithm : algorithms_) {
    if (algorithm.name() == (name.empty() ? "auto" : name)) return &algorithm;
  }
  return nullptr;
}

bool Connection::CanTrace(std::string_view algorithm) const {
  const v1::Algorithm* found = FindAlgorithm(algorithm);
  return found != nullptr &&
         std::count(found->supports().begin(), found->supports().end(), "trace") > 0;
}

std::string_view NameOf(Connection::State state) {
  switch (state) {
    case Connection::State::kConnecting:
      return "Connecting";
    case Connection::State::kConnected:
      return "Connected";
    case Connection::State::kAway:
      return "Reconnecting";
    case Connection::State::kRefused:
      return "Refused";
  }
  return {};
}

}  // namespace wayline::viewer
