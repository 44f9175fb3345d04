#include "conversions.hpp"

#include "store/verdict_json.hpp"

namespace inlier::python {
namespace {

template <typename Number, typename Stored>
nb::object owning_array(std::vector<Stored> values) {
  auto held = std::make_unique<std::vector<Stored>>(std::move(values));
  const nb::capsule owner(held.get(), [](void* pointer) noexcept {
    std::default_delete<std::vector<Stored>>()(static_cast<std::vector<Stored>*>(pointer));
  });
  std::vector<Stored>& all = *held.release();
  return nb::ndarray<nb::numpy, Number>(all.data(), {all.size()}, owner).cast();
}

}  // namespace

nb::object view_of(std::span<const double> values, nb::handle owner) {
  return nb::ndarray<nb::numpy, const double>(values.data(), {values.size()}, owner).cast();
}

nb::object array_of(std::vector<double> values) { return owning_array<double>(std::move(values)); }

nb::object mask_of(const std::vector<bool>& values) {
  return owning_array<bool>(std::vector<std::uint8_t>(values.begin(), values.end()));
}

nb::str text_of(std::string_view text) {
  const std::span bytes(text);
  return nb::steal<nb::str>(PyUnicode_DecodeUTF8(bytes.data(), std::ssize(bytes), "replace"));
}

nb::str verdict_to_json(const Verdict& verdict) {
  return text_of(store::text_of(store::verdict_to_json(verdict)));
}

}  // namespace inlier::python
