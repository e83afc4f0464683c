#include "client/common/query_records.h"

#include <google/protobuf/util/json_util.h>

namespace wayline::cli {

absl::StatusOr<std::string> FormatRecord(const v1::QueryRecord& record) {
  std::string line;
  if (google::protobuf::util::MessageToJsonString(record, &line).ok()) return line;
  return absl::InternalError("a record cannot be written as JSON");
}

absl::StatusOr<v1::QueryRecord> ParseRecord(std::string_view line) {
  v1::QueryRecord record;
  const auto parsed = google::protobuf::util::JsonStringToMessage(std::string(line), &record);
  if (!parsed.ok()) {
    const std::string cause(parsed.message());
    return absl::InvalidArgumentError("not a query record: " + cause.substr(0, cause.find('\n')));
  }
  if (record.request().queries_size() != 1) {
    return absl::InvalidArgumentError("a query record must hold exactly one query");
  }
  return record;
}

}  // namespace wayline::cli
