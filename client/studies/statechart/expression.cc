#include "client/studies/statechart/expression.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <string>

#include "absl/strings/ascii.h"

namespace wayline::studies::statechart {
namespace {

std::optional<double> ToNumber(std::string_view text) {
  double number = 0;
  const char* last = text.data() + text.size();
  const auto [end, error] = std::from_chars(text.data(), last, number);
  return error == std::errc() && end == last ? std::optional(number) : std::nullopt;
}

// The non-empty names of `items`, for a message.
template <class Item>
std::string ListNames(const std::vector<Item>& items, std::string Item::*name) {
  constexpr std::size_t kLongestList = 600;
  std::string list;
  for (const Item& item : items) {
    if (list.size() > kLongestList) return list + " and more";
    if (!(item.*name).empty()) list += (list.empty() ? "" : ", ") + item.*name;
  }
  return list.empty() ? "none" : list;
}

// Reads tokens by recursive descent. A fault ends the input.
class ExpressionReader {
 public:
  ExpressionReader(const Scope& scope, int line, std::string_view text)
      : scope_(scope), line_(line), rest_(text) {
    Take();
  }

  bool AtEnd() const { return token_.empty() || !scope_.source.status().ok(); }

  bool Accept(std::string_view token) {
    if (AtEnd() || token_ != token) return false;
    Take();
    return true;
  }

  void ExpectEnd() {
    if (!AtEnd()) Refuse(fmt::format("unexpected '{}'", token_));
  }

  Call ReadCall(const std::vector<Vocabulary::Word>& words, std::string_view kind) {
    const auto word = std::ranges::find(words, token_, &Vocabulary::Word::name);
    if (word == words.end()) {
      Refuse(fmt::format("{}; the game has {}",
                         token_.empty() ? fmt::format("a {} is missing", kind)
                                        : fmt::format("unknown {} '{}'", kind, token_),
                         ListNames(words, &Vocabulary::Word::name)));
      return {};
    }
    Take();
    Call call = {.word = static_cast<int>(word - words.begin())};
    const bool bracketed = Accept("(");
    if (const std::optional<Vocabulary::Range> range = word->argument) {
      const std::optional<double> number = bracketed ? ToNumber(Take()) : std::nullopt;
      if (number && *number >= range->min && *number <= range->max) {
        call.argument = *number;
      } else {
        Refuse(fmt::format("{0} takes a number from {1} to {2}, as in {0}({2})", word->name,
                           range->min, range->max));
      }
    }
    if (bracketed && !Accept(")")) {
      Refuse(
          fmt::format("{} takes {} number, then ')'", word->name, word->argument ? "one" : "no"));
    }
    return call;
  }

  Condition ReadAny(int depth) {
    Condition any = {.kind = Condition::Kind::kAny};
    do {
      Condition all = {.kind = Condition::Kind::kAll};
      do {
        all.operands.push_back(ReadOperand(depth));
      } while (Accept("and") || Accept("&&"));
      any.operands.push_back(Unwrapped(std::move(all)));
    } while (Accept("or") || Accept("||"));
    return Unwrapped(std::move(any));
  }

 private:
  static Condition Unwrapped(Condition list) {
    return std::move(list.operands.size() == 1 ? list.operands.front() : list);
  }

  Condition ReadOperand(int depth) {
    if (depth > kMaxNesting) {
      Refuse(fmt::format("a condition may nest at most {} deep", kMaxNesting));
      return {};
    }
    if (Accept("not") || Accept("!")) {
      Condition negation = {.kind = Condition::Kind::kNot};
      negation.operands.push_back(ReadOperand(depth + 1));
      return negation;
    }
    if (Accept("(")) {
      Condition inner = ReadAny(depth + 1);
      if (!Accept(")")) Refuse("a '(' is not closed");
      return inner;
    }
    if (Accept("true")) return {.kind = Condition::Kind::kAll};
    if (Accept("false")) return {.kind = Condition::Kind::kAny};
    if (Accept("In")) return {.kind = Condition::Kind::kIn, .state = ReadQuotedState()};
    return {.kind = Condition::Kind::kCall,
            .call = ReadCall(scope_.vocabulary.conditions, "condition")};
  }

