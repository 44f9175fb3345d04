#include "gpu/queue.hpp"

#include <algorithm>

namespace inlier::gpu {
namespace {

// As many as CUDA runs side by side by default. While all are busy, the next launches grow.
constexpr std::size_t streams = 8;
constexpr std::size_t most_batch_bytes = std::size_t{8} << 20U;

std::size_t bytes_of(const Parcel& parcel) {
  return parcel.input.size() +
         parcel.teams * (sizeof(device::Place) + parcel.output.size + parcel.scratch.size);
}

}  // namespace

Queue::Queue(Card& its_card, const Workers& workers) : card(its_card), crowd(workers) {
  for (std::size_t i = 0; i < streams; ++i) {
    servers_.emplace_back([this](const std::stop_token& stop) { serve(stop); });
  }
}

Queue::Kernel Queue::kernel_for(Form form) {
  std::unique_lock lock(forms_mutex_);
  const auto [entry, is_new] = kernels_.try_emplace(std::move(form));
  const Form& held = entry->first;
  if (is_new) {
    // On a thread of its own, since the compiler may not expect a fiber's stack.
    entry->second =
        std::async(std::launch::async, [this, &held] { return card.load(source_of(held)); });
  }
  const std::shared_future<Card::Kernel> kernel = entry->second;
  lock.unlock();
  return {kernel.get(), held.lanes};
}

void Queue::run(Kernel kernel, Parcel& parcel) {
  crowd.workers.stop_if_interrupted();
  // NOLINTNEXTLINE(modernize-avoid-c-arrays)
  parcel.outputs = std::make_unique_for_overwrite<Byte[]>(parcel.teams * parcel.output.size);
  Request request{kernel, parcel};
  {
    const std::scoped_lock lock(mutex_);
    pending_.push_back(&request);
  }
  any_pending_.notify_one();
  crowd.stand_aside(request.waiter);
  if (request.failure) std::rethrow_exception(request.failure);
}

void Queue::serve(const std::stop_token& stop) {
  std::unique_ptr<Card::Stream> stream;
  for (auto batch = next_batch(stop); !batch.empty(); batch = next_batch(stop)) {
    try {
      if (!stream) stream = card.stream();
      launch(batch, *stream);
    } catch (...) {
      for (Request* request : batch) request->failure = std::current_exception();
    }
    std::vector<Crowd::Waiter*> waiters;
    for (Request* request : batch) waiters.push_back(&request->waiter);
    crowd.recall(waiters);
  }
}

// The oldest request, and others of its kernel.
std::vector<Queue::Request*> Queue::next_batch(const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  std::vector<Request*> batch;
  if (!any_pending_.wait(lock, stop, [&] { return !pending_.empty(); })) return batch;
  const void* kernel = pending_.front()->kernel.handle;
  std::size_t bytes = 0;
  pending_.remove_if([&](Request* request) {
    const std::size_t with_it = bytes + bytes_of(request->parcel);
    if (request->kernel.handle != kernel || (bytes > 0 && with_it > most_batch_bytes)) return false;
    bytes = with_it;
    batch.push_back(request);
    return true;
  });
  return batch;
}

void Queue::launch(std::span<Request* const> batch, Card::Stream& stream) {
  Card::Launch launch{.kernel = batch.front()->kernel.handle, .lanes = batch.front()->kernel.lanes};
  for (const Request* request : batch) {
    const Parcel& parcel = request->parcel;
    launch.teams += static_cast<unsigned>(parcel.teams);
    launch.input_size += parcel.input.size();
    launch.output_size += parcel.teams * parcel.output.size;
    launch.scratch_size += parcel.teams * parcel.scratch.size;
  }
  Layout inputs;
  const At<device::Place> places = inputs.reserve<device::Place>(launch.teams);
  launch.input_size += inputs.size;
  Layout outputs{launch.input_size};
  Layout scratch{launch.input_size + launch.output_size};

  Byte* memory = stream.stage(launch);
  device::Place* place = places.in(memory);
  for (const Request* request : batch) {
    const Parcel& parcel = request->parcel;
    const At<Byte> input = inputs.reserve<Byte>(parcel.input.size());
    std::ranges::copy(parcel.input, input.in(memory));
    for (int member = 0; std::cmp_less(member, parcel.teams); ++member) {
      *place++ = {input, outputs.reserve<Byte>(parcel.output.size),
                  scratch.reserve<Byte>(parcel.scratch.size), member, parcel.kind};
    }
  }
  stream.run(launch);
  const Byte* output = memory + launch.input_size;
  for (const Request* request : batch) {
    const std::size_t size = request->parcel.teams * request->parcel.output.size;
    std::copy_n(output, size, request->parcel.outputs.get());
    output += size;
  }
}

}  // namespace inlier::gpu
