#include "arguments.hpp"

#include <CLI/CLI.hpp>
#include <iostream>

#include "default_arguments.hpp"
#include "figure_arguments.hpp"
#include "fit/inputs.hpp"
#include "group_arguments.hpp"
#include "support/text.hpp"
#include "table_arguments.hpp"

namespace inlier::cli {
namespace {

constexpr const char* examples = R"(Examples:
  inlier fit stars.csv
  inlier fit decay.csv 'counts ~ a*exp(-t/tau) + b'
  inlier fit line.dat line_global.inlier --out fit/ --json
  inlier fit survey.csv 'mag ~ m + a*sin(2*pi*mjd/period + phase)' --by star --out survey/
  inlier fit --data rv=harps.csv --data lc=tess.fits planet.inlier
  inlier simulate 'y ~ a*voigt(x, 5, 0.3, 0.2) + normal(0, 0.1)' --grid x=0:10:200 --set a=3
  inlier table lightcurve.fits --where 'quality == 0'
  inlier check line.dat line_global.inlier
  inlier compare gp_seed.csv gp_rbf.inlier gp_matern12.inlier
  inlier predict fit/ --grid x=0:100:201
  inlier report fit/ --log-y --label 'alpha=\alpha'

A model says how a column is distributed. Priors and noise that it leaves out are filled in:
  a ~ normal(0, 10)
  f ~ uniform(0, 0.5)
  y ~ a*x + b + outliers(normal(0, yerr), normal(0, 50), f)

Exit status: 0 for a sound result, 1 for one that should not be trusted, 2 for bad input.)";

// As a POSIX shell would take it.
std::string command_line(std::span<const char* const> words) {
  constexpr std::string_view plain =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=.,/:@%";
  std::string line = "inlier";
  for (const std::string_view word : words) {
    const bool quoted = word.empty() || word.find_first_not_of(plain) != std::string_view::npos;
    line += quoted ? " '" : " ";
    for (const char& c : word) line += c == '\'' ? R"('\'')" : std::string_view(&c, 1);
    if (quoted) line += '\'';
  }
  return line;
}

void add_shared(CLI::App& command, Arguments& arguments) {
  if (command.get_name() != "report" && command.get_name() != "table") {
    command.add_option("--seed", arguments.options.seed, "The same seed gives the same result")
        ->capture_default_str();
  }
  command.add_option("--threads", arguments.options.threads,
                     "Threads to use (default: every core)");
  add_reading(command, arguments);
  command.footer(examples);
}

void add_data(CLI::App& command, Arguments& arguments, bool required = true) {
  command.add_option("DATA", arguments.data, "Text, FITS, VOTable or xlsx; - for standard input")
      ->required(required);
  command.add_flag("--json", arguments.json, "Print one JSON object instead of text");
  add_shared(command, arguments);
}

// With --by-file, more files stand where the models do. With --data, a model may stand first.
void add_inputs(CLI::App& command, Arguments& arguments, std::span<const char* const> words) {
  const bool by_file =
      command.get_name() == "fit" && std::ranges::contains(words, std::string_view("--by-file"));
  const bool has_tables = std::ranges::any_of(
      words, [](std::string_view word) { return word == "--data" || word.starts_with("--data="); });
  add_data(command, arguments, !has_tables);
  add_more_tables(command, arguments);
  const bool several_models = command.get_name() == "compare";
  if (several_models || by_file) {
    command
        .add_option("MODELS", arguments.models, "Model files, or the models themselves in quotes")
        ->required(several_models);
  } else {
    command.add_option_function<std::string>(
        "MODEL", [&](const std::string& model) { arguments.models = {model}; },
        "A model file, or the model itself in quotes (default: a straight line)");
  }
  add_defaults(command, arguments.options.defaults, /*has_line=*/!several_models);
  command.parse_complete_callback([&arguments, several_models] {
    if (arguments.tables.empty() || !arguments.data) return;
    if (arguments.models.empty() || (several_models && fitting::is_model(*arguments.data))) {
      arguments.models.insert(arguments.models.begin(), *arguments.data);
      arguments.data.reset();
    }
  });
}

void add_simulating(CLI::App& command, Arguments& arguments) {
  command
      .add_option("MODEL", arguments.saved_fit,
                  "A model, its file, or a folder that fit --out wrote")
      ->required();
  command.add_option("TABLE", arguments.data, "The rows to simulate at");
  command.add_option("--grid", arguments.axes, "x=LOW:HIGH:COUNT or band=g; may be repeated")
      ->allow_extra_args(false);
  command
      .add_option("--set", arguments.settings,
                  "A parameter's value, in place of a draw; may be repeated")
      ->type_name("NAME=VALUE")
      ->allow_extra_args(false);
  command.add_option("--table", arguments.printed_table, "Which of several tables to print")
      ->type_name("NAME");
  command.add_flag("--json", arguments.json,
                   "Print the parameters and every column as one JSON object");
  add_shared(command, arguments);
  add_more_tables(command, arguments);
  add_defaults(command, arguments.options.defaults, /*has_line=*/false);
}

void add_reporting(CLI::App& command, Arguments& arguments) {
  command.add_flag("--quantiles", arguments.style.quantiles, "Show the 16%, 50% and 84% points");
  command.add_flag("--all", arguments.style.unfolded,
                   "Show every element of long vectors, and every outlier");
}

void add_saving(CLI::App& command, Arguments& arguments) {
  command
      .add_option("--out", arguments.out,
                  "Save the result, with report.html and figures, in this folder")
      ->type_name("DIR");
  if (command.get_name() == "check") return;
  command.add_flag("!--no-figures", arguments.options.figures.saved,
                   "Save without them; inlier report can draw them later");
}

void add_sampling(CLI::App& command, Options& options) {
  command.add_option("--interval", options.interval, "Probability within the reported interval")
      ->capture_default_str();
  command
      .add_option_function<std::string>(
          "--sampler",
          [&](const std::string& name) {
            options.sampler = name == "nested" ? Sampler::nested : Sampler::nuts;
          },
          "The sampler; nested also gives the evidence")
      ->check(CLI::IsMember({"nuts", "nested"}));
  command.add_flag("--evidence", options.evidence, "Also find the evidence, log Z");
  command.add_option("--evidence-error", options.evidence_error, "The error in log Z to reach")
      ->capture_default_str();
  command.add_option(
      "--live-points", options.live_points,
      "For nested sampling (default: 200 or 1000; more for many parameters or peaks)");
  command.add_option("--chains", options.chains, "Chains to run")->capture_default_str();
  command.add_option("--ess", options.ess,
                     "Effective sample size to reach (default: 1000, or 400 beyond 10,000 rows)");
  command.add_option("--draws", options.draws,
                     "A fixed number of draws per chain, instead of --ess");
  command.add_option("--warmup", options.warmup,
                     "Warm-up draws per chain (default: as many as needed)");
  command.add_option("--max-evaluations", options.max_evaluations,
                     "Stop after about this many gradients or likelihood calls");
}

void add_predicting(CLI::App& command, Arguments& arguments) {
  PredictOptions& options = arguments.predicting;
  command.add_option("DIR", arguments.saved_fit, "A folder that fit --out wrote")->required();
  command.add_option("TABLE", arguments.data, "The rows to predict at (default: the fitted ones)");
  command.add_option("--grid", arguments.axes, "x=LOW:HIGH:COUNT or band=g; may be repeated")
      ->allow_extra_args(false);
  command.add_option("--term", options.term, "A named expression or Gaussian process alone");
  command.add_option("--observation", options.observation, "Its left side (default: the first)");
  command.add_option("--interval", options.interval,
                     "Probability within a band (default: the fit's)");
  command.add_option("--draws", options.draws, "Add this many whole curves from the posterior");
  add_shared(command, arguments);
}

// CLI11 would complain of a missing subcommand, or list stray words, without offering the right
// one.
std::string complaint(const CLI::App* app, const CLI::Error& error) {
  const std::vector<std::string> stray = app->remaining(true);
  std::string message = error.what();
  if (!stray.empty()) {
    std::vector<std::string> known = {"fit",    "check",    "compare", "predict",
                                      "report", "simulate", "table"};
    for (const CLI::App* command : app->get_subcommands()) {
      known.clear();
      for (const CLI::Option* option : command->get_options()) known.push_back(option->get_name());
    }
    message =
        in_quotes(stray.front()) + " is not expected here." + suggestion(stray.front(), known);
  }
  return "inlier: " + message + "\nRun inlier --help for examples.\n";
}

}  // namespace

