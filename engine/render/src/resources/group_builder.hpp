#pragma once

#include "resources/bindings.hpp"

namespace fenceline::detail {

// One set of a draw or dispatch.
struct FormRequest {
  GroupHandle group;
  PipelineHandle pipeline;
  const PipelineForm& form;
  std::uint32_t set;
  seam::CommandList* list;  // that it is recorded in
};

// Makes groups, and their forms. The backend hears of a group only when a draw or dispatch needs a form of it, since
// only then is it known which of its entries are used, and how.
class GroupBuilder {
 public:
  GroupBuilder(Context& context, Relief& relief, const Stores& stores, Resources& resources)
      : context_(context), relief_(relief), stores_(stores), resources_(resources) {}

  // Checks a description, and makes its group, with no owner yet.
  Result<GroupHandle> add(Lock& lock, const Origin& origin, std::span<const Binding> bindings, const Call& call,
                          seam::CommandList* transient_in = nullptr);

  // Checks that a group fits, and makes its form. The caller's open recording keeps that, and all that it names, from
  // being freed. The second asks for no relief, for a caller that can do without.
  Result<const GroupForm*> add_form(Lock& lock, const FormRequest& request, const Call& call);
  Result<const GroupForm*> try_add_form(Lock& lock, const FormRequest& request, const Call& call);

  // Points every group that names a buffer at its new storage; or fails, and changes nothing. The turn shows that no
  // form is being made from the old one.
  Result<> follow_move(const Held& held, const Turn& turn, BufferHandle buffer, const Storage& to, const Call& call);

 private:
  Result<> resolve_all(const Held& held, std::span<const Binding> bindings, Moving moving, const Call& call);
  GroupHandle add_slot(const Held& held, const Origin& origin, std::span<const Binding> bindings,
                       seam::CommandList* transient_in);
  void retire_forms(const Held& held, GroupHandle group);
  void watch(GroupForm& form, const Guarded<GroupKind>& state) const;
  void rank_blocks(GroupForm& form, const Guarded<GroupKind>& state) const;

  Context& context_;
  Relief& relief_;
  const Stores stores_;
  Resources& resources_;
  // These are used while the lock is kept,
  std::vector<seam::Binding> resolved_;
  std::vector<NamedResource> named_;
  // and these by whoever has the turn.
  std::vector<seam::Binding> fitted_;
  std::vector<std::size_t> places_;
};

}  // namespace fenceline::detail
