#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <string_view>

namespace wayline::maps {

// Takes numbers from the front of a binary file. Past the end it gives zeros, and says so.
class ByteReader {
 public:
  explicit ByteReader(std::string_view bytes, std::endian order = std::endian::little)
      : rest_(bytes), order_(order) {}

  template <typename Number>
  Number Take() {
    std::array<char, sizeof(Number)> bytes{};
    std::ranges::copy(TakeBytes(bytes.size()), bytes.begin());
    if (order_ != std::endian::native) std::ranges::reverse(bytes);
    return std::bit_cast<Number>(bytes);
  }

  // Empty if there are fewer.
  std::string_view TakeBytes(size_t count) {
    ran_out_ |= count > rest_.size();
    const std::string_view taken = ran_out_ ? std::string_view() : rest_.substr(0, count);
    rest_.remove_prefix(std::min(count, rest_.size()));
    return taken;
  }

  // A reader of the next `count` bytes.
  ByteReader TakePart(size_t count) { return ByteReader(TakeBytes(count), order_); }

  // A reader that begins `offset` bytes further on.
  ByteReader At(size_t offset) const {
    ByteReader further = *this;
    further.TakeBytes(offset);
    return further;
  }

  size_t left() const { return rest_.size(); }
  bool ran_out() const { return ran_out_; }

 private:
  std::string_view rest_;
  std::endian order_;
  bool ran_out_ = false;
};

}  // namespace wayline::maps
