#include "client/common/table.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <string_view>
#include <type_traits>
#include <utility>

#include "client/common/json.h"
#include "client/common/text.h"

namespace wayline {
namespace {

// A number or a flag in full precision, or "" for no value.
std::string Literal(const Table::Value& value) {
  return std::visit(
      []<class T>(const T& held) -> std::string {
        if constexpr (std::is_arithmetic_v<T>) {
          if (std::isfinite(static_cast<double>(held))) return fmt::format("{}", held);
        }
        return "";
      },
      value);
}

std::string QuotedForCsv(std::string_view text) {
  std::string quoted = "\"";
  for (const char c : text) quoted.append(c == '"' ? 2 : 1, c);
  return quoted + '"';
}

std::string ForPeople(const Table::Value& value, int decimals) {
  if (const auto* text = std::get_if<std::string>(&value)) return Printable(*text);
  if (const auto* flag = std::get_if<bool>(&value)) return *flag ? "yes" : "no";
  std::string literal = Literal(value);
  if (literal.empty()) return "-";
  if (const auto* real = std::get_if<double>(&value))
    return fmt::format("{:.{}f}", *real, decimals);
  return literal;
}

cli::Json ForJson(const Table::Value& value) {
  return std::visit(
      []<class T>(const T& held) -> cli::Json {
        if constexpr (std::is_same_v<T, std::string>) return Printable(held);
        if constexpr (std::is_arithmetic_v<T>) return held;
        return {};
      },
      value);
}

std::string ForCsv(const Table::Value& value) {
  const auto* raw = std::get_if<std::string>(&value);
  if (raw == nullptr) return Literal(value);
  std::string text = Printable(*raw);
  const std::size_t first = text.find_first_not_of(' ');
  if (first != std::string::npos && text.find_first_of("=+-@") == first) text.insert(0, "'");
  return text.find_first_of(",;\"") == std::string::npos ? text : QuotedForCsv(text);
}

}  // namespace

Table::Table(std::vector<Column> columns) : columns_(std::move(columns)) {}

void Table::AddRow(std::vector<Value> row) {
  row.resize(columns_.size());
  rows_.push_back(std::move(row));
}

std::string Table::Text() const {
  std::vector<std::string> lines(rows_.size() + 1);
  for (std::size_t c = 0; c < columns_.size(); ++c) {
    if (columns_[c].heading.empty()) continue;
    std::vector<std::string> cells = {Printable(columns_[c].heading)};
    bool align_left = false;
    for (const auto& row : rows_) {
      cells.push_back(ForPeople(row[c], columns_[c].decimals));
      align_left |= std::holds_alternative<std::string>(row[c]);
    }
    int width = 0;
    for (const auto& cell : cells) width = std::max(width, CharacterCount(cell));
    for (std::size_t r = 0; r < cells.size(); ++r) {
      const std::string padding(width - CharacterCount(cells[r]), ' ');
      lines[r] += (align_left ? cells[r] + padding : padding + cells[r]) + "  ";
    }
  }
  std::string text;
  for (const auto& line : lines) text += line.substr(0, line.find_last_not_of(' ') + 1) + '\n';
  return text;
}

std::string Table::JsonLines() const {
  std::string json;
  for (const auto& row : rows_) {
    cli::Json object = cli::Json::Object();
    for (std::size_t c = 0; c < row.size(); ++c) object.Set(columns_[c].key, ForJson(row[c]));
    json += object.text() + '\n';
  }
  return json;
}

std::string Table::Csv() const {
  std::string csv;
  const auto add_line = [&csv](const std::vector<Value>& fields) {
    for (std::size_t c = 0; c < fields.size(); ++c) csv += (c == 0 ? "" : ",") + ForCsv(fields[c]);
    csv += '\n';
  };
  std::vector<Value> keys;
  keys.reserve(columns_.size());
  for (const auto& column : columns_) keys.emplace_back(column.key);
  add_line(keys);
  for (const auto& row : rows_) add_line(row);
  return csv;
}

}  // namespace wayline
