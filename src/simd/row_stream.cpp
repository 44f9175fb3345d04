#include "simd/row_stream.hpp"

namespace inlier::simd {

RowProgram::RowProgram(Data data, const Rows& rows, std::span<const graph::Expr> outputs,
                       std::size_t feeds, bool differentiable)
    : rows_(rows.count), feeds_(feeds) {
  graph::Graph& graph = outputs.front().graph();
  data.plates = {rows};
  data.streamed = true;
  graph::Outputs wanted;
  std::vector<graph::Addend> addends;
  for (const graph::Expr output : outputs) {
    by_row_.push_back(output.varies(graph::by_row));
    if (by_row_.back()) {
      wanted.rows.push_back({0, output, /*accumulates=*/false});
    } else {
      wanted.values.push_back(output);
    }
    addends.push_back({output, 0, feed(graph, data, feeds + addends.size())});
  }
  values_ = bind(compile(graph, wanted), data, 1);
  graph::Gradient gradient = differentiable ? differentiate(graph, addends) : graph::Gradient();
  std::erase_if(gradient.elements,
                [&](const auto& one) { return one.index >= data.indices.size(); });
  gradient_ = bind(compile(graph, {.gradient = std::move(gradient)}), data, 1);
}

RowStream::RowStream(const RowProgram& program, const Workers& workers)
    : program_(program),
      values_(program.values_, workers),
      derivatives_(program.gradient_, workers),
      length_(program.rows_in(0) + most_lanes),
      tile_feeds_(program.feeds_),
      common_(program.values_.values.size() * length_),
      adjoint_values_(program.by_row_.size() * length_),
      gradient_(program.values_.dimension) {
  std::size_t varying = 0;
  std::size_t common = 0;
  for (const bool by_row : program.by_row_) {
    outputs_.push_back(by_row ? values_.rows_of_tile(varying++) : &common_[length_ * common++]);
    adjoints_.push_back(&adjoint_values_[length_ * adjoints_.size()]);
    tile_feeds_.push_back(adjoints_.back());
  }
}

void RowStream::start(const double* position, std::span<const double* const> feeds) {
  position_ = position;
  feeds_.assign(feeds.begin(), feeds.end());
  values_.begin(position, nullptr);
  for (std::size_t i = 0; i < program_.values_.values.size(); ++i) {
    std::fill_n(&common_[i * length_], length_, values_.value(i)[0]);
  }
}

std::span<const double* const> RowStream::feeds_at(std::size_t tile) {
  for (std::size_t i = 0; i < program_.feeds_; ++i) {
    tile_feeds_[i] = feeds_[i] + tile * longest_tile;
  }
  return tile_feeds_;
}

const double* const* RowStream::load(std::size_t tile) {
  values_.run_tile(tile, feeds_at(tile), position_, nullptr);
  return outputs_.data();
}

void RowStream::begin_gradient() { derivatives_.begin(position_, gradient_.data()); }

void RowStream::pull_back(std::size_t tile) {
  derivatives_.run_tile(tile, feeds_at(tile), position_, gradient_.data());
}

std::span<const double> RowStream::end_gradient() {
  derivatives_.end(gradient_.data());
  return gradient_;
}

}  // namespace inlier::simd
