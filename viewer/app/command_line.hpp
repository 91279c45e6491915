#pragma once

#include <variant>

#include "app/options.hpp"

namespace viewer {

/// The options; or the exit status, once help or a mistake has been printed.
std::variant<Options, int> parse_command_line(int argc, char** argv);

}  // namespace viewer
