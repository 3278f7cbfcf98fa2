#pragma once

#include <cstddef>
#include <cstring>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <variant>

#include "drivetwin/core/error.hpp"

namespace drivetwin {

/// Saves or restores running state, bit for bit, with one function for both directions:
/// `void archive(Archive& a) { a(integral_, filter_); }`. It takes plain data, strings, standard
/// vectors, pairs and variants, Eigen matrices, and anything with such a function.
/// The bytes belong to one build of the library: they are for pickles, not for files to keep.
class Archive {
 public:
  Archive() = default;
  explicit Archive(std::string_view saved) : unread_(saved), loading_(true) {}

  template <class... Items>
  void operator()(Items&... items) {
    (transfer(items), ...);
  }

  [[nodiscard]] bool loading() const { return loading_; }
  [[nodiscard]] const std::string& bytes() const { return written_; }

 private:
  void transfer_bytes(void* data, std::size_t size) {
    if (size == 0) return;
    if (!loading_) {
      written_.append(static_cast<const char*>(data), size);
      return;
    }
    if (size > unread_.size()) throw InputError("the saved state is cut short");
    std::memcpy(data, unread_.data(), size);
    unread_.remove_prefix(size);
  }

  template <class T>
  void transfer(T& item) {
    if constexpr (requires { item.archive(*this); }) {
      item.archive(*this);
    } else if constexpr (std::is_trivially_copyable_v<T>) {
      transfer_bytes(&item, sizeof item);
    } else if constexpr (requires { item.rows(); }) {
      auto rows = item.rows();
      auto columns = item.cols();
      (*this)(rows, columns);
      item.resize(rows, columns);
      transfer_bytes(item.data(), item.size() * sizeof(*item.data()));
    } else if constexpr (requires { item.first; }) {
      (*this)(item.first, item.second);
    } else {
      if constexpr (requires { item.resize(0); }) {
        std::size_t size = item.size();
        transfer(size);
        item.resize(size);
      }
      for (auto& element : item) transfer(element);
    }
  }

  template <class... Types>
  void transfer(std::variant<Types...>& item) {
    std::size_t index = item.index();
    transfer(index);
    std::size_t candidate = 0;
    if (loading_) ((candidate++ == index ? void(item = Types()) : void()), ...);
    std::visit([this](auto& held) { this->transfer(held); }, item);
  }

  std::string written_;
  std::string_view unread_;
  bool loading_ = false;
};

}  // namespace drivetwin
