// A card that is driven through CUDA.
#include <fmt/format.h>

#include <bit>
#include <map>
#include <mutex>
#include <utility>

#include "gpu/card.hpp"
#include "gpu/compiler.hpp"
#include "gpu/driver.hpp"
#include "gpu/kernel_cache.hpp"

namespace inlier::gpu {

void Driver::check(int status, const char* doing) const {
  if (status == 0) return;
  const char* reason = nullptr;
  error_string(status, &reason);
  throw Fault(fmt::format("--device gpu cannot {}: {}", doing,
                          reason == nullptr ? fmt::format("error {}", status) : reason));
}

namespace {

using Handle = Driver::Handle;

// Allocating stalls every stream, so it should be rare.
constexpr std::size_t least_allocation = std::size_t{8} << 20U;

struct Context {
  Context() {
    driver.check(driver.init(0), "find a GPU");
    int device = 0;
    driver.check(driver.device(&device, 0), "find a GPU");
    driver.check(driver.version(&cuda_version), "read the driver's version");
    int major = 0;
    int minor = 0;
    driver.check(driver.attribute(&major, Driver::capability_major, device), "query the GPU");
    driver.check(driver.attribute(&minor, Driver::capability_minor, device), "query the GPU");
    architecture = fmt::format("sm_{}{}", major, minor);
    driver.check(driver.retain_context(&handle, device), "open the GPU");
  }

  Driver driver;
  Handle handle = nullptr;
  int cuda_version = 0;
  std::string architecture;
};

/// For a while the thread uses our context, and then the caller's own again.
class Entered {
 public:
  explicit Entered(const Context& context) : driver_(context.driver) {
    driver_.push_context(context.handle);
  }
  Entered(const Entered&) = delete;
  Entered& operator=(const Entered&) = delete;
  ~Entered() {
    Handle left = nullptr;
    driver_.pop_context(&left);
  }

 private:
  const Driver& driver_;
};

class CudaStream : public Card::Stream {
 public:
  explicit CudaStream(const Context& context) : context_(context), driver_(context.driver) {
    const Entered entered(context_);
    driver_.check(driver_.create_stream(&stream_, Driver::stream_non_blocking), "make a stream");
    // Waiting on it leaves the core to others.
    driver_.check(driver_.create_event(&done_, Driver::event_blocking_untimed), "make a stream");
  }

  ~CudaStream() override {
    const Entered entered(context_);
    driver_.free_on_host(host_);
    driver_.free(device_);
    driver_.destroy_event(done_);
    driver_.destroy_stream(stream_);
  }

  unsigned char* stage(const Card::Launch& launch) override {
    const Entered entered(context_);
    const std::size_t shared = launch.input_size + launch.output_size;
    if (shared > host_size_) {
      driver_.free_on_host(std::exchange(host_, nullptr));
      host_size_ = 0;
      driver_.check(driver_.allocate_on_host(&host_, roomy(shared)), "pin memory");
      host_size_ = roomy(shared);
    }
    if (const std::size_t all = shared + launch.scratch_size; all > device_size_) {
      driver_.free(std::exchange(device_, 0));
      device_size_ = 0;
      driver_.check(driver_.allocate(&device_, roomy(all)), "get memory on the GPU");
      device_size_ = roomy(all);
    }
    return static_cast<unsigned char*>(host_);
  }

  void run(const Card::Launch& launch) override {
    const Entered entered(context_);
    const auto check = [&](int status) { driver_.check(status, "run its kernel"); };
    void* argument = &device_;
    check(driver_.upload(device_, host_, launch.input_size, stream_));
    check(driver_.launch(launch.kernel, launch.teams, 1, 1, launch.lanes, 1, 1, 0, stream_,
                         &argument, nullptr));
    check(driver_.download(static_cast<char*>(host_) + launch.input_size,
                           device_ + launch.input_size, launch.output_size, stream_));
    check(driver_.record_event(done_, stream_));
    check(driver_.await_event(done_));
  }

 private:
  static std::size_t roomy(std::size_t size) {
    return std::max(std::bit_ceil(size), least_allocation);
  }

  const Context& context_;
  const Driver& driver_;
  Handle stream_ = nullptr;
  Handle done_ = nullptr;
  void* host_ = nullptr;
  Driver::Address device_ = 0;
  std::size_t host_size_ = 0;
  std::size_t device_size_ = 0;
};

class CudaCard : public Card {
 public:
  [[nodiscard]] std::string architecture() const override { return context_.architecture; }

  Kernel load(const std::string& source) override {
    std::unique_lock lock(mutex_);
    if (const auto found = kernels_.find(source); found != kernels_.end()) return found->second;
    lock.unlock();
    const std::string image = cached(kernel_folder(), compiler_.recipe(source),
                                     [&] { return compiler_.compile(source); });
    const Driver& driver = context_.driver;
    const Entered entered(context_);
    Handle module = nullptr;
    Kernel kernel = nullptr;
    driver.check(driver.load_module(&module, image.data()), "load its kernel");
    driver.check(driver.function(&kernel, module, "inlier_work"), "load its kernel");
    lock.lock();
    return kernels_[source] = kernel;
  }

  std::unique_ptr<Stream> stream() override { return std::make_unique<CudaStream>(context_); }

 private:
  Context context_;
  Compiler compiler_{context_.cuda_version / 1000, context_.architecture};
  std::mutex mutex_;
  std::map<std::string, Kernel> kernels_;
};

}  // namespace

Card& first_card() {
  static CudaCard card;
  return card;
}

}  // namespace inlier::gpu
