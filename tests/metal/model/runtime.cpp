// Reference counts and autorelease pools. A freed object's count stays readable for a while, so that a later use of it
// is reported and not undefined.
#include <cxxabi.h>

#include <cstdio>
#include <cstdlib>
#include <deque>
#include <set>

#include "objects.hpp"

namespace fenceline::model {
namespace {

struct alignas(std::max_align_t) Header {
  std::atomic<int> references = 1;
  std::atomic<int> in_flight = 0;
  std::atomic<int> readers = 1;  // of this header: the object, then the morgue, and each Use
  const char* type = nullptr;    // set as it is freed
};

struct Census {
  std::mutex mutex;
  std::set<const NS::Object*> alive;
  std::deque<Header*> morgue;
};

Census& census() {
  static auto* const instance = new Census;  // outlives every static object
  return *instance;
}

thread_local NS::AutoreleasePool* current_pool = nullptr;
std::atomic<int> allocations_until_failure = -1;

Header& header_of(const void* object) { return *(static_cast<Header*>(const_cast<void*>(object)) - 1); }

void stop_reading(Header& header) {
  if (--header.readers == 0) ::operator delete(&header);
}

std::string class_name(const char* mangled) {
  const std::unique_ptr<char, decltype(&std::free)> full(abi::__cxa_demangle(mangled, nullptr, nullptr, nullptr),
                                                         std::free);
  const std::string name = full.get();
  return name.substr(name.rfind(':') + 1);
}

[[gnu::destructor]] void report_leaks() {
  const auto& alive = census().alive;
  if (alive.empty()) return;
  std::map<std::string, int> counts;
  for (const NS::Object* object : alive) ++counts[class_name(typeid(*object).name())];
  std::string list;
  for (const auto& [name, count] : counts) list += seam::text(" ", count, " ", name);
  fault("leak: still alive at exit:" + list);
}

}  // namespace

void fault(const std::string& message) {
  std::fprintf(stderr, "Metal model: %s\n", message.c_str());
  std::fflush(nullptr);
  std::_Exit(1);
}

void require_alive(const NS::Object* object) {
  if (object == nullptr) fault("nil where an object is needed");
  const Header& header = header_of(object);
  if (header.references.load(std::memory_order_relaxed) > 0) return;
  fault("over-release: a " + class_name(header.type) + " was used or released after it had been freed");
}

void require_pool(const char* call) {
  require(current_pool != nullptr, "missing pool: ", call, " with no autorelease pool on this thread");
}

bool allocation_fails(const char* call) {
  require_pool(call);
  return allocations_until_failure.load(std::memory_order_relaxed) >= 0 && allocations_until_failure.fetch_sub(1) == 0;
}

bool fail_allocation_after(int successes) { return allocations_until_failure.exchange(successes) < 0; }

std::size_t live_objects() {
  const std::scoped_lock lock(census().mutex);
  return census().alive.size();
}

NS::Error* make_error(const std::string& reason) {
  auto* error = autoreleased(new NS::Error);
  error->reason = reason;
  return error;
}

NS::String* timestamp_name() {
  static NS::String* const name = [] {
    auto* constant = new NS::String;
    constant->text = "timestamp";
    const std::scoped_lock lock(census().mutex);
    census().alive.erase(constant);
    return constant;
  }();
  return name;
}

Use::Use(const NS::Object* object) : object_(object) {
  require_alive(object);
  ++header_of(object).readers;
}

Use::~Use() {
  if (committed_) --header_of(object_).in_flight;
  stop_reading(header_of(object_));
}

void Use::commit() {
  Header& header = header_of(object_);
  committed_ = true;
  ++header.in_flight;
  if (header.references == 0)
    fault("early release: a " + class_name(header.type) + " was freed before its command buffer was committed");
}

}  // namespace fenceline::model

namespace NS {

using namespace fenceline::model;

void* Object::operator new(std::size_t size) {
  auto* header = new (::operator new(sizeof(Header) + size)) Header;
  void* object = header + 1;
  const std::scoped_lock lock(census().mutex);
  census().alive.insert(static_cast<Object*>(object));
  return object;
}

void Object::operator delete(void* object) {
  constexpr std::size_t remembered = 4096;
  const std::scoped_lock lock(census().mutex);
  census().alive.erase(static_cast<Object*>(object));
  auto& morgue = census().morgue;
  morgue.push_back(&header_of(object));
  if (morgue.size() <= remembered) return;
  stop_reading(*morgue.front());
  morgue.pop_front();
}

Object* Object::retain() {
  require_alive(this);
  header_of(this).references.fetch_add(1, std::memory_order_relaxed);
  return this;
}

void Object::release() {
  require_alive(this);
  Header& header = header_of(this);
  if (--header.references != 0) return;
  header.type = typeid(*this).name();
  if (header.in_flight != 0)
    fault("early release: a " + class_name(header.type) + " was freed while a command buffer still uses it");
  delete this;
}

Object* Object::autorelease() {
  require_alive(this);
  if (current_pool == nullptr) require_pool(("making a " + class_name(typeid(*this).name())).c_str());
  current_pool->objects_.push_back(this);
  return this;
}

UInteger Object::retainCount() const { return static_cast<UInteger>(header_of(this).references); }

AutoreleasePool* AutoreleasePool::init() {
  outer_ = std::exchange(current_pool, this);
  return this;
}

void AutoreleasePool::drain() {
  require(current_pool == this, "a pool was drained out of order, or on another thread");
  while (!objects_.empty()) {
    for (Object* object : std::exchange(objects_, {})) object->release();
  }
  current_pool = outer_;
  release();
}

String* String::string(const char* text, StringEncoding /*encoding*/) {
  auto* made = autoreleased(new String);
  made->text = text;
  return made;
}

const char* String::utf8String() const { return live<String>(this).text.c_str(); }
bool String::isEqualToString(const String* other) const { return live<String>(this).text == live<String>(other).text; }

}  // namespace NS
