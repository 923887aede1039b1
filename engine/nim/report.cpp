#include "nim/report.hpp"

#include <fmt/format.h>

#include <utility>

namespace nimsweep::nim {

void Verdict::refute(Counterexample counterexample) {
  ++counterexamples;
  if (!first || counterexample.index < first->index) first = std::move(counterexample);
}

Verdict& Verdict::operator+=(const Verdict& other) {
  checked += other.checked;
  counterexamples += other.counterexamples;
  if (other.first && (!first || other.first->index < first->index)) first = other.first;
  return *this;
}

std::vector<Verdict> blank_verdicts(const std::vector<Statement>& statements) {
  std::vector<Verdict> verdicts;
  verdicts.reserve(statements.size());
  for (const Statement statement : statements) verdicts.push_back({statement});
  return verdicts;
}

std::string disagreement(Statement statement, Summary position, unsigned value) {
  if (is_outcome(statement)) {
    return value == 0 ? "solved as P, but the statement says N"
                      : "solved as N, but the statement says P";
  }
  return fmt::format("solved with value {}, but the statement says {}", value,
                     stated_value(statement, position));
}

}  // namespace nimsweep::nim
