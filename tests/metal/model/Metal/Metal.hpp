// The model's stand-in for the part of metal-cpp's Metal that the backend uses. See ../model.hpp.
#pragma once

#include "descriptors.hpp"
#include "objects.hpp"

#ifdef MTL_PRIVATE_IMPLEMENTATION
// As with metal-cpp, a program links only if exactly one of its files defines the macro.
NS::String* const MTL::CommonCounterSetTimestamp =
    fenceline::model::timestamp_name();  // NOLINT(misc-definitions-in-headers)
#endif
