#include "defaults/shapes.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <set>

#include "defaults/formula.hpp"
#include "inlier/error.hpp"
#include "language/printer.hpp"
#include "model/builtins.hpp"
#include "model/selection.hpp"
#include "model/shapes.hpp"

namespace inlier::defaults {
namespace {

using model::Shape;

// If these two arguments are filled in, and the input is so many of its spans from zero, it gets an
// origin. From further off its powers are too much alike, and the period blurs a phase.
constexpr auto origin_rules = std::to_array<std::tuple<std::string_view, std::string_view, double>>(
    {{"c0", "c1", 5}, {"sin1", "cos1", 1}, {"phase", "phase", 0}});

/// What stands in each place of one call.
class Given {
 public:
  Given(const Shape& shape, const language::Source& source, const Node& call) {
    for (std::size_t place = 0; const std::optional<std::size_t> i : shape.match(source, call)) {
      if (i) nodes_[shape.settings[place].name] = call.children[*i];
      ++place;
    }
  }
  [[nodiscard]] const Node* operator[](const std::string& name) const {
    return nodes_.contains(name) ? &nodes_.at(name) : nullptr;
  }

 private:
  std::map<std::string, Node> nodes_;
};

class ShapeFiller {
 public:
  explicit ShapeFiller(Draft& draft) : draft_(draft) {
    for (const Table::Member& member : draft.table.origin().members) taken_[member.name] = 1;
    for (const Statement& statement : draft.syntax.statements) {
      if (statement.kind == Statement::Kind::function) shadowed_.insert(statement.left.word);
    }
  }

  void fill_all() {
    draft_.for_each_node([&](Node& node, const Statement& /*statement*/) { note_company(node); });
    draft_.for_each_node([&](Node& node, const Statement& statement) {
      const std::shared_ptr<const Shape> shape = shape_at(node);
      const bool is_whole = &node == &statement.right;
      if (!shape) return;
      if (is_whole && statement.kind == Statement::Kind::distributed && node.word == "gaussian" &&
          node.children.size() == 2 && node.children[1].label.empty()) {
        draft_.syntax.source.fail(
            node.span,
            "gaussian(x, centre, sigma) is a line's shape. The distribution is normal(mean, sd).");
      }
      fill(node, *shape,
           is_whole && statement.kind == Statement::Kind::definition ? statement.left.word : "");
    });
    for (const auto& [text, place] : origins_) draft_.add(text, place);
  }

  void add_priors(Priors& priors) {
    std::optional<model::Names> names;
    draft_.for_each_node([&](const Node& node, const Statement& /*statement*/) {
      const std::shared_ptr<const Shape> shape = shape_at(node);
      if (!shape) return;
      if (!names) names.emplace(draft_.names());
      const Given given(*shape, draft_.syntax.source, node);
      for (const Shape::Setting& setting : shape->settings) {
        const Node* own = given[setting.name];
        const Node* partner = given[setting.partner];
        if (setting.prior.empty() || own == nullptr || !is_plain(*own) || names->find(*own))
          continue;
        if (!setting.partner.empty() && (partner == nullptr || !may_read(*names, *own, *partner)))
          continue;
        std::string prior = fmt::format(fmt::runtime(setting.prior),
                                        partner == nullptr ? "" : language::print(*partner));
        if (prior.contains("pi") && draft_.has_taken("pi"))
          prior = fmt::format("uniform(-{0}, {0})", std::numbers::pi);
        priors.try_emplace(own->word, std::move(prior));
      }
    });
  }

 private:
  static bool is_plain(const Node& node) {
    return node.kind == Node::Kind::name || node.kind == Node::Kind::indexed;
  }

  // Whether the prior of `own` is sure to be the same in all its rows.
  static bool may_read(const model::Names& names, const Node& own, const Node& partner) {
    if (partner.kind == Node::Kind::number) return true;
    const auto meaning = is_plain(partner) ? names.find(partner) : model::Names::Meaning();
    const auto same = [](const Node& a, const Node& b) { return a.word == b.word; };
    return (!meaning || meaning->kind == model::Names::Kind::parameter) &&
           (partner.children.empty() || std::ranges::equal(own.children, partner.children, same));
  }

  [[nodiscard]] std::shared_ptr<const Shape> shape_at(const Node& node) const {
    return shadowed_.contains(node.word) ? nullptr : model::shape_for(draft_.syntax.source, node);
  }

