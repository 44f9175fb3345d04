#include <unistd.h>

#include <csignal>
#include <filesystem>
#include <iostream>

#include "catalogue.hpp"
#include "fit/inputs.hpp"
#include "simulate.hpp"
#include "steps.hpp"
#include "support/text.hpp"

namespace inlier::cli {
namespace {

Model model_for(const Table& table, const Arguments& arguments, std::span<const Model> models) {
  return models.empty() ? Model::line(table, arguments.options.defaults) : models.front();
}

void point_to_page(const Arguments& arguments) {
  if (isatty(STDERR_FILENO) == 0 || !arguments.out || !arguments.options.figures.saved) return;
  std::cerr << "The figures are in "
            << printable((std::filesystem::path(*arguments.out) / "report.html").string()) << '\n';
}

bool run_fit(const Arguments& arguments, std::span<const Model> models) {
  if (arguments.out) {
    Fit::check_folder(*arguments.out, arguments.options.wants_evidence(),
                      arguments.options.figures);
  }
  const Table table = table_from(arguments, models);
  const Model model = model_for(table, arguments, models);
  const Fit result = with_progress(
      arguments.options, [&](const Options& options) { return fit(table, model, options); });
  return print_and_save(result, result.verdict(), arguments);
}

bool run_check(const Arguments& arguments, std::span<const Model> models) {
  const Table table = table_from(arguments, models);
  const Model model = model_for(table, arguments, models);
  const Check result = with_progress(
      arguments.options, [&](const Options& options) { return check(table, model, options); });
  if (arguments.json) {
    result.write_json(std::cout);
  } else {
    std::cout << result.summary();
  }
  if (arguments.out) print_notes(result.save(*arguments.out, &interrupt));
  return result.verdict.ok;
}

bool run_compare(const Arguments& arguments, std::span<const Model> models) {
  if (arguments.out) Comparison::check_folder(*arguments.out, models, arguments.options.figures);
  const Table table = table_from(arguments, models);
  const Comparison result = with_progress(
      arguments.options, [&](const Options& options) { return compare(table, models, options); });
  return print_and_save(result, result.verdict, arguments);
}

// A cell in doubt ends it as an error, but only after the rest is shown.
bool run_table(const Arguments& arguments) {
  const Table table = table_from(arguments);
  if (!arguments.json) std::cout << table.summary();
  print_notes(table.notes());
  print_notes(table.stray_cells());
  if (arguments.json) table.write_json(std::cout);
  return true;
}

bool run_predict(Arguments arguments) {
  const Fit saved = Fit::load(arguments.saved_fit);
  const Table inputs = grid(arguments.axes, table_from(arguments));
  arguments.predicting.seed = arguments.options.seed;
  arguments.predicting.threads = arguments.options.threads;
  const bool at_new_rows = arguments.data || !arguments.axes.empty();
  const Prediction result = with_progress(arguments.predicting, [&](const PredictOptions& options) {
    return at_new_rows ? saved.predict(inputs, options) : saved.predict_fitted(options);
  });
  result.write_csv(std::cout);
  print_notes(result.notes);
  return recall(saved.verdict());
}

FigureOptions changed(FigureOptions options, const Arguments& arguments) {
  for (const auto& change : arguments.figure_changes) change(options);
  return options;
}

void print_page(const Arguments& arguments) {
  std::cout << (std::filesystem::path(arguments.saved_fit) / "report.html").string() << '\n';
}

template <typename Saved>
void redraw(const Saved& saved, const Arguments& arguments) {
  FigureOptions options = changed(saved.figure_options(), arguments);
  if (!arguments.figure_changes.empty()) {
    options.command += (options.command.empty() ? "" : "\n") + arguments.options.figures.command;
  }
  if (arguments.data) options.table = table_from(arguments);
  options.threads = arguments.options.threads;
  catch_signals();
  saved.save_report(arguments.saved_fit, options, &interrupt);
  print_page(arguments);
}

bool run_report(const Arguments& arguments) {
  if (Catalogue::is_saved_in(arguments.saved_fit)) {
    Catalogue saved = Catalogue::load(arguments.saved_fit);
    saved.figures = changed(saved.figures, arguments);
    saved.save_report(arguments.saved_fit);
    print_page(arguments);
    return saved.ok();
  }
  if (Comparison::is_saved_in(arguments.saved_fit)) {
    const Comparison saved = Comparison::load(arguments.saved_fit);
    redraw(saved, arguments);
    return recall(saved.verdict);
  }
  const Fit saved = Fit::load(arguments.saved_fit);
  redraw(saved, arguments);
  return recall(saved.verdict());
}

bool run_command(const Arguments& arguments) {
  const std::vector<Model> models = fitting::models_from(arguments.models);
  if (arguments.has_groups()) return run_catalogue(arguments, models);
  switch (arguments.command) {
    case Arguments::Command::fit: return run_fit(arguments, models);
    case Arguments::Command::check: return run_check(arguments, models);
    case Arguments::Command::compare: return run_compare(arguments, models);
    case Arguments::Command::report: return run_report(arguments);
    case Arguments::Command::simulate: return run_simulate(arguments);
    case Arguments::Command::table: return run_table(arguments);
    default: return run_predict(arguments);
  }
}

ExitStatus run(const Arguments& arguments) {
  arguments.options.validate();
  // A reader such as head may leave before the result is saved.
  if (arguments.out) std::signal(SIGPIPE, SIG_IGN);
  // A limit on the size of files is then reported as a full disk is.
  std::signal(SIGXFSZ, SIG_IGN);
  const bool ok = run_command(arguments);
  if (!std::cout.flush()) throw Error("cannot write to standard output");
  point_to_page(arguments);
  return ok ? sound : untrustworthy;
}

}  // namespace
}  // namespace inlier::cli

int main(int count, char** words) {
  namespace cli = inlier::cli;
  try {
    const auto parsed = cli::parse_arguments(count, words);
    if (const auto* status = std::get_if<cli::ExitStatus>(&parsed)) return *status;
    return cli::run(std::get<cli::Arguments>(parsed));
  } catch (const inlier::Interrupted&) {
    std::cerr << "inlier: interrupted\n";
    return cli::interrupted;
  } catch (const std::bad_alloc&) {
    std::cerr << "inlier: out of memory\n";
  } catch (const std::exception& error) {
    std::cerr << "inlier: " << error.what() << '\n';
  }
  return cli::bad_input;
}
