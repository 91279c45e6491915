// What a script must leave behind: its steps, one after another, in integers on the CPU.
#pragma once

#include "script.hpp"

namespace fenceline::test::ordering {

class Model {
 public:
  explicit Model(Shapes shapes) : shapes_(std::move(shapes)), contents_(first_contents(shapes_)) {}

  void run(const Script& script);
  [[nodiscard]] const Contents& contents() const { return contents_; }

 private:
  // Of the blocks of a buffer, or of a place's first mip.
  [[nodiscard]] std::uint32_t size(const Place& place) const;
  // The index wraps round.
  std::uint32_t& word(const Place& place, std::uint32_t index);
  std::uint32_t gather(const Command& command, const Inputs& inputs, bool wide, std::uint32_t turn, std::uint32_t lane);

  void dispatch(const Command& command);
  void render(const Step& pass);
  void draw(const Command& targets, const Command& command);
  void shade(const Command& targets, const Command& command, std::uint32_t turn, std::uint32_t vertex,
             std::uint32_t instance);
  void copy(const Command& command);

  Shapes shapes_;
  Contents contents_;
};

}  // namespace fenceline::test::ordering
