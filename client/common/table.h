#pragma once

#include <cstdint>
#include <string>
#include <variant>
#include <vector>

namespace wayline {

// Rows of results, printed for people, as JSON lines or as CSV.
//
//   Table table({{"algorithm", "Algorithm"}, {"moves_mean", "Moves", 3}});
//   table.AddRow({"bfs", 391.236});
class Table {
 public:
  struct Column {
    std::string key;      // In JSON and CSV.
    std::string heading;  // For people. Without one, the column is only in JSON and CSV.
    int decimals = 1;     // Of a double, for people. JSON and CSV keep full precision.
  };

  // `{}`, an infinity and a NaN all mean "no value": a dash, JSON's null or an empty CSV field.
  using Value =
      std::variant<std::monostate, bool, int, std::int64_t, std::uint64_t, double, std::string>;

  explicit Table(std::vector<Column> columns);

  // Takes a value for each column, in order.
  void AddRow(std::vector<Value> row);

  // Aligned columns under their headings.
  std::string Text() const;
  // An object a row.
  std::string JsonLines() const;
  // With a header line. Text that a spreadsheet would run as a formula gets a leading apostrophe.
  std::string Csv() const;

 private:
  std::vector<Column> columns_;
  std::vector<std::vector<Value>> rows_;
};

}  // namespace wayline
