#include "maps/formats/text/symbol_grid.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <unordered_map>
#include <vector>

#include "maps/formats/legend.h"
#include "maps/formats/status_macros.h"
#include "maps/formats/text.h"

namespace wayline::maps {
namespace {

std::int64_t CountCharacters(std::string_view text) {
  return std::ranges::count_if(text, [](char byte) { return (byte & 0xC0) != 0x80; });
}

std::int64_t TrimmedWidth(const SymbolRow& row) { return CountCharacters(TrimEnd(row.text)); }

// Cuts the blanks that lie past `width` cells.
std::string_view DropPadding(std::string_view row, std::int64_t width) {
  const std::string_view trimmed = TrimEnd(row);
  return row.substr(0,
                    trimmed.size() + std::max<std::int64_t>(width - CountCharacters(trimmed), 0));
}

// Checked before widths, which mean nothing in another encoding.
absl::Status CheckPrintable(const Source& source, const SymbolRow& row) {
  for (std::string_view rest = row.text; !rest.empty();) {
    const size_t length = rest[0] >= ' ' && rest[0] <= '~' ? 1 : CharacterLength(rest);
    if (length == 0) return source.Refuse(row.line, "this is not UTF-8; save the file as UTF-8");
    if ((length > 1 || rest[0] < ' ' || rest[0] > '~') && !IsSymbol(rest.substr(0, length))) {
      return source.Refuse(row.line, fmt::format("{} cannot be a cell: it is a tab or a control "
                                                 "character",
                                                 Quoted(rest.substr(0, length))));
    }
    rest.remove_prefix(length);
  }
  return absl::OkStatus();
}

absl::Status RefuseRow(const Source& source, std::span<const SymbolRow> rows, size_t y,
                       std::string_view cause) {
  const int line = rows[y].line;
  return source.Refuse(
      line, line > 0 ? fmt::format("this row {}", cause) : fmt::format("row {} {}", y + 1, cause));
}

// Blames the first row whose width is not the median's, which is the usual one.
absl::Status CheckEqualWidths(const Source& source, std::span<const SymbolRow> rows) {
  std::vector<std::int64_t> widths;
  for (const SymbolRow& row : rows) widths.push_back(CountCharacters(row.text));
  std::vector<std::int64_t> sorted = widths;
  std::ranges::sort(sorted);
  const std::int64_t usual = rows.size() == 2 ? widths[0] : sorted[sorted.size() / 2];
  for (size_t y = 0; y < rows.size(); ++y) {
    if (widths[y] == usual) continue;
    const bool may_be_title = y == 0 && rows[y].line > 0;
    return RefuseRow(source, rows, y,
                     fmt::format("has {} cells, but others have {}{}", widths[y], usual,
                                 may_be_title ? "; if it is a title, give --skip-rows" : ""));
  }
  return absl::OkStatus();
}

absl::Status RefuseRowCount(const Source& source, int line) {
  return source.Refuse(
      line, fmt::format("past the limit of {} rows (--max-side)", source.options().max_side));
}

// The lines of a text grid, without the blank ones around it.
absl::StatusOr<std::vector<SymbolRow>> CollectGridRows(const Source& source) {
  std::vector<SymbolRow> rows;
  int gap = 0;  // The first empty line after a row.
  LineReader lines(source.content());
  while (const auto line = lines.Next()) {
    if (lines.number() <= source.options().skip_rows.value_or(0)) continue;
    const bool blank = Trim(*line).empty();
    if (line->empty() || (blank && gap > 0)) {
      if (gap == 0 && !rows.empty()) gap = lines.number();
      continue;
    }
    if (gap > 0) {
      return source.Refuse(gap,
                           "an empty line splits the grid; remove it, or give --skip-rows if "
                           "a title stands above it");
    }
    if (std::ssize(rows) > 2 * source.options().max_side) {
      return RefuseRowCount(source, lines.number());
    }
    rows.push_back({*line, lines.number()});
  }
  return rows;
}

// A line of spaces at the top or bottom is a row of floor only if it is wide enough, and the grid
// uses spaces as cells elsewhere.
std::span<SymbolRow> DropBlankEnds(std::span<SymbolRow> rows, std::int64_t width) {
  const bool spaces_are_cells = std::ranges::any_of(rows, [&](const SymbolRow& row) {
    return !Trim(row.text).empty() && row.text.find(' ') != std::string_view::npos;
  });
  const auto is_margin = [&](const SymbolRow& row) {
    return Trim(row.text).empty() && (!spaces_are_cells || std::ssize(row.text) < width);
  };
  while (!rows.empty() && is_margin(rows.front())) rows = rows.subspan(1);
  while (!rows.empty() && is_margin(rows.back())) rows = rows.first(rows.size() - 1);
  return rows;
}

struct MovingAiHeader {
  std::int64_t width = -1;
  std::int64_t height = -1;
};

// Reads up to and including the line `map`.
absl::StatusOr<MovingAiHeader> ReadMovingAiHeader(const Source& source, LineReader& lines) {
  MovingAiHeader header;
  while (auto line = lines.Next()) {
    const std::string_view whole = *line;
    const std::string key = Lowercase(TakeWord(*line));
    const std::string_view value = Trim(*line);
    if (key == "width" || key == "height") {
      std::int64_t& side = key == "width" ? header.width : header.height;
      if (side >= 0) return source.Refuse(lines.number(), key + " is given twice");
      side = ParseInteger(value).value_or(-1);
      if (side < 0) {
        return source.Refuse(lines.number(),
                             fmt::format("the {} is {}, not a whole number", key, Quoted(value)));
      }
      if (header.width >= 0 && header.height >= 0) {
        MAPS_RETURN_IF_ERROR(source.CheckSize(header.width, header.height, lines.number()));
      }
    } else if (key == "type") {
      if (Lowercase(value) == "octile") continue;
      return source.Refuse(lines.number(),
                           fmt::format("the type is {}; only octile is read", Quoted(value)));
    } else if (key == "map" && value.empty()) {
      if (header.width >= 0 && header.height >= 0) return header;
      return source.Refuse(lines.number(), header.width < 0 ? "the header has no width"
                                                            : "the header has no height");
    } else if (!key.empty()) {
      return source.Refuse(lines.number(),
                           "expected type, height, width or map in a Moving AI "
                           "header, but found " +
                               Quoted(whole));
    }
  }
  return source.Refuse(lines.number(), "the file ends before the header's line \"map\"");
}

absl::Status ApplyMovingAiRule(const Source& source, std::span<const SymbolRow> rows,
                               GridMap& map) {
  for (Terrain& terrain : map.legend) {
    const std::string& symbol = terrain.symbol;
    terrain.blocked = std::string_view("@OTW#").find(symbol) != std::string_view::npos;
    const bool passable = std::string_view(".GS").find(symbol) != std::string_view::npos;
    if (terrain.blocked || passable || source.options().costs.contains(symbol)) continue;
    const auto row = std::ranges::find_if(rows, [&](const SymbolRow& candidate) {
      return candidate.text.find(symbol) != std::string_view::npos;
    });
    return source.Refuse(row->line, Quoted(symbol) +
                                        " is not a Moving AI symbol (. G S @ O T W); "
                                        "give it a --cost, or name the walls with --blocked");
  }
  return absl::OkStatus();
}

}  // namespace

absl::Status FillCells(const Source& source, std::span<const SymbolRow> rows, bool add_symbols,
                       GridMap& map) {
  std::array<std::optional<std::uint8_t>, 128> ascii_ids;
  std::unordered_map<std::string_view, std::optional<std::uint8_t>> other_ids;
  map.cells.clear();
  for (size_t y = 0; y < rows.size(); ++y) {
    MAPS_RETURN_IF_ERROR(CheckPrintable(source, rows[y]));
    if (const auto width = CountCharacters(rows[y].text); width != map.width) {
      return RefuseRow(source, rows, y,
                       fmt::format("has {} cells, but the header says width {}", width, map.width));
    }
    for (std::string_view rest = rows[y].text; !rest.empty();) {
      const std::string_view symbol = rest.substr(0, CharacterLength(rest));
      rest.remove_prefix(symbol.size());
      auto& id = symbol.size() == 1 ? ascii_ids[symbol[0]] : other_ids[symbol];
      if (!id) {
        if (!add_symbols && !FindSymbol(map, symbol)) {
          return RefuseRow(source, rows, y, "has " + Quoted(symbol) + ", which the legend lacks");
        }
        MAPS_ASSIGN_OR_RETURN(id, FindOrAddTerrain(source, map, {std::string(symbol)}));
      }
      map.cells.push_back(*id);
    }
  }
  return absl::OkStatus();
}

absl::StatusOr<ImportedMap> ReadSymbolRows(const Source& source, std::span<const SymbolRow> rows,
                                           std::string_view format) {
  if (rows.empty()) return source.Refuse("the grid is empty");
  for (const SymbolRow& row : rows) MAPS_RETURN_IF_ERROR(CheckPrintable(source, row));
  MAPS_RETURN_IF_ERROR(CheckEqualWidths(source, rows));
  const std::int64_t width = CountCharacters(rows[0].text);
  MAPS_RETURN_IF_ERROR(source.CheckSize(width, std::ssize(rows), rows[0].line));
  ImportedMap imported{OpenMap(width, rows.size()), std::string(format)};
  GridMap& map = imported.map;
  MAPS_RETURN_IF_ERROR(FillCells(source, rows, /*add_symbols=*/true, map));
  if (source.options().blocked) return imported;

  imported.rule = "# and % block";
  std::array<bool, kMaxTerrains> occurs{};
  for (const std::uint8_t id : map.cells) occurs[id] = true;
  std::vector<std::string> symbols;
  bool has_walls = false;
  for (size_t id = 0; id < map.legend.size(); ++id) {
    Terrain& terrain = map.legend[id];
    terrain.blocked |= terrain.symbol == "%";
    if (occurs[id]) symbols.push_back(terrain.symbol);
    has_walls |= occurs[id] && terrain.blocked;
  }
  if (has_walls || symbols.size() == 1) return imported;
  std::ranges::sort(symbols);
  return source.Refuse(
      fmt::format("cannot tell which of the symbols {} are walls; name them with "
                  "--blocked, or give --blocked '' for none",
                  QuotedList(symbols)));
}

absl::StatusOr<ImportedMap> ReadTextGrid(const Source& source) {
  constexpr std::string_view kFormat = "text grid";
  MAPS_RETURN_IF_ERROR(source.AcceptOnly(kFormat, {Option::kSkipRows}));
  MAPS_ASSIGN_OR_RETURN(std::vector<SymbolRow> rows, CollectGridRows(source));
  std::int64_t width = 0;
  for (const SymbolRow& row : rows) width = std::max(width, TrimmedWidth(row));
  for (SymbolRow& row : rows) row.text = DropPadding(row.text, width);
  return ReadSymbolRows(source, DropBlankEnds(rows, width), kFormat);
}

bool LooksLikeMovingAi(std::string_view text) {
  LineReader lines(Trim(text));
  for (auto line = lines.Next(); line && lines.number() <= 8; line = lines.Next()) {
    const std::string key = Lowercase(TakeWord(*line));
    const std::string_view value = Trim(*line);
    if (key == "type" && Lowercase(value) == "octile") return true;
    if ((key == "width" || key == "height") && ParseInteger(value)) return true;
  }
  return false;
}

absl::StatusOr<ImportedMap> ReadMovingAi(const Source& source) {
  constexpr std::string_view kFormat = "Moving AI";
  MAPS_RETURN_IF_ERROR(source.AcceptOnly(kFormat, {}));
  LineReader lines(source.content());
  MAPS_ASSIGN_OR_RETURN(const MovingAiHeader header, ReadMovingAiHeader(source, lines));
  std::vector<SymbolRow> rows;
  std::int64_t count = 0;
  int last_line = lines.number();
  while (const auto line = lines.Next()) {
    if (Trim(*line).empty()) continue;
    if (++count <= header.height + 1) last_line = lines.number();
    if (count <= header.height) rows.push_back({DropPadding(*line, header.width), lines.number()});
  }
  if (count != header.height) {
    return source.Refuse(
        last_line,
        fmt::format("the map has {} rows, but the header says height {}", count, header.height));
  }
  ImportedMap imported{OpenMap(header.width, header.height), std::string(kFormat)};
  MAPS_RETURN_IF_ERROR(FillCells(source, rows, /*add_symbols=*/true, imported.map));
  if (source.options().blocked) return imported;
  MAPS_RETURN_IF_ERROR(ApplyMovingAiRule(source, rows, imported.map));
  imported.rule = "@, O, T and W block";
  return imported;
}

std::string JoinRows(const GridMap& map, int floor, std::string (*spell)(const Terrain&),
                     std::string_view between) {
  std::vector<std::string> spellings(map.legend.size());
  std::ranges::transform(map.legend, spellings.begin(), spell);
  std::string text;
  text.reserve((map.width + between.size()) * (map.height + 1));
  for (int y = 0; y < map.height; ++y) {
    if (y > 0) text += between;
    const size_t first = map.IndexOf({0, y, floor});
    for (int x = 0; x < map.width; ++x) text += spellings[map.cells[first + x]];
  }
  return text;
}

}  // namespace wayline::maps
