#pragma once

#include "rewrite/plan.hpp"
#include "rewrite/pointers.hpp"

namespace fenceline::vulkan::rewrite {

// The code that starts a rewritten stage. It finds the draw's record, and reads from it where each moved variable now
// is. That goes into private variables, so it is there before any of the shader's own code runs, in any function.
class RecordReads {
 public:
  RecordReads(Editor& editor, const seam::Program& program, const seam::Stage& stage, const Plan& plan);

  [[nodiscard]] bool moves(Id variable) const { return places_.contains(variable); }
  void emit_prologue();
  // Emits a load of a block's address, a descriptor's first entry of the table, or a vertex index's shift.
  Id place_of(Id variable);
  // Emits a load of the size of a storage block, in bytes.
  Id size_of(Id variable);
  // The private variable that stands in for an attribute.
  [[nodiscard]] Id copy_of(Id variable) const { return places_.at(variable).holder; }

 private:
  struct Place {
    const seam::Variable* variable;
    Role role;
    Id type;
    Id holder;
    Id size_holder = 0;
  };

  [[nodiscard]] bool is_storage(const seam::Variable& variable) const;
  Id read_built_in(BuiltIn built_in);
  Id read_draw_index();
  Id address_of(const PulledAttribute& pulled);
  Id read_pushed_address();
  Id add_to_address(Id address, Id bytes);
  Id read_word(std::uint32_t offset);
  Id find(const Place& place);

  Editor& editor_;
  const seam::Program& program_;
  const seam::Stage& stage_;
  const Plan& plan_;
  std::map<Id, Place> places_;
  Id record_ = 0;  // its address
  std::map<std::uint32_t, Id> units_;
  std::map<std::uint32_t, Id> elements_;  // the address of each pulled stream's
  std::map<BuiltIn, Id> built_ins_;
};

}  // namespace fenceline::vulkan::rewrite
