#include "server/rpc/wire_bytes.h"

#include <fmt/core.h>
#include <grpcpp/support/proto_buffer_reader.h>
#include <malloc.h>

#include <mutex>
#include <utility>

#include "absl/cleanup/cleanup.h"
#include "server/runtime/semaphore.h"

namespace wayline::server {
namespace {

constexpr std::size_t kMostParsedBytes = std::size_t{128} << 20;
// The parser is given this much at a time.
constexpr int kParsePieceBytes = 8 << 10;
// Messages longer than this are parsed two at a time, so that a crowd cannot all swell at once.
constexpr std::size_t kLongMessageBytes = 64 << 10;

// Ends early once the arena has grown too large.
class WatchedInput : public grpc::ProtoBufferReader {
 public:
  WatchedInput(grpc::ByteBuffer& bytes, const google::protobuf::Arena& arena, MemoryCharge& charge)
      : ProtoBufferReader(&bytes), wire_bytes_(bytes.Length()), arena_(arena), charge_(charge) {}

  bool Next(const void** data, int* size) override {
    // The first piece is always read, since it says which batch a refusal is for.
    if (ByteCount() >= kParsePieceBytes) refusal_.Update(CheckRoom());
    if (!refusal_.ok() || !ProtoBufferReader::Next(data, size)) return false;
    if (*size > kParsePieceBytes) BackUp(std::exchange(*size, kParsePieceBytes) - kParsePieceBytes);
    return true;
  }

  // The characters of long strings lie outside the arena.
  void Book() { charge_.Resize(arena_.SpaceAllocated() + wire_bytes_); }
  const absl::Status& refusal() const { return refusal_; }

 private:
  absl::Status CheckRoom() {
    Book();
    if (charge_.bytes() > kMostParsedBytes) {
      return absl::InvalidArgumentError(
          fmt::format("the message has so many parts that it takes over {} MiB once it is read",
                      kMostParsedBytes >> 20));
    }
    if (MemoryBudget::MakeRoom(0)) return absl::OkStatus();
    return MemoryBudget::Refusal("the message", charge_.bytes());
  }

  const std::size_t wire_bytes_;
  const google::protobuf::Arena& arena_;
  MemoryCharge& charge_;
  absl::Status refusal_;
};

google::protobuf::ArenaOptions RequestArenaOptions() {
  google::protobuf::ArenaOptions options;
  options.start_block_size = 4 << 10;
  options.max_block_size = 64 << 10;
  return options;
}

}  // namespace

RequestArena::RequestArena() : arena_(RequestArenaOptions()) {}

RequestArena::~RequestArena() {
  if (charge_.bytes() < kMostParsedBytes / 4) return;
  // glibc would keep all this for the one thread, and the next such message comes on another.
  arena_.Reset();
  malloc_trim(0);
}

absl::Status RequestArena::Parse(grpc::ByteBuffer& bytes, google::protobuf::Message& message) {
  static Semaphore long_parses(2);
  const absl::Cleanup clear = [&] { bytes.Clear(); };
  std::unique_lock turn(long_parses, std::defer_lock);
  if (bytes.Length() > kLongMessageBytes) {
    charge_.Resize(bytes.Length());
    turn.lock();
  }
  WatchedInput input(bytes, arena_, charge_);
  const bool parsed = input.status().ok() && message.ParseFromZeroCopyStream(&input);
  input.Book();
  if (parsed || !input.refusal().ok()) return input.refusal();
  malformed_ = true;
  return absl::InvalidArgumentError(
      fmt::format("a message is not a {}; is every name UTF-8?", message.GetDescriptor()->name()));
}

OutgoingBytes::OutgoingBytes(std::string bytes)
    : held_(std::make_shared<const Held>(Held{std::move(bytes)})) {}

grpc::Slice OutgoingBytes::SliceOf(std::string_view part) const {
  using Owner = std::shared_ptr<const Held>;
  return {const_cast<char*>(part.data()), part.size(),
          [](void* owner) { delete static_cast<Owner*>(owner); }, new Owner(held_)};
}

}  // namespace wayline::server
