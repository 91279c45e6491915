#pragma once

#include <numeric>

#include <bit>

#include "resources/group_builder.hpp"

namespace fenceline::detail {

// A buffer that the GPU will write, and Buffers::resize_count from before its storage was looked up.
struct BufferWrite {
  BufferHandle buffer;
  std::uint64_t resize_count;
};

// The two ends of a resize. The first lasts for as long as any recording that was open during it.
struct StorageMove {
  const Storage* from;
  const Storage* to;
};

// Makes buffers, and moves them behind their handles. What they hold is the business of transfer/.
class Buffers {
 public:
  Buffers(Context& context, const Stores& stores, Resources& resources, GroupBuilder& groups)
      : context_(context), stores_(stores), resources_(resources), groups_(groups) {}

  // Vertices at a multiple of their stride can be reached with a first-vertex, and so without a bind. Mere bytes or
  // numbers get a multiple of every usual stride that divides their size.
  static std::uint32_t alignment_for(const BufferDesc& desc) {
    constexpr std::uint32_t granule = RangeAllocator::granule;
    if (has(desc.usage, Usage::uniform | Usage::storage)) return binding_alignment;
    if (!has(desc.usage, Usage::vertex) || desc.data.empty() || desc.data.stride() > 256) return granule;
    const auto with_granule = [](std::size_t stride) {  // their least common multiple
      return static_cast<std::uint32_t>(stride * (granule >> std::countr_zero(stride | granule)));
    };
    if (desc.data.stride() > 4) return with_granule(desc.data.stride());
    constexpr std::size_t usual_strides = 64 * 3 * 5;
    const std::size_t with_rarer = std::gcd(desc.data.size(), usual_strides * 3 * 7 * 11);
    return with_granule(with_rarer <= desc.data.size() / 16 ? with_rarer : std::gcd(with_rarer, usual_strides));
  }

  static Result<> check_usage(std::string_view name, Usage usage, const Call& call);
  // The request for a buffer of the user's.
  [[nodiscard]] StorageRequest request_for(const BufferDesc& desc) const {
    StorageRequest request{pool_for(desc.usage), desc.name, desc.size != 0 ? desc.size : desc.data.size(),
                           alignment_for(desc)};
    if (request.pool == PoolId::mesh && !has(desc.usage, Usage::storage)) request.largest_pooled = largest_pooled_mesh_;
    if (!context_.desc().pooling) request.largest_pooled = StorageRequest::never_pooled;
    return request;
  }

  // Checks a description, and makes its buffer, with no data and no owner yet.
  [[gnu::always_inline]] Result<BufferHandle> add(Lock& lock, const BufferDesc& desc, const Call& call) {
    const StorageRequest request = request_for(desc);
    if (!is_some_of(desc.usage, buffer_usages) || !is_allowed_size(request.size) || desc.data.size() > request.size)
        [[unlikely]]
      return explain(desc, request.size, call);
    return add(lock, request, desc.usage, {desc.name, call.where});
  }

  // Makes a buffer of any size.
  [[gnu::always_inline]] Result<BufferHandle> add(Lock& lock, const StorageRequest& request, Usage usage,
                                                  const Origin& origin) {
    FENCELINE_TRY(context_.check_not_lost(lock));
    if (request.is_pooled() && !resources_.of<BufferKind>().full(lock)) [[likely]] {
      // Apart from the slow way, so that the storage stays in registers until it is in its slot.
      if (const Storage storage = stores_.allocator.allocate_in_current_block(lock, request)) [[likely]]
        return add_slot(lock, storage, request.alignment, usage, origin);
    }
    return add_slowly(lock, request, usage, origin);
  }

  // Gives a buffer, and the groups that name it, new storage. `carry_over` is called with the lock kept since the
  // switch, and before the old storage is retired, so that a recording which it opens holds that back.
  using CarryOver = std::function<void(const Held&, const StorageMove&)>;
  Result<> resize(Lock& lock, BufferHandle buffer, std::uint64_t size, const Call& call, const CarryOver& carry_over);

  [[nodiscard]] std::uint64_t resize_count() const { return resize_count_.load(std::memory_order_acquire); }
  // Fails if any of the writes goes to storage that a resize has since replaced.
  Result<> check_no_lost_writes(const Held& held, std::span<const BufferWrite> writes, Where recorded_at);

 private:
  [[gnu::always_inline]] BufferHandle add_slot(const Held& held, const Storage& storage, std::uint32_t alignment,
                                               Usage usage, const Origin& origin) {
    const BufferHandle buffer =
        resources_.of<BufferKind>().add(held, origin, [&](const Shared<BufferKind>& place, auto&) {
          return Shared<BufferKind>{
              .storage = &place.first_storage, .usage = usage, .alignment = alignment, .first_storage = storage};
        });
    if (!has(usage, Usage::storage) && Geometry::can_describe(storage))
      resources_.ready_buffers().add(held, buffer, Geometry::of(storage, usage));
    return buffer;
  }
  Result<BufferHandle> add_slowly(Lock& lock, const StorageRequest& request, Usage usage, const Origin& origin);

  static PoolId pool_for(Usage usage) { return has(usage, Usage::uniform) ? PoolId::uniform : PoolId::mesh; }

  [[nodiscard]] bool is_allowed_size(std::uint64_t size) const {
    return size > 0 && size <= context_.info().limits.buffer_bytes;
  }
  [[nodiscard]] Result<> check_size(std::string_view name, std::uint64_t size, const Call& call) const;
  [[nodiscard, gnu::cold]] Error explain(const BufferDesc& desc, std::uint64_t size, const Call& call) const;
  Result<> move(Lock& lock, BufferHandle buffer, const Storage& to, const Call& call, const CarryOver& carry_over);

  Context& context_;
  const Stores stores_;
  Resources& resources_;
  GroupBuilder& groups_;
  const std::uint64_t largest_pooled_mesh_ = std::max(context_.within_limit(16 * mebibyte, 64), mebibyte);
  std::string spare_name_;  // so that a resize does not allocate
  alignas(64) std::atomic<std::uint64_t> resize_count_ = 0;
};

}  // namespace fenceline::detail
