#pragma once

#include <optional>
#include <string_view>
#include <vector>

// One line of a CSV file: its separator, its fields, and the numbers in them.
namespace wayline::maps {

using Fields = std::vector<std::string_view>;

// As a separator, this stands for any run of blanks.
inline constexpr char kBlanks = ' ';

// The comma is the last resort, since beside another separator it may be a decimal mark.
char SeparatorOf(std::string_view line);

// The fields without their padding and quotes, and without the empty ones at the end.
Fields SplitFields(std::string_view line, char separator);

// Also TRUE, FALSE and a decimal comma. 1,000 could be one or a thousand, so it is neither.
std::optional<double> ParseField(std::string_view field);

// Like 1.200 or 12,500, with this `mark`: a fraction in one country, and thousands in another.
bool CouldBeThousands(std::string_view field, char mark);

size_t CountFilled(const Fields& fields);
size_t CountNumbers(const Fields& fields);

// Several numbers, and nothing else.
bool IsNumberRow(std::string_view line);

}  // namespace wayline::maps
