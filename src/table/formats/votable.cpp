// VOTable: finds the chosen table's fields and rows among the elements.
#include <fmt/format.h>

#include <algorithm>

#include "inlier/error.hpp"
#include "support/text.hpp"
#include "table/formats/containers.hpp"
#include "table/formats/parts.hpp"
#include "table/formats/votable_cells.hpp"
#include "table/formats/xml.hpp"

namespace inlier::table {
namespace {

class VoReader {
 public:
  VoReader(std::string source, const ReadOptions& options)
      : source_(std::move(source)), options_(options) {}

  void open(const Element& element) {
    const std::string_view name = element.name;
    if (name == "TABLE") {
      open_table(element);
    } else if (name == "INFO" && element["name"] == "QUERY_STATUS") {
      if (status_.empty() || status_ == "OK") status_ = element["value"];
    } else if (stage_ == Stage::fields) {
      open_among_fields(element);
    } else if (stage_ == Stage::rows) {
      open_among_rows(element);
    }
  }

  void text(std::string_view piece) {
    if (stream_) stream_->add(piece);
    if (in_cell_) append_text(cell_, piece, source_);
  }

  void close(std::string_view name) {
    if (name == "FIELD") in_field_ = false;
    if (name == "TABLE" && stage_ != Stage::done) {
      stage_ = assembly_ && assembly_->rows() > 0 ? Stage::done : Stage::searching;
      stream_.reset();
      in_cell_ = false;
    }
    if (stage_ != Stage::rows) return;
    if (name == "TD") {
      close_cell();
    } else if (name == "TR") {
      close_row();
    } else if (name == "STREAM" && stream_) {
      stream_->finish();
      stream_.reset();
    }
  }

  Table finish() && {
    if (stage_ != Stage::done || !assembly_) {
      if (!options_.hdu.empty()) refuse_choice(source_, "--hdu", options_.hdu, titles_);
      throw Error(source_ + (status_ == "ERROR" ? " has no rows: it reports that the query failed"
                                                : " has no rows of data"));
    }
    if (column_ > 0) throw Error(source_ + " is damaged: it has cells outside any row");
    if (titles_.size() > 1 && options_.hdu.empty()) {
      assembly_->note(note_on_other_parts(source_, "--hdu", chosen_, titles_));
    }
    if (status_ == "OVERFLOW") {
      assembly_->note(source_ + " reports that the query found more rows than it holds.");
    }
    return std::move(*assembly_).finish(Workers(options_.threads));
  }

 private:
  enum class Stage : std::uint8_t { searching, fields, rows, done };

  void open_table(const Element& element) {
    const std::string_view name = element["name"].empty() ? element["ID"] : element["name"];
    titles_.push_back(part_title(titles_.size() + 1, name));
    if (stage_ != Stage::searching) return;
    if (!options_.hdu.empty() && !is_chosen(options_.hdu, name, titles_.size())) return;
    stage_ = Stage::fields;
    chosen_ = titles_.back();
    heading_ = {.origin = {"VOTable", "table " + chosen_}};
    fields_.clear();
    arrays_.clear();
    assembly_.reset();
    column_ = 0;
  }

  void open_among_fields(const Element& element) {
    if (element.name == "FIELD") {
      const std::string name(element["name"].empty() ? element["ID"] : element["name"]);
      const std::optional<VoField> field = VoField::of(element["datatype"], element["arraysize"]);
      if (!field) {
        throw Error(fmt::format("{}: the datatype or arraysize of {} is not one of VOTable's",
                                source_, in_quotes(name)));
      }
      fields_.push_back(*field);
      check_column_count(fields_.size(), source_);
      in_field_ = field->is_scalar();
      if (in_field_) heading_.fields.push_back({name, std::string(element["unit"])});
      if (!in_field_) arrays_.push_back(name);
    } else if (element.name == "VALUES" && in_field_ && !heading_.fields.empty()) {
      heading_.fields.back().null = fields_.back().plain(element["null"]);
    } else if (element.name == "DATA") {
      if (!arrays_.empty()) heading_.notes.push_back(note_on_arrays(source_, arrays_));
      Assembly& assembly = assembly_.emplace(std::move(heading_), source_, options_);
      std::size_t next = 0;
      for (VoField& field : fields_) {
        if (field.is_scalar()) field.cells = assembly.builder(next++);
      }
      stage_ = Stage::rows;
    }
  }

  void open_among_rows(const Element& element) {
    if (element.name == "TD") {
      in_cell_ = column_ < fields_.size() && fields_[column_].cells != nullptr;
      cell_.clear();
    } else if (element.name == "BINARY" || element.name == "BINARY2" || element.name == "FITS") {
      serialization_ = element.name;
    } else if (element.name == "STREAM" && assembly_) {
      if (serialization_ == "FITS" || element["encoding"] != "base64" || !element["href"].empty()) {
        throw Error(source_ +
                    " keeps its rows in another file or as FITS. Save it with TABLEDATA, "
                    "BINARY or BINARY2, or give that file.");
      }
      stream_.emplace(fields_, serialization_ == "BINARY2", *assembly_, source_);
    }
  }

  void close_cell() {
    if (column_ < fields_.size() && fields_[column_].cells != nullptr) {
      std::ranges::replace(cell_, '\n', ' ');
      fields_[column_].cells->add(fields_[column_].plain(cell_));
    }
    in_cell_ = false;
    ++column_;
  }

  void close_row() {
    if (!assembly_) return;
    if (column_ != fields_.size()) {
      throw Error(fmt::format("{}, row {}: {} where the table has {}", source_,
                              assembly_->rows() + 1, counted(column_, "cell"),
                              counted(fields_.size(), "column")));
    }
    assembly_->count_rows(1);
    column_ = 0;
  }

  std::string source_;
  const ReadOptions& options_;
  Stage stage_ = Stage::searching;
  std::vector<std::string> titles_;
  std::string chosen_;
  std::string status_;
  Heading heading_;
  std::vector<VoField> fields_;
  std::vector<std::string> arrays_;
  bool in_field_ = false;
  std::optional<Assembly> assembly_;
  std::string serialization_;
  std::optional<VoStream> stream_;
  std::size_t column_ = 0;
  bool in_cell_ = false;
  std::string cell_;
};

}  // namespace

Table read_votable(Input& input, const ReadOptions& options) {
  VoReader reader(input.source(), options);
  read_xml(input,
           {std::bind_front(&VoReader::open, &reader), std::bind_front(&VoReader::close, &reader),
            std::bind_front(&VoReader::text, &reader)},
           !options.encoding.empty());
  return std::move(reader).finish();
}

}  // namespace inlier::table
