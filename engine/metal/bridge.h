// All that a native shell, in Swift or any language that calls C, needs to drive a Fenceline program on Metal. The
// program is whichever one is linked in: see <fenceline/metal/application.hpp>.
//
// Thread safety: call everything from the main thread. With no layer attached, events and frames do nothing.
#ifndef FENCELINE_BRIDGE_H
#define FENCELINE_BRIDGE_H

#include <stdbool.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/// Sets the command line for the next engine_attach_layer, and must last until then.
void engine_set_arguments(int count, char** arguments);

/// Starts the program on a CAMetalLayer. The caller keeps its own reference; the engine takes another, until
/// engine_shutdown. Returns false if the program did not start, or another is running; the cause has been printed.
bool engine_attach_layer(void* layer);

/// Draws a frame, `dt` seconds after the last. Returns false once the program has quit or failed.
bool engine_frame(double dt);

/// Waits for the GPU, frees everything and lets go of the layer. Returns the exit status for the process.
int engine_shutdown(void);

/// Gives the layer's size in pixels, and its contentsScale. Until the first call, its drawableSize stands.
void engine_resize(uint32_t width, uint32_t height, double scale);

/// In pixels, from the top left.
void engine_pointer_moved(double x, double y);
/// The buttons are 0 for left, 1 for right and 2 for middle; others are ignored.
void engine_pointer_button(int button, bool down, bool shift);
/// Steps of a wheel; positive ones are away from the user.
void engine_scroll(double steps);
/// The Unicode character that a key types.
void engine_key(uint32_t character);
/// A file that was dropped on the window, in UTF-8.
void engine_open_file(const char* path);

#ifdef __cplusplus
}
#endif

#endif
