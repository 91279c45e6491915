#include "scene/camera.hpp"

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>
#include <glm/matrix.hpp>
#include <glm/trigonometric.hpp>
#include <numbers>

namespace viewer {

namespace {

constexpr float half_turn = std::numbers::pi_v<float>;

}  // namespace

Camera::Camera(float fov_degrees) : half_height_(std::tan(glm::radians(fov_degrees) / 2)) { reset_direction(); }

void Camera::reset_direction() {
  yaw_ = glm::radians(28.0F);
  pitch_ = glm::radians(20.0F);
}

void Camera::look(glm::vec3 eye, glm::vec3 target) {
  const glm::vec3 back = eye - target;
  target_ = target;
  distance_ = std::hypot(back.x, back.y, back.z);
  yaw_ = std::atan2(back.x, back.z);
  pitch_ = std::atan2(back.y, std::hypot(back.x, back.z));
}

void Camera::frame(const Bounds& bounds, float aspect) {
  target_ = bounds.center();
  const glm::vec3 half_size = bounds.empty() ? glm::vec3(1) : bounds.high - target_;
  const glm::vec2 half_view = glm::vec2(aspect, 1) * half_height_ * 0.92F;  // leaves a margin
  distance_ = bounds.radius();
  for (int corner = 0; corner < 8; ++corner) {
    const glm::vec3 seen = glm::mix(-half_size, half_size, glm::bvec3(corner & 1, corner & 2, corner & 4)) * axes();
    distance_ = std::max(distance_, seen.z + std::max(std::abs(seen.x) / half_view.x, std::abs(seen.y) / half_view.y));
  }
}

void Camera::orbit(glm::vec2 drag) {
  yaw_ -= drag.x * half_turn;
  pitch_ = std::clamp(pitch_ + drag.y * half_turn, -half_turn / 2, half_turn / 2);
}

void Camera::pan(glm::vec2 drag) { target_ += axes() * glm::vec3(-drag.x, drag.y, 0) * (2 * half_height_ * distance_); }

void Camera::zoom(float steps) { distance_ = std::clamp(distance_ * std::pow(0.88F, steps), 1e-15F, 1e15F); }

glm::mat3 Camera::axes() const {
  const glm::vec3 back(std::sin(yaw_) * std::cos(pitch_), std::sin(pitch_), std::cos(yaw_) * std::cos(pitch_));
  const glm::vec3 right(std::cos(yaw_), 0, -std::sin(yaw_));
  return {right, glm::cross(back, right), back};
}

glm::mat4 Camera::clip_from_world(float aspect) const {
  glm::mat4 view(glm::transpose(axes()));
  view[3] = glm::vec4(-eye() * axes(), 1);
  glm::mat4 projection(0);
  projection[0][0] = 1 / (half_height_ * aspect);
  projection[1][1] = 1 / half_height_;
  projection[2][3] = -1;
  projection[3][2] = distance_ / 1000;  // the near plane
  return projection * view;
}

glm::mat3 Camera::ray_from_clip(float aspect) const {
  const glm::mat3 turn = axes();
  return {turn[0] * half_height_ * aspect, turn[1] * half_height_, -turn[2]};
}

}  // namespace viewer
