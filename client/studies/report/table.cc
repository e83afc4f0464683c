#include "client/studies/report/table.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <string_view>
#include <type_traits>
#include <utility>

#include "client/studies/report/text.h"

namespace wayline::studies {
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

// `text` between double quotes, with `escape` before each of the `special` characters.
std::string Quoted(std::string_view text, std::string_view special, char escape) {
  std::string quoted = "\"";
  for (const char c : text) {
    if (special.find(c) != std::string_view::npos) quoted += escape;
    quoted += c;
  }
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

std::string ForJson(const Table::Value& value) {
  if (const auto* text = std::get_if<std::string>(&value)) {
    return Quoted(Printable(*text), "\"\\", '\\');
  }
  const std::string literal = Literal(value);
  return literal.empty() ? "null" : literal;
}

std::string ForCsv(const Table::Value& value) {
  const auto* raw = std::get_if<std::string>(&value);
  if (raw == nullptr) return Literal(value);
  std::string text = Printable(*raw);
  const std::size_t first = text.find_first_not_of(' ');
  if (first != std::string::npos && text.find_first_of("=+-@") == first) text.insert(0, "'");
  return text.find_first_of(",;\"") == std::string::npos ? text : Quoted(text, "\"", '"');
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
    json += '{';
    for (std::size_t c = 0; c < row.size(); ++c) {
      json += fmt::format("{}{}:{}", c == 0 ? "" : ",", ForJson(columns_[c].key), ForJson(row[c]));
    }
    json += "}\n";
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

}  // namespace wayline::studies
