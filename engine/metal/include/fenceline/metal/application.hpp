// The C++ side of bridge.h. A program that a native shell drives defines start_application.
#pragma once

#include <fenceline/metal.hpp>
#include <variant>

namespace fenceline::metal {

/// A button of the pointer.
enum class Button : std::uint8_t { left, right, middle };

/// A running program. Each member answers the function of bridge.h that has its name, runs inside an autorelease pool,
/// and must not throw. Thread safety: the main thread alone.
class Application {
 public:
  virtual ~Application() = default;

  virtual bool frame(double elapsed_seconds) = 0;
  virtual void resize(Extent pixels, float scale) = 0;
  /// The last call before the destructor. Returns the exit status.
  virtual int shutdown() { return 0; }

  virtual void pointer_moved(float /*x*/, float /*y*/) {}
  virtual void pointer_button(Button /*button*/, bool /*down*/, bool /*shift*/) {}
  virtual void scroll(float /*steps*/) {}
  virtual void key(char32_t /*character*/) {}
  virtual void open_file(const char* /*path*/) {}
};

/// For start_application. Thread safety: a plain value.
struct Launch {
  CA::MetalLayer* layer = nullptr;  ///< for create_surface
  Extent size{};                    ///< of the layer, in pixels
  int argument_count = 0;           ///< at least 1, as for main
  char** arguments = nullptr;
};

/// Yours to define. Returns the program, or an exit status once it has printed why there is none.
std::variant<std::unique_ptr<Application>, int> start_application(const Launch& launch);

}  // namespace fenceline::metal
