#include "claim/claims_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <fstream>
#include <set>

#include "base/error.hpp"
#include "base/text.hpp"

namespace nimsweep::claim {

std::vector<Source> split_claims(std::string_view text, const std::string& file_name) {
  const auto is_control = [](unsigned char c) { return std::iscntrl(c) != 0 && c != '\t'; };
  std::vector<Source> claims;
  std::set<std::string_view> names;
  for (int number = 1; !text.empty(); ++number) {
    const std::string_view raw = text.substr(0, text.find('\n'));
    text.remove_prefix(std::min(text.size(), raw.size() + 1));
    const std::string place = fmt::format("{} line {}", file_name, number);
    if (std::ranges::any_of(trimmed(raw), is_control)) {
      throw Refusal(place + ": this is not plain text; save it as UTF-8 with LF or CRLF line ends");
    }
    const std::string_view line = trimmed(raw.substr(0, raw.find('#')));
    if (line.empty()) continue;
    const std::size_t colon = line.find(':');
    if (colon == std::string_view::npos && !claims.empty() && (raw[0] == ' ' || raw[0] == '\t')) {
      claims.back().text.append(claims.back().text.empty() ? "" : " ").append(line);
      continue;
    }
    const std::string_view name = trimmed(line.substr(0, colon));
    if (colon == std::string_view::npos || name.empty()) {
      throw Refusal(
          fmt::format("{}: expected 'name: claim', not {}; indent a line that continues one", place,
                      excerpt(line)));
    }
    if (!names.insert(name).second) {
      throw Refusal(
          fmt::format("{}: a claim is already called {}; rename one", place, excerpt(name)));
    }
    claims.push_back({std::string(trimmed(line.substr(colon + 1))), std::string(name), place});
  }
  if (claims.empty()) throw Refusal(file_name + " has no claims; write lines of 'name: claim'");
  return claims;
}

std::vector<Source> read_claims(const std::string& path) {
  std::ifstream file(path, std::ios::binary);
  std::string text(kMaxClaimsFileBytes + 1, '\0');
  file.read(text.data(), std::ssize(text));
  if (!file.is_open() || file.bad()) {
    throw Refusal(fmt::format("cannot read the claims file {}; check its name", path));
  }
  if (!file.eof()) {
    throw Refusal(fmt::format("{} is larger than {}, the most for a claims file; split it", path,
                              format_bytes(kMaxClaimsFileBytes)));
  }
  text.resize(file.gcount());
  return split_claims(text, path);
}

}  // namespace nimsweep::claim
