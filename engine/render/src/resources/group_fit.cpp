#include "resources/group_fit.hpp"

#include "shader/declarations.hpp"

namespace fenceline::detail {
namespace {

using seam::Declaration;

// What an entry would be in a shader that declared just it.
Declaration declaration_of(const seam::Binding& entry, std::uint32_t binding) {
  Declaration held{.binding = binding, .type = entry.type};
  held.with_sampler = entry.type == BindingType::sampled_texture || entry.type == BindingType::sampler;
  if (held.with_sampler) held.compares = entry.sampler.compare.has_value();
  if (entry.texture == nullptr) return held;
  const TextureShape& shape = entry.texture->shape;
  held.texture = shape.type;
  held.multisampled = shape.samples > 1;
  held.integer = format_info(shape.format).integer;
  held.depth = format_info(shape.format).depth;
  return held;
}

bool serves(const Declaration& held, const Declaration& wanted) {
  if (wanted.compares && wanted.compares != held.compares) return false;
  if (wanted.type == BindingType::sampler) return held.with_sampler;
  const bool cubes_as_layers = wanted.texture == TextureType::array &&
                               (held.texture == TextureType::cube || held.texture == TextureType::cube_array);
  return held.type == wanted.type && (held.texture == wanted.texture || cubes_as_layers) &&
         held.multisampled == wanted.multisampled && held.integer == wanted.integer && (held.depth || !wanted.depth);
}

[[gnu::cold]] std::string explain_shape(Resources& resources, GroupHandle group, const Guarded<GroupKind>& state,
                                        const seam::SetLayout& layout, std::uint32_t set, const Declaration& wanted) {
  seam::SetLayout held;
  for (std::size_t place = 0; place < state.bindings.size(); ++place) {
    Declaration entry = declaration_of(state.resolved[place], *state.bindings[place].number);
    if (!held.empty()) entry.count = held.back().count;
    if (!held.empty() && held.back() == entry) {
      ++held.back().count;
    } else {
      held.emplace_back(entry).count = 1;
    }
  }
  return text(describe(layout), " in set ", set, ", but ", resources.describe(group), " holds ", describe(held),
              ", which does not serve binding ", wanted.binding,
              wanted.compares.value_or(false) ? "; a shadow sampler needs Sampler::compare" : "",
              wanted.depth && !wanted.with_sampler ? "; it is compared, so it needs a depth format" : "");
}

}  // namespace

std::string fit(Resources& resources, GroupHandle group, const Guarded<GroupKind>& state, const seam::SetLayout& layout,
                std::uint32_t set, std::vector<seam::Binding>& fitted, std::vector<std::size_t>& places) {
  const std::vector<Binding>& bindings = state.bindings;
  std::size_t place = 0;
  for (const Declaration& wanted : layout) {
    const auto mismatch = [&](const auto& declared, const auto& held, std::string_view unit) {
      return text(declared, unit, " at set ", set, ", binding ", wanted.binding, ", but ", resources.describe(group),
                  " has ", held, unit, " there");
    };
    while (place < bindings.size() && *bindings[place].number < wanted.binding) ++place;
    for (const std::size_t end = place + wanted.count; place < end; ++place) {
      if (place == bindings.size() || *bindings[place].number != wanted.binding ||
          !serves(declaration_of(state.resolved[place], wanted.binding), wanted)) {
        return explain_shape(resources, group, state, layout, set, wanted);
      }
      seam::Binding& entry = fitted.emplace_back(state.resolved[place]);
      if (entry.size < wanted.bytes) return mismatch(wanted.bytes, entry.size, " bytes");
      if (wanted.format != Format::none && entry.texture->shape.format != wanted.format)
        return mismatch(format_info(wanted.format).name, format_info(entry.texture->shape.format).name, "");
      entry.type = wanted.type;
      entry.seen_as = wanted.texture;
      entry.only_fetched = wanted.only_fetched;
      if (wanted.type == BindingType::sampler) entry.texture = nullptr;
      places.push_back(place);
    }
  }
  return {};
}

}  // namespace fenceline::detail
