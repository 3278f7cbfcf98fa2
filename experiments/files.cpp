#include "drivetwin/experiments/files.hpp"

#include <cerrno>
#include <fstream>
#include <random>
#include <system_error>

#include "drivetwin/core/error.hpp"

namespace drivetwin {

void write_atomically(const std::filesystem::path& path, std::string_view content) {
  std::filesystem::path temporary = path;
  temporary += fmt::format(".{:08x}.tmp", std::random_device()());
  std::ofstream file(temporary, std::ios::binary);
  file << content;
  file.close();
  std::error_code error(file ? 0 : errno, std::generic_category());
  if (file) std::filesystem::rename(temporary, path, error);
  if (file && !error) return;
  std::error_code ignored;
  std::filesystem::remove(temporary, ignored);
  throw InputError("cannot write {}: {}", path.string(), error.message());
}

}  // namespace drivetwin
