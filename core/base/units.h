#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

// Numbers as people read and type them.
namespace lamella {

inline constexpr std::uint64_t kibibyte = 1024;
inline constexpr std::uint64_t mebibyte = 1024 * kibibyte;
inline constexpr std::uint64_t gibibyte = 1024 * mebibyte;

struct ByteUnit {
    std::string_view name;
    std::uint64_t bytes = 1;
};

/// The largest binary unit that is no larger than `bytes`.
ByteUnit unitFor(std::uint64_t bytes);

/// "256.6 MiB", "14.96 GiB", "4 GiB", "512 B".
std::string formatBytes(std::uint64_t bytes);
/// "8,192".
std::string formatCount(std::uint64_t count);
/// "128K" and "1M" for whole multiples of 1,024; otherwise as formatCount.
std::string formatShortCount(std::uint64_t count);
/// 0.4 is "40%" and 0.034 is "3.4%". Only 0 and 1 are "0%" and "100%"; near them, "<0.1%" and ">99%".
std::string formatPercent(double fraction);
/// "1,234", "53" or "2.4".
std::string formatRate(double perSecond);

/// "24GiB", "1.5 tib", "24 GB" (a power of 1,000) or whole bytes. "24G" could be either, and is refused.
std::optional<std::uint64_t> parseBytes(std::string_view text);
/// "131072", "131,072" or "128k". K is 1,024 and M is 1,024 K, as context lengths are quoted.
std::optional<std::uint64_t> parseCount(std::string_view text);

} // namespace lamella
