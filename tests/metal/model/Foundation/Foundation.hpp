// The model's stand-in for the part of metal-cpp's Foundation that the backend uses. See ../model.hpp.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

using SEL = const char*;
inline SEL sel_registerName(const char* name) { return name; }

namespace NS {

using Integer = std::intptr_t;
using UInteger = std::uintptr_t;

struct Range {
  Range(UInteger first, UInteger count) : location(first), length(count) {}
  UInteger location;
  UInteger length;
};

class Object {
 public:
  Object() = default;
  Object(const Object&) = delete;

  Object* retain();
  void release();
  Object* autorelease();
  [[nodiscard]] UInteger retainCount() const;

  // The count lives in front of the object, and outlasts it.
  static void* operator new(std::size_t size);
  static void operator delete(void* object);

 protected:
  virtual ~Object() = default;

  template <class Return, class Value>
  static Return sendMessage(const void* object, SEL selector, Value value) {
    static_cast<Object*>(const_cast<void*>(object))->receive(selector, value);
  }

 private:
  void receive(SEL selector, bool value);
  void receive(SEL selector, UInteger value);
  void receive(SEL selector, Object* value);
};

/// A class that a program makes with alloc and init.
template <class Class, class Base = Object>
class Allocatable : public Base {
 public:
  static Class* alloc() { return new Class; }
  Class* init() { return static_cast<Class*>(this); }

 private:
  friend Class;
  Allocatable() = default;
};

template <class Class>
class SharedPtr {
 public:
  SharedPtr() = default;
  SharedPtr(const SharedPtr& other) : object_(other.object_) {
    if (object_ != nullptr) object_->retain();
  }
  SharedPtr(SharedPtr&& other) noexcept : object_(std::exchange(other.object_, nullptr)) {}
  SharedPtr& operator=(SharedPtr other) noexcept {
    std::swap(object_, other.object_);
    return *this;
  }
  ~SharedPtr() { reset(); }

  [[nodiscard]] Class* get() const { return object_; }
  Class* operator->() const { return object_; }
  explicit operator bool() const { return object_ != nullptr; }
  void reset() {
    if (object_ != nullptr) std::exchange(object_, nullptr)->release();
  }

 private:
  template <class Other>
  friend SharedPtr<Other> TransferPtr(Other* object);

  Class* object_ = nullptr;
};

template <class Class>
SharedPtr<Class> TransferPtr(Class* object) {
  SharedPtr<Class> owner;
  owner.object_ = object;
  return owner;
}

template <class Class>
SharedPtr<Class> RetainPtr(Class* object) {
  if (object != nullptr) object->retain();
  return TransferPtr(object);
}

class AutoreleasePool : public Object {
 public:
  static AutoreleasePool* alloc() { return new AutoreleasePool; }
  AutoreleasePool* init();
  void drain();

 private:
  friend class Object;
  AutoreleasePool* outer_ = nullptr;
  std::vector<Object*> objects_;
};

enum StringEncoding : UInteger { UTF8StringEncoding = 4 };

class String : public Object {
 public:
  static String* string(const char* text, StringEncoding encoding);
  [[nodiscard]] const char* utf8String() const;
  [[nodiscard]] bool isEqualToString(const String* other) const;

  std::string text;
};

class Array : public Object {
 public:
  template <class Item = Object>
  [[nodiscard]] Item* object(UInteger index) const {
    return static_cast<Item*>(items.at(index).get());
  }
  [[nodiscard]] UInteger count() const { return items.size(); }

  std::vector<SharedPtr<Object>> items;
};

class Data : public Object {
 public:
  [[nodiscard]] void* mutableBytes() const { return const_cast<std::uint64_t*>(words.data()); }

  std::vector<std::uint64_t> words;
};

class Error : public Object {
 public:
  [[nodiscard]] String* localizedDescription() const { return String::string(reason.c_str(), UTF8StringEncoding); }

  std::string reason;
};

}  // namespace NS
