#pragma once

#include <glm/mat4x4.hpp>

#include "scene/scene.hpp"

namespace viewer {

/// Orbits a target, with +Y up. Movements are in view heights, so they feel the same at any size and scale.
class Camera {
 public:
  explicit Camera(float fov_degrees);

  void look(glm::vec3 eye, glm::vec3 target);
  /// Turns to the usual three-quarter view.
  void reset_direction();
  /// Keeps the direction, and moves so that a box just fits.
  void frame(const Bounds& bounds, float aspect);
  void orbit(glm::vec2 drag);
  /// What is at the target's depth follows the pointer.
  void pan(glm::vec2 drag);
  /// Steps of a mouse wheel; positive ones move closer.
  void zoom(float steps);

  [[nodiscard]] glm::vec3 eye() const { return target_ + distance_ * axes()[2]; }
  [[nodiscard]] glm::vec3 target() const { return target_; }
  /// With reversed depth, and no far plane.
  [[nodiscard]] glm::mat4 clip_from_world(float aspect) const;
  /// Takes (x, y, 1) in clip space to the direction of that pixel.
  [[nodiscard]] glm::mat3 ray_from_clip(float aspect) const;

 private:
  /// Right, up and back.
  [[nodiscard]] glm::mat3 axes() const;

  float half_height_;  ///< of the view, at a distance of 1
  glm::vec3 target_{0};
  float distance_ = 1;
  float yaw_ = 0;
  float pitch_ = 0;
};

}  // namespace viewer
