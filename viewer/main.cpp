#include "shell/run.hpp"

int main(int argc, char** argv) { return viewer::run(argc, argv); }
