#pragma once

#include <filesystem>
#include <string_view>

namespace drivetwin {

/// Replaces the file in one step, so that a failure leaves what was there. Throws InputError.
void write_atomically(const std::filesystem::path& path, std::string_view content);

}  // namespace drivetwin
