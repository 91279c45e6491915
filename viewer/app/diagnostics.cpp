#include "app/diagnostics.hpp"

#include <iostream>

#include "support/failure.hpp"

namespace viewer {

void report(std::string_view text) { std::cerr << join("engine_viewer: ", text, '\n'); }

fenceline::DeviceDesc Diagnostics::device_desc(const Options& options) {
  return {.adapter = options.device,
          .frames_in_flight = options.controls.frames_in_flight,
          .validate = options.validate,
          .time_passes = true,
          .memory_limit = options.memory_limit,
          .on_message = [this](const fenceline::Message& message) {
            // The call that finds the device lost fails too, and its error ends the program with the same words.
            if (message.kind != fenceline::MessageKind::device_lost) report(message.text);
            if (message.kind == fenceline::MessageKind::validation) ++validation_messages_;
            if (message.kind != fenceline::MessageKind::open_recording) failed_ = true;
          }};
}

bool Diagnostics::attempt(const std::function<void()>& step) {
  try {
    step();
    return true;
  } catch (const std::bad_alloc&) {
    report("there is not enough memory");
  } catch (const std::exception& error) {
    report(error.what());
  }
  failed_ = true;
  return false;
}

}  // namespace viewer