std::variant<Arguments, ExitStatus> parse_arguments(int count, const char* const* words) {
  Arguments arguments;
  CLI::App app("Bayesian curve fitting for data with bad points.", "inlier");
  app.set_version_flag("--version", std::string("inlier ").append(version()));
  app.require_subcommand(1);
  app.failure_message(complaint);
  app.footer(examples);
  CLI::App& fit =
      *app.add_subcommand("fit", "Fit a model; print the parameters, the outliers and a verdict");
  CLI::App& check =
      *app.add_subcommand("check", "Show how a model is read, and try it on draws from its priors");
  CLI::App& compare =
      *app.add_subcommand("compare", "Rank models of the same data by their evidence");
  CLI::App& predict = *app.add_subcommand("predict", "Print a saved fit's curve and bands as CSV");
  CLI::App& report =
      *app.add_subcommand("report", "Draw the figures and the page of a saved fit again");
  CLI::App& simulate =
      *app.add_subcommand("simulate", "Print new data from a model or a saved fit as CSV");
  add_simulating(simulate, arguments);
  CLI::App& table = *app.add_subcommand("table", "Show how a file is read");
  add_data(table, arguments);
  report.add_option("DIR", arguments.saved_fit, "A folder that fit --out or compare --out wrote")
      ->required();
  report.add_option("DATA", arguments.data, "The fitted table, for a column that was not saved");
  add_shared(report, arguments);
  const std::span given = std::span(words, static_cast<std::size_t>(count)).subspan(1);
  add_inputs(fit, arguments, given);
  add_reporting(fit, arguments);
  add_sampling(fit, arguments.options);
  add_inputs(compare, arguments, given);
  add_sampling(compare, arguments.options);
  add_predicting(predict, arguments);
  add_inputs(check, arguments, given);
  for (CLI::App* command : {&fit, &check, &compare}) add_saving(*command, arguments);
  for (CLI::App* command : {&fit, &compare}) add_grouping(*command, arguments);
  for (CLI::App* command : {&fit, &check, &compare, &report}) add_drawing(*command, arguments);
  if (count == 1) {
    std::cerr << app.help();
    return bad_input;
  }
  try {
    app.parse(count, words);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? sound : bad_input;
  }
  for (const char* only_for_evidence : {"--live-points", "--evidence-error"}) {
    if (fit.count(only_for_evidence) > 0) arguments.options.evidence = true;
  }
  if (check.parsed()) arguments.command = Arguments::Command::check;
  if (compare.parsed()) arguments.command = Arguments::Command::compare;
  if (predict.parsed()) arguments.command = Arguments::Command::predict;
  if (report.parsed()) arguments.command = Arguments::Command::report;
  if (simulate.parsed()) arguments.command = Arguments::Command::simulate;
  if (table.parsed()) arguments.command = Arguments::Command::table;
  arguments.reading.threads = arguments.options.threads;
  arguments.options.figures.command = command_line(given);
  for (const auto& change : arguments.figure_changes) change(arguments.options.figures);
  return arguments;
}

}  // namespace inlier::cli
