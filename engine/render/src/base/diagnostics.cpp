#include "base/diagnostics.hpp"

namespace fenceline::detail {

std::string describe(Where where) {
  const std::string_view path = where.file_name();
  return text(path.substr(path.find_last_of("/\\") + 1), ":", where.line());
}

std::string named(std::string_view kind, std::string_view name) {
  return name.empty() ? text("an unnamed ", kind) : text(kind, " \"", name, "\"");
}

std::string describe(Extent size) {
  return text(size.width, "x", size.height, size.depth == 1 ? "" : text("x", size.depth));
}

std::string describe(Usage usage) {
  std::string list;
  unsigned bit = 1;
  for (const char* name :
       {"::vertex", "::index", "::uniform", "::indirect", "::storage", "::sampled", "::target", "(128)"}) {
    if (has(usage, Usage(bit))) list += text(list.empty() ? "" : " | ", "Usage", name);
    bit *= 2;
  }
  return list.empty() ? "Usage::none" : list;
}

Error make_misuse(const Call& call, std::string_view problem) {
  const std::string place = call.where.line() == 0 ? "" : text(" (", describe(call.where), ")");
  return {ErrorCode::misuse, text(call.function, place, ": ", problem)};
}

}  // namespace fenceline::detail
