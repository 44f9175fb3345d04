// Each test of the GPU's code runs on the host, and on a GPU where there is one.
#pragma once

#include <atomic>
#include <map>
#include <mutex>

#include "gpu/card.hpp"
#include "helpers.hpp"

namespace inlier::test {

/// It builds the printed source with the host's compiler, and runs a launch's teams in turn.
class HostCard : public gpu::Card {
 public:
  [[nodiscard]] std::string architecture() const override { return "host"; }
  Kernel load(const std::string& source) override;
  std::unique_ptr<Stream> stream() override;

  std::map<std::string, Kernel> kernels;  ///< By their source.
  std::atomic<long> launches_until_fault = -1;

 private:
  Scratch folder_;
  std::mutex mutex_;
};

/// The parameter is "host" or "gpu".
class OnCards : public ::testing::TestWithParam<std::string> {
 public:
  static auto both() { return ::testing::Values("host", "gpu"); }
  static std::string name(const ::testing::TestParamInfo<std::string>& info) { return info.param; }

 protected:
  void SetUp() override;
  [[nodiscard]] bool is_on_host() const { return card == &host; }

  HostCard host;
  gpu::Card* card = &host;
};

}  // namespace inlier::test
