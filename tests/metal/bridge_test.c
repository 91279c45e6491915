// Drives the viewer through bridge.h from C, as the Swift shell does, on a layer of the model.
#include <bridge.h>
#include <stdio.h>
#include <stdlib.h>
#include <threads.h>

#include "bridge_probe.h"

#define CHECK(condition) check(condition, #condition, __LINE__)

static void check(bool condition, const char* text, int line) {
  if (condition) return;
  fprintf(stderr, "bridge_test.c:%d: %s is false\n", line, text);
  _Exit(1);
}

static void* layer;

static struct Shown draw(void) {
  CHECK(engine_frame(1.0 / 60));
  return probe_screen(layer);
}

// The scene loads in the background, and until then the picture is black.
static struct Shown draw_until_loaded(void) {
  for (int frame = 0; frame < 20000; ++frame) {
    const struct Shown shown = draw();
    if (shown.picture != 0) return shown;
    thrd_sleep(&(struct timespec){.tv_nsec = 10000000}, NULL);
  }
  check(false, "the scene appears", __LINE__);
  return draw();
}

static void do_nothing_without_a_layer(void) {
  engine_resize(1, 1, 1);
  engine_key('f');
  CHECK(!engine_frame(0));
  CHECK(engine_shutdown() == 0);
  CHECK(!engine_attach_layer(NULL));
  CHECK(engine_shutdown() == 1);
}

static void fail_with_a_status(void) {
  char* wrong[] = {"shell", "--no-such-option", NULL};
  engine_set_arguments(2, wrong);
  CHECK(!engine_attach_layer(layer));
  CHECK(engine_shutdown() == 2);

  char* missing[] = {"shell", "no such file.glb", NULL};
  engine_set_arguments(2, missing);
  CHECK(engine_attach_layer(layer));
  while (engine_frame(0)) thrd_yield();
  CHECK(!engine_frame(0));
  CHECK(engine_shutdown() == 1);
}

static void run_the_viewer(void) {
  char* arguments[] = {"shell", "--no-hud", "--msaa", "1", "--shading", "unlit", "--background", "000000", NULL};
  engine_set_arguments(8, arguments);
  CHECK(engine_attach_layer(layer));
  CHECK(probe_references(layer) > 1);
  CHECK(!engine_attach_layer(layer));

  struct Shown shown = draw_until_loaded();
  CHECK(shown.width == 160 && shown.height == 120);
  CHECK(draw().picture == shown.picture);

  engine_resize(96, 40, 2);
  shown = draw();
  CHECK(shown.width == 96 && shown.height == 40);

  probe_withhold_drawable(layer);
  CHECK(draw().frames == shown.frames);
  engine_resize(0, 0, 2);
  CHECK(draw().frames == shown.frames);
  engine_resize(96, 40, 2);
  CHECK(draw().frames == shown.frames + 1);

  engine_pointer_button(7, true, false);
  engine_pointer_moved(40, 20);
  CHECK(draw().picture == shown.picture);
  engine_pointer_button(0, true, false);
  engine_pointer_moved(50, 20);
  engine_pointer_button(0, false, false);
  const uint64_t orbited = draw().picture;
  CHECK(orbited != shown.picture);
  engine_scroll(2);
  CHECK(draw().picture != orbited);

  engine_open_file(NULL);
  engine_open_file("no such file.glb");  // the scene stays
  draw();
  engine_key(0x1b);
  CHECK(!engine_frame(0));
  CHECK(engine_shutdown() == 0);
}

int main(void) {
  layer = probe_create_layer(160, 120);
  do_nothing_without_a_layer();
  fail_with_a_status();
  run_the_viewer();
  CHECK(probe_references(layer) == 1);
  probe_release(layer);  // the model fails the exit if anything else is alive
  return 0;
}
