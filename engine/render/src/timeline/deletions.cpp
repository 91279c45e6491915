#include "timeline/deletions.hpp"

#include "base/callbacks.hpp"

namespace fenceline::detail {
namespace {

// As garbage, a deleter is called where native objects are freed: in order, and with the lock let go.
class DeleterAsGarbage final : public seam::Object {
 public:
  explicit DeleterAsGarbage(Deleter deleter) : deleter_(std::move(deleter)) {}
  ~DeleterAsGarbage() override { call_user("a deleter", deleter_); }

 private:
  Deleter deleter_;
};

}  // namespace

void Garbage::free(Lock& lock) {
  if (count_ == 0) return;
  lock.without([&] {
    for (const seam::Object* object : std::span(objects_.data(), count_)) delete object;
  });
  count_ = 0;
}

void Deletions::close(const Held&, RecordingId recording, std::optional<Ticket> ticket) {
  if (ticket) {
    queue_.submit(recording, ticket->value, ticket->queue);
  } else {
    queue_.abandon(recording);
  }
}

void Deletions::retire(const Held& held, Deleter deleter) {
  retire(held, *this, {.object = new DeleterAsGarbage(std::move(deleter))});
  note_creation(held);
}

void Deletions::reclaim(const Held&, Item item, Garbage& garbage) {
  garbage.add(std::unique_ptr<seam::Object>(static_cast<DeleterAsGarbage*>(item.object)));
}

void Deletions::reclaim_some(Lock& lock, SyncPoint completed) {
  records_in_round_ = std::max(records_in_round_, queue_.size());
  Garbage garbage;
  queue_.reclaim(
      completed, [&](Record record) { record.retirer->reclaim(lock, record.item, garbage); }, Garbage::capacity);
  garbage.free(lock);
}

void Deletions::sweep(const Held&, Sweep which) {
  high_water_.note_use(std::exchange(records_in_round_, 0));
  if (which != Sweep::all && !high_water_.is_oversized()) return;
  queue_.shrink();
  high_water_ = {};
}

}  // namespace fenceline::detail
