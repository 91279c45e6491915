#pragma once

#include "resources/bindings.hpp"

namespace fenceline::detail {

// Makes groups, and makes them again when a buffer that they name moves. The backend fills a group with the lock let
// go, and meanwhile what it names can be destroyed; a hold on the deletion queue keeps that from being freed.
class GroupBuilder {
 public:
  GroupBuilder(Context& context, Relief& relief, const Stores& stores, Resources& resources)
      : context_(context), relief_(relief), stores_(stores), resources_(resources) {}

  // Checks a description, and makes its group, with no owner yet.
  Result<GroupHandle> add(Lock& lock, const Origin& origin, std::span<const Binding> bindings, const Call& call,
                          seam::CommandList* transient_in = nullptr);

  // Points every group that names a buffer at its new storage. It fails, and changes nothing, unless the buffer is
  // alive as it returns. The lock is kept from the first change on.
  Result<> rebuild(Lock& lock, const Turn& turn, BufferHandle buffer, const Storage& to, const Call& call);

 private:
  struct Rebuilt {
    GroupHandle handle;
    NativeGroup* native = nullptr;
  };

  Result<> resolve_all(const Held& held, std::span<const Binding> bindings, Moving moving, const Call& call);
  Result<> check_named_are_alive(const Held& held, const Call& call);
  Result<GroupHandle> try_add(Lock& lock, const Origin& origin, std::span<const Binding> bindings, const Call& call,
                              seam::CommandList* transient_in);
  GroupHandle add_slot(const Held& held, const Origin& origin, std::span<const Binding> bindings, NativeGroup* native);
  Result<> make_rebuilt(Lock& lock, const Turn& turn, BufferHandle buffer, const Call& call);

  Context& context_;
  Relief& relief_;
  const Stores stores_;
  Resources& resources_;
  // These belong to whoever has the turn.
  std::vector<seam::Binding> resolved_;
  std::vector<NamedResource> named_;
  std::vector<Rebuilt> rebuilt_;
};

}  // namespace fenceline::detail
