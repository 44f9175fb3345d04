// The calls that fit.
#pragma once

#include "call.hpp"
#include "fit/inputs.hpp"
#include "keywords.hpp"
#include "language/syntax.hpp"
#include "likelihood.hpp"

namespace inlier::python {

/// The models and the options, which are checked before any table is read.
class Request {
 public:
  Request(const std::vector<std::string>& models, const std::vector<std::string>& names,
          const nb::dict& keywords)
      : models_(fitting::models_from(models)), options_(fit_options(keywords)) {
    for (std::size_t i = 0; i < names.size(); ++i) {
      models_.at(i) = Model(models_[i].syntax().source.text, names[i]);
    }
  }

  [[nodiscard]] std::optional<std::vector<std::string>> names_to_read(
      const std::vector<std::string>& conditions) const {
    return fitting::names_to_read(models_, options_, conditions);
  }
  [[nodiscard]] std::vector<std::string> parameter_names() const {
    return inlier::parameter_names(models_.at(0));
  }

  [[nodiscard]] const std::vector<Model>& models() const { return models_; }

  void check_folder(const std::filesystem::path& folder) const {
    if (models_.size() > 1) {
      Comparison::check_folder(folder, models_, options_.figures);
    } else {
      Fit::check_folder(folder, options_.wants_evidence(), options_.figures);
    }
  }

  template <typename Work>
  [[nodiscard]] std::invoke_result_t<Work, Options> run(nb::handle progress,
                                                        const Work& work) const {
    Call call(progress);
    return call.run([&] { return work(call.watched(options_)); });
  }

  [[nodiscard]] Fit fit(const Table& table, nb::handle progress) const {
    return run(progress, [&](const Options& options) {
      return inlier::fit(table, model_for(table), options);
    });
  }
  [[nodiscard]] Check check(const Table& table, nb::handle progress) const {
    return run(progress, [&](const Options& options) {
      return inlier::check(table, model_for(table), options);
    });
  }
  [[nodiscard]] Comparison compare(const Table& table, nb::handle progress) const {
    return run(progress,
               [&](const Options& options) { return inlier::compare(table, models_, options); });
  }

  [[nodiscard]] Fit sample(nb::handle value, nb::handle with_gradient, bool batch,
                           nb::handle progress) const {
    const Likelihood likelihood = python_likelihood(value, with_gradient, batch);
    Call call(progress);
    return call.run_with_gil(
        [&] { return inlier::sample(likelihood, models_.at(0), call.watched(options_)); });
  }
  [[nodiscard]] Fit sample_native(std::uintptr_t address, const std::string& arguments,
                                  bool thread_safe, nb::handle progress) const {
    Likelihood likelihood = native_likelihood(address, arguments);
    likelihood.thread_safe = thread_safe;
    return run(progress, [&](const Options& options) {
      return inlier::sample(likelihood, models_.at(0), options);
    });
  }

 private:
  [[nodiscard]] Model model_for(const Table& table) const {
    return models_.empty() ? Model::line(table, options_.defaults) : models_.front();
  }

  std::vector<Model> models_;
  Options options_;
};

}  // namespace inlier::python
