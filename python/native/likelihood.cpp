#include "likelihood.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "support/text.hpp"

namespace inlier::python {
namespace {

/// The numbers of a contiguous array of float64.
class Numbers {
 public:
  explicit Numbers(const nb::object& array) {
    if (PyObject_GetBuffer(array.ptr(), &buffer_, PyBUF_SIMPLE) != 0) throw nb::python_error();
  }
  Numbers(const Numbers&) = delete;
  Numbers& operator=(const Numbers&) = delete;
  ~Numbers() { PyBuffer_Release(&buffer_); }

  std::span<double> operator*() const {
    return {static_cast<double*>(buffer_.buf),
            static_cast<std::size_t>(buffer_.len) / sizeof(double)};
  }

 private:
  Py_buffer buffer_{};
};

class Numpy {
 public:
  // A new one each time, since the function may keep it or change it.
  [[nodiscard]] nb::object array(std::span<const double> values) const {
    nb::object made = empty_(values.size());
    std::ranges::copy(values, (*Numbers(made)).begin());
    return made;
  }

  void take(nb::handle returned, std::span<double> values, std::string_view what) const {
    if (returned.is_none()) throw Error(fmt::format("{} is None", what));
    const Numbers given(contiguous_(returned, "float64"));
    if ((*given).size() != values.size()) {
      throw Error(fmt::format("{} has {}, and should have {}", what,
                              counted((*given).size(), "number"), values.size()));
    }
    std::ranges::copy(*given, values.begin());
  }

  [[nodiscard]] double log_likelihood(nb::handle returned) const {
    if (nb::isinstance<nb::float_>(returned)) return nb::cast<double>(returned);
    double value = 0;
    take(returned, {&value, 1}, "the log-likelihood of a point");
    return value;
  }

 private:
  nb::module_ numpy_ = nb::module_::import_("numpy");
  nb::object empty_ = numpy_.attr("empty");
  nb::object contiguous_ = numpy_.attr("ascontiguousarray");
};

}  // namespace

Likelihood python_likelihood(nb::handle value, nb::handle with_gradient, bool batch) {
  const Numpy numpy;
  Likelihood likelihood;
  if (batch) {
    likelihood.of_batch = [=](std::span<const double> points, std::span<double> values) {
      numpy.take(value(numpy.array(points).attr("reshape")(values.size(), -1)), values,
                 "the log-likelihood of a batch");
    };
  } else {
    likelihood.log_likelihood = [=](std::span<const double> point) {
      return numpy.log_likelihood(value(numpy.array(point)));
    };
  }
  if (with_gradient.is_none()) return likelihood;
  likelihood.with_gradient = [=](std::span<const double> point, std::span<double> gradient) {
    const nb::object pair = with_gradient(numpy.array(point));
    numpy.take(pair[1], gradient, "the gradient");
    return numpy.log_likelihood(pair[0]);
  };
  return likelihood;
}

Likelihood native_likelihood(std::uintptr_t address, const std::string& arguments) {
  // On x86-64 and AArch64, integers and pointers are passed alike, and spare ones are ignored.
  using Word = std::uintptr_t;
  const auto function = std::bit_cast<double (*)(Word, Word, Word)>(address);
  const auto call = [=](std::span<const double> point, std::span<double> gradient) {
    std::array<Word, 3> words{};
    for (std::size_t i = 0; i < arguments.size(); ++i) {
      const double* pointer = arguments[i] == 'p' ? point.data() : gradient.data();
      words.at(i) = arguments[i] == 'n' ? point.size() : std::bit_cast<Word>(pointer);
    }
    return function(words[0], words[1], words[2]);
  };
  if (!arguments.contains('g')) return {[=](auto point) { return call(point, {}); }};
  return {[=](std::span<const double> point) {
            thread_local std::vector<double> unwanted;
            unwanted.assign(point.size(), 0);
            return call(point, unwanted);
          },
          call};
}

}  // namespace inlier::python