  StateId ReadQuotedState() {
    const auto quote = [this] { return Accept("'") || Accept("\""); };
    const std::string_view id = Accept("(") && quote() ? Take() : "";
    if (id.empty() || !quote() || !Accept(")")) Refuse("write it as In('state')");
    return ResolveState(scope_, line_, id);
  }

  // Returns the current token and moves to the next: a word, a number, && or ||, or one symbol.
  std::string_view Take() {
    const std::string_view taken = token_;
    line_ += lines_before_token_;
    lines_before_token_ = 0;
    while (!rest_.empty() && absl::ascii_isspace(rest_.front())) {
      lines_before_token_ += rest_.front() == '\n' ? 1 : 0;
      rest_.remove_prefix(1);
    }
    const std::size_t symbol_length = rest_.starts_with("&&") || rest_.starts_with("||") ? 2 : 1;
    const std::size_t word_length = rest_.find_first_of(" \t\r\n()!&|;,'\"");
    token_ = rest_.substr(0, word_length == 0 ? symbol_length : word_length);
    rest_.remove_prefix(token_.size());
    return taken;
  }

  void Refuse(std::string_view message) {
    scope_.source.Refuse(line_ + lines_before_token_, message);
  }

  const Scope& scope_;
  int line_;
  int lines_before_token_ = 0;
  std::string_view token_;
  std::string_view rest_;
};

}  // namespace

StateId ResolveState(const Scope& scope, int line, std::string_view id) {
  if (!scope.source.status().ok()) return kRoot;
  const std::vector<State>& states = scope.chart.states;
  const auto state = std::ranges::find(states, id, &State::id);
  if (state != states.end()) return static_cast<StateId>(state - states.begin());
  scope.source.Refuse(
      line, fmt::format("unknown state '{}'; the chart has {}", id, ListNames(states, &State::id)));
  return kRoot;
}

Condition ParseCondition(const Scope& scope, pugi::xml_attribute attribute) {
  if (!attribute) return {};
  ExpressionReader reader(scope, scope.source.Line(attribute), attribute.value());
  Condition condition = reader.ReadAny(0);
  reader.ExpectEnd();
  return condition;
}

std::vector<Call> ParseActions(const Scope& scope, pugi::xml_node text) {
  ExpressionReader reader(scope, scope.source.Line(text), text.value());
  std::vector<Call> actions;
  while (!reader.AtEnd()) {
    if (!reader.Accept(";")) actions.push_back(reader.ReadCall(scope.vocabulary.actions, "action"));
  }
  return actions;
}

int ParseNamedDelay(const Scope& scope, pugi::xml_attribute attribute) {
  ExpressionReader reader(scope, scope.source.Line(attribute), attribute.value());
  const Call call = reader.ReadCall(scope.vocabulary.delays, "delay");
  reader.ExpectEnd();
  return call.word;
}

Duration ParseDelay(const Scope& scope, pugi::xml_attribute attribute) {
  constexpr double kMillisecondsADay = 86'400'000;
  const std::string_view text = attribute.value();
  std::optional<double> milliseconds;
  if (text.ends_with("ms")) {
    milliseconds = ToNumber(text.substr(0, text.size() - 2));
  } else if (text.ends_with('s')) {
    milliseconds = ToNumber(text.substr(0, text.size() - 1));
    if (milliseconds) *milliseconds *= 1000;
  }
  if (milliseconds &&
      (*milliseconds == 0 || (*milliseconds >= 1 && *milliseconds <= kMillisecondsADay))) {
    return std::chrono::round<Duration>(std::chrono::duration<double, std::milli>(*milliseconds));
  }
  scope.source.Refuse(
      scope.source.Line(attribute),
      fmt::format("'{}' is not a delay; write it as 300ms or 0.3s, from 1 ms to a day", text));
  return {};
}

}  // namespace wayline::studies::statechart
