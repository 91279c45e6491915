#include <gmock/gmock.h>

#include <fenceline/lifetime.hpp>
#include <set>

namespace fenceline {
namespace {

TEST(UniqueHandle, DeletesEachHandleOnce) {
  std::vector<int> deleted;
  struct Note {
    void operator()(int handle) const { deleted->push_back(handle); }
    std::vector<int>* deleted;
  };
  {
    unique_handle<int, Note> first(1, {&deleted});
    unique_handle<int, Note> second(2, {&deleted});
    unique_handle<int, Note> released(3, {&deleted});
    const unique_handle<int, Note> empty;
    second = std::move(first);
    EXPECT_THAT(deleted, testing::ElementsAre(2));
    second.reset(4);
    EXPECT_EQ(released.release(), 3);
    EXPECT_FALSE(released);
    const unique_handle<int, Note> moved(std::move(second));
    EXPECT_EQ(moved.get(), 4);
  }
  EXPECT_THAT(deleted, testing::ElementsAre(2, 1, 4));
}

TEST(Pool, KillEndsTheHandleAtOnceAndRecycleFreesTheSlot) {
  Pool<int> pool;
  const auto first = pool.acquire();
  *pool.find(first) = 7;
  EXPECT_EQ(*pool.kill(first), 7);
  EXPECT_EQ(pool.find(first), nullptr);
  EXPECT_EQ(pool.at(first), 7);
  EXPECT_NE(pool.acquire().index(), first.index());

  pool.recycle(first);
  const auto successor = pool.acquire();
  EXPECT_EQ(successor.index(), first.index());
  EXPECT_EQ(pool.kill(first), nullptr);
  EXPECT_NE(pool.find(successor), nullptr);
  EXPECT_EQ(pool.size(), 2U);
}

TEST(Pool, AHandleGoesLiveOnlyOnceItsSlotIsFilled) {
  Pool<int> pool;
  const auto handle = pool.acquire([&](Handle<int> coming, int& value) {
    EXPECT_EQ(pool.find(coming), nullptr);
    value = 7;
  });
  EXPECT_EQ(*pool.find(handle), 7);
}

TEST(Pool, AHandleNeverRevivesWhenGenerationsRunOut) {
  Pool<int, int, 4> pool;
  std::set<std::uint64_t> seen;
  const auto first = pool.acquire();
  auto current = first;
  for (int reuse = 0; reuse < 100; ++reuse) {
    ASSERT_TRUE(seen.insert(current.bits()).second);
    pool.kill(current);
    pool.recycle(current);
    current = pool.acquire();
    ASSERT_EQ(pool.find(first), nullptr);
  }
  EXPECT_EQ(current.index(), 100U / 15);
}

TEST(Pool, RefusesNullForeignAndInventedHandles) {
  Pool<int> pool(1);
  Pool<int> other(2);
  const auto own = pool.acquire();
  const auto foreign = other.acquire();
  EXPECT_EQ(pool.find(foreign), nullptr);
  EXPECT_FALSE(pool.owns(foreign));
  EXPECT_EQ(pool.find(Handle<int>(UINT64_MAX)), nullptr);
  pool.kill(own);
  EXPECT_EQ(pool.find({}), nullptr);
}

TEST(Pool, ValuesStayInPlaceAsItGrows) {
  Pool<int> pool;
  const auto first = pool.acquire();
  const int* place = pool.find(first);
  for (int index = 1; index < 5000; ++index) *pool.find(pool.acquire()) = index;
  EXPECT_EQ(pool.find(first), place);
  int sum = 0;
  pool.for_each([&](auto, int value) { sum += value; });
  EXPECT_EQ(sum, 4999 * 5000 / 2);
}

}  // namespace
}  // namespace fenceline