  // A call is known by where it is written, and a named one by its name.
  static std::string key_of(const Node& node) {
    return node.kind == Node::Kind::call ? std::to_string(node.span.begin) : node.word;
  }

  void note_company(const Node& node) {
    if (node.kind != Node::Kind::binary) return;
    const bool multiplies = node.word == "*" || node.word == "/";
    const auto is_noise = [](const Node& one) {
      return one.kind == Node::Kind::call &&
             (model::is_distribution(one.word) || one.word == "robust");
    };
    for (const Node& child : node.children) {
      if (multiplies) multiplied_.insert(key_of(child));
      if (std::ranges::none_of(node.children, is_noise)) joined_.insert(key_of(child));
    }
  }

  void fill(Node& call, const Shape& shape, const std::string& name) {
    const Given given(shape, draft_.syntax.source, call);
    const std::string key = name.empty() ? key_of(call) : name;
    const auto is_wanted = [&](const Shape::Setting& setting) {
      return given[setting.name] == nullptr &&
             std::ranges::none_of(
                 setting.unless, [&](const std::string& other) { return given[other] != nullptr; });
    };
    const auto lacks = [&](const Shape::Setting& setting) {
      return setting.fill == Shape::Fill::always && is_wanted(setting);
    };
    const bool is_partial = std::ranges::any_of(shape.settings, lacks);
    const Node* e = given["e"];
    bool is_eccentric = e != nullptr && (e->kind != Node::Kind::number || e->number != 0);
    std::vector<std::string> wanted;
    for (const Shape::Setting& setting : shape.settings) {
      const bool fills =
          lacks(setting) || (setting.fill == Shape::Fill::factor && !multiplied_.contains(key)) ||
          (setting.fill == Shape::Fill::size && is_partial && !multiplied_.contains(key)) ||
          (setting.fill == Shape::Fill::level && is_partial && !joined_.contains(key)) ||
          (setting.fill == Shape::Fill::turn && is_eccentric);
      if (!fills || !is_wanted(setting)) continue;
      wanted.push_back(setting.name);
      is_eccentric = is_eccentric || setting.name == "e";
    }
    if (wanted.empty()) return;
    const std::string stem = name.empty() ? call.word : name;
    const int count = ++taken_[stem];
    const std::string prefix = count == 1 ? stem + '.' : fmt::format("{}{}.", stem, count);
    for (const auto& [first, second, spans] : origin_rules) {
      if (given["origin"] == nullptr && std::ranges::contains(wanted, first) &&
          std::ranges::contains(wanted, second)) {
        add_origin(call, *given[shape.settings.front().name], prefix, spans);
      }
    }
    for (const std::string& setting : wanted)
      add_argument(call, setting, language::print_name(prefix + setting));
    draft_.changed = true;
  }

  // A round value in the middle of the input, if that is made of columns alone.
  void add_origin(Node& call, const Node& input, const std::string& prefix, double least_spans) {
    std::vector<double> values;
    try {
      values = model::evaluate(draft_.table, language::print(input), "the input");
    } catch (const Error&) {
      return;
    }
    double low = HUGE_VAL;
    double high = -HUGE_VAL;
    for (std::size_t row = 0; row < values.size(); ++row) {
      if (!draft_.table.selected(row) || !std::isfinite(values[row])) continue;
      low = std::min(low, values[row]);
      high = std::max(high, values[row]);
    }
    if (!(high > low) || std::min(std::abs(low), std::abs(high)) < least_spans * (high - low))
      return;
    const std::string name = language::print_name(prefix + "origin");
    origins_.emplace_back(fmt::format("{} = {}", name, rounded((low + high) / 2, (high - low) / 5)),
                          call.span);
    add_argument(call, "origin", name);
  }

  Draft& draft_;
  std::set<std::string> shadowed_;
  std::set<std::string> multiplied_;
  std::set<std::string> joined_;  ///< To anything but noise.
  std::map<std::string, int> taken_;
  std::vector<std::pair<std::string, Span>> origins_;
};

}  // namespace

void complete_shapes(Draft& draft, Priors& priors) {
  ShapeFiller filler(draft);
  filler.fill_all();
  filler.add_priors(priors);
}

}  // namespace inlier::defaults
