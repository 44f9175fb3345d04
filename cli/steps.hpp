// The steps that the commands share.
#pragma once

#include <unistd.h>

#include <atomic>
#include <iostream>

#include "arguments.hpp"

namespace inlier::cli {

inline std::atomic<bool> interrupt = false;

/// Until this is called nothing needs tidying, so a signal simply ends the process. So does a
/// second.
void catch_signals();

/// With only the columns that the models and the options may read.
ReadOptions reading_for(const Arguments& arguments, std::span<const Model> models);
Table table_from(const Arguments& arguments, std::span<const Model> models = {});

void print_notes(const std::vector<std::string>& notes);

/// Repeats any problems of a saved result, and says whether it is sound.
bool recall(const Verdict& saved);

/// The bar is wiped before anything is printed.
template <typename AnyOptions, typename Call>
auto with_progress(AnyOptions options, Call call) {
  catch_signals();
  ProgressBar bar;
  options.progress = bar.callback();
  options.interrupt = &interrupt;
  return call(options);
}

/// It is printed before it is saved, so that a full disk does not lose the answer.
template <typename Result>
bool print_and_save(const Result& result, const Verdict& verdict, Arguments arguments) {
  if (arguments.json) {
    result.write_json(std::cout);
  } else {
    arguments.style.notes = false;
    arguments.style.plots = isatty(STDOUT_FILENO) != 0;
    std::cout << result.summary(arguments.style);
  }
  print_notes(verdict.notes);
  if (arguments.out) result.save(*arguments.out, &interrupt);
  return verdict.ok;
}

}  // namespace inlier::cli
