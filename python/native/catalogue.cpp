// Catalogues: their groups, the calls that fit them, and the overview.
#include <nanobind/stl/pair.h>

#include "bindings.hpp"
#include "catalogue/file_groups.hpp"
#include "catalogue/manifest.hpp"
#include "catalogue/shares.hpp"
#include "gathered.hpp"
#include "request.hpp"

namespace inlier::python {
namespace {

namespace fs = std::filesystem;
using EachGroup = std::function<void(const GroupResult&)>;
using Files = std::vector<std::pair<fs::path, fs::path>>;

/// Gives the overview, the table and the points. `run` returns the first, having visited each
/// group.
nb::tuple gather(const std::vector<std::string>& by, bool with_points, const auto& run) {
  GatheredResults results;
  GatheredPoints points;
  Catalogue overview = run([&](const GroupResult& result) {
    results.add(result, by);
    if (with_points) points.add(result);
  });
  return nb::make_tuple(std::move(overview), std::move(results).columns(),
                        with_points ? nb::object(std::move(points).columns()) : nb::none());
}

nb::tuple fit_all(const Request& request, const Groups& groups, const fs::path& folder,
                  bool restart, nb::handle progress) {
  return gather(groups.source().by, folder.empty(), [&](const EachGroup& each_group) {
    return request.run(progress, [&](const Options& options) {
      return fit_groups(groups, request.models(), options, {folder, restart, each_group});
    });
  });
}

nb::object fit_one(const Request& request, const Groups& groups, const std::string& label,
                   nb::handle progress) {
  if (request.models().size() > 1) {
    return nb::cast(request.run(progress, [&](const Options& options) {
      return compare_group(groups, label, request.models(), options);
    }));
  }
  return nb::cast(request.run(progress, [&](const Options& options) {
    return fit_group(groups, label, request.models(), options);
  }));
}

nb::tuple load(const fs::path& folder, bool with_points) {
  const std::vector<std::string> by = Catalogue::is_saved_in(folder)
                                          ? catalogue::Manifest::read(folder).heading.by
                                          : std::vector<std::string>();
  return gather(by, with_points, [&](const EachGroup& each_group) {
    const nb::gil_scoped_release others_may_run;
    return Catalogue::load(folder, each_group);
  });
}

nb::bytes bytes_of(std::string_view text) { return nb::bytes(text.data(), text.size()); }

nb::tuple fit_share(const Request& request, const Groups& groups, bool with_points) {
  GatheredPoints points;
  const std::string share = request.run(nb::none(), [&](const Options& options) {
    return catalogue::fit_share(groups, request.models(), options, [&](const GroupResult& result) {
      if (with_points) points.add(result);
    });
  });
  return nb::make_tuple(bytes_of(share), std::move(points).columns());
}

nb::tuple assemble(const std::vector<nb::bytes>& shares, const std::vector<std::string>& by) {
  std::vector<std::string_view> views;
  for (const nb::bytes& share : shares) views.emplace_back(share.c_str(), share.size());
  return gather(by, false, [&](const EachGroup& each_group) {
    const nb::gil_scoped_release others_may_run;
    return catalogue::assemble(views, each_group);
  });
}

void bind_groups(nb::module_& module) {
  nb::class_<Groups>(module, "Groups")
      .def_static("by", &Groups::by, nb::call_guard<nb::gil_scoped_release>())
      .def_static("labelled",
                  [](const std::vector<fs::path>& paths) {
                    Files files;
                    for (const auto& file : catalogue::labelled(paths)) {
                      files.emplace_back(file.label, file.path);
                    }
                    return files;
                  })
      .def_static("of_files",
                  [](const Files& files, const nb::dict& keywords,
                     const std::vector<std::string>& conditions) {
                    std::vector<catalogue::LabelledFile> all;
                    for (const auto& [label, path] : files) all.push_back({label, path});
                    return catalogue::groups_of(std::move(all), read_options(keywords), conditions);
                  })
      .def_prop_ro("columns", [](const Groups& groups) { return groups.source().by; });
}

void bind_bar(nb::module_& module) {
  struct Bar {
    ProgressBar bar;
    std::function<void(const Progress&)> draw = bar.callback();
  };
  module.attr("groups_stage") = Progress::groups;
  nb::class_<Bar>(module, "GroupsBar").def(nb::init<>()).def("draw", [](Bar& own, double fraction) {
    if (own.draw) own.draw({Progress::groups, fraction});
  });
}

}  // namespace

void bind_catalogue(nb::module_& module) {
  bind_groups(module);
  bind_bar(module);
  nb::class_<Catalogue>(module, "Overview")
      .def_ro("by", &Catalogue::by)
      .def_ro("rows", &Catalogue::rows)
      .def_ro("groups", &Catalogue::groups)
      .def_ro("failed", &Catalogue::failed)
      .def_ro("untrusted", &Catalogue::untrusted)
      .def_ro("resumed", &Catalogue::resumed)
      .def_prop_ro("has_figure", [](const Catalogue& all) { return !all.spreads.empty(); })
      .def("summary", [](const Catalogue& all) { return text_of(all.summary()); })
      .def("figure",
           [](Catalogue all, const nb::dict& keywords) {
             all.figures = figure_options(keywords, all.figures);
             return all.figure();
           })
      .def("save_report", &Catalogue::save_report);
  const auto progress = nb::arg("progress").none();
  module.def("fit_groups", &fit_all, nb::arg("request"), nb::arg("groups"), nb::arg("folder"),
             nb::arg("restart"), progress);
  module.def("fit_group", &fit_one, nb::arg("request"), nb::arg("groups"), nb::arg("label"),
             progress);
  module.def("load_catalogue", &load);
  module.def("check_before_sharing", [](const Request& request, const Groups& some) {
    request.run(nb::none(), [&](const Options& options) {
      catalogue::check_before_sharing(some, request.models(), options);
    });
  });
  module.def("opening_of_share", [](const Request& request, const Groups& groups) {
    return bytes_of(request.run(nb::none(), [&](const Options& options) {
      return catalogue::opening_of_share(groups, request.models(), options);
    }));
  });
  module.def("fit_share", &fit_share);
  module.def("assemble", &assemble);
}

}  // namespace inlier::python
