#pragma once

#include "record/stream.hpp"

namespace fenceline::detail {

// Checks a dispatch, and hands it to the open list. It takes no lock.
Result<> encode_dispatch(Stream& stream, const Dispatch& dispatch, const Call& call);

}  // namespace fenceline::detail
