#pragma once

namespace viewer {

/// The whole program. Returns its exit status: 0; 1 after an error; 2 for wrong usage.
int run(int argc, char** argv);

}  // namespace viewer
