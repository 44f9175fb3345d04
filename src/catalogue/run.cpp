#include "catalogue/run.hpp"

#include <fmt/format.h>

#include <mutex>

#include "catalogue/digest.hpp"
#include "catalogue/folder.hpp"
#include "catalogue/group_result.hpp"
#include "catalogue/points_file.hpp"
#include "catalogue/results_file.hpp"
#include "store/saved_format.hpp"
#include "store/staged_folder.hpp"

namespace inlier {
namespace catalogue {
namespace {

// Results wait in memory for a slow group before them, and only past this many does a thread idle.
constexpr std::size_t lookahead = 128;
// In all. A slow group is slower there, and the others far quicker.
constexpr std::size_t lookahead_on_a_gpu = 16'384;

class Run {
 public:
  Run(const Source& source, std::span<const Model> models, const Options& options,
      const CatalogueOptions& settings, gpu::Card* card)
      : source_(source),
        options_(options),
        settings_(settings),
        workers_(options.threads, options.interrupt),
        fitter_(source, models, options),
        of_a_group_(options) {
    if (!settings.is_share) fitter_.check(options, /*has_every_group=*/true);
    crowd_ = fitter_.choose_device(options, workers_, card);
    // Only a group's whole report draws its rows.
    of_a_group_.figures = {};
    if (crowd_ != nullptr || 2 * source.size() >= workers_.slots()) of_a_group_.threads = 1;
    // The caller's code is never run on a fiber.
    of_a_group_.progress = nullptr;
    if (options.progress && crowd_ == nullptr) {
      of_a_group_.progress = [this](const Progress&) { report(0); };
    }
  }

  Catalogue run() && {
    const Catalogue heading = heading_for(source_, fitter_, options_);
    const std::filesystem::path& folder = settings_.folder;
    if (folder.empty()) {
      if (settings_.csv != nullptr) journal_.emplace(source_.size());
      return fit_all(heading);
    }
    if (source_.clashes_with(folder)) {
      throw Error(fmt::format("cannot save to '{}': it holds the data. Choose another folder.",
                              folder.string()));
    }
    const Claim claim(folder, {heading, request_of(source_, fitter_, options_)}, settings_.restart);
    journal_.emplace(folder / store::journal_file, source_.size(), Journal::Access::write);
    try {
      return fit_all(heading);
    } catch (const Error& error) {
      throw Error(fmt::format("{}. The finished groups are kept, and the same command will go on.",
                              error.what()));
    }
  }

 private:
  struct Task {
    std::size_t group = 0;
    Source::Loader load;  ///< Empty if an earlier run finished it.
    GroupResult result;
    std::unique_ptr<Crowd::Claim> claim;  ///< For the result, while it waits for its turn.
  };

  Catalogue fit_all(Catalogue heading) {
    std::optional<ResultsFile> results;
    if (journal_) {
      results.emplace(*journal_, source_.by, settings_.folder);
      heading.resumed = done_ = journal_->found();
    }
    Digest digest(std::move(heading));
    PointsFile points;
    for_each_group([&](const GroupResult& result, bool is_new) {
      digest.add(result);
      if (results) results->add(result, is_new);
      if (!settings_.folder.empty()) points.include(result);
      if (settings_.each_group) settings_.each_group(result);
    });
    Catalogue catalogue = std::move(digest).finish();
    if (!results) return catalogue;
    if (results->header().overflowed()) {
      catalogue.notes.push_back(
          fmt::format("The table stops at {} columns. The lines of --json have them all.",
                      Header::most_columns));
    }
    if (settings_.csv != nullptr) results->write(*settings_.csv);
    if (!settings_.folder.empty()) save(*results, points, catalogue);
    return catalogue;
  }

  void for_each_group(const std::function<void(const GroupResult&, bool)>& give) {
    report(0);
    const auto cursor = source_.cursor();
    std::vector<Task> tasks(crowd_ != nullptr ? lookahead_on_a_gpu : lookahead * workers_.slots());
    std::size_t next = 0;
    const auto take = [&](std::size_t slot) {
      if (next == source_.size()) return false;
      tasks[slot].group = next;
      if (!journal_ || !journal_->has(next)) tasks[slot].load = cursor(next);
      ++next;
      return true;
    };
    const auto work = [&](std::size_t slot) { finish(tasks[slot]); };
    const auto pass_on = [&](std::size_t slot) {
      const Task task = std::exchange(tasks[slot], {});
      give(task.load || !journal_ ? task.result : journal_->read(task.group),
           static_cast<bool>(task.load));
      if (crowd_ != nullptr && task.load) report(1);
    };
    if (crowd_ != nullptr) {
      crowd_->pipeline(tasks.size(), take, work, pass_on);
    } else {
      workers_.pipeline(tasks.size(), take, work, pass_on);
    }
  }

  void finish(Task& task) {
    if (!task.load) return;
    task.result = result_of(fitter_, task.load, source_.label(task.group), of_a_group_);
    if (journal_ && settings_.folder.empty()) {
      journal_->append(summary_of(task.result), task.group);
    } else if (journal_) {
      journal_->append(task.result, task.group);
    }
    if (crowd_ == nullptr) {
      report(1);
    } else {
      task.claim = std::make_unique<Crowd::Claim>(
          *crowd_, std::span(task.result.points).size_bytes() + task.result.json.size());
    }
  }

  void report(std::size_t more) {
    if (!options_.progress) return;
    const std::scoped_lock lock(mutex_);
    done_ += more;
    options_.progress(
        {Progress::groups, static_cast<double>(done_) / static_cast<double>(source_.size())});
  }

  void save(ResultsFile& results, const PointsFile& points, const Catalogue& catalogue) {
    results.finish();
    if (options_.progress) options_.progress({"saving"});
    store::StagedFolder staged(settings_.folder);
    staged.write(std::string(store::points_file), [&](std::ostream& out) {
      if (journal_) points.write(source_, *journal_, workers_, out);
    });
    staged.commit();
    if (options_.figures.saved) catalogue.save_report(settings_.folder);
  }

  const Source& source_;
  const Options& options_;
  const CatalogueOptions& settings_;
  Workers workers_;
  Fitter fitter_;
  Crowd* crowd_ = nullptr;
  Options of_a_group_;
  std::optional<Journal> journal_;
  std::mutex mutex_;
  std::size_t done_ = 0;
};

}  // namespace

Catalogue run(const Source& source, std::span<const Model> models, const Options& options,
              const CatalogueOptions& settings, gpu::Card* card) {
  return Run(source, models, options, settings, card).run();
}

}  // namespace catalogue

Catalogue fit_groups(const Groups& groups, std::span<const Model> models, const Options& options,
                     const CatalogueOptions& catalogue) {
  return catalogue::run(groups.source(), models, options, catalogue);
}

Catalogue fit_groups(const Groups& groups, const Model& model, const Options& options,
                     const CatalogueOptions& catalogue) {
  return fit_groups(groups, std::span(&model, 1), options, catalogue);
}

}  // namespace inlier
