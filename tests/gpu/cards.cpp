#include "gpu/cards.hpp"

#include <fmt/format.h>

#include <cstdlib>

#include "support/shared_library.hpp"

namespace inlier::test {
namespace {

using Entry = void(unsigned char*, unsigned);

class HostStream : public gpu::Card::Stream {
 public:
  explicit HostStream(HostCard& card) : card_(card) {}

  // It is full of NaNs, so that nothing can count on zeros.
  unsigned char* stage(const gpu::Card::Launch& launch) override {
    memory_.assign(launch.input_size + launch.output_size + launch.scratch_size, 0xFF);
    return memory_.data();
  }

  void run(const gpu::Card::Launch& launch) override {
    if (card_.launches_until_fault-- == 0) throw gpu::Fault("the card broke");
    for (unsigned team = 0; team < launch.teams; ++team) {
      reinterpret_cast<Entry*>(launch.kernel)(memory_.data(), team);
    }
  }

 private:
  HostCard& card_;
  std::vector<unsigned char> memory_;
};

}  // namespace

gpu::Card::Kernel HostCard::load(const std::string& source) {
  const std::scoped_lock lock(mutex_);
  if (kernels.contains(source)) return kernels[source];
  const std::string name = std::to_string(kernels.size());
  folder_.write(name + ".cpp", source);
  // Without the last flag, all such libraries would share one copy of each static.
  const std::string command = fmt::format(
      "'{}' -std=c++20 -O1 -shared -fPIC -fno-gnu-unique -I'{}' '{}' -o '{}'", COMPILER_PATH,
      in_project("src").string(), (folder_ / (name + ".cpp")).string(), (folder_ / name).string());
  // NOLINTNEXTLINE(bugprone-command-processor)
  if (std::system(command.c_str()) != 0) throw gpu::Fault("cannot compile:\n" + source);
  return kernels[source] = SharedLibrary(folder_ / name, "the test")["inlier_work"].address;
}

std::unique_ptr<gpu::Card::Stream> HostCard::stream() {
  return std::make_unique<HostStream>(*this);
}

void OnCards::SetUp() {
  if (GetParam() == "host") return;
  try {
    card = &gpu::first_card();
  } catch (const Error& error) {
    GTEST_SKIP() << error.what();
  }
}

}  // namespace inlier::test
