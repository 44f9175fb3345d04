#include "table/text/body.hpp"

#include <fmt/format.h>

#include <deque>

#include "inlier/error.hpp"
#include "support/text.hpp"
#include "table/text/chunk.hpp"

namespace inlier::table {
namespace {

// Up to here, threads would cost more than they save.
constexpr std::size_t blocks_read_alone = 4;

// Joins chunks in the order of the file.
class Collector {
 public:
  Collector(Assembly& assembly, std::string source, const Layout& layout)
      : assembly_(assembly),
        source_(std::move(source)),
        layout_(layout),
        line_(layout.first_line + 1) {}

  void add(Chunk& chunk) {
    bytes_ += chunk.block.text.size();
    // It was parsed in the hope that it began with a row.
    if (!unfinished_.empty()) {
      chunk.block.text.insert(0, unfinished_);
      chunk.parse();
    }
    const Chunk::Result& result = chunk.result();
    const std::size_t next = line_ + result.lines;
    if (chunk.block.overlong) refuse_long_line(source_, line_);
    if (!result.fault.empty()) {
      const std::string& limit = layout_.limit_met;
      throw Error(
          fmt::format("{}, line {}{}{}", source_, next, result.fault,
                      limit.empty() ? "" : " The file has no rows of numbers" + limit + "."));
    }
    if (result.has_nul) refuse_nul(source_, next);
    chunk.hand_over(assembly_);
    for (const Chunk::Run& run : result.runs) assembly_.count_rows(run.rows, line_ + run.line);
    commented_rows_.add(line_ + result.commented_rows.first, result.commented_rows.count);
    repeated_headers_.add(line_ + result.repeated_headers.first, result.repeated_headers.count);
    joined_rows_.add(line_ + result.joined_rows.first, result.joined_rows.count);
    if (result.footer.count > 0) {
      assembly_.note(fmt::format(
          "{} at the end of {} did not look like data and {} passed over, from line {}: {}.",
          counted(result.footer.count, "line"), source_, result.footer.count == 1 ? "was" : "were",
          line_ + result.footer.first, in_quotes(result.footer_text)));
    }
    unfinished_ = result.unfinished;
    line_ = next;
  }

  // Room that stays unused is never touched, and costs nothing.
  void reserve_for(std::uint64_t size) {
    const double share = static_cast<double>(bytes_) / static_cast<double>(size);
    assembly_.reserve(
        static_cast<std::size_t>(1.1 * static_cast<double>(assembly_.rows()) / share));
  }

  void write_notes() {
    if (commented_rows_.count > 0) {
      assembly_.note(fmt::format(
          "{} that could be data, first at line {} of {}, began with # and so counted as comments.",
          counted(commented_rows_.count, "line"), commented_rows_.first, source_));
    }
    if (joined_rows_.count > 0) {
      assembly_.note(
          fmt::format("In {} of {}, first at line {}, a quoted cell takes in a line that "
                      "looks like a row. Is a quote astray?",
                      counted(joined_rows_.count, "row"), source_, joined_rows_.first));
    }
    if (repeated_headers_.count > 0) {
      assembly_.note(
          fmt::format("The header of {} comes again {}, first at line {}. The rows "
                      "below it were read as part of the same table.",
                      source_, counted(repeated_headers_.count, "time"), repeated_headers_.first));
    }
  }

 private:
  Assembly& assembly_;
  std::string source_;
  const Layout& layout_;
  std::size_t line_;
  std::uint64_t bytes_ = 0;
  std::string unfinished_;
  Chunk::PassedOver commented_rows_;
  Chunk::PassedOver repeated_headers_;
  Chunk::PassedOver joined_rows_;
};

}  // namespace

Table read_body(Input& input, const Head& head, const Layout& layout, const ReadOptions& options,
                std::uint64_t size) {
  Assembly assembly(layout.heading, input.source(), options);
  input.skip(input.peek(head.offset(layout.first_line)).size());
  Blocks blocks(input);
  Collector collector(assembly, input.source(), layout);
  const Workers workers(options.threads);
  std::deque<Chunk> chunks;
  Chunk& first = chunks.emplace_back(layout, assembly);
  for (std::size_t i = 0; i < blocks_read_alone && blocks.next(first.block); ++i) {
    first.parse();
    collector.add(first);
  }
  if (!first.block.last) {
    if (size > 0) collector.reserve_for(size);
    while (chunks.size() < workers.slots()) chunks.emplace_back(layout, assembly);
    workers.pipeline(
        chunks.size(), [&](std::size_t slot) { return blocks.next(chunks[slot].block); },
        [&](std::size_t slot) { chunks[slot].parse(); },
        [&](std::size_t slot) { collector.add(chunks[slot]); });
  }
  collector.write_notes();
  return std::move(assembly).finish(workers);
}

}  // namespace inlier::table
