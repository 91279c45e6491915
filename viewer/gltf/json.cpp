#include "gltf/json.hpp"

#include <simdjson.h>

#include <bit>
#include <cmath>
#include <limits>

#include "support/text.hpp"

namespace viewer::gltf {

using simdjson::dom::element;

struct JsonTree {
  simdjson::dom::document document;

  [[nodiscard]] Json wrap(element value) const {
    Json json;
    json.tree_ = this;
    json.element_ = std::bit_cast<decltype(json.element_)>(value);
    return json;
  }

  template <class T>
  static T read(const Json& json, std::string_view expected) {
    if (!json) json.reject("is missing");
    T value{};
    if (std::bit_cast<element>(json.element_).get(value)) json.reject("must be ", expected);
    return value;
  }

  /// Values do not carry their place, which only a message needs: it is searched for then.
  bool find(element from, const Json& wanted, std::string& place) const {
    if (wrap(from).element_ == wanted.element_) return true;
    if (simdjson::dom::object object; !from.get(object)) {
      for (const auto [key, value] : object) {
        if (!find(value, wanted, place)) continue;
        place.insert(0, '.' + printable(key));
        return true;
      }
    } else if (simdjson::dom::array array; !from.get(array)) {
      std::size_t index = 0;
      for (const element value : array) {
        if (find(value, wanted, place)) {
          place.insert(0, join('[', index, ']'));
          return true;
        }
        ++index;
      }
    }
    return false;
  }
};

std::shared_ptr<const JsonTree> parse_json(std::string_view text) {
  auto tree = std::make_shared<JsonTree>();
  simdjson::dom::parser parser;
  parser.number_as_string(true);  // `extras` may hold identifiers beyond 64 bits
  switch (const simdjson::error_code error =
              parser.parse_into_document(tree->document, text.data(), text.size()).error()) {
    case simdjson::SUCCESS: return tree;
    case simdjson::DEPTH_ERROR: fail("its JSON is nested deeper than the limit of ", parser.max_depth(), " levels");
    case simdjson::UTF8_ERROR: fail("its JSON is not UTF-8, which glTF requires; save it as UTF-8");
    default: fail("its JSON is cut short or malformed (", simdjson::error_message(error), ")");
  }
}

Json::Json(const JsonTree& tree) : Json(tree.wrap(tree.document.root())) {}

Json Json::operator[](std::string_view key) const {
  if (!*this) return *this;
  element value;
  if (!JsonTree::read<simdjson::dom::object>(*this, "an object")[key].get(value) && !value.is_null()) {
    return tree_->wrap(value);
  }
  Json absent = *this;
  absent.missing_ = key;
  return absent;
}

std::vector<Json> Json::items() const {
  std::vector<Json> items;
  if (!*this) return items;
  const auto array = JsonTree::read<simdjson::dom::array>(*this, "an array");
  items.reserve(array.size());
  for (const element value : array) items.push_back(tree_->wrap(value));
  return items;
}

std::vector<std::pair<std::string_view, Json>> Json::members() const {
  std::vector<std::pair<std::string_view, Json>> members;
  if (!*this) return members;
  for (const auto [key, value] : JsonTree::read<simdjson::dom::object>(*this, "an object")) {
    members.emplace_back(key, tree_->wrap(value));
  }
  return members;
}

std::string_view Json::text() const { return JsonTree::read<std::string_view>(*this, "a string"); }

std::uint64_t Json::integer() const {
  // JSON has one kind of number, so 3.0 and 3e0 are integers too.
  const auto value = JsonTree::read<double>(*this, "a number");
  if (value < 0 || value >= 0x1p53 || value != std::floor(value)) {
    reject("must be a whole number from 0 to 2^53, not ", value);
  }
  return static_cast<std::uint64_t>(value);
}

std::uint32_t Json::index(std::size_t count) const {
  const std::uint64_t value = integer();
  if (value >= count) reject("is ", value, ", which is out of range: the list it refers to has ", count);
  return static_cast<std::uint32_t>(value);
}

float Json::number(float fallback) const {
  if (!*this) return fallback;
  const auto value = JsonTree::read<double>(*this, "a number");
  if (std::abs(value) > std::numeric_limits<float>::max()) reject("is too large for a float");
  return static_cast<float>(value);
}

bool Json::flag() const { return *this && JsonTree::read<bool>(*this, "true or false"); }

void Json::read_numbers(std::span<float> numbers) const {
  const std::vector<Json> values = items();
  if (values.size() != numbers.size()) reject("must have ", numbers.size(), " numbers, not ", values.size());
  for (std::size_t index = 0; index < values.size(); ++index) numbers[index] = values[index].number(0);
}

std::string Json::dump() const { return *this ? simdjson::minify(std::bit_cast<element>(element_)) : std::string(); }

std::string Json::place() const {
  std::string place;
  if (tree_ != nullptr) tree_->find(tree_->document.root(), *this, place);
  if (!missing_.empty()) place += join('.', missing_);
  return place.empty() ? "its JSON" : place.substr(place[0] == '.' ? 1 : 0);
}

}  // namespace viewer::gltf
