#include "server/storage/record_io.h"

#include <fmt/core.h>
#include <zlib.h>
#include <zstd.h>
#include <zstd_errors.h>

#include <array>
#include <bit>
#include <climits>
#include <memory>
#include <mutex>

#include "server/world/floors.h"

namespace wayline::server {
namespace {

// A record of any format but the first has this letter and its format before its kind.
constexpr char kFormatLetter = 'F';
static_assert(kNewestFormat < 0x80, "FormatOfRecord reads one byte");

bool IsRecordKind(char letter) {
  switch (static_cast<RecordKind>(letter)) {
    case RecordKind::kLayout:
    case RecordKind::kCells:
    case RecordKind::kCheckpoint:
    case RecordKind::kEdit:
      return true;
  }
  return false;
}

// Twice the largest map. A damaged header may claim any size.
constexpr std::size_t kLargestRecord = std::size_t{2} * kLargestMapSide * kLargestMapSide;

// Making a context costs more than an edit's record does, so small records take turns at one.
template <typename Context, typename Work>
std::size_t WithZstd(std::size_t bytes, Context* (*create)(), std::size_t (*destroy)(Context*),
                     Work work) {
  constexpr std::size_t kSmallRecordBytes = 4096;
  using Owned = std::unique_ptr<Context, decltype(destroy)>;
  const auto make = [&] {
    Owned context(create(), destroy);
    if (!context) throw std::bad_alloc();
    return context;
  };
  if (bytes > kSmallRecordBytes) return work(make().get());
  static std::mutex mutex;
  static const Owned shared = make();
  const std::lock_guard lock(mutex);
  return work(shared.get());
}

}  // namespace

RecordWriter::RecordWriter(RecordKind kind, StoreFormat format) : format_(format) {
  if (format != kFirstFormat) {
    bytes_ += kFormatLetter;
    Number(format);
  }
  bytes_ += static_cast<char>(kind);
}

void RecordWriter::Number(std::uint64_t value) {
  for (; value >= 0x80; value >>= 7) bytes_ += static_cast<char>(value | 0x80);
  bytes_ += static_cast<char>(value);
}

void RecordWriter::Real(double value) { Number(std::bit_cast<std::uint64_t>(value)); }

void RecordWriter::Text(std::string_view text) {
  Number(text.size());
  bytes_ += text;
}

void RecordWriter::Bytes(std::span<const std::uint8_t> bytes) {
  bytes_.append(reinterpret_cast<const char*>(bytes.data()), bytes.size());
}

std::uint32_t RecordWriter::Checksum() const {
  return crc32_z(0, reinterpret_cast<const Bytef*>(bytes_.data()), bytes_.size());
}

std::string RecordWriter::Seal() const {
  std::string frame(ZSTD_compressBound(bytes_.size()), '\0');
  const std::size_t size = WithZstd(bytes_.size(), ZSTD_createCCtx, ZSTD_freeCCtx, [&](auto* zstd) {
    ZSTD_CCtx_setParameter(zstd, ZSTD_c_checksumFlag, 1);
    return ZSTD_compress2(zstd, frame.data(), frame.size(), bytes_.data(), bytes_.size());
  });
  if (ZSTD_isError(size) != 0) throw std::bad_alloc();  // With that bound, nothing else fails.
  return frame.substr(0, size);
}

RecordReader::RecordReader(RecordKind kind, std::string_view what, std::string_view frame)
    : what_(what) {
  Decompress(frame);
  ReadHeading(kind);
}

void RecordReader::Decompress(std::string_view frame) {
  const std::uint64_t size = ZSTD_getFrameContentSize(frame.data(), frame.size());
  if (frame.empty()) {
    Fail("is missing");
  } else if (size == 0 || size > kLargestRecord) {
    Fail("has a broken header");
  } else {
    bytes_.resize(size);
    rest_ = bytes_;
    const auto decompress = [&](ZSTD_DCtx* zstd) {
      return ZSTD_decompressDCtx(zstd, bytes_.data(), size, frame.data(), frame.size());
    };
    if (WithZstd(size, ZSTD_createDCtx, ZSTD_freeDCtx, decompress) != size) {
      Fail("fails its checksum");
    }
  }
}

void RecordReader::ReadHeading(RecordKind kind) {
  if (rest_.starts_with(kFormatLetter)) {
    Take(1);
    format_ = Number();
    if (format_ > kNewestFormat) FailAsNewer(fmt::format("has format {}", format_));
  }
  const std::string_view letter = Take(1);
  if (!ok() || letter[0] == static_cast<char>(kind)) return;
  if (IsRecordKind(letter[0])) {
    Fail("is of another kind");
  } else {
    FailAsNewer("is of an unknown kind");
  }
}

void RecordReader::Fail(std::string_view fault) { Stop(absl::StatusCode::kDataLoss, fault); }

void RecordReader::FailAsNewer(std::string_view novelty) {
  Stop(absl::StatusCode::kUnimplemented, novelty);
}

void RecordReader::Stop(absl::StatusCode code, std::string_view fault) {
  if (ok()) status_ = absl::Status(code, fmt::format("its {} record {}", what_, fault));
  rest_ = {};
}

std::uint64_t RecordReader::Number() {
  std::uint64_t value = 0;
  for (int shift = 0; shift < 64 && !rest_.empty(); shift += 7) {
    const auto byte = static_cast<std::uint8_t>(Take(1)[0]);
    value |= std::uint64_t{byte & 0x7fU} << shift;
    if (byte < 0x80) return value;
  }
  Fail("ends early");
  return 0;
}

int RecordReader::Int() { return static_cast<int>(AtMost(INT_MAX)); }

double RecordReader::Real() { return std::bit_cast<double>(Number()); }

std::span<const std::uint8_t> RecordReader::Bytes(std::size_t count) {
  const std::string_view bytes = Take(count);
  return {reinterpret_cast<const std::uint8_t*>(bytes.data()), bytes.size()};
}

absl::Status RecordReader::Finish() {
  if (!rest_.empty()) Fail("is too long");
  return status_;
}

std::string_view RecordReader::Take(std::size_t count) {
  if (count > rest_.size()) Fail("ends early");
  const std::string_view taken = rest_.substr(0, count);
  rest_.remove_prefix(taken.size());
  return taken;
}

std::uint64_t RecordReader::AtMost(std::uint64_t limit) {
  const std::uint64_t value = Number();
  if (value <= limit) return value;
  Fail("holds a number out of range");
  return 0;
}

StoreFormat FormatOfRecord(std::string_view frame) {
  std::array<char, 2> heading = {};
  WithZstd(ZSTD_getFrameContentSize(frame.data(), frame.size()), ZSTD_createDCtx, ZSTD_freeDCtx,
           [&](ZSTD_DCtx* zstd) {
             ZSTD_inBuffer in{frame.data(), frame.size(), 0};
             ZSTD_outBuffer out{heading.data(), heading.size(), 0};
             const std::size_t result = ZSTD_decompressStream(zstd, &out, &in);
             ZSTD_DCtx_reset(zstd, ZSTD_reset_session_only);
             if (ZSTD_getErrorCode(result) == ZSTD_error_memory_allocation) throw std::bad_alloc();
             return result;
           });
  return heading[0] == kFormatLetter ? static_cast<std::uint8_t>(heading[1]) : kFirstFormat;
}

}  // namespace wayline::server
