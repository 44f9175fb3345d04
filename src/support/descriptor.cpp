#include "support/descriptor.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <stdlib.h>  // NOLINT(modernize-deprecated-headers): mkostemp is not standard C.
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>

#include "inlier/error.hpp"

namespace inlier {

Descriptor::Descriptor(int number, std::string name) : number_(number), name_(std::move(name)) {
  if (number_ < 0) fail("open");
}

Descriptor::Descriptor(const std::filesystem::path& path, int flags)
    : Descriptor(open(path.c_str(), flags | O_CLOEXEC, 0666), path.string()) {}

Descriptor Descriptor::temporary() {
  std::string name = std::filesystem::temp_directory_path() / "inlier-XXXXXX";
  const int number = mkostemp(name.data(), O_CLOEXEC);
  if (number >= 0) unlink(name.c_str());
  return {number, std::move(name)};
}

Descriptor::~Descriptor() { close(number_); }

void Descriptor::fail(std::string_view action) const {
  throw Error(
      fmt::format("cannot {} {}: {}", action, name_, std::generic_category().message(errno)));
}

std::uint64_t Descriptor::size() const {
  struct stat status{};
  if (fstat(number_, &status) != 0) fail("read");
  return static_cast<std::uint64_t>(status.st_size);
}

void Descriptor::read(std::uint64_t place, std::span<std::byte> bytes) const {
  for (std::size_t done = 0; done < bytes.size();) {
    const ssize_t count =
        pread(number_, &bytes[done], bytes.size() - done, static_cast<off_t>(place + done));
    if (count == 0) throw Error(name_ + " is cut short");
    if (count < 0 && errno != EINTR) fail("read");
    if (count > 0) done += static_cast<std::size_t>(count);
  }
}

void Descriptor::write(std::uint64_t place, std::span<const std::byte> bytes) const {
  for (std::size_t done = 0; done < bytes.size();) {
    const ssize_t count =
        pwrite(number_, &bytes[done], bytes.size() - done, static_cast<off_t>(place + done));
    if (count < 0 && errno != EINTR) fail("write");
    if (count > 0) done += static_cast<std::size_t>(count);
  }
}

void Descriptor::truncate(std::uint64_t size) const {
  if (ftruncate(number_, static_cast<off_t>(size)) != 0) fail("write");
}

// Some network file systems have no locks, and are no worse off without one.
bool Descriptor::lock() const {
  return flock(number_, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK;
}

}  // namespace inlier
