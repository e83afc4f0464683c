#pragma once

#include <string>
#include <string_view>

namespace wayline {

// `text` as well-formed UTF-8 on one line: a control character becomes a space, and a stray byte
// becomes U+FFFD. What is left is safe for a terminal, and legal in JSON and XML once quoted.
std::string Printable(std::string_view text);

// The number of characters in well-formed UTF-8.
int CharacterCount(std::string_view text);

}  // namespace wayline
