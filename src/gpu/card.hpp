// What the rest of the program needs of a GPU.
#pragma once

#include <memory>
#include <span>
#include <string>

#include "inlier/error.hpp"

namespace inlier::gpu {

/// The GPU or its compiler has failed, which is no fault of any one group.
class Fault : public Error {
 public:
  using Error::Error;
};

/// Any thread may call it.
class Card {
 public:
  using Kernel = void*;

  /// A launch's memory is its input, then its output, then its scratch.
  struct Launch {
    Kernel kernel = nullptr;
    unsigned teams = 0;
    unsigned lanes = 0;
    std::size_t input_size = 0;
    std::size_t output_size = 0;
    std::size_t scratch_size = 0;
  };

  /// One launch at a time, beside those of other streams.
  class Stream {
   public:
    Stream() = default;
    Stream(const Stream&) = delete;
    Stream& operator=(const Stream&) = delete;
    virtual ~Stream() = default;

    /// The host's copy of the input and the output, valid until it is next called.
    virtual unsigned char* stage(const Launch& launch) = 0;
    /// Returns when the output has come back.
    virtual void run(const Launch& launch) = 0;
  };

  Card() = default;
  Card(const Card&) = delete;
  Card& operator=(const Card&) = delete;
  virtual ~Card() = default;

  /// Such as "sm_90".
  [[nodiscard]] virtual std::string architecture() const = 0;
  /// The kernel lasts as long as the card.
  virtual Kernel load(const std::string& source) = 0;
  virtual std::unique_ptr<Stream> stream() = 0;
};

/// The first that CUDA shows. Throws `Error` if there is none.
Card& first_card();

}  // namespace inlier::gpu
