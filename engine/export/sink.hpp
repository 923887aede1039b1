#pragma once

#include <cstddef>
#include <cstdint>
#include <exception>
#include <string>
#include <string_view>
#include <vector>

namespace nimsweep::exporting {

/// The reader has gone, as `head` does when it has enough. It is no failure.
struct ClosedPipe : std::exception {};

/// Buffered output to a file descriptor that it does not own. Throws ClosedPipe, or Failure.
class Sink {
 public:
  /// `name` is for messages.
  Sink(int descriptor, std::string name);

  void write(std::string_view bytes);
  void write(char byte) {
    if (used_ == buffer_.size()) flush();
    buffer_[used_++] = byte;
  }
  /// In decimal.
  void write_number(std::int64_t number);
  void flush();

 private:
  int descriptor_;
  std::string name_;
  std::vector<char> buffer_;
  std::size_t used_ = 0;
};

}  // namespace nimsweep::exporting
