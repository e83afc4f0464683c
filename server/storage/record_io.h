#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "server/storage/format.h"

// What all records have in common; docs/storage.md gives their bytes. Each is compressed and has a
// checksum, and says what kind it is and which format of the store it needs.

namespace wayline::server {

// The letters are part of the format.
enum class RecordKind : char { kLayout = 'L', kCells = 'C', kCheckpoint = 'K', kEdit = 'E' };

class RecordWriter {
 public:
  // `format` must be the earliest that can say what will be written.
  RecordWriter(RecordKind kind, StoreFormat format);

  StoreFormat format() const { return format_; }

  void Number(std::uint64_t value);
  void Flag(bool value) { Number(value ? 1 : 0); }
  void Real(double value);
  void Text(std::string_view text);
  void Bytes(std::span<const std::uint8_t> bytes);

  // The CRC-32 of what has been written.
  std::uint32_t Checksum() const;
  std::string Seal() const;

 private:
  StoreFormat format_;
  std::string bytes_;
};

// After the first fault every read gives zero or nothing, and Finish reports it: kDataLoss if the
// record is not whole, and kUnimplemented if it is, but a newer release made it.
class RecordReader {
 public:
  // `what` names the record in errors.
  RecordReader(RecordKind kind, std::string_view what, std::string_view frame);
  RecordReader(const RecordReader&) = delete;
  RecordReader& operator=(const RecordReader&) = delete;

  StoreFormat format() const { return format_; }
  bool ok() const { return status_.ok(); }

  std::uint64_t Number();
  int Int();
  // Of items that take a byte or more each.
  std::size_t Count() { return AtMost(rest_.size()); }
  bool Flag() { return Number() != 0; }
  double Real();
  std::string Text() { return std::string(Take(Count())); }
  std::span<const std::uint8_t> Bytes(std::size_t count);

  void Fail(std::string_view fault);
  // For a tag that this release does not know. The checksum has shown that it is no damage.
  void FailAsNewer(std::string_view novelty);

  // Checks that all has been read.
  absl::Status Finish();
  template <typename T>
  absl::StatusOr<T> Finish(T value) {
    if (absl::Status status = Finish(); !status.ok()) return status;
    return value;
  }
  const absl::Status& status() const { return status_; }

 private:
  void Decompress(std::string_view frame);
  void ReadHeading(RecordKind kind);
  void Stop(absl::StatusCode code, std::string_view fault);
  std::string_view Take(std::size_t count);
  std::uint64_t AtMost(std::uint64_t limit);

  std::string_view what_;
  StoreFormat format_ = kFirstFormat;
  std::string bytes_;
  std::string_view rest_;
  absl::Status status_;
};

// The format that a store must have to hold the record. Reads only its beginning.
StoreFormat FormatOfRecord(std::string_view frame);

}  // namespace wayline::server
