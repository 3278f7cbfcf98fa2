#pragma once

#include <memory>
#include <string_view>
#include <utility>

namespace drivetwin {

/// Gives a controller or trajectory its `clone`, and its `kind` from `Derived::kKind`.
template <class Derived, class Base>
class Cloneable : public Base {
  using Pointer = decltype(std::declval<const Base&>().clone());

 public:
  [[nodiscard]] std::string_view kind() const override { return Derived::kKind; }
  [[nodiscard]] Pointer clone() const override {
    return std::make_unique<Derived>(static_cast<const Derived&>(*this));
  }

 private:
  Cloneable() = default;
  friend Derived;
};

}  // namespace drivetwin
