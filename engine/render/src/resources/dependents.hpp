#pragma once

#include <fenceline/render/handles.hpp>

namespace fenceline::detail {

// The groups that name a resource, as an intrusive list. The links are paid for when a group is made, so that a draw
// checks one handle and not every binding.
class Dependents {
 public:
  // It belongs to the group, and stays in place while it is in a list.
  class Link {
   public:
    void leave() const {
      if (link_to_this_ == nullptr) return;  // its entry names no resource
      *link_to_this_ = next_;
      if (next_ != nullptr) next_->link_to_this_ = link_to_this_;
    }

   private:
    friend class Dependents;
    GroupHandle group_;
    Link* next_ = nullptr;
    Link** link_to_this_ = nullptr;
  };

  void add(Link& link, GroupHandle group) {
    link.group_ = group;
    link.next_ = first_;
    link.link_to_this_ = &first_;
    if (first_ != nullptr) first_->link_to_this_ = &link.next_;
    first_ = &link;
  }

  // Null if there is none.
  [[nodiscard]] GroupHandle first() const { return first_ != nullptr ? first_->group_ : GroupHandle(); }

  // Visits each group once, though it may name the resource several times.
  template <class Visit>
  void for_each(Visit visit) const {
    for (const Link* link = first_; link != nullptr; link = link->next_) {
      if (link->next_ == nullptr || link->next_->group_ != link->group_) visit(link->group_);
    }
  }

 private:
  Link* first_ = nullptr;
};

}  // namespace fenceline::detail
