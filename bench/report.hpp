#pragma once

#include "measure.hpp"

namespace fenceline::bench {

// Keeps rows, and prints each as it comes, so that a run that is cut short still shows what it found.
class Report {
 public:
  // The next row gets a heading.
  void start_table() { needs_heading_ = true; }
  void push_back(Measurement row);
  // Prints what went wrong. The program goes on, and fails at its end.
  void add_fault(const std::string& message);

  [[nodiscard]] const std::vector<Measurement>& rows() const { return rows_; }
  [[nodiscard]] bool has_faults() const { return has_faults_; }

 private:
  std::vector<Measurement> rows_;
  bool needs_heading_ = true;
  bool has_faults_ = false;
};

}  // namespace fenceline::bench
