// Runs the command in a shell.
#pragma once

#include <sys/wait.h>

#include "helpers.hpp"

namespace inlier::test {

struct Ran {
  int status = 0;
  std::string out;
  std::string err;
};

class Command : public testing::Test {
 protected:
  /// Runs in the examples folder, where `inlier` is the command just built.
  [[nodiscard]] Ran shell(const std::string& line) const {
    const std::string script = "inlier() { '" COMMAND_PATH "' \"$@\"; }; cd '" +
                               in_project("examples/line").string() + "'; (" + line + ") >" +
                               (logs_ / "out").string() + " 2>" + (logs_ / "err").string();
    const int status = std::system(script.c_str());
    return {WEXITSTATUS(status), contents(logs_ / "out"), contents(logs_ / "err")};
  }

  Scratch logs_;
  Scratch work_;
};

}  // namespace inlier::test
